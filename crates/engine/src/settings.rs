//! The settings that a spec, a flag or a keyword can give.
//!
//! A kind of experiment gets at them only through a [`Reader`], which notes what it reads. Whatever
//! was given and not read would have no effect, and the caller refuses it.

use anyhow::{Result, ensure};
use linkcast_io::{Binning, Duration};
use linkcast_models::Area;
use linkcast_network::Protocol;
use linkcast_tables::{Cell, Key};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::measures::RankingMeasure;

/// Declares each setting once: its name, its type, its default if it has one, and what it needs in
/// order to take effect.
macro_rules! settings {
    ($($(#[$about:meta])* $name:ident: $type:ty $(= $default:expr)?, needs $needs:literal;)*) => {
        /// Settings as they were given; `None` where one was not.
        #[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        pub struct Settings {
            $($(#[$about])* pub $name: Option<$type>,)*
        }

        impl Settings {
            /// The names of all settings.
            pub const NAMES: &[&str] = &[$(stringify!($name)),*];

            /// Every setting that has a default, at that default.
            pub fn defaults() -> Self {
                let mut defaults = Self::default();
                $($(defaults.$name = Some($default);)?)*
                defaults
            }

            /// What a setting needs in order to take effect.
            pub fn needs(name: &str) -> Option<&'static str> {
                match name {
                    $(stringify!($name) => Some($needs),)*
                    _ => None,
                }
            }

            /// Those that are given, as the keys of a table.
            pub fn keys(&self) -> Vec<Key> {
                let all = [$(self.$name.as_ref().map(|value| Key::new(stringify!($name), value.cell()))),*];
                all.into_iter().flatten().collect()
            }

            /// Takes over those that `other` gives.
            pub fn overlay(&mut self, other: &Self) {
                $(self.$name = other.$name.clone().or(self.$name.take());)*
            }
        }

        impl Reader<'_> {
            $(settings!(@read $name: $type $(= $default)?);)*
        }
    };
    (@read $name:ident: $type:ty = $default:expr) => {
        #[doc = concat!("Reads `", stringify!($name), "`, or its default.")]
        pub fn $name(&mut self) -> $type {
            self.used.$name.insert(self.given.$name.clone().unwrap_or_else(|| $default)).clone()
        }
    };
    (@read $name:ident: $type:ty) => {
        #[doc = concat!("Reads `", stringify!($name), "`, if it is given.")]
        pub fn $name(&mut self) -> Option<$type> {
            self.used.$name.clone_from(&self.given.$name);
            self.given.$name.clone()
        }
    };
}

settings! {
    /// The seed of all randomness.
    seed: u64 = 0, needs "an experiment on models or on memory";
    /// The width of a step. Without one, each distinct time is a step.
    bin: Duration, needs "a data set";
    /// Whether bins start at multiples of their width instead of at the earliest time.
    align_bins: bool, needs "a `bin`";
    /// Whether steps without contacts are kept.
    keep_empty: bool, needs "a data set";
    /// What may be known of the future.
    #[schemars(with = "String", extend("enum" = ["paper", "past-only"]))]
    protocol: Protocol = Protocol::Paper, needs "an experiment on models";
    /// L, the steps that a model sees, as a share of T.
    window: f64 = 0.5, needs "an experiment on models, and no `window_steps`";
    /// L in steps, in place of `window`.
    window_steps: usize, needs "an experiment on models";
    /// Where targets and starts begin, as a share of T.
    evaluate_from: f64 = 0.5, needs "a short-term or long-term experiment";
    /// The number of evenly spaced steps to predict.
    targets: usize = 1000, needs "a short-term experiment";
    /// Use only the first so many targets or starts.
    first: usize, needs "a short-term or long-term experiment";
    /// How AUPR is taken.
    #[schemars(with = "String", extend("enum" = ["average-precision", "trapezoid"]))]
    area: Area = Area::AveragePrecision, needs "a short-term experiment";
    /// Short-term measures to take besides AUPR. This list is not a sweep.
    measures: Vec<RankingMeasure>, needs "a short-term experiment";
    /// The number of best scores that `precision_at_k` looks at.
    k: usize = 10, needs "`precision_at_k` among the `measures`";
    /// The number of evenly spaced steps that rollouts start from.
    starts: usize = 1000, needs "a long-term experiment";
    /// L*, the length of a rollout, as a share of T.
    horizon: f64 = 0.1, needs "a long-term experiment, and no `horizon_steps`";
    /// L* in steps, in place of `horizon`.
    horizon_steps: usize, needs "a long-term experiment";
    /// The number of trajectories of the `sampled` strategy.
    members: usize = 10, needs "the `sampled` strategy, or a backtest";
    /// The epidemic to run on real and predicted contacts.
    spread: Spread = Spread::None, needs "a long-term experiment";
    /// The probability that a contact infects.
    transmission: f64 = 0.1, needs "a `spread` of `si` or `sir`, or a backtest";
    /// SIR's mean infectious period, in clock time.
    recovery: Duration = "2h".parse().expect("a valid duration"), needs "a `spread` of `sir`";
    /// Epidemics per start and seed node.
    runs: usize = 200, needs "a `spread` of `si` or `sir`";
    /// How far a backtest forecasts, in clock time.
    ahead: Duration = "1d".parse().expect("a valid duration"), needs "a backtest";
    /// The most moments from which it does so.
    cuts: usize = 4, needs "a backtest, and no `cut`";
    /// The share of a usual day's contacts that has passed at each of them. Without it they are at the time of day at which the data ends.
    day_share: f64, needs "a backtest, and no `cut`";
    /// One such moment, written as the data's times are.
    cut: Cell, needs "a backtest";
    /// The contacts in each busy step of a backtest's models, in place of the calendar's.
    count: usize, needs "a backtest with `models`";
    /// The longest lag of the memory curves.
    max_lag: usize = 1000, needs "an experiment on memory";
    /// Whether to list every lag instead of log-spaced ones.
    all_lags: bool = false, needs "an experiment on memory";
    /// Whether to shuffle the steps, as a null model of memory.
    shuffled: bool = false, needs "an experiment on memory";
}

/// A spreading process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Spread {
    /// No epidemic.
    None,
    /// The infected stay infectious.
    Si,
    /// The infected recover.
    Sir,
}

