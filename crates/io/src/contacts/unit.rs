//! What a file's times count, which matters once they meet a length such as `20s`.

use linkcast_network::Notation;

use super::Recording;
use super::number::NANOS;
use super::time::SERIALS;
use super::timing::Timing;

/// As seconds since 1970, a number above this would lie beyond the year 5000.
const TOO_LARGE_FOR_SECONDS: i64 = 100_000_000_000;
/// Serial dates have many decimals, and a recording lasts at most a few years.
const SERIAL_DECIMALS: u32 = 5;
const SERIAL_SPAN: i64 = 2000;

impl Timing {
    /// Gives the recording's clock its notation and unit.
    pub fn set_clock(&self, recording: &mut Recording, offset: Option<i32>) {
        if self.day_format.unwrap_or(self.format).is_dated() {
            recording.clock.notation = Notation::DateTime(offset);
        } else if !self.is_numeric() {
            let day = 86_400 * recording.clock.ticks_per_unit();
            if self.day_format.is_none()
                && recording.contacts.iter().all(|contact| contact.time < day)
            {
                recording.notes.push("the times have no date, so all are taken as one day, in seconds since midnight".into());
            }
        } else if let Some(nanos) = self.unit {
            recording.clock.unit_seconds = Some(nanos as f64 / NANOS as f64);
        } else if let Some(doubt) = doubt_about_seconds(recording) {
            recording.clock.unit_seconds = None;
            recording.notes.push(doubt);
        }
    }
}

fn doubt_about_seconds(recording: &Recording) -> Option<String> {
    let ticks = recording.contacts.iter().map(|contact| contact.time);
    let [low, high] =
        [ticks.clone().min()?, ticks.max()?].map(|time| time / recording.clock.ticks_per_unit());
    if low.abs().max(high.abs()) >= TOO_LARGE_FOR_SECONDS {
        let unit = ["ms", "us", "ns"]
            [((low.abs().max(high.abs()) / TOO_LARGE_FOR_SECONDS).ilog10() as usize / 3).min(2)];
        return Some(format!(
            "the times are too large for seconds; name their unit, as in --time-unit {unit}, to use clock time"
        ));
    }
    let is_serial = recording.clock.decimals >= SERIAL_DECIMALS
        && SERIALS.contains(&low)
        && high - low < SERIAL_SPAN;
    is_serial.then_some("the times may be a spreadsheet's serial dates; say --time-unit excel, or --time-unit s, to use clock time".into())
}
