//! Changes to specs from outside: `--set`, the flags that stand for one, and keywords.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, bail};
use linkcast_engine::Settings;
use linkcast_models::registry::MODELS;
use toml::{Table, Value};

use crate::kind::kind_named;
use crate::model_source::{CLASS_MARK, usual_label};
use crate::origin::{Change, Origin};
use crate::sweep::{is_sweep, listed, to_toml};

/// The keys whose values are lists that an experiment holds.
const LISTS: [&str; 4] = ["datasets", "models", "more_models", "strategies"];
/// The top-level tables of a spec.
const SECTIONS: [&str; 5] = ["experiments", "tables", "figures", "claims", "labels"];

/// One `--set key=value`.
///
/// The key is a setting, `datasets`, `models` or `strategies` (everywhere), `MODEL.PARAMETER`
/// (wherever that model runs), or a dotted path into the spec. The value is TOML; bare words need
/// no quotes.
#[derive(Clone, Debug)]
pub struct Override {
    text: String,
    path: Vec<String>,
    value: Value,
    /// Whether it may turn out to have no effect, as a part of `--quick` may.
    pub(crate) is_preset: bool,
}

fn lenient(text: &str) -> Value {
    text.parse().unwrap_or_else(|_| {
        match text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            Some(items) => {
                Value::Array(items.split(',').map(|item| lenient(item.trim())).collect())
            }
            None if text.contains(',') && !text.contains(['{', '[', ':', ' ']) => {
                lenient(&format!("[{text}]"))
            }
            None => text.into(),
        }
    })
}

impl FromStr for Override {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (key, value) =
            text.split_once('=').context("write key=value, as in targets=100 or sd.tau=[0.1,1]")?;
        Ok(Self { text: text.into(), ..Self::new(key.trim(), lenient(value.trim())) })
    }
}

impl fmt::Display for Override {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

/// One spec that is being changed.
pub(crate) struct Target<'a> {
    pub tree: &'a mut Table,
    pub origin: &'a mut Origin,
    /// A sentence for each sweep that was replaced.
    pub replaced: &'a mut Vec<String>,
}

fn experiments(tree: &mut Table) -> impl Iterator<Item = (&String, &mut Table)> {
    let all = tree.get_mut("experiments").and_then(Value::as_table_mut).into_iter().flatten();
    all.filter_map(|(name, experiment)| Some((name, experiment.as_table_mut()?)))
}

fn models(experiment: &mut Table) -> impl Iterator<Item = &mut Value> {
    experiment.get_mut("models").and_then(Value::as_array_mut).into_iter().flatten()
}

impl Override {
    /// Sets a dotted key.
    pub fn new(key: &str, value: Value) -> Self {
        let path: Vec<String> = key.split('.').map(String::from).collect();
        let text =
            format!("{key}={}", value.as_str().map_or_else(|| value.to_string(), String::from));
        let is_list = path.last().is_some_and(|key| LISTS.contains(&key.as_str()));
        Self { text, path, value: if is_list { listed(value) } else { value }, is_preset: false }
    }

    /// The same, where having no effect is no mistake.
    pub fn preset(self) -> Self {
        Self { is_preset: true, ..self }
    }

    /// Adds models to every experiment.
    pub fn more_models(typed: &[String]) -> Self {
        Self::new("more_models", typed.to_vec().into())
    }

    /// One for each setting that is given.
    pub fn of(settings: &Settings) -> Vec<Self> {
        let of = |key: linkcast_tables::Key| match Settings::LISTS.contains(&key.name.as_str()) {
            true => Self::new(&key.name, lenient(&key.value.to_string())),
            false => Self::new(&key.name, to_toml(&key.value)),
        };
        settings.keys().into_iter().map(of).collect()
    }

    /// The overrides without those that a later one undoes.
    pub(crate) fn surviving(all: &[Self]) -> Vec<&Self> {
        let is_undone = |at: usize, Self { path, .. }: &Self| {
            let rival = path.last().and_then(|key| Settings::rival(key));
            let rival = rival.map(|rival| [&path[..path.len() - 1], &[rival.into()]].concat());
            all[at + 1..]
                .iter()
                .any(|later| later.path == *path || Some(&later.path) == rival.as_ref())
        };
        all.iter()
            .enumerate()
            .filter(|&(at, change)| !is_undone(at, change))
            .map(|(_, change)| change)
            .collect()
    }

