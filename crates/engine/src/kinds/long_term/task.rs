use std::collections::BTreeSet;

use anyhow::Result;
use linkcast_forecast::{ExpectedSteps, Past};
use linkcast_memory::InterEventTimes;
use linkcast_network::{Protocol, random};
use linkcast_rollout::{Accuracy, CURVE_POINTS, Epidemic, Schedule, Strategy};
use serde::{Deserialize, Serialize};

use crate::Data;
use crate::fit::Fit;
use crate::task::{Running, Task};

/// Rollouts from a run of starts. All strategies share each start's fit.
#[derive(Serialize)]
pub struct RollOut {
    pub fit: Fit,
    pub horizon: usize,
    /// The gaps at which accuracy is kept.
    pub gaps: Vec<usize>,
    pub strategies: Vec<Strategy>,
    pub members: usize,
    pub spreading: Option<Spreading>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Spreading {
    pub transmission: f64,
    /// In ticks.
    pub recovery: Option<f64>,
    pub runs: usize,
}

/// An epidemic curve per start.
pub type Epidemics = Vec<[f64; CURVE_POINTS]>;

/// What one strategy predicted, or what really happened, from each start.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Trajectories {
    pub accuracy: Vec<Accuracy>,
    pub inter_event: InterEventTimes,
    pub epidemics: Epidemics,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Rollouts {
    pub real: Trajectories,
    /// The real epidemics again with other random numbers: the noise floor.
    pub real_again: Epidemics,
    /// One per strategy.
    pub predicted: Vec<Trajectories>,
    pub notes: BTreeSet<String>,
}

impl Task for RollOut {
    type Output = Rollouts;

    fn describe(&self) -> String {
        self.fit.describe()
    }

    fn cost(&self, data: &Data) -> f64 {
        let contacts = self.horizon as f64 * data.contacts_per_step();
        let epidemic =
            self.spreading.map_or(0.0, |spreading| contacts * spreading.runs as f64 * 2e-3);
        let rescoring =
            self.horizon as f64 * data.network.link_count() as f64 * 1e-3 + contacts * 0.1;
        let of = |strategy: &Strategy| {
            epidemic + if strategy.feeds_back { rescoring } else { contacts * 0.02 }
        };
        (self.fit.step_cost(data) + self.strategies.iter().map(of).sum::<f64>())
            * self.fit.steps.len() as f64
    }

    fn is_serial(&self) -> bool {
        self.fit.is_outside()
    }

    fn run(&self, data: &Data, running: &Running<'_>) -> Result<Rollouts> {
        let (mut walk, seed) = (self.fit.walk(data)?, self.fit.seed);
        let (network, links) = (walk.network(), walk.network().link_count());
        let mut all = Rollouts {
            predicted: vec![Trajectories::default(); self.strategies.len()],
            ..Rollouts::default()
        };
        for &start in &self.fit.steps {
            walk.advance_to(start)?;
            let schedule = match network.protocol() {
                Protocol::Paper => Schedule::with_true_counts(network, start, self.horizon),
                Protocol::PastOnly => {
                    ExpectedSteps::after(&Past::before(network, &data.zones, start))
                        .take(self.horizon)
                        .collect()
                }
            };
            let real = [network.snapshots().slice(start..start + self.horizon)];
            let epidemic =
                self.spreading.map(|Spreading { transmission, recovery, runs }| Epidemic {
                    links: network.links(),
                    nodes: network.node_count(),
                    times: &network.times()[start..start + self.horizon],
                    transmission,
                    recovery,
                    runs,
                });
            let [luck, other_luck] =
                [1, 2].map(|stream| random::derive(random::derive(seed, stream), start as u64));
            all.real.inter_event.add(&real[0], links);
            all.real.epidemics.extend(epidemic.map(|epidemic| epidemic.reach(&real, luck)));
            all.real_again.extend(epidemic.map(|epidemic| epidemic.reach(&real, other_luck)));
            for (strategy, predicted) in self.strategies.iter().zip(&mut all.predicted) {
                let ensemble = strategy.predict(&mut walk, &schedule, seed, self.members);
                predicted.accuracy.push(Accuracy::of(&ensemble, &real[0], links, &self.gaps));
                ensemble.iter().for_each(|member| predicted.inter_event.add(member, links));
                predicted
                    .epidemics
                    .extend(epidemic.map(|epidemic| epidemic.reach(&ensemble, luck)));
            }
            all.notes.extend(walk.model().notes());
            walk.model().check()?;
            running.tick(self.fit.steps.len())?;
        }
        Ok(all)
    }
}

impl Rollouts {
    /// The outputs of consecutive tasks as one.
    pub fn joined(parts: &[&Self]) -> Self {
        let mut all = Self::default();
        for later in parts {
            all.predicted.resize_with(later.predicted.len(), Trajectories::default);
            all.real_again.extend(&later.real_again);
            all.notes.extend(later.notes.iter().cloned());
            for (so_far, later) in
                all.predicted.iter_mut().zip(&later.predicted).chain([(&mut all.real, &later.real)])
            {
                so_far.accuracy.extend_from_slice(&later.accuracy);
                so_far.inter_event.merge(&later.inter_event);
                so_far.epidemics.extend(&later.epidemics);
            }
        }
        all
    }
}

/// The network's Jaccard similarity at these lags, to set beside recall.
#[derive(Serialize)]
pub struct JaccardAtGaps(pub Vec<usize>);

impl Task for JaccardAtGaps {
    type Output = Vec<f64>;

    fn describe(&self) -> String {
        "Jaccard at its gaps".into()
    }

    fn run(&self, data: &Data, running: &Running<'_>) -> Result<Vec<f64>> {
        running.tick(1)?;
        Ok(self.0.iter().map(|&lag| linkcast_memory::jaccard_at(&data.network, lag)).collect())
    }
}
