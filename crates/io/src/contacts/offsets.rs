//! The offsets from UTC that a file's times carry.

use std::collections::BTreeMap;

use linkcast_network::{Clock, Zone, Zones};

use super::datetime::Moment;
use super::number::NANOS;

/// Clocks change by at most this many seconds. Offsets further apart are those of different places.
const LARGEST_CHANGE: i32 = 3600;

/// For each offset and hour of UTC, the latest moment that has it.
#[derive(Default)]
pub struct Offsets(BTreeMap<(i128, i32), i128>);

impl Offsets {
    pub fn note(&mut self, Moment { nanos, offset, .. }: Moment) {
        if let Some(offset) = offset {
            let latest = self.0.entry((nanos.div_euclid(3600 * NANOS), offset)).or_insert(nanos);
            *latest = nanos.max(*latest);
        }
    }

    fn in_order(&self) -> Vec<(i128, i32)> {
        let mut all: Vec<_> = self.0.iter().map(|(&(_, offset), &nanos)| (nanos, offset)).collect();
        all.sort_unstable();
        all
    }

    /// That of the latest moment, which outputs use.
    pub fn latest(&self) -> Option<i32> {
        self.in_order().last().map(|&(_, offset)| offset)
    }

    /// The changes of the clocks. There are none where offsets mix, as those of several sites do.
    pub fn zones(&self, clock: &Clock) -> Zones {
        let (all, latest, per_second) =
            (self.in_order(), self.latest().unwrap_or(0), clock.ticks_per_unit());
        let runs: Vec<(i128, i32)> =
            all.chunk_by(|a, b| a.1 == b.1).map(|run| run[run.len() - 1]).collect();
        let is_a_change = |two: &[(i128, i32)]| (two[0].1 - two[1].1).abs() <= LARGEST_CHANGE;
        let is_seasonal = runs.windows(3).all(|three| three[1].0 - three[0].0 > 7 * 86_400 * NANOS);
        let zone = |&(nanos, offset): &(i128, i32)| Zone {
            until: (nanos / (NANOS / i128::from(per_second))) as i64 + 1,
            ahead: i64::from(offset - latest) * per_second,
        };
        let is_one_place = is_seasonal && runs.windows(2).all(is_a_change);
        runs.iter()
            .take(if is_one_place { runs.len().saturating_sub(1) } else { 0 })
            .map(zone)
            .collect()
    }
}
