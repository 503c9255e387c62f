//! Common neighbours, per snapshot (CN) and in the window's aggregate (CN-agg).

use linkcast_network::{Graph, LinkId, Snapshots};

use crate::activity::Activity;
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
#[derive(Clone)]
struct PerSnapshot {
    activity: Activity,
    counts: Vec<f64>,
    /// Per node, its partners in the snapshot at hand.
    partners: Vec<Vec<usize>>,
}

impl PerSnapshot {
    fn new(window: usize) -> Self {
        Self { activity: Activity::new(window), counts: Vec::new(), partners: Vec::new() }
    }

    /// Adds `sign` for every candidate with a common neighbour in the snapshot of this age.
    fn tally(&mut self, graph: &Graph, age: usize, sign: f64) {
        let ends = || self.activity.history.back(age).iter().map(|&link| graph.ends(link));
        for [a, b] in ends() {
            self.partners[a].push(b);
            self.partners[b].push(a);
        }
        for centre in ends().flatten() {
            let partners = &mut self.partners[centre];
            partners.sort_unstable();
            while let Some(one) = partners.pop() {
                let count = |link: LinkId| self.counts[link as usize] += sign;
                // A hub has too many pairs of partners to try them all.
                if graph.incident(one).len() < partners.len() {
                    graph
                        .incident(one)
                        .iter()
                        .filter_map(|&(other, link)| {
                            partners.binary_search(&(other as usize)).ok().and(Some(link))
                        })
                        .for_each(count);
                } else {
                    partners
                        .iter()
                        .filter_map(|&other| graph.link_between(one, other))
                        .for_each(count);
                }
            }
        }
    }

    /// What the window already holds for a new candidate.
    fn earlier_count(&self, graph: &Graph, link: LinkId) -> f64 {
        let together = |sides: &[LinkId; 2]| {
            let [one, other] = sides.map(|side| {
                if (side as usize) < self.activity.link_count() {
                    self.activity.steps(side)
                } else {
                    &[]
                }
            });
            one.iter().filter(|step| other.binary_search(step).is_ok()).count()
        };
        if self.activity.history.is_empty() {
            0.0
        } else {
            graph.triangles(link).iter().map(together).sum::<usize>() as f64
        }
    }
}

impl Model for PerSnapshot {
    fn observe(&mut self, graph: &Graph, step: Step<'_>) {
        self.partners.resize_with(graph.node_count(), Vec::new);
        for link in self.counts.len()..graph.link_count() {
            self.counts.push(self.earlier_count(graph, link as LinkId));
        }
        self.activity.observe(graph, step.contacts);
        self.tally(graph, 0, 1.0);
        self.tally(graph, self.activity.window, -1.0);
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
            let count = || graph.triangles(link as LinkId).iter().filter(present).count();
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
                for sides in graph.triangles(link).iter() {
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
