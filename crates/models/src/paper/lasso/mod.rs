//! One Lasso regression per link on the previous snapshot (Eq. 3), refitted at every target.
//!
//! The objective is scikit-learn's, `RSS / (2n) + alpha |beta|`, with an intercept. Each link starts
//! from its last solution and descends on a small working set. Only when a bound can no longer
//! prove that the other links are still of no use does the screen check them all.

mod descent;
mod design;
mod fitted;
mod regression;
mod screen;
pub mod search;
#[cfg(test)]
mod tests;
mod working_set;

use linkcast_network::{Graph, LinkId};

use crate::entry::PLAIN;
use crate::parameter::{Between, Count, Or};
use crate::{Entry, Error, Model, Parameter, Recipe, Step, Workload};
use design::Design;
use fitted::Fitted;
use regression::{Regression, Scratch};
use screen::{LANES, Screen};
use search::AlphaSearch;

pub const ENTRY: Entry = Entry {
    name: "lasso",
    label: "Lasso",
    summary: "one sparse regression per link on the previous snapshot",
    min_window: 2,
    recipe: || Box::new(Parameters { alpha: None, search: AlphaSearch::default() }),
    ..PLAIN
};

/// Stands in for a penalty that has yet to be found, in estimates of the cost.
const USUAL_ALPHA: f64 = 1e-3;

#[derive(Debug)]
struct Parameters {
    /// `None` is searched for.
    alpha: Option<f64>,
    search: AlphaSearch,
}

impl Recipe for Parameters {
    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        let (searches, AlphaSearch { targets, patience }) =
            (self.alpha.is_none(), &mut self.search);
        vec![
            Parameter::new(
                "alpha",
                &mut self.alpha,
                Or(Between(1e-6, 1000.0), "search"),
                "penalty",
            ),
            Parameter::new(
                "search_targets",
                targets,
                Or(Count, "auto"),
                "targets on which the search scores each alpha",
            )
            .only_with(searches, "alpha=search"),
            Parameter::new(
                "patience",
                patience,
                Count,
                "values in a row that must fail before the search ends",
            )
            .only_with(searches, "alpha=search"),
        ]
    }

    fn build(&self, window: usize, _: u64) -> Box<dyn Model> {
        Box::new(Lasso::new(self.alpha.expect("a model that searches is not built"), window))
    }

    fn search(&self) -> Option<AlphaSearch> {
        self.alpha.is_none().then_some(self.search)
    }

    fn tasks(&self) -> usize {
        // At the smallest penalties a single target can take seconds.
        if self.alpha.is_some_and(|alpha| alpha < 3e-4) { 100 } else { 10 }
    }

    fn cost(&self, Workload { links, contacts_per_step, window }: Workload) -> f64 {
        let penalty = self.alpha.unwrap_or(USUAL_ALPHA) * window;
        links * (0.01 + 0.2 * contacts_per_step / penalty.powf(1.5))
    }
}

/// At most this many Gram counts stay loaded between fits.
const STORED_COUNTS: usize = 48_000_000;

struct Lasso {
    alpha: f64,
    design: Design,
    regressions: Vec<Regression>,
    scratch: Scratch,
    screen: Screen,
}

impl Lasso {
    fn new(alpha: f64, window: usize) -> Self {
        let (design, scratch) = (Design::new(window), Scratch::default());
        Self { alpha, design, regressions: Vec::new(), scratch, screen: Screen::default() }
    }
}

impl Model for Lasso {
    fn observe(&mut self, graph: &Graph, step: Step<'_>) {
        self.design.observe(graph, step.contacts);
    }

    fn fit(&mut self, graph: &Graph) -> Result<(), Error> {
        self.design.slide();
        self.regressions.resize_with(graph.link_count(), Regression::default);
        self.screen.reset();
        let Self { design, regressions, scratch, screen, .. } = self;
        let n = design.row_count() as f64;
        let penalty = n * self.alpha;
        let threshold = regression::NEAR * penalty;
        let (mut waiting, mut unproven, mut stored) =
            (0..regressions.len() as LinkId, Vec::new(), 0);
        let mut finish = |regression: &mut Regression| {
            stored += regression.set.stored_counts();
            if stored > STORED_COUNTS {
                regression.set.unload();
            }
        };
        loop {
            while unproven.len() < LANES
                && let Some(link) = waiting.next()
            {
                let (regression, outcomes) =
                    (&mut regressions[link as usize], design.outcome_counts[link as usize]);
                // No input can pull harder than one that matches the outcome exactly.
                if outcomes * (1.0 - outcomes / n) <= penalty {
                    regression.make_constant(outcomes / n);
                    continue;
                }
                regression.follow(link, design, scratch);
                if regression.improve(link, penalty, design, scratch) {
                    finish(regression)
                } else {
                    unproven.push(link)
                }
            }
            if unproven.is_empty() {
                return Ok(());
            }
            screen.run(&unproven, regressions, design, threshold);
            let mut lanes = screen.strong.iter_mut();
            unproven.retain(|&link| {
                let regression = &mut regressions[link as usize];
                let is_done = lanes
                    .next()
                    .is_some_and(|strong| regression.check(link, strong, penalty, design, scratch))
                    || regression.improve(link, penalty, design, scratch);
                if is_done {
                    finish(regression);
                }
                !is_done
            });
        }
    }

    fn tendencies(&mut self, graph: &Graph, _: usize, out: &mut [f64]) {
        let mut is_active = vec![false; graph.link_count()];
        self.design.latest().iter().for_each(|&link| is_active[link as usize] = true);
        let mut terms = Vec::new();
        for (out, regression) in out.iter_mut().zip(&self.regressions) {
            terms.extend(regression.coefficients().filter(|term| is_active[term.0 as usize]));
            // In the order of the inputs, so that the frozen model rounds alike.
            terms.sort_unstable_by_key(|term| term.0);
            *out = terms.drain(..).fold(regression.intercept, |sum, term| sum + term.1);
        }
    }

    fn frozen(&self) -> Box<dyn Model> {
        let mut effects = vec![Vec::new(); self.regressions.len()];
        for (regression, link) in self.regressions.iter().zip(0..) {
            regression
                .coefficients()
                .for_each(|(input, b)| effects[input as usize].push((link, b)));
        }
        let intercepts = self.regressions.iter().map(|regression| regression.intercept).collect();
        Box::new(Fitted { intercepts, effects, latest: self.design.latest().into() })
    }
}
