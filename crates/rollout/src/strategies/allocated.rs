use std::cmp::Reverse;
use std::collections::BinaryHeap;

use linkcast_network::{LinkId, Snapshots, random};

use crate::Strategy;
use crate::strategy::{ModelUse, Rollout};

/// For the aggregated network.
pub const ALLOCATED: Strategy = Strategy {
    name: "allocated",
    summary: "contacts are shared out in proportion to the scores",
    has_members: false,
    follows_counts: true,
    feeds_back: false,
    model_use: ModelUse::Decisive,
    predict,
};

fn predict(rollout: Rollout<'_, '_>) -> Vec<Snapshots> {
    let mut allocation = Allocation::new(rollout.walk.graph().link_count(), rollout.seed);
    let mut predicted = Snapshots::default();
    for band in rollout.bands() {
        allocation.extend(
            rollout.walk.tendencies(band.start + 1),
            &rollout.counts[band],
            &mut predicted,
        );
    }
    vec![predicted]
}

/// A link's claim to a contact; the least is served first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    due: i64,
    tie_break: u64,
    link: LinkId,
}

/// Shares contacts among links as seats are shared among parties (Sainte-Laguë): each step's
/// contacts go to the links whose next one is most overdue.
struct Allocation {
    /// Per link, its fair share so far less what it was given.
    owed: Vec<f64>,
    seed: u64,
}

impl Allocation {
    fn new(links: usize, seed: u64) -> Self {
        Self { owed: vec![0.0; links], seed }
    }

    /// Appends steps with these counts, in proportion to the positive `tendencies`.
    fn extend(&mut self, tendencies: &[f64], counts: &[usize], out: &mut Snapshots) {
        let total = tendencies.iter().map(|t| t.max(0.0)).sum::<f64>().max(f64::MIN_POSITIVE);
        let share = |link: usize| tendencies[link].max(0.0) / total;
        let entry = |link: usize, owed: f64| {
            let due = if share(link) > 0.0 { (0.5 - owed) / share(link) } else { f64::INFINITY };
            let tie_break = random::derive(self.seed, link as u64);
            Reverse(Turn { due: ordered(due), tie_break, link: link as LinkId })
        };
        let mut queue: BinaryHeap<_> =
            (0..).zip(&self.owed).map(|(l, &owed)| entry(l, owed)).collect();
        for &count in counts {
            let chosen: Vec<LinkId> =
                (0..count).filter_map(|_| queue.pop()).map(|Reverse(turn)| turn.link).collect();
            for link in chosen.iter().map(|&link| link as usize) {
                self.owed[link] -= 1.0;
                queue.push(entry(link, self.owed[link]));
            }
            out.push(&chosen);
        }
        let given = counts.iter().sum::<usize>() as f64;
        self.owed.iter_mut().enumerate().for_each(|(link, owed)| *owed += given * share(link));
    }
}

/// An integer that sorts as the number does.
fn ordered(value: f64) -> i64 {
    let bits = value.to_bits() as i64;
    bits ^ ((bits >> 63) & i64::MAX)
}
