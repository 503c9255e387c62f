use std::path::{Path, PathBuf};

use linkcast_io::{Binning, CatalogEntry, ReadOptions};
use schemars::JsonSchema;
use serde::Deserialize;

/// What a data set is, apart from its contacts.
#[derive(Clone, Debug, PartialEq)]
pub struct Description {
    /// Its name in tables.
    pub name: String,
    /// Where its contacts come from.
    pub origin: Origin,
    /// Its binning, where an experiment's settings ask for no other.
    pub binning: Binning,
    /// The kind of contact, if known.
    pub contact: Option<String>,
    /// Where it was recorded, if known.
    pub place: Option<String>,
    /// The local hour of the day at its time 0.
    pub hour_at_zero: f64,
}

/// Where contacts come from.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    /// A public data set.
    Catalog(CatalogEntry),
    /// A user's file.
    File {
        /// `-` is standard input.
        path: PathBuf,
        /// How to read it.
        options: ReadOptions,
    },
    /// The generator.
    Synthetic(Synthetic),
}

/// A seeded synthetic network of 20 s steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Synthetic {
    /// The number of people.
    pub people: u32,
    /// The number of steps, some of which may be empty.
    pub steps: usize,
    /// The seed.
    #[serde(default)]
    pub seed: u64,
}

impl Description {
    /// A data set under its usual name, with one step per distinct time.
    pub fn of(origin: Origin) -> Self {
        let (name, contact, place) = match &origin {
            Origin::Catalog(entry) => {
                (entry.name.clone(), Some(entry.contact.clone()), Some(entry.place.clone()))
            }
            Origin::File { path, .. } => (Self::name_of(path), None, None),
            Origin::Synthetic(_) => ("Synthetic".into(), None, None),
        };
        let hour_at_zero =
            if let Origin::Catalog(entry) = &origin { entry.hour_at_zero } else { 0.0 };
        Self { name, origin, binning: Binning::default(), contact, place, hour_at_zero }
    }

    /// A file's name without its folder and extensions.
    pub fn name_of(path: &Path) -> String {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let name = [".gz", ".zip", ".tar"]
            .iter()
            .fold(&*name, |name, packing| name.strip_suffix(packing).unwrap_or(name));
        // Digits alone, as in 2024.03, are part of the name.
        let is_extension = |text: &str| text.len() < 8 && text.contains(char::is_alphabetic);
        match name.rsplit_once('.') {
            Some((stem, extension)) if !stem.is_empty() && is_extension(extension) => stem.into(),
            _ => name.into(),
        }
    }
}
