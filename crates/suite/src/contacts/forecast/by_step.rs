//! Forecasts of a model and a strategy, step by step.

use anyhow::Result;
use linkcast_engine::{Contender, Reader, Settings, Viewpoint, Watch, fitted_at};
use linkcast_forecast::{Past, probabilities_after_a_pause};
use linkcast_network::{Protocol, Snapshots};
use linkcast_rollout::{ModelUse, Ranking, Strategy};

use super::doubts::refuse_strays;
use super::options::ForecastOptions;
use super::result::{Content, Forecast, Scores, backtest};
use super::schedule::schedule;
use super::trials;
use crate::contacts::Contacts;
use crate::contacts::loaded::EXPERIMENT;
use crate::findings;

const USUAL_TOP: usize = 100;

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
    let by_clock = strategy.and_then(|strategy| trials::by_clock(&model, strategy, options));
    let settings = if by_clock.is_some() {
        Settings { cut: None, cuts: None, day_share: None, ..settings.clone() }
    } else {
        settings.clone()
    };
    let trial = trials::by_step(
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
    let by_step = if has_backtest { backtest(contacts, &trial, &mut notes, watch)? } else { None };
    let by_clock = by_clock
        .filter(|_| has_backtest)
        .map(|draft| backtest(contacts, &draft, &mut notes, watch));
    let verdict = by_clock
        .transpose()?
        .flatten()
        .map(|measured| findings::of_backtest(&measured.table, false));
    Ok(Forecast {
        data,
        content: Content::Steps { times: schedule.times, ensemble, scores },
        backtest: by_step,
        verdict: verdict.unwrap_or_default(),
        notes,
    })
}
