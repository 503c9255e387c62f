//! Training rows from the past: each link's features at one step, and its state some steps later.

use std::ops::Range;

use linkcast_network::random::{self, Generator};
use linkcast_network::{Graph, LinkId};
use rand::Rng;

use super::features::{Features, Row};
use crate::Step;

/// A link is *warm* while its latest contact is younger than this. Warm and cold links have
/// probabilities orders of magnitude apart, so each kind gets its own learner.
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

/// The samples of links that stayed idle and that had a contact, first for cold links, then warm.
pub type Examples = [[Sample; 2]; 2];

/// The recorded past that examples are drawn from.
pub struct Past<'a> {
    pub features: &'a Features,
    /// The number of candidates after each step.
    pub candidates: &'a [usize],
    pub graph: &'a Graph,
}

impl Past<'_> {
    /// Replays the past, and calls `visit` with the features as they were before each origin.
    pub fn replay(
        &self,
        origins: impl Iterator<Item = usize>,
        mut visit: impl FnMut(usize, &mut Features),
    ) {
        let mut replayed = self.features.restarted();
        for origin in origins {
            for step in replayed.history.len()..origin {
                let (time, contacts) = (self.features.times[step], self.features.history.get(step));
                replayed.observe(self.graph, Step { time, contacts });
            }
            visit(origin, &mut replayed);
        }
    }

    /// Draws rows whose origin and outcome both lie in `steps`, a gap from `gaps` apart.
    pub fn examples(
        &self,
        steps: Range<usize>,
        gaps: Range<usize>,
        capacity: usize,
        seed: u64,
    ) -> Examples {
        let mut random = random::generator(seed, gaps.start as u64);
        let mut examples = [(); 2].map(|()| [Sample::new(2 * capacity), Sample::new(capacity)]);
        let stride = steps.len().div_ceil(MAX_ORIGINS).max(1);
        let mut chosen: Vec<(LinkId, usize, usize)> = Vec::new();
        self.replay(steps.clone().step_by(stride), |origin, features| {
            let target = origin + random.gen_range(gaps.clone()) - 1;
            if target >= steps.end {
                return;
            }
            let (contacts, candidates) =
                (self.features.history.get(target), self.candidates[origin - 1]);
            let is_idle = |link: &LinkId| contacts.binary_search(link).is_err();
            for &link in contacts.iter().filter(|&&link| (link as usize) < candidates) {
                let warm = usize::from(is_warm(features, link));
                if random.gen_bool(examples[warm][1].rate) {
                    chosen.push((link, warm, 1));
                }
            }
            for age in 0..WARM_STEPS.min(origin) {
                let latest = features.history.back(age).iter();
                for &link in
                    latest.filter(|&&link| features.age(link) == age && is_warm(features, link))
                {
                    if random.gen_bool(examples[1][0].rate) && is_idle(&link) {
                        chosen.push((link, 1, 0));
                    }
                }
            }
            // Geometric skips visit only the cold links that the sample will keep.
            let (log_miss, mut next) = ((1.0 - examples[0][0].rate).ln(), 0_usize);
            loop {
                next += (random.gen_range(f64::MIN_POSITIVE..1.0).ln() / log_miss) as usize;
                if next >= candidates {
                    break;
                }
                if !is_warm(features, next as LinkId) && is_idle(&(next as LinkId)) {
                    chosen.push((next as LinkId, 0, 0));
                }
                next += 1;
            }
            for (link, warm, active) in chosen.drain(..) {
                examples[warm][active].rows.push(features.row(self.graph, link));
                examples[warm][active].steps.push(target);
            }
            examples.as_flattened_mut().iter_mut().for_each(|sample| sample.thin(&mut random));
        });
        examples
    }
}

pub fn is_warm(features: &Features, link: LinkId) -> bool {
    features.age(link) < WARM_STEPS.min(features.window())
}
