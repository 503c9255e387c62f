//! Writing to the terminal. A closed stream is never a panic.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::Result;
use linkcast_figures::{Legend, display_cells};
use linkcast_io::Table;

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
pub fn readable(table: &Table, columns: &[&str]) -> Result<String> {
    let is_shown = |name: &&String| {
        columns.is_empty()
            || columns.contains(&name.trim_end_matches("_low").trim_end_matches("_high"))
    };
    let shown: Vec<_> = table.columns().iter().filter(is_shown).collect();
    Ok(aligned(&display_cells(&table.select(0..table.rows().len(), &shown)?, &Legend::default())))
}

/// Prints a table whole as JSON, or for reading as [`readable`] gives it.
pub fn table(table: &Table, columns: &[&str], as_json: bool) -> Result<()> {
    if as_json {
        out(format_args!("{:#}\n", table.to_json()))
    } else {
        out(readable(table, columns)?)
    }
}
