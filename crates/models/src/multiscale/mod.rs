//! A calibrated probability per link and gap, learned from memory at many time scales.
//!
//! Gaps are grouped into bands. Each band has its own learners, trained when first asked for on
//! the window as it was at the last refit.

mod examples;
mod features;
mod forest;
mod learner;
mod logistic;
mod memory;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use linkcast_network::{Graph, LinkId};

use crate::entry::PLAIN;
use crate::parameter::{Between, OneOf};
use crate::{Entry, Error, Model, Parameter, Recipe, Step, Workload};
use examples::{ByWarmth, Examples, Past, is_warm};
use features::{Group, Row};
use learner::{Learner, Method, Training};
use memory::Memory;

pub const ENTRY: Entry = Entry {
    name: "multiscale",
    label: "Multiscale",
    summary: "calibrated probabilities per gap, learned from memory at many time scales",
    min_window: 2,
    calibrated: true,
    recipe: || Box::new(Parameters { without: None, learner: Method::Both, refit: 0.25 }),
    ..PLAIN
};

#[derive(Debug)]
struct Parameters {
    without: Option<Group>,
    learner: Method,
    refit: f64,
}

impl Recipe for Parameters {
    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        let groups = OneOf(&[
            ("none", None),
            ("decay", Some(Group::Decay)),
            ("timing", Some(Group::Timing)),
            ("ends", Some(Group::Ends)),
            ("triangles", Some(Group::Triangles)),
            ("silence", Some(Group::Silence)),
        ]);
        let methods = OneOf(&[
            ("both", Method::Both),
            ("logistic", Method::Logistic),
            ("trees", Method::Trees),
        ]);
        let refit_help = "share of the window after which it is trained again";
        vec![
            Parameter::new("without", &mut self.without, groups, "group of features left out"),
            Parameter::new("learner", &mut self.learner, methods, "what learns from the features"),
            Parameter::new("refit", &mut self.refit, Between(0.01, 1.0), refit_help),
        ]
    }

    fn build(&self, window: usize, seed: u64) -> Box<dyn Model> {
        let left_out = self.without.map(Group::columns).unwrap_or_default();
        let columns = (0..features::COUNT).filter(|column| !left_out.contains(column)).collect();
        Box::new(Multiscale {
            training: Training { columns, method: self.learner },
            refit: self.refit,
            seed,
            memory: Memory::new(window),
            candidates: Vec::new(),
            fit: Arc::default(),
            rows: None,
            spare_rows: Rows::default(),
        })
    }

    fn tasks(&self) -> usize {
        (1.0 / self.refit).clamp(1.0, 10.0) as usize
    }

    fn cost(&self, workload: Workload) -> f64 {
        2000.0 + 0.3 * workload.links
    }
}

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

/// Some candidates and their features.
#[derive(Clone, Default)]
struct Batch {
    links: Vec<LinkId>,
    rows: Vec<Row>,
}

/// The features of all candidates.
type Rows = ByWarmth<Batch>;
type Learners = ByWarmth<Learner>;

impl Rows {
    fn gather(&mut self, memory: &mut Memory, graph: &Graph, candidates: usize) {
        for batch in [&mut self.cold, &mut self.warm] {
            batch.links.clear();
            batch.rows.clear();
        }
        for link in 0..candidates as LinkId {
            let batch = self.of(is_warm(memory, link));
            batch.links.push(link);
            batch.rows.push(features::row(memory, graph, link));
        }
    }

    fn score(&self, learners: &Learners, out: &mut [f64]) {
        for (learner, batch) in [(&learners.cold, &self.cold), (&learners.warm, &self.warm)] {
            let scored = batch.links.iter().zip(learner.probabilities(&batch.rows));
            scored.for_each(|(&link, probability)| out[link as usize] = probability);
        }
    }
}

/// One refit. What it learns is computed on first use, and shared with frozen copies.
#[derive(Default)]
struct Fit {
    /// The steps whose outcomes it may learn from.
    steps: Range<usize>,
    learners: [OnceLock<Learners>; BANDS.len()],
    recency_wins: [OnceLock<bool>; BANDS.len()],
}

#[derive(Clone)]
struct Multiscale {
    training: Training,
    /// It is refitted after this share of the window has passed.
    refit: f64,
    seed: u64,
    memory: Memory,
    /// The number of candidates after each step.
    candidates: Vec<usize>,
    fit: Arc<Fit>,
    rows: Option<Rows>,
    spare_rows: Rows,
}

impl Multiscale {
    /// The band of a gap. Gaps too long for the window to show share the last band it does show.
    fn band(&self, gap: usize) -> usize {
        let gap = gap.min(self.memory.window() / 4).max(1);
        BANDS.partition_point(|&first| first <= gap) - 1
    }

    fn gaps(&self, band: usize) -> Range<usize> {
        let longest = (self.memory.window() / 4).max(BANDS[band] + 1);
        BANDS[band]..BANDS.get(band + 1).map_or(longest, |&next| next)
    }

    fn past<'a>(&'a self, graph: &'a Graph) -> Past<'a> {
        Past { memory: &self.memory, candidates: &self.candidates, graph }
    }

    fn examples(&self, graph: &Graph, band: usize, capacity: usize) -> Examples {
        self.past(graph).examples(self.fit.steps.clone(), self.gaps(band), capacity, self.seed)
    }

    fn learn(&self, examples: &Examples, band: usize, until: usize) -> Learners {
        let fit =
            |outcomes, is_warm| Learner::fit(outcomes, until, &self.training, band > 0, is_warm);
        Learners { cold: fit(&examples.cold, false), warm: fit(&examples.warm, true) }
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
        self.past(graph).replay(origins.into_iter(), |origin, memory| {
            let mut scores = [(); 2].map(|()| vec![0.0; self.candidates[origin - 1]]);
            rows.gather(memory, graph, scores[0].len());
            rows.score(&learners, &mut scores[0]);
            recency(memory, &mut scores[1]);
            let targets =
                (origin + gaps.start - 1).max(split)..(origin + gaps.end - 1).min(steps.end);
            for (recall, scores) in recalls.iter_mut().zip(&scores) {
                let mut sorted = scores.clone();
                sorted.sort_unstable_by(|a, b| b.total_cmp(a));
                for contacts in targets.clone().map(|target| self.memory.history.get(target)) {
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

fn recency(memory: &Memory, out: &mut [f64]) {
    out.iter_mut().zip(0..).for_each(|(out, link)| *out = memory.recency(link));
}

impl Model for Multiscale {
    fn observe(&mut self, graph: &Graph, step: Step<'_>) {
        self.memory.observe(graph, step);
        self.candidates.push(graph.link_count());
        if let Some(rows) = self.rows.take() {
            self.spare_rows = rows;
        }
    }

    fn fit(&mut self, _: &Graph) -> Result<(), Error> {
        let (now, window) = (self.candidates.len(), self.memory.window());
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
            rows.gather(&mut self.memory, graph, out.len());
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
            recency(&self.memory, out);
        } else {
            self.tendencies(graph, gap, out);
        }
    }

    fn frozen(&self) -> Box<dyn Model> {
        Box::new(self.clone())
    }

    fn notes(&self) -> Vec<String> {
        let fitted = self.fit.learners.iter().filter_map(OnceLock::get);
        fitted
            .flat_map(|learners| [learners.cold.fallback, learners.warm.fallback])
            .flatten()
            .map(String::from)
            .collect()
    }

    fn gap_bands(&self) -> &[usize] {
        &BANDS
    }
}
