//! The features of all candidates at one step.

use linkcast_network::{Graph, LinkId};

use super::examples::{ByWarmth, is_warm};
use super::features::{self, Row};
use super::memory::Memory;

/// Some candidates and their features.
#[derive(Clone, Default)]
pub struct Batch {
    pub links: Vec<LinkId>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Default)]
pub struct Rows {
    pub by_warmth: ByWarmth<Batch>,
    /// What a learner that scores all bands at once has made of them so far.
    pub shares: Vec<f32>,
}

impl Rows {
    pub fn gather(&mut self, memory: &mut Memory, graph: &Graph, candidates: usize) {
        self.shares.clear();
        for batch in [&mut self.by_warmth.cold, &mut self.by_warmth.warm] {
            batch.links.clear();
            batch.rows.clear();
        }
        for link in 0..candidates as LinkId {
            let batch = self.by_warmth.of(is_warm(memory, link));
            batch.links.push(link);
            batch.rows.push(features::row(memory, graph, link));
        }
    }
}
