//! Reads a spec and those it extends into one tree.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use linkcast_io::read_text;

use super::origin::at_line;
use super::{Json, Map, Origin, Spec};
use crate::workspace::BUILT_IN;

/// The newest spec format.
const FORMAT: u32 = 1;
const MAX_DEPTH: usize = 8;

/// Where a spec is.
#[derive(Clone, Debug)]
pub enum SpecSource {
    /// A TOML file.
    File(PathBuf),
    /// One of the project's own, by its path in `experiments`.
    BuiltIn(PathBuf),
    /// TOML in memory.
    Text {
        /// What to call it.
        name: String,
        /// The TOML.
        text: String,
    },
    /// A spec made by a program, in the same shape.
    Tree(serde_json::Value),
}

impl SpecSource {
    /// TOML in memory.
    pub fn text(name: &str, text: &str) -> Self {
        Self::Text { name: name.into(), text: text.into() }
    }

    /// The file at this path or, failing that, the built-in spec that a checkout has there.
    pub fn at(path: PathBuf) -> Self {
        match path.strip_prefix("experiments") {
            Ok(inner) if !path.exists() && BUILT_IN.get_file(inner).is_some() => {
                Self::BuiltIn(inner.into())
            }
            _ => Self::File(path),
        }
    }

    /// Its name in messages.
    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::BuiltIn(path) => Path::new("experiments").join(path).display().to_string(),
            Self::Text { name, .. } => name.clone(),
            Self::Tree(_) => "options".into(),
        }
    }

    fn folder(&self) -> &Path {
        match self {
            Self::File(path) | Self::BuiltIn(path) => path.parent().unwrap_or(Path::new("")),
            _ => Path::new(""),
        }
    }

    fn beside(&self, relative: &str) -> Self {
        let path = self.folder().join(relative.replace('\\', "/"));
        if !matches!(self, Self::BuiltIn(_)) {
            return Self::at(path);
        }
        let mut plain = PathBuf::new();
        for part in path.components() {
            if part == Component::ParentDir { _ = plain.pop() } else { plain.push(part) }
        }
        Self::BuiltIn(plain)
    }

    /// The spec merged onto those it extends. Their texts are added to `origin`.
    pub(crate) fn load(&self, origin: &mut Origin, depth: usize) -> Result<Json> {
        let name = self.name();
        let text = match self {
            Self::Tree(tree) => return Ok(tree.clone()),
            Self::Text { text, .. } => text.clone(),
            Self::File(path) => read_text(path)?,
            Self::BuiltIn(path) => BUILT_IN
                .get_file(path)
                .and_then(|file| file.contents_utf8())
                .with_context(|| format!("{name} is not built in"))?
                .into(),
        };
        // Editors on old Macs end lines with CR alone, which TOML forbids.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let mut tree: Json = toml::from_str(&text).map_err(|e| {
            at_line(&name, &text, e.span().map_or(0, |span| span.start), e.message())
        })?;
        let own = Origin { files: vec![(name, text)], overrides: Vec::new() };
        let header: Map = ["format", "extends"]
            .iter()
            .filter_map(|&key| Some((key.into(), tree.get(key)?.clone())))
            .collect();
        let Spec { format, extends, .. } = own.root().parse_keys(header)?;
        if format > Some(FORMAT) {
            bail!(
                own.root().at("format").error("this spec is for a newer linkcast; please upgrade")
            );
        }
        anchor_paths(&mut tree, self.folder());
        let mut merged = Json::Object(Map::new());
        for parent in extends {
            let (place, parent) = (own.root().at("extends"), self.beside(&parent));
            if depth >= MAX_DEPTH {
                bail!(place.error("specs extend each other in a circle"));
            } else if matches!(&parent, Self::File(path) if !path.is_file()) {
                bail!(place.error(format!("there is no spec {}", parent.name())));
            }
            merge(&mut merged, parent.load(origin, depth + 1)?);
        }
        merge(&mut merged, tree);
        origin.files.extend(own.files);
        Ok(merged)
    }
}

/// Makes the data files of one spec relative to the working folder, before it is merged with others.
fn anchor_paths(tree: &mut Json, folder: &Path) {
    let datasets = tree.get_mut("datasets").and_then(Json::as_array_mut);
    for path in datasets.into_iter().flatten().filter_map(|dataset| dataset.get_mut("path")) {
        if let Some(relative) = path.as_str().filter(|&path| path != "-") {
            *path = folder.join(relative).to_string_lossy().into();
        }
    }
    let experiments = tree.get_mut("experiments").and_then(Json::as_object_mut);
    experiments
        .into_iter()
        .flat_map(Map::values_mut)
        .for_each(|experiment| anchor_paths(experiment, folder));
}

fn merge(base: &mut Json, over: Json) {
    match (base, over) {
        (Json::Object(base), Json::Object(over)) => {
            over.into_iter()
                .for_each(|(key, value)| merge(base.entry(key).or_insert(Json::Null), value));
        }
        (base, over) => *base = over,
    }
}
