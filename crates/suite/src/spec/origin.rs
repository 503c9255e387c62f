//! Finds the line, or the `--set`, that a part of a merged spec came from.

use std::fmt::Display;

use anyhow::{Result, anyhow};
use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;
use toml::de::{DeTable, DeValue};

use super::{Json, Map};

/// The texts that a spec was merged from, the most specific last.
#[derive(Debug, Default)]
pub struct Origin {
    /// Names and contents.
    pub files: Vec<(String, String)>,
    /// The paths that were set from outside, each with its `key=value`.
    pub overrides: Vec<(Vec<String>, String)>,
}

/// A path of keys and list indices into a spec.
#[derive(Clone)]
pub struct Place<'a> {
    origin: &'a Origin,
    path: Vec<String>,
}

impl Origin {
    pub fn root(&self) -> Place<'_> {
        Place { origin: self, path: Vec::new() }
    }
}

/// Words a fault at a byte of a file, showing its line.
pub fn at_line(name: &str, text: &str, offset: usize, cause: impl Display) -> anyhow::Error {
    let line =
        text.as_bytes()[..offset.min(text.len())].iter().filter(|&&byte| byte == b'\n').count();
    let shown: String =
        text.lines().nth(line).unwrap_or_default().trim().chars().take(160).collect();
    anyhow!("{name}: line {}: {cause}\n    {shown}", line + 1)
}

/// How much of the path a text defines, and where the last such part begins.
fn follow(text: &str, path: &[String]) -> Option<(usize, usize)> {
    let root = DeValue::Table(DeTable::parse(text).ok()?.into_inner());
    let (mut value, mut reached) = (&root, (0, 0));
    for key in path {
        let next = match value {
            DeValue::Table(table) => {
                table.iter().find(|entry| entry.0.get_ref() == key).map(|e| (e.0.span(), e.1))
            }
            DeValue::Array(items) => {
                key.parse().ok().and_then(|at: usize| items.get(at)).map(|item| (item.span(), item))
            }
            _ => None,
        };
        let Some((span, next)) = next else { break };
        (value, reached) = (next.get_ref(), (reached.0 + 1, span.start));
    }
    Some(reached)
}

impl Place<'_> {
    /// The place of a key or index below this one.
    pub fn at(&self, key: impl ToString) -> Self {
        Self { origin: self.origin, path: [&self.path[..], &[key.to_string()]].concat() }
    }

    /// Whether anything in this spec was set from outside.
    pub fn has_overrides(&self) -> bool {
        !self.origin.overrides.is_empty()
    }

    /// An error that points here.
    pub fn error(&self, cause: impl Display) -> anyhow::Error {
        let Origin { files, overrides } = self.origin;
        let lines =
            files.iter().filter_map(|(name, text)| Some((follow(text, &self.path)?, name, text)));
        let line = lines.max_by_key(|line| line.0.0);
        let is_unwritten = line.is_none_or(|line| line.0.0 < self.path.len());
        let covers = |path: &[String]| {
            self.path.starts_with(path) || (is_unwritten && path.starts_with(&self.path))
        };
        match (overrides.iter().rfind(|entry| covers(&entry.0)), line) {
            (Some((_, setting)), _) => anyhow!("--set {setting}: {cause}"),
            (None, Some(((0, _), name, _))) => anyhow!("{name}: {cause}"),
            (None, Some(((_, offset), name, text))) => at_line(name, text, offset, cause),
            (None, None) => anyhow!("{cause}"),
        }
    }

    /// Reads the value that stands here.
    pub fn parse<T: DeserializeOwned>(&self, value: &Json) -> Result<T> {
        serde_path_to_error::deserialize(value).map_err(|error| {
            let place = error.path().iter().fold(self.clone(), |place, segment| match segment {
                Segment::Seq { index } => place.at(index),
                Segment::Map { key } => place.at(key),
                Segment::Enum { .. } | Segment::Unknown => place,
            });
            let cause = error
                .inner()
                .to_string()
                .replace("unknown field", "unknown key")
                .replace("missing field", "missing key");
            let plain = [
                ("usize", "a whole number"),
                ("u64", "a whole number"),
                ("u32", "a whole number"),
                ("f64", "a number"),
                ("a sequence", "a list"),
            ];
            let cause = plain.iter().fold(cause, |cause, (from, to)| {
                cause.replace(&format!("expected {from}"), &format!("expected {to}"))
            });
            match place
                .path
                .last()
                .filter(|key| !cause.contains(&format!("`{key}`")) && key.parse::<usize>().is_err())
            {
                Some(key) => place.error(format!("`{key}`: {cause}")),
                None => place.error(cause),
            }
        })
    }

    /// Reads keys that stand in the table here.
    pub fn parse_keys<T: DeserializeOwned>(&self, keys: Map) -> Result<T> {
        self.parse(&Json::Object(keys))
    }
}
