//! The self- and cross-driven model (Eq. 2): one Lasso over a link's own tendency `w`, that of its
//! triangles `u`, and that of its other neighbours `g`.

mod cell;
mod features;
mod regression;

use std::collections::VecDeque;

use linkcast_network::{Graph, LinkId};

use crate::entry::PLAIN;
use crate::parameter::{Between, OneOf};
use crate::{Entry, Error, FittedValue, Local, Model, Parameter, Recipe, Step, decay};
use features::Features;
use regression::Moments;

pub const ENTRY: Entry = Entry {
    name: "scd",
    label: "SCD",
    summary: "self- and cross-driven: SD of the link, its triangles and its other neighbours",
    min_window: 2,
    fitted: &[
        FittedValue {
            name: "beta1",
            label: "β₁",
            meaning: "SCD's mean weight on the link's own past.",
        },
        FittedValue {
            name: "beta2",
            label: "β₂",
            meaning: "SCD's mean weight on the link's triangles.",
        },
        FittedValue {
            name: "beta3",
            label: "β₃",
            meaning: "SCD's mean weight on the link's other neighbours.",
        },
    ],
    recipe: || Box::new(Parameters { tau: decay::PAPER_RATE, alpha: 5e-6, without: None }),
    ..PLAIN
};

/// The terms of Eq. 2, in the order of the coefficients.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Term {
    Link,
    Triangles,
    OtherNeighbours,
}

#[derive(Debug)]
struct Parameters {
    tau: f64,
    alpha: f64,
    without: Option<Term>,
}

impl Recipe for Parameters {
    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        let terms = OneOf(&[
            ("none", None),
            ("u", Some(Term::Triangles)),
            ("g", Some(Term::OtherNeighbours)),
        ]);
        let help = "term left out: triangles (u) or other neighbours (g)";
        vec![
            decay::tau(&mut self.tau),
            Parameter::new("alpha", &mut self.alpha, Between(1e-9, 1000.0), "Lasso penalty"),
            Parameter::new("without", &mut self.without, terms, help),
        ]
    }

    fn build(&self, window: usize, _: u64) -> Box<dyn Model> {
        let terms = [Term::Link, Term::Triangles, Term::OtherNeighbours];
        Box::new(SelfAndCrossDriven {
            alpha: self.alpha,
            terms: terms.map(|term| Some(term) != self.without),
            totals: VecDeque::new(),
            fitted: Fitted { features: Features::new(self.tau, window), beta: [0.0; 3] },
        })
    }
}

struct SelfAndCrossDriven {
    alpha: f64,
    /// Which of `w`, `u` and `g` take part.
    terms: [bool; 3],
    /// Running totals of the training rows, one for each step of the window.
    totals: VecDeque<Moments>,
    fitted: Fitted,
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

    fn fitted(&self) -> Vec<f64> {
        self.fitted.beta.to_vec()
    }
}

/// Eq. 2 with fixed coefficients. The intercept is left out: it would round small scores into ties.
#[derive(Clone)]
struct Fitted {
    features: Features,
    beta: [f64; 3],
}

impl Local for Fitted {
    fn stirred(&self, graph: &Graph, active: &[LinkId], tell: &mut dyn FnMut(LinkId)) {
        active
            .iter()
            .copied()
            .chain(self.features.falling())
            .flat_map(|link| graph.around(link))
            .for_each(tell);
    }

    fn rescore(&mut self, graph: &Graph, links: &[LinkId], out: &mut [f64]) {
        self.features.combine_some(graph, self.beta, links, out);
    }
}

impl Model for Fitted {
    fn locally(&mut self) -> Option<&mut dyn Local> {
        Some(self)
    }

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
