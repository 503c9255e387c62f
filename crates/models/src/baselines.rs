//! Baselines that look at nothing but a link's latest contact, and seeded noise.

use linkcast_network::{Graph, random};

use crate::{Model, Step};

/// Scores a link by the age of its latest contact, if that is among the last `span` steps.
#[derive(Clone)]
pub struct LatestContact {
    span: usize,
    score: fn(age: usize) -> f64,
    latest: Vec<Option<u32>>,
    steps: usize,
}

impl LatestContact {
    /// 1 for a link seen in the last `span` steps: EdgeBank (Poursafaei et al., 2022).
    pub fn seen_within(span: usize) -> Self {
        Self { span, score: |_| 1.0, latest: Vec::new(), steps: 0 }
    }

    /// The more recent the contact, the higher the score.
    pub fn by_recency(span: usize) -> Self {
        Self { score: |age| 1.0 / (1 + age) as f64, ..Self::seen_within(span) }
    }
}

impl Model for LatestContact {
    fn observe(&mut self, graph: &Graph, step: Step<'_>) {
        self.latest.resize(graph.link_count(), None);
        step.contacts.iter().for_each(|&link| self.latest[link as usize] = Some(self.steps as u32));
        self.steps += 1;
    }

    fn tendencies(&mut self, _: &Graph, _: usize, out: &mut [f64]) {
        for (out, latest) in out.iter_mut().zip(&self.latest) {
            let age = latest.map(|step| self.steps - 1 - step as usize);
            *out = age.filter(|&age| age < self.span).map_or(0.0, self.score);
        }
    }

    fn frozen(&self) -> Box<dyn Model> {
        Box::new(self.clone())
    }
}

/// Fresh noise at every step.
#[derive(Clone)]
pub struct Noise {
    pub seed: u64,
}

impl Model for Noise {
    fn observe(&mut self, _: &Graph, _: Step<'_>) {
        self.seed = random::derive(self.seed, u64::MAX - 1);
    }

    fn tendencies(&mut self, _: &Graph, _: usize, out: &mut [f64]) {
        out.iter_mut().zip(0..).for_each(|(out, link)| *out = random::uniform(self.seed, link));
    }

    fn frozen(&self) -> Box<dyn Model> {
        Box::new(self.clone())
    }
}
