//! The JSON Schema of specs, for completion in editors.

use std::borrow::Cow;
use std::marker::PhantomData;

use linkcast_io::Value;
use linkcast_models::registry::MODELS;
use linkcast_rollout::Strategy;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::json;

use super::sweep::Range;
use super::{BINNING, DatasetSpec, Json, Map, Settings, Spec};

/// The schema as JSON text.
pub fn schema() -> String {
    let mut schema = schemars::generate::SchemaSettings::draft07()
        .into_generator()
        .into_root_schema_for::<Spec>()
        .to_value();
    let closed = ["/definitions/ExperimentSpec", "/definitions/FigureSpec", ""];
    closed.iter().for_each(|path| {
        schema
            .pointer_mut(path)
            .into_iter()
            .for_each(|own| own["additionalProperties"] = false.into())
    });
    format!("{schema:#}\n")
}

/// A type whose every field may also be a list or a range.
pub struct Swept<T>(PhantomData<T>);

impl<T: JsonSchema> JsonSchema for Swept<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("Swept{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let own = T::json_schema(generator);
        let fields = own.get("properties").and_then(Json::as_object).into_iter().flatten();
        let swept = |(key, one): (&String, &Json)| {
            (key.clone(), sweep_of(one, &one["description"], generator))
        };
        json_schema!({ "type": "object", "properties": fields.map(swept).collect::<Map>() })
    }
}

fn sweep_of(one: &Json, description: &Json, generator: &mut SchemaGenerator) -> Json {
    json!({ "description": description, "anyOf": [one, { "type": "array", "items": one }, generator.subschema_for::<Range>()] })
}

pub fn strings(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "type": ["string", "array"], "items": { "type": "string" } })
}

pub fn strategies(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "type": "array", "items": { "enum": Strategy::ALL } })
}

pub fn datasets(generator: &mut SchemaGenerator) -> Schema {
    let (mut table, settings) = (
        DatasetSpec::json_schema(generator).to_value(),
        Settings::json_schema(generator).to_value(),
    );
    BINNING.iter().for_each(|key| table["properties"][key] = settings["properties"][key].clone());
    table["properties"]["where"] = strings(generator).to_value();
    table["additionalProperties"] = false.into();
    json_schema!({ "type": "array", "items": { "anyOf": [{ "type": "string" }, table] } })
}

pub fn models(generator: &mut SchemaGenerator) -> Schema {
    let names: Vec<_> = MODELS.iter().map(|entry| entry.name).collect();
    let mut forms = vec![json!({ "type": "string", "examples": names })];
    for entry in MODELS {
        let mut keys = json!({ "name": { "const": entry.name }, "label": { "type": "string" }, "strategies": strategies(generator) });
        for parameter in entry.parameters {
            let description = format!(
                "{}: {}; {} by default",
                parameter.help, parameter.domain, parameter.default
            );
            keys[parameter.name] = sweep_of(
                &generator.subschema_for::<Value>().to_value(),
                &description.into(),
                generator,
            );
        }
        forms.push(json!({ "description": entry.summary, "type": "object", "required": ["name"], "properties": keys, "additionalProperties": false }));
    }
    json_schema!({ "type": "array", "items": { "anyOf": forms } })
}
