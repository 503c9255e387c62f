use std::collections::VecDeque;

use linkcast_network::{Graph, LinkId, Snapshots};

/// The contacts in a sliding window, by step and by link.
#[derive(Clone, Debug)]
pub struct Activity {
    pub window: usize,
    pub history: Snapshots,
    steps: Vec<VecDeque<u32>>,
}

impl Activity {
    pub fn new(window: usize) -> Self {
        Self { window, history: Snapshots::default(), steps: Vec::new() }
    }

    pub fn observe(&mut self, graph: &Graph, contacts: &[LinkId]) {
        self.steps.resize_with(graph.link_count(), VecDeque::new);
        let now = self.history.len() as u32;
        self.history.push(contacts);
        for &link in self.history.back(self.window) {
            self.steps[link as usize].pop_front();
        }
        for &link in contacts {
            self.steps[link as usize].push_back(now);
        }
    }

    /// The latest step; at least one must have been observed.
    pub fn now(&self) -> u32 {
        self.history.len() as u32 - 1
    }

    /// The snapshot that the latest one pushed out of the window.
    pub fn expired(&self) -> &[LinkId] {
        self.history.back(self.window)
    }

    /// A link's steps in the window, oldest first.
    pub fn steps(&self, link: LinkId) -> &VecDeque<u32> {
        &self.steps[link as usize]
    }

    pub fn link_count(&self) -> usize {
        self.steps.len()
    }
}
