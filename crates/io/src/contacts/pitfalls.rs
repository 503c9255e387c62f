//! Layouts that would read without an error, and wrongly.

use super::columns::Columns;
use super::fields::Delimiter;
use super::header::Header;
use super::sample::Line;
use super::{Reason, time};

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

/// Numeric times that start again each day would lay the days over each other.
pub fn check_days_follow_each_other(data: &[&Line], date: usize, columns: &Columns) -> Reason<()> {
    let mut rows: Vec<_> = data
        .iter()
        .filter_map(|line| Some((time::any_reading(line.get(columns.time))?.0, *line)))
        .collect();
    rows.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.get(date).cmp(b.1.get(date))));
    let mut days = rustc_hash::FxHashSet::default();
    match rows
        .chunk_by(|a, b| a.1.get(date) == b.1.get(date))
        .find(|run| !days.insert(run[0].1.get(date)))
    {
        Some(run) => Err(format!(
            "line {}: the times of day {} overlap those of another day; add the day to the time, or ignore it with --columns {columns}",
            run[0].1.number,
            crate::error::quoted(run[0].1.get(date))
        )),
        None => Ok(()),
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
