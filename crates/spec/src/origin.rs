//! Finds the line, or the `--set`, that a part of a merged spec came from.

use std::fmt::Display;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;
use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

/// What a spec was merged from.
#[derive(Debug, Default)]
pub struct Origin {
    /// The most specific last.
    pub files: Vec<SpecText>,
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug)]
pub struct SpecText {
    pub name: String,
    pub text: String,
}

/// A path that was set from outside.
#[derive(Debug)]
pub struct Change {
    pub path: Vec<String>,
    /// Its `key=value`.
    pub text: String,
    /// Whether it may turn out to have no effect.
    pub is_preset: bool,
}

/// A path of keys and list indices into a spec. The default is that of flags and keywords, which
/// have no lines.
#[derive(Clone, Debug, Default)]
pub struct Place {
    origin: Arc<Origin>,
    path: Vec<String>,
}

/// How much of a path a text defines.
struct Reach<'a> {
    file: &'a SpecText,
    keys: usize,
    /// Where the last of those keys begins.
    offset: usize,
}

impl SpecText {
    /// Words a fault at a byte, showing its line.
    pub fn error_at(&self, offset: usize, cause: impl Display) -> anyhow::Error {
        let Self { name, text } = self;
        let line =
            text.as_bytes()[..offset.min(text.len())].iter().filter(|&&byte| byte == b'\n').count();
        let shown: String =
            text.lines().nth(line).unwrap_or_default().trim().chars().take(160).collect();
        anyhow!("{name}: line {}: {cause}\n    {shown}", line + 1)
    }

    fn follow(&self, path: &[String]) -> Option<Reach<'_>> {
        let root = DeValue::Table(DeTable::parse(&self.text).ok()?.into_inner());
        let (mut value, mut reach) = (&root, Reach { file: self, keys: 0, offset: 0 });
        for key in path {
            let next = match value {
                DeValue::Table(table) => table
                    .iter()
                    .find(|(name, _)| name.get_ref() == key)
                    .map(|(name, value)| (name.span(), value)),
                DeValue::Array(items) => key
                    .parse()
                    .ok()
                    .and_then(|at: usize| items.get(at))
                    .map(|item| (item.span(), item)),
                _ => None,
            };
            let Some((span, next)) = next else { break };
            (value, reach.keys, reach.offset) = (next.get_ref(), reach.keys + 1, span.start);
        }
        Some(reach)
    }
}

/// Reads a program's keyword arguments, with errors worded as for a spec.
pub fn parse_keywords<T: DeserializeOwned>(keywords: Table) -> Result<T> {
    Place::default().parse(&keywords.into())
}

impl From<Origin> for Place {
    fn from(origin: Origin) -> Self {
        Self { origin: origin.into(), path: Vec::new() }
    }
}

impl Place {
    /// The place of a key or index below this one.
    pub fn at(&self, key: impl ToString) -> Self {
        Self { origin: self.origin.clone(), path: [&self.path[..], &[key.to_string()]].concat() }
    }

    pub fn is_top_level(&self) -> bool {
        self.path.len() == 1
    }

    /// Whether anything in this spec was set from outside.
    pub fn has_changes(&self) -> bool {
        !self.origin.changes.is_empty()
    }

    /// What set this place from outside, if anything did.
    pub fn change(&self) -> Option<&Change> {
        self.origin.changes.iter().rfind(|change| self.path.starts_with(&change.path))
    }

    /// Whether only a spec that this one extends has it.
    pub fn is_inherited(&self) -> bool {
        let itself = self.origin.files.last().and_then(|file| file.follow(&self.path));
        self.change().is_none() && itself.is_some_and(|reach| reach.keys < self.path.len())
    }

    /// An error that points here.
    pub fn error(&self, cause: impl Display) -> anyhow::Error {
        let reaches = self.origin.files.iter().filter_map(|file| file.follow(&self.path));
        let reach = reaches.max_by_key(|reach| reach.keys);
        let is_unwritten = reach.as_ref().is_none_or(|reach| reach.keys < self.path.len());
        let below = || {
            self.origin
                .changes
                .iter()
                .rfind(|change| is_unwritten && change.path.starts_with(&self.path))
        };
        match (self.change().or_else(below), reach) {
            (Some(change), _) => anyhow!("--set {}: {cause}", change.text),
            (None, Some(Reach { file, keys: 0, .. })) => anyhow!("{}: {cause}", file.name),
            (None, Some(Reach { file, offset, .. })) => file.error_at(offset, cause),
            (None, None) => anyhow!("{cause}"),
        }
    }

    /// Reads the value that stands here.
    pub fn parse<T: DeserializeOwned>(&self, value: &Value) -> Result<T> {
        serde_path_to_error::deserialize(value.clone()).map_err(|error| {
            let place = error.path().iter().fold(self.clone(), |place, segment| match segment {
                Segment::Seq { index } => place.at(index),
                Segment::Map { key } => place.at(key),
                Segment::Enum { .. } | Segment::Unknown => place,
            });
            let cause = plainly(error.inner().message());
            let is_worth_naming = |key: &&String| {
                !cause.contains(&format!("`{key}`")) && key.parse::<usize>().is_err()
            };
            match place.path.last().filter(is_worth_naming) {
                Some(key) => place.error(format!("`{key}`: {cause}")),
                None => place.error(cause),
            }
        })
    }

    /// Reads those keys of the table here that belong to a `Part`. For an unknown one, the error
    /// lists all that the `Whole` table takes.
    pub fn parse_part<Part: DeserializeOwned, Whole: JsonSchema>(
        &self,
        keys: &Table,
    ) -> Result<Part> {
        self.parse(&keys.clone().into())
            .map_err(|error| self.unknown_key::<Whole>(keys).unwrap_or(error))
    }

    /// The error for the first of these keys that the `Whole` table here does not take.
    pub fn unknown_key<Whole: JsonSchema>(&self, keys: &Table) -> Option<anyhow::Error> {
        let schema = schemars::schema_for!(Whole);
        let known: Vec<&str> =
            schema.get("properties")?.as_object()?.keys().map(String::as_str).collect();
        let unknown = keys.keys().find(|key| !known.contains(&key.as_str()))?;
        Some(
            self.at(unknown)
                .error(format!("unknown key `{unknown}`; the keys are {}", known.join(", "))),
        )
    }
}

/// serde's message without its Rust terms.
fn plainly(message: &str) -> String {
    let terms = [
        ("unknown field", "unknown key"),
        ("missing field", "missing key"),
        ("expected usize", "expected a whole number"),
        ("expected u64", "expected a whole number"),
        ("expected u32", "expected a whole number"),
        ("expected f64", "expected a number"),
        ("expected a sequence", "expected a list"),
    ];
    terms.iter().fold(message.into(), |message: String, (from, to)| message.replace(from, to))
}
