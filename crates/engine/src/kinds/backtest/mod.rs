//! Forecasts by the clock from earlier moments, beside repeating the past.

mod rows;

use std::sync::Arc;

use anyhow::{Result, ensure};
use linkcast_forecast::backtest::{Trial, cuts};
use linkcast_forecast::{Calendar, Past};
use linkcast_io::{Duration, format_time, parse_time};
use linkcast_tables::Cell;
use serde::Serialize;

use crate::kind::{Pending, Procedure, Sheets};
use crate::queue::{Requests, Ticket};
use crate::task::{Running, Task};
use crate::{Data, Kind, Layout, Reader, UsualFigure, spoken};

/// Forecasts by the clock from earlier moments, beside repeating the past.
pub static BACKTEST: Kind = Kind {
    name: "backtest",
    summary: "Forecasts by the clock from earlier moments, beside repeating the past.",
    has_models: false,
    has_strategies: false,
    figure: UsualFigure::Comparison(&[&rows::VOLUME_ERROR, &rows::BRIER]),
    prepare: |settings, _| Arc::new(Backtest::read(settings)),
};

struct Backtest {
    ahead: Duration,
    moments: Moments,
    members: usize,
    transmission: f64,
    seed: u64,
}

enum Moments {
    Given(Cell),
    Spaced { count: usize, day_share: Option<f64> },
}

#[derive(Serialize)]
struct FromCut {
    cut: i64,
    ahead: i64,
    members: usize,
    transmission: f64,
    seed: u64,
}

impl Backtest {
    fn read(settings: &mut Reader<'_>) -> Self {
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
        let trials = moments
            .into_iter()
            .map(|cut| requests.add(FromCut { cut, ahead, members, transmission, seed }, None))
            .collect();
        Ok(Box::new(Queued { data, trials }))
    }
}

impl Task for FromCut {
    type Output = Trial;

    fn describe(&self) -> String {
        format!("forecast from tick {}", self.cut)
    }

    fn cost(&self, data: &Data) -> f64 {
        data.cost_of_a_pass() * 20.0
    }

    fn run(&self, data: &Data, running: &Running<'_>) -> Result<Trial> {
        running.tick(1)?;
        let Self { cut, ahead, members, transmission, seed } = *self;
        Ok(Trial::at(
            &Past::whole(&data.network, &data.zones),
            cut,
            ahead,
            members,
            transmission,
            seed,
        ))
    }
}

struct Queued {
    data: Arc<Data>,
    trials: Vec<Ticket<FromCut>>,
}

impl Pending for Queued {
    fn tabulate(&self, sheets: &mut Sheets<'_>) {
        match Ticket::outputs(&self.trials).as_deref() {
            Some([]) => sheets.note(
                &[],
                "there is no backtest, which needs a day of contacts and then the whole horizon",
            ),
            Some(trials) => rows::add(trials, self.data.network.clock(), sheets),
            None => {}
        }
    }
}
