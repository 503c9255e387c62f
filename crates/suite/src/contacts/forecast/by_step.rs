//! Forecasts of a model and a strategy, step by step.

use std::ops::RangeInclusive;

use anyhow::{Result, bail, ensure};
use linkcast_engine::kinds::{BACKTEST, LONG_TERM, SHORT_TERM};
use linkcast_engine::{Contender, Data, Reader, Settings, Spread, Viewpoint, Watch, fitted_at};
use linkcast_forecast::{Calendar, ExpectedSteps, Past, probabilities_after_a_pause};
use linkcast_io::limits::{self, FORECAST_STEPS};
use linkcast_network::{Network, Protocol, Snapshots};
use linkcast_rollout::{ModelUse, REPEATED, Ranking, Schedule, Strategy};
use linkcast_spec::Draft;

use super::doubts::{end_of, refuse_strays};
use super::notes;
use super::options::{Counts, ForecastOptions, Horizon};
use super::result::{Content, Forecast, Scores, backtest};
use crate::contacts::Contacts;
use crate::contacts::loaded::EXPERIMENT;
use crate::findings;

const USUAL_TOP: usize = 100;

/// The backtest of the next step scores about so many links in all, over so many targets.
const BACKTEST_SCORES: usize = 5_000_000;
const BACKTEST_TARGETS: RangeInclusive<usize> = 20..=500;
const BACKTEST_STARTS: usize = 20;
/// With more people the epidemics would take longer than the forecast.
const MOST_PEOPLE_FOR_SPREAD: usize = 5000;

/// The same model and strategy on the past, after the paper's SD.
fn trial(
    model: Contender,
    rollout: Option<(Strategy, usize)>,
    given: &Settings,
    network: &Network,
) -> Result<Draft> {
    let targets = (BACKTEST_SCORES / network.link_count())
        .clamp(*BACKTEST_TARGETS.start(), *BACKTEST_TARGETS.end());
    let mut contenders = vec![Contender::built_in("sd")?];
    let (kind, mut settings) = match rollout {
        None => (&SHORT_TERM, Settings { targets: Some(targets), ..Settings::default() }),
        Some((_, steps)) => (
            &LONG_TERM,
            Settings {
                starts: Some(BACKTEST_STARTS),
                horizon_steps: Some(steps),
                spread: (network.node_count() <= MOST_PEOPLE_FOR_SPREAD).then_some(Spread::Si),
                ..Settings::default()
            },
        ),
    };
    let strategy = rollout.map_or(REPEATED, |(strategy, _)| strategy);
    if model.label == contenders[0].label {
        contenders[0].strategies.push(strategy);
    } else {
        contenders.push(Contender { strategies: vec![strategy], ..model });
    }
    settings.overlay(given);
    Ok(Draft::new(kind, contenders, settings))
}

/// The same forecast from earlier moments, if its horizon is one of clock time.
fn trial_by_clock(
    model: &Contender,
    strategy: Strategy,
    options: &ForecastOptions,
) -> Option<Draft> {
    let Horizon::Time(ahead) = &options.horizon else { return None };
    let Settings {
        seed,
        bin,
        align_bins,
        keep_empty,
        window,
        window_steps,
        transmission,
        cut,
        cuts,
        day_share,
        ..
    } = options.settings.clone();
    let count = if let Counts::Constant(count) = options.counts { Some(count) } else { None };
    let (ahead, members) = (Some(ahead.clone()), Some(options.members));
    let settings = Settings {
        seed,
        bin,
        align_bins,
        keep_empty,
        window,
        window_steps,
        transmission,
        cut,
        cuts,
        day_share,
        ahead,
        members,
        count,
        ..Settings::default()
    };
    Some(Draft::new(
        &BACKTEST,
        vec![Contender { strategies: vec![strategy], ..model.clone() }],
        settings,
    ))
}

