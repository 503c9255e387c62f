//! Prediction past the end of the data, from the past alone.

use std::io::Write;
use std::str::FromStr;

use anyhow::{Result, bail, ensure};
use linkcast_io::{Duration, Table, Value, format_time};
use linkcast_models::ModelSpec;
use linkcast_network::{Network, Protocol, Snapshots};
use linkcast_rollout::{Ranking, Rhythm, Schedule, Strategy};
use serde_json::json;

use super::{Contacts, Options, spoken, with};
use crate::Watch;

const MAX_STEPS: usize = 1_000_000;
const MAX_CONTACTS: usize = 100_000_000;
const BACKTEST_TARGETS: usize = 500;
const BACKTEST_STARTS: usize = 20;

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
#[derive(Clone, Debug)]
pub struct ForecastOptions {
    /// How far.
    pub horizon: Horizon,
    /// The model; `multiscale` by default, or `sd` where the strategy makes little use of one.
    pub model: Option<String>,
    /// The strategy; `sampled` by default.
    pub strategy: Option<Strategy>,
    /// The contacts per step.
    pub counts: Counts,
    /// The number of trajectories of `sampled`.
    pub members: usize,
    /// The number of ranked pairs for the next step.
    pub top: usize,
    /// Settings of the protocol, such as `window` and `seed`.
    pub settings: Options,
}

/// Forecast contacts, and how the same settings did on the past.
pub struct Forecast<'a> {
    network: &'a Network,
    times: Vec<i64>,
    ensemble: Vec<Snapshots>,
    /// For ranked pairs, the name of their scores and the scores by link.
    scores: Option<(&'static str, Vec<f64>)>,
    /// The backtest, beside the paper's SD; `None` if the data is too short for one.
    pub backtest: Option<Table>,
    /// What the user should know.
    pub notes: Vec<String>,
}

impl Contacts {
    /// Forecasts past the last step.
    pub fn forecast(&self, options: &ForecastOptions, watch: &dyn Watch) -> Result<Forecast<'_>> {
        let ForecastOptions { horizon, strategy, counts, members, top, .. } = options;
        let network = self.data.under(Protocol::PastOnly);
        // Asking for a strategy, counts or members is asking for contacts, even for one step.
        let is_next = *horizon == Horizon::Next
            && *counts == Counts::Forecast
            && strategy.is_none()
            && *members == 1;
        let strategy = strategy.unwrap_or(Strategy::Sampled);
        ensure!(
            strategy != Strategy::Replay || *counts == Counts::Forecast,
            "replay keeps the counts of the steps it replays; leave out --counts"
        );
        let needs_model = is_next || matches!(strategy, Strategy::Ranked | Strategy::Allocated);
        let model =
            options.model.as_deref().unwrap_or(if needs_model { "multiscale" } else { "sd" });
        let settings = with(options.settings.clone(), json!({ "protocol": "past-only" }));
        let seed = settings.get("seed").and_then(|seed| seed.as_u64()).unwrap_or(0);
        ensure!(
            (1..=1000).contains(members) && *top > 0,
            "--members must be from 1 to 1000, and --top at least 1"
        );
        let mut notes = Vec::new();
        let schedule = schedule(network, options, &mut notes)?;
        let mut walk = self.fitted(
            with(settings.clone(), json!({ "models": [model] })),
            network.step_count(),
            watch,
        )?;

        let (ensemble, scores, kind, trial) = if is_next {
            let scores = walk.tendencies(1).to_vec();
            let pairs =
                Snapshots::from_iter([Ranking::new(seed).top(&scores, (*top).min(scores.len()))]);
            let name = if model.parse::<ModelSpec>()?.entry().calibrated {
                "probability"
            } else {
                "score"
            };
            (
                vec![pairs],
                Some((name, scores)),
                "short-term",
                json!({ "models": ["sd", model], "targets": BACKTEST_TARGETS }),
            )
        } else {
            let steps = schedule.counts.len().min(network.step_count() / 4).max(1);
            if steps < schedule.counts.len() {
                notes.push(format!(
                    "the data allows a backtest of only {steps} of the {} steps ahead",
                    schedule.counts.len()
                ));
            }
            let models = match model {
                "sd" => json!([{ "name": "sd", "strategies": ["repeated", strategy] }]),
                _ => json!([{ "name": "sd" }, { "name": model, "strategies": [strategy] }]),
            };
            let trial = json!({ "models": models, "starts": BACKTEST_STARTS, "horizon_steps": steps, "spread": "si" });
            (strategy.predict(&mut walk, &schedule, seed, *members), None, "long-term", trial)
        };
        let backtest = match self.measure(kind, with(settings, trial), watch) {
            Ok(table) => Some(table),
            Err(error) if error.is::<crate::Cancelled>() => return Err(error),
            Err(error) => {
                notes.push(format!("there is no backtest, so the forecast is untested: {error}"));
                None
            }
        };
        Ok(Forecast { network, times: schedule.times, ensemble, scores, backtest, notes })
    }
}

