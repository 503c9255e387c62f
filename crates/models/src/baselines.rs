//! Baselines that look at nothing but a link's latest contact, and seeded noise.

use linkcast_network::{Graph, random};

use crate::entry::PLAIN;
use crate::parameter::Between;
use crate::{Entry, Model, Parameter, Recipe, Step};

pub const RANDOM: Entry = Entry {
    name: "random",
    label: "Random",
    summary: "seeded noise",
    build: |_, _, seed| Box::new(Noise { seed }),
    ..PLAIN
};

pub const LAST: Entry = Entry {
    name: "last",
    label: "Last snapshot",
    summary: "the last snapshot again",
    build: |_, _, _| Box::new(LatestContact::seen_within(1)),
    ..PLAIN
};

pub const RECENT: Entry = Entry {
    name: "recent",
    label: "Most recent",
    summary: "links in order of their latest contact",
    build: |_, window, _| Box::new(LatestContact::by_recency(window)),
    ..PLAIN
};

pub const EDGEBANK: Entry = Entry {
    name: "edgebank",
    label: "EdgeBank",
    summary: "1 for every link seen at any earlier step",
    build: |_, _, _| Box::new(LatestContact::seen_within(usize::MAX)),
    ..PLAIN
};

pub const WINDOWED_EDGEBANK: Entry = Entry {
    name: "edgebank-window",
    label: "EdgeBank, windowed",
    summary: "1 for every link seen in the latest part of the window",
    recipe: || Box::new(LatestPart { share: 0.2 }),
    ..PLAIN
};

#[derive(Debug)]
struct LatestPart {
    share: f64,
}

impl Recipe for LatestPart {
    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        let help = "that part, as a share of the window";
        vec![Parameter::new("share", &mut self.share, Between(0.0, 1.0), help)]
    }

    fn build(&self, window: usize, _: u64) -> Box<dyn Model> {
        Box::new(LatestContact::seen_within(((self.share * window as f64) as usize).max(1)))
    }
}

/// Scores a link by the age of its latest contact, if that is among the last `span` steps.
#[derive(Clone)]
struct LatestContact {
    span: usize,
    score: fn(age: usize) -> f64,
    latest: Vec<Option<u32>>,
    steps: usize,
}

impl LatestContact {
    /// 1 for a link seen in the last `span` steps: EdgeBank (Poursafaei et al., 2022).
    fn seen_within(span: usize) -> Self {
        Self { span, score: |_| 1.0, latest: Vec::new(), steps: 0 }
    }

    /// The more recent the contact, the higher the score.
    fn by_recency(span: usize) -> Self {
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
struct Noise {
    seed: u64,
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
