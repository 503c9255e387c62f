//! A data set: read once, and binned on demand.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use anyhow::{Context, Result, anyhow};
use linkcast_io::{Binning, CatalogEntry, Locations, ReadOptions, Recording, Source};
use linkcast_network::synthetic;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Data, Watch};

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
        Self { name, origin, binning: Binning::default(), contact, place }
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

/// A data set. It keeps its recording, and every binning that has been asked for.
#[derive(Debug)]
pub struct Dataset {
    /// What it is.
    pub description: Description,
    recording: OnceLock<Result<Recording, String>>,
    binned: Mutex<Vec<(Binning, Arc<Data>)>>,
}

impl PartialEq for Dataset {
    fn eq(&self, other: &Self) -> bool {
        self.description == other.description
    }
}

impl Dataset {
    /// A data set that is read when it is first needed.
    pub fn new(description: Description) -> Self {
        Self { description, recording: OnceLock::new(), binned: Mutex::default() }
    }

    /// One that has been read already.
    pub fn with_recording(description: Description, recording: Recording) -> Self {
        Self { recording: Ok(recording).into(), ..Self::new(description) }
    }

    /// A generated one.
    pub fn synthetic(name: &str, size: Synthetic) -> Self {
        Self::new(Description { name: name.into(), ..Description::of(Origin::Synthetic(size)) })
    }

    /// Its rows. Only a data set from the catalog needs `locations`.
    pub fn recording(
        &self,
        locations: Option<&Locations>,
        watch: &dyn Watch,
    ) -> Result<&Recording> {
        let read = || self.read(locations, watch).map_err(|error| format!("{error:#}"));
        self.recording.get_or_init(read).as_ref().map_err(|cause| anyhow!("{cause}"))
    }

    /// Its contacts in one binning.
    pub fn binned(
        &self,
        binning: &Binning,
        locations: Option<&Locations>,
        watch: &dyn Watch,
    ) -> Result<Arc<Data>> {
        let recording = self.recording(locations, watch)?;
        let mut binned = self.binned.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, data)) = binned.iter().find(|(earlier, _)| earlier == binning) {
            return Ok(data.clone());
        }
        let data = Arc::new(Data::from(recording.network(binning)?));
        binned.push((binning.clone(), data.clone()));
        Ok(data)
    }

    fn read(&self, locations: Option<&Locations>, watch: &dyn Watch) -> Result<Recording> {
        match &self.description.origin {
            Origin::Catalog(entry) => {
                let locations =
                    locations.context("there is nowhere to look for the catalog's data")?;
                let copy =
                    entry.obtain(locations, &|transfer| watch.download(&entry.name, transfer))?;
                let mut binned = self.binned.lock().unwrap_or_else(PoisonError::into_inner);
                binned.push((Binning::default(), Arc::new(copy.unbinned.into())));
                Ok(copy.recording)
            }
            Origin::File { path, options } => {
                let recording = Recording::read(&Source::at(path.clone())?, options)?;
                recording
                    .notes
                    .iter()
                    .for_each(|note| watch.warn(&format!("{}: {note}", recording.name)));
                Ok(recording)
            }
            Origin::Synthetic(size) => Ok(Recording::of(
                &self.description.name,
                &synthetic::network(size.people, size.steps, size.seed),
            )),
        }
    }
}
