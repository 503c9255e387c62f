//! What experiments on models share: what a model may see, and the steps at which it is tried.

use anyhow::{Result, ensure};
use linkcast_network::{Network, Protocol, evenly_spaced};

use serde::Serialize;

use crate::Reader;

/// A task has at least this many steps, where there are as many.
const MIN_TASK_STEPS: usize = 5;
/// The marks of a logarithmic axis, beyond the whole numbers that it can tell apart.
const MARKS_PER_DECADE: f64 = 16.0;

/// A number of steps.
#[derive(Clone, Copy, Debug, Serialize)]
pub enum Length {
    /// Of all steps.
    Share(f64),
    Steps(usize),
}

impl Length {
    pub fn steps_in(self, network: &Network) -> usize {
        self.steps_of(network.step_count())
    }

    fn steps_of(self, total: usize) -> usize {
        match self {
            // The nudge guards against products such as 0.29 * 100 = 28.999...
            Self::Share(share) => (share * total as f64 + 1e-9) as usize,
            Self::Steps(steps) => steps,
        }
    }
}

/// What a model may see.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Viewpoint {
    /// What it knows of the future.
    pub protocol: Protocol,
    /// The seed of its randomness.
    pub seed: u64,
    window: Length,
}

impl Viewpoint {
    /// Reads its settings.
    pub fn read(settings: &mut Reader<'_>) -> Self {
        Self { protocol: settings.protocol(), ..Self::of_a_forecast(settings) }
    }

    /// The same for a forecast, which has only the past.
    pub(crate) fn of_a_forecast(settings: &mut Reader<'_>) -> Self {
        let window =
            settings.window_steps().map_or_else(|| Length::Share(settings.window()), Length::Steps);
        Self { protocol: Protocol::PastOnly, seed: settings.seed(), window }
    }

    /// As it would be if the data ended after so many steps.
    pub(crate) fn within(self, steps: usize) -> Self {
        Self { window: Length::Steps(self.window.steps_of(steps).clamp(1, steps)), ..self }
    }

    /// The window in steps, which must fit before `first`, the first step to predict.
    pub fn window(&self, network: &Network, first: usize) -> Result<usize> {
        let (total, window) = (network.step_count(), self.window.steps_in(network));
        ensure!(
            total > 1,
            "the data has only one step, so there is nothing to predict; check the time column and --bin"
        );
        ensure!(
            window > 0,
            "{total} steps are too few for so short a window; use a longer window or a finer --bin"
        );
        ensure!(
            window <= first,
            "the data is too short for a window of {window} steps: the first step to predict is step {first} of {total}; \
             shorten the window, or start later with --evaluate-from"
        );
        Ok(window)
    }
}

/// The steps at which models are tried.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    from: Length,
    count: usize,
    /// Only the first so many are used.
    first: Option<usize>,
}

/// A [`Viewpoint`] and a [`Sampling`], worked out for one network.
#[derive(Clone, Debug)]
pub struct Steps {
    /// L.
    pub window: usize,
    /// The targets, or the starts.
    pub sampled: Vec<usize>,
}

impl Sampling {
    /// Reads its settings, for so many targets or starts.
    pub fn read(count: usize, settings: &mut Reader<'_>) -> Self {
        Self { from: Length::Share(settings.evaluate_from()), count, first: settings.first() }
    }

    /// The steps from which `horizon` steps are predicted.
    pub fn steps(&self, viewpoint: &Viewpoint, network: &Network, horizon: usize) -> Result<Steps> {
        let total = network.step_count();
        let first = self.from.steps_in(network).min(total - 1);
        let window = viewpoint.window(network, first)?;
        ensure!(
            (1..=total - first).contains(&horizon),
            "a horizon of {horizon} steps does not suit data of {total} steps; set --horizon-steps from 1 to {}",
            total - first
        );
        let mut sampled = evenly_spaced(first, total - horizon, self.count);
        sampled.truncate(self.first.unwrap_or(usize::MAX));
        ensure!(
            sampled
                .iter()
                .any(|&step| !network.snapshots().during(step..step + horizon).is_empty()),
            "none of the steps to predict has a contact; take more of them, or drop the empty steps"
        );
        Ok(Steps { window, sampled })
    }
}

/// Cuts steps into the runs that tasks take. The cuts depend on nothing but these two numbers.
pub fn cut_into_tasks(
    steps: &[usize],
    tasks_per_thousand: usize,
) -> impl Iterator<Item = &[usize]> {
    let tasks = tasks_per_thousand * steps.len().div_ceil(1000);
    steps.chunks(steps.len().div_ceil(tasks).max(MIN_TASK_STEPS))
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
