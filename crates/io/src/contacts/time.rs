//! The time column: settling how it is written, reading it, and writing times back the same way.

use linkcast_network::{Clock, Notation};

use super::datetime::{self, Moment};
use super::number::{self, NANOS};
use super::value::Value;
use super::{DateOrder, DecimalMark, ReadOptions, Reason};
use crate::error::quoted;

/// The `--time-unit` of a spreadsheet's serial dates.
pub const SERIAL_UNIT: &str = "excel";
/// The serial dates of 1970 and of 2100.
pub const SERIALS: std::ops::Range<i64> = 25_569..73_051;
const MARKS: [DecimalMark; 2] = [DecimalMark::Point, DecimalMark::Comma];
pub const ORDERS: [DateOrder; 2] = [DateOrder::Dmy, DateOrder::Mdy];

/// A rough value for any way of writing a time, and whether it is a date or clock time.
pub fn any_reading(text: &[u8]) -> Option<(f64, bool)> {
    if let Some(value) = number::digits(text) {
        return Some((value as f64, false));
    }
    if !text.iter().any(u8::is_ascii_digit) {
        return None;
    }
    let number =
        MARKS.iter().find_map(|&mark| number::with_mark(text, mark)).map(|nanos| (nanos, false));
    let moment = || {
        [DateOrder::Dmy, DateOrder::Mdy, DateOrder::Ymd]
            .iter()
            .find_map(|&order| datetime::parse(text, order))
            .map(|m| (m.nanos, true))
    };
    number.or_else(moment).map(|(nanos, is_moment)| (nanos as f64 / NANOS as f64, is_moment))
}

/// Reads the times of one file, which must all be written alike.
#[derive(Clone, Copy)]
pub enum TimeFormat {
    Number(DecimalMark),
    /// A spreadsheet's days since 1900.
    Serial(DecimalMark),
    Moment {
        order: DateOrder,
        /// Whether the cells that were judged read alike in either order.
        is_order_open: bool,
        has_date: bool,
        has_offset: bool,
    },
}

/// The message for a row that shows that the start of a file did not settle the order of its dates.
pub const ORDER_MATTERS: &str =
    "could start with the day or the month; say which with --date-order dmy or --date-order mdy";

fn depends_on_order(text: &[u8]) -> bool {
    let starts_with_year = text.len() >= 4 && text[..4].iter().all(u8::is_ascii_digit);
    !starts_with_year
        && datetime::parse(text, DateOrder::Dmy) != datetime::parse(text, DateOrder::Mdy)
}

/// Picks between two ways of reading: the only one that reads the most cells, or either if they
/// agree throughout. Otherwise returns a cell on which they differ.
fn settle<W: Copy, T: PartialEq>(
    cells: &[(usize, Vec<u8>)],
    ways: [W; 2],
    read: impl Fn(&[u8], W) -> Option<T>,
) -> Result<W, &(usize, Vec<u8>)> {
    let (mut lead, mut differing) = (0_i64, None);
    for cell in cells {
        match ways.map(|way| read(&cell.1, way)) {
            [Some(a), Some(b)] if a != b => differing = differing.or(Some(cell)),
            [a, b] => lead += i64::from(a.is_some()) - i64::from(b.is_some()),
        }
    }
    differing.filter(|_| lead == 0).map_or(Ok(ways[usize::from(lead < 0)]), Err)
}

impl TimeFormat {
    /// Settles the format from cells with their line numbers. Where points could group thousands,
    /// as in a spreadsheet's export or beside bare integers, `1.020` is as ambiguous as `1,020`.
    pub fn settle(
        cells: &[(usize, Vec<u8>)],
        options: &ReadOptions,
        points_may_group: bool,
    ) -> Reason<Self> {
        let first = cells.iter().find_map(|cell| Some((&cell.1, any_reading(&cell.1)?.1)));
        // Digits alone are dates, such as 20240304090100, only if every one of them is.
        let are_dates = options.time_unit.is_none()
            && cells.iter().all(|cell| datetime::parse(&cell.1, DateOrder::Dmy).is_some());
        let first = first.map(|(text, is_moment)| (text, is_moment || are_dates));
        let Some((first, true)) = first else {
            let is_bare = |cell: &(usize, Vec<u8>)| number::digits(&cell.1).is_some();
            let mark = options.decimal.map_or_else(|| settle(cells, MARKS, number::with_mark), Ok);
            return match mark {
                Ok(mark) if options.time_unit.as_deref() == Some(SERIAL_UNIT) => {
                    Ok(Self::Serial(mark))
                }
                Ok(mark) => Ok(Self::Number(mark)),
                Err((_, text))
                    if !points_may_group && !cells.iter().any(is_bare) && !text.contains(&b',') =>
                {
                    Ok(Self::Number(DecimalMark::Point))
                }
                Err((line, text)) => Err(format!(
                    "line {line}: the time {} could have decimals or grouped thousands; \
                     name the decimal mark with --decimal point or --decimal comma",
                    quoted(text)
                )),
            };
        };
        let may_begin_with_a_year = |(_, text): &(usize, Vec<u8>)| {
            text.get(2) == Some(&b'-')
                && text.get(5) == Some(&b'-')
                && datetime::parse(text, DateOrder::Ymd).is_some()
        };
        if options.date_order.is_none() && cells.iter().all(may_begin_with_a_year) {
            return Err(format!(
                "line {}: {} could start with the year; say how it is written with --date-order ymd, dmy or mdy",
                cells[0].0,
                quoted(&cells[0].1)
            ));
        }
        let order = options.date_order.map_or_else(|| settle(cells, ORDERS, datetime::parse), Ok);
        let order = order
            .map_err(|(line, text)| format!("line {line}: {} {ORDER_MATTERS}", quoted(text)))?;
        let moment = ORDERS.iter().find_map(|&order| datetime::parse(first, order));
        let (has_date, has_offset) =
            moment.map_or((true, false), |m| (m.has_date, m.offset.is_some()));
        let is_order_open =
            options.date_order.is_none() && cells.iter().all(|cell| !depends_on_order(&cell.1));
        Ok(Self::Moment { order, is_order_open, has_date, has_offset })
    }

