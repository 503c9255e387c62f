use linkcast_tables::{Blocks, Key, Measure, Row};

use super::task::TargetScores;
use crate::measures::{AUPR, RankingMeasure};

/// One model's scores on all targets.
pub struct Scored<'a> {
    pub keys: Vec<Key>,
    pub measures: &'a [RankingMeasure],
    pub steps: &'a [usize],
    /// One per step.
    pub targets: Vec<&'a TargetScores>,
}

/// AUPR's gain is called just that.
pub fn gain_of(measure: &RankingMeasure) -> Measure {
    let gain = measure.measure.gain();
    if *measure == AUPR { Measure { name: "gain".into(), ..gain } } else { gain }
}

/// The measures, each followed by its gain.
pub fn with_gains(measures: &[RankingMeasure]) -> Vec<Measure> {
    measures.iter().flat_map(|each| [each.measure.clone(), gain_of(each)]).collect()
}

impl Scored<'_> {
    /// Sets each measure and its gain, over the targets whose step `is_taken`.
    pub fn estimate(
        &self,
        row: &mut Row<'_>,
        baseline: Option<&Self>,
        is_taken: impl Fn(usize) -> bool,
    ) {
        for (at, measure) in self.measures.iter().enumerate() {
            let series = |of: &Self| {
                let samples = of.targets.iter().zip(of.steps).map(|(target, &step)| {
                    if is_taken(step) { target.measures[at] } else { f64::NAN }
                });
                Blocks::new(of.steps, samples, 1)
            };
            let of_model = series(self);
            let gain = baseline.and_then(|baseline| of_model.minus(&series(baseline)));
            row.estimate(measure.measure, of_model).estimate(&gain_of(measure), gain);
        }
    }

    /// The steps that have a contact, with their scores.
    pub fn busy_targets(&self) -> impl Iterator<Item = (usize, &TargetScores)> {
        let all = self.steps.iter().copied().zip(self.targets.iter().copied());
        all.filter(|(_, target)| target.contacts() > 0)
    }
}
