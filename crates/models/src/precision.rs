use linkcast_network::LinkId;
use multiversion::multiversion;

/// Beyond this many thresholds, one search per score beats one pass per threshold.
const MANY_THRESHOLDS: usize = 100;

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

/// Where the positives that share one score stand among all candidates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Standing {
    /// The score.
    pub score: f64,
    /// The positives that have it.
    pub positives: usize,
    /// The positives that score higher.
    pub positives_above: usize,
    /// The other candidates that have it.
    pub negatives: usize,
    /// The other candidates that score higher.
    pub negatives_above: usize,
}

/// The precision at each positive of one ranking.
pub struct Precisions {
    /// Their mean: the area under the precision-recall curve.
    pub area: f64,
    /// The positives' distinct scores, ascending.
    thresholds: Vec<f64>,
    at_thresholds: Vec<f64>,
}

impl Precisions {
    /// The precision at a positive of this score.
    pub fn at(&self, score: f64) -> f64 {
        self.at_thresholds[self.thresholds.partition_point(|&threshold| threshold < score)]
    }
}

impl Area {
    /// Its name in specs and tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::AveragePrecision => "average-precision",
            Self::Trapezoid => "trapezoid",
        }
    }
}

/// The scores of the positives that are candidates, lowest first.
fn sorted_scores(scores: &[f64], positives: &[LinkId]) -> Vec<f64> {
    let mut found: Vec<f64> =
        positives.iter().filter_map(|&link| scores.get(link as usize).copied()).collect();
    found.sort_unstable_by(f64::total_cmp);
    found
}

impl Ranks {
    /// The standing of each score that a positive has, best first. A positive beyond the end of
    /// `scores` was no candidate, and has none.
    pub fn standings(&mut self, scores: &[f64], positives: &[LinkId]) -> Vec<Standing> {
        let found = sorted_scores(scores, positives);
        let levels: Vec<&[f64]> = found.chunk_by(|a, b| a == b).collect();
        let thresholds: Vec<f64> =
            levels.iter().flat_map(|level| [level[0], level[0].next_up()]).collect();
        let counts = self.count_reaching(scores, &thresholds);
        let (mut standings, mut positives_above) = (Vec::new(), 0);
        for (level, &[reaching, exceeding]) in levels.iter().zip(counts.as_chunks().0).rev() {
            standings.push(Standing {
                score: level[0],
                positives: level.len(),
                positives_above,
                negatives: reaching - exceeding - level.len(),
                negatives_above: exceeding - positives_above,
            });
            positives_above += level.len();
        }
        standings
    }

    /// The area under the precision-recall curve; NaN without positives.
    pub fn area(&mut self, rule: Area, scores: &[f64], positives: &[LinkId]) -> f64 {
        self.precisions(rule, scores, positives).area
    }

    /// That area, and what each positive adds to it. A positive beyond the end of `scores` was no
    /// candidate, and adds precision 0.
    pub fn precisions(&mut self, rule: Area, scores: &[f64], positives: &[LinkId]) -> Precisions {
        let found = sorted_scores(scores, positives);
        let levels: Vec<&[f64]> = found.chunk_by(|a, b| a == b).collect();
        let thresholds: Vec<f64> = levels.iter().map(|level| level[0]).collect();
        let reaching = self.count_reaching(scores, &thresholds);
        let exceeding = (rule == Area::Trapezoid).then(|| {
            self.count_reaching(scores, &thresholds.iter().map(|t| t.next_up()).collect::<Vec<_>>())
        });
        let (mut hits, mut area, mut at_thresholds) = (0, 0.0, vec![0.0; levels.len()]);
        for (at, level) in levels.iter().enumerate().rev() {
            let precision = (hits + level.len()) as f64 / reaching[at] as f64;
            let before = match exceeding.as_ref().map(|counts| counts[at]) {
                None => precision,
                Some(0) => 1.0,
                Some(above) => hits as f64 / above as f64,
            };
            area += level.len() as f64 * (before + precision) / 2.0;
            at_thresholds[at] = (before + precision) / 2.0;
            hits += level.len();
        }
        Precisions { area: area / positives.len() as f64, thresholds, at_thresholds }
    }

    fn count_reaching(&mut self, scores: &[f64], thresholds: &[f64]) -> Vec<usize> {
        let mut counts = vec![0; thresholds.len()];
        count_reaching(scores, thresholds, &mut counts, &mut self.survivors);
        counts
    }
}

/// Counts the scores that reach each of the ascending thresholds.
///
/// Counting is several times quicker than moving scores, so those below a threshold are dropped
/// only when they are most of what is left.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn count_reaching(scores: &[f64], thresholds: &[f64], counts: &mut [usize], spare: &mut Vec<f64>) {
    let Some((&lowest, higher)) = thresholds.split_first() else { return };
    counts[0] = scores.iter().filter(|&&score| score >= lowest).count();
    let are_many = higher.len() > MANY_THRESHOLDS;
    if higher.len() < 4 || counts[0] > scores.len() / if are_many { 2 } else { 4 } {
        // Idle links score 0 and are often most, so one more pass is worth making.
        if are_many && lowest != 0.0 {
            return count_by_search(scores, thresholds, counts);
        }
        return count_reaching(scores, higher, &mut counts[1..], spare);
    }
    let mut survivors = std::mem::take(spare);
    survivors.resize(counts[0] + 1, 0.0);
    let mut left = 0;
    for &score in scores {
        survivors[left] = score;
        left += usize::from(score >= lowest);
    }
    count_reaching(&survivors[..left], higher, &mut counts[1..], spare);
    *spare = survivors;
}

/// Scores span many powers of two, so the exponent alone places most of them among the thresholds.
fn count_by_search(scores: &[f64], thresholds: &[f64], counts: &mut [usize]) {
    const OCTAVES: usize = 1 << 12;
    let octave = |value: f64| match ((value + 0.0).to_bits() >> 52) as usize {
        negative @ 2048.. => OCTAVES - 1 - negative,
        positive => OCTAVES / 2 + positive,
    };
    let mut below = vec![0; OCTAVES + 1];
    thresholds.iter().for_each(|&threshold| below[octave(threshold) + 1] += 1);
    (0..OCTAVES).for_each(|at| below[at + 1] += below[at]);
    let mut passing = vec![0; thresholds.len() + 1];
    for &score in scores {
        let (first, end) = (below[octave(score)], below[octave(score) + 1]);
        passing[first + thresholds[first..end].partition_point(|&threshold| threshold <= score)] +=
            1;
    }
    let mut total = 0;
    for (count, passing) in counts.iter_mut().zip(&passing[1..]).rev() {
        total += passing;
        *count = total;
    }
}
