//! The commands and their flags. Help and shell completions are generated from these types.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use linkcast_engine::kinds::Breakdown;
use linkcast_rollout::Strategy;
use linkcast_spec::Override;
use linkcast_suite::contacts::Horizon;

use crate::flags::{Changes, Drawing, General, Input, ProtocolFlags, Rollouts, Targets, word};

/// Predict temporal contact networks from their memory
#[derive(Parser)]
#[command(name = "linkcast", version, allow_negative_numbers = true)]
#[command(after_help = "Example:\n  linkcast analyze contacts.csv --out study")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub general: General,
}

#[derive(Subcommand)]
pub enum Command {
    /// Report how a contact file is read: its size, its gaps, and where every row went
    #[command(
        after_help = "Example:\n  linkcast inspect contacts.csv --where 'rssi > -80' --bin 5min"
    )]
    Inspect(Input),
    /// Study a contact file: memory, models, long-term accuracy, figures and a report
    #[command(after_help = "Example:\n  linkcast analyze contacts.csv --out study")]
    Analyze(Analyze),
    /// Predict contacts past the end of a file, with a backtest
    #[command(
        after_help = "Examples:\n  linkcast forecast contacts.csv\n  linkcast forecast contacts.csv --horizon 1d --members 20 --out tomorrow.csv\n  linkcast forecast contacts.csv --horizon 4h --pairs --person p07"
    )]
    Forecast(Forecast),
    /// Measure autocorrelation and Jaccard similarity against lag
    #[command(after_help = "Example:\n  linkcast memory contacts.csv --max-lag 100")]
    Memory(Memory),
    /// Score models one step ahead
    #[command(
        after_help = "Example:\n  linkcast evaluate contacts.csv --model sd --model lasso:alpha=1e-3"
    )]
    Evaluate(Evaluate),
    /// Score models and strategies over a long horizon
    #[command(
        after_help = "Example:\n  linkcast rollout contacts.csv --strategy repeated --strategy sampled --starts 100 --spread"
    )]
    Rollout(Rollout),
    /// Score an outside model's predictions, paired against SD
    #[command(
        after_help = "Examples:\n  linkcast score contacts.csv --targets 100 --export to_fill.csv\n  linkcast score contacts.csv --targets 100 --predictions filled.csv"
    )]
    Score(Score),
    /// Regenerate every table and figure of the paper
    #[command(
        after_help = "Examples:\n  linkcast reproduce --quick\n  linkcast reproduce --only fig07 --width-mm 85 --format pdf"
    )]
    Reproduce(Reproduce),
    /// Run specs, and write their tables, figures and report
    #[command(
        after_help = "Example:\n  linkcast run experiments/ablations/window.toml --set datasets=Hospital"
    )]
    Run(Run),
    /// Redraw the figures and report of a results folder from its tables
    #[command(after_help = "Example:\n  linkcast figures --out results --format pdf,png,tex")]
    Figures(Figures),
    /// Compute specs afresh and compare with stored results
    #[command(
        after_help = "Example:\n  linkcast verify experiments/ablations --against results/ablations"
    )]
    Verify(Verify),
    /// Show what differs between two results folders, with paired intervals
    #[command(after_help = "Example:\n  linkcast compare results out/reproduce")]
    Compare {
        /// The folder to start from
        a: PathBuf,
        /// The folder whose changes are shown
        b: PathBuf,
        /// The most changes to print; --json has them all
        #[arg(long, value_name = "N", default_value_t = 40, conflicts_with = "json")]
        top: usize,
    },
    /// Run single tasks of specs into the cache, as a cluster job does
    #[command(
        after_help = "Example:\n  linkcast run sweep.toml --dry-run\n  linkcast task sweep.toml --id t3f09c1d2e4b5a678"
    )]
    Task(Task),
    /// Show where the cache is and how large, or prune it
    #[command(after_help = "Example:\n  linkcast cache --prune 30d")]
    Cache(CacheFlags),
    /// List the models with their parameters, the strategies and the measures
    #[command(after_help = "Example:\n  linkcast models --json")]
    Models,
    /// Write the built-in specs and the data catalog to a folder, for editing
    #[command(after_help = "Example:\n  linkcast init my-study")]
    Init {
        /// The folder, which gets a subfolder `experiments`
        #[arg(default_value = ".")]
        folder: PathBuf,
    },
    /// Print the JSON Schema of specs
    #[command(after_help = "Example:\n  linkcast schema > spec.schema.json")]
    Schema,
    /// Print a shell completion script
    #[command(after_help = "Example:\n  source <(linkcast completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct CacheFlags {
    /// Remove the results that have not been used for this long
    #[arg(long, value_name = "AGE", num_args = 0..=1, default_missing_value = "30d", conflicts_with = "clear")]
    pub prune: Option<linkcast_io::Duration>,
    /// Remove all results
    #[arg(long)]
    pub clear: bool,
}

#[derive(Args)]
pub struct Analyze {
    /// For who mixes with whom: the columns with the groups of i and of j (role_i,role_j or '$4,$5'), or a file of ids and groups
    #[arg(long, value_name = "COLUMNS|FILE")]
    pub groups: Option<String>,
    /// The folder for the report, its tables and figures, and the spec
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Override a key of the spec, as for `run`; repeatable
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub overrides: Vec<Override>,
    #[command(flatten)]
    pub input: Input,
    #[command(flatten)]
    pub protocol: ProtocolFlags,
    #[command(flatten)]
    pub targets: Targets,
}

