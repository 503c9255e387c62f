//! Turns a job's shares and counts into steps of its data set, and those into tasks.

use anyhow::{Result, ensure};
use linkcast_models::ModelSpec;
use linkcast_network::{Network, Protocol, evenly_spaced};

use super::{Job, Predictor};
use crate::spec::{Kind, Settings, Spread};
use crate::task::{Block, Long, Short, Spreading, Work};

/// A block has at least this many steps, where there are as many.
const MIN_BLOCK: usize = 5;
/// The marks of a logarithmic axis, beyond the whole numbers that it can tell apart.
const MARKS_PER_DECADE: f64 = 16.0;

/// The steps that a job works on.
#[derive(Clone, Debug)]
pub struct Layout {
    pub window: usize,
    /// One step for short-term prediction.
    pub horizon: usize,
    /// The targets or starts.
    pub steps: Vec<usize>,
}

/// `floor(share * steps)`, safe from products such as 0.29 * 100 = 28.999...
pub fn part(share: f64, steps: usize) -> usize {
    (share * steps as f64 + 1e-9) as usize
}

/// The gap that the paper's Figs. 8 and 14 end at: 1% of T.
pub fn one_percent(network: &Network) -> usize {
    (network.step_count() / 100).max(1)
}

/// Log-spaced whole numbers from 1 to `last`, with every power of ten and `also` among them.
pub fn log_marks(last: usize, also: usize) -> Vec<usize> {
    let spaced = (0..).map(|at| 10_f64.powf(f64::from(at) / MARKS_PER_DECADE).round() as usize);
    let mut marks: Vec<usize> =
        spaced.take_while(|&mark| mark < last).chain([last, also.min(last)]).collect();
    marks.sort_unstable();
    marks.dedup();
    marks
}

impl Layout {
    pub fn new(job: &Job, network: &Network) -> Result<Self> {
        let (Job { kind, settings, .. }, mut total) = (job, network.step_count());
        ensure!(
            total > 1,
            "the data has only one step, so there is nothing to predict; check the time column and --bin"
        );
        let mut first = part(settings.evaluate_from, total);
        let mut window = settings.window_steps.unwrap_or(part(settings.window, total));
        if job.looks_back {
            (total, first) = (first.max(2), first.max(2) / 2);
            window = window.min(first);
        }
        let first = first.min(total - 1);
        ensure!(
            window > 0,
            "{total} steps are too few for a window of {} of them; use a longer window or a finer --bin",
            settings.window
        );
        ensure!(
            window <= first,
            "the data is too short for a window of {window} steps: the first step to predict is step {first} of {total}; \
             shorten the window, or start later with --evaluate-from"
        );
        let (horizon, count) = match kind {
            Kind::LongTerm => {
                (settings.horizon_steps.unwrap_or(part(settings.horizon, total)), settings.starts)
            }
            _ => (1, settings.targets),
        };
        ensure!(
            (1..=total - first).contains(&horizon),
            "a horizon of {horizon} steps does not suit data of {total} steps; set --horizon-steps from 1 to {}",
            total - first
        );
        let mut steps = evenly_spaced(first, total - horizon, count);
        steps.truncate(settings.first.unwrap_or(usize::MAX));
        ensure!(
            steps.iter().any(|&step| !network.snapshots().during(step..step + horizon).is_empty()),
            "none of the steps to predict has a contact; take more of them, or drop the empty steps"
        );
        Ok(Self { window, horizon, steps })
    }

    /// The gaps that tables list.
    pub fn gaps(&self, network: &Network) -> Vec<usize> {
        log_marks(self.horizon, one_percent(network))
    }
}

impl Job {
    /// The job's tasks. Their bounds depend on the spec and the number of steps alone.
    pub fn works(&self, network: &Network) -> Result<Vec<Work>> {
        let settings = &self.settings;
        let Some(predictor) = &self.predictor else {
            return Ok(vec![match self.kind {
                Kind::Memory => {
                    ensure!(
                        network.step_count() > 1,
                        "the data has only one step, so it has no memory to measure; check the time column and --bin"
                    );
                    Work::Memory {
                        max_lag: settings.max_lag,
                        shuffle_seed: settings.shuffled.then_some(settings.seed),
                    }
                }
                Kind::Ego => Work::Ego,
                _ => Work::Clustering,
            }]);
        };
        let layout = Layout::new(self, network)?;
        let blocks = blocks(predictor, settings, &layout)?;
        if self.kind == Kind::ShortTerm {
            return Ok(blocks
                .map(|block| Work::Short(block, Short { area: settings.area }))
                .collect());
        }
        let recovery = (settings.spread == Spread::Sir)
            .then(|| settings.recovery.ticks(network.clock()))
            .transpose()?;
        let spreading =
            Spreading { transmission: settings.transmission, recovery, runs: settings.runs };
        let long = Long {
            horizon: layout.horizon,
            gaps: layout.gaps(network),
            strategies: predictor.strategies.clone(),
            members: settings.members,
            spreading: (settings.spread != Spread::None).then_some(spreading),
        };
        let jaccard = Work::Jaccard { lags: long.gaps.clone() };
        Ok(blocks.map(|block| Work::Long(block, long.clone())).chain([jaccard]).collect())
    }

    /// The same job with another model.
    pub fn with_model(&self, model: ModelSpec) -> Self {
        let mut job = self.clone();
        job.predictor.iter_mut().for_each(|predictor| predictor.model = model.clone());
        job
    }

    /// The short-term job on which this one's model searches for its penalty, if it has to.
    pub fn search(&self) -> Option<Self> {
        let search = self.predictor.as_ref()?.model.search()?;
        let settings = Settings { targets: search.targets, first: None, ..self.settings.clone() };
        let looks_back = settings.protocol == Protocol::PastOnly;
        Some(Self { kind: Kind::ShortTerm, settings, looks_back, ..self.clone() })
    }
}

fn blocks(
    Predictor { model, blocks, .. }: &Predictor,
    settings: &Settings,
    layout: &Layout,
) -> Result<impl Iterator<Item = Block>> {
    model.check_window(layout.window)?;
    let count = blocks * layout.steps.len().div_ceil(1000);
    let block = |steps: &[usize]| Block {
        model: model.clone(),
        protocol: settings.protocol,
        window: layout.window,
        seed: settings.seed,
        steps: steps.into(),
    };
    Ok(layout.steps.chunks(layout.steps.len().div_ceil(count).max(MIN_BLOCK)).map(block))
}
