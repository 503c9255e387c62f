use linkcast_network::Snapshots;
use serde::{Deserialize, Serialize};

/// How well one rollout matches the real contacts. An ensemble gets the mean over its members,
/// and a ratio with nothing below the line is NaN.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Accuracy {
    /// The share of a step's real contacts that were predicted, averaged over steps.
    pub recall: f64,
    /// The share of a step's predicted contacts that were real, averaged over steps.
    pub precision: f64,
    /// The overlap of the two weighted aggregates (the paper's Eq. 11), over the whole horizon.
    pub weighted_recall: f64,
    /// The mean absolute error of the number of contacts per step.
    pub count_error: f64,
    /// One for each of the requested gaps.
    pub by_gap: Vec<AtGap>,
}

/// Accuracy at one gap.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct AtGap {
    /// Of that step alone.
    pub recall: f32,
    /// Of all steps up to it.
    pub weighted_recall: f32,
}

/// One link, up to the present gap.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// Predicted minus real contacts.
    surplus: i32,
    /// The gap of its latest real contact.
    latest_real: u32,
}

impl Accuracy {
    /// Compares trajectories over `links` links with the real one; `gaps` ascend from 1.
    pub fn of(ensemble: &[Snapshots], real: &Snapshots, links: usize, gaps: &[usize]) -> Self {
        let mut mean = Self { by_gap: vec![AtGap::default(); gaps.len()], ..Self::default() };
        for predicted in ensemble {
            mean.add(predicted, real, links, gaps, 1.0 / ensemble.len() as f64);
        }
        mean
    }

    fn add(
        &mut self,
        predicted: &Snapshots,
        real: &Snapshots,
        links: usize,
        gaps: &[usize],
        weight: f64,
    ) {
        let mut tallies = vec![Tally::default(); links];
        let (mut overlap, mut contacts, mut miscounted) = (0, 0, 0);
        let [mut recalls, mut precisions] = [[0.0; 2]; 2];
        let mut wanted = gaps.iter().zip(&mut self.by_gap).peekable();
        for ((predicted, real), gap) in predicted.iter().zip(real.iter()).zip(1..) {
            let mut hits = 0;
            for &link in real {
                let tally = &mut tallies[link as usize];
                overlap += usize::from(tally.surplus > 0);
                *tally = Tally { surplus: tally.surplus - 1, latest_real: gap };
            }
            for &link in predicted {
                let tally = &mut tallies[link as usize];
                overlap += usize::from(tally.surplus < 0);
                hits += usize::from(tally.latest_real == gap);
                tally.surplus += 1;
            }
            contacts += real.len();
            miscounted += predicted.len().abs_diff(real.len());
            for (mean, of) in [(&mut recalls, real.len()), (&mut precisions, predicted.len())] {
                if of > 0 {
                    *mean = [mean[0] + hits as f64 / of as f64, mean[1] + 1.0];
                }
            }
            if let Some((_, at_gap)) = wanted.next_if(|wanted| *wanted.0 == gap as usize) {
                at_gap.recall += (weight * hits as f64 / real.len() as f64) as f32;
                at_gap.weighted_recall += (weight * overlap as f64 / contacts as f64) as f32;
            }
        }
        self.recall += weight * recalls[0] / recalls[1];
        self.precision += weight * precisions[0] / precisions[1];
        self.weighted_recall += weight * overlap as f64 / contacts as f64;
        self.count_error += weight * miscounted as f64 / real.len() as f64;
    }
}
