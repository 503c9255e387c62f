//! Pairs that wait for a timeline, closest first.

use std::collections::BinaryHeap;

use linkcast_network::NodeId;
use rustc_hash::{FxHashMap, FxHashSet};

/// A pair that shares an end is preferred while it has this share of the best one's appeal.
const CLOSE_ENOUGH: f64 = 0.5;
const FEW: usize = 32;

#[derive(Default)]
pub struct Waiting {
    anyone: Queue,
    by_end: FxHashMap<NodeId, Queue>,
}

/// Pairs by the bits of their appeal, which are ordered as positive numbers are.
type Queue = BinaryHeap<(u64, [NodeId; 2])>;

impl Waiting {
    /// A pair may enter again with more appeal.
    pub fn enter(&mut self, pair: [NodeId; 2], appeal: f64) {
        let entry = (appeal.to_bits(), pair);
        self.anyone.push(entry);
        pair.iter().for_each(|&end| self.by_end.entry(end).or_default().push(entry));
    }

    /// Of the closest few, the pair with the least load.
    pub fn least_loaded(
        &mut self,
        taken: &FxHashSet<[NodeId; 2]>,
        load: impl Fn([NodeId; 2]) -> f64,
    ) -> Option<[NodeId; 2]> {
        let free =
            std::iter::from_fn(|| self.anyone.pop()).filter(|(_, pair)| !taken.contains(pair));
        let few = Vec::from_iter(free.take(FEW));
        self.anyone.extend(&few);
        few.into_iter()
            .map(|(_, pair)| (load(pair), pair))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, pair)| pair)
    }

    /// The pair that stands in for another. Where it can, it shares an end, so that this person's
    /// hours and company stay real.
    pub fn stand_in(
        &mut self,
        absent: [NodeId; 2],
        taken: &FxHashSet<[NodeId; 2]>,
    ) -> Option<[NodeId; 2]> {
        let best_of = |queue: &mut Queue| {
            while queue.peek().is_some_and(|(_, pair)| taken.contains(pair)) {
                queue.pop();
            }
            queue.peek().copied()
        };
        let best = best_of(&mut self.anyone)?;
        let sharing = absent.iter().filter_map(|end| best_of(self.by_end.get_mut(end)?)).max();
        let is_close = |&(appeal, _): &(u64, _)| {
            f64::from_bits(appeal) >= CLOSE_ENOUGH * f64::from_bits(best.0)
        };
        Some(sharing.filter(is_close).unwrap_or(best).1)
    }
}
