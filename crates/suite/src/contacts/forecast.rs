//! Prediction past the end of the data, from the past alone.

use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use linkcast_engine::kinds::{LONG_TERM, SHORT_TERM};
use linkcast_engine::{
    Cancelled, Contender, Data, Reader, Settings, Spread, Viewpoint, Watch, fitted_at, spoken,
};
use linkcast_io::{Duration, format_time};
use linkcast_network::{Network, Protocol, Snapshots};
use linkcast_rollout::{ModelUse, REPEATED, Ranking, Rhythm, SAMPLED, Schedule, Strategy};
use linkcast_spec::Draft;
use linkcast_tables::Cell;

use super::loaded::EXPERIMENT;
use super::{Contacts, Measured};

const MAX_MEMBERS: usize = 1000;
const USUAL_TOP: usize = 100;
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
    /// The number of ranked pairs for the next step; 100 by default.
    pub top: Option<usize>,
    /// Settings of the model's view and of the backtest, such as `window` and `seed`.
    pub settings: Settings,
}

/// Forecast contacts, and how the same settings did on the past.
pub struct Forecast {
    data: Arc<Data>,
    times: Vec<i64>,
    ensemble: Vec<Snapshots>,
    scores: Option<Scores>,
    /// The backtest, beside the paper's SD; `None` if the data is too short for one.
    pub backtest: Option<Measured>,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// The scores behind ranked pairs.
struct Scores {
    column: &'static str,
    by_link: Vec<f64>,
}

impl ForecastOptions {
    /// The strategy, or `None` for the next step's ranked pairs. Refuses what that would ignore.
    fn checked_strategy(&self) -> Result<Option<Strategy>> {
        let Self { horizon, model, strategy, counts, members, top, settings } = self;
        ensure!(
            settings.protocol != Some(Protocol::Paper),
            "a forecast has only the past to go on; leave out --protocol"
        );
        ensure!(
            (1..=MAX_MEMBERS).contains(members) && *top != Some(0),
            "--members must be from 1 to {MAX_MEMBERS}, and --top at least 1"
        );
        // Asking for a strategy, counts or members is asking for contacts, even for one step.
        if *horizon == Horizon::Next
            && *counts == Counts::Forecast
            && strategy.is_none()
            && *members == 1
        {
            return Ok(None);
        }
        let strategy @ Strategy { name, .. } = strategy.unwrap_or(SAMPLED);
        ensure!(
            top.is_none(),
            "--top ranks the pairs of the next step, so it has no effect with a horizon, a strategy, --counts or --members"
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
        Ok(Some(strategy))
    }
}

/// The same model and strategy on the past, after the paper's SD.
fn backtest(
    model: Contender,
    rollout: Option<(Strategy, usize)>,
    given: &Settings,
) -> Result<Draft> {
    let mut contenders = vec![Contender::built_in("sd")?];
    let (kind, mut settings) = match rollout {
        None => (&SHORT_TERM, Settings { targets: Some(BACKTEST_TARGETS), ..Settings::default() }),
        Some((_, steps)) => (
            &LONG_TERM,
            Settings {
                starts: Some(BACKTEST_STARTS),
                horizon_steps: Some(steps),
                spread: Some(Spread::Si),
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

impl Contacts {
    /// Forecasts past the last step.
    pub fn forecast(&self, options: &ForecastOptions, watch: &dyn Watch) -> Result<Forecast> {
        let strategy = options.checked_strategy()?;
        let usual_model =
            if strategy.is_none_or(|strategy| strategy.model_use == ModelUse::Decisive) {
                "multiscale"
            } else {
                "sd"
            };
        let model = options.model.clone().map_or_else(|| Contender::built_in(usual_model), Ok)?;
        let settings = Settings { protocol: Some(Protocol::PastOnly), ..options.settings.clone() };
        let mut reader = Reader::new(&settings)?;
        let (data, viewpoint) = (self.binned(&mut reader)?, Viewpoint::read(&mut reader));
        let (network, mut notes) = (data.under(Protocol::PastOnly), Vec::new());
        let schedule = schedule(network, options, &mut notes)?;
        let tested_steps = schedule.counts.len().min(network.step_count() / 4).max(1);
        if tested_steps < schedule.counts.len() {
            notes.push(format!(
                "the data allows a backtest of only {tested_steps} of the {} steps ahead",
                schedule.counts.len()
            ));
        }
        let trial =
            backtest(model.clone(), strategy.map(|strategy| (strategy, tested_steps)), &settings)?;
        // The backtest reads every setting that the forecast does, so this refuses the idle ones.
        trial.on(EXPERIMENT, self.dataset.clone())?;

        let mut walk = fitted_at(&model.predictor, &viewpoint, &data, network.step_count(), watch)?;
        let (ensemble, scores) = match strategy {
            Some(strategy) => {
                (strategy.predict(&mut walk, &schedule, viewpoint.seed, options.members), None)
            }
            None => {
                let by_link = walk.tendencies(1).to_vec();
                let best = Ranking::new(viewpoint.seed)
                    .top(&by_link, options.top.unwrap_or(USUAL_TOP).min(by_link.len()));
                let is_calibrated =
                    model.predictor.built_in().is_some_and(|model| model.entry().calibrated);
                (
                    vec![Snapshots::from_iter([best])],
                    Some(Scores {
                        column: if is_calibrated { "probability" } else { "score" },
                        by_link,
                    }),
                )
            }
        };
        walk.model().check()?;
        notes.extend(walk.model().notes().iter().map(|note| format!("{}: {note}", model.label)));
        drop(walk);
        let measured = self
            .clone()
            .measure(&trial, None, watch)
            .and_then(|measured| measured.outcome.ensure_complete().map(|()| measured));
        let backtest = match measured {
            Err(error) if error.is::<Cancelled>() => return Err(error),
            other => other
                .map_err(|error| {
                    notes
                        .push(format!("there is no backtest, so the forecast is untested: {error}"))
                })
                .ok(),
        };
        Ok(Forecast { data, times: schedule.times, ensemble, scores, backtest, notes })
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
            rhythm().take_while(|(time, _)| time - last <= ticks).take(MAX_STEPS + 1).collect()
        }
    };
    if let Counts::Constant(count) = options.counts {
        schedule
            .counts
            .iter_mut()
            .filter(|expected| **expected > 0)
            .for_each(|expected| *expected = count);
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
    if let Some((time, _)) = rhythm().take(MAX_STEPS).find(|&(_, count)| count > 0).filter(|_| {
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

impl Forecast {
    /// Every forecast file begins with these columns; `gap` counts steps from the end of the data.
    pub const COLUMNS: [&'static str; 4] = ["t", "i", "j", "gap"];

    /// The column names.
    pub fn columns(&self) -> Vec<&'static str> {
        let extra = self
            .scores
            .as_ref()
            .map(|scores| scores.column)
            .or((self.ensemble.len() > 1).then_some("member"));
        Self::COLUMNS.into_iter().chain(extra).collect()
    }

    /// The number of rows.
    pub fn row_count(&self) -> usize {
        self.ensemble.iter().map(Snapshots::contact_count).sum()
    }

    /// The rows, in the user's ids and times: by time and ids or, for ranked pairs, best first.
    pub fn rows(&self) -> impl Iterator<Item = Vec<Cell>> {
        let steps = (0..self.ensemble.len())
            .flat_map(|member| (0..self.times.len()).map(move |step| (member, step)));
        steps.flat_map(|(member, step)| self.rows_at(member, step))
    }

    fn rows_at(&self, member: usize, step: usize) -> impl Iterator<Item = Vec<Cell>> {
        let (network, mut links) =
            (self.data.under(Protocol::PastOnly), self.ensemble[member].get(step).to_vec());
        if self.scores.is_none() {
            links.sort_unstable_by_key(|&link| network.link_names(link));
        }
        let time = Cell::parse(&format_time(self.times[step], network.clock()));
        links.into_iter().map(move |link| {
            let [i, j] = network.link_names(link).map(Cell::from);
            let score = self
                .scores
                .as_ref()
                .map(|scores| Cell::from(scores.by_link[link as usize]).rounded(6));
            let extra = score.or((self.ensemble.len() > 1).then(|| (member + 1).into()));
            [time.clone(), i, j, (step + 1).into()].into_iter().chain(extra).collect()
        })
    }
}
