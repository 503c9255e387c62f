use std::path::Path;

use anyhow::Result;
use linkcast_suite::Comparison;
use linkcast_tables::frame::Records;
use serde::Serialize;

use crate::print;

#[derive(Serialize)]
struct Printed<'a> {
    settings: Records<'a>,
    changes: Records<'a>,
    unchanged: usize,
    notes: &'a [String],
}

pub fn print(a: &Path, b: &Path, top: usize, as_json: bool) -> Result<()> {
    let Comparison { settings, changes, unchanged, notes } = linkcast_suite::compare(a, b)?;
    if as_json {
        return print::json(&Printed {
            settings: Records(&settings),
            changes: Records(&changes),
            unchanged,
            notes: &notes,
        });
    }
    let shown = changes.head(Some(top));
    let tables = [("What differs", &settings), ("Changes from a to b, largest first", &shown)];
    print::titled(tables.into_iter().filter(|(_, table)| table.height() > 0))?;
    notes.iter().for_each(|note| print::note(format_args!("note: {note}")));
    let more = if shown.height() < changes.height() { "; --top shows more" } else { "" };
    print::out(format_args!("{} values changed and {unchanged} did not{more}\n", changes.height()))
}
