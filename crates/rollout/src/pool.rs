//! The links that can be picked in a recursive rollout, so that the others need no rescoring.

use linkcast_models::Local;
use linkcast_network::{Graph, LinkId};

use crate::Ranking;
use crate::ranking::leaders;

/// Once the pool has one link in so many, rescoring all in a row is quicker.
const CROWDED: usize = 4;

/// The links that were ever stirred, and the best of the others, whose order never changes.
pub struct Pool {
    pub links: Vec<LinkId>,
    standings: Vec<Standing>,
    was_active: Vec<bool>,
    /// The best links at the start, worst first.
    reserve: Vec<LinkId>,
    /// How many more links that were never stirred it needs.
    lacking: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Outside,
    Unstirred,
    Stirred,
}

impl Pool {
    /// For a rollout from these scores whose steps pick at most so many links.
    pub fn new(seed: u64, scores: &[f64], most: usize) -> Self {
        let mut reserve = Ranking::new(seed).top(scores, scores.len() / CROWDED);
        reserve.reverse();
        let (standings, was_active) =
            (vec![Standing::Outside; scores.len()], vec![false; scores.len()]);
        Self { links: Vec::new(), standings, was_active, reserve, lacking: leaders(most) }
    }

    /// Takes in what the next snapshot will stir. Says whether a pool is still worth keeping.
    pub fn widen(&mut self, model: &dyn Local, graph: &Graph, contacts: &[LinkId]) -> bool {
        let first_active = Vec::from_iter(
            contacts
                .iter()
                .copied()
                .filter(|&link| !std::mem::replace(&mut self.was_active[link as usize], true)),
        );
        model.stirred(graph, &first_active, &mut |link| match std::mem::replace(
            &mut self.standings[link as usize],
            Standing::Stirred,
        ) {
            Standing::Outside => self.links.push(link),
            Standing::Unstirred => self.lacking += 1,
            Standing::Stirred => {}
        });
        while self.lacking > 0
            && let Some(link) = self.reserve.pop()
        {
            if self.standings[link as usize] == Standing::Outside {
                (self.standings[link as usize], self.lacking) =
                    (Standing::Unstirred, self.lacking - 1);
                self.links.push(link);
            }
        }
        self.lacking == 0 && self.links.len() < self.standings.len() / CROWDED
    }
}
