use anyhow::{Result, ensure};
use linkcast_io::{Binning, Duration};
use linkcast_models::Area;
use linkcast_network::Protocol;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Kind;

/// The settings that turn times into steps.
pub const BINNING: [&str; 3] = ["bin", "align_bins", "keep_empty"];
const PROTOCOL: [&str; 6] =
    ["seed", "protocol", "window", "window_steps", "evaluate_from", "first"];

/// The protocol of an experiment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The seed of all randomness.
    pub seed: u64,
    /// The width of a step. Without one, each distinct time is a step.
    pub bin: Option<Duration>,
    /// Whether bins start at multiples of their width instead of at the earliest time.
    pub align_bins: Option<bool>,
    /// Whether steps without contacts are kept.
    pub keep_empty: Option<bool>,
    /// What may be known of the future.
    #[schemars(with = "String", extend("enum" = ["paper", "past-only"]))]
    pub protocol: Protocol,
    /// L, the steps that a model sees, as a share of T.
    pub window: f64,
    /// L in steps, in place of `window`.
    pub window_steps: Option<usize>,
    /// Where targets and starts begin, as a share of T.
    pub evaluate_from: f64,
    /// The number of evenly spaced steps to predict.
    pub targets: usize,
    /// Use only the first so many targets or starts.
    pub first: Option<usize>,
    /// How AUPR is taken.
    #[schemars(with = "String", extend("enum" = ["average-precision", "trapezoid"]))]
    pub area: Area,
    /// The number of evenly spaced steps that rollouts start from.
    pub starts: usize,
    /// L*, the length of a rollout, as a share of T.
    pub horizon: f64,
    /// L* in steps, in place of `horizon`.
    pub horizon_steps: Option<usize>,
    /// The number of trajectories of the `sampled` strategy.
    pub members: usize,
    /// The epidemic to run on real and predicted contacts.
    pub spread: Spread,
    /// The probability that a contact infects.
    pub transmission: f64,
    /// SIR's mean infectious period, in clock time.
    pub recovery: Duration,
    /// Epidemics per start and seed node.
    pub runs: usize,
    /// The longest lag of the memory curves.
    pub max_lag: usize,
    /// Whether to list every lag instead of log-spaced ones.
    pub all_lags: bool,
    /// Whether to shuffle the steps, as a null model of memory.
    pub shuffled: bool,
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

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 0,
            bin: None,
            align_bins: None,
            keep_empty: None,
            protocol: Protocol::Paper,
            window: 0.5,
            window_steps: None,
            evaluate_from: 0.5,
            targets: 1000,
            first: None,
            area: Area::AveragePrecision,
            starts: 1000,
            horizon: 0.1,
            horizon_steps: None,
            members: 10,
            spread: Spread::None,
            transmission: 0.1,
            recovery: "2h".parse().expect("a valid duration"),
            runs: 200,
            max_lag: 1000,
            all_lags: false,
            shuffled: false,
        }
    }
}

impl Settings {
    /// Whether there is a setting of this name.
    pub fn has(key: &str) -> bool {
        serde_json::to_value(Self::default()).is_ok_and(|all| all.get(key).is_some())
    }

    /// Whether a setting can change the result of this kind of experiment.
    pub fn matters(key: &str, kind: Kind) -> bool {
        let own: &[&str] = match kind {
            Kind::ShortTerm => &["targets", "area"],
            Kind::LongTerm => &[
                "starts",
                "horizon",
                "horizon_steps",
                "members",
                "spread",
                "transmission",
                "recovery",
                "runs",
            ],
            Kind::Memory => &["seed", "max_lag", "all_lags", "shuffled"],
            Kind::Describe | Kind::Ego => &[],
        };
        let has_models = matches!(kind, Kind::ShortTerm | Kind::LongTerm);
        own.contains(&key) || BINNING.contains(&key) || (has_models && PROTOCOL.contains(&key))
    }

    /// Refuses values out of range.
    pub fn check(&self) -> Result<()> {
        for (key, share) in [
            ("window", self.window),
            ("evaluate_from", self.evaluate_from),
            ("horizon", self.horizon),
        ] {
            ensure!(
                share > 0.0 && share < 1.0,
                "`{key}` is a share of all steps, so it must lie between 0 and 1, not {share}"
            );
        }
        ensure!(
            (0.0..=1.0).contains(&self.transmission),
            "`transmission` is a probability, not {}",
            self.transmission
        );
        let counts = [
            ("window_steps", self.window_steps, usize::MAX),
            ("horizon_steps", self.horizon_steps, usize::MAX),
            ("first", self.first, usize::MAX),
            ("targets", Some(self.targets), usize::MAX),
            ("starts", Some(self.starts), usize::MAX),
            ("max_lag", Some(self.max_lag), 100_000),
            ("members", Some(self.members), 1000),
            ("runs", Some(self.runs), 100_000),
        ];
        for (key, count, limit) in counts {
            ensure!(count != Some(0), "`{key}` must be at least 1");
            ensure!(count <= Some(limit), "`{key}` can be at most {limit}");
        }
        Ok(())
    }

    /// The binning that these settings ask for, on top of a data set's own.
    pub fn binning(&self, own: &Binning) -> Binning {
        Binning {
            bin: self.bin.clone().or_else(|| own.bin.clone()),
            aligned: self.align_bins.unwrap_or(own.aligned),
            keep_empty: self.keep_empty.unwrap_or(own.keep_empty),
        }
    }
}
