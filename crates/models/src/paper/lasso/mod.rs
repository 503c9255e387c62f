//! One Lasso regression per link on the previous snapshot (Eq. 3), refitted at every target.
//!
//! The objective is scikit-learn's, `RSS / (2n) + alpha |beta|`, with an intercept.

mod design;
mod regression;
pub mod search;
#[cfg(test)]
mod tests;

use linkcast_network::{Graph, LinkId};

use crate::{Error, Model, Step};
use design::Design;
use regression::{Regression, Scratch};

/// At most this many Gram counts stay loaded between fits.
const STORED_COUNTS: usize = 32_000_000;

pub struct Lasso {
    alpha: f64,
    design: Design,
    regressions: Vec<Regression>,
    scratch: Scratch,
    latest: Vec<LinkId>,
}

impl Lasso {
    pub fn new(alpha: f64, window: usize) -> Self {
        let (design, scratch) = (Design::new(window), Scratch::default());
        Self { alpha, design, regressions: Vec::new(), scratch, latest: Vec::new() }
    }
}

impl Model for Lasso {
    fn observe(&mut self, graph: &Graph, step: Step<'_>) {
        self.design.observe(graph, step.contacts);
        step.contacts.clone_into(&mut self.latest);
    }

    fn fit(&mut self, graph: &Graph) -> Result<(), Error> {
        self.design.slide();
        self.regressions.resize_with(graph.link_count(), Regression::default);
        let n = self.design.len();
        let (penalty, mut stored) = (n * self.alpha, 0);
        for (regression, link) in self.regressions.iter_mut().zip(0..) {
            let outcomes = self.design.outcome_counts[link as usize];
            // No input can pull harder than one that matches the outcome exactly.
            if outcomes * (1.0 - outcomes / n) <= penalty {
                *regression = Regression::default();
                regression.intercept = outcomes / n;
                continue;
            }
            regression.refit(link, penalty, &mut self.design, &mut self.scratch);
            stored += regression.stored_counts();
            if stored > STORED_COUNTS {
                regression.unload();
            }
        }
        Ok(())
    }

    fn tendencies(&mut self, graph: &Graph, _: usize, out: &mut [f64]) {
        let mut is_active = vec![false; graph.link_count()];
        self.latest.iter().for_each(|&link| is_active[link as usize] = true);
        for (out, regression) in out.iter_mut().zip(&self.regressions) {
            let terms = regression.coefficients().filter(|term| is_active[term.0 as usize]);
            *out = terms.fold(regression.intercept, |sum, term| sum + term.1);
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
        Box::new(Fitted { intercepts, effects, latest: self.latest.clone() })
    }
}

/// Eq. 3 with fixed coefficients, stored by input so that a step costs only its contacts.
#[derive(Clone)]
struct Fitted {
    intercepts: Vec<f64>,
    effects: Vec<Vec<(LinkId, f64)>>,
    latest: Vec<LinkId>,
}

impl Model for Fitted {
    fn observe(&mut self, _: &Graph, step: Step<'_>) {
        step.contacts.clone_into(&mut self.latest);
    }

    fn tendencies(&mut self, _: &Graph, _: usize, out: &mut [f64]) {
        out.copy_from_slice(&self.intercepts);
        for &input in &self.latest {
            self.effects[input as usize]
                .iter()
                .for_each(|&(link, beta)| out[link as usize] += beta);
        }
    }

    fn frozen(&self) -> Box<dyn Model> {
        Box::new(self.clone())
    }
}
