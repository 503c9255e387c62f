//! The self-driven model: a link's own contacts, decayed by age (Eq. 1).

use linkcast_network::{Graph, LinkId};

use crate::activity::Activity;
use crate::decay::{self, Decay};
use crate::entry::PLAIN;
use crate::parameter::{Count, Or, Several};
use crate::{Area, Entry, Error, FittedValue, Local, Model, Parameter, Ranks, Recipe, Step};

pub const ENTRY: Entry = Entry {
    name: "sd",
    label: "SD",
    summary: "self-driven: a link's own contacts, decayed by age",
    recipe: || Box::new(FixedRate { tau: decay::PAPER_RATE, memory: None }),
    ..PLAIN
};

pub const LEARNED: Entry = Entry {
    name: "sd-learned",
    label: "SD, learned τ",
    summary: "SD with the decay rate that best predicted the last step",
    min_window: 2,
    fitted: &[FittedValue {
        name: "learned_tau",
        label: "Learned τ",
        meaning: "The decay rate that best predicted the step before, averaged over the targets.",
    }],
    recipe: || Box::new(ChoiceOfRates { taus: vec![0.0, 0.01, 0.1, 0.5, 1.0, 2.0, 5.0] }),
    ..PLAIN
};

#[derive(Debug)]
struct FixedRate {
    tau: f64,
    /// `None` is the whole window.
    memory: Option<usize>,
}

impl Recipe for FixedRate {
    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        let help = "steps it looks back, at most the window";
        vec![
            decay::tau(&mut self.tau),
            Parameter::new("memory", &mut self.memory, Or(Count, "window"), help),
        ]
    }

    fn build(&self, window: usize, _: u64) -> Box<dyn Model> {
        Box::new(SelfDriven::new(self.tau, self.memory.unwrap_or(window).min(window)))
    }
}

#[derive(Debug)]
struct ChoiceOfRates {
    taus: Vec<f64>,
}

impl Recipe for ChoiceOfRates {
    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        vec![Parameter::new("taus", &mut self.taus, Several(decay::RATES), "rates to choose from")]
    }

    fn build(&self, window: usize, _: u64) -> Box<dyn Model> {
        Box::new(LearnedDecay::new(self.taus.clone(), window))
    }
}

/// Validation scores this close count as a tie.
const TIE: f64 = 1e-12;

#[derive(Clone)]
pub struct SelfDriven {
    activity: Activity,
    decay: Decay,
}

impl SelfDriven {
    pub fn new(tau: f64, window: usize) -> Self {
        Self { activity: Activity::new(window), decay: Decay::new(tau, window) }
    }
}

impl Local for SelfDriven {
    fn stirred(&self, _: &Graph, active: &[LinkId], tell: &mut dyn FnMut(LinkId)) {
        let Self { activity, decay: Decay { kernel, .. } } = self;
        let falling = activity.expiring().filter(|&(_, age)| {
            kernel.still_counts(activity.window, age) && kernel.weight(age) > 0.0
        });
        active.iter().copied().chain(falling.map(|(link, _)| link)).for_each(tell);
    }

    fn rescore(&mut self, _: &Graph, links: &[LinkId], out: &mut [f64]) {
        self.decay.fill_some(&self.activity, links, out);
    }
}

impl Model for SelfDriven {
    fn locally(&mut self) -> Option<&mut dyn Local> {
        Some(self)
    }

    fn observe(&mut self, graph: &Graph, step: Step<'_>) {
        self.activity.observe(graph, step.contacts);
    }

    fn tendencies(&mut self, _: &Graph, _: usize, out: &mut [f64]) {
        self.decay.fill(&self.activity, out);
    }

    fn frozen(&self) -> Box<dyn Model> {
        Box::new(self.clone())
    }
}

/// SD with the decay rate that best predicted the latest step.
struct LearnedDecay {
    activity: Activity,
    /// In ascending order of `tau`, so that the smallest wins a tie.
    options: Vec<Decay>,
    chosen: usize,
    /// The latest snapshot, held back until it has served for validation.
    held_back: Option<Vec<LinkId>>,
    /// The number of candidates before the held-back snapshot, and with it.
    candidates: [usize; 2],
}

impl LearnedDecay {
    fn new(mut taus: Vec<f64>, window: usize) -> Self {
        taus.sort_by(f64::total_cmp);
        let options = taus.into_iter().map(|tau| Decay::new(tau, window)).collect();
        let activity = Activity::new(window);
        Self { activity, options, chosen: 0, held_back: None, candidates: [0; 2] }
    }

    fn release(&mut self, graph: &Graph) {
        if let Some(contacts) = self.held_back.take() {
            self.activity.observe(graph, &contacts);
        }
    }
}

impl Model for LearnedDecay {
    fn observe(&mut self, graph: &Graph, step: Step<'_>) {
        self.release(graph);
        self.held_back = Some(step.contacts.to_vec());
        self.candidates = [self.candidates[1], graph.link_count()];
    }

    fn fit(&mut self, graph: &Graph) -> Result<(), Error> {
        if let Some(latest) = &self.held_back {
            let (mut scores, mut ranks) = (vec![0.0; self.candidates[0]], Ranks::default());
            let mut best = f64::NEG_INFINITY;
            self.chosen = 0;
            for (at, option) in self.options.iter_mut().enumerate() {
                option.fill(&self.activity, &mut scores);
                let fit = ranks.area(Area::AveragePrecision, &scores, latest);
                if fit > best + TIE {
                    (best, self.chosen) = (fit, at);
                }
            }
        }
        self.release(graph);
        Ok(())
    }

    fn tendencies(&mut self, graph: &Graph, _: usize, out: &mut [f64]) {
        self.release(graph);
        self.options[self.chosen].fill(&self.activity, out);
    }

    fn frozen(&self) -> Box<dyn Model> {
        let (activity, decay) = (self.activity.clone(), self.options[self.chosen].clone());
        Box::new(SelfDriven { activity, decay })
    }

    fn fitted(&self) -> Vec<f64> {
        vec![self.options[self.chosen].kernel.tau]
    }
}