    /// Applies it to one spec, and says whether that spec had anything for it to change.
    pub(crate) fn apply(&self, Target { tree, origin, replaced }: Target<'_>) -> Result<bool> {
        let changes_before = origin.changes.len();
        let mut note = |path: &[&str]| {
            let path = path.iter().map(|&key| key.into()).collect();
            origin.changes.push(Change {
                path,
                text: self.text.clone(),
                is_preset: self.is_preset,
            });
        };
        let path: Vec<&str> = self.path.iter().map(String::as_str).collect();
        match path[..] {
            [key @ ("models" | "strategies")] => {
                for (name, experiment) in experiments(tree) {
                    let kind = kind_named(experiment.get("kind").and_then(Value::as_str));
                    let has_strategies = kind.is_some_and(|kind| kind.has_strategies);
                    if experiment.contains_key("models") && (key == "models" || has_strategies) {
                        self.put(experiment, key, Some(name), replaced);
                        note(&["experiments", name, key]);
                    }
                }
            }
            [key] if LISTS.contains(&key) || Settings::NAMES.contains(&key) => {
                experiments(tree).for_each(|(name, experiment)| {
                    self.clear(experiment, key, Some(name), replaced)
                });
                let earlier = tree
                    .get(key)
                    .filter(|_| key == "more_models")
                    .and_then(Value::as_array)
                    .cloned();
                self.put(tree, key, None, replaced);
                if let Some((earlier, all)) = earlier.zip(tree[key].as_array_mut()) {
                    all.extend(earlier);
                }
                note(&path);
            }
            [key]
                if let Some(model) = MODELS.iter().find(|model| {
                    (model.recipe)().parameters().iter().any(|known| known.name == key)
                }) =>
            {
                bail!(
                    "--set {self}: `{key}` belongs to a model; name it, as in --set {}.{self}",
                    model.name
                );
            }
            [model, parameter] if !SECTIONS.contains(&model) => {
                let added =
                    tree.get_mut("more_models").and_then(Value::as_array_mut).into_iter().flatten();
                for (at, entry) in added.enumerate() {
                    if let Some(keys) = keys_if_model(entry, model, parameter) {
                        self.put(keys, parameter, Some("more_models"), replaced);
                        note(&["more_models", &at.to_string(), parameter]);
                    }
                }
                for (name, experiment) in experiments(tree) {
                    for (at, entry) in models(experiment).enumerate() {
                        if let Some(keys) = keys_if_model(entry, model, parameter) {
                            self.put(keys, parameter, Some(name), replaced);
                            note(&["experiments", name, "models", &at.to_string(), parameter]);
                        }
                    }
                }
            }
            [section, name, _, ..]
                if tree.get(section).and_then(|items| items.get(name)).is_none() => {}
            [ref parents @ .., key] => {
                let mut table = tree;
                for &parent in parents {
                    let inner =
                        table.entry(parent).or_insert_with(|| Table::new().into()).as_table_mut();
                    table =
                        inner.with_context(|| format!("--set {self}: `{parent}` is no table"))?;
                }
                self.put(
                    table,
                    key,
                    parents.get(1).filter(|_| parents[0] == "experiments").copied(),
                    replaced,
                );
                note(&path);
            }
            [] => {}
        }
        Ok(origin.changes.len() > changes_before)
    }

    fn put(
        &self,
        table: &mut Table,
        key: &str,
        experiment: Option<&str>,
        replaced: &mut Vec<String>,
    ) {
        self.clear(table, key, experiment, replaced);
        table.insert(key.into(), self.value.clone());
    }

    /// Removes a key, and whatever else in the table would take its place.
    fn clear(
        &self,
        table: &mut Table,
        key: &str,
        experiment: Option<&str>,
        replaced: &mut Vec<String>,
    ) {
        for key in [key].into_iter().chain(Settings::rival(key)) {
            let was_swept =
                table.remove(key).is_some_and(|old| is_sweep(key, &old) && old != self.value);
            let is_sweepable =
                !LISTS.contains(&key) && (experiment.is_some() || self.path.len() == 1);
            if was_swept && is_sweepable {
                let owner = experiment.map(|name| format!(" in {name}")).unwrap_or_default();
                replaced.push(format!("{self} replaced the sweep of {key}{owner}."));
            }
        }
        if key == "strategies" {
            models(table).filter_map(Value::as_table_mut).for_each(|model| _ = model.remove(key));
        }
    }
}

/// The keys of an entry of `models`, if it is that model. One that is typed with the parameter,
/// such as `sd:tau=2`, keeps it, since that is its name.
fn keys_if_model<'a>(entry: &'a mut Value, model: &str, parameter: &str) -> Option<&'a mut Table> {
    let typed = usual_label(entry)?;
    let mut parts = typed.rsplit(CLASS_MARK).next()?.split([':', ',', '=']).map(str::trim);
    if !parts.next()?.eq_ignore_ascii_case(model) || parts.any(|part| part == parameter) {
        return None;
    }
    if entry.is_str() {
        *entry = Table::from_iter([("name".into(), typed.into())]).into();
    }
    entry.as_table_mut()
}
