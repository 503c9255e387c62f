//! What the multiscale model knows about a link: its own memory at several time scales, and that
//! of the people at its ends. Every feature uses the window alone and is symmetric in the ends.

use std::ops::Range;
use std::sync::Arc;

use linkcast_network::{Graph, LinkId, Snapshots};

use crate::Step;

pub const COUNT: usize = 52;
pub type Row = [f32; COUNT];

/// The groups of features, by their place in a row.
pub const GROUPS: [(&str, Range<usize>); 5] = [
    ("decay", 0..12),
    ("timing", 12..23),
    ("ends", 23..41),
    ("triangles", 41..47),
    ("silence", 47..52),
];
/// The features that a probability may not fall with, where data is too scarce to learn that.
pub const RISING: Range<usize> = 0..12;
/// The feature that is SD's tendency.
pub const SD: usize = 7;

const RATES: [f64; 8] = [1.5, 0.5, 0.15, 0.04, 0.01, 0.002, 0.0004, 0.0];
/// The rates used for ends and triangles, as places in `RATES`.
const SOME_RATES: [usize; 4] = [1, 2, 3, 5];
/// Triangles are looked for among this many latest partners of each end.
const PARTNERS: usize = 16;

type Sums = [f32; RATES.len()];

/// Decayed counts of contacts, as of the latest one.
#[derive(Clone, Copy, Default)]
struct Trace {
    sums: [f64; RATES.len()],
    /// The same for the contacts that went on from the step before.
    stays: [f64; RATES.len()],
    contacts: u32,
    episodes: u32,
    latest: u32,
    time: i64,
}

#[derive(Clone, Copy, Default)]
struct Link {
    trace: Trace,
    /// The states up to the latest contact, newest in the lowest bit.
    pattern: u32,
    run: u32,
    pause: u32,
}

#[derive(Clone, Default)]
struct Node {
    trace: Trace,
    /// Newest first.
    partners: Vec<(u32, LinkId)>,
}

/// A node as of now, worked out once per step for all its links.
#[derive(Clone, Default)]
struct End {
    step: usize,
    sums: Sums,
    silence: f32,
    persistence: f32,
    steadiness: f32,
    /// The other node, and the roots of the link's sums at `SOME_RATES`.
    partners: Vec<(u32, [f32; 4])>,
}

#[derive(Clone)]
pub struct Features {
    window: usize,
    pub history: Snapshots,
    pub times: Vec<i64>,
    shortest_step: i64,
    weights: Arc<[[f64; RATES.len()]]>,
    links: Vec<Link>,
    nodes: Vec<Node>,
    ends: Vec<End>,
    /// Per node, its place among the partners of the `marked` node, plus one.
    places: Vec<u8>,
    marked: Option<usize>,
}

/// A piecewise linear `log2`: monotone, exact on powers of two, and the same on every platform.
fn log(value: f32) -> f32 {
    value.to_bits() as i32 as f32 / (1 << 23) as f32 - 127.0
}

