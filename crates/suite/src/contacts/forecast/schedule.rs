//! The times of a forecast's steps, and their numbers of contacts.

use anyhow::{Result, bail, ensure};
use linkcast_engine::Data;
use linkcast_forecast::{Calendar, ExpectedSteps, Past};
use linkcast_io::limits::{self, FORECAST_STEPS};
use linkcast_rollout::Schedule;

use super::doubts::end_of;
use super::notes;
use super::options::{Counts, ForecastOptions, Horizon};

pub fn schedule(
    data: &Data,
    options: &ForecastOptions,
    notes: &mut Vec<String>,
) -> Result<Schedule> {
    let network = &data.network;
    let (resolution, last) = (network.resolution(), network.times()[network.step_count() - 1]);
    let rhythm = || ExpectedSteps::after(&Past::whole(network, &data.zones));
    let mut schedule: Schedule = match (&options.counts, &options.horizon) {
        (Counts::Listed(counts), horizon)
            if [Horizon::Next, Horizon::Steps(counts.len())].contains(horizon) =>
        {
            (1..)
                .map(|gap| last.saturating_add(resolution.saturating_mul(gap)))
                .zip(counts.iter().copied())
                .collect()
        }
        (Counts::Listed(_), _) => bail!(
            "a list of --counts sets the horizon itself; leave out --horizon, or give a single count"
        ),
        (_, Horizon::Next) => rhythm().take(1).collect(),
        (_, Horizon::Steps(steps)) => rhythm().take((*steps).min(FORECAST_STEPS + 1)).collect(),
        (_, Horizon::Time(length)) => {
            let end = end_of(length, data, last, resolution)?;
            rhythm().take_while(|&(time, _)| time <= end).take(FORECAST_STEPS + 1).collect()
        }
    };
    if let Counts::Constant(count) = options.counts {
        schedule.level_at(count);
    }
    ensure!(
        schedule.counts.len() <= FORECAST_STEPS,
        "the horizon has more than the limit of {FORECAST_STEPS} steps; shorten it or choose a wider --bin"
    );
    if schedule.counts.iter().any(|&count| count > network.link_count()) {
        notes.push(format!(
            "a step can have at most {} contacts, one per pair seen so far",
            network.link_count()
        ));
    }
    let size = schedule.size(network.link_count(), options.members);
    ensure!(
        size <= limits::CONTACTS,
        "the forecast would have {size} contacts or empty steps, more than the limit of {}; shorten the horizon",
        limits::CONTACTS
    );
    if schedule.counts.iter().all(|&count| count == 0)
        && !matches!(options.counts, Counts::Listed(_) | Counts::Constant(0))
    {
        notes.extend(notes::on_silence(data));
    }
    if let Some(&end) = schedule.times.last().filter(|_| options.horizon != Horizon::Next) {
        notes.extend(notes::on_a_short_past(
            data,
            &Calendar::of(&Past::whole(network, &data.zones)),
            end,
        ));
    }
    if options.counts != Counts::Forecast && options.has_backtest {
        notes.push(
            "recall is tried with forecast counts, so it understates what true counts would give"
                .into(),
        );
    }
    Ok(schedule)
}
