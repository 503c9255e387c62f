use linkcast_network::{Clock, Contact, Network};

use super::number::{self, NANOS};
use super::{ReadOptions, Reason, rows};
use crate::{Error, Result, Source, limits, source};

/// Where every row of a file went: `read = kept + merged + loops + filtered`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RowCounts {
    /// Data rows, without comments, blank lines, the title and the header.
    pub read: usize,
    /// Rows that gave a contact.
    pub kept: usize,
    /// Rows that only repeated a contact of their step.
    pub merged: usize,
    /// Rows whose two ids are the same.
    pub loops: usize,
    /// Rows that failed a `where` condition.
    pub filtered: usize,
}

/// The rows of a contact file, before they are binned into a network.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    /// The file's name, for messages.
    pub name: String,
    /// The ids that the contacts refer to.
    pub names: Vec<String>,
    /// One per row that is neither a loop nor filtered out.
    pub contacts: Vec<Contact>,
    /// For intervals, the end of each contact.
    pub ends: Vec<i64>,
    /// For predictions, the score and the line number of each contact.
    pub scores: Vec<(f64, usize)>,
    /// The meaning of the times.
    pub clock: Clock,
    /// The rows so far; `kept` and `merged` follow from binning.
    pub rows: RowCounts,
    /// The layout, as `--columns` takes it.
    pub columns: String,
    /// What separates the fields.
    pub delimiter: &'static str,
    /// Choices that the user should know of, such as a layout taken from the data.
    pub notes: Vec<String>,
}

impl Recording {
    /// Reads a contact file.
    pub fn read(source: &Source, options: &ReadOptions) -> Result<Self> {
        Self::read_rows(source, options, false)
    }

    /// The contacts of a network as rows, so that they can be binned anew.
    pub fn of(name: &str, network: &Network) -> Self {
        let steps = network.times().iter().zip(network.snapshots().iter());
        let contacts = steps.flat_map(|(&time, links)| {
            links.iter().map(move |&link| Contact { time, nodes: network.links()[link as usize] })
        });
        let rows = RowCounts { read: network.snapshots().contact_count(), ..RowCounts::default() };
        Self {
            name: name.into(),
            names: network.names().into(),
            contacts: contacts.collect(),
            clock: *network.clock(),
            rows,
            ..Self::default()
        }
    }

    /// Reads `t i j score` rows.
    pub fn read_scored(source: &Source, options: &ReadOptions) -> Result<Self> {
        Self::read_rows(source, options, true)
    }

    fn read_rows(source: &Source, options: &ReadOptions, scored: bool) -> Result<Self> {
        let read = source
            .unpack(options.member.as_deref(), &mut |input| rows::read(input, options, scored));
        let recording = read.map_err(|error| source::explain(&error)).flatten();
        Ok(Self {
            name: source.to_string(),
            ..recording.map_err(|cause| Error::at(source, cause))?
        })
    }

    /// Converts billionths to ticks, first making the ticks finer if they need to be.
    pub(super) fn ticks(&mut self, nanos: i128) -> Reason<i64> {
        self.refine(number::decimals(nanos))?;
        in_range(nanos / (NANOS / i128::from(self.clock.ticks_per_unit())))
    }

    /// Makes a tick at least so many decimals fine.
    pub(super) fn refine(&mut self, decimals: u32) -> Reason<()> {
        if decimals > self.clock.decimals {
            let factor = 10_i128.pow(decimals - self.clock.decimals);
            for time in
                self.contacts.iter_mut().map(|contact| &mut contact.time).chain(&mut self.ends)
            {
                *time = in_range(i128::from(*time) * factor)?;
            }
            self.clock.decimals = decimals;
        }
        Ok(())
    }
}

fn in_range(ticks: i128) -> Reason<i64> {
    if ticks.abs() > i128::from(limits::TICKS) {
        return Err(
            "the times need more than 18 digits; round them, or count from a later origin".into()
        );
    }
    Ok(ticks as i64)
}
