use linkcast_network::Snapshots;
use serde::{Deserialize, Serialize};

/// Links are sorted into this many groups by their number of contacts.
pub const GROUPS: usize = 10;

/// Counts of inter-event times, indexed by their length in steps.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Histogram(pub Vec<u64>);

/// One logarithmic bin of a [`Histogram`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DensityBin {
    /// The geometric mean of its shortest and longest time.
    pub centre: f64,
    /// The probability per step.
    pub density: f64,
}

/// The times between consecutive contacts of a link, pooled over links and periods.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct InterEventTimes {
    /// One histogram per group. Groups are logarithmic from 2 contacts to the period's length.
    pub groups: [Histogram; GROUPS],
}

impl InterEventTimes {
    /// Adds one period of a network with `links` links.
    pub fn add(&mut self, period: &Snapshots, links: usize) {
        let steps = period.len();
        let bound = |group| 2.0 * (steps as f64 / 2.0).powf(group as f64 / GROUPS as f64);
        let bounds: Vec<f64> = (1..GROUPS).map(bound).collect();
        let mut counts = vec![0_u32; links];
        period.during(0..steps).iter().for_each(|&link| counts[link as usize] += 1);
        self.groups.iter_mut().for_each(|group| group.lengthen(steps));
        let mut latest = vec![None; links];
        for (step, snapshot) in period.iter().enumerate() {
            for &link in snapshot {
                let group = match latest[link as usize] {
                    Some((previous, group)) => {
                        self.groups[group as usize].0[step - previous as usize] += 1;
                        group
                    }
                    None => bounds.partition_point(|&b| b <= counts[link as usize].into()) as u8,
                };
                latest[link as usize] = Some((step as u32, group));
            }
        }
    }

    /// Adds the times of other periods.
    pub fn merge(&mut self, other: &Self) {
        self.groups.iter_mut().zip(&other.groups).for_each(|(group, other)| group.merge(other));
    }

    /// All groups together.
    pub fn pooled(&self) -> Histogram {
        let mut all = Histogram::default();
        self.groups.iter().for_each(|group| all.merge(group));
        all
    }
}

impl Histogram {
    fn lengthen(&mut self, length: usize) {
        self.0.resize(self.0.len().max(length), 0);
    }

    fn merge(&mut self, other: &Self) {
        self.lengthen(other.0.len());
        self.0.iter_mut().zip(&other.0).for_each(|(count, other)| *count += other);
    }

    fn total(&self) -> f64 {
        self.0.iter().sum::<u64>() as f64
    }

    fn average(&self, of: impl Fn(f64) -> f64) -> f64 {
        let terms = self.0.iter().enumerate().map(|(time, &count)| of(time as f64) * count as f64);
        terms.sum::<f64>() / self.total()
    }

    /// The mean time; NaN without any.
    pub fn mean(&self) -> f64 {
        self.average(|time| time)
    }

    /// Goh and Barabási's coefficient: -1 for regular times, 0 for Poisson, towards 1 for bursts.
    pub fn burstiness(&self) -> f64 {
        let mean = self.mean();
        let deviation = self.average(|time| (time - mean).powi(2)).sqrt();
        (deviation - mean) / (deviation + mean)
    }

    /// The Kolmogorov-Smirnov distance to another histogram; NaN if either is empty.
    pub fn distance(&self, other: &Self) -> f64 {
        let (total, other_total) = (self.total(), other.total());
        let share = |of: &Self, time, total| *of.0.get(time).unwrap_or(&0) as f64 / total;
        let (mut lead, mut widest) = (0.0_f64, f64::NAN);
        for time in 0..self.0.len().max(other.0.len()) {
            lead += share(self, time, total) - share(other, time, other_total);
            widest = widest.max(lead.abs());
        }
        widest
    }

    /// The same distance to a memoryless process with the same mean, whose times are geometric.
    pub fn distance_to_memoryless(&self) -> f64 {
        let (total, stays_idle) = (self.total(), 1.0 - 1.0 / self.mean());
        let (mut longer, mut widest) = (1.0, f64::NAN);
        for (time, &count) in self.0.iter().enumerate() {
            longer -= count as f64 / total;
            widest = widest.max((longer - stays_idle.powi(time as i32)).abs());
        }
        widest
    }

    /// The probability density in logarithmic bins. Empty bins are left out.
    pub fn density(&self) -> Vec<DensityBin> {
        let (mut points, mut low, total) = (Vec::new(), 1, self.total());
        while low < self.0.len() {
            let high = (low * 8 / 5).max(low + 1).min(self.0.len());
            let count = self.0[low..high].iter().sum::<u64>() as f64;
            if count > 0.0 {
                let centre = (low as f64 * (high - 1) as f64).sqrt();
                points.push(DensityBin { centre, density: count / total / (high - low) as f64 });
            }
            low = high;
        }
        points
    }
}
