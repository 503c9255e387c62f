//! Models that forecast step by step, so that they too can be judged by the clock.

use anyhow::{Result, ensure};
use linkcast_forecast::backtest::{Ensemble, Setup};
use linkcast_forecast::{Episode, ExpectedSteps, Past, episodes_of};
use linkcast_io::limits;
use linkcast_network::{NodeId, Protocol, Snapshots};
use linkcast_rollout::{Schedule, Strategy};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::{Contender, Data, Predictor, Reader, Viewpoint, Watch, fitted_at};

#[derive(Clone, Serialize)]
pub struct ByStep {
    pub predictor: Predictor,
    strategies: Vec<Strategy>,
    viewpoint: Viewpoint,
    count: Option<usize>,
}

impl ByStep {
    pub fn all(settings: &mut Reader<'_>, contenders: &[Contender]) -> Vec<Self> {
        let of = |Contender { predictor, strategies, .. }: &Contender| Self {
            predictor: predictor.clone(),
            strategies: strategies.clone(),
            viewpoint: Viewpoint::of_a_forecast(settings),
            count: settings.count(),
        };
        contenders.iter().map(of).collect()
    }

    /// An ensemble for each strategy.
    pub fn forecast(&self, data: &Data, setup: &Setup, watch: &dyn Watch) -> Result<Vec<Ensemble>> {
        let network = data.under(Protocol::PastOnly);
        let whole = Past::whole(network, &data.zones);
        let (step, past, times) = (whole.step_at(setup.cut), whole.until(setup.cut), setup.times());
        let steps = ExpectedSteps::after(&past)
            .skip_while(|(time, _)| *time < times.start)
            .take_while(|(time, _)| times.contains(time));
        let mut schedule: Schedule = steps.take(limits::FORECAST_STEPS + 1).collect();
        self.count.into_iter().for_each(|count| schedule.level_at(count));
        ensure!(
            schedule.times.len() <= limits::FORECAST_STEPS
                && schedule.size(network.link_count(), setup.members) <= limits::CONTACTS,
            "the forecast is past the limit of {} steps or {} contacts; shorten it",
            limits::FORECAST_STEPS,
            limits::CONTACTS
        );
        let mut walk = fitted_at(&self.predictor, &self.viewpoint.within(step), data, step, watch)?;
        // Past-only numbers people as they appear, and the backtest as the data set does.
        let numbers: FxHashMap<&String, NodeId> = data.network.names().iter().zip(0..).collect();
        let renumbered = |episode: Episode| {
            let [a, b] = episode.pair.map(|end| numbers[&network.names()[end as usize]]);
            Episode { pair: [a.min(b), a.max(b)], ..episode }
        };
        let episodes = |steps: &Snapshots| {
            episodes_of(
                network,
                schedule.times.iter().copied().zip(steps.iter()),
                past.resolution(),
                |_| false,
            )
            .into_iter()
            .map(renumbered)
            .collect()
        };
        let predict = |strategy: &Strategy| {
            strategy
                .predict(&mut walk, &schedule, setup.seed, setup.members)
                .iter()
                .map(episodes)
                .collect()
        };
        let ensembles = self.strategies.iter().map(predict).collect();
        walk.model().check()?;
        Ok(ensembles)
    }
}
