//! Uncertainty for means of correlated series, by resampling blocks.

use std::ops::Range;
use std::sync::OnceLock;

use linkcast_network::random;
use rand::Rng;
use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};
use statrs::statistics::Statistics;

use crate::Cell;

const MAX_BLOCKS: usize = 20;
/// Fewer blocks than this give a spread instead of an interval.
const MIN_BLOCKS: usize = 10;
const RESAMPLES: usize = 1999;
const STORED_DIGITS: usize = 7;

/// A series over evenly spaced steps, summed in consecutive blocks. NaN samples are left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blocks {
    span: Range<usize>,
    sums: Vec<f64>,
    sizes: Vec<f64>,
}

/// One sample of a weighted mean.
#[derive(Clone, Copy)]
pub struct Weighted {
    /// Its value times its weight.
    pub sum: f64,
    /// Its weight.
    pub weight: f64,
}

/// A mean with its uncertainty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The mean of all samples.
    pub mean: f64,
    /// The lower end of its range; NaN where there is none.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// What that range is.
    pub kind: RangeKind,
    /// The number of blocks, unless the range is across data sets.
    pub blocks: Option<usize>,
}

/// What the range of an [`Estimate`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RangeKind {
    /// A 95% block bootstrap interval.
    Interval,
    /// From the lowest to the highest block mean, where there are too few blocks for an interval.
    Spread,
    /// Student's 95% interval, with each data set as one sample.
    AcrossData,
}

impl RangeKind {
    /// Its name in tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::Interval => "interval",
            Self::Spread => "spread",
            Self::AcrossData => "across data",
        }
    }
}

impl Estimate {
    /// The mean of values from different data sets.
    pub(crate) fn across_data(values: &[f64]) -> Self {
        let (n, mean) = (values.len() as f64, values.mean());
        let t = StudentsT::new(0.0, 1.0, n - 1.0).map_or(f64::NAN, |t| t.inverse_cdf(0.975));
        let half = t * values.std_dev() / n.sqrt();
        Self {
            mean,
            low: mean - half,
            high: mean + half,
            kind: RangeKind::AcrossData,
            blocks: None,
        }
    }

    /// The mean of values, with the lowest and highest of them. One value has no spread to show.
    pub(crate) fn spread(mean: f64, values: &[f64]) -> Self {
        let shown = if values.len() > 1 { values } else { &[] };
        let (low, high) = (Statistics::min(shown), Statistics::max(shown));
        Self { mean, low, high, kind: RangeKind::Spread, blocks: Some(values.len()) }
    }
}

impl Blocks {
    /// Cuts the samples taken at `steps` into blocks that span at least `gap` steps each.
    pub fn new(steps: &[usize], samples: impl Iterator<Item = f64>, gap: usize) -> Self {
        Self::weighted(steps, samples.map(|sum| Weighted { sum, weight: 1.0 }), gap)
    }

    /// The same, where samples differ in weight.
    pub fn weighted(steps: &[usize], samples: impl Iterator<Item = Weighted>, gap: usize) -> Self {
        let span = steps.first().zip(steps.last()).map_or(0..0, |(&first, &last)| first..last + 1);
        let count = (span.len() / gap).min(steps.len()).clamp(1, MAX_BLOCKS);
        let (mut sums, mut sizes) = (vec![0.0; count], vec![0.0; count]);
        for (at, sample) in samples.enumerate().filter(|(_, sample)| !sample.sum.is_nan()) {
            sums[at * count / steps.len()] += sample.sum;
            sizes[at * count / steps.len()] += sample.weight;
        }
        let (sums, sizes) = sums.into_iter().zip(sizes).filter(|&(_, size)| size > 0.0).unzip();
        Self { span, sums, sizes }
    }

    /// Whether both were sampled from the same stretch of steps.
    pub fn has_span_of(&self, other: &Self) -> bool {
        self.span == other.span
    }

    /// The same with as many digits as are worth storing.
    pub fn rounded(&self) -> Self {
        let round = |&sum: &f64| Cell::from(sum).rounded(STORED_DIGITS).number().unwrap_or(0.0);
        Self { sums: self.sums.iter().map(round).collect(), ..self.clone() }
    }

    /// The mean of the samples; NaN without any.
    pub fn mean(&self) -> f64 {
        self.sums.iter().sum::<f64>() / self.sizes.iter().sum::<f64>()
    }

    /// The paired differences, if both series were sampled alike.
    pub fn minus(&self, other: &Self) -> Option<Self> {
        let sums = self.sums.iter().zip(&other.sums).map(|(sum, other)| sum - other).collect();
        (self.sizes == other.sizes).then(|| Self { sums, ..self.clone() })
    }

    /// The mean of several series, sample by sample, if all were sampled alike. They share the
    /// data's noise, so averaging them must not narrow the interval as more data would.
    pub(crate) fn mean_of(all: &[&Self]) -> Option<Self> {
        let sizes = &all.first()?.sizes;
        let mean = |block: usize| {
            all.iter().map(|series| series.sums[block]).sum::<f64>() / all.len() as f64
        };
        let is_alike = all.iter().all(|series| series.sizes == *sizes);
        is_alike.then(|| Self { sums: (0..sizes.len()).map(mean).collect(), ..all[0].clone() })
    }

    /// The mean with its interval or spread.
    pub fn estimate(&self) -> Estimate {
        let (mean, blocks) = (self.mean(), self.sums.len());
        if blocks < MIN_BLOCKS {
            let means = self.sums.iter().zip(&self.sizes).map(|(sum, size)| sum / size);
            return Estimate::spread(mean, &means.collect::<Vec<_>>());
        }
        let Resamples { weights, tail } = Resamples::of(blocks);
        let total =
            |weights: &[f64], of: &[f64]| weights.iter().zip(of).map(|(w, x)| w * x).sum::<f64>();
        let resampled = |weights: &[f64]| total(weights, &self.sums) / total(weights, &self.sizes);
        let mut means: Vec<f64> = weights.chunks(blocks).map(resampled).collect();
        let [low, high] = [*tail, RESAMPLES - 1 - tail]
            .map(|rank| *means.select_nth_unstable_by(rank, f64::total_cmp).1);
        Estimate { mean, low, high, kind: RangeKind::Interval, blocks: Some(blocks) }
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
