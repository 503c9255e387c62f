use std::borrow::Borrow;
use std::fmt;
use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use crate::{Error, Result, spreadsheet};

/// One cell of a table, or one scalar of a spec.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(untagged, expecting = "expected a number, a string, true or false")]
pub enum Value {
    /// No value: not applicable, or undefined.
    #[default]
    #[schemars(skip)]
    Missing,
    /// True or false.
    Flag(bool),
    /// A whole number.
    Integer(i64),
    /// Any other finite number.
    Number(f64),
    /// Text.
    Text(String),
}

impl Value {
    /// Text as a number if it would be written back alike, so that `007` stays text.
    pub fn parse(text: &str) -> Self {
        match text.parse().map(Self::Integer).or_else(|_| text.parse::<f64>().map(Self::from)) {
            _ if text.is_empty() => Self::Missing,
            Ok(number) if number.to_string() == text => number,
            _ => text.into(),
        }
    }

    /// The value as a number, if it is one or spells one.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Integer(value) => Some(*value as f64),
            Self::Number(value) => Some(*value),
            Self::Text(text) => text.parse().ok().filter(|value: &f64| value.is_finite()),
            Self::Missing | Self::Flag(_) => None,
        }
    }

    /// A number rounded to so many significant digits; anything else as it is.
    pub fn rounded(&self, digits: usize) -> Self {
        match self {
            Self::Number(value) => {
                format!("{value:.*e}", digits - 1).parse().map_or(Self::Missing, Self::Number)
            }
            other => other.clone(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => Ok(()),
            Self::Flag(value) => value.fmt(out),
            Self::Integer(value) => value.fmt(out),
            Self::Number(value) if *value != 0.0 && !(1e-4..1e16).contains(&value.abs()) => {
                write!(out, "{value:e}")
            }
            Self::Number(value) => (value + 0.0).fmt(out),
            Self::Text(text) => text.fmt(out),
        }
    }
}

impl From<f64> for Value {
    fn from(value: f64) -> Self {
        if value.is_finite() { Self::Number(value) } else { Self::Missing }
    }
}

impl From<usize> for Value {
    fn from(value: usize) -> Self {
        Self::Integer(value as i64)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Missing, Into::into)
    }
}

/// A tidy table. Columns appear as rows name them, and cells that a row does not name are missing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    columns: Vec<String>,
    rows: Vec<Vec<Value>>,
}

impl Table {
    /// An empty table with these columns.
    pub fn new<S: Into<String>>(columns: impl IntoIterator<Item = S>) -> Self {
        Self { columns: columns.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    /// A table of these rows, each with one cell per column.
    pub fn from_rows<S: Into<String>>(
        columns: impl IntoIterator<Item = S>,
        rows: impl Iterator<Item = Vec<Value>>,
    ) -> Self {
        Self { rows: rows.collect(), ..Self::new(columns) }
    }

    /// Appends a row of named cells.
    pub fn push<S: AsRef<str>>(&mut self, cells: impl IntoIterator<Item = (S, Value)>) {
        let mut row = vec![Value::Missing; self.columns.len()];
        for (name, value) in cells {
            let at = self.position(name.as_ref()).unwrap_or_else(|| {
                self.columns.push(name.as_ref().into());
                self.rows.iter_mut().chain([&mut row]).for_each(|row| row.push(Value::Missing));
                row.len() - 1
            });
            row[at] = value;
        }
        self.rows.push(row);
    }

    /// The column names.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The rows, each with one cell per column.
    pub fn rows(&self) -> &[Vec<Value>] {
        &self.rows
    }

    /// The place of a column, if there is one of this name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column == name)
    }

    /// The place of a column, or an error that lists the columns.
    pub fn column(&self, name: &str) -> Result<usize> {
        self.position(name).ok_or_else(|| {
            Error(format!(
                "there is no column `{name}`; the columns are {}",
                self.columns.join(", ")
            ))
        })
    }

    /// One cell; missing if there is no such column.
    pub fn get(&self, row: usize, name: &str) -> &Value {
        self.position(name).map_or(&Value::Missing, |at| &self.rows[row][at])
    }

    /// The cells of one row, with their column names.
    pub fn cells(&self, row: usize) -> impl Iterator<Item = (&str, Value)> {
        self.columns.iter().map(String::as_str).zip(self.rows[row].iter().cloned())
    }

    /// The given rows of the given columns.
    pub fn select(
        &self,
        rows: impl IntoIterator<Item = usize>,
        columns: &[impl AsRef<str>],
    ) -> Result<Self> {
        let places: Vec<_> =
            columns.iter().map(|name| self.column(name.as_ref())).collect::<Result<_>>()?;
        let row = |row: usize| places.iter().map(|&at| self.rows[row][at].clone()).collect();
        Ok(Self {
            rows: rows.into_iter().map(row).collect(),
            ..Self::new(columns.iter().map(AsRef::as_ref))
        })
    }

    /// The table with its numbers rounded to so many significant digits.
    pub fn rounded(&self, digits: usize) -> Self {
        let row = |row: &Vec<Value>| row.iter().map(|value| value.rounded(digits)).collect();
        Self { columns: self.columns.clone(), rows: self.rows.iter().map(row).collect() }
    }

    /// The table as CSV. Text that a spreadsheet would evaluate gets an apostrophe in front.
    pub fn to_csv(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        Self::stream_csv(&mut bytes, &self.columns, &self.rows).expect("memory takes every write");
        bytes
    }

    /// Writes rows as [`Table::to_csv`] does, without holding them.
    pub fn stream_csv(
        out: impl Write,
        columns: &[impl AsRef<str>],
        rows: impl IntoIterator<Item = impl Borrow<Vec<Value>>>,
    ) -> io::Result<()> {
        let mut writer = csv_writer(out);
        let mut number = Vec::new();
        let mut write = |row: &[Value]| {
            for value in row {
                if let Value::Text(text) = value {
                    writer.write_field(spreadsheet::guard(text).as_bytes())?;
                } else {
                    number.clear();
                    write!(number, "{value}")?;
                    writer.write_field(&number)?;
                }
            }
            writer.write_record(None::<&[u8]>)
        };
        let header: Vec<Value> = columns.iter().map(|name| name.as_ref().into()).collect();
        let written =
            write(&header).and_then(|()| rows.into_iter().try_for_each(|row| write(row.borrow())));
        // The kind of an I/O error, such as a closed pipe, must survive.
        written.map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })?;
        writer.flush()
    }

    /// Reads what [`Table::to_csv`] wrote.
    pub fn from_csv(bytes: &[u8]) -> Result<Self> {
        let cell = |text: &str| Value::parse(spreadsheet::unguard(text));
        let damaged = |error: csv::Error| Error(error.to_string());
        let mut reader = csv::Reader::from_reader(bytes);
        let mut table =
            Self::new(reader.headers().map_err(damaged)?.iter().map(spreadsheet::unguard));
        for record in reader.records() {
            table.rows.push(record.map_err(damaged)?.iter().map(cell).collect());
        }
        Ok(table)
    }

    /// The rows as JSON objects, with `null` for missing cells.
    pub fn to_json(&self) -> serde_json::Value {
        let cell = |(name, value): (&str, Value)| (name.to_owned(), serde_json::json!(value));
        (0..self.rows.len())
            .map(|row| serde_json::Value::Object(self.cells(row).map(cell).collect()))
            .collect()
    }
}

/// Quotes fields that begin a comment, so that linkcast reads them back as data.
pub(crate) fn csv_writer<W: Write>(out: W) -> csv::Writer<W> {
    csv::WriterBuilder::new().comment(Some(b'#')).from_writer(out)
}
