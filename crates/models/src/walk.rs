use linkcast_network::{Graph, LinkId, Network};

use crate::{Area, Error, Model, Ranks, Step};

/// Leads a model through a network's steps, showing it only what the protocol allows.
pub struct Walk<'a> {
    network: &'a Network,
    graph: Graph,
    model: Box<dyn Model + 'a>,
    window: usize,
    step: usize,
    scores: Vec<f64>,
}

impl<'a> Walk<'a> {
    /// Starts before step 0 with a model that was built for `window` steps.
    pub fn new(network: &'a Network, model: Box<dyn Model + 'a>, window: usize) -> Self {
        let graph = Graph::new(network.candidates(0));
        Self { network, graph, model, window, step: 0, scores: Vec::new() }
    }

    /// Shows the model every step before `target`, and fits it.
    pub fn advance_to(&mut self, target: usize) -> Result<(), Error> {
        if target < self.window {
            return Err(Error(format!(
                "a window of {} steps before step {target} would start before the data",
                self.window
            )));
        }
        if !(self.step..=self.network.step_count()).contains(&target) {
            return Err(Error(format!("step {target} is behind the model or past the data")));
        }
        for step in self.step..target {
            self.graph.extend(&self.network.candidates(step + 1)[self.graph.link_count()..]);
            let (time, contacts) = (self.network.times()[step], self.network.snapshot(step));
            self.model.observe(&self.graph, Step { time, contacts });
        }
        self.step = target;
        self.scores.resize(self.graph.link_count(), 0.0);
        self.model.fit(&self.graph)
    }

    /// One score per candidate link, where gap 1 is the target itself.
    pub fn tendencies(&mut self, gap: usize) -> &[f64] {
        self.model.tendencies(&self.graph, gap, &mut self.scores);
        &self.scores
    }

    /// The scores that best rank the candidates at a gap; see [`Model::ranking`].
    pub fn ranking(&mut self, gap: usize) -> &[f64] {
        self.model.ranking(&self.graph, gap, &mut self.scores);
        &self.scores
    }

    /// The average precision at the target; NaN if it has no contact.
    pub fn average_precision(&mut self) -> f64 {
        let contacts = self.network.snapshot(self.step);
        Ranks::default().area(Area::AveragePrecision, self.tendencies(1), contacts)
    }

    /// The model, as fitted for the target.
    pub fn model(&self) -> &dyn Model {
        self.model.as_ref()
    }

    /// The candidate links at the target.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The whole network, which the model itself never sees.
    pub fn network(&self) -> &'a Network {
        self.network
    }

    /// The target step.
    pub fn step(&self) -> usize {
        self.step
    }

    /// The snapshots of the window, oldest first.
    pub fn window(&self) -> Vec<&'a [LinkId]> {
        (self.step - self.window..self.step).map(|step| self.network.snapshot(step)).collect()
    }
}
