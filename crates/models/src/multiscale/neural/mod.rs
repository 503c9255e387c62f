//! The default learner: a small neural network for the next step, and one with an output for each
//! band of longer gaps. Both start from weights that other recordings gave, and are tuned on the window.

mod later_steps;
mod lesson;
mod next_step;
mod perceptron;
pub mod pretraining;

use std::sync::{LazyLock, OnceLock};

use super::examples::{ByWarmth, Past};
use super::learner::{Learner, Training};
use super::rows::Rows;
use later_steps::{BANDS, LaterSteps};
use lesson::{Lesson, tuned};
use next_step::NextStep;
use perceptron::Perceptron;

/// The window's steps from which longer gaps are rehearsed.
const ORIGINS: usize = 200;
/// The contacts per step at a gap are expected to be those of the latest so many gaps.
const GAPS_OF_LEVEL: usize = 16;

/// For the next step, and for the later ones.
static STARTING: LazyLock<[Perceptron; 2]> = LazyLock::new(|| {
    let text = include_str!("starting_weights.txt");
    let (next, later) = text.split_once('\n').unwrap_or_default();
    [Perceptron::read(NextStep::OUTPUTS, next), Perceptron::read(LaterSteps::OUTPUTS, later)]
});

/// Each network is tuned when it is first asked for.
#[derive(Default)]
pub struct Neural {
    next_step: OnceLock<(Perceptron, ByWarmth<f32>)>,
    later_steps: OnceLock<Perceptron>,
}

impl Learner for Neural {
    fn bands(&self) -> &'static [usize] {
        &BANDS
    }

    fn probabilities(
        &self,
        past: &Past<'_>,
        training: &Training,
        band: usize,
        rows: &mut Rows,
        out: &mut [f64],
    ) {
        let Rows { by_warmth: ByWarmth { cold, warm }, shares } = rows;
        if band == 0 {
            let (network, intercepts) = self.next_step.get_or_init(|| {
                let lesson = NextStep::of(past, training.seed);
                let network = tuned(&STARTING[0], &lesson, training);
                let intercepts = lesson.intercepts(&network);
                (network, intercepts)
            });
            for (batch, intercept) in [(cold, intercepts.cold), (warm, intercepts.warm)] {
                let outputs = batch.links.iter().zip(network.outputs(&batch.rows));
                outputs.for_each(|(&link, log_odds)| {
                    out[link as usize] = next_step::logistic(log_odds + intercept)
                });
            }
            return;
        }
        if shares.is_empty() {
            let tune =
                || tuned(&STARTING[1], &LaterSteps::of(past, ORIGINS, training.seed), training);
            let network = self.later_steps.get_or_init(tune);
            *shares = [network.outputs(&cold.rows), network.outputs(&warm.rows)].concat();
            (0..LaterSteps::OUTPUTS).for_each(|band| later_steps::softmax(shares, band, |_| 1.0));
        }
        let history = &past.memory.history;
        let latest =
            history.len().saturating_sub((GAPS_OF_LEVEL * BANDS[band]).min(past.memory.window()))
                ..history.len();
        let level = history.during(latest.clone()).len() as f64 / latest.len() as f64;
        for (&link, shares) in
            cold.links.iter().chain(&warm.links).zip(shares.chunks(LaterSteps::OUTPUTS))
        {
            out[link as usize] = capped(level * f64::from(shares[band - 1]));
        }
        // A contact that has outlasted all in the window is likely to go on, and the network cannot know that.
        for &link in &warm.links {
            out[link as usize] =
                out[link as usize].max(past.memory.chance_of_lasting(link, BANDS[band]));
        }
    }
}

/// Keeps a probability below 1, and the links in their order.
fn capped(expected: f64) -> f64 {
    const KNEE: f64 = 0.9;
    if expected <= KNEE {
        expected
    } else {
        1.0 - (1.0 - KNEE).powi(2) / (expected + 1.0 - 2.0 * KNEE)
    }
}
