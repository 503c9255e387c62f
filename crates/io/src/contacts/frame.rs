//! Parquet and data frames, whose columns keep their names and their types.

use jiff::tz::TimeZone;
use polars::prelude::{
    ChunkApply, DataFrame, DataType, IntoSeries, PolarsResult, Series, StaticArray, TimeUnit,
};

use super::datetime::{DAY, Moment};
use super::header::Header;
use super::layout::{self, Layout};
use super::rows::{Outcome, Rows};
use super::sample::{Line, SPREAD_LINES};
use super::timing::Timing;
use super::value::{Row, Value};
use super::{DecimalMark, ReadOptions, Reason};
use crate::parquet::UNREADABLE;

/// The values of one column in one chunk, by row.
type Values<'a> = Box<dyn Fn(usize) -> Value<'a> + 'a>;

/// One chunk of rows.
#[derive(Clone, Copy)]
struct Piece<'c, 'a> {
    columns: &'c [Values<'a>],
    /// The rows in earlier chunks.
    before: usize,
    height: usize,
}

struct FrameRow<'c, 'a> {
    columns: &'c [Values<'a>],
    at: usize,
}

impl Row for FrameRow<'_, '_> {
    #[inline]
    fn value(&self, column: usize) -> Value<'_> {
        match self.columns.get(column) {
            Some(values) => values(self.at),
            None => Value::EMPTY,
        }
    }
}

pub fn read(mut frame: DataFrame, options: &ReadOptions, scored: bool) -> Reason<Outcome> {
    if options.delimiter.is_some() {
        return Err("--delimiter has no effect on typed columns".into());
    }
    let header = Header {
        line: 0,
        names: frame.columns().iter().map(|column| column.name().to_string()).collect(),
    };
    let (kinds, height) = (frame.dtypes(), frame.height());
    let series_of = |chunk: DataFrame| {
        chunk.columns().iter().map(|column| plain(column.as_materialized_series())).collect()
    };
    let chunks: PolarsResult<Vec<Vec<Series>>> = frame.split_chunks().map(series_of).collect();
    let chunks = chunks.map_err(|error| error.to_string())?;
    let columns: PolarsResult<Vec<Vec<Values<'_>>>> =
        chunks.iter().map(|chunk| chunk.iter().map(values).collect()).collect();
    let columns = columns.map_err(|error| error.to_string())?;
    let mut pieces = Vec::new();
    for (columns, chunk) in columns.iter().zip(&chunks) {
        let before = pieces.last().map_or(0, |last: &Piece<'_, '_>| last.before + last.height);
        pieces.push(Piece {
            columns,
            before,
            height: chunk.first().map_or(0, |series| series.len()),
        });
    }

    // The layout is judged as that of text is, from rows all over the table.
    let line = |index: usize| {
        let Piece { columns, before, .. } =
            pieces[pieces.partition_point(|piece| piece.before <= index) - 1];
        let row = FrameRow { columns, at: index - before };
        Line {
            number: index + 1,
            is_comment: false,
            fields: (0..kinds.len()).map(|at| row.value(at).text().into()).collect(),
        }
    };
    let leading = height.min(SPREAD_LINES / 10);
    let lines: Vec<Line> = (0..leading)
        .chain((leading..height).step_by(height.div_ceil(SPREAD_LINES).max(1)))
        .map(line)
        .collect();
    let data: Vec<&Line> = lines.iter().collect();
    let in_rows = |cause: String| {
        cause.replacen("line 0: ", "", 1).replacen(
            "line ",
            "row ",
            usize::from(cause.starts_with("line ")),
        )
    };
    let (roles, is_inferred) =
        layout::roles(Some(&header), &data, options, scored).map_err(in_rows)?;
    let kind = kinds.get(roles.time).unwrap_or(&DataType::String);
    let typed = ReadOptions {
        decimal: if kind.is_string() { options.decimal } else { Some(DecimalMark::Point) },
        time_unit: if kind.is_duration() { Some("s".into()) } else { options.time_unit.clone() },
        ..options.clone()
    };
    let timing = Timing::of(&data, Some(&header), &roles, &typed, false).map_err(in_rows)?;
    let layout =
        Layout { width: kinds.len(), header: Some(header), columns: roles, timing, is_inferred };

    let mut rows = Rows::new(&layout, options)?;
    rows.recording.contacts.reserve(height.min(crate::limits::CONTACTS));
    for Piece { columns, before, height } in pieces {
        for (at, number) in (0..height).zip(before + 1..) {
            rows.add(&FrameRow { columns, at }, number)
                .map_err(|cause| format!("row {number}: {cause}"))?;
        }
    }
    rows.finish(options)
}

