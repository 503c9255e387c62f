//! Forecasts by the clock from earlier moments, beside repeating the past.

mod by_step;
mod rows;

use std::sync::Arc;

use anyhow::{Result, ensure};
use linkcast_forecast::backtest::{Setup, Trial, cuts};
use linkcast_forecast::{Calendar, Past};
use linkcast_io::{Duration, format_time, parse_time};
use linkcast_tables::Cell;
use serde::Serialize;

use crate::kind::{Pending, Procedure, Sheets};
use crate::queue::{Requests, Ticket};
use crate::task::{Running, Task};
use crate::{Contender, Data, Kind, Layout, Models, Reader, UsualFigure, spoken};
use by_step::ByStep;

/// Forecasts by the clock from earlier moments, beside repeating the past.
pub static BACKTEST: Kind = Kind {
    name: "backtest",
    summary: "Forecasts by the clock from earlier moments, beside repeating the past.",
    models: Models::Optional,
    has_strategies: true,
    figure: UsualFigure::Comparison(&[&rows::VOLUME_ERROR, &rows::BRIER]),
    prepare: |settings, contenders| Arc::new(Backtest::read(settings, contenders)),
};

struct Backtest {
    ahead: Duration,
    moments: Moments,
    members: usize,
    transmission: f64,
    seed: u64,
    contenders: Arc<[Contender]>,
    by_step: Vec<ByStep>,
}

enum Moments {
    Given(Cell),
    Spaced { count: usize, day_share: Option<f64> },
}

#[derive(Serialize)]
struct FromCut {
    setup: Setup,
    by_step: Vec<ByStep>,
    /// Of what outside models read for this data set.
    digests: Vec<String>,
}

impl Backtest {
    fn read(settings: &mut Reader<'_>, contenders: Arc<[Contender]>) -> Self {
        let moments = settings.cut().map_or_else(
            || Moments::Spaced { count: settings.cuts(), day_share: settings.day_share() },
            Moments::Given,
        );
        Self {
            ahead: settings.ahead(),
            moments,
            members: settings.members(),
            transmission: settings.transmission(),
            seed: settings.seed(),
            by_step: ByStep::all(settings, &contenders),
            contenders,
        }
    }
}

impl Procedure for Backtest {
    fn layouts(&self) -> Vec<Layout> {
        rows::layouts()
    }

    fn queue(&self, requests: &mut Requests<'_>) -> Result<Box<dyn Pending>> {
        let data = requests.data.clone();
        let (past, clock) = (Past::whole(&data.network, &data.zones), data.network.clock());
        let (ahead, first, end) = (
            self.ahead.ticks(clock)?.round() as i64,
            data.network.times()[0],
            past.latest() + past.resolution(),
        );
        ensure!(
            ahead >= past.resolution(),
            "{} is shorter than one step ({})",
            self.ahead,
            spoken(past.resolution(), clock)
        );
        let moments = match &self.moments {
            Moments::Spaced { count, day_share } => cuts(&past, ahead, *count, *day_share),
            Moments::Given(text) => {
                let cut = parse_time(&text.to_string(), clock)?;
                let latest = end - ahead + ahead.min(Calendar::of(&past).day_length()) / 2;
                ensure!(
                    cut > first && cut <= latest,
                    "a cut needs contacts before it and data for {} after it; choose one from {} to {}",
                    self.ahead,
                    format_time(first + past.resolution(), clock),
                    format_time(end - ahead, clock)
                );
                vec![cut]
            }
        };
        let Self { members, transmission, seed, .. } = *self;
        let digests = self
            .contenders
            .iter()
            .map(|contender| contender.predictor.digest_on(&data.description));
        let (digests, by_step) = (digests.collect::<Result<Vec<_>>>()?, &self.by_step);
        let trials = moments
            .into_iter()
            .map(|cut| {
                requests.add(
                    FromCut {
                        setup: Setup { cut, ahead, members, transmission, seed },
                        by_step: by_step.clone(),
                        digests: digests.clone(),
                    },
                    None,
                )
            })
            .collect();
        Ok(Box::new(Queued { data, trials, contenders: self.contenders.clone() }))
    }
}

impl Task for FromCut {
    type Output = Trial;

    fn describe(&self) -> String {
        format!("forecast from tick {}", self.setup.cut)
    }

    fn cost(&self, data: &Data) -> f64 {
        data.cost_of_a_pass() * 20.0
    }

    fn is_serial(&self) -> bool {
        self.by_step.iter().any(|model| model.predictor.built_in().is_none())
    }

    fn run(&self, data: &Data, running: &Running<'_>) -> Result<Trial> {
        running.tick(1)?;
        let (setup, mut others) = (self.setup, Vec::new());
        for model in &self.by_step {
            others.extend(model.forecast(data, &setup, running.runner.watch)?);
        }
        Ok(Trial::at(&Past::whole(&data.network, &data.zones), setup, others))
    }
}

struct Queued {
    data: Arc<Data>,
    trials: Vec<Ticket<FromCut>>,
    contenders: Arc<[Contender]>,
}

impl Pending for Queued {
    fn tabulate(&self, sheets: &mut Sheets<'_>) {
        match Ticket::outputs(&self.trials).as_deref() {
            Some([]) => sheets.note(
                &[],
                "there is no backtest, which needs a day of contacts and then the whole horizon, mostly at hours seen before",
            ),
            Some(trials) => rows::add(trials, &self.contenders, self.data.network.clock(), sheets),
            None => {}
        }
    }
}
