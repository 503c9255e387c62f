use std::collections::BTreeSet;

use anyhow::Result;
use linkcast_models::{Area, Ranks};
use serde::{Deserialize, Serialize};

use super::contact_kind::{Classifier, ContactKind};
use crate::Data;
use crate::fit::Fit;
use crate::measures::{RankingMeasure, Target};
use crate::task::{Running, Task};

/// What is measured at each target.
#[derive(Clone, Serialize)]
pub struct Scoring {
    pub measures: Vec<RankingMeasure>,
    pub area: Area,
    /// 0 unless a measure uses it.
    pub k: usize,
}

#[derive(Serialize)]
pub struct ScoreTargets {
    pub fit: Fit,
    pub scoring: Scoring,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Scores {
    pub targets: Vec<TargetScores>,
    pub notes: BTreeSet<String>,
}

#[derive(Serialize, Deserialize)]
pub struct TargetScores {
    /// One per measure; NaN where the target has no contact.
    pub measures: Vec<f64>,
    /// The model's fitted values.
    pub fitted: Vec<f64>,
    /// One for each of [`ContactKind::ALL`].
    pub by_kind: [Tally; ContactKind::ALL.len()],
}

/// Some of a target's contacts.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Tally {
    pub contacts: usize,
    /// The precision at each of them, summed.
    pub precision: f64,
}

impl TargetScores {
    pub fn contacts(&self) -> usize {
        self.by_kind.iter().map(|tally| tally.contacts).sum()
    }
}

impl Task for ScoreTargets {
    type Output = Scores;

    fn describe(&self) -> String {
        self.fit.describe()
    }

    fn cost(&self, data: &Data) -> f64 {
        self.fit.step_cost(data) * self.fit.steps.len() as f64
    }

    fn is_serial(&self) -> bool {
        self.fit.is_outside()
    }

    fn run(&self, data: &Data, running: &Running<'_>) -> Result<Scores> {
        let Scoring { ref measures, area, k } = self.scoring;
        let (mut walk, mut ranks, mut scores) =
            (self.fit.walk(data)?, Ranks::default(), Scores::default());
        let mut classifier = Classifier::new(walk.network());
        for &step in &self.fit.steps {
            walk.advance_to(step)?;
            let contacts = walk.network().snapshot(step);
            let tendencies = walk.tendencies(1);
            let (precisions, mut by_kind) =
                (ranks.precisions(area, tendencies, contacts), [Tally::default(); _]);
            for (link, kind) in classifier.contacts_at(step) {
                let tally = &mut by_kind[kind as usize];
                tally.contacts += 1;
                tally.precision +=
                    tendencies.get(link as usize).map_or(0.0, |&score| precisions.at(score));
            }
            let mut target = Target {
                scores: tendencies,
                contacts,
                aupr: precisions.area,
                k,
                ranks: &mut ranks,
            };
            let value = |measure: &RankingMeasure| {
                if contacts.is_empty() { f64::NAN } else { (measure.of)(&mut target) }
            };
            let measures = measures.iter().map(value).collect();
            scores.targets.push(TargetScores { measures, fitted: walk.model().fitted(), by_kind });
            scores.notes.extend(walk.model().notes());
            walk.model().check()?;
            running.tick(self.fit.steps.len())?;
        }
        Ok(scores)
    }
}