/// Contacts under a strategy or, without one, the next step's ranked pairs.
pub fn forecast(
    contacts: &Contacts,
    strategy: Option<Strategy>,
    options: &ForecastOptions,
    watch: &dyn Watch,
) -> Result<Forecast> {
    let is_decisive = strategy.is_none_or(|strategy| strategy.model_use == ModelUse::Decisive);
    let model = options
        .model
        .clone()
        .map_or_else(|| Contender::built_in(if is_decisive { "multiscale" } else { "sd" }), Ok)?;
    let members = strategy.filter(|strategy| strategy.has_members).map(|_| options.members);
    let settings =
        Settings { protocol: Some(Protocol::PastOnly), members, ..options.settings.clone() };
    let mut reader = Reader::new(&settings)?;
    let (data, viewpoint) = (contacts.binned(&mut reader)?, Viewpoint::read(&mut reader));
    let (network, mut notes) = (data.under(Protocol::PastOnly), Vec::new());
    viewpoint.window(network, network.step_count())?;
    refuse_strays(&data)?;
    let schedule = schedule(&data, options, &mut notes)?;
    let tested_steps = schedule.counts.len().min(network.step_count() / 4).max(1);
    if tested_steps < schedule.counts.len() && options.has_backtest {
        notes.push(format!(
            "the data allows a backtest of only {tested_steps} of the {} steps ahead",
            schedule.counts.len()
        ));
    }
    let by_clock = strategy.and_then(|strategy| trial_by_clock(&model, strategy, options));
    let settings = if by_clock.is_some() {
        Settings { cut: None, cuts: None, day_share: None, ..settings.clone() }
    } else {
        settings.clone()
    };
    let trial = trial(
        model.clone(),
        strategy.map(|strategy| (strategy, tested_steps)),
        &settings,
        network,
    )?;
    // The backtest reads every setting that the forecast does, so this refuses the idle ones.
    trial.on(EXPERIMENT, contacts.dataset.clone())?;

    let ranked = |column, by_link: Vec<f64>| {
        let best = Ranking::new(viewpoint.seed)
            .top(&by_link, options.top.unwrap_or(USUAL_TOP).min(by_link.len()));
        (vec![Snapshots::from_iter([best])], Some(Scores { column, by_link }))
    };
    let opening = || {
        probabilities_after_a_pause(
            &Past::whole(network, &data.zones),
            *schedule.times.first()?,
            schedule.counts[0],
        )
    };
    let opening = if strategy.is_none() { opening() } else { None };
    let (has_pause, opening) = (opening.is_some(), opening.filter(|_| options.model.is_none()));
    let has_backtest = options.has_backtest && opening.is_none();
    let (ensemble, scores) = if let Some(probabilities) = opening {
        notes.push("the next step follows a pause, so its probabilities come from the first steps after earlier pauses, and have no backtest; for the hours after it, use --pairs with a --horizon".into());
        ranked("probability", probabilities)
    } else {
        let mut walk = fitted_at(&model.predictor, &viewpoint, &data, network.step_count(), watch)?;
        let is_calibrated =
            !has_pause && model.predictor.built_in().is_some_and(|model| model.entry().calibrated);
        let predicted = match strategy {
            Some(strategy) => {
                (strategy.predict(&mut walk, &schedule, viewpoint.seed, options.members), None)
            }
            None => ranked(
                if is_calibrated { "probability" } else { "score" },
                walk.tendencies(1).to_vec(),
            ),
        };
        walk.model().check()?;
        notes.extend(walk.model().notes().iter().map(|note| format!("{}: {note}", model.label)));
        predicted
    };
    let backtest = if has_backtest { backtest(contacts, &trial, &mut notes, watch)? } else { None };
    let by_clock = by_clock
        .filter(|_| has_backtest)
        .map(|draft| super::result::backtest(contacts, &draft, &mut notes, watch));
    let verdict = by_clock
        .transpose()?
        .flatten()
        .map(|measured| findings::of_backtest(&measured.table, false));
    Ok(Forecast {
        data,
        content: Content::Steps { times: schedule.times, ensemble, scores },
        backtest,
        verdict: verdict.unwrap_or_default(),
        notes,
    })
}

fn schedule(data: &Data, options: &ForecastOptions, notes: &mut Vec<String>) -> Result<Schedule> {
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
