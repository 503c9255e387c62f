//! From a source to a recording, with a second pass where only the whole file settles its layout.

use super::rows::Outcome;
use super::time::{ORDER_MATTERS, ORDERS};
use super::{ReadOptions, Recording, frame, groups, text};
use crate::source::{self, Content};
use crate::{Error, Result, Source};

impl Recording {
    /// Reads a contact file.
    pub fn read(source: &Source, options: &ReadOptions) -> Result<Self> {
        let mut recording = read_in_any_order(source, options, false)?;
        if let Some(path) = &options.groups_file {
            recording.groups = groups::read(path, &recording.names, options)?;
        }
        Ok(recording)
    }

    /// Reads `t i j score` rows.
    pub fn read_scored(source: &Source, options: &ReadOptions) -> Result<Self> {
        read_in_any_order(source, options, true)
    }
}

/// Where the order of day and month is open, the whole file decides: just one order may read it all.
fn read_in_any_order(source: &Source, options: &ReadOptions, scored: bool) -> Result<Recording> {
    read(source, options, scored).or_else(|error| {
        let orders = ORDERS.into_iter().filter(|_| error.0.ends_with(ORDER_MATTERS));
        let mut readings = orders.flat_map(|order| {
            read(source, &ReadOptions { date_order: Some(order), ..options.clone() }, scored)
        });
        readings.next().filter(|_| readings.next().is_none()).ok_or(error)
    })
}

fn read(source: &Source, options: &ReadOptions, scored: bool) -> Result<Recording> {
    let outcome = source.unpack(options.member.as_deref(), &mut |content| match content {
        Content::Text(input) => text::read(input, options, scored),
        Content::Frame(table) => frame::read(table, options, scored),
    });
    match outcome
        .map_err(|error| source::explain(&error))
        .flatten()
        .map_err(|cause| Error::at(source, cause))?
    {
        Outcome::Read(recording) => Ok(Recording { name: source.to_string(), ..*recording }),
        Outcome::Needs(columns) => read(
            source,
            &ReadOptions { columns: Some(columns.to_string()), ..options.clone() },
            scored,
        ),
    }
}
