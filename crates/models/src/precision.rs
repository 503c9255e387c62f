use linkcast_network::LinkId;

/// How the area under the precision-recall curve is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Area {
    /// The mean of the precision at each positive, with equal scores as one threshold.
    #[default]
    AveragePrecision,
    /// Straight lines between thresholds, from precision 1 at recall 0. This rewards ties.
    Trapezoid,
}

/// Scores rankings from the ranks of their few positives, without sorting the links.
#[derive(Clone, Debug, Default)]
pub struct Ranks {
    survivors: Vec<f64>,
}

impl Ranks {
    /// The area under the precision-recall curve; NaN without positives.
    ///
    /// A positive beyond the end of `scores` was no candidate, and adds precision 0.
    pub fn area(&mut self, rule: Area, scores: &[f64], positives: &[LinkId]) -> f64 {
        let mut found: Vec<f64> =
            positives.iter().filter_map(|&link| scores.get(link as usize).copied()).collect();
        found.sort_unstable_by(f64::total_cmp);
        let levels: Vec<&[f64]> = found.chunk_by(|a, b| a == b).collect();
        let thresholds: Vec<f64> = levels.iter().map(|level| level[0]).collect();
        let reaching = self.count_reaching(scores, &thresholds);
        let exceeding = (rule == Area::Trapezoid).then(|| {
            self.count_reaching(scores, &thresholds.iter().map(|t| t.next_up()).collect::<Vec<_>>())
        });
        let (mut hits, mut area) = (0, 0.0);
        for (at, level) in levels.iter().enumerate().rev() {
            let precision = (hits + level.len()) as f64 / reaching[at] as f64;
            let before = match exceeding.as_ref().map(|counts| counts[at]) {
                None => precision,
                Some(0) => 1.0,
                Some(above) => hits as f64 / above as f64,
            };
            area += level.len() as f64 * (before + precision) / 2.0;
            hits += level.len();
        }
        area / positives.len() as f64
    }

    /// How many scores reach each of the ascending thresholds.
    fn count_reaching(&mut self, scores: &[f64], thresholds: &[f64]) -> Vec<usize> {
        let mut counts = vec![0; thresholds.len()];
        let Some(&lowest) = thresholds.first() else { return counts };
        // The lowest positive often ties with all idle links, so it is only counted.
        counts[0] = scores.iter().filter(|&&score| score >= lowest).count();
        let Some(&second) = thresholds.get(1) else { return counts };
        self.survivors.resize(scores.len(), 0.0);
        let mut left = 0;
        for &score in scores {
            self.survivors[left] = score;
            left += usize::from(score >= second);
        }
        counts[1] = left;
        tally(&mut self.survivors[..left], &thresholds[2..], 0, &mut counts[2..]);
        counts
    }
}

/// Splits the scores at one threshold after another. A good ranking puts most scores below the
/// low thresholds, so the split is taken a quarter of the way up.
fn tally(scores: &mut [f64], thresholds: &[f64], above: usize, counts: &mut [usize]) {
    let split = thresholds.len() / 4;
    let Some(&threshold) = thresholds.get(split) else { return };
    let mut reaching = 0;
    for at in 0..scores.len() {
        let reaches = scores[at] >= threshold;
        scores.swap(at, reaching);
        reaching += usize::from(reaches);
    }
    counts[split] = above + reaching;
    let (high, low) = scores.split_at_mut(reaching);
    tally(low, &thresholds[..split], above + reaching, &mut counts[..split]);
    tally(high, &thresholds[split + 1..], above, &mut counts[split + 1..]);
}