    /// The time in billionths of its unit.
    pub fn read(&self, value: Value<'_>) -> Reason<Moment> {
        let problem = |what: &str| Err(format!("the time {} {what}", value.quoted()));
        match (*self, value) {
            (_, Value::Text(b"")) => {
                Err("the row has no time; fill it in or delete the row".into())
            }
            (Self::Moment { .. }, Value::Moment(moment)) => Ok(moment),
            (Self::Number(_), Value::Length(nanos)) => Ok(Moment::undated(nanos)),
            (Self::Number(_), Value::Whole(whole)) => {
                Ok(Moment::undated(whole.clamp(-NANOS * NANOS * 10, NANOS * NANOS * 10) * NANOS))
            }
            (Self::Number(_), Value::Text(text)) if number::is_abbreviated(text) => problem(
                "has lost digits in a spreadsheet; format the column as whole numbers and export it again",
            ),
            (Self::Number(mark), _) => match number::with_mark(&value.text(), mark) {
                Some(nanos) => Ok(Moment::undated(nanos)),
                None => problem(
                    "is not a number (times are all numbers, or all like 2024-03-04 09:01:00); correct it, or check --columns",
                ),
            },
            (Self::Serial(mark), _) => {
                let days =
                    Self::Number(mark).read(value)?.nanos.clamp(-NANOS * NANOS, NANOS * NANOS);
                // A day's decimals cannot hold seconds exactly, so the noise is rounded away.
                let grain = if number::decimals(days) < 8 { NANOS } else { NANOS / 1000 };
                let nanos = (days - i128::from(SERIALS.start) * NANOS) * 86_400;
                Ok(Moment {
                    nanos: (nanos + grain / 2).div_euclid(grain) * grain,
                    offset: None,
                    has_date: true,
                })
            }
            (Self::Moment { is_order_open: true, .. }, _) if depends_on_order(&value.text()) => {
                problem(ORDER_MATTERS)
            }
            (Self::Moment { order, has_date, has_offset, .. }, _) => {
                match datetime::parse(&value.text(), order) {
                    Some(Moment { offset, .. }) if offset.is_some() != has_offset => problem(
                        "differs from the others in having a UTC offset; give all times one, or none",
                    ),
                    Some(moment) if moment.has_date == has_date => Ok(moment),
                    _ => problem(
                        "is not a date-time like the other times; correct it, or check --columns and --date-order",
                    ),
                }
            }
        }
    }

    /// Whether it gives dates.
    pub fn is_dated(self) -> bool {
        matches!(self, Self::Serial(_) | Self::Moment { has_date: true, .. })
    }
}

/// Writes a time in ticks as the source wrote its times: as a number, or in ISO 8601.
pub fn format_time(ticks: i64, clock: &Clock) -> String {
    let per_unit = clock.ticks_per_unit();
    if let Notation::DateTime(offset) = clock.notation {
        return Moment {
            nanos: i128::from(ticks) * (NANOS / i128::from(per_unit)),
            offset,
            has_date: true,
        }
        .to_string();
    }
    let (sign, size) = (if ticks < 0 { "-" } else { "" }, ticks.abs());
    let text =
        format!("{sign}{}.{:02$}", size / per_unit, size % per_unit, clock.decimals as usize);
    text.trim_end_matches('0').trim_end_matches('.').into()
}

/// Reads a time that a user has typed in the way of the data's own. One without an offset is local.
pub fn parse_time(text: &str, clock: &Clock) -> crate::Result<i64> {
    let nanos = match clock.notation {
        Notation::Number => number::plain(text.trim().as_bytes()),
        Notation::DateTime(zone) => {
            let is_iso = text.trim().bytes().take_while(u8::is_ascii_digit).count() >= 4;
            let local = |moment: Moment| {
                moment.nanos
                    - i128::from(zone.filter(|_| moment.offset.is_none()).unwrap_or(0)) * NANOS
            };
            datetime::parse(text.as_bytes(), DateOrder::Dmy)
                .filter(|moment| is_iso && moment.has_date)
                .map(local)
        }
    };
    let ticks = nanos
        .and_then(|nanos| i64::try_from(nanos / (NANOS / i128::from(clock.ticks_per_unit()))).ok());
    ticks.ok_or_else(|| {
        crate::Error(format!(
            "{} is no time like the data's, which are written as {}",
            quoted(text),
            format_time(0, clock)
        ))
    })
}
