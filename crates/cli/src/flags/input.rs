//! The flags that say which contacts to load, and how.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use linkcast_io::{Binning, DateOrder, DecimalMark, Duration, ReadOptions};
use linkcast_suite::contacts::Contacts;

use super::word;
use crate::print;
use crate::progress::Progress;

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
