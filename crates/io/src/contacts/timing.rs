//! A row's time, from one column or from a day and a time of day, and the end of its interval.

use super::columns::Columns;
use super::datetime::{self, DAY, Moment};
use super::header::Header;
use super::number::{self, NANOS};
use super::pitfalls::{UNITS_OF_DAY, check_times_are_seconds};
use super::sample::Line;
use super::time::{SERIAL_UNIT, TimeFormat};
use super::value::{Row, Value};
use super::{DateOrder, DecimalMark, ReadOptions, Reason};
use crate::Duration;
use crate::error::quoted;

pub struct Timing {
    pub format: TimeFormat,
    /// That of a column of days, beside times of day.
    pub day_format: Option<TimeFormat>,
    /// The nanoseconds in one of a numeric time, if they were named.
    pub unit: Option<i128>,
    /// The same for a duration. Otherwise it counts as the times do.
    duration_unit: Option<i128>,
    /// For a time of day without colons, such as 0930: the factor that makes it hhmmss.
    packing: Option<i128>,
}

fn nanos_in(unit: &str) -> Reason<i128> {
    let spelled =
        if unit.starts_with(char::is_alphabetic) { format!("1{unit}") } else { unit.into() };
    let length = spelled
        .parse::<Duration>()
        .ok()
        .map(|length| length.nanos())
        .filter(|&nanos| nanos <= 1000 * DAY);
    length.ok_or_else(|| {
        format!(
            "--time-unit {} is none of ns, us, ms, s, min, h, d, excel, a length such as 20s or, beside a date, hhmm or hhmmss",
            quoted(unit)
        )
    })
}

/// An end that was never seen: missing or, as R's networkDynamic has it, infinite.
fn is_open(value: Value<'_>) -> bool {
    value.is_missing()
        || matches!(value, Value::Float(f64::INFINITY) | Value::Text(b"Inf" | b"inf" | b"NaT"))
}

impl Timing {
    /// Settles how these lines write their times.
    pub fn of(
        lines: &[&Line],
        header: Option<&Header>,
        columns: &Columns,
        options: &ReadOptions,
        points_may_group: bool,
    ) -> Reason<Self> {
        let settle = |places: &[Option<usize>], options: &ReadOptions| {
            let cells = lines.iter().flat_map(|line| {
                places.iter().flatten().map(|&at| (line.number, line.get(at).to_vec()))
            });
            let cells: Vec<_> = cells.filter(|(_, text)| !is_open(Value::Text(text))).collect();
            TimeFormat::settle(&cells, options, points_may_group)
        };
        let unit_of = |at: Option<usize>| header?.unit(at?);
        let unit = options
            .time_unit
            .as_deref()
            .or(unit_of(Some(columns.time)))
            .filter(|&unit| unit != SERIAL_UNIT);
        let packing = [("hhmm", 100), ("hhmmss", 1)].into_iter().find_map(|(name, factor)| {
            (unit == Some(name) && columns.date.is_some()).then_some(factor)
        });
        let of_days = ReadOptions { time_unit: None, ..options.clone() };
        let timing = Self {
            packing,
            format: settle(
                &[Some(columns.time), columns.end.filter(|_| !columns.is_duration)],
                options,
            )?,
            day_format: columns.date.map(|at| settle(&[Some(at)], &of_days)).transpose()?,
            unit: unit.filter(|_| packing.is_none()).map(nanos_in).transpose()?,
            duration_unit: unit_of(columns.end).map(nanos_in).transpose()?,
        };
        if matches!((timing.format, columns.date, unit), (TimeFormat::Number(_), Some(_), None)) {
            check_times_are_seconds(lines, columns.time)?;
        }
        Ok(timing)
    }

    /// Whether its moments count the file's own unit, and not seconds.
    pub fn is_numeric(&self) -> bool {
        matches!(self.format, TimeFormat::Number(_)) && self.day_format.is_none()
    }

    /// A whole moment as a user types it: as the file does, with or without an offset, or as linkcast prints it.
    pub fn typed(&self, text: &str) -> Reason<Moment> {
        let value = Value::Text(text.as_bytes());
        match self.day_format.unwrap_or(self.format) {
            format @ TimeFormat::Moment { order, has_date: true, .. } => {
                datetime::parse(text.as_bytes(), order)
                    .filter(|moment| moment.has_date)
                    .map_or_else(|| format.read(value), Ok)
            }
            format => format.read(value),
        }
    }

    /// The moment in the column `at`, on the row's day if that stands apart.
    pub fn moment(&self, row: &impl Row, columns: &Columns, at: usize) -> Reason<Moment> {
        let mut time = self.format.read(row.value(at))?;
        let Some((day_format, date)) = self.day_format.zip(columns.date) else { return Ok(time) };
        if let TimeFormat::Number(_) = self.format {
            time.nanos = match self.packing.map(|factor| time.nanos * factor / NANOS) {
                Some(packed) => {
                    (packed / 10_000 * 3600 + packed / 100 % 100 * 60 + packed % 100) * NANOS
                }
                None => time.nanos.saturating_mul(self.unit.unwrap_or(NANOS)) / NANOS,
            };
        }
        if time.has_date || (time.offset.is_none() && !(0..=DAY).contains(&time.nanos)) {
            return Err(format!(
                "beside a day, {} should be a time of day; {UNITS_OF_DAY}",
                row.value(at).quoted()
            ));
        }
        let day = day_format
            .read(row.value(date))
            .map_err(|cause| cause.replacen("the time", "the day", 1))?;
        // A date that is typed as midnight somewhere lends that place's offset to a time without one.
        let shift = i128::from(time.offset.and(day.offset).unwrap_or(0)) * NANOS;
        let midnight = if day.has_date { day.nanos + shift } else { day.nanos * 86_400 };
        Ok(Moment {
            nanos: midnight + time.nanos,
            offset: time.offset.or(day.offset),
            has_date: day.has_date,
        })
    }

    /// The end of the interval that begins at `start`, from the column `at`. An open one has none.
    pub fn end(
        &self,
        row: &impl Row,
        columns: &Columns,
        at: usize,
        start: Moment,
    ) -> Reason<Option<Moment>> {
        let value = row.value(at);
        if is_open(value) {
            return Ok(None);
        }
        let end = if columns.is_duration {
            Moment { nanos: start.nanos + self.length(value)?, ..start }
        } else {
            self.moment(row, columns, at)?
        };
        if end.nanos < start.nanos {
            let start = row.value(columns.time).quoted();
            return Err(format!(
                "the interval ends at {} before it starts at {start}; correct it, or check --columns",
                value.quoted()
            ));
        }
        Ok(Some(end))
    }

    /// A duration in billionths of what the moments count.
    fn length(&self, value: Value<'_>) -> Reason<i128> {
        let counted = if self.is_numeric() { self.unit.unwrap_or(NANOS) } else { NANOS };
        let (text, unit) = (value.text(), self.duration_unit.or(self.unit).unwrap_or(NANOS));
        let number = || number::with_mark(&text, DecimalMark::Point)?.checked_mul(unit);
        let on_a_clock = || {
            datetime::parse(&text, DateOrder::Dmy)
                .filter(|moment| !moment.has_date)
                .map(|moment| moment.nanos * NANOS)
        };
        let length = if let Value::Length(nanos) = value {
            Some(nanos * NANOS)
        } else {
            number().or_else(on_a_clock)
        };
        let length = length.filter(|&length| length >= 0).map(|length| length / counted);
        length.ok_or_else(|| format!("the duration {} is not a number from 0 up", value.quoted()))
    }
}