/// The rare types as text, which keeps decimals exact.
fn plain(series: &Series) -> PolarsResult<Series> {
    match series.dtype() {
        DataType::Decimal(_, 1..) => Ok(series
            .cast(&DataType::String)?
            .str()?
            .apply_values(|text| text.trim_end_matches('0').trim_end_matches('.').into())
            .into_series()),
        DataType::Float32 | DataType::Boolean => series.cast(&DataType::String),
        _ => Ok(series.clone()),
    }
}

fn nanos(count: i64, unit: TimeUnit) -> i128 {
    i128::from(count)
        * match unit {
            TimeUnit::Nanoseconds => 1,
            TimeUnit::Microseconds => 1000,
            TimeUnit::Milliseconds => 1_000_000,
        }
}

fn values(series: &Series) -> PolarsResult<Values<'_>> {
    /// Reads a typed column's array in place.
    macro_rules! each {
        ($column:expr, $value:expr) => {{
            let (array, value) = ($column.downcast_as_array(), $value);
            Box::new(move |at| array.get(at).map_or(Value::EMPTY, &value))
        }};
    }

    fn whole<'a>(number: impl Into<i128>) -> Value<'a> {
        Value::Whole(number.into())
    }
    let dated = |nanos: i128, offset| Value::Moment(Moment { nanos, offset, has_date: true });
    Ok(match series.dtype() {
        DataType::Int8 => each!(series.i8()?, whole),
        DataType::Int16 => each!(series.i16()?, whole),
        DataType::Int32 => each!(series.i32()?, whole),
        DataType::Int64 => each!(series.i64()?, whole),
        DataType::UInt8 => each!(series.u8()?, whole),
        DataType::UInt16 => each!(series.u16()?, whole),
        DataType::UInt32 => each!(series.u32()?, whole),
        DataType::UInt64 => each!(series.u64()?, whole),
        DataType::Decimal(..) => each!(series.decimal()?.physical(), whole),
        DataType::Float64 => each!(series.f64()?, |number: f64| if number.is_nan() {
            Value::EMPTY
        } else {
            Value::Float(number)
        }),
        DataType::String => {
            each!(series.str()?, |text| Value::Text(str::as_bytes(text).trim_ascii()))
        }
        DataType::Binary => each!(series.binary()?, Value::Bytes),
        DataType::Categorical(_, names) | DataType::Enum(_, names) => {
            let codes = series
                .to_physical_repr()
                .cast(&DataType::UInt32)?
                .u32()?
                .downcast_as_array()
                .clone();
            Box::new(move |at| {
                Value::Text(
                    codes
                        .get(at)
                        .and_then(|code| names.cat_to_str(code))
                        .unwrap_or_default()
                        .as_bytes()
                        .trim_ascii(),
                )
            })
        }
        DataType::Date => {
            each!(series.date()?.physical(), move |days: i32| dated(i128::from(days) * DAY, None))
        }
        DataType::Time => each!(series.time()?.physical(), |nanos: i64| Value::Moment(
            Moment::undated(nanos.into())
        )),
        &DataType::Duration(unit) => {
            each!(series.duration()?.physical(), move |count| Value::Length(nanos(count, unit)))
        }
        DataType::Datetime(unit, zone) => {
            let fixed = |name: &str| {
                Some(TimeZone::fixed(jiff::fmt::strtime::parse("%:z", name).ok()?.offset()?))
            };
            let zone = zone.as_ref().map(|name| {
                fixed(name).or_else(|| TimeZone::get(name).ok()).unwrap_or(TimeZone::UTC)
            });
            each!(series.datetime()?.physical(), move |count| {
                let nanos = nanos(count, *unit);
                let offset = |zone: &TimeZone| {
                    Some(zone.to_offset(jiff::Timestamp::from_nanosecond(nanos).ok()?).seconds())
                };
                dated(nanos, zone.as_ref().and_then(offset))
            })
        }
        DataType::Null => Box::new(|_| Value::EMPTY),
        _ => Box::new(|_| Value::Text(UNREADABLE.as_bytes())),
    })
}