fn schedule(
    network: &Network,
    options: &ForecastOptions,
    notes: &mut Vec<String>,
) -> Result<Schedule> {
    let (clock, resolution) = (network.clock(), network.resolution());
    let (first, last) = (network.times()[0], network.times()[network.step_count() - 1]);
    let rhythm = || Rhythm::before(network, network.step_count());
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
        (_, Horizon::Steps(steps)) => rhythm().take((*steps).min(MAX_STEPS + 1)).collect(),
        (_, Horizon::Time(length)) => {
            let ticks = length.ticks(clock)?.round() as i64;
            ensure!(
                ticks >= resolution,
                "a horizon of {length} is shorter than one step ({}); add a unit, or write a count such as 50steps",
                spoken(resolution, clock)
            );
            rhythm().take_while(|step| step.0 - last <= ticks).take(MAX_STEPS + 1).collect()
        }
    };
    if let Counts::Constant(count) = options.counts {
        schedule.counts.iter_mut().filter(|own| **own > 0).for_each(|own| *own = count);
    }
    ensure!(
        schedule.counts.len() <= MAX_STEPS,
        "the horizon has more than the limit of {MAX_STEPS} steps; shorten it or choose a wider --bin"
    );
    if schedule.counts.iter().any(|&count| count > network.link_count()) {
        notes.push(format!(
            "a step can have at most {} contacts, one per pair seen so far",
            network.link_count()
        ));
    }
    let contacts: usize = schedule
        .counts
        .iter()
        .map(|&count| count.min(network.link_count()) * options.members)
        .sum();
    ensure!(
        contacts <= MAX_CONTACTS,
        "the forecast would have {contacts} contacts, more than the limit of {MAX_CONTACTS}; shorten the horizon"
    );
    if let Some((time, _)) = rhythm().take(MAX_STEPS).find(|step| step.1 > 0).filter(|_| {
        contacts == 0 && !matches!(options.counts, Counts::Listed(_) | Counts::Constant(0))
    }) {
        notes.push(format!(
            "no contacts are expected within the horizon, since that time of day was always empty; the next are expected at {}, {} after the data",
            format_time(time, clock),
            spoken(time - last, clock)
        ));
    }
    if clock.day().is_some_and(|day| last - first < day) && options.horizon != Horizon::Next {
        notes.push(
            "the data covers less than a day, so it cannot tell when nights or other pauses come"
                .into(),
        );
    }
    if options.counts != Counts::Forecast {
        notes.push(
            "the backtest forecasts its own counts, so it understates what true counts would give"
                .into(),
        );
    }
    Ok(schedule)
}

impl Forecast<'_> {
    /// Every forecast file begins with these columns; `gap` counts steps from the end of the data.
    pub const COLUMNS: [&'static str; 4] = ["t", "i", "j", "gap"];

    /// The column names.
    pub fn columns(&self) -> Vec<&'static str> {
        let extra = self
            .scores
            .as_ref()
            .map(|scores| scores.0)
            .or((self.ensemble.len() > 1).then_some("member"));
        Self::COLUMNS.into_iter().chain(extra).collect()
    }

    /// The number of rows.
    pub fn row_count(&self) -> usize {
        self.ensemble.iter().map(Snapshots::contact_count).sum()
    }

    /// The rows, in the user's ids and times: by time and ids or, for ranked pairs, best first.
    pub fn rows(&self) -> impl Iterator<Item = Vec<Value>> {
        let steps = self.ensemble.iter().zip(1_usize..).flat_map(|(own, member)| {
            own.iter().zip(&self.times).zip(1_usize..).map(move |step| (step, member))
        });
        steps.flat_map(move |(((snapshot, &time), gap), member)| {
            let (mut links, time) =
                (snapshot.to_vec(), Value::parse(&format_time(time, self.network.clock())));
            if self.scores.is_none() {
                links.sort_unstable_by_key(|&link| self.network.link_names(link));
            }
            links.into_iter().map(move |link| {
                let [i, j] = self.network.link_names(link).map(Value::from);
                let score = self
                    .scores
                    .as_ref()
                    .map(|scores| Value::from(scores.1[link as usize]).rounded(6));
                [time.clone(), i, j, gap.into()]
                    .into_iter()
                    .chain(score.or((self.ensemble.len() > 1).then(|| member.into())))
                    .collect()
            })
        })
    }

    /// The rows as a table.
    pub fn table(&self) -> Table {
        Table::from_rows(self.columns(), self.rows())
    }

    /// Writes the rows as CSV.
    pub fn write_csv(&self, out: &mut dyn Write) -> std::io::Result<()> {
        Table::stream_csv(out, &self.columns(), self.rows())
    }
}
