use std::collections::BTreeMap;

use linkcast_network::{Clock, Contact, Network, Zones};

use super::Reason;
use super::number::{self, NANOS};
use crate::limits;

/// Each person's group, by id.
pub type Groups = BTreeMap<String, String>;

/// Where every row of a file went: `read = kept + merged + loops + filtered`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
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

/// The score in one row of a file of predictions.
#[derive(Clone, Copy, Debug)]
pub struct Score {
    /// Higher means likelier.
    pub value: f64,
    /// The row's line, for messages.
    pub line: usize,
}

/// The rows of a contact file, before they are binned into a network.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    /// The file's name, for messages.
    pub name: String,
    /// The ids that the contacts refer to.
    pub names: Vec<String>,
    /// One per row that is neither a loop nor filtered out; in time order, but for intervals and
    /// predictions.
    pub contacts: Vec<Contact>,
    /// For intervals, the end of each contact.
    pub ends: Vec<i64>,
    /// Whether those ends are the last moments in contact, and not the first ones apart.
    pub has_closed_ends: bool,
    /// Who belongs to which group, if that was given.
    pub groups: Groups,
    /// For predictions, the score of each contact.
    pub scores: Vec<Score>,
    /// The meaning of the times.
    pub clock: Clock,
    /// When the clocks changed.
    pub zones: Zones,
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
    /// The contacts of a network as rows, so that they can be binned anew.
    pub fn of(name: &str, network: &Network) -> Self {
        let contact = |(time, link)| Contact { time, nodes: network.links()[link as usize] };
        let rows = RowCounts { read: network.snapshots().contact_count(), ..RowCounts::default() };
        Self {
            name: name.into(),
            names: network.names().into(),
            contacts: network.contacts().map(contact).collect(),
            clock: *network.clock(),
            rows,
            ..Self::default()
        }
    }

    /// Lets the intervals at these places last as long as any contact is known to.
    pub(super) fn run_to_the_end(&mut self, open: &[usize]) {
        if !open.is_empty() {
            let starts =
                self.contacts.iter().map(|contact| contact.time + i64::from(!self.has_closed_ends));
            let end = starts.chain(self.ends.iter().copied()).max().unwrap_or(0);
            open.iter().for_each(|&at| self.ends[at] = end);
            self.notes.push(format!(
                "intervals without an end, {} of them, run to the end of the data",
                open.len()
            ));
        }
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

pub(super) fn in_range(ticks: i128) -> Reason<i64> {
    if ticks.abs() > i128::from(limits::TICKS) {
        return Err(
            "the times need more than 18 digits; round them, or count from a later origin".into()
        );
    }
    Ok(ticks as i64)
}
