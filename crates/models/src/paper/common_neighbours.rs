//! Common neighbours, per snapshot (CN) and in the window's aggregate (CN-agg).

use linkcast_network::{Graph, LinkId, Snapshots};
use rustc_hash::FxHashMap;

use crate::entry::PLAIN;
use crate::{Entry, Model, Step};

pub const PER_SNAPSHOT: Entry = Entry {
    name: "cn",
    label: "CN",
    summary: "common neighbours, summed over the window's snapshots",
    build: |_, window, _| Box::new(PerSnapshot::new(window)),
    ..PLAIN
};

pub const AGGREGATED: Entry = Entry {
    name: "cn-agg",
    label: "CN-agg",
    summary: "common neighbours in the window's aggregated network",
    build: |_, window, _| Box::new(Aggregated::new(window)),
    ..PLAIN
};

/// Common neighbours summed over the window's snapshots.
#[derive(Clone, Default)]
struct PerSnapshot {
    window: usize,
    history: Snapshots,
    counts: Vec<f64>,
    /// Counts of the pairs that are no candidates yet, but may become so.
    unlinked: FxHashMap<[usize; 2], f64>,
    partners: Vec<Vec<usize>>,
}

impl PerSnapshot {
    fn new(window: usize) -> Self {
        Self { window, ..Self::default() }
    }

    /// Adds `sign` for every pair with a common neighbour in the snapshot of this age.
    fn tally(&mut self, graph: &Graph, age: usize, sign: f64) {
        let snapshot = self.history.back(age);
        for [a, b] in snapshot.iter().map(|&link| graph.ends(link)) {
            for (centre, new) in [(a, b), (b, a)] {
                for &old in &self.partners[centre] {
                    if let Some(link) = graph.link_between(old, new) {
                        self.counts[link as usize] += sign;
                    } else {
                        let pair = [old.min(new), old.max(new)];
                        let count = self.unlinked.entry(pair).or_default();
                        *count += sign;
                        if *count == 0.0 {
                            self.unlinked.remove(&pair);
                        }
                    }
                }
                self.partners[centre].push(new);
            }
        }
        snapshot.iter().flat_map(|&link| graph.ends(link)).for_each(|n| self.partners[n].clear());
    }
}

impl Model for PerSnapshot {
    fn observe(&mut self, graph: &Graph, step: Step<'_>) {
        self.partners.resize_with(graph.node_count(), Vec::new);
        for link in self.counts.len()..graph.link_count() {
            self.counts.push(self.unlinked.remove(&graph.ends(link as LinkId)).unwrap_or(0.0));
        }
        self.history.push(step.contacts);
        self.tally(graph, 0, 1.0);
        self.tally(graph, self.window, -1.0);
    }

    fn tendencies(&mut self, _: &Graph, _: usize, out: &mut [f64]) {
        out.copy_from_slice(&self.counts);
    }

    fn frozen(&self) -> Box<dyn Model> {
        Box::new(self.clone())
    }
}

/// Common neighbours in the unweighted aggregate of the window.
#[derive(Clone, Default)]
struct Aggregated {
    window: usize,
    history: Snapshots,
    contacts: Vec<u32>,
    counts: Vec<f64>,
}

impl Aggregated {
    fn new(window: usize) -> Self {
        Self { window, ..Self::default() }
    }
}

impl Model for Aggregated {
    fn observe(&mut self, graph: &Graph, step: Step<'_>) {
        let Self { history, contacts, counts, window } = self;
        let is_first = history.is_empty();
        contacts.resize(graph.link_count(), 0);
        for link in counts.len()..graph.link_count() {
            let present = |sides: &&[LinkId; 2]| sides.iter().all(|&s| contacts[s as usize] > 0);
            let count = || graph.ego(link as LinkId).triangles.iter().filter(present).count();
            counts.push(if is_first { 0.0 } else { count() as f64 });
        }
        history.push(step.contacts);
        for (snapshot, change) in [(step.contacts, 1), (history.back(*window), -1)] {
            for &link in snapshot {
                let before = contacts[link as usize];
                contacts[link as usize] = before.saturating_add_signed(change);
                if before > 0 && contacts[link as usize] > 0 {
                    continue;
                }
                for sides in &graph.ego(link).triangles {
                    let [left, right] = sides.map(|side| side as usize);
                    counts[left] += f64::from(change * i32::from(contacts[right] > 0));
                    counts[right] += f64::from(change * i32::from(contacts[left] > 0));
                }
            }
        }
    }

    fn tendencies(&mut self, _: &Graph, _: usize, out: &mut [f64]) {
        out.copy_from_slice(&self.counts);
    }

    fn frozen(&self) -> Box<dyn Model> {
        Box::new(self.clone())
    }
}
