//! The correlated discrete autoregressive network model with memory 1 (Eqs. 5 to 9), after
//! Williams, Mazzarisi, Lillo and Latora (2022).

use linkcast_network::{Graph, LinkId, Snapshots};

use super::mixture::{self, Slope, Weights};
use super::transitions::Transitions;
use crate::entry::PLAIN;
use crate::{Entry, Error, FittedValue, Local, Model, Step};

pub const ENTRY: Entry = Entry {
    name: "cdarn",
    label: "CDARN",
    summary: "a link copies its own or a neighbour's last state, or is drawn at random",
    min_window: 2,
    fitted: &[
        FittedValue {
            name: "q1",
            label: "q₁",
            meaning: "CDARN's mean probability that a link copies a past state.",
        },
        FittedValue {
            name: "c",
            label: "c",
            meaning: "CDARN's mean probability that a copy is from a neighbour.",
        },
        FittedValue {
            name: "q2",
            label: "q₂",
            meaning: "CDARN's mean probability that a link drawn at random is on.",
        },
    ],
    build: |_, window, _| Box::new(Cdarn::new(window)),
    ..PLAIN
};

/// The number of active links at each node in one snapshot.
#[derive(Clone, Default)]
struct Busy {
    links: Vec<u32>,
    nodes: Vec<usize>,
}

impl Busy {
    fn set(&mut self, graph: &Graph, snapshot: &[LinkId]) {
        self.nodes.drain(..).for_each(|node| self.links[node] = 0);
        self.links.resize(graph.node_count(), 0);
        for node in snapshot.iter().flat_map(|&link| graph.ends(link)) {
            if self.links[node] == 0 {
                self.nodes.push(node);
            }
            self.links[node] += 1;
        }
    }
}

/// The candidates as they were at one edge of the window.
#[derive(Clone, Default)]
struct Edge {
    links: usize,
    degrees: Vec<u32>,
    max_degree: u32,
}

impl Edge {
    fn grow(&mut self, graph: &Graph, links: usize) {
        self.degrees.resize(graph.node_count(), 0);
        for node in (self.links..links).flat_map(|link| graph.ends(link as LinkId)) {
            self.degrees[node] += 1;
            self.max_degree = self.max_degree.max(self.degrees[node]);
        }
        self.links = links;
    }
}

/// The window's transitions, by whether the link was on and whether it is on.
#[derive(Clone, Default)]
struct Tally {
    history: Snapshots,
    /// The number of candidates after each step.
    candidates: Vec<usize>,
    /// The newest and the oldest edge of the window.
    edges: [Edge; 2],
    cases: [[Transitions; 2]; 2],
    busy: Busy,
}

impl Tally {
    /// Adds (`edge` 0) or removes (`edge` 1) the transition into `step`.
    fn count(&mut self, graph: &Graph, step: usize, edge: usize) {
        let sign = if edge == 0 { 1.0 } else { -1.0 };
        let (from, to) = (self.history.get(step - 1), self.history.get(step));
        self.edges[edge].grow(graph, self.candidates[step - 1]);
        let Edge { links, degrees, max_degree } = &self.edges[edge];
        self.busy.set(graph, from);
        let busy = &self.busy.links[..];

        // First every link counts as off before and after; the few others are moved below.
        let quiet = &mut self.cases[0][0];
        let most_busy = self.busy.nodes.iter().map(|&node| busy[node]).max().unwrap_or(0);
        let (has_room, mut touched) =
            (quiet.reserve(2 * most_busy as usize, 2 * *max_degree as usize + 1), 0.0);
        for &node in &self.busy.nodes {
            let known = graph.incident(node).iter().filter(|entry| (entry.1 as usize) < *links);
            let mut halves = 0_u32;
            let cases = known.map(|entry| entry.0 as usize).map(|other| {
                // A link between two busy nodes is met from both ends.
                let share = 1 + u32::from(busy[other] == 0);
                halves += share;
                (
                    (busy[node] + busy[other]) as usize,
                    (degrees[node] + degrees[other] - 2) as usize,
                    0.5 * sign * f64::from(share),
                )
            });
            if has_room {
                let (table, sizes) = (&mut quiet.table[..], quiet.sizes);
                cases.for_each(|(active, size, count)| table[active * sizes + size] += count);
            } else {
                cases.for_each(|(active, size, count)| quiet.add(active, size, count));
            }
            touched += 0.5 * f64::from(halves);
        }
        quiet.add(0, 0, sign * (*links as f64 - touched));

        let began = to.iter().filter(|link| from.binary_search(link).is_err());
        let began = began.filter(|&&link| (link as usize) < *links).map(|&link| (link, 0, 1));
        let was_on = from.iter().map(|l| (*l, 1, usize::from(to.binary_search(l).is_ok())));
        for (link, was, is) in was_on.chain(began) {
            let [a, b] = graph.ends(link);
            let (active, size) =
                ((busy[a] + busy[b]) as usize, (degrees[a] + degrees[b] - 2) as usize);
            self.cases[0][0].add(active, size, -sign);
            self.cases[was][is].add(active - 2 * was, size, sign);
        }
    }

