//! Result tables as CSV.

use std::io::Cursor;

use anyhow::Result;
use polars::prelude::{Column, CsvReadOptions, CsvWriter, DataFrame, SerReader, SerWriter};

use crate::frame::{self, cells_in, text_column};
use crate::{Cell, spreadsheet};

/// The columns that hold names, which stay text however they are spelled.
pub const NAME_COLUMNS: [&str; 3] = ["dataset", "model", "claim"];

/// The frame as CSV. Text that a spreadsheet would evaluate gets an apostrophe in front.
pub fn write(frame: &DataFrame) -> Result<Vec<u8>> {
    let spelled = |cell: Cell| match cell {
        Cell::Text(text) => spreadsheet::guard(&text).into_owned(),
        other => other.to_string(),
    };
    let column = |column: &Column| {
        text_column(&spreadsheet::guard(column.name()), cells_in(column).into_iter().map(spelled))
    };
    let mut texts = DataFrame::new(frame.height(), frame.columns().iter().map(column).collect())?;
    let mut bytes = Vec::new();
    CsvWriter::new(&mut bytes).n_threads(1).finish(&mut texts)?;
    Ok(bytes)
}

/// Reads what [`write()`] wrote. A column holds numbers if all its cells are spelled as numbers are
/// written, unless it is among the `text_columns`.
pub fn read(bytes: &[u8], text_columns: &[impl AsRef<str>]) -> Result<DataFrame> {
    let as_text =
        CsvReadOptions::default().with_infer_schema_length(Some(0)).with_n_threads(Some(1));
    let texts = as_text.into_reader_with_file_handle(Cursor::new(bytes)).finish()?;
    let typed = |column: &Column| {
        let name = spreadsheet::unguard(column.name());
        let texts = cells_in(column)
            .into_iter()
            .map(|cell| spreadsheet::unguard(&cell.to_string()).to_owned());
        if text_columns.iter().any(|column| column.as_ref() == name) {
            text_column(name, texts)
        } else {
            frame::column(name, &texts.map(|text| Cell::parse(&text)).collect::<Vec<_>>())
        }
    };
    Ok(DataFrame::new(texts.height(), texts.columns().iter().map(typed).collect())?)
}
