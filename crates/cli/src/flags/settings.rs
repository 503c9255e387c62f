//! The flags that stand for settings of an experiment.

use clap::Args;
use linkcast_engine::measures::RankingMeasure;
use linkcast_engine::{Settings, Spread};
use linkcast_io::Duration;
use linkcast_models::Area;
use linkcast_network::Protocol;

use super::word;

#[derive(Args)]
#[command(next_help_heading = "Protocol")]
pub struct ProtocolFlags {
    /// What may be known of the future [default: paper; a forecast is always past-only]
    #[arg(long, value_name = "NAME", value_parser = word::<Protocol>(&["paper", "past-only"]))]
    protocol: Option<Protocol>,
    /// The steps that a model sees, as a share of all steps [default: 0.5]
    #[arg(long, value_name = "SHARE", conflicts_with = "window_steps", value_parser = share)]
    window: Option<f64>,
    /// The same, in steps
    #[arg(long, value_name = "N")]
    window_steps: Option<usize>,
    /// Where the steps to predict begin, as a share of all steps [default: 0.5]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    evaluate_from: Option<f64>,
}

impl ProtocolFlags {
    pub fn settings(&self) -> Settings {
        let Self { protocol, window, window_steps, evaluate_from } = *self;
        Settings { protocol, window, window_steps, evaluate_from, ..Settings::default() }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Protocol")]
pub struct Targets {
    /// The number of evenly spaced steps to predict [default: 1000]
    #[arg(long, value_name = "N")]
    targets: Option<usize>,
    /// Use only the first so many of them
    #[arg(long, value_name = "N")]
    first: Option<usize>,
    /// A measure to take besides AUPR: auroc, mrr or precision_at_k; repeatable
    #[arg(long = "measure", value_name = "NAME", value_delimiter = ',')]
    measures: Vec<RankingMeasure>,
    /// The number of best scores that precision_at_k looks at [default: 10]
    #[arg(long, value_name = "N")]
    k: Option<usize>,
    /// How AUPR is taken [default: average-precision]
    #[arg(long, value_name = "RULE", value_parser = word::<Area>(&["average-precision", "trapezoid"]))]
    area: Option<Area>,
}

impl Targets {
    pub fn settings(&self) -> Settings {
        let Self { targets, first, ref measures, k, area } = *self;
        let measures = Some(measures.clone()).filter(|measures| !measures.is_empty());
        Settings { targets, first, measures, k, area, ..Settings::default() }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Rollouts")]
pub struct Rollouts {
    /// The number of evenly spaced steps to start from [default: 1000]
    #[arg(long, value_name = "N")]
    starts: Option<usize>,
    /// Use only the first so many of them
    #[arg(long, value_name = "N")]
    first: Option<usize>,
    /// The length of a rollout, as a share of all steps [default: 0.1]
    #[arg(long, value_name = "SHARE", conflicts_with = "horizon_steps", value_parser = share)]
    horizon: Option<f64>,
    /// The same, in steps
    #[arg(long, value_name = "N")]
    horizon_steps: Option<usize>,
    /// Trajectories of the sampled strategy [default: 10]
    #[arg(long, value_name = "N")]
    members: Option<usize>,
    /// Also compare epidemics on the real and the predicted contacts: SI, or --spread=sir
    #[arg(long, value_name = "KIND", num_args = 0..=1, require_equals = true, default_missing_value = "si", value_parser = word::<Spread>(&["si", "sir"]))]
    spread: Option<Spread>,
    /// The probability that a contact infects [default: 0.1]
    #[arg(long, value_name = "P", value_parser = share)]
    transmission: Option<f64>,
    /// SIR's mean infectious period [default: 2h]
    #[arg(long, value_name = "TIME")]
    recovery: Option<Duration>,
    /// Epidemics per start and seed node [default: 200]
    #[arg(long, value_name = "N")]
    runs: Option<usize>,
}

impl Rollouts {
    pub fn settings(&self) -> Settings {
        let Self {
            starts,
            first,
            horizon,
            horizon_steps,
            members,
            spread,
            transmission,
            ref recovery,
            runs,
        } = *self;
        Settings {
            starts,
            first,
            horizon,
            horizon_steps,
            members,
            spread,
            transmission,
            recovery: recovery.clone(),
            runs,
            ..Settings::default()
        }
    }
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or(
        "expected a number from 0 to 1; lengths in steps go to --window-steps and --horizon-steps",
    )
}