impl Features {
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
                partners.retain(|partner| partner.1 != id);
                partners.insert(0, (other as u32, id));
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
        self.sums(&self.links[link as usize].trace)[4].into()
    }

    fn age_of(&self, trace: &Trace) -> usize {
        if trace.contacts == 0 {
            self.window
        } else {
            self.history.len() - 1 - trace.latest as usize
        }
    }

    /// The share of recent contacts that went on from the step before, drawn towards a half.
    fn steadiness(&self, trace: &Trace, rate: usize) -> f32 {
        ((trace.stays[rate] + 0.5) / (trace.sums[rate] + 1.0)) as f32
    }

    fn sums(&self, trace: &Trace) -> Sums {
        let weights = &self.weights[self.age_of(trace)];
        std::array::from_fn(|rate| (trace.sums[rate] * weights[rate]) as f32)
    }

    /// The log of the clock time since `trace`'s latest contact, in steps.
    fn clock_age(&self, trace: &Trace) -> f32 {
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
                partners.push((other, SOME_RATES.map(|rate| sums[rate].sqrt())));
            }
        }
        self.ends[node] = End {
            step: self.history.len(),
            sums: self.sums(trace),
            silence: log(1.0 + self.age_of(trace) as f32),
            persistence: log((trace.contacts + 4) as f32 / (trace.episodes + 2) as f32),
            steadiness: self.steadiness(trace, 3),
            partners,
        };
    }

    fn unmark(&mut self) {
        if let Some(node) = self.marked.take() {
            self.ends[node].partners.iter().for_each(|partner| self.places[partner.0 as usize] = 0);
        }
    }

    /// The features of one link for the next step.
    pub fn row(&mut self, graph: &Graph, id: LinkId) -> Row {
        let [a, b] = graph.ends(id);
        self.refresh_end(a);
        self.refresh_end(b);
        if self.marked != Some(a) {
            self.unmark();
            let partners = self.ends[a].partners.iter().zip(1..);
            partners.for_each(|(partner, place)| self.places[partner.0 as usize] = place);
            self.marked = Some(a);
        }
        let (link, ends) = (&self.links[id as usize], [&self.ends[a], &self.ends[b]]);
        let (trace, age) = (&link.trace, self.age_of(&link.trace));
        let own = self.sums(trace);
        let pattern = link.pattern.checked_shl(age as u32).unwrap_or(0);

        let (mut triangles, mut strongest, mut shared) = ([0.0_f32; 4], 0.0_f32, 0.0);
        let mut ranks = [self.places[b], 0];
        for ((other, roots), place) in ends[1].partners.iter().zip(1..) {
            if *other as usize == a {
                ranks[1] = place;
            }
            if let Some(at) = usize::from(self.places[*other as usize]).checked_sub(1) {
                let others = &ends[0].partners[at].1;
                (0..4).for_each(|rate| triangles[rate] += roots[rate] * others[rate]);
                strongest = strongest.max(roots[0].min(others[0]));
                shared += 1.0;
            }
        }

        let mut row = [0.0; COUNT];
        let mut slots = row.iter_mut();
        let mut put =
            |values: &[f32]| values.iter().zip(&mut slots).for_each(|(v, slot)| *slot = *v);
        let sorted = |[x, y]: [f32; 2]| [x.min(y), x.max(y)];
        put(&[0, 1, 2, 3, 4, 5, 7].map(|rate| log(own[rate] + if rate < 5 { 0.002 } else { 0.1 })));
        put(&[own[1], own[2], own[3].sqrt(), (pattern & 1) as f32, (pattern >> 1 & 1) as f32]);
        put(&[
            log(1.0 + age as f32),
            self.clock_age(trace),
            log(1.0 + link.run.min(trace.contacts) as f32),
            log(1.0 + trace.episodes as f32),
            log((trace.contacts + 2) as f32 / (trace.episodes + 1) as f32),
            log(1.0 + link.pause as f32),
            f32::from(trace.contacts == 0),
        ]);
        put(&[2, 3, 4, 5].map(|rate| self.steadiness(trace, rate)));
        for rate in [0, 2, 4, 6] {
            put(&sorted(ends.map(|end| log((end.sums[rate] - own[rate]).max(0.0) + 0.05))));
        }
        for rate in [1, 3, 5] {
            put(&sorted(ends.map(|end| log((own[rate] + 0.002) / (end.sums[rate] + 0.02)))));
        }
        put(&sorted(ends.map(|end| end.persistence)));
        put(&sorted(ends.map(|end| end.steadiness)));
        put(&triangles.map(|strength| log(strength + 0.01)));
        put(&[strongest, log(1.0 + shared)]);
        put(&sorted(ends.map(|end| end.silence)));
        put(&sorted(
            ranks.map(|rank| log(if rank == 0 { 2.0 * PARTNERS as f32 } else { rank.into() })),
        ));
        put(&[log(1.0 + self.history.back(0).len() as f32)]);
        row
    }
}
