//! How far the pairs of a day form groups, and crowd round a few people.

use linkcast_network::NodeId;
use rustc_hash::FxHashMap;

/// Only so many of a person's ties count, which bounds the work at a hub.
const TIES: usize = 12;

/// The ties between people, from 0 to 1, which must come strongest first.
#[derive(Default)]
pub struct Groups {
    ties: FxHashMap<NodeId, Vec<(NodeId, f64)>>,
    /// For a pair, the products of its two ties to each common companion, summed.
    company: FxHashMap<[NodeId; 2], f64>,
    /// The products of the three ties of each triangle, summed.
    pub triangles: f64,
    /// The products of each two ties of one person, summed. It is high where a few people have them all.
    pub crowding: f64,
    /// Each person's ties, summed.
    loads: FxHashMap<NodeId, f64>,
}

impl Groups {
    /// The ties that two people have so far.
    pub fn load(&self, pair: [NodeId; 2]) -> f64 {
        pair.iter().filter_map(|end| self.loads.get(end)).sum()
    }

    /// Adds a tie, and tells of each pair that now has more company.
    pub fn join(&mut self, [a, b]: [NodeId; 2], tie: f64, mut tell: impl FnMut([NodeId; 2], f64)) {
        self.triangles += tie * self.company.get(&[a, b]).unwrap_or(&0.0);
        self.crowding += tie * self.load([a, b]);
        for (companion, newcomer) in [(a, b), (b, a)] {
            *self.loads.entry(companion).or_default() += tie;
            let ties = self.ties.entry(companion).or_default();
            if ties.len() < TIES {
                for &(other, other_tie) in &*ties {
                    let pair = [newcomer.min(other), newcomer.max(other)];
                    let company = self.company.entry(pair).or_default();
                    *company += tie * other_tie;
                    tell(pair, *company);
                }
                ties.push((newcomer, tie));
            }
        }
    }
}