#[derive(Args)]
pub struct Forecast {
    /// How far: a time such as 1h, a count such as 50steps, or `next` for ranked pairs
    #[arg(long, default_value = "next")]
    pub horizon: Horizon,
    /// The CSV file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Replace that file even if it is not an earlier, unedited forecast
    #[arg(long)]
    pub force: bool,
    /// A model, which forecasts step by step [default: multiscale, where a strategy needs one]
    #[arg(long)]
    pub model: Option<String>,
    /// sampled for realistic contacts, ranked for each step's likeliest, allocated for totals per pair [default: sampled]
    #[arg(long)]
    pub strategy: Option<Strategy>,
    /// Contacts per step: one number, or a list with one for each step [default: forecast]
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    pub counts: Vec<usize>,
    /// Trajectories of the sampled strategy
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub members: usize,
    /// Give each pair's probability of meeting within the horizon, in place of contacts
    #[arg(long)]
    pub pairs: bool,
    /// Only this person's pairs
    #[arg(long, value_name = "ID")]
    pub person: Option<String>,
    /// Backtest from this moment alone, written as the data's times are
    #[arg(long, value_name = "TIME")]
    pub cut: Option<String>,
    /// Skip the backtest
    #[arg(long)]
    pub no_backtest: bool,
    /// The number of pairs to list [default: 100 for the next step; all with --pairs]
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,
    #[command(flatten)]
    pub input: Input,
    #[command(flatten)]
    pub protocol: ProtocolFlags,
}

#[derive(Args)]
pub struct Memory {
    /// The longest lag, in steps
    #[arg(long, value_name = "N", default_value_t = 1000)]
    pub max_lag: usize,
    /// List every lag, not only log-spaced ones
    #[arg(long)]
    pub all_lags: bool,
    /// Shuffle the steps first, as a null model
    #[arg(long)]
    pub shuffled: bool,
    #[command(flatten)]
    pub input: Input,
}

#[derive(Args)]
pub struct Evaluate {
    /// A model such as sd, lasso:alpha=1e-3 or mine.py:PowerLaw; repeatable. Gains are paired against the first
    #[arg(long = "model", value_name = "MODEL", default_value = "sd")]
    pub models: Vec<String>,
    /// Split the accuracy by target, by kind of contact or by hour of the day
    #[arg(long, value_name = "WHAT", value_parser = word::<Breakdown>(&["target", "kind", "hour"]))]
    pub by: Option<Breakdown>,
    #[command(flatten)]
    pub input: Input,
    #[command(flatten)]
    pub protocol: ProtocolFlags,
    #[command(flatten)]
    pub targets: Targets,
}

#[derive(Args)]
pub struct Rollout {
    /// A model; repeatable
    #[arg(long = "model", value_name = "MODEL", default_value = "sd")]
    pub models: Vec<String>,
    /// repeated, recursive, ranked, allocated, sampled or replay; repeatable
    #[arg(long = "strategy", value_name = "STRATEGY", default_value = "repeated")]
    pub strategies: Vec<Strategy>,
    #[command(flatten)]
    pub input: Input,
    #[command(flatten)]
    pub protocol: ProtocolFlags,
    #[command(flatten)]
    pub rollouts: Rollouts,
}

#[derive(Args)]
pub struct Score {
    /// A file of `t i j score` rows
    #[arg(
        long,
        value_name = "FILE",
        required_unless_present = "export",
        conflicts_with = "export"
    )]
    pub predictions: Option<PathBuf>,
    /// Write the targets and candidates as CSV, for a model to fill in; `-` is standard output
    #[arg(long, value_name = "FILE")]
    pub export: Option<PathBuf>,
    /// Replace the export if it exists
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub input: Input,
    #[command(flatten)]
    pub protocol: ProtocolFlags,
    #[command(flatten)]
    pub targets: Targets,
}

#[derive(Args)]
pub struct Destination {
    /// The folder for tables, figures and the report
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// List the tasks and which are cached, and compute nothing
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(Args)]
pub struct Reproduce {
    /// Take few targets and a fixed Lasso penalty, and write to out/quick instead of results
    #[arg(long)]
    pub quick: bool,
    #[command(flatten)]
    pub destination: Destination,
    #[command(flatten)]
    pub changes: Changes,
    #[command(flatten)]
    pub drawing: Drawing,
}

#[derive(Args)]
pub struct Run {
    /// Spec files, or folders of them; the results go to out/NAME by default
    #[arg(required = true, value_name = "SPEC")]
    pub specs: Vec<PathBuf>,
    #[command(flatten)]
    pub destination: Destination,
    #[command(flatten)]
    pub changes: Changes,
    #[command(flatten)]
    pub drawing: Drawing,
}

#[derive(Args)]
pub struct Figures {
    /// The results folder
    #[arg(long, value_name = "DIR", default_value = "results")]
    pub out: PathBuf,
    #[command(flatten)]
    pub drawing: Drawing,
}

#[derive(Args)]
pub struct Verify {
    /// Spec files, or folders of them. No cache is used unless --cache names one
    #[arg(value_name = "SPEC", default_value = "experiments/paper")]
    pub specs: Vec<PathBuf>,
    /// The results folder to compare with
    #[arg(long, value_name = "DIR", default_value = "results")]
    pub against: PathBuf,
    #[command(flatten)]
    pub changes: Changes,
}

#[derive(Args)]
pub struct Task {
    /// Spec files, or folders of them
    #[arg(required = true, value_name = "SPEC")]
    pub specs: Vec<PathBuf>,
    /// Ids from `run --dry-run`
    #[arg(long = "id", value_name = "ID,...", required = true, value_delimiter = ',')]
    pub ids: Vec<String>,
    #[command(flatten)]
    pub changes: Changes,
}
