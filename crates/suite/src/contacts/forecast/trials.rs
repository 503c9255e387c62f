//! The experiments that try a forecast by the step on the past.

use std::ops::RangeInclusive;

use anyhow::Result;
use linkcast_engine::kinds::{BACKTEST, LONG_TERM, SHORT_TERM};
use linkcast_engine::{Contender, Settings, Spread};
use linkcast_network::Network;
use linkcast_rollout::{REPEATED, Strategy};
use linkcast_spec::Draft;

use super::options::{Counts, ForecastOptions, Horizon};

/// The backtest of the next step scores about so many links in all, over so many targets.
const BACKTEST_SCORES: usize = 5_000_000;
const BACKTEST_TARGETS: RangeInclusive<usize> = 20..=500;
const BACKTEST_STARTS: usize = 20;
/// With more people the epidemics would take longer than the forecast.
const MOST_PEOPLE_FOR_SPREAD: usize = 5000;

/// The same model and strategy on the past, after the paper's SD.
pub fn by_step(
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
pub fn by_clock(model: &Contender, strategy: Strategy, options: &ForecastOptions) -> Option<Draft> {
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
