//! How far an ensemble is from what happened.

use linkcast_network::NodeId;
use serde::{Deserialize, Serialize};

use super::summary::Summary;

/// The errors of one forecast; NaN where one is undefined.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Scores {
    /// The continuous ranked probability score of each period's contacts, summed, over the real total.
    pub volume: f64,
    /// The Brier score of "this pair meets", over that of forecasting no meeting at all.
    pub brier: f64,
    /// 1 if the real total lies outside the range of the members', and else 0.
    pub missed: f64,
}

/// The pairs that were given a probability in one tenth of the scale.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Reliability {
    /// How many they were.
    pub pairs: f64,
    /// The sum of their probabilities.
    pub expected: f64,
    /// How many of them met.
    pub met: f64,
}

impl Scores {
    /// `forecast` holds every member's pairs, and `met` the real ones in ascending order.
    pub(super) fn of(
        members: &[Summary],
        mut forecast: Vec<[NodeId; 2]>,
        real: &Summary,
        met: &[[NodeId; 2]],
    ) -> Self {
        let count = members.len() as f64;
        let crps = |period: usize| {
            let mut volumes: Vec<f64> =
                members.iter().map(|member| member.volumes[period]).collect();
            volumes.sort_by(f64::total_cmp);
            let error =
                volumes.iter().map(|volume| (volume - real.volumes[period]).abs()).sum::<f64>()
                    / count;
            error
                - volumes
                    .iter()
                    .zip(0..)
                    .map(|(volume, rank)| volume * (f64::from(2 * rank + 1) - count))
                    .sum::<f64>()
                    / (count * count)
        };
        forecast.sort_unstable();
        let mut brier = met.len() as f64;
        for same in forecast.chunk_by(|a, b| a == b) {
            let share = same.len() as f64 / count;
            // The second term takes out the noise of having only so many members.
            brier += share * share
                - share * (1.0 - share) / (count - 1.0).max(1.0)
                - 2.0 * share * f64::from(met.binary_search(&same[0]).is_ok());
        }
        let is_between = members.iter().any(|member| member.contacts <= real.contacts)
            && members.iter().any(|member| member.contacts >= real.contacts);
        Self {
            volume: (0..real.volumes.len()).map(crps).sum::<f64>() / real.contacts,
            brier: brier / real.pairs,
            missed: f64::from(!is_between),
        }
    }
}
