//! Layouts that would read without an error, and wrongly.

use std::collections::BTreeMap;

use super::Reason;
use super::columns::Columns;
use super::fields::Delimiter;
use super::header::Header;
use super::sample::Line;

/// An id column that has a comma or semicolon in every row has swallowed the column after it.
pub fn check_one_delimiter(delimiter: Delimiter, data: &[&Line], columns: &Columns) -> Reason<()> {
    let is_joined = |at: &&usize| {
        data.iter().all(|line| line.get(**at).iter().any(|byte| b",;".contains(byte)))
    };
    match (delimiter, columns.ids.iter().find(is_joined), data.first()) {
        (Delimiter::Blanks, Some(&at), Some(line)) => Err(format!(
            "line {}: {} looks like two fields, in a file that blanks separate; use one separator throughout",
            line.number,
            crate::error::quoted(line.get(at))
        )),
        _ => Ok(()),
    }
}

/// The earliest and the latest time of each day, where a column of days goes unused.
#[derive(Default)]
pub struct DaySpans(BTreeMap<Vec<u8>, [f64; 2]>);

impl DaySpans {
    pub fn note(&mut self, day: &[u8], time: f64) {
        match self.0.get_mut(day) {
            Some([first, last]) => (*first, *last) = (first.min(time), last.max(time)),
            None => _ = self.0.insert(day.into(), [time; 2]),
        }
    }

    /// Whether the times count on from day to day. Otherwise the days would lie over each other.
    pub fn follow_each_other(&self) -> bool {
        let mut spans: Vec<_> =
            self.0.iter().map(|(day, &span)| (span, super::number::digits(day))).collect();
        spans.sort_by(|(a, _), (b, _)| a[0].total_cmp(&b[0]));
        spans.is_sorted_by(|([_, last], day), ([first, _], next)| last < first && day <= next)
    }
}

/// A column of signal strengths, or one that only names the sensor, would give people who do not exist.
pub fn check_ids_are_people(
    data: &[&Line],
    header: Option<&Header>,
    columns: &Columns,
) -> Reason<()> {
    const MEASUREMENTS: [&str; 4] = ["rssi", "signal", "distance", "strength"];
    const SENSORS: [&str; 6] = ["ble", "bluetooth", "wifi", "rfid", "uwb", "conn"];
    for at in columns.ids {
        let is_measured = header
            .is_some_and(|header| MEASUREMENTS.iter().any(|name| header.find(name) == Some(at)));
        let is_sensor = |line: &&Line| {
            SENSORS.iter().any(|name| line.get(at).eq_ignore_ascii_case(name.as_bytes()))
        };
        if let Some(line) = data.first().filter(|_| is_measured || data.iter().all(is_sensor)) {
            return Err(format!(
                "line {}: {} would become a person, but its column holds no ids; a contact needs a time and two ids, which --columns can name",
                line.number,
                crate::error::quoted(line.get(at))
            ));
        }
    }
    Ok(())
}

pub const UNITS_OF_DAY: &str = "say what it counts with --time-unit: s, min, h, d, or hhmm or hhmmss for a clock time without colons";

/// Beside a day, 0930 or 9.5 would be seconds after midnight.
pub fn check_times_are_seconds(lines: &[&Line], time: usize) -> Reason<()> {
    const LATEST_ON_A_CLOCK: f64 = 2400.0;
    let is_padded = |line: &&Line| matches!(line.get(time), [b'0', b'0'..=b'9', ..]);
    let is_early = |line: &&Line| {
        super::time::any_reading(line.get(time))
            .is_none_or(|(number, _)| number <= LATEST_ON_A_CLOCK)
    };
    match lines.first().filter(|_| lines.iter().any(is_padded) || lines.iter().all(is_early)) {
        Some(line) => Err(format!(
            "line {}: the time of day {} may not be seconds; {UNITS_OF_DAY}",
            line.number,
            crate::error::quoted(line.get(time))
        )),
        None => Ok(()),
    }
}

/// A day of the month or the week does not count on from one to the next.
pub fn check_days_count_on(header: Option<&Header>, columns: &Columns) -> Reason<()> {
    let of_a_period = |header: &Header| {
        ["month", "week", "year"].into_iter().find(|period| {
            columns.date.is_some()
                && columns.date == header.find("day")
                && header.find(period).is_some()
        })
    };
    match header.and_then(of_a_period) {
        Some(period) => Err(format!(
            "the days may start again with each `{period}`; join them into one column of dates or, if they do count on, add --columns {columns}"
        )),
        None => Ok(()),
    }
}
