//! Groups of flags that several commands share, and the ready objects they become.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use linkcast_engine::measures::RankingMeasure;
use linkcast_engine::{Cache, Contender, Settings, Spread};
use linkcast_figures::{Format, Look};
use linkcast_io::{Binning, DateOrder, DecimalMark, Duration, ReadOptions};
use linkcast_models::Area;
use linkcast_network::Protocol;
use linkcast_spec::{LoadPython, Override, Resources};
use linkcast_suite::Workspace;
use linkcast_suite::contacts::Contacts;
use serde::de::{DeserializeOwned, IntoDeserializer};

use crate::print;
use crate::progress::Progress;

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
    #[arg(skip)]
    pub python: Option<LoadPython>,
}

impl General {
    pub fn workspace(&self) -> Result<Workspace> {
        let mut workspace = Workspace::find()?;
        workspace.resources.python = self.python;
        Ok(workspace)
    }

    pub fn contender(&self, typed: &str) -> Result<Contender> {
        linkcast_spec::contender(typed, &Resources { python: self.python, ..Resources::default() })
    }

    pub fn cache(&self, workspace: &Workspace) -> Cache {
        Cache(self.cache.clone().unwrap_or_else(|| workspace.cache.clone()))
    }

    /// The settings that these groups of flags give, with the seed.
    pub fn settings(&self, groups: &[Settings]) -> Settings {
        let mut settings = Settings { seed: self.seed.map(u64::from), ..Settings::default() };
        groups.iter().for_each(|group| settings.overlay(group));
        settings
    }
}

/// Takes one of these words, as the value that a spec means by it.
pub fn word<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    words: &'static [&'static str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(words).try_map(|word| {
        T::deserialize(word.into_deserializer()).map_err(|error: serde::de::value::Error| error)
    })
}

#[derive(Args)]
pub struct Input {
    /// A contact file (text, Parquet, gzip, zip or tar), `-` for standard input, or a name from the catalog such as Hospital
    pub file: PathBuf,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    steps: Steps,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Reading")]
struct Reading {
    /// Roles by position (t,i,j or i,j,_,t or i,j,start,end), or header names for time, i and j
    #[arg(long, value_name = "LIST")]
    columns: Option<String>,
    /// Keep only the rows that meet a condition, such as 'rssi > -80'; repeatable
    #[arg(long = "where", value_name = "CONDITION")]
    conditions: Vec<String>,
    /// The unit of numeric times, such as ms [default: s]
    #[arg(long, value_name = "UNIT")]
    time_unit: Option<String>,
    /// The order of day and month in dates such as 01/02/2024
    #[arg(long, value_name = "ORDER", value_parser = word::<DateOrder>(&["dmy", "mdy", "ymd"]))]
    date_order: Option<DateOrder>,
    /// The decimal mark in times such as 1,020
    #[arg(long, value_name = "MARK", value_parser = word::<DecimalMark>(&["point", "comma"]))]
    decimal: Option<DecimalMark>,
    /// The encoding of text that is not UTF-8 and has no BOM, such as windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// What separates the fields: a punctuation mark, tab or blank [default: from the file]
    #[arg(long, value_name = "MARK")]
    delimiter: Option<String>,
    /// An interval's end is its last active step, as in EpiModel, and not the first one apart
    #[arg(long)]
    closed_ends: bool,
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
        self.load_with_groups(None)
    }

    pub fn load_with_groups(&self, groups: Option<&str>) -> Result<Contacts> {
        let Reading {
            columns,
            conditions,
            time_unit,
            date_order,
            decimal,
            encoding,
            delimiter,
            closed_ends,
            member,
        } = self.reading.clone();
        let options = ReadOptions {
            columns,
            conditions,
            time_unit,
            date_order,
            decimal,
            encoding,
            delimiter,
            closed_ends,
            member,
            ..ReadOptions::default()
        }
        .with_groups(groups);
        let Steps { bin, align_bins, keep_empty } = &self.steps;
        let binning = Binning { bin: bin.clone(), aligned: *align_bins, keep_empty: *keep_empty };
        let contacts = Contacts::open(self.file.clone(), options, binning, &Progress::new())?;
        contacts.notes.iter().for_each(|note| print::note(format_args!("note: {note}")));
        Ok(contacts)
    }
}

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

#[derive(Args)]
pub struct Changes {
    /// Override a setting (targets=100), a model parameter (sd.tau=[0.1,1]) or any dotted key; repeatable
    #[arg(long = "set", value_name = "KEY=VALUE")]
    overrides: Vec<Override>,
    /// Add a model, such as mine.py:PowerLaw, to every experiment; repeatable
    #[arg(long = "model", value_name = "MODEL")]
    more_models: Vec<String>,
    /// The width of a step, for every data set
    #[arg(long, value_name = "WIDTH")]
    bin: Option<Duration>,
    #[command(flatten)]
    protocol: ProtocolFlags,
}

impl Changes {
    /// Every flag that changes the specs, as a `--set`.
    pub fn overrides(&self, general: &General) -> Vec<Override> {
        let flags = Settings { bin: self.bin.clone(), ..self.protocol.settings() };
        // Scripts give every command their seed, whether or not it draws anything.
        let seed = Override::of(&general.settings(&[])).into_iter().map(Override::preset);
        let models =
            (!self.more_models.is_empty()).then(|| Override::more_models(&self.more_models));
        Override::of(&flags)
            .into_iter()
            .chain(models)
            .chain(seed)
            .chain(self.overrides.clone())
            .collect()
    }
}

#[derive(Args)]
#[command(next_help_heading = "Figures and tables")]
pub struct Drawing {
    /// Make only the tables and figures whose names begin so, and leave the folder's others; repeatable
    #[arg(long, value_name = "NAME")]
    pub only: Vec<String>,
    /// Formats besides SVG and CSV: pdf and png for figures, tex for tables
    #[arg(long = "format", value_name = "pdf,png,tex", value_delimiter = ',')]
    pub formats: Vec<Format>,
    /// The width of each figure, such as 85 for a journal's column [default: 180, or 120 for one panel]
    #[arg(long, value_name = "MM", alias = "width")]
    width_mm: Option<f64>,
    /// The size of their text [default: 8]
    #[arg(long, value_name = "POINTS", alias = "font-size")]
    font_pt: Option<f64>,
    /// The number of panels side by side [default: as many as suit the width]
    #[arg(long, value_name = "N")]
    panel_columns: Option<usize>,
    /// The ends of the horizontal axes
    #[arg(long, value_name = "LOW,HIGH", value_parser = ends, allow_hyphen_values = true)]
    x_limits: Option<[f64; 2]>,
    /// The ends of the vertical axes
    #[arg(long, value_name = "LOW,HIGH", value_parser = ends, allow_hyphen_values = true)]
    y_limits: Option<[f64; 2]>,
}

fn ends(text: &str) -> Result<[f64; 2], &'static str> {
    let parse =
        |(low, high): (&str, &str)| Some([low.trim().parse().ok()?, high.trim().parse().ok()?]);
    text.split_once(',').and_then(parse).ok_or("expected two numbers, as in 0,1")
}

impl Drawing {
    pub fn look(&self) -> Look {
        let Self { width_mm, font_pt, panel_columns, x_limits, y_limits, .. } = *self;
        Look { width_mm, font_pt, panel_columns, x_limits, y_limits }
    }
}
