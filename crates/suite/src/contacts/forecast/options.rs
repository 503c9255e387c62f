//! What to forecast, and which way of forecasting that asks for.

use std::str::FromStr;

use anyhow::{Result, ensure};
use linkcast_engine::{Contender, Settings};
use linkcast_io::Duration;
use linkcast_network::Protocol;
use linkcast_rollout::{ModelUse, SAMPLED, Strategy};

const MAX_MEMBERS: usize = 1000;

/// How far to forecast.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Horizon {
    /// The next step, as ranked pairs.
    Next,
    /// So many steps.
    Steps(usize),
    /// So much clock time.
    Time(Duration),
}

impl FromStr for Horizon {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text
            .strip_suffix("steps")
            .or(text.strip_suffix("step"))
            .map(|count| count.trim().parse())
        {
            _ if text == "next" => Ok(Self::Next),
            Some(Ok(steps @ 1..)) => Ok(Self::Steps(steps)),
            _ => text
                .parse()
                .map(Self::Time)
                .map_err(|error| format!("{error}; or `next`, or a count such as 50steps")),
        }
    }
}

/// The number of contacts per step.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Counts {
    /// Forecast from the recent level and the time of day.
    #[default]
    Forecast,
    /// The same at every step that is expected to have any.
    Constant(usize),
    /// One for each of the consecutive steps after the data, which sets the horizon.
    Listed(Vec<usize>),
}

impl From<Vec<usize>> for Counts {
    fn from(counts: Vec<usize>) -> Self {
        match counts[..] {
            [] => Self::Forecast,
            [count] => Self::Constant(count),
            _ => Self::Listed(counts),
        }
    }
}

/// What to forecast.
pub struct ForecastOptions {
    /// How far.
    pub horizon: Horizon,
    /// The model; `multiscale` by default, or `sd` where the strategy makes little use of one.
    pub model: Option<Contender>,
    /// The strategy; `sampled` by default.
    pub strategy: Option<Strategy>,
    /// The contacts per step.
    pub counts: Counts,
    /// The number of trajectories of `sampled`.
    pub members: usize,
    /// Whether to give each pair's probability of meeting within the horizon, in place of contacts.
    pub pairs: bool,
    /// The only person whose pairs are wanted.
    pub person: Option<String>,
    /// Whether to try the same forecast on the past.
    pub has_backtest: bool,
    /// The number of pairs; 100 by default for the next step, and otherwise all.
    pub top: Option<usize>,
    /// Settings of the model's view and of the backtest, such as `window` and `seed`.
    pub settings: Settings,
}

/// A way to forecast.
pub enum Way<'a> {
    /// The pairs of the next step, ranked by a model.
    NextStep,
    /// A model and a strategy, step by step.
    ByStep(Strategy),
    /// Trajectories or pairs, by the clock.
    ByClock(&'a Duration),
}

impl ForecastOptions {
    /// Refuses what that way would ignore.
    pub(super) fn way(&self) -> Result<Way<'_>> {
        let Self {
            horizon,
            model,
            strategy,
            counts,
            members,
            pairs,
            person,
            has_backtest,
            top,
            settings,
        } = self;
        ensure!(*pairs || person.is_none(), "--person has no effect without --pairs");
        ensure!(
            *has_backtest || !["cut", "cuts", "day_share"].iter().any(|name| settings.has(name)),
            "a cut has no effect without a backtest"
        );
        ensure!(
            !settings.has("ahead") && !settings.has("count"),
            "`ahead` and `count` have no effect here, where the horizon and the counts set them"
        );
        ensure!(
            settings.protocol != Some(Protocol::Paper),
            "a forecast has only the past to go on; leave out --protocol"
        );
        ensure!(
            (1..=MAX_MEMBERS).contains(members) && *top != Some(0),
            "--members must be from 1 to {MAX_MEMBERS}, and --top at least 1"
        );
        // Each of these belongs to a model that works by the step.
        let has_window =
            ["window", "window_steps", "evaluate_from"].iter().any(|name| settings.has(name));
        let is_plain = model.is_none() && *counts == Counts::Forecast && !has_window;
        if *pairs {
            ensure!(
                is_plain && strategy.is_none() && *members == 1,
                "--model, --strategy, --counts, --members and a window have no effect on --pairs"
            );
            let Horizon::Time(length) = horizon else {
                anyhow::bail!("--pairs needs a --horizon in clock time, such as 4h")
            };
            return Ok(Way::ByClock(length));
        }
        // Asking for a strategy, counts or members is asking for contacts, even for one step.
        if *horizon == Horizon::Next
            && *counts == Counts::Forecast
            && strategy.is_none()
            && *members == 1
        {
            return Ok(Way::NextStep);
        }
        let strategy @ Strategy { name, .. } = strategy.unwrap_or(SAMPLED);
        ensure!(
            top.is_none(),
            "--top ranks the pairs of the next step, so it has no effect with a horizon, a strategy, --counts or --members, unless you add --pairs"
        );
        ensure!(
            strategy.follows_counts || *counts == Counts::Forecast,
            "{name} keeps counts of its own; leave out --counts"
        );
        ensure!(
            strategy.has_members || *members == 1,
            "{name} gives one trajectory, so --members has no effect; use sampled"
        );
        ensure!(
            strategy.model_use != ModelUse::None || model.is_none(),
            "{name} uses no model; leave out --model"
        );
        Ok(match horizon {
            Horizon::Time(length) if is_plain && strategy == SAMPLED => Way::ByClock(length),
            _ => Way::ByStep(strategy),
        })
    }
}
