use std::sync::OnceLock;

use linkcast_io::{Loaded, RowCounts};
use linkcast_network::{Clock, Network, Protocol};
use linkcast_tables::Cell;

/// A data set in one binning, ready for tasks.
#[derive(Debug)]
pub struct Data {
    /// Its contacts.
    pub network: Network,
    /// What became of the rows that they were read from.
    pub rows: RowCounts,
    past_only: OnceLock<Network>,
    digest: OnceLock<String>,
}

impl From<Loaded> for Data {
    fn from(Loaded { network, rows }: Loaded) -> Self {
        Self { network, rows, past_only: OnceLock::new(), digest: OnceLock::new() }
    }
}

impl Data {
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
