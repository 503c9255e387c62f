//! Between polars frames and plain [`Cell`]s.

use anyhow::{Result, anyhow};
use polars::prelude::{Column, DataFrame, DataType};
use serde::{Serialize, Serializer};

use crate::Cell;

/// A column of the narrowest type that holds all the cells.
pub fn column(name: &str, cells: &[Cell]) -> Column {
    fn all<T>(cells: &[Cell], read: impl Fn(&Cell) -> Option<T>) -> Option<Vec<Option<T>>> {
        let cell = |cell: &Cell| if cell.is_missing() { Some(None) } else { read(cell).map(Some) };
        cells.iter().map(cell).collect()
    }
    let whole = |cell: &Cell| if let Cell::Integer(value) = cell { Some(*value) } else { None };
    let number = |cell: &Cell| if let Cell::Text(_) = cell { None } else { cell.number() };
    let flag = |cell: &Cell| if let Cell::Flag(value) = cell { Some(*value) } else { None };
    if let Some(values) = all(cells, whole).filter(|values| values.iter().any(Option::is_some)) {
        Column::new(name.into(), values)
    } else if let Some(values) = all(cells, number) {
        Column::new(name.into(), values)
    } else if let Some(values) = all(cells, flag) {
        Column::new(name.into(), values)
    } else {
        text_column(name, cells.iter().map(Cell::to_string))
    }
}

/// A column of text, in which the empty text is missing.
pub(crate) fn text_column(name: &str, texts: impl Iterator<Item = String>) -> Column {
    let texts: Vec<_> = texts.map(|text| Some(text).filter(|text| !text.is_empty())).collect();
    Column::new(name.into(), texts)
}

/// A frame of named columns of equal length.
pub fn from_columns<S: AsRef<str>>(
    columns: impl IntoIterator<Item = (S, Vec<Cell>)>,
) -> Result<DataFrame> {
    let columns: Vec<_> =
        columns.into_iter().map(|(name, cells)| column(name.as_ref(), &cells)).collect();
    Ok(DataFrame::new(columns.first().map_or(0, Column::len), columns)?)
}

/// A frame of rows of named cells. Columns appear as rows name them, and other cells are missing.
pub fn from_rows<S: Into<String>>(
    rows: impl IntoIterator<Item = impl IntoIterator<Item = (S, Cell)>>,
) -> Result<DataFrame> {
    let mut columns = indexmap::IndexMap::<String, Vec<Cell>>::new();
    for (at, row) in rows.into_iter().enumerate() {
        for (name, cell) in row {
            let column = columns.entry(name.into()).or_default();
            column.resize(at, Cell::Missing);
            column.push(cell);
        }
        columns.values_mut().for_each(|column| column.resize(at + 1, Cell::Missing));
    }
    from_columns(columns)
}

/// A frame of rows that each have one cell per column.
pub fn from_table(names: &[&str], rows: impl Iterator<Item = Vec<Cell>>) -> Result<DataFrame> {
    let mut columns = vec![Vec::new(); names.len()];
    rows.for_each(|row| columns.iter_mut().zip(row).for_each(|(column, cell)| column.push(cell)));
    from_columns(names.iter().zip(columns))
}

pub(crate) fn cells_in(column: &Column) -> Vec<Cell> {
    if let Ok(numbers) = column.f64() {
        numbers.iter().map(Cell::from).collect()
    } else if let Ok(numbers) = column.i64() {
        numbers.iter().map(|number| number.map_or(Cell::Missing, Cell::Integer)).collect()
    } else if let Ok(flags) = column.bool() {
        flags.iter().map(Cell::from).collect()
    } else {
        let texts = column.str().expect("a result frame holds numbers, flags and text");
        texts.iter().map(Cell::from).collect()
    }
}

/// The column names.
pub fn names(frame: &DataFrame) -> Vec<String> {
    frame.columns().iter().map(|column| column.name().to_string()).collect()
}

/// The names of the columns that hold text.
pub fn text_names(frame: &DataFrame) -> Vec<String> {
    let texts = frame.columns().iter().filter(|column| *column.dtype() == DataType::String);
    texts.map(|column| column.name().to_string()).collect()
}

/// Whether there is a column of this name.
pub fn has(frame: &DataFrame, name: &str) -> bool {
    frame.get_column_index(name).is_some()
}

/// The cells of a column, or an error that lists the columns.
pub fn cells(frame: &DataFrame, name: &str) -> Result<Vec<Cell>> {
    let column = frame.column(name).map_err(|_| {
        anyhow!("there is no column `{name}`; the columns are {}", names(frame).join(", "))
    })?;
    Ok(cells_in(column))
}

/// The cells of a column, all missing if there is none of this name.
pub fn cells_or_missing(frame: &DataFrame, name: &str) -> Vec<Cell> {
    frame.column(name).map_or_else(|_| vec![Cell::Missing; frame.height()], cells_in)
}

/// Every column with its name.
pub fn to_columns(frame: &DataFrame) -> Vec<(&str, Vec<Cell>)> {
    frame.columns().iter().map(|column| (column.name().as_str(), cells_in(column))).collect()
}

/// The numbers of the rows that agree on these columns, in order of first appearance.
pub fn groups(frame: &DataFrame, columns: &[String]) -> Result<Vec<Vec<usize>>> {
    if frame.height() == 0 {
        return Ok(Vec::new());
    } else if columns.is_empty() {
        return Ok(vec![(0..frame.height()).collect()]);
    }
    let grouped = frame.group_by_stable(columns)?;
    let groups = grouped.get_groups().as_ref().clone().into_idx();
    let rows = |rows: &[polars::prelude::IdxSize]| {
        let mut rows: Vec<usize> = rows.iter().map(|&row| row as usize).collect();
        rows.sort_unstable();
        rows
    };
    Ok(groups.all().iter().map(|group| rows(group)).collect())
}

/// Serialises a frame as a list of rows, each a map from column to cell.
pub struct Records<'a>(pub &'a DataFrame);

impl Serialize for Records<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let columns = to_columns(self.0);
        let record = |row: usize| {
            let cells = columns.iter().map(|(name, cells)| (*name, &cells[row]));
            cells.collect::<indexmap::IndexMap<_, _>>()
        };
        out.collect_seq((0..self.0.height()).map(record))
    }
}
