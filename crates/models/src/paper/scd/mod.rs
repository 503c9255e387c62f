//! The self- and cross-driven model (Eq. 2): one Lasso over a link's own tendency `w`, that of its
//! triangles `u`, and that of its other neighbours `g`.

mod features;
mod regression;

use std::collections::VecDeque;

use linkcast_network::Graph;

use crate::{Error, Model, Step};
use features::Features;
use regression::Moments;

pub struct SelfAndCrossDriven {
    alpha: f64,
    /// Which of `w`, `u` and `g` take part.
    terms: [bool; 3],
    /// Running totals of the training rows, one for each step of the window.
    totals: VecDeque<Moments>,
    fitted: Fitted,
}

impl SelfAndCrossDriven {
    pub fn new(tau: f64, alpha: f64, terms: [bool; 3], window: usize) -> Self {
        let fitted = Fitted { features: Features::new(tau, window), beta: [0.0; 3] };
        Self { alpha, terms, totals: VecDeque::new(), fitted }
    }
}

impl Model for SelfAndCrossDriven {
    fn observe(&mut self, graph: &Graph, step: Step<'_>) {
        let features = &mut self.fitted.features;
        let mut total = self.totals.back().copied().unwrap_or_default();
        total.add(&features.training_rows(step.contacts), 1.0);
        if self.totals.len() == features.window() {
            self.totals.pop_front();
        }
        self.totals.push_back(total);
        features.observe::<true>(graph, step.contacts);
    }

    fn fit(&mut self, _: &Graph) -> Result<(), Error> {
        let mut rows = self.totals[self.totals.len() - 1];
        rows.add(&self.totals[0], -1.0);
        self.fitted.beta = rows.lasso(self.alpha, self.terms)?;
        Ok(())
    }

    fn tendencies(&mut self, graph: &Graph, gap: usize, out: &mut [f64]) {
        self.fitted.tendencies(graph, gap, out);
    }

    fn frozen(&self) -> Box<dyn Model> {
        self.fitted.frozen()
    }

    fn parameters(&self) -> Vec<f64> {
        self.fitted.beta.to_vec()
    }
}

/// Eq. 2 with fixed coefficients. The intercept is left out: it would round small scores into ties.
#[derive(Clone)]
struct Fitted {
    features: Features,
    beta: [f64; 3],
}

impl Model for Fitted {
    fn observe(&mut self, graph: &Graph, step: Step<'_>) {
        self.features.observe::<false>(graph, step.contacts);
    }

    fn tendencies(&mut self, graph: &Graph, _: usize, out: &mut [f64]) {
        self.features.combine(graph, self.beta, out);
    }

    fn frozen(&self) -> Box<dyn Model> {
        Box::new(self.clone())
    }
}
