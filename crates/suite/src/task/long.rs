use anyhow::Result;
use linkcast_memory::InterEventTimes;
use linkcast_models::Walk;
use linkcast_network::{Network, random};
use linkcast_rollout::{Accuracy, CURVE_POINTS, Epidemic, Schedule, Strategy};
use serde::{Deserialize, Serialize};

use super::{Block, Tick};

/// Prediction over a horizon. All strategies share each start's fit.
#[derive(Clone, Debug, Serialize)]
pub struct Long {
    pub horizon: usize,
    /// The gaps at which accuracy is kept.
    pub gaps: Vec<usize>,
    pub strategies: Vec<Strategy>,
    pub members: usize,
    pub spreading: Option<Spreading>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Spreading {
    pub transmission: f64,
    /// In ticks.
    pub recovery: Option<f64>,
    pub runs: usize,
}

/// An epidemic curve per start.
pub type Epidemics = Vec<[f64; CURVE_POINTS]>;

/// What one strategy predicted, or what really happened, from each start.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Trajectories {
    pub accuracy: Vec<Accuracy>,
    pub inter_event: InterEventTimes,
    pub epidemics: Epidemics,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Rollouts {
    pub real: Trajectories,
    /// The real epidemics again with other random numbers: the noise floor.
    pub real_again: Epidemics,
    /// One per strategy.
    pub predicted: Vec<Trajectories>,
}

impl Long {
    pub fn run(
        &self,
        mut walk: Walk<'_>,
        network: &Network,
        block: &Block,
        tick: Tick<'_>,
    ) -> Result<Rollouts> {
        let mut all = Rollouts {
            predicted: vec![Trajectories::default(); self.strategies.len()],
            ..Rollouts::default()
        };
        let links = network.link_count();
        for &start in &block.steps {
            walk.advance_to(start)?;
            let schedule = Schedule::under_protocol(network, start, self.horizon);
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
            let [luck, other_luck] = [1, 2]
                .map(|stream| random::derive(random::derive(block.seed, stream), start as u64));
            all.real.inter_event.add(&real[0], links);
            all.real.epidemics.extend(epidemic.map(|epidemic| epidemic.reach(&real, luck)));
            all.real_again.extend(epidemic.map(|epidemic| epidemic.reach(&real, other_luck)));
            for (strategy, own) in self.strategies.iter().zip(&mut all.predicted) {
                let ensemble = strategy.predict(&mut walk, &schedule, block.seed, self.members);
                own.accuracy.push(Accuracy::of(&ensemble, &real[0], links, &self.gaps));
                ensemble.iter().for_each(|member| own.inter_event.add(member, links));
                own.epidemics.extend(epidemic.map(|epidemic| epidemic.reach(&ensemble, luck)));
            }
            tick()?;
        }
        Ok(all)
    }
}

impl Rollouts {
    /// Appends the starts of a later block.
    pub fn extend(&mut self, later: &Self) {
        self.predicted.resize_with(later.predicted.len(), Trajectories::default);
        self.real_again.extend(&later.real_again);
        for (own, later) in
            self.predicted.iter_mut().zip(&later.predicted).chain([(&mut self.real, &later.real)])
        {
            own.accuracy.extend_from_slice(&later.accuracy);
            own.inter_event.merge(&later.inter_event);
            own.epidemics.extend(&later.epidemics);
        }
    }
}
