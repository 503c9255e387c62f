//! Logistic regression and boosted trees, fitted anew for each band of gaps and each warmth.

mod blend;
mod forest;
mod logistic;

use std::ops::Range;
use std::sync::OnceLock;

use linkcast_network::LinkId;

use super::examples::{ByWarmth, Examples, Past};
use super::learner::{Learner, Training};
use super::rows::Rows;
use blend::Blend;
pub use blend::Method;

/// The first gap of each band.
const BANDS: [usize; 6] = [1, 2, 6, 20, 70, 250];
/// The backtest holds out this share of the window.
const HELD_OUT_SHARE: f64 = 0.25;
const BACKTEST_ORIGINS: usize = 24;
/// Recency takes over only if its recall in the backtest is this many times the learners'.
const CLEAR_WIN: f64 = 1.1;
/// The most contacts that a learner trains on; it takes up to twice as many idle links.
const NEXT_STEP_ROWS: usize = 25_000;
const FAR_ROWS: usize = 5000;
const BACKTEST_ROWS: usize = 2500;

pub struct Classic {
    method: Method,
    blends: [OnceLock<ByWarmth<Blend>>; BANDS.len()],
    recency_wins: [OnceLock<bool>; BANDS.len()],
}

fn gaps(past: &Past<'_>, band: usize) -> Range<usize> {
    let longest = (past.memory.window() / 4).max(BANDS[band] + 1);
    BANDS[band]..BANDS.get(band + 1).map_or(longest, |&next| next)
}

fn score(Rows { by_warmth, .. }: &Rows, blends: &ByWarmth<Blend>, out: &mut [f64]) {
    for (blend, batch) in [(&blends.cold, &by_warmth.cold), (&blends.warm, &by_warmth.warm)] {
        let scored = batch.links.iter().zip(blend.probabilities(&batch.rows));
        scored.for_each(|(&link, probability)| out[link as usize] = probability);
    }
}

impl Classic {
    pub fn new(method: Method) -> Self {
        Self { method, blends: Default::default(), recency_wins: Default::default() }
    }

    fn learn(
        &self,
        examples: &Examples,
        training: &Training,
        band: usize,
        until: usize,
    ) -> ByWarmth<Blend> {
        let fit = |outcomes, is_warm| {
            Blend::fit(outcomes, until, &training.columns, self.method, band > 0, is_warm)
        };
        ByWarmth { cold: fit(&examples.cold, false), warm: fit(&examples.warm, true) }
    }

    /// Whether plain recency ranked the window's last part better than learners that had not seen it.
    fn backtest(&self, past: &Past<'_>, training: &Training, band: usize) -> bool {
        let (steps, gaps) = (&past.steps, gaps(past, band));
        let split = steps.end - (steps.len() as f64 * HELD_OUT_SHARE) as usize;
        let learners = self.learn(
            &past.examples(gaps.clone(), BACKTEST_ROWS, training.seed),
            training,
            band,
            split,
        );
        let (first, last) =
            (split.saturating_sub(gaps.start).max(1), steps.end.saturating_sub(gaps.start));
        let origins = linkcast_network::evenly_spaced(first, last, BACKTEST_ORIGINS);
        let (mut rows, mut recalls) = (Rows::default(), [0.0; 2]);
        past.replay(origins.into_iter(), |origin, memory| {
            let mut scores = [(); 2].map(|()| vec![0.0; past.candidates[origin - 1]]);
            rows.gather(memory, past.graph, scores[0].len());
            score(&rows, &learners, &mut scores[0]);
            memory.fill_with_recency(&mut scores[1]);
            let targets =
                (origin + gaps.start - 1).max(split)..(origin + gaps.end - 1).min(steps.end);
            for (recall, scores) in recalls.iter_mut().zip(&scores) {
                let mut sorted = scores.clone();
                sorted.sort_unstable_by(|a, b| b.total_cmp(a));
                for contacts in targets.clone().map(|target| past.memory.history.get(target)) {
                    let cut = sorted.get(contacts.len()).copied().unwrap_or(f64::NEG_INFINITY);
                    let hit =
                        |link: &&LinkId| scores.get(**link as usize).is_some_and(|&s| s > cut);
                    *recall +=
                        contacts.iter().filter(hit).count() as f64 / contacts.len().max(1) as f64;
                }
            }
        });
        recalls[1] > CLEAR_WIN * recalls[0]
    }
}

impl Learner for Classic {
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
        let capacity = if band == 0 { NEXT_STEP_ROWS } else { FAR_ROWS };
        let learn = || {
            self.learn(
                &past.examples(gaps(past, band), capacity, training.seed),
                training,
                band,
                usize::MAX,
            )
        };
        score(rows, self.blends[band].get_or_init(learn), out);
    }

    fn yields_to_recency(&self, past: &Past<'_>, training: &Training, band: usize) -> bool {
        band > 0 && *self.recency_wins[band].get_or_init(|| self.backtest(past, training, band))
    }

    fn notes(&self) -> Vec<String> {
        let fitted = self.blends.iter().filter_map(OnceLock::get);
        fitted
            .flat_map(|blends| [blends.cold.fallback, blends.warm.fallback])
            .flatten()
            .map(String::from)
            .collect()
    }
}
