//! CDARN's counts of one kind of transition, by a link's active neighbours and all its neighbours.

use std::collections::BTreeMap;

use super::mixture::{Slope, Weights};

/// The table grows to this many cells. Further cases, which take a hub, are kept one by one.
const MOST_CELLS: usize = 1 << 19;

/// Without active neighbours the share is 0 regardless, so those cases go to size 0.
#[derive(Clone, Default)]
pub struct Transitions {
    /// A row of `sizes` for each number of active neighbours.
    pub table: Vec<f64>,
    pub sizes: usize,
    others: BTreeMap<[usize; 2], f64>,
}

impl Transitions {
    /// Says whether the table now has room for such cases.
    pub fn reserve(&mut self, most_active: usize, sizes: usize) -> bool {
        if sizes <= self.sizes && most_active * self.sizes < self.table.len() {
            return true;
        }
        let rows = (self.table.len() / self.sizes.max(1)).max(most_active + 1);
        let wider = if sizes > self.sizes { sizes.max(self.sizes * 3 / 2) } else { self.sizes };
        if rows * wider > MOST_CELLS {
            return false;
        }
        let mut table = vec![0.0; rows * wider];
        table
            .chunks_mut(wider)
            .zip(self.table.chunks(self.sizes.max(1)))
            .for_each(|(to, from)| to[..from.len()].copy_from_slice(from));
        (self.table, self.sizes) = (table, wider);
        true
    }

    pub fn add(&mut self, active: usize, size: usize, count: f64) {
        let size = if active == 0 { 0 } else { size };
        if self.reserve(active, size + 1) {
            self.table[active * self.sizes + size] += count;
        } else if *self
            .others
            .entry([active, size])
            .and_modify(|sum| *sum += count)
            .or_insert(count)
            == 0.0
        {
            self.others.remove(&[active, size]);
        }
    }

    /// `inverses` has 1 / size for each of the table's sizes.
    pub fn add_to(&self, slope: &mut Slope, at: Weights, states: [bool; 2], inverses: &[f64]) {
        for (active, row) in self.table.chunks(self.sizes.max(1)).enumerate() {
            slope.add(at, states, row, |size| active as f64 * inverses[size]);
        }
        for (&[active, size], &count) in &self.others {
            slope.add(at, states, &[count], |_| active as f64 / size as f64);
        }
    }
}
