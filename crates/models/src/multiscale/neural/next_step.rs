//! What the network for the next step learns from: whether each link is active then.

use linkcast_network::Snapshots;
use linkcast_network::random::Generator;
use rand::Rng;

use super::lesson::Lesson;
use super::perceptron::{Perceptron, ROWS_AT_ONCE, Trainer};
use crate::multiscale::examples::{ByWarmth, Examples, Outcomes, Past, Sample};
use crate::multiscale::features::Row;

/// The most contacts of each warmth to learn from; up to twice as many idle links join them.
const CONTACTS: usize = 20_000;
/// Tuning takes a batch for so many contacts, up to a limit.
const CONTACTS_PER_BATCH: usize = 10;
const MOST_BATCHES: usize = 400;
/// Each warmth's intercept is set on about so many rows of each outcome.
const CALIBRATING_ROWS: usize = 8000;

pub struct NextStep<'a> {
    examples: Examples,
    history: &'a Snapshots,
}

pub fn logistic(log_odds: f32) -> f64 {
    1.0 / (1.0 + f64::from(-log_odds).exp())
}

impl<'a> NextStep<'a> {
    pub fn of(past: &Past<'a>, seed: u64) -> Self {
        Self { examples: past.examples(1..2, CONTACTS, seed), history: &past.memory.history }
    }

    /// Each sample, whether its links were active, and its rows in a batch.
    fn strata(&self) -> [(&Sample, bool, usize); 4] {
        let ByWarmth { cold, warm } = &self.examples;
        [
            (&warm.active, true, 256),
            (&warm.idle, false, 512),
            (&cold.active, true, 64),
            (&cold.idle, false, 192),
        ]
    }

    /// For each warmth, the shift of the log-odds with which as many contacts are expected as there were.
    pub fn intercepts(&self, network: &Perceptron) -> ByWarmth<f32> {
        let of = |Outcomes { idle, active }: &Outcomes| {
            let mut rows = Vec::new();
            for sample in [idle, active] {
                let some = Vec::from_iter(
                    sample
                        .rows
                        .iter()
                        .copied()
                        .step_by(sample.rows.len().div_ceil(CALIBRATING_ROWS).max(1)),
                );
                let weight = sample.rows.len() as f64 / some.len() as f64 / sample.rate;
                rows.extend(network.outputs(&some).into_iter().map(|log_odds| (log_odds, weight)));
            }
            // Newton's method. The prior of unit variance decides where contacts are few.
            (0..12).fold(0.0, |shift: f32, _| {
                let (mut slope, mut curvature) =
                    (active.rows.len() as f64 / active.rate - f64::from(shift), 1.0);
                for &(log_odds, weight) in &rows {
                    let probability = logistic(log_odds + shift);
                    (slope, curvature) = (
                        slope - weight * probability,
                        curvature + weight * probability * (1.0 - probability),
                    );
                }
                shift + (slope / curvature).clamp(-1.0, 1.0) as f32
            })
        };
        ByWarmth { cold: of(&self.examples.cold), warm: of(&self.examples.warm) }
    }
}

impl Lesson for NextStep<'_> {
    const OUTPUTS: usize = 1;
    const RATE: f32 = 3e-3;

    fn rows(&self) -> impl Iterator<Item = &Row> {
        self.strata().into_iter().flat_map(|(sample, ..)| &sample.rows)
    }

    fn batches(&self) -> usize {
        let contacts = self.examples.cold.active.rows.len() + self.examples.warm.active.rows.len();
        (contacts / CONTACTS_PER_BATCH).min(MOST_BATCHES)
    }

    /// AUPR is a mean over steps, so a row counts less where the step before it had many contacts.
    fn teach(&self, trainer: &mut Trainer, random: &mut Generator) {
        let mut drawn = Vec::new();
        for (sample, is_active, count) in
            self.strata().into_iter().filter(|(sample, ..)| !sample.rows.is_empty())
        {
            for at in (0..count).map(|_| random.gen_range(0..sample.rows.len())) {
                let crowd = 1.0 + self.history.get(sample.steps[at] - 1).len() as f64;
                drawn.push((
                    &sample.rows[at],
                    is_active,
                    sample.rows.len() as f64 / sample.rate / count as f64 / crowd,
                ));
            }
        }
        let contacts: f64 =
            drawn.iter().map(|&(_, is_active, weight)| f64::from(is_active) * weight).sum();
        for rows in drawn.chunks(ROWS_AT_ONCE) {
            trainer.add(rows.iter().map(|&(row, ..)| row), |outputs| {
                for (output, &(_, is_active, weight)) in outputs.iter_mut().zip(rows) {
                    *output =
                        ((logistic(*output) - f64::from(is_active)) * weight / contacts) as f32;
                }
            });
        }
    }
}
