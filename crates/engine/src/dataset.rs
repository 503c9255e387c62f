//! A data set: read once, and binned on demand.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use anyhow::{Context, Result, anyhow};
use linkcast_io::{Binning, Locations, Recording, Source};
use linkcast_network::synthetic;

use crate::{Data, Description, Origin, Synthetic, Watch};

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
        let data = Arc::new(Data::new(&self.description, recording.network(binning)?));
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
                binned
                    .push((Binning::default(), Data::new(&self.description, copy.unbinned).into()));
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
