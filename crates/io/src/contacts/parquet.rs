//! Parquet, presented as CSV so that one reader serves every format.

use std::io::{self, Cursor, Read};

use polars::prelude::{
    AnyValue, ArrowDataType, Column, DataFrame, ParquetReader, PlSmallStr, PolarsResult, Scalar,
    SerReader, TimeUnit,
};

use crate::limits;

const ROWS_AT_ONCE: usize = 4096;
/// Stands for each cell of a column of another type. It is an error as a time and as an id.
const UNREADABLE: &str = "#N/A: cast this column to text or numbers";

fn is_readable(kind: &ArrowDataType) -> bool {
    use ArrowDataType::*;
    matches!(
        kind,
        Int8 | Int16 | Int32 | Int64 | UInt8 | UInt16 | UInt32 | UInt64 | Float32 | Float64
    ) || matches!(kind, Boolean | Utf8 | LargeUtf8 | Utf8View | Binary | LargeBinary | BinaryView)
        || matches!(kind, Date32 | Date64 | Timestamp(..) | Duration(_) | Dictionary(..))
}

/// The table, or `None` if it is past the limit on rows.
fn load(bytes: Vec<u8>) -> PolarsResult<Option<DataFrame>> {
    let mut reader = ParquetReader::new(Cursor::new(bytes));
    let (schema, rows) = (reader.schema()?, reader.num_rows()?);
    if rows > limits::ROWS {
        return Ok(None);
    }
    let readable = schema.iter_values().filter(|field| is_readable(field.dtype()));
    let frame = reader
        .with_columns(Some(readable.map(|field| field.name.to_string()).collect()))
        .finish()?;
    let column = |name: &PlSmallStr| {
        let unreadable =
            |_| Column::new_scalar(name.clone(), Scalar::from(PlSmallStr::from(UNREADABLE)), rows);
        frame.column(name).cloned().unwrap_or_else(unreadable)
    };
    DataFrame::new(rows, schema.iter_names().map(column).collect()).map(Some)
}

/// polars panics on some damaged files. That becomes an error, so its own message is not shown.
fn silence_panics_in_polars() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !panic.location().is_some_and(|place| place.file().contains("polars-")) {
                usual(panic);
            }
        }));
    });
}

pub fn as_csv(bytes: Vec<u8>) -> io::Result<impl Read> {
    silence_panics_in_polars();
    let loaded =
        std::panic::catch_unwind(|| load(bytes)).map_err(|_| "its pages do not decode".to_owned());
    let frame = loaded.and_then(|frame| frame.map_err(|error| error.to_string()));
    let frame = frame
        .map_err(|cause| io::Error::new(io::ErrorKind::InvalidData, format!("Parquet: {cause}")))?;
    let frame = frame.ok_or_else(|| {
        io::Error::other(format!("it has more than the limit of {} rows", limits::ROWS))
    })?;
    Ok(Rendered { frame, next_row: 0, text: Cursor::default() })
}

struct Rendered {
    frame: DataFrame,
    next_row: usize,
    text: Cursor<Vec<u8>>,
}

impl Read for Rendered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.text.position() as usize == self.text.get_ref().len()
            && self.next_row < self.frame.height()
        {
            let mut writer = crate::writer::csv_writer(Vec::new());
            if self.next_row == 0 {
                writer.write_record(
                    self.frame.columns().iter().map(|column| column.name().as_bytes()),
                )?;
            }
            let chunk = self.frame.slice(self.next_row as i64, ROWS_AT_ONCE);
            let series: Vec<_> =
                chunk.columns().iter().map(|c| c.as_materialized_series().rechunk()).collect();
            let mut columns: Vec<_> = series.iter().map(|series| series.iter()).collect();
            for _ in 0..chunk.height() {
                writer.write_record(columns.iter_mut().filter_map(Iterator::next).map(cell))?;
            }
            self.next_row += ROWS_AT_ONCE;
            self.text = Cursor::new(writer.into_inner().map_err(io::Error::other)?);
        }
        self.text.read(buffer)
    }
}

fn cell(value: AnyValue<'_>) -> String {
    let moment = |nanos: i128, is_zoned: bool| match jiff::Timestamp::from_nanosecond(nanos) {
        Ok(moment) if is_zoned => moment.to_string(),
        Ok(moment) => jiff::tz::Offset::UTC.to_datetime(moment).to_string(),
        Err(_) => "out of range".into(),
    };
    let nanos = |count: i64, unit| match unit {
        TimeUnit::Nanoseconds => i128::from(count),
        TimeUnit::Microseconds => i128::from(count) * 1000,
        TimeUnit::Milliseconds => i128::from(count) * 1_000_000,
    };
    match value {
        AnyValue::Null => String::new(),
        AnyValue::Float64(number) => number.to_string(),
        AnyValue::Float32(number) => number.to_string(),
        AnyValue::Binary(bytes) => match std::str::from_utf8(bytes) {
            Ok(text) if text.trim() == text && !text.contains(char::is_control) => text.into(),
            // Addresses and UUIDs are no text, and must stay distinct.
            _ => bytes.iter().fold("0x".into(), |text: String, byte| text + &format!("{byte:02x}")),
        },
        AnyValue::Date(days) => moment(i128::from(days) * 86_400_000_000_000, false),
        AnyValue::Datetime(count, unit, zone) => moment(nanos(count, unit), zone.is_some()),
        AnyValue::Duration(count, unit) => format!("{}e-9", nanos(count, unit)),
        other => other.str_value().into(),
    }
}
