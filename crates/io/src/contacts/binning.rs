use linkcast_network::{Contact, Network};

use super::{Reason, Recording, RowCounts};
use crate::{Duration, Error, Result, limits};

/// How times become steps.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Binning {
    /// The width of a step; without one, each distinct time is a step.
    pub bin: Option<Duration>,
    /// Whether bins start at whole multiples of their width instead of at the earliest time.
    pub aligned: bool,
    /// Whether steps without contacts are kept.
    pub keep_empty: bool,
}

/// A network, and what became of the rows it was read from.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// The network.
    pub network: Network,
    /// The account of its rows.
    pub rows: RowCounts,
}

impl Recording {
    /// Bins the rows into a network.
    pub fn into_network(self, binning: &Binning) -> Result<Loaded> {
        let name = self.name.clone();
        self.binned(binning).map_err(|cause| Error::at(name, cause))
    }

    fn binned(mut self, binning: &Binning) -> Reason<Loaded> {
        let usable = self.contacts.len();
        if usable == 0 {
            let RowCounts { read, loops, filtered, .. } = self.rows;
            return Err(format!(
                "it has no contacts ({read} rows, {loops} self loops, {filtered} filtered out); check the file, --columns and --where"
            ));
        }
        let mut kept = None;
        if let Some(bin) = &binning.bin {
            let (nanos, is_exact) = bin.nanos_on(&self.clock).map_err(|error| error.0)?;
            if !is_exact {
                return Err(format!(
                    "--bin {bin} is no exact decimal of the times' unit, so the bins would drift; give it as a bare number in that unit"
                ));
            }
            let width = self.ticks(nanos)?;
            let earliest = self.contacts.iter().map(|contact| contact.time).min().unwrap_or(0);
            let origin = if binning.aligned { 0 } else { earliest };
            let floor = |time: i64| time - (time - origin).rem_euclid(width);
            self.ends
                .iter_mut()
                .zip(&self.contacts)
                .for_each(|(end, c)| *end = floor(c.time.max(*end - 1)));
            self.contacts.iter_mut().for_each(|contact| contact.time = floor(contact.time));
            self.clock.bin = Some(width);
            if !self.ends.is_empty() {
                kept = Some(self.expand(width)?);
            }
        } else if !self.ends.is_empty() {
            return Err(
                "its rows are intervals, which need a step width; give one, as in --bin 20s".into(),
            );
        }
        let mut network = Network::new(&self.names, self.contacts, self.clock);
        let kept = kept.unwrap_or(network.snapshots().contact_count());
        if binning.keep_empty {
            let steps = (network.times()[network.step_count() - 1] - network.times()[0])
                / network.grid()
                + 1;
            if steps > limits::STEPS_WITH_EMPTY {
                return Err(format!(
                    "keeping empty steps would make {steps} steps, more than the limit of {}; choose a wider --bin or drop them",
                    limits::STEPS_WITH_EMPTY
                ));
            }
            network = network.with_empty_steps();
        }
        Ok(Loaded { network, rows: RowCounts { kept, merged: usable - kept, ..self.rows } })
    }

    /// Replaces intervals, given by their first and last bins, with one contact per bin. Returns
    /// the number of rows that add a bin to those of the rows that start before them.
    fn expand(&mut self, width: i64) -> Reason<usize> {
        let interval = |(&Contact { time, nodes: [a, b] }, &last): (&Contact, &i64)| {
            ([a.min(b), a.max(b)], time, -last)
        };
        let mut intervals: Vec<_> = self.contacts.iter().zip(&self.ends).map(interval).collect();
        intervals.sort_unstable();
        let mut covered = None;
        intervals.retain_mut(|(nodes, first, last)| {
            *last = -*last;
            if let Some((_, end)) = covered.filter(|&(previous, _)| previous == *nodes) {
                *first = (*first).max(end + width);
            }
            covered = if first <= last { Some((*nodes, *last)) } else { covered };
            first <= last
        });
        let total: u128 =
            intervals.iter().map(|(_, first, last)| ((last - first) / width + 1) as u128).sum();
        if total > u128::from(limits::EXPANDED_CONTACTS) {
            return Err(format!(
                "its intervals would expand to {total} contacts, more than the limit of {}; choose a wider --bin",
                limits::EXPANDED_CONTACTS
            ));
        }
        self.contacts = Vec::with_capacity(total as usize);
        for &(nodes, first, last) in &intervals {
            self.contacts
                .extend((first..=last).step_by(width as usize).map(|time| Contact { time, nodes }));
        }
        Ok(intervals.len())
    }
}
