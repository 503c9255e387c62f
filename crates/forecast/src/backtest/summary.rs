//! What an epidemiologist would ask of a stretch of contacts.

use std::ops::Range;

use linkcast_network::NodeId;
use linkcast_network::random::{derive, uniform};
use serde::{Deserialize, Serialize};

use crate::Episode;
use crate::past::pairs_of;

/// Durations and degrees are counted in classes that begin at 1, 2, 4, 8 and so on.
pub const CLASSES: usize = 16;
/// An epidemic starts from at most this many people, each on their own.
const FIRST_CASES: usize = 64;

/// How contacts are summarised.
pub struct Yardstick {
    pub times: Range<i64>,
    /// The length of the periods in which contacts are counted.
    pub period: i64,
    pub resolution: i64,
    pub people: usize,
    pub transmission: f64,
    pub runs: usize,
}

/// Real or forecast contacts, in figures.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Summary {
    /// The contacts in each period.
    pub volumes: Vec<f64>,
    /// The unbroken contacts in each class of length.
    pub durations: [f64; CLASSES],
    /// The people in each class of the number of partners.
    pub degrees: [f64; CLASSES],
    /// The contacts.
    pub contacts: f64,
    /// The pairs that meet.
    pub pairs: f64,
    /// Those of them that had never met.
    pub new_pairs: f64,
    /// The share of all people that an SI epidemic reaches.
    pub reach: f64,
}

impl Summary {
    /// The mean length of an unbroken contact, in steps.
    pub fn duration(&self) -> f64 {
        self.contacts / self.durations.iter().sum::<f64>()
    }

    /// The mean number of partners of those who have any.
    pub fn degree(&self) -> f64 {
        2.0 * self.pairs / self.degrees.iter().sum::<f64>()
    }

    /// The share of the pairs that had never met.
    pub fn novelty(&self) -> f64 {
        self.new_pairs / self.pairs
    }

    /// The mean of several, which must have the same periods.
    pub fn mean_of(all: &[Self]) -> Self {
        let mean =
            |part: &dyn Fn(&Self) -> f64| all.iter().map(part).sum::<f64>() / all.len() as f64;
        Self {
            volumes: (0..all[0].volumes.len()).map(|at| mean(&|each| each.volumes[at])).collect(),
            durations: std::array::from_fn(|at| mean(&|each| each.durations[at])),
            degrees: std::array::from_fn(|at| mean(&|each| each.degrees[at])),
            contacts: mean(&|each| each.contacts),
            pairs: mean(&|each| each.pairs),
            new_pairs: mean(&|each| each.new_pairs),
            reach: mean(&|each| each.reach),
        }
    }
}

pub fn class(count: u32) -> usize {
    (count.ilog2() as usize).min(CLASSES - 1)
}

impl Yardstick {
    /// `known` are the pairs that had met, in ascending order.
    pub fn summary(&self, episodes: &[Episode], known: &[[NodeId; 2]], seed: u64) -> Summary {
        let periods = ((self.times.end - self.times.start - 1) / self.period + 1) as usize;
        let (mut summary, pairs) =
            (Summary { volumes: vec![0.0; periods], ..Summary::default() }, pairs_of(episodes));
        for episode in episodes {
            summary.durations[class(episode.steps)] += 1.0;
            summary.contacts += f64::from(episode.steps);
            episode.times(self.resolution).for_each(|time| {
                summary.volumes
                    [(((time - self.times.start) / self.period) as usize).min(periods - 1)] += 1.0
            });
        }
        let mut partners = vec![0; self.people];
        pairs.as_flattened().iter().for_each(|&end| partners[end as usize] += 1);
        partners
            .into_iter()
            .filter(|&count| count > 0)
            .for_each(|count| summary.degrees[class(count)] += 1.0);
        let new_pairs =
            pairs.iter().filter(|pair| known.binary_search(pair).is_err()).count() as f64;
        Summary {
            pairs: pairs.len() as f64,
            new_pairs,
            reach: self.reach(episodes, seed),
            ..summary
        }
    }

    /// Each person carries a bit for every first case that has reached them.
    fn reach(&self, episodes: &[Episode], seed: u64) -> f64 {
        let (cases, escapes) = (self.people.min(FIRST_CASES), (1.0 - self.transmission).ln());
        let run = |run: usize| {
            let (key, mut draws, mut transmissions) = (derive(seed, run as u64), 0.., Vec::new());
            let mut skip =
                || (uniform(key, draws.next().unwrap_or(0)).ln() / escapes).abs().min(1e18) as u64;
            let mut next = skip();
            for episode in episodes {
                while next < episode.steps.into() {
                    transmissions.push((
                        episode.start + next as i64 * self.resolution,
                        episode.pair.map(|end| end as usize),
                    ));
                    next += 1 + skip();
                }
                next -= u64::from(episode.steps);
            }
            transmissions.sort_unstable();
            let mut reached = vec![0_u64; self.people];
            (0..cases).for_each(|case| {
                reached[(case * self.people / cases + run) % self.people] = 1 << case
            });
            for at_once in transmissions.chunk_by(|a, b| a.0 == b.0) {
                // Nobody passes an infection on within the step in which they caught it.
                let shared: Vec<u64> =
                    at_once.iter().map(|&(_, [a, b])| reached[a] | reached[b]).collect();
                at_once.iter().zip(shared).for_each(|((_, ends), cases)| {
                    ends.iter().for_each(|&end| reached[end] |= cases)
                });
            }
            reached.iter().map(|cases| f64::from(cases.count_ones())).sum::<f64>()
        };
        (0..self.runs).map(run).sum::<f64>() / (self.runs * cases * self.people) as f64
    }
}
