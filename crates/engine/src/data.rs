use std::sync::OnceLock;

use linkcast_io::{Groups, Loaded, RowCounts};
use linkcast_network::{Clock, Network, Notation, Protocol, Zones, evenly_spaced};
use linkcast_tables::Cell;

use crate::Description;

/// A data set in one binning, ready for tasks.
#[derive(Debug)]
pub struct Data {
    /// What it is.
    pub description: Description,
    /// Its contacts.
    pub network: Network,
    /// When the clocks changed.
    pub zones: Zones,
    /// What became of the rows that they were read from.
    pub rows: RowCounts,
    /// Who belongs to which group, if that was given.
    pub groups: Groups,
    past_only: OnceLock<Network>,
    digest: OnceLock<String>,
}

impl Data {
    pub(crate) fn new(
        description: &Description,
        Loaded { network, zones, rows, groups }: Loaded,
    ) -> Self {
        Self {
            description: description.clone(),
            network,
            zones,
            rows,
            groups,
            past_only: OnceLock::new(),
            digest: OnceLock::new(),
        }
    }

    /// The local hour of the day of a step, from 0 to 23, if its times have a known unit.
    pub(crate) fn hour(&self, step: usize) -> Option<usize> {
        let (clock, time) =
            (self.network.clock(), self.zones.on_the_wall(self.network.times()[step]));
        let day = clock.day()?;
        let zone = if let Notation::DateTime(Some(offset)) = clock.notation {
            f64::from(offset) / 3600.0
        } else {
            0.0
        };
        let hours =
            time.rem_euclid(day) as f64 * 24.0 / day as f64 + zone + self.description.hour_at_zero;
        Some(hours.rem_euclid(24.0) as usize)
    }

    /// The median minutes between steps that are so far apart, pauses included.
    pub(crate) fn minutes_apart(&self, steps: usize) -> Option<f64> {
        let times = self.network.times();
        let firsts = evenly_spaced(0, times.len().checked_sub(steps + 1)?, 201);
        let mut lengths: Vec<i64> =
            firsts.into_iter().map(|first| times[first + steps] - times[first]).collect();
        let middle = lengths.len() / 2;
        Some(minutes(*lengths.select_nth_unstable(middle).1, self.network.clock()))
    }

    /// The network as a protocol presents it.
    pub fn under(&self, protocol: Protocol) -> &Network {
        match protocol {
            Protocol::Paper => &self.network,
            Protocol::PastOnly => self.past_only.get_or_init(|| self.network.past_only()),
        }
    }

    /// The digest of its contacts.
    pub fn digest(&self) -> &str {
        self.digest.get_or_init(|| linkcast_io::digest(&self.network))
    }

    /// The mean number of contacts in a step.
    pub fn contacts_per_step(&self) -> f64 {
        self.network.snapshots().contact_count() as f64 / self.network.step_count() as f64
    }

    /// A rough cost of one pass over all contacts, in microseconds.
    pub(crate) fn cost_of_a_pass(&self) -> f64 {
        self.network.snapshots().contact_count() as f64 / 10.0
    }
}

/// A length in ticks, in the largest unit that suits it.
pub fn spoken(ticks: i64, clock: &Clock) -> String {
    let units = ticks as f64 / clock.ticks_per_unit() as f64;
    let Some(seconds) = clock.unit_seconds.map(|unit| unit * units) else {
        return Cell::from(units).to_string();
    };
    let suits = |&(size, _): &(f64, &str)| seconds >= 2.0 * size || seconds == size;
    let (size, unit) = [(86_400.0, "d"), (3600.0, "h"), (60.0, "min")]
        .into_iter()
        .find(suits)
        .unwrap_or((1.0, "s"));
    format!("{} {unit}", Cell::from(seconds / size).rounded(3))
}

/// A length in ticks as a number of minutes or, where their unit is in doubt, of that unit.
pub(crate) fn minutes(ticks: i64, clock: &Clock) -> f64 {
    ticks as f64 / clock.ticks_per_unit() as f64
        * clock.unit_seconds.map_or(1.0, |seconds| seconds / 60.0)
}
