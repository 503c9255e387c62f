//! Uncertainty for means of correlated series, by resampling blocks.

use std::sync::OnceLock;

use linkcast_network::random;
use rand::Rng;
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

const MAX_BLOCKS: usize = 20;
/// Fewer blocks than this give a spread instead of an interval.
const MIN_BLOCKS: usize = 10;
const RESAMPLES: usize = 1999;

/// A series over evenly spaced steps, summed in consecutive blocks. NaN samples are left out.
#[derive(Clone, Debug, PartialEq)]
pub struct Blocks {
    sums: Vec<f64>,
    sizes: Vec<f64>,
}

/// A mean with its uncertainty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The mean of all samples.
    pub mean: f64,
    /// A 95% interval or, where `is_interval` is false, the lowest and highest block mean.
    pub range: [f64; 2],
    /// Whether there were enough blocks for an interval.
    pub is_interval: bool,
    /// The number of blocks.
    pub blocks: usize,
}

impl Blocks {
    /// Cuts the samples taken at `steps` into blocks that span at least `gap` steps each.
    pub fn new(steps: &[usize], samples: impl Iterator<Item = f64>, gap: usize) -> Self {
        let span = steps.last().zip(steps.first()).map_or(0, |(last, first)| last - first + 1);
        let count = (span / gap).min(steps.len()).clamp(1, MAX_BLOCKS);
        let (mut sums, mut sizes) = (vec![0.0; count], vec![0.0; count]);
        for (at, sample) in samples.enumerate().filter(|entry| !entry.1.is_nan()) {
            sums[at * count / steps.len()] += sample;
            sizes[at * count / steps.len()] += 1.0;
        }
        let (sums, sizes) = sums.into_iter().zip(sizes).filter(|block| block.1 > 0.0).unzip();
        Self { sums, sizes }
    }

    /// The mean of the samples; NaN without any.
    pub fn mean(&self) -> f64 {
        self.sums.iter().sum::<f64>() / self.sizes.iter().sum::<f64>()
    }

    /// The paired differences, if both series were sampled alike.
    pub fn minus(&self, other: &Self) -> Option<Self> {
        let sums = self.sums.iter().zip(&other.sums).map(|(own, other)| own - other).collect();
        (self.sizes == other.sizes).then(|| Self { sums, sizes: self.sizes.clone() })
    }

    /// The mean with its interval or spread.
    pub fn estimate(&self) -> Estimate {
        let (mean, blocks) = (self.mean(), self.sums.len());
        let is_interval = blocks >= MIN_BLOCKS;
        let range = if is_interval {
            let Resamples { weights, tail } = Resamples::of(blocks);
            let total = |weights: &[f64], of: &[f64]| {
                weights.iter().zip(of).map(|(w, x)| w * x).sum::<f64>()
            };
            let mut means: Vec<f64> = weights
                .chunks(blocks)
                .map(|w| total(w, &self.sums) / total(w, &self.sizes))
                .collect();
            [*tail, RESAMPLES - 1 - tail]
                .map(|rank| *means.select_nth_unstable_by(rank, f64::total_cmp).1)
        } else {
            // One block has no spread to show.
            let means = self
                .sums
                .iter()
                .zip(&self.sizes)
                .map(|(sum, size)| sum / size)
                .filter(|_| blocks > 1);
            means.fold([f64::NAN; 2], |[low, high], mean| [low.min(mean), high.max(mean)])
        };
        Estimate { mean, range, is_interval, blocks }
    }
}

/// How often each block is drawn in each resample. All series with as many blocks share them.
struct Resamples {
    weights: Vec<f64>,
    /// The rank of the interval's lower end.
    tail: usize,
}

impl Resamples {
    fn of(blocks: usize) -> &'static Self {
        static ALL: [OnceLock<Resamples>; MAX_BLOCKS + 1] =
            [const { OnceLock::new() }; MAX_BLOCKS + 1];
        ALL[blocks].get_or_init(|| {
            let mut generator = random::generator(0, blocks as u64);
            let mut weights = vec![0.0; RESAMPLES * blocks];
            for resample in weights.chunks_mut(blocks) {
                (0..blocks)
                    .for_each(|_| resample[generator.gen_range(0..blocks as u32) as usize] += 1.0);
            }
            // Plain percentiles are too narrow for so few blocks; Hesterberg (2015) widens them by Student's t.
            let n = blocks as f64;
            let t =
                StudentsT::new(0.0, 1.0, n - 1.0).expect("at least ten blocks").inverse_cdf(0.025);
            let share = Normal::standard().cdf(t * (n / (n - 1.0)).sqrt());
            Self { weights, tail: (share * RESAMPLES as f64) as usize }
        })
    }
}
