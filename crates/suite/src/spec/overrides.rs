use std::str::FromStr;

use anyhow::{Result, anyhow, bail};
use linkcast_models::registry;

use super::{Json, Map, Origin, Settings};

/// One `--set key=value`.
///
/// The key is a setting, `datasets`, `models` or `strategies` (everywhere), `MODEL.PARAMETER` (wherever that model runs),
/// or a dotted path into the spec. The value is TOML; bare words need no quotes.
#[derive(Clone, Debug)]
pub struct Override {
    text: String,
    path: Vec<String>,
    value: Json,
}

fn lenient(text: &str) -> Json {
    let parsed = toml::from_str::<Map>(&format!("value = {text}"))
        .ok()
        .and_then(|mut table| table.remove("value"));
    parsed.or_else(|| serde_json::from_str(text).ok()).unwrap_or_else(|| {
        match text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            Some(items) => items.split(',').map(|item| lenient(item.trim())).collect(),
            None if text.contains(',') && !text.contains(['{', '[', ':', ' ']) => {
                lenient(&format!("[{text}]"))
            }
            None => text.into(),
        }
    })
}

impl FromStr for Override {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (key, value) =
            text.split_once('=').ok_or("write key=value, as in targets=100 or sd.tau=[0.1,1]")?;
        let path: Vec<String> = key.trim().split('.').map(String::from).collect();
        let is_list = path
            .last()
            .is_some_and(|key| ["datasets", "models", "strategies"].contains(&key.as_str()));
        let value = match lenient(value.trim()) {
            single if is_list && !single.is_array() => Json::Array(vec![single]),
            value => value,
        };
        Ok(Self { text: text.into(), path, value })
    }
}

impl std::fmt::Display for Override {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.text)
    }
}

impl Override {
    /// Applies it to one spec, and says whether that spec had anything for it to change.
    pub(crate) fn apply(&self, tree: &mut Json, origin: &mut Origin) -> Result<bool> {
        let mut note = |path: &[&str]| {
            origin.overrides.push((path.iter().map(|&key| key.into()).collect(), self.text.clone()))
        };
        let path: Vec<&str> = self.path.iter().map(String::as_str).collect();
        let experiments =
            tree.get_mut("experiments").and_then(Json::as_object_mut).into_iter().flatten();
        match path[..] {
            [key] if key == "datasets" || Settings::has(key) => {
                experiments
                    .filter_map(|entry| entry.1.as_object_mut())
                    .for_each(|own| _ = own.shift_remove(key));
            }
            [key @ ("models" | "strategies")] => {
                let mut is_used = false;
                for (name, own) in experiments.filter(|entry| {
                    entry.1.get("models").is_some()
                        && (key == "models" || entry.1["kind"] == "long-term")
                }) {
                    own[key] = self.value.clone();
                    note(&["experiments", name, key]);
                    is_used = true;
                }
                return Ok(is_used);
            }
            [key]
                if let Some(model) = registry::MODELS
                    .iter()
                    .find(|model| model.parameters.iter().any(|own| own.name == key)) =>
            {
                bail!(
                    "--set {self}: `{key}` belongs to a model; name it, as in --set {}.{self}",
                    model.name
                );
            }
            [name, parameter] if registry::find(name).is_ok() => {
                let mut is_used = false;
                for (experiment, own) in experiments {
                    for (at, model) in own
                        .get_mut("models")
                        .and_then(Json::as_array_mut)
                        .into_iter()
                        .flatten()
                        .enumerate()
                    {
                        if self.set_parameter(model, name, parameter) {
                            note(&[
                                "experiments",
                                experiment,
                                "models",
                                &at.to_string(),
                                parameter,
                            ]);
                            is_used = true;
                        }
                    }
                }
                return Ok(is_used);
            }
            [section, name, _, ..]
                if tree.get(section).and_then(|items| items.get(name)).is_none() =>
            {
                return Ok(false);
            }
            _ => {}
        }
        let mut slot = tree;
        for &key in &path {
            let table = slot
                .as_object_mut()
                .ok_or_else(|| anyhow!("--set {self}: what stands before `{key}` is no table"))?;
            slot = table.entry(key).or_insert_with(|| Map::new().into());
        }
        *slot = self.value.clone();
        note(&path);
        Ok(true)
    }

    /// A model typed with the parameter, such as `sd:tau=2`, keeps it, since that is its name.
    fn set_parameter(&self, model: &mut Json, name: &str, parameter: &str) -> bool {
        let typed = model.get("name").unwrap_or(model).as_str().unwrap_or_default().to_owned();
        let mut parts = typed.split([':', ',', '=']).map(str::trim);
        if parts.next() != Some(name) || parts.any(|part| part == parameter) {
            return false;
        }
        if model.is_string() {
            *model = serde_json::json!({ "name": typed });
        }
        model[parameter] = self.value.clone();
        true
    }
}
