use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use linkcast_engine::kinds::Breakdown;
use linkcast_engine::{
    Contender, Data, Dataset, Description, Origin, Outcome, Quiet, Reader, Settings, Study,
    Viewpoint, Watch, fitted_at,
};
use linkcast_io::{Binning, Locations, ReadOptions, Recording, Source};
use linkcast_network::LinkId;
use linkcast_spec::Draft;
use linkcast_tables::{DataFrame, frame};
use rustc_hash::FxHashMap;

use crate::Workspace;

/// The name of the one experiment that a command runs.
pub(super) const EXPERIMENT: &str = "result";

/// A contact file, read and binned. It keeps its rows, so a setting can bin them anew.
#[derive(Clone)]
pub struct Contacts {
    /// The network, in the binning that it was loaded with.
    pub data: Arc<Data>,
    /// Choices made in reading that the user should know of.
    pub notes: Vec<String>,
    pub(super) dataset: Arc<Dataset>,
}

/// One experiment on some contacts.
pub struct Measured {
    /// Its main table, or the breakdown that was asked for. Models that failed have no rows.
    pub table: DataFrame,
    /// The columns of that table which a terminal shows.
    pub shown: Vec<String>,
    /// What failed, if anything.
    pub outcome: Outcome,
}

impl Contacts {
    /// Reads and bins a file.
    pub fn load(source: Source, options: ReadOptions, binning: Binning) -> Result<Self> {
        let recording = Recording::read(&source, &options)?;
        let path = match &source {
            Source::Path(path) => std::path::absolute(path)?,
            Source::Bytes { .. } | Source::Frame(_) => "-".into(),
        };
        let options = ReadOptions {
            groups_file: options.groups_file.as_ref().map(std::path::absolute).transpose()?,
            ..options
        };
        let name = Description::name_of(Path::new(&source.to_string()));
        let description =
            Description { name, binning, ..Description::of(Origin::File { path, options }) };
        let notes = recording.notes.clone();
        Ok(Self {
            notes,
            ..Self::of(Dataset::with_recording(description, recording), None, &Quiet)?
        })
    }

    /// Reads the file at a path or, where there is none, the catalog's data set of that name.
    pub fn open(
        path: PathBuf,
        options: ReadOptions,
        binning: Binning,
        watch: &dyn Watch,
    ) -> Result<Self> {
        if path.is_file() {
            return Self::load(Source::Path(path), options, binning);
        }
        let Workspace { resources, locations, .. } = Workspace::find()?;
        let Some(entry) = resources.catalog.find(&path.to_string_lossy()) else {
            return Self::load(Source::at(path)?, options, binning);
        };
        ensure!(
            options == ReadOptions::default(),
            "{} is read as the catalog says; options for reading need a file",
            entry.name
        );
        let description =
            Description { binning, ..Description::of(Origin::Catalog(entry.clone())) };
        Self::of(Dataset::new(description), Some(&locations), watch)
    }

    fn of(dataset: Dataset, locations: Option<&Locations>, watch: &dyn Watch) -> Result<Self> {
        let data = dataset.binned(&dataset.description.binning, locations, watch)?;
        Ok(Self { data, notes: Vec::new(), dataset: dataset.into() })
    }

    /// The contacts in the binning that the settings ask for.
    pub(super) fn binned(&self, settings: &mut Reader<'_>) -> Result<Arc<Data>> {
        self.dataset.binned(&settings.binning(&self.dataset.description.binning), None, &Quiet)
    }

    /// Runs one experiment. It takes the contacts, so that a large file's rows can be freed first.
    pub fn measure(
        self,
        draft: &Draft,
        by: Option<Breakdown>,
        watch: &dyn Watch,
    ) -> Result<Measured> {
        let (experiment, suffix) =
            (draft.on(EXPERIMENT, self.dataset)?, by.map_or("", Breakdown::suffix));
        let layout = experiment.layouts().into_iter().find(|layout| layout.suffix == suffix);
        let details =
            layout.context("`by` has no effect here; it needs a short-term experiment")?.details;
        let name = format!("{EXPERIMENT}{suffix}");
        let outcome =
            Study::load(vec![experiment], None, watch).run(None, &|table| table == name, watch)?;
        outcome.notes.iter().for_each(|note| watch.warn(note));
        let table = outcome.table(&name)?.frame.drop("dataset")?;
        ensure!(
            table.height() > 0 || by.is_none() || !outcome.is_complete(),
            "the unit of the times is in doubt, so they have no hours; give it with --time-unit"
        );
        let is_detail = |column: &String| {
            ["protocol", "window"].contains(&column.as_str())
                || details.iter().any(|detail| detail.name == *column)
        };
        let shown = frame::names(&table).into_iter().filter(|column| !is_detail(column)).collect();
        Ok(Measured { table, shown, outcome })
    }

    /// A model's tendency for each link of the network at a gap from the window before `step`, or
    /// from the last one. Links that are no candidates get NaN.
    pub fn tendencies(
        &self,
        model: &Contender,
        step: Option<usize>,
        gap: usize,
        settings: &Settings,
        watch: &dyn Watch,
    ) -> Result<Vec<f64>> {
        ensure!(gap > 0, "the gap counts from 1");
        let mut settings = Reader::new(settings)?;
        let (data, viewpoint) = (self.binned(&mut settings)?, Viewpoint::read(&mut settings));
        settings.finish()?;
        let mut walk = fitted_at(
            &model.predictor,
            &viewpoint,
            &data,
            step.unwrap_or(data.network.step_count()),
            watch,
        )?;
        let (renumbered, network) = (walk.network(), &self.data.network);
        let scores = walk.tendencies(gap).iter().zip(0..);
        let by_pair: FxHashMap<_, _> =
            scores.map(|(&score, link)| (renumbered.link_names(link), score)).collect();
        walk.model().check()?;
        walk.model()
            .notes()
            .iter()
            .for_each(|note| watch.warn(&format!("{}: {note}", model.label)));
        let score =
            |link: LinkId| by_pair.get(&network.link_names(link)).copied().unwrap_or(f64::NAN);
        Ok((0..network.link_count() as LinkId).map(score).collect())
    }
}
