//! A file of `t i j score` rows, as a model.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use linkcast_io::{DecimalMark, ReadOptions, Recording, Score, Source, format_time};
use linkcast_models::{Model, Step};
use linkcast_network::{Graph, LinkId, Network};
use rustc_hash::FxHashMap;

use crate::{Description, Origin, OutsideModel, Setup};

/// The scores of a model in any language. In a path, `{dataset}` stands for the data set's name.
#[derive(Debug)]
pub struct Predictions(pub Source);

/// The file for one data set.
struct File {
    rows: Recording,
}

#[derive(Clone, Copy)]
struct Prediction {
    link: LinkId,
    score: Score,
}

/// The rows by step, and how many had no place.
#[derive(Default)]
struct Sorted {
    by_step: FxHashMap<usize, Vec<Prediction>>,
    off_target: usize,
    off_candidates: usize,
}

impl Predictions {
    fn source(&self, dataset: &Description) -> Source {
        match &self.0 {
            Source::Path(path) => {
                Source::Path(path.to_string_lossy().replace("{dataset}", &dataset.name).into())
            }
            bytes => bytes.clone(),
        }
    }
}

/// Times count as the data set's do, and the text is as an export writes it.
fn options_like(dataset: &Description) -> ReadOptions {
    match &dataset.origin {
        Origin::File { options, .. } => ReadOptions {
            columns: None,
            conditions: Vec::new(),
            member: None,
            delimiter: None,
            closed_ends: false,
            groups: None,
            groups_file: None,
            encoding: None,
            decimal: options.decimal.and(Some(DecimalMark::Point)),
            ..options.clone()
        },
        _ => ReadOptions::default(),
    }
}

impl File {
    fn read(source: &Source, dataset: &Description) -> Result<Self> {
        let rows = Recording::read_scored(source, &options_like(dataset))?;
        ensure!(
            rows.ends.is_empty(),
            "{}: predictions need single times, not intervals",
            rows.name
        );
        Ok(Self { rows })
    }

    /// Finds each row's target and link. `nodes` has the network's number for each of the file's ids.
    fn sort(&self, network: &Network, targets: &[usize], nodes: &[Option<usize>]) -> Sorted {
        let (graph, clock, rows) = (network.aggregate(), network.clock(), &self.rows);
        // Both files' times are compared at the product of their precisions.
        let (file_scale, data_scale) =
            (i128::from(rows.clock.ticks_per_unit()), i128::from(clock.ticks_per_unit()));
        let begins = |step: usize| i128::from(network.times()[step]) * file_scale;
        let width = clock.bin.map_or(1, |bin| i128::from(bin) * file_scale);
        let mut sorted = Sorted { off_candidates: rows.rows.loops, ..Sorted::default() };
        for (contact, &score) in rows.contacts.iter().zip(&rows.scores) {
            let time = i128::from(contact.time) * data_scale;
            let step = targets[..targets.partition_point(|&step| begins(step) <= time)]
                .last()
                .filter(|&&step| time < begins(step) + width);
            let [a, b] = contact.nodes.map(|node| nodes[node as usize]);
            match (step, a.zip(b).and_then(|(a, b)| graph.link_between(a, b))) {
                (None, _) => sorted.off_target += 1,
                (Some(&step), Some(link)) if (link as usize) < network.candidates(step).len() => {
                    sorted.by_step.entry(step).or_default().push(Prediction { link, score });
                }
                _ => sorted.off_candidates += 1,
            }
        }
        sorted
    }

    fn refuse_contradictions(&self, predictions: &mut [Prediction]) -> Result<()> {
        predictions.sort_unstable_by_key(|prediction| (prediction.link, prediction.score.line));
        let clash = predictions.windows(2).find(|pair| {
            pair[0].link == pair[1].link && pair[0].score.value != pair[1].score.value
        });
        let Some([first, second]) = clash.map(|pair| [pair[0].score, pair[1].score]) else {
            return Ok(());
        };
        bail!(
            "{}: line {}: the score {} differs from {} on line {}, for the same pair and step; keep one",
            self.rows.name,
            second.line,
            second.value,
            first.value,
            first.line
        )
    }
}

impl OutsideModel for Predictions {
    fn identity(&self) -> String {
        format!("predictions {}", self.0)
    }

    fn digest_on(&self, dataset: &Description) -> Result<String> {
        let mut hasher = blake3::Hasher::new();
        hasher.update(format!("{:?}", options_like(dataset)).as_bytes());
        match self.source(dataset) {
            // A frame is scored once, and never through the cache.
            Source::Frame(_) => &mut hasher,
            Source::Bytes { bytes, .. } => hasher.update(&bytes),
            Source::Path(path) => std::fs::File::open(&path)
                .and_then(|file| hasher.update_reader(file))
                .with_context(|| path.display().to_string())?,
        };
        Ok(hasher.finalize().to_string())
    }

    fn build(&self, Setup { dataset, network, steps, .. }: Setup<'_>) -> Result<Box<dyn Model>> {
        let file = File::read(&self.source(dataset), dataset)?;
        let Recording { name, names, notes, .. } = &file.rows;
        let numbers: FxHashMap<&str, usize> =
            network.names().iter().map(String::as_str).zip(0..).collect();
        let nodes: Vec<_> = names.iter().map(|id| numbers.get(id.as_str()).copied()).collect();
        let targets: Vec<usize> =
            steps.iter().copied().filter(|&step| !network.snapshot(step).is_empty()).collect();
        let Sorted { mut by_step, off_target, off_candidates } =
            file.sort(network, &targets, &nodes);
        if let Some(unknown) = nodes
            .iter()
            .position(Option::is_none)
            .filter(|_| off_candidates > 0 && by_step.is_empty())
        {
            bail!(
                "{name}: the data has no id `{}`, and no row names a candidate; spell the ids as the data does",
                names[unknown]
            );
        }
        let unanswered: Vec<_> =
            targets.iter().filter(|step| !by_step.contains_key(step)).collect();
        if let Some(&&first) = unanswered.first() {
            bail!(
                "{name}: {} of the {} targets have no prediction for any candidate, the first at time {}; \
                 list what is asked for with --export, under the same --targets, --protocol and --bin",
                unanswered.len(),
                targets.len(),
                format_time(network.times()[first], network.clock())
            );
        }
        targets
            .iter()
            .try_for_each(|step| file.refuse_contradictions(by_step.entry(*step).or_default()))?;
        let unused = [
            (off_target, "at times that are no targets"),
            (off_candidates, "for pairs that are no candidates"),
        ];
        let unused = unused
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, why)| format!("{count} rows are {why}, and were not used"));
        Ok(Box::new(Supplied {
            by_step: by_step.into(),
            notes: notes.iter().cloned().chain(unused).collect(),
            step: 0,
        }))
    }
}

#[derive(Clone)]
struct Supplied {
    by_step: Arc<FxHashMap<usize, Vec<Prediction>>>,
    notes: Vec<String>,
    step: usize,
}

impl Model for Supplied {
    fn observe(&mut self, _: &Graph, _: Step<'_>) {
        self.step += 1;
    }

    fn tendencies(&mut self, _: &Graph, _: usize, out: &mut [f64]) {
        out.fill(f64::MIN);
        for Prediction { link, score } in self.by_step.get(&self.step).into_iter().flatten() {
            out[*link as usize] = score.value;
        }
    }

    fn frozen(&self) -> Box<dyn Model> {
        Box::new(self.clone())
    }

    fn notes(&self) -> Vec<String> {
        self.notes.clone()
    }
}
