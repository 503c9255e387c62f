//! Writing to the terminal. A closed stream is never a panic.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::Result;
use linkcast_tables::frame::Records;
use linkcast_tables::{DataFrame, Readable};
use serde::Serialize;

/// Writes a line to standard error.
pub fn note(message: impl Display) {
    _ = writeln!(io::stderr(), "{}", printable(&message.to_string()));
}

/// Writes text to standard output.
pub fn out(text: impl Display) -> Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.to_string().as_bytes())?;
    Ok(stdout.flush()?)
}

/// Ids come from files, and must not be able to steer the terminal.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}

/// Rows of cells in aligned columns.
pub fn aligned(rows: &[Vec<String>]) -> String {
    let width = |at: usize| {
        rows.iter()
            .filter_map(|row| row.get(at))
            .map(|cell| cell.chars().count())
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells: Vec<String> =
            row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        printable(cells.join("  ").trim_end()) + "\n"
    };
    rows.iter().map(line).collect()
}

/// A table for reading, cut to these columns and their ranges if any are given.
pub fn readable(table: &DataFrame, columns: &[String]) -> String {
    let is_shown = |name: &str| columns.is_empty() || columns.iter().any(|column| column == name);
    aligned(&Readable::of(table, is_shown).lines(str::to_owned))
}

/// Prints a value as JSON.
pub fn json(value: &impl Serialize) -> Result<()> {
    out(serde_json::to_string_pretty(value)? + "\n")
}

/// Prints a table whole as JSON, or for reading as [`readable`] gives it.
pub fn table(table: &DataFrame, columns: &[String], as_json: bool) -> Result<()> {
    if as_json { json(&Records(table)) } else { out(readable(table, columns)) }
}

/// Prints tables under their headings.
pub fn titled<'a>(mut tables: impl Iterator<Item = (&'a str, &'a DataFrame)>) -> Result<()> {
    tables.try_for_each(|(title, table)| {
        out(format_args!("{}\n{}\n", printable(title), readable(table, &[])))
    })
}