impl Settings {
    /// The settings whose one value is a list.
    pub const LISTS: &[&str] = &["measures"];

    /// The setting that says the same thing in another unit, if there is one.
    pub fn rival(name: &str) -> Option<&'static str> {
        let pairs = [["window", "window_steps"], ["horizon", "horizon_steps"]];
        pairs
            .into_iter()
            .find_map(|[a, b]| [(a, b), (b, a)].into_iter().find(|pair| pair.0 == name))
            .map(|pair| pair.1)
    }

    /// Whether the setting of this name is given.
    pub fn has(&self, name: &str) -> bool {
        self.keys().iter().any(|key| key.name == name)
    }

    /// Why a setting that nothing read is refused.
    pub fn why_idle(name: &str) -> String {
        format!(
            "`{name}` has no effect here; it needs {}",
            Self::needs(name).unwrap_or("another name")
        )
    }

    /// Refuses values out of range.
    pub fn check(&self) -> Result<()> {
        let shares = [
            ("window", self.window),
            ("evaluate_from", self.evaluate_from),
            ("horizon", self.horizon),
        ];
        for (key, share) in shares.into_iter().filter_map(|(key, share)| Some((key, share?))) {
            ensure!(
                share > 0.0 && share < 1.0,
                "`{key}` is a share of all steps, so it must lie between 0 and 1, not {share}"
            );
        }
        if let Some(share) = self.day_share {
            ensure!(
                (0.0..1.0).contains(&share),
                "`day_share` must be at least 0 and below 1, not {share}"
            );
        }
        if let Some(chance) = self.transmission {
            ensure!((0.0..=1.0).contains(&chance), "`transmission` is a probability, not {chance}");
        }
        let counts = [
            ("window_steps", self.window_steps, usize::MAX),
            ("horizon_steps", self.horizon_steps, usize::MAX),
            ("first", self.first, usize::MAX),
            ("targets", self.targets, usize::MAX),
            ("starts", self.starts, usize::MAX),
            ("k", self.k, usize::MAX),
            ("cuts", self.cuts, 56),
            ("max_lag", self.max_lag, 100_000),
            ("members", self.members, 1000),
            ("runs", self.runs, 100_000),
        ];
        for (key, count, limit) in counts {
            ensure!(count != Some(0), "`{key}` must be at least 1");
            ensure!(count <= Some(limit), "`{key}` can be at most {limit}");
        }
        Ok(())
    }
}

/// Hands out settings, and notes which were read.
pub struct Reader<'a> {
    given: &'a Settings,
    used: Settings,
}

impl<'a> Reader<'a> {
    /// Begins to read, unless a value is out of range.
    pub fn new(given: &'a Settings) -> Result<Self> {
        given.check()?;
        Ok(Self { given, used: Settings::default() })
    }

    /// Reads the binning, on top of a data set's own.
    pub fn binning(&mut self, usual: &Binning) -> Binning {
        let bin = self.bin().or_else(|| usual.bin.clone());
        let aligned = bin.as_ref().and_then(|_| self.align_bins()).unwrap_or(usual.aligned);
        Binning { bin, aligned, keep_empty: self.keep_empty().unwrap_or(usual.keep_empty) }
    }

    /// The settings that were read, with the defaults that were taken.
    pub fn into_used(self) -> Settings {
        self.used
    }

    /// Ends the reading, and refuses a setting that was given and not read.
    pub fn finish(self) -> Result<()> {
        for Key { name, .. } in self.given.keys() {
            ensure!(self.used.has(&name), Settings::why_idle(&name));
        }
        Ok(())
    }
}

/// A setting's value as a table shows it.
trait ToCell {
    fn cell(&self) -> Cell;
}

macro_rules! to_cell {
    ($($type:ty => |$value:ident| $cell:expr;)*) => {
        $(impl ToCell for $type {
            fn cell(&self) -> Cell {
                let $value = self;
                $cell.into()
            }
        })*
    };
}

to_cell! {
    Cell => |cell| cell.clone();
    bool => |flag| *flag;
    f64 => |number| *number;
    usize => |count| *count;
    u64 => |seed| Cell::parse(&seed.to_string());
    Duration => |length| Cell::parse(&length.to_string());
    Protocol => |protocol| protocol.name();
    Area => |area| area.name();
    Spread => |spread| format!("{spread:?}").to_lowercase();
    Vec<RankingMeasure> => |all| all.iter().map(|each| &*each.measure.name).collect::<Vec<_>>().join(",");
}
