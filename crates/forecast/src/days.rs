//! Cuts time into days, and days into slots.

use crate::Past;

const SLOTS_PER_DAY: i64 = 96;
/// Less than this share of a day shows no daily rhythm.
const LEAST_SHARE_OF_A_DAY: i64 = 6;
/// A past without a rhythm is cut into this many stretches, which stand in for days.
const STRETCHES: i64 = 4;

/// Days that begin at the quietest hour, so that none splits a busy time. Where steps are a day or
/// longer, each is a "day" of its own; where the past has no days, stretches of it stand in.
#[derive(Clone, Copy, Debug)]
pub struct Days {
    /// The start of day 0, which holds the first contact.
    origin: i64,
    pub length: i64,
    pub resolution: i64,
    slot_width: i64,
    /// Whether they last 24 hours, and so make weeks.
    pub make_weeks: bool,
    /// Whether they have hours that differ.
    pub have_hours: bool,
    /// That of day 0, from 0 for Monday, if the times are dates.
    pub first_weekday: Option<usize>,
}

impl Days {
    pub fn of(past: &Past<'_>) -> Self {
        let (resolution, latest) = (past.resolution(), past.latest());
        let first = past.busy().next().map_or(latest, |(time, _)| time);
        let (span, day) = (latest - first + resolution, past.network.clock().day());
        let whole = |origin, length| Self {
            origin,
            length,
            resolution,
            slot_width: length,
            make_weeks: day == Some(length),
            have_hours: false,
            first_weekday: None,
        };
        match day {
            Some(day) if 2 * resolution > day => {
                // Months differ in length, so they are counted from the last, with room on both sides.
                let count = (span + resolution / 2) / resolution;
                let start = latest - (count - 1) * resolution;
                Self {
                    first_weekday: past.network.clock().weekday(start),
                    ..whole(start - resolution / 2, resolution)
                }
            }
            Some(day) if span >= day / LEAST_SHARE_OF_A_DAY => {
                let slot_width = resolution.max(day / SLOTS_PER_DAY);
                let night = quietest(past, day);
                let origin = first - (first - night).rem_euclid(day);
                let first_weekday = past.network.clock().weekday(origin + day / 2);
                Self { slot_width, have_hours: true, first_weekday, ..whole(origin, day) }
            }
            _ => {
                let length = (span / resolution / STRETCHES).max(1) * resolution;
                whole(latest + resolution - (span + length - 1) / length * length, length)
            }
        }
    }

    /// The number of the day that holds a time.
    pub fn number(&self, time: i64) -> i64 {
        (time - self.origin).div_euclid(self.length)
    }

    pub fn start(&self, day: i64) -> i64 {
        self.origin + day * self.length
    }

    /// The time since the start of its day.
    pub fn phase(&self, time: i64) -> i64 {
        (time - self.origin).rem_euclid(self.length)
    }

    pub fn slot_count(&self) -> usize {
        ((self.length - 1) / self.slot_width + 1) as usize
    }

    pub fn slot(&self, time: i64) -> usize {
        (self.phase(time) / self.slot_width) as usize
    }

    /// The phases that a slot holds.
    pub fn phases_of(&self, slot: usize) -> std::ops::Range<i64> {
        let start = slot as i64 * self.slot_width;
        start..(start + self.slot_width).min(self.length)
    }
}

/// The time of day about which the fewest contacts lie, with nearer hours counting for more.
fn quietest(past: &Past<'_>, day: i64) -> i64 {
    let mut by_hour = [0.0; 24];
    for (time, links) in past.busy() {
        by_hour[(i128::from(time.rem_euclid(day)) * 24 / i128::from(day)) as usize] +=
            links.len() as f64;
    }
    let noise = |hour: usize| {
        (0..24_usize)
            .map(|other| {
                by_hour[other]
                    * 0.3_f64.powi(hour.abs_diff(other).min(24 - hour.abs_diff(other)) as i32)
            })
            .sum::<f64>()
    };
    let hour = (0..24).min_by(|&a, &b| noise(a).total_cmp(&noise(b))).unwrap_or(0);
    (i128::from(day) * hour as i128 / 24) as i64
}
