//! A calibrated probability per link and gap, learned from memory at many time scales.
//!
//! Gaps are grouped into bands. What a band needs is trained when it is first asked for, on the
//! window as it was at the last refit.

mod classic;
mod examples;
mod features;
mod learner;
mod memory;
mod neural;
mod rows;

use std::ops::Range;
use std::sync::Arc;

use linkcast_network::Graph;

use crate::entry::PLAIN;
use crate::parameter::{Between, OneOf};
use crate::{Entry, Error, Model, Parameter, Recipe, Step, Workload};
use classic::{Classic, Method};
use examples::Past;
use features::Group;
use learner::{Learner, Training};
use memory::Memory;
use neural::Neural;
pub use neural::pretraining::starting_weights;
use rows::Rows;

pub const ENTRY: Entry = Entry {
    name: "multiscale",
    label: "Multiscale",
    summary: "calibrated probabilities per gap, learned from memory at many time scales",
    min_window: 2,
    calibrated: true,
    recipe: || Box::new(Parameters { without: None, learner: None, refit: 1.0 }),
    ..PLAIN
};

#[derive(Debug)]
struct Parameters {
    without: Option<Group>,
    /// `None` is the neural network.
    learner: Option<Method>,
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
            ("network", None),
            ("both", Some(Method::Both)),
            ("logistic", Some(Method::Logistic)),
            ("trees", Some(Method::Trees)),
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
            method: self.learner,
            training: Training { columns, seed },
            refit: self.refit,
            memory: Memory::new(window),
            candidates: Vec::new(),
            steps: 0..0,
            learner: untrained(self.learner),
            rows: Rows::default(),
            are_rows_current: false,
        })
    }

    fn tasks(&self) -> usize {
        (1.0 / self.refit).clamp(1.0, 10.0) as usize
    }

    fn cost(&self, workload: Workload) -> f64 {
        if self.learner.is_some() {
            2000.0 + 0.3 * workload.links
        } else {
            200.0 + 0.15 * workload.links
        }
    }
}

fn untrained(method: Option<Method>) -> Arc<dyn Learner> {
    match method {
        None => Arc::new(Neural::default()),
        Some(method) => Arc::new(Classic::new(method)),
    }
}

#[derive(Clone)]
struct Multiscale {
    method: Option<Method>,
    training: Training,
    /// It is refitted after this share of the window has passed.
    refit: f64,
    memory: Memory,
    /// The number of candidates after each step.
    candidates: Vec<usize>,
    /// The steps whose outcomes the learner may see.
    steps: Range<usize>,
    learner: Arc<dyn Learner>,
    rows: Rows,
    are_rows_current: bool,
}

impl Multiscale {
    /// The band of a gap. Gaps too long for the window to show share the last band it does show.
    fn band(&self, gap: usize) -> usize {
        let gap = gap.min(self.memory.window() / 4).max(1);
        self.learner.bands().partition_point(|&first| first <= gap) - 1
    }

    fn past<'a>(&'a self, graph: &'a Graph) -> Past<'a> {
        Past {
            memory: &self.memory,
            candidates: &self.candidates,
            graph,
            steps: self.steps.clone(),
        }
    }
}

impl Model for Multiscale {
    fn observe(&mut self, graph: &Graph, step: Step<'_>) {
        self.memory.observe(graph, step);
        self.candidates.push(graph.link_count());
        self.are_rows_current = false;
    }

    fn fit(&mut self, _: &Graph) -> Result<(), Error> {
        let (now, window) = (self.candidates.len(), self.memory.window());
        if self.steps.is_empty() || (now - self.steps.end) as f64 > self.refit * window as f64 {
            // The data's first steps have too little past to resemble those to be predicted.
            self.steps = (now + 1 - window).max(window / 4)..now;
            (self.learner, self.are_rows_current) = (untrained(self.method), false);
        }
        Ok(())
    }

    fn tendencies(&mut self, graph: &Graph, gap: usize, out: &mut [f64]) {
        let mut rows = std::mem::take(&mut self.rows);
        if !std::mem::replace(&mut self.are_rows_current, true) {
            rows.gather(&mut self.memory, graph, out.len());
        }
        self.learner.probabilities(
            &self.past(graph),
            &self.training,
            self.band(gap),
            &mut rows,
            out,
        );
        self.rows = rows;
    }

    fn ranking(&mut self, graph: &Graph, gap: usize, out: &mut [f64]) {
        if self.learner.yields_to_recency(&self.past(graph), &self.training, self.band(gap)) {
            self.memory.fill_with_recency(out);
        } else {
            self.tendencies(graph, gap, out);
        }
    }

    fn frozen(&self) -> Box<dyn Model> {
        Box::new(self.clone())
    }

    fn notes(&self) -> Vec<String> {
        self.learner.notes()
    }

    fn gap_bands(&self) -> &[usize] {
        self.learner.bands()
    }
}
