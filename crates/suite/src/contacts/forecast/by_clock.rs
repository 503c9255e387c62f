//! Trajectories and pair probabilities over a horizon in clock time.

use anyhow::{Context, Result, ensure};
use linkcast_engine::kinds::BACKTEST;
use linkcast_engine::{Data, Reader, Settings, Watch, spoken};
use linkcast_forecast::{Calendar, Forecaster, Past};
use linkcast_io::{Duration, limits};
use linkcast_network::NodeId;
use linkcast_spec::Draft;

use super::doubts::{end_of, refuse_strays};
use super::notes;
use super::options::ForecastOptions;
use super::result::{Content, Forecast, backtest};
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
            expected <= limits::CONTACTS,
            "the forecast would have about {expected} contacts, more than the limit of {}; shorten the horizon",
            limits::CONTACTS
        );
        Content::Trajectories(forecaster.trajectories(options.members, reader.seed()))
    };
    let silence =
        (forecaster.expected_contacts() < 0.5).then(|| notes::on_silence(&data)).flatten();
    let mut notes = Vec::from_iter(silence.into_iter().chain(notes::on_a_short_past(
        &data,
        forecaster.calendar(),
        last,
    )));
    if forecaster.has_first_weekend() && (options.pairs || options.members > 1) {
        notes.push(
            "a first weekend may lie ahead, so it is given an even chance of having no contacts"
                .into(),
        );
    }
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
