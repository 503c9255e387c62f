//! The parts of the specs' JSON Schema that their types do not give by themselves.

use std::borrow::Cow;

use linkcast_engine::Settings;
use linkcast_engine::kinds::KINDS;
use linkcast_models::registry::MODELS;
use linkcast_rollout::STRATEGIES;
use linkcast_tables::Cell;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Serialize;

use crate::sweep::Range;

/// The settings, each of which may also be a list or a range.
pub struct SweptSettings;

impl JsonSchema for SweptSettings {
    fn schema_name() -> Cow<'static, str> {
        "Settings".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let (plain, defaults) = (Settings::json_schema(generator), Settings::defaults().keys());
        let swept = |&name: &&str| {
            let one = plain.pointer(&format!("/properties/{name}"));
            let help = one.and_then(|one| one.get("description")?.as_str()).unwrap_or_default();
            let default = defaults
                .iter()
                .find(|key| key.name == name)
                .map(|key| format!(" {} by default.", key.value));
            let description = format!("{help}{}", default.unwrap_or_default());
            let is_list = Settings::LISTS.contains(&name);
            (
                name.to_owned(),
                if is_list {
                    json_schema!({ "description": description, "allOf": [one] })
                } else {
                    sweep_of(one, &description, generator)
                },
            )
        };
        let properties: indexmap::IndexMap<_, _> = Settings::NAMES.iter().map(swept).collect();
        json_schema!({ "type": "object", "properties": properties })
    }
}

fn sweep_of(one: impl Serialize, description: &str, generator: &mut SchemaGenerator) -> Schema {
    json_schema!({ "description": description, "anyOf": [one, { "type": "array", "items": one }, generator.subschema_for::<Range>()] })
}

/// Makes a table refuse keys that it does not list.
pub fn closed(schema: &mut Schema) {
    schema.insert("additionalProperties".into(), false.into());
}

pub fn strings(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "type": ["string", "array"], "items": { "type": "string" } })
}

pub fn kinds(_: &mut SchemaGenerator) -> Schema {
    let one = |kind: &&linkcast_engine::Kind| json_schema!({ "const": kind.name, "description": kind.summary });
    json_schema!({ "oneOf": KINDS.iter().map(one).collect::<Vec<_>>() })
}

pub fn strategies(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "type": "array", "items": { "enum": STRATEGIES } })
}

pub fn models(generator: &mut SchemaGenerator) -> Schema {
    let names: Vec<_> = MODELS.iter().map(|entry| entry.name).collect();
    let mut forms = vec![json_schema!({ "type": "string", "examples": names })];
    for entry in MODELS {
        let mut keys = indexmap::IndexMap::from([
            ("name", json_schema!({ "const": entry.name })),
            ("label", json_schema!({ "type": "string" })),
            ("strategies", strategies(generator)),
        ]);
        for parameter in (entry.recipe)().parameters() {
            let description =
                format!("{}: {}; {} by default", parameter.help, parameter.domain, parameter.value);
            keys.insert(
                parameter.name,
                sweep_of(generator.subschema_for::<Cell>(), &description, generator),
            );
        }
        forms.push(json_schema!({ "description": entry.summary, "type": "object", "required": ["name"], "properties": keys, "additionalProperties": false }));
    }
    let outside = [
        ("python", "A Python class, as mine.py:PowerLaw. Further keys are its keyword arguments."),
        (
            "predictions",
            "A file of `t i j score` rows. In its path, {dataset} and further keys in braces become their values.",
        ),
    ];
    for (key, description) in outside {
        let keys = json_schema!({ key: { "type": "string" }, "label": { "type": "string" }, "strategies": strategies(generator) });
        forms.push(json_schema!({ "description": description, "type": "object", "required": [key], "properties": keys }));
    }
    json_schema!({ "type": "array", "items": { "anyOf": forms } })
}
