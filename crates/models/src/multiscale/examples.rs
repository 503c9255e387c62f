//! Training rows from the past: each link's features at one step, and its state some steps later.

use std::ops::Range;

use linkcast_network::random::{self, Generator};
use linkcast_network::{Graph, LinkId};
use rand::Rng;

use super::features::{self, Row};
use super::memory::Memory;
use crate::Step;

/// A link is *warm* while its latest contact is younger than this. Warm and cold links have
/// probabilities orders of magnitude apart, so each kind is sampled on its own.
pub const WARM_STEPS: usize = 30;
/// Rows are drawn at no more than this many steps.
const MAX_ORIGINS: usize = 8000;

/// A uniform sample of bounded size from a stream of unknown length.
pub struct Sample {
    pub rows: Vec<Row>,
    /// The step that each row predicts.
    pub steps: Vec<usize>,
    /// The probability with which a row is in the sample.
    pub rate: f64,
    capacity: usize,
}

impl Sample {
    fn new(capacity: usize) -> Self {
        Self { rows: Vec::new(), steps: Vec::new(), rate: 1.0, capacity }
    }

    fn thin(&mut self, random: &mut Generator) {
        const KEPT: f64 = 0.75;
        while self.rows.len() > self.capacity {
            let kept = self.rows.iter().zip(&self.steps).filter(|_| random.gen_bool(KEPT));
            (self.rows, self.steps) = kept.map(|(row, step)| (*row, *step)).unzip();
            self.rate *= KEPT;
        }
    }
}

/// The examples of one kind of link, by what it did.
pub struct Outcomes {
    pub idle: Sample,
    pub active: Sample,
}

/// Something for each kind of link.
#[derive(Clone, Default)]
pub struct ByWarmth<T> {
    pub cold: T,
    pub warm: T,
}

impl<T> ByWarmth<T> {
    pub fn of(&mut self, is_warm: bool) -> &mut T {
        if is_warm { &mut self.warm } else { &mut self.cold }
    }
}

pub type Examples = ByWarmth<Outcomes>;

/// The recorded past that examples are drawn from.
pub struct Past<'a> {
    pub memory: &'a Memory,
    /// The number of candidates after each step.
    pub candidates: &'a [usize],
    pub graph: &'a Graph,
    /// The steps whose outcomes may be learned from.
    pub steps: Range<usize>,
}

impl Past<'_> {
    /// Replays the past, and calls `visit` with the memory as it was before each origin.
    pub fn replay(
        &self,
        origins: impl Iterator<Item = usize>,
        mut visit: impl FnMut(usize, &mut Memory),
    ) {
        let mut replayed = self.memory.restarted();
        for origin in origins {
            for step in replayed.history.len()..origin {
                let (time, contacts) = (self.memory.times[step], self.memory.history.get(step));
                replayed.observe(self.graph, Step { time, contacts });
            }
            visit(origin, &mut replayed);
        }
    }

    /// Draws rows whose origin and outcome both lie in the steps, a gap from `gaps` apart.
    pub fn examples(&self, gaps: Range<usize>, capacity: usize, seed: u64) -> Examples {
        let (mut random, steps) = (random::generator(seed, gaps.start as u64), &self.steps);
        let outcomes =
            || Outcomes { idle: Sample::new(2 * capacity), active: Sample::new(capacity) };
        let mut examples = Examples { cold: outcomes(), warm: outcomes() };
        let stride = steps.len().div_ceil(MAX_ORIGINS).max(1);
        self.replay(steps.clone().step_by(stride), |origin, memory| {
            let target = origin + random.gen_range(gaps.clone()) - 1;
            if target >= steps.end {
                return;
            }
            let (contacts, candidates) =
                (self.memory.history.get(target), self.candidates[origin - 1]);
            let is_idle = |link: &LinkId| contacts.binary_search(link).is_err();
            let take = |sample: &mut Sample, memory: &mut Memory, link| {
                sample.rows.push(features::row(memory, self.graph, link));
                sample.steps.push(target);
            };
            for &link in contacts.iter().filter(|&&link| (link as usize) < candidates) {
                let sample = &mut examples.of(is_warm(memory, link)).active;
                if random.gen_bool(sample.rate) {
                    take(sample, memory, link);
                }
            }
            for age in 0..WARM_STEPS.min(origin) {
                for &link in self.memory.history.get(origin - 1 - age) {
                    if memory.age(link) == age
                        && is_warm(memory, link)
                        && random.gen_bool(examples.warm.idle.rate)
                        && is_idle(&link)
                    {
                        take(&mut examples.warm.idle, memory, link);
                    }
                }
            }
            // Geometric skips visit only the cold links that the sample will keep.
            let (log_miss, mut next) = ((1.0 - examples.cold.idle.rate).ln(), 0_usize);
            loop {
                next += (random.gen_range(f64::MIN_POSITIVE..1.0).ln() / log_miss) as usize;
                if next >= candidates {
                    break;
                }
                if !is_warm(memory, next as LinkId) && is_idle(&(next as LinkId)) {
                    take(&mut examples.cold.idle, memory, next as LinkId);
                }
                next += 1;
            }
            for outcomes in [&mut examples.cold, &mut examples.warm] {
                outcomes.idle.thin(&mut random);
                outcomes.active.thin(&mut random);
            }
        });
        examples
    }
}

pub fn is_warm(memory: &Memory, link: LinkId) -> bool {
    memory.age(link) < WARM_STEPS.min(memory.window())
}
