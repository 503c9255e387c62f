//! A calibrated probability per link and gap, learned from memory at many time scales.
//!
//! Gaps are grouped into bands. Each band has its own learners, trained when first asked for on
//! the window as it was at the last refit.

mod examples;
mod features;
mod forest;
mod learner;
mod logistic;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use linkcast_network::{Graph, LinkId};

use crate::{Error, Model, Step};
use examples::{Examples, Past, is_warm};
use features::{Features, Row};
use learner::{Learner, Recipe};

pub const OMISSIONS: &[&str] = &["none", "decay", "timing", "ends", "triangles", "silence"];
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

/// The features of all candidates, cold and warm apart.
#[derive(Clone, Default)]
struct Rows {
    links: [Vec<LinkId>; 2],
    rows: [Vec<Row>; 2],
}

impl Rows {
    fn gather(&mut self, features: &mut Features, graph: &Graph, candidates: usize) {
        self.links.iter_mut().for_each(Vec::clear);
        self.rows.iter_mut().for_each(Vec::clear);
        for link in 0..candidates as LinkId {
            let warm = usize::from(is_warm(features, link));
            self.links[warm].push(link);
            self.rows[warm].push(features.row(graph, link));
        }
    }

    fn score(&self, learners: &[Learner; 2], out: &mut [f64]) {
        for ((learner, links), rows) in learners.iter().zip(&self.links).zip(&self.rows) {
            links.iter().zip(learner.probabilities(rows)).for_each(|(&l, p)| out[l as usize] = p);
        }
    }
}

/// One refit. What it learns is computed on first use, and shared with frozen copies.
#[derive(Default)]
struct Fit {
    /// The steps whose outcomes it may learn from.
    steps: Range<usize>,
    learners: [OnceLock<[Learner; 2]>; BANDS.len()],
    recency_wins: [OnceLock<bool>; BANDS.len()],
}

#[derive(Clone)]
pub struct Multiscale {
    recipe: Recipe,
    /// It is refitted after this share of the window has passed.
    refit: f64,
    seed: u64,
    features: Features,
    /// The number of candidates after each step.
    candidates: Vec<usize>,
    fit: Arc<Fit>,
    rows: Option<Rows>,
    spare_rows: Rows,
}

impl Multiscale {
    pub fn new(without: &str, learner: &str, refit: f64, window: usize, seed: u64) -> Self {
        let groups = features::GROUPS.into_iter().filter(|group| group.0 != without);
        let columns = groups.flat_map(|group| group.1).collect();
        Self {
            recipe: Recipe { columns, logistic: learner != "trees", trees: learner != "logistic" },
            refit,
            seed,
            features: Features::new(window),
            candidates: Vec::new(),
            fit: Arc::default(),
            rows: None,
            spare_rows: Rows::default(),
        }
    }

    /// The band of a gap. Gaps too long for the window to show share the last band it does show.
    fn band(&self, gap: usize) -> usize {
        let gap = gap.min(self.features.window() / 4).max(1);
        BANDS.partition_point(|&first| first <= gap) - 1
    }

    fn gaps(&self, band: usize) -> Range<usize> {
        let longest = (self.features.window() / 4).max(BANDS[band] + 1);
        BANDS[band]..BANDS.get(band + 1).map_or(longest, |&next| next)
    }

    fn past<'a>(&'a self, graph: &'a Graph) -> Past<'a> {
        Past { features: &self.features, candidates: &self.candidates, graph }
    }

    fn examples(&self, graph: &Graph, band: usize, capacity: usize) -> Examples {
        self.past(graph).examples(self.fit.steps.clone(), self.gaps(band), capacity, self.seed)
    }

    fn learn(&self, examples: &Examples, band: usize, until: usize) -> [Learner; 2] {
        [0, 1].map(|warm| Learner::fit(&examples[warm], until, &self.recipe, band > 0, warm == 1))
    }

    /// Whether plain recency ranked the window's last part better than learners that had not seen it.
    fn backtest(&self, graph: &Graph, band: usize) -> bool {
        let (steps, gaps) = (&self.fit.steps, self.gaps(band));
        let split = steps.end - (steps.len() as f64 * HELD_OUT_SHARE) as usize;
        let learners = self.learn(&self.examples(graph, band, BACKTEST_ROWS), band, split);
        let (first, last) =
            (split.saturating_sub(gaps.start).max(1), steps.end.saturating_sub(gaps.start));
        let origins = linkcast_network::evenly_spaced(first, last, BACKTEST_ORIGINS);
        let (mut rows, mut recalls) = (Rows::default(), [0.0; 2]);
        self.past(graph).replay(origins.into_iter(), |origin, features| {
            let mut scores = [(); 2].map(|()| vec![0.0; self.candidates[origin - 1]]);
            rows.gather(features, graph, scores[0].len());
            rows.score(&learners, &mut scores[0]);
            recency(features, &mut scores[1]);
            let targets =
                (origin + gaps.start - 1).max(split)..(origin + gaps.end - 1).min(steps.end);
            for (recall, scores) in recalls.iter_mut().zip(&scores) {
                let mut sorted = scores.clone();
                sorted.sort_unstable_by(|a, b| b.total_cmp(a));
                for contacts in targets.clone().map(|target| self.features.history.get(target)) {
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

fn recency(features: &Features, out: &mut [f64]) {
    out.iter_mut().zip(0..).for_each(|(out, link)| *out = features.recency(link));
}

impl Model for Multiscale {
    fn observe(&mut self, graph: &Graph, step: Step<'_>) {
        self.features.observe(graph, step);
        self.candidates.push(graph.link_count());
        if let Some(rows) = self.rows.take() {
            self.spare_rows = rows;
        }
    }

    fn fit(&mut self, _: &Graph) -> Result<(), Error> {
        let (now, window) = (self.candidates.len(), self.features.window());
        if self.fit.steps.is_empty()
            || (now - self.fit.steps.end) as f64 > self.refit * window as f64
        {
            // The data's first steps have too little past to resemble those to be predicted.
            self.fit =
                Arc::new(Fit { steps: (now + 1 - window).max(window / 4)..now, ..Fit::default() });
        }
        Ok(())
    }

    fn tendencies(&mut self, graph: &Graph, gap: usize, out: &mut [f64]) {
        let rows = self.rows.take().unwrap_or_else(|| {
            let mut rows = std::mem::take(&mut self.spare_rows);
            rows.gather(&mut self.features, graph, out.len());
            rows
        });
        let band = self.band(gap);
        let capacity = if band == 0 { NEXT_STEP_ROWS } else { FAR_ROWS };
        let learn = || self.learn(&self.examples(graph, band, capacity), band, usize::MAX);
        rows.score(self.fit.learners[band].get_or_init(learn), out);
        self.rows = Some(rows);
    }

    fn ranking(&mut self, graph: &Graph, gap: usize, out: &mut [f64]) {
        let band = self.band(gap);
        if band > 0 && *self.fit.recency_wins[band].get_or_init(|| self.backtest(graph, band)) {
            recency(&self.features, out);
        } else {
            self.tendencies(graph, gap, out);
        }
    }

    fn frozen(&self) -> Box<dyn Model> {
        Box::new(self.clone())
    }

    fn gap_bands(&self) -> &'static [usize] {
        &BANDS
    }
}
