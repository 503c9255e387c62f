//! Models from outside linkcast, scored under the same protocol as its own.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use linkcast_io::{ReadOptions, Recording, Source, Table, Value, format_time};
use linkcast_models::{Model, Step, Walk};
use linkcast_network::{Graph, LinkId, Network};
use rustc_hash::FxHashMap;
use serde_json::json;

use super::{Contacts, EXPERIMENT, Options, with, without_dataset};
use crate::executor::{Executor, in_parallel};
use crate::plan::layout::Layout;
use crate::plan::{Job, Predictor};
use crate::results::{self, Finished};
use crate::task::{Output, Short};
use crate::{Cancelled, Watch, study};

/// The columns of a file of predictions.
pub const CANDIDATE_COLUMNS: [&str; 4] = ["t", "i", "j", "score"];

/// Builds a model for a network, as the protocol numbers it, and a window length.
pub type Builder<'a> = Box<dyn Fn(&Network, usize) -> Result<Box<dyn Model>> + 'a>;

/// A model that is not in the registry.
pub struct Outside<'a> {
    /// Its name in the table.
    pub name: String,
    /// How to make it.
    pub build: Builder<'a>,
}

impl Contacts {
    /// Evaluates outside models one step ahead, after the built-in ones in `options`.
    pub fn evaluate_beside(
        &self,
        options: Options,
        outside: &[Outside<'_>],
        watch: &dyn Watch,
    ) -> Result<Table> {
        let plan = self.plan("short-term", options)?;
        let (experiment, executor) =
            (&plan.experiments[EXPERIMENT], Executor::new(None, watch, true));
        let mut finished = Vec::new();
        for compared in experiment.jobs.chunk_by(|a, b| a.context == b.context) {
            finished.extend(
                in_parallel(compared, |job| study::finish(job, &self.data, &executor))
                    .into_iter()
                    .collect::<Result<Vec<_>>>()?,
            );
            for Outside { name, build } in outside {
                let (network, settings) =
                    (self.data.under(compared[0].settings.protocol), &compared[0].settings);
                let layout = Layout::new(&compared[0], network)?;
                let walk = Walk::new(network, build(network, layout.window)?, layout.window);
                let tick = || if watch.is_cancelled() { Err(Cancelled.into()) } else { Ok(()) };
                let scores = Short { area: settings.area }.run(walk, &layout.steps, &tick)?;
                // The job lends its settings to the row; `last` is a model without fitted parameters.
                let predictor = Predictor {
                    cells: vec![("model".into(), name.as_str().into())],
                    model: "last".parse()?,
                    blocks: 1,
                    strategies: Vec::new(),
                };
                let job = Job { predictor: Some(predictor), ..compared[0].clone() };
                finished.push(Finished {
                    job,
                    data: &self.data,
                    outputs: vec![Arc::new(Output::Short(scores))],
                    search: None,
                });
            }
        }
        without_dataset(&results::tabulate(EXPERIMENT, experiment, &finished)?[0].1.table)
    }

    /// The network under the options' protocol, and the steps to predict.
    fn targets(&self, options: &Options) -> Result<(&Network, Vec<usize>)> {
        let plan = self.plan("short-term", with(options.clone(), json!({ "models": ["sd"] })))?;
        let [job] = &plan.experiments[EXPERIMENT].jobs[..] else {
            bail!("predictions are for one protocol, so no setting can be swept")
        };
        let network = self.data.under(job.settings.protocol);
        let mut steps = Layout::new(job, network)?.steps;
        steps.retain(|&step| !network.snapshot(step).is_empty());
        Ok((network, steps))
    }

    /// A row of [`CANDIDATE_COLUMNS`] for every target and candidate, with the score left empty.
    pub fn candidates(
        &self,
        options: &Options,
    ) -> Result<impl Iterator<Item = Vec<Value>> + use<'_>> {
        let (network, targets) = self.targets(options)?;
        let mut links: Vec<LinkId> = (0..network.link_count() as LinkId).collect();
        links.sort_unstable_by_key(|&link| network.link_names(link));
        Ok(targets.into_iter().flat_map(move |step| {
            let time = Value::parse(&format_time(network.times()[step], network.clock()));
            let candidates = links
                .clone()
                .into_iter()
                .filter(move |&link| (link as usize) < network.candidates(step).len());
            candidates.map(move |link| {
                let [i, j] = network.link_names(link).map(Value::from);
                vec![time.clone(), i, j, Value::Missing]
            })
        }))
    }

