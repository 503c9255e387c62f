use std::cmp::Reverse;
use std::collections::BinaryHeap;

use linkcast_network::{LinkId, Snapshots, random};

/// Shares contacts among links as seats are shared among parties (Sainte-Laguë): each step's
/// contacts go to the links whose next one is most overdue.
pub struct Allocation {
    /// Per link, its fair share so far less what it was given.
    owed: Vec<f64>,
    seed: u64,
}

impl Allocation {
    pub fn new(links: usize, seed: u64) -> Self {
        Self { owed: vec![0.0; links], seed }
    }

    /// Appends steps with these counts, in proportion to the positive `tendencies`.
    pub fn extend(&mut self, tendencies: &[f64], counts: &[usize], out: &mut Snapshots) {
        let total = tendencies.iter().map(|t| t.max(0.0)).sum::<f64>().max(f64::MIN_POSITIVE);
        let share = |link: usize| tendencies[link].max(0.0) / total;
        let entry = |link: usize, owed: f64| {
            let due = if share(link) > 0.0 { (0.5 - owed) / share(link) } else { f64::INFINITY };
            Reverse((ordered(due), random::derive(self.seed, link as u64), link as LinkId))
        };
        let mut queue: BinaryHeap<_> =
            (0..).zip(&self.owed).map(|(l, &owed)| entry(l, owed)).collect();
        for &count in counts {
            let chosen: Vec<LinkId> =
                (0..count).filter_map(|_| queue.pop()).map(|e| e.0.2).collect();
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
