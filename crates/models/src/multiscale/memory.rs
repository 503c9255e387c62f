//! What the multiscale model remembers of the window: decayed counts of the contacts of each link
//! and each node, at several time scales.

use std::sync::Arc;

use linkcast_network::{Graph, LinkId, NodeId, Snapshots};

use crate::Step;

/// The decay rates. The constants below name their places by the steps that each remembers.
const RATES: [f64; 8] = [1.5, 0.5, 0.15, 0.04, 0.01, 0.002, 0.0004, 0.0];
pub const STEPS_1: usize = 0;
pub const STEPS_2: usize = 1;
pub const STEPS_7: usize = 2;
pub const STEPS_25: usize = 3;
pub const STEPS_100: usize = 4;
pub const STEPS_500: usize = 5;
pub const STEPS_2500: usize = 6;
pub const WHOLE_WINDOW: usize = 7;

const TRIANGLE_SCALES: [usize; 4] = [STEPS_2, STEPS_7, STEPS_25, STEPS_500];
/// Triangles are looked for among this many latest partners of each end.
pub const PARTNERS: usize = 16;

/// A decayed count at each time scale.
pub type Sums = [f32; RATES.len()];

/// Decayed counts of contacts, as of the latest one.
#[derive(Clone, Copy, Default)]
pub struct Trace {
    sums: [f64; RATES.len()],
    /// The same for the contacts that went on from the step before.
    stays: [f64; RATES.len()],
    pub contacts: u32,
    pub episodes: u32,
    latest: u32,
    time: i64,
}

impl Trace {
    /// The share of recent contacts that went on from the step before, drawn towards a half.
    pub fn steadiness(&self, scale: usize) -> f32 {
        ((self.stays[scale] + 0.5) / (self.sums[scale] + 1.0)) as f32
    }
}

#[derive(Clone, Copy, Default)]
pub struct Link {
    pub trace: Trace,
    /// The states up to the latest contact, newest in the lowest bit.
    pub pattern: u32,
    /// The length of its latest episode, and of the pause before that.
    pub run: u32,
    pub pause: u32,
}

#[derive(Clone, Default)]
struct Node {
    trace: Trace,
    /// The other node and the link, newest first.
    partners: Vec<(NodeId, LinkId)>,
}

#[derive(Clone)]
pub struct Partner {
    pub node: NodeId,
    /// The roots of the link's sums at `TRIANGLE_SCALES`.
    pub roots: [f32; TRIANGLE_SCALES.len()],
}

/// A node as of now, worked out once per step for all its links.
#[derive(Clone, Default)]
pub struct End {
    step: usize,
    pub sums: Sums,
    pub silence: f32,
    pub persistence: f32,
    pub steadiness: f32,
    /// Newest first.
    pub partners: Vec<Partner>,
}

#[derive(Clone)]
pub struct Memory {
    window: usize,
    pub history: Snapshots,
    pub times: Vec<i64>,
    shortest_step: i64,
    weights: Arc<[[f64; RATES.len()]]>,
    pub links: Vec<Link>,
    nodes: Vec<Node>,
    pub ends: Vec<End>,
    /// Per node, its place among the partners of the `marked` node, plus one.
    pub places: Vec<u8>,
    marked: Option<usize>,
}

/// A piecewise linear `log2`: monotone, exact on powers of two, and the same on every platform.
pub fn log(value: f32) -> f32 {
    value.to_bits() as i32 as f32 / (1 << 23) as f32 - 127.0
}

impl Memory {
    pub fn new(window: usize) -> Self {
        let weight = |exponent: f64| if exponent < 60.0 { (-exponent).exp() } else { 0.0 };
        let weights = (0..=window).map(|age| RATES.map(|rate| weight(rate * age as f64))).collect();
        Self::with_weights(window, weights)
    }

    pub fn window(&self) -> usize {
        self.window
    }

    /// The same window, before any step.
    pub fn restarted(&self) -> Self {
        Self::with_weights(self.window, self.weights.clone())
    }

    fn with_weights(window: usize, weights: Arc<[[f64; RATES.len()]]>) -> Self {
        Self {
            window,
            history: Snapshots::default(),
            times: Vec::new(),
            shortest_step: i64::MAX,
            weights,
            links: Vec::new(),
            nodes: Vec::new(),
            ends: Vec::new(),
            places: Vec::new(),
            marked: None,
        }
    }

    pub fn observe(&mut self, graph: &Graph, step: Step<'_>) {
        self.unmark();
        self.links.resize_with(graph.link_count(), Link::default);
        self.nodes.resize_with(graph.node_count(), Node::default);
        self.ends.resize_with(graph.node_count(), End::default);
        self.places.resize(graph.node_count(), 0);
        let now = self.history.len() as u32;
        if let Some(previous) = self.times.last() {
            self.shortest_step = self.shortest_step.min((step.time - previous).max(1));
        }
        self.history.push(step.contacts);
        self.times.push(step.time);
        self.expire(graph);
        for &id in step.contacts {
            let link = &mut self.links[id as usize];
            let gap =
                if link.trace.contacts > 0 { now - link.trace.latest } else { self.window as u32 };
            let begins = link.trace.contacts == 0 || gap > 1;
            link.pattern = link.pattern.checked_shl(gap).unwrap_or(0) | 1;
            (link.run, link.pause) = if begins { (1, gap) } else { (link.run + 1, link.pause) };
            let add = |trace: &mut Trace| {
                let weights = &self.weights[((now - trace.latest) as usize).min(self.window)];
                trace.sums.iter_mut().zip(weights).for_each(|(sum, w)| *sum = *sum * w + 1.0);
                trace
                    .stays
                    .iter_mut()
                    .zip(weights)
                    .for_each(|(sum, w)| *sum = *sum * w + f64::from(!begins));
                trace.contacts += 1;
                trace.episodes += u32::from(begins);
                (trace.latest, trace.time) = (now, step.time);
            };
            add(&mut link.trace);
            let [a, b] = graph.ends(id);
            for (node, other) in [(a, b), (b, a)] {
                let Node { trace, partners } = &mut self.nodes[node];
                add(trace);
                partners.retain(|&(_, link)| link != id);
                partners.insert(0, (other as NodeId, id));
                partners.truncate(PARTNERS);
            }
        }
    }

