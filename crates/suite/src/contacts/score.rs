//! Asking a model outside linkcast for its scores, and judging them.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use linkcast_engine::kinds::SHORT_TERM;
use linkcast_engine::{
    Contender, Data, Description, Predictions, Predictor, Reader, Sampling, Settings, Viewpoint,
    Watch,
};
use linkcast_io::{Source, format_time};
use linkcast_network::{LinkId, Protocol};
use linkcast_spec::Draft;
use linkcast_tables::Cell;

use super::{Contacts, Measured};

/// The columns of a file of predictions.
pub const CANDIDATE_COLUMNS: [&str; 4] = ["t", "i", "j", "score"];

/// The targets of a protocol, and the links to score at each.
pub struct Candidates {
    data: Arc<Data>,
    protocol: Protocol,
    targets: Vec<usize>,
}

impl Candidates {
    /// A row of [`CANDIDATE_COLUMNS`] for every target and candidate, with the score left empty.
    pub fn rows(&self) -> impl Iterator<Item = Vec<Cell>> {
        let network = self.data.under(self.protocol);
        let mut links: Vec<LinkId> = (0..network.link_count() as LinkId).collect();
        links.sort_unstable_by_key(|&link| network.link_names(link));
        self.targets.iter().filter(|&&step| !network.snapshot(step).is_empty()).flat_map(
            move |&step| {
                let time = Cell::parse(&format_time(network.times()[step], network.clock()));
                let candidates = links
                    .clone()
                    .into_iter()
                    .filter(move |&link| (link as usize) < network.candidates(step).len());
                candidates.map(move |link| {
                    let [i, j] = network.link_names(link).map(Cell::from);
                    vec![time.clone(), i, j, Cell::Missing]
                })
            },
        )
    }
}

impl Contacts {
    /// What a model has to score under these settings.
    pub fn candidates(&self, settings: &Settings) -> Result<Candidates> {
        let mut settings = Reader::new(settings)?;
        let (data, viewpoint) = (self.binned(&mut settings)?, Viewpoint::read(&mut settings));
        let sampling = Sampling::read(settings.targets(), &mut settings);
        settings.finish()?;
        let targets = sampling.steps(&viewpoint, &data.network, 1)?.sampled;
        Ok(Candidates { data, protocol: viewpoint.protocol, targets })
    }

    /// Scores `t i j score` rows, paired against SD. A candidate without a row ranks below all that
    /// have one.
    pub fn score(
        self,
        predictions: &Source,
        settings: Settings,
        watch: &dyn Watch,
    ) -> Result<Measured> {
        let model = Predictions(predictions.clone());
        let name = Some(Description::name_of(Path::new(&predictions.to_string())))
            .filter(|name| name != "sd");
        let outside = Contender::new(
            name.unwrap_or_else(|| predictions.to_string()),
            Predictor::Outside(Arc::new(model)),
        );
        let measured = self.measure(
            &Draft::new(&SHORT_TERM, vec![Contender::built_in("sd")?, outside], settings),
            None,
            watch,
        )?;
        measured.outcome.ensure_complete()?;
        Ok(measured)
    }
}