    /// Scores `t i j score` rows, paired against SD. A candidate without a row ranks below all that
    /// have one. Returns the table and notes on rows that were not used.
    pub fn score(
        &self,
        predictions: &Source,
        options: Options,
        watch: &dyn Watch,
    ) -> Result<(Table, Vec<String>)> {
        let (network, targets) = self.targets(&options)?;
        let reading = ReadOptions {
            columns: None,
            conditions: Vec::new(),
            member: None,
            ..self.options.clone()
        };
        let (supplied, notes) =
            Supplied::new(Recording::read_scored(predictions, &reading)?, network, &targets)?;
        let name = super::name_of(std::path::Path::new(&predictions.to_string()));
        let name = if name == "sd" { predictions.to_string() } else { name };
        let outside = Outside { name, build: Box::new(|_, _| Ok(supplied.frozen())) };
        Ok((
            self.evaluate_beside(with(options, json!({ "models": ["sd"] })), &[outside], watch)?,
            notes,
        ))
    }
}

/// A link, its score and its line in the file.
type Prediction = (LinkId, f64, usize);

/// Scores from a file, by step.
#[derive(Clone)]
struct Supplied {
    scores: Arc<FxHashMap<usize, Vec<Prediction>>>,
    step: usize,
}

impl Supplied {
    fn new(rows: Recording, network: &Network, targets: &[usize]) -> Result<(Self, Vec<String>)> {
        ensure!(
            rows.ends.is_empty(),
            "{}: predictions need single times, not intervals",
            rows.name
        );
        let numbers: FxHashMap<&str, usize> =
            network.names().iter().map(String::as_str).zip(0..).collect();
        let nodes: Vec<Option<usize>> =
            rows.names.iter().map(|name| numbers.get(name.as_str()).copied()).collect();
        let (graph, clock) = (network.aggregate(), network.clock());
        // Both files' times are compared at the product of their precisions.
        let (own_scale, data_scale) =
            (i128::from(rows.clock.ticks_per_unit()), i128::from(clock.ticks_per_unit()));
        let begins = |step: usize| i128::from(network.times()[step]) * own_scale;
        let width = clock.bin.map_or(1, |bin| i128::from(bin) * own_scale);
        let mut scores: FxHashMap<usize, Vec<_>> = FxHashMap::default();
        let (mut off_target, mut off_candidates) = (0, 0);
        for (contact, &(score, line)) in rows.contacts.iter().zip(&rows.scores) {
            let time = i128::from(contact.time) * data_scale;
            let step = targets[..targets.partition_point(|&step| begins(step) <= time)]
                .last()
                .filter(|&&step| time < begins(step) + width);
            let [a, b] = contact.nodes.map(|node| nodes[node as usize]);
            match (step, a.zip(b).and_then(|(a, b)| graph.link_between(a, b))) {
                (None, _) => off_target += 1,
                (Some(&step), Some(link)) if (link as usize) < network.candidates(step).len() => {
                    scores.entry(step).or_default().push((link, score, line))
                }
                _ => off_candidates += 1,
            }
        }
        let unanswered: Vec<_> = targets.iter().filter(|step| !scores.contains_key(step)).collect();
        if let Some(&&first) = unanswered.first() {
            if let Some(unknown) = nodes
                .iter()
                .position(Option::is_none)
                .filter(|_| off_candidates > 0 && scores.is_empty())
            {
                bail!(
                    "{}: the data has no id `{}`, and no row names a candidate; spell the ids as the data does",
                    rows.name,
                    rows.names[unknown]
                );
            }
            bail!(
                "{}: {} of the {} targets have no prediction for any candidate, the first at time {}; \
                 list what is asked for with --export, under the same --targets, --protocol and --bin",
                rows.name,
                unanswered.len(),
                targets.len(),
                format_time(network.times()[first], clock)
            );
        }
        for step in targets {
            let own = scores.entry(*step).or_default();
            own.sort_unstable_by_key(|row| (row.0, row.2));
            if let Some(pair) =
                own.windows(2).find(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1)
            {
                bail!(
                    "{}: line {}: the score {} differs from {} on line {}, for the same pair and step; keep one",
                    rows.name,
                    pair[1].2,
                    pair[1].1,
                    pair[0].1,
                    pair[0].2
                );
            }
        }
        let unused = [
            (off_target, "at times that are no targets"),
            (off_candidates + rows.rows.loops, "for pairs that are no candidates"),
        ];
        let notes = unused
            .iter()
            .filter(|entry| entry.0 > 0)
            .map(|(count, why)| format!("{count} rows are {why}, and were not used"));
        Ok((Self { scores: scores.into(), step: 0 }, rows.notes.into_iter().chain(notes).collect()))
    }
}

impl Model for Supplied {
    fn observe(&mut self, _: &Graph, _: Step<'_>) {
        self.step += 1;
    }

    fn tendencies(&mut self, _: &Graph, _: usize, out: &mut [f64]) {
        out.fill(f64::MIN);
        self.scores
            .get(&self.step)
            .into_iter()
            .flatten()
            .for_each(|&(link, score, _)| out[link as usize] = score);
    }

    fn frozen(&self) -> Box<dyn Model> {
        Box::new(self.clone())
    }
}
