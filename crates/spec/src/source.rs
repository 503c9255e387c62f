//! Reads a spec and those it extends into one tree.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use include_dir::{Dir, include_dir};
use linkcast_engine::Settings;
use linkcast_io::read_text;
use toml::{Table, Value};

use crate::document::Spec;
use crate::model_source::CLASS_MARK;
use crate::origin::{Origin, Place, SpecText};

/// The project's folder `experiments`.
pub static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../experiments");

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
}

impl SpecSource {
    /// TOML in memory.
    pub fn text(name: &str, text: &str) -> Self {
        Self::Text { name: name.into(), text: text.into() }
    }

    /// The specs at these paths; a folder stands for those in it, in order of name. Where nothing
    /// is there, a path is looked up among the built-in `experiments`.
    pub fn all_at(paths: &[PathBuf]) -> Result<Vec<Self>> {
        let paths = paths.iter().map(|path| files_at(path)).collect::<Result<Vec<_>>>()?;
        Ok(paths.into_iter().flatten().map(Self::at).collect())
    }

    fn at(path: PathBuf) -> Self {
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
        }
    }

    fn folder(&self) -> &Path {
        match self {
            Self::File(path) | Self::BuiltIn(path) => path.parent().unwrap_or(Path::new("")),
            Self::Text { .. } => Path::new(""),
        }
    }

    fn beside(&self, relative: &str) -> Self {
        let relative = relative.replace('\\', "/");
        let path = self.folder().join(&relative);
        if !matches!(self, Self::BuiltIn(_)) {
            // A spec in any folder can build on the project's own.
            return match Self::at(relative.as_str().into()) {
                ours if !path.exists() && relative.starts_with("experiments/") => ours,
                _ => Self::at(path),
            };
        }
        let mut plain = PathBuf::new();
        for part in path.components() {
            if part == Component::ParentDir { _ = plain.pop() } else { plain.push(part) }
        }
        Self::BuiltIn(plain)
    }

    /// The spec merged onto those it extends. Their texts are added to `origin`.
    pub(crate) fn load(&self, origin: &mut Origin, depth: usize) -> Result<Table> {
        let name = self.name();
        let text = match self {
            Self::Text { text, .. } => text.clone(),
            Self::File(path) => read_text(path)?,
            Self::BuiltIn(path) => BUILT_IN
                .get_file(path)
                .and_then(|file| file.contents_utf8())
                .with_context(|| format!("{name} is not built in"))?
                .into(),
        };
        // Editors on old Macs end lines with CR alone, which TOML forbids.
        let file = SpecText { name, text: text.replace("\r\n", "\n").replace('\r', "\n") };
        let parsed = toml::from_str::<Table>(&file.text);
        let mut tree = parsed.map_err(|error| {
            file.error_at(error.span().map_or(0, |span| span.start), error.message())
        })?;
        let root = Place::from(Origin { files: vec![file.clone()], changes: Vec::new() });
        let header: Table = ["format", "extends"]
            .iter()
            .filter_map(|&key| Some((key.into(), tree.get(key)?.clone())))
            .collect();
        let Spec { format, extends, .. } = root.parse(&header.into())?;
        if format > Some(FORMAT) {
            bail!(root.at("format").error("this spec is for a newer linkcast; please upgrade"));
        }
        anchor_paths(&mut tree, self.folder());
        let mut merged = Table::new();
        for parent in extends.iter().map(|parent| self.beside(parent)) {
            if depth >= MAX_DEPTH {
                bail!(root.at("extends").error("specs extend each other in a circle"));
            } else if matches!(&parent, Self::File(path) if !path.is_file()) {
                bail!(root.at("extends").error(format!("there is no spec {}", parent.name())));
            }
            merge(&mut merged, parent.load(origin, depth + 1)?);
        }
        merge(&mut merged, tree);
        origin.files.push(file);
        Ok(merged)
    }
}

/// The path itself, or the specs in the folder that it is.
fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    let built_in = path.strip_prefix("experiments").ok().and_then(|inner| BUILT_IN.get_dir(inner));
    let mut paths: Vec<PathBuf> = match built_in {
        _ if path.is_dir() => {
            std::fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?
        }
        Some(folder) => {
            folder.files().map(|file| Path::new("experiments").join(file.path())).collect()
        }
        None => return Ok(vec![path.into()]),
    };
    let is_hidden = |path: &Path| {
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    paths.retain(|path| {
        path.extension().is_some_and(|extension| extension == "toml") && !is_hidden(path)
    });
    paths.sort();
    anyhow::ensure!(!paths.is_empty(), "{} holds no .toml spec", path.display());
    Ok(paths)
}

/// Makes the files of one spec relative to the working folder, before it is merged with others.
fn anchor_paths(tree: &mut Table, folder: &Path) {
    let anchor = |path: &mut Value| {
        if let Some(relative) = path.as_str().filter(|&path| path != "-") {
            *path = folder.join(relative).to_string_lossy().into_owned().into();
        }
    };
    for list in ["datasets", "models", "more_models"] {
        for entry in tree.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten() {
            // A class that is typed as a name keeps that name, wherever the spec is.
            if let Some(typed) = entry.as_str().filter(|typed| typed.contains(CLASS_MARK)) {
                *entry =
                    Table::from_iter(["python", "label"].map(|key| (key.into(), typed.into())))
                        .into();
            }
            let keys = entry.as_table_mut().into_iter().flatten();
            keys.filter(|(key, _)| {
                **key == "python"
                    || **key == "predictions"
                    || (list == "datasets" && (**key == "path" || **key == "groups_file"))
            })
            .for_each(|(_, path)| anchor(path));
        }
    }
    let experiments =
        tree.get_mut("experiments").and_then(Value::as_table_mut).into_iter().flatten();
    experiments
        .filter_map(|(_, experiment)| experiment.as_table_mut())
        .for_each(|experiment| anchor_paths(experiment, folder));
}

fn merge(base: &mut Table, over: Table) {
    // A length in steps replaces the same length as a share, and the other way round.
    over.keys().filter_map(|key| Settings::rival(key)).for_each(|rival| _ = base.remove(rival));
    for (key, value) in over {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(base)), Value::Table(over)) => merge(base, over),
            (_, value) => _ = base.insert(key, value),
        }
    }
}
