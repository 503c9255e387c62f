//! Groups of flags that several commands share, and the ready objects they become.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use linkcast_io::{Binning, Duration, ReadOptions, Source};
use linkcast_suite::own::{Contacts, Options};
use linkcast_suite::{Cache, Override, Workspace};
use serde::Serialize;
use serde_json::json;

use crate::print;

#[derive(Args)]
#[command(next_help_heading = "General")]
pub struct General {
    /// Print results as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Threads to use; results do not depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// The seed of all randomness [default: 0]
    #[arg(long, global = true, value_name = "N")]
    pub seed: Option<u32>,
    /// The folder of cached results, for commands that run specs
    #[arg(long, global = true, value_name = "DIR")]
    pub cache: Option<PathBuf>,
}

impl General {
    pub fn cache(&self, workspace: &Workspace) -> Cache {
        Cache(self.cache.clone().unwrap_or_else(|| workspace.cache.clone()))
    }

    /// The settings that were given by flags, under the names that a spec has for them.
    pub fn options(&self, groups: &[serde_json::Value]) -> Options {
        let all = groups
            .iter()
            .filter_map(|group| group.as_object())
            .flatten()
            .map(|(key, value)| (key.clone(), value.clone()));
        all.chain([("seed".into(), json!(self.seed))]).filter(|entry| !entry.1.is_null()).collect()
    }
}

#[derive(Args)]
pub struct Input {
    /// A contact file: text, Parquet, gzip, zip or tar; `-` is standard input
    pub file: PathBuf,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    steps: Steps,
}

#[derive(Args, Serialize)]
#[command(next_help_heading = "Reading")]
struct Reading {
    /// Roles by position (t,i,j or i,j,_,t or i,j,start,end), or header names for time, i and j
    #[arg(long, value_name = "LIST")]
    columns: Option<String>,
    /// Keep only the rows that meet a condition, such as 'rssi > -80'; repeatable
    #[arg(long = "where", value_name = "CONDITION")]
    #[serde(rename = "where")]
    conditions: Vec<String>,
    /// The unit of numeric times, such as ms [default: s]
    #[arg(long, value_name = "UNIT")]
    time_unit: Option<String>,
    /// The order of day and month in dates such as 01/02/2024
    #[arg(long, value_name = "ORDER", value_parser = ["dmy", "mdy"])]
    date_order: Option<String>,
    /// The decimal mark in times such as 1,020
    #[arg(long, value_name = "MARK", value_parser = ["point", "comma"])]
    decimal: Option<String>,
    /// The encoding of text that is not UTF-8 and has no BOM, such as windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The file to take from an archive
    #[arg(long, value_name = "NAME")]
    member: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Steps")]
struct Steps {
    /// The width of a step: 20s, 5min, or a bare number in the file's units [default: one step per time]
    #[arg(long, value_name = "WIDTH")]
    bin: Option<Duration>,
    /// Start bins at multiples of their width, not at the earliest time
    #[arg(long)]
    align_bins: bool,
    /// Keep the steps that have no contact
    #[arg(long)]
    keep_empty: bool,
}

impl Input {
    pub fn load(&self) -> Result<Contacts> {
        let options: ReadOptions = serde_json::from_value(json!(self.reading))?;
        let Steps { bin, align_bins, keep_empty } = &self.steps;
        let binning = Binning { bin: bin.clone(), aligned: *align_bins, keep_empty: *keep_empty };
        let contacts = Contacts::load(Source::at(self.file.clone())?, options, binning)?;
        contacts.notes.iter().for_each(|note| print::note(format_args!("note: {note}")));
        Ok(contacts)
    }
}

#[derive(Args, Serialize)]
#[command(next_help_heading = "Protocol")]
pub struct Protocol {
    /// What may be known of the future [default: paper]
    #[arg(long, value_name = "NAME", value_parser = ["paper", "past-only"])]
    pub protocol: Option<String>,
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

#[derive(Args, Serialize)]
#[command(next_help_heading = "Protocol")]
pub struct Targets {
    /// The number of evenly spaced steps to predict [default: 1000]
    #[arg(long, value_name = "N")]
    targets: Option<usize>,
    /// Use only the first so many of them
    #[arg(long, value_name = "N")]
    first: Option<usize>,
}

#[derive(Args, Serialize)]
#[command(next_help_heading = "Rollouts")]
pub struct Rollouts {
    /// The number of evenly spaced steps to start from [default: 1000]
    #[arg(long, value_name = "N")]
    starts: Option<usize>,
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
    #[arg(long, value_name = "KIND", num_args = 0..=1, require_equals = true, default_missing_value = "si", value_parser = ["si", "sir"])]
    spread: Option<String>,
    /// The probability that a contact infects [default: 0.1]
    #[arg(long, value_name = "P", requires = "spread", value_parser = share)]
    transmission: Option<f64>,
    /// SIR's mean infectious period [default: 2h]
    #[arg(long, value_name = "TIME", requires = "spread")]
    recovery: Option<Duration>,
    /// Epidemics per start and seed node [default: 200]
    #[arg(long, value_name = "N", requires = "spread")]
    runs: Option<usize>,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or(
        "expected a number from 0 to 1; lengths in steps go to --window-steps and --horizon-steps",
    )
}

#[derive(Args)]
pub struct Changes {
    /// Override a setting (targets=100), a model parameter (sd.tau=[0.1,1]) or any dotted key; repeatable
    #[arg(long = "set", value_name = "KEY=VALUE")]
    overrides: Vec<Override>,
    /// The width of a step, for every data set
    #[arg(long, value_name = "WIDTH")]
    bin: Option<Duration>,
    #[command(flatten)]
    protocol: Protocol,
}

impl Changes {
    /// Every flag that changes the specs, as a `--set`.
    pub fn overrides(&self, general: &General) -> Result<Vec<Override>> {
        let flags = general.options(&[json!(self.protocol), json!({ "bin": self.bin })]);
        let flags = flags
            .iter()
            .map(|(key, value)| format!("{key}={value}").parse().map_err(anyhow::Error::msg));
        flags.chain(self.overrides.iter().cloned().map(Ok)).collect()
    }
}
