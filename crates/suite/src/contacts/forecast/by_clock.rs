//! Trajectories and pair probabilities over a horizon in clock time.

use anyhow::{Context, Result, ensure};
use linkcast_engine::kinds::BACKTEST;
use linkcast_engine::{Data, Reader, Settings, Watch, spoken};
use linkcast_forecast::{Calendar, ExpectedSteps, Forecaster, Past};
use linkcast_io::{Duration, format_time};
use linkcast_network::NodeId;
use linkcast_spec::Draft;

use super::doubts::{end_of, refuse_strays};
use super::options::ForecastOptions;
use super::result::{Content, Forecast, MAX_CONTACTS, backtest};
use crate::contacts::Contacts;
use crate::contacts::loaded::EXPERIMENT;
use crate::findings;

const MAX_DAYS: i64 = 2000;

pub fn forecast(
    contacts: &Contacts,
    horizon: &Duration,
    options: &ForecastOptions,
    watch: &dyn Watch,
) -> Result<Forecast> {
    let members = Some(options.members).filter(|_| !options.pairs);
    let settings = Settings {
        ahead: Some(horizon.clone()),
        members,
        protocol: None,
        ..options.settings.clone()
    };
    let draft = Draft::new(&BACKTEST, Vec::new(), settings.clone());
    // The backtest reads every setting that the forecast does, so this refuses the idle ones.
    draft.on(EXPERIMENT, contacts.dataset.clone())?;
    let mut reader = Reader::new(&settings)?;
    let data = contacts.binned(&mut reader)?;
    ensure!(
        data.network.step_count() > 1,
        "the data has only one step, so there is nothing to forecast from; check the time column and --bin"
    );
    refuse_strays(&data)?;
    let past = Past::whole(&data.network, &data.zones);
    let (last, calendar) =
        (end_of(horizon, &data, past.latest(), past.resolution())?, Calendar::of(&past));
    let longest = calendar.day_length().saturating_mul(MAX_DAYS);
    ensure!(
        last - past.latest() <= longest,
        "the horizon is past the limit of {} for this data; shorten it",
        spoken(longest, data.network.clock())
    );

    let forecaster = Forecaster::new(past, last);
    let content = if options.pairs {
        let person = options.person.as_deref().map(|id| number_of(id, &data)).transpose()?;
        Content::Pairs(forecaster.pairs(person, options.top.unwrap_or(usize::MAX)))
    } else {
        let expected = forecaster.expected_contacts() as usize * options.members;
        ensure!(
            expected <= MAX_CONTACTS,
            "the forecast would have about {expected} contacts, more than the limit of {MAX_CONTACTS}; shorten the horizon"
        );
        Content::Trajectories(forecaster.trajectories(options.members, reader.seed()))
    };
    let mut notes = notes(&data, &forecaster, last);
    let backtest =
        if options.has_backtest { backtest(contacts, &draft, &mut notes, watch)? } else { None };
    let verdict = backtest
        .as_ref()
        .map(|measured| findings::of_backtest(&measured.table, options.pairs))
        .unwrap_or_default();
    Ok(Forecast { data, content, backtest, verdict, notes })
}

fn number_of(id: &str, data: &Data) -> Result<NodeId> {
    let names = data.network.names();
    let place = names.iter().position(|name| name == id);
    Ok(place.with_context(|| {
        format!("the data has no person `{id}`; ids are spelled like `{}`", names[0])
    })? as NodeId)
}

fn notes(data: &Data, forecaster: &Forecaster, last: i64) -> Vec<String> {
    let (past, clock, calendar) =
        (Past::whole(&data.network, &data.zones), data.network.clock(), forecaster.calendar());
    let (has_days, mut notes) = (clock.day() == Some(calendar.day_length()), Vec::new());
    if forecaster.expected_contacts() < 0.5
        && let Some((time, _)) =
            ExpectedSteps::after(&past).take(1_000_000).find(|&(_, count)| count > 0)
    {
        notes.push(format!("no contacts are expected within the horizon, since the data has none at such times; the next are expected at {}, {} after the data", format_time(time, clock), spoken(time - past.latest(), clock)));
    }
    if clock.day().is_some_and(|day| calendar.day_length() < day) {
        notes.push(
            "the data covers only a few hours, so it cannot tell when nights or other pauses come"
                .into(),
        );
    } else if has_days
        && !calendar.knows_the_week()
        && calendar.day_of(last) > calendar.day_of(past.latest())
    {
        notes.push(
            "the data covers less than a week, so every day ahead is taken to be an active one"
                .into(),
        );
    }
    notes
}
