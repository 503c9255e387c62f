//! The number of active links at each node in one snapshot.

use linkcast_network::{Graph, LinkId};

#[derive(Clone, Default)]
pub struct Busy {
    pub links: Vec<u32>,
    /// Those that have any.
    pub nodes: Vec<usize>,
}

impl Busy {
    pub fn set(&mut self, graph: &Graph, snapshot: &[LinkId]) {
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