    /// Removes the contacts that have left the window.
    fn expire(&mut self, graph: &Graph) {
        let Some(step) = self.history.len().checked_sub(self.window + 1) else { return };
        for &id in self.history.get(step) {
            let ends_episode = self.history.get(step + 1).binary_search(&id).is_err();
            let remove = |trace: &mut Trace| {
                let weights = &self.weights[trace.latest as usize - step];
                trace.sums.iter_mut().zip(weights).for_each(|(sum, w)| *sum = (*sum - w).max(0.0));
                if !ends_episode {
                    let weights = &self.weights[trace.latest as usize - step - 1];
                    trace
                        .stays
                        .iter_mut()
                        .zip(weights)
                        .for_each(|(sum, w)| *sum = (*sum - w).max(0.0));
                }
                trace.contacts -= 1;
                trace.episodes -= u32::from(ends_episode);
            };
            graph.ends(id).into_iter().for_each(|node| remove(&mut self.nodes[node].trace));
            let link = &mut self.links[id as usize];
            remove(&mut link.trace);
            if link.trace.contacts == 0 {
                *link = Link::default();
            }
        }
    }

    /// Steps since the link's latest contact: 0 if it is active, the window if it has none.
    pub fn age(&self, link: LinkId) -> usize {
        self.age_of(&self.links[link as usize].trace)
    }

    /// A slowly fading count of the link's contacts: the plain ranking that learning must beat.
    pub fn recency(&self, link: LinkId) -> f64 {
        self.sums(&self.links[link as usize].trace)[STEPS_100].into()
    }

    /// A low estimate of the chance that a steady contact goes on for a gap. Durations have heavy
    /// tails, so the longer one has lasted, the longer it will.
    pub fn chance_of_lasting(&self, link: LinkId, gap: usize) -> f64 {
        let sums = self.sums(&self.links[link as usize].trace).map(f64::from);
        let share_active = sums[STEPS_25] * (1.0 - self.weights[1][STEPS_25]);
        (share_active * sums[STEPS_500] / (sums[STEPS_500] + gap as f64)).powi(2)
    }

    pub fn fill_with_recency(&self, out: &mut [f64]) {
        out.iter_mut().zip(0..).for_each(|(out, link)| *out = self.recency(link));
    }

    fn age_of(&self, trace: &Trace) -> usize {
        if trace.contacts == 0 {
            self.window
        } else {
            self.history.len() - 1 - trace.latest as usize
        }
    }

    pub fn sums(&self, trace: &Trace) -> Sums {
        let weights = &self.weights[self.age_of(trace)];
        std::array::from_fn(|rate| (trace.sums[rate] * weights[rate]) as f32)
    }

    /// The log of the clock time since `trace`'s latest contact, in steps.
    pub fn clock_age(&self, trace: &Trace) -> f32 {
        let steps = self.times.len();
        let since = if trace.contacts > 0 {
            trace.time
        } else {
            self.times[steps.saturating_sub(self.window)]
        };
        log(1.0 + (self.times[steps - 1] - since) as f32 / self.shortest_step as f32)
    }

    fn refresh_end(&mut self, node: usize) {
        if self.ends[node].step == self.history.len() {
            return;
        }
        let Node { trace, partners: latest } = &self.nodes[node];
        let mut partners = std::mem::take(&mut self.ends[node].partners);
        partners.clear();
        for &(other, link) in latest {
            let trace = &self.links[link as usize].trace;
            if trace.contacts > 0 {
                let sums = self.sums(trace);
                let roots = TRIANGLE_SCALES.map(|scale| sums[scale].sqrt());
                partners.push(Partner { node: other, roots });
            }
        }
        self.ends[node] = End {
            step: self.history.len(),
            sums: self.sums(trace),
            silence: log(1.0 + self.age_of(trace) as f32),
            persistence: log((trace.contacts + 4) as f32 / (trace.episodes + 2) as f32),
            steadiness: trace.steadiness(STEPS_25),
            partners,
        };
    }

    fn unmark(&mut self) {
        if let Some(node) = self.marked.take() {
            self.ends[node]
                .partners
                .iter()
                .for_each(|partner| self.places[partner.node as usize] = 0);
        }
    }

    /// Brings a link's two `ends` up to date, and fills `places` for the first.
    pub fn focus(&mut self, [a, b]: [usize; 2]) {
        self.refresh_end(a);
        self.refresh_end(b);
        if self.marked != Some(a) {
            self.unmark();
            let partners = self.ends[a].partners.iter().zip(1..);
            partners.for_each(|(partner, place)| self.places[partner.node as usize] = place);
            self.marked = Some(a);
        }
    }
}
