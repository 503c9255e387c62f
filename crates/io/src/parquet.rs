//! Parquet files as data frames.

use std::io::{self, Cursor};

use polars::prelude::{
    ArrowDataType, Column, DataFrame, ParallelStrategy, ParquetReader, PlSmallStr, PolarsResult,
    SerReader,
};

use crate::limits;

/// Stands for each cell of a column of another type. It is an error as a time and as an id.
pub const UNREADABLE: &str = "#N/A: cast this column to text or numbers";

/// The table, or `None` if it is past the limit on rows. Nested columns are not decoded.
fn load(bytes: Vec<u8>) -> PolarsResult<Option<DataFrame>> {
    use ArrowDataType::{Extension, FixedSizeList, LargeList, List, Map, Struct};
    let mut reader =
        ParquetReader::new(Cursor::new(bytes)).read_parallel(ParallelStrategy::Columns);
    let (schema, rows) = (reader.schema()?, reader.num_rows()?);
    if rows > limits::CONTACTS {
        return Ok(None);
    }
    let flat = schema.iter_values().filter(|field| {
        !matches!(
            field.dtype(),
            List(_) | LargeList(_) | FixedSizeList(..) | Struct(_) | Map(..) | Extension(_)
        )
    });
    let frame =
        reader.with_columns(Some(flat.map(|field| field.name.to_string()).collect())).finish()?;
    let column = |name: &PlSmallStr| {
        frame.column(name).cloned().unwrap_or_else(|_| {
            Column::new_scalar(name.clone(), PlSmallStr::from(UNREADABLE).into(), rows)
        })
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

pub fn frame(bytes: Vec<u8>) -> io::Result<DataFrame> {
    silence_panics_in_polars();
    let loaded =
        std::panic::catch_unwind(|| load(bytes)).map_err(|_| "its pages do not decode".to_owned());
    let frame = loaded.and_then(|frame| frame.map_err(|error| error.to_string()));
    let frame = frame
        .map_err(|cause| io::Error::new(io::ErrorKind::InvalidData, format!("Parquet: {cause}")))?;
    frame.ok_or_else(|| {
        io::Error::other(format!("it has more than the limit of {} rows", limits::CONTACTS))
    })
}