    fn slope(&self, at: Weights, inverses: &[f64]) -> Slope {
        let mut slope = Slope::default();
        for (was, is) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            self.cases[was][is].add_to(&mut slope, at, [was == 1, is == 1], inverses);
        }
        slope
    }
}

struct Cdarn {
    window: usize,
    tally: Tally,
    inverses: Vec<f64>,
    fitted: Fitted,
}

impl Cdarn {
    fn new(window: usize) -> Self {
        let fitted = Fitted { weights: mixture::START, latest: Vec::new(), busy: Busy::default() };
        Self { window, tally: Tally::default(), inverses: vec![0.0], fitted }
    }
}

impl Model for Cdarn {
    fn observe(&mut self, graph: &Graph, step: Step<'_>) {
        self.fitted.observe(graph, step);
        let now = self.tally.history.len();
        self.tally.history.push(step.contacts);
        self.tally.candidates.push(graph.link_count());
        if now > 0 {
            self.tally.count(graph, now, 0);
        }
        if now >= self.window {
            self.tally.count(graph, now + 1 - self.window, 1);
        }
    }

    fn fit(&mut self, _: &Graph) -> Result<(), Error> {
        let sizes = self.tally.cases.as_flattened().iter().map(|cases| cases.sizes).max();
        self.inverses.extend((self.inverses.len()..sizes.unwrap_or(0)).map(|n| 1.0 / n as f64));
        self.fitted.weights =
            mixture::maximise(self.fitted.weights, |at| self.tally.slope(at, &self.inverses));
        Ok(())
    }

    fn tendencies(&mut self, graph: &Graph, gap: usize, out: &mut [f64]) {
        self.fitted.tendencies(graph, gap, out);
    }

    fn frozen(&self) -> Box<dyn Model> {
        self.fitted.frozen()
    }

    fn fitted(&self) -> Vec<f64> {
        let [own, neighbour, on] = self.fitted.weights;
        let copies = own + neighbour;
        vec![copies, neighbour / copies, on / (1.0 - copies)]
    }
}

/// Eq. 7 with fixed weights.
#[derive(Clone)]
struct Fitted {
    weights: Weights,
    latest: Vec<LinkId>,
    busy: Busy,
}

impl Local for Fitted {
    fn stirred(&self, graph: &Graph, active: &[LinkId], tell: &mut dyn FnMut(LinkId)) {
        active.iter().flat_map(|&link| graph.around(link)).for_each(tell);
    }

    fn rescore(&mut self, graph: &Graph, links: &[LinkId], out: &mut [f64]) {
        links.iter().for_each(|&link| out[link as usize] = self.weights[2]);
        self.score_around_contacts(graph, out);
    }
}

impl Model for Fitted {
    fn locally(&mut self) -> Option<&mut dyn Local> {
        Some(self)
    }

    fn observe(&mut self, _: &Graph, step: Step<'_>) {
        step.contacts.clone_into(&mut self.latest);
    }

    fn tendencies(&mut self, graph: &Graph, _: usize, out: &mut [f64]) {
        out.fill(self.weights[2]);
        self.score_around_contacts(graph, out);
    }

    fn frozen(&self) -> Box<dyn Model> {
        Box::new(self.clone())
    }
}

impl Fitted {
    fn score_around_contacts(&mut self, graph: &Graph, out: &mut [f64]) {
        let [own, neighbour, on] = self.weights;
        self.busy.set(graph, &self.latest);
        let score = |a: usize, b: usize, itself: u32| {
            let active = self.busy.links[a] + self.busy.links[b] - 2 * itself;
            let size = (graph.incident(a).len() + graph.incident(b).len() - 2).max(1) as u32;
            own * f64::from(itself) + neighbour * (f64::from(active) / f64::from(size)) + on
        };
        for &node in &self.busy.nodes {
            for &(other, link) in graph.incident(node) {
                out[link as usize] = score(node, other as usize, 0);
            }
        }
        for &link in &self.latest {
            let [a, b] = graph.ends(link);
            out[link as usize] = score(a, b, 1);
        }
    }
}
