//! The candidates as they were at one edge of the window.

use std::collections::BTreeMap;

use linkcast_network::{Graph, LinkId};
use rustc_hash::FxHashMap;

/// A node with so many partners is a hub. They are counted by degree, so that its contacts need not visit each.
const HUB_DEGREE: u32 = 256;

/// How many partners have each degree.
pub type ByDegree = BTreeMap<u32, u32>;

#[derive(Clone, Default)]
pub struct Edge {
    pub links: usize,
    pub degrees: Vec<u32>,
    pub max_degree: u32,
    partners_of_hubs: FxHashMap<usize, ByDegree>,
    /// Per node, the hubs among its partners.
    pub hubs_beside: Vec<Vec<usize>>,
}

impl Edge {
    /// Takes in the candidates up to this number.
    pub fn grow(&mut self, graph: &Graph, links: usize) {
        self.degrees.resize(graph.node_count(), 0);
        self.hubs_beside.resize(graph.node_count(), Vec::new());
        while self.links < links {
            let [a, b] = graph.ends(self.links as LinkId);
            self.links += 1;
            self.raise_degree(a);
            self.raise_degree(b);
            for (node, other) in [(a, b), (b, a)] {
                if self.degrees[node] == HUB_DEGREE {
                    let partners = Vec::from_iter(self.partners(graph, node));
                    partners.into_iter().for_each(|partner| self.join(node, partner));
                } else if self.degrees[node] > HUB_DEGREE {
                    self.join(node, other);
                }
            }
        }
    }

    /// A node's partners, one by one.
    #[inline]
    pub fn partners(&self, graph: &Graph, node: usize) -> impl Iterator<Item = usize> {
        let known = graph.incident(node).iter().filter(|entry| (entry.1 as usize) < self.links);
        known.map(|entry| entry.0 as usize)
    }

    /// The same in bulk, if the node is a hub.
    pub fn partners_by_degree(&self, node: usize) -> Option<&ByDegree> {
        self.partners_of_hubs.get(&node)
    }

    fn raise_degree(&mut self, node: usize) {
        let before = self.degrees[node];
        self.degrees[node] += 1;
        self.max_degree = self.max_degree.max(before + 1);
        for &hub in &self.hubs_beside[node] {
            let partners = self.partners_of_hubs.entry(hub).or_default();
            *partners.entry(before + 1).or_default() += 1;
            if *partners.entry(before).and_modify(|count| *count -= 1).or_default() == 0 {
                partners.remove(&before);
            }
        }
    }

    fn join(&mut self, hub: usize, partner: usize) {
        self.hubs_beside[partner].push(hub);
        *self.partners_of_hubs.entry(hub).or_default().entry(self.degrees[partner]).or_default() +=
            1;
    }
}
