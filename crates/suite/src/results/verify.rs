//! Compares new results with stored ones.

use std::path::Path;

use linkcast_tables::{Cell, DataFrame, frame};

use super::Publication;
use super::folder::read_table;

/// Numbers agree within this much, or this share of themselves where they are above 1. On one
/// platform they are the same bytes; another's `exp` and `ln` can round a tie the other way.
pub const TOLERANCE: f64 = 0.002;
/// Small numbers, such as penalties and densities, must also agree within this share of themselves.
const RELATIVE_TOLERANCE: f64 = 0.05;
const SHOWN_PER_TABLE: usize = 5;

fn agree(new: &Cell, old: &Cell) -> bool {
    match (new, old, new.number().zip(old.number())) {
        (Cell::Integer(new), Cell::Integer(old), _) => new == old,
        (Cell::Text(_), _, _) | (.., None) => new.to_string() == old.to_string(),
        (.., Some((new, old))) => {
            (new - old).abs()
                <= (TOLERANCE * old.abs().max(1.0)).min(RELATIVE_TOLERANCE * old.abs() + 1e-9)
        }
    }
}

/// The cells of the stored table that differ. Columns that it lacks are from a later release.
fn moved(name: &str, new: &DataFrame, old: &DataFrame) -> Vec<String> {
    if new.height() != old.height()
        || !frame::names(old).iter().all(|column| frame::has(new, column))
    {
        let shape = |table: &DataFrame| {
            format!("{} rows of {}", table.height(), frame::names(table).join(","))
        };
        return vec![format!("{name}: had {}, and now has {}", shape(old), shape(new))];
    }
    let old_columns = frame::to_columns(old);
    let new_columns: Vec<_> =
        old_columns.iter().map(|(column, _)| frame::cells_or_missing(new, column)).collect();
    let mut found = Vec::new();
    for row in 0..old.height() {
        for ((column, old), new) in old_columns
            .iter()
            .zip(&new_columns)
            .filter(|((_, old), new)| !agree(&new[row], &old[row]))
        {
            let texts = old_columns
                .iter()
                .map(|(_, cells)| &cells[row])
                .filter(|cell| matches!(cell, Cell::Text(_)));
            let texts: Vec<_> = texts.take(4).map(ToString::to_string).collect();
            found.push(format!(
                "{name}: line {} ({}): {column} was {}, and is now {}",
                row + 2,
                texts.join(", "),
                old[row],
                new[row]
            ));
        }
    }
    if found.len() > SHOWN_PER_TABLE {
        let more = found.split_off(SHOWN_PER_TABLE).len();
        found.push(format!("{name}: and {more} more cells"));
    }
    found
}

impl Publication {
    /// What differs by more than [`TOLERANCE`] from the tables in a folder.
    pub fn differences_from(&self, folder: &Path) -> Vec<String> {
        let of = |(name, new): (&String, &DataFrame)| match read_table(
            folder,
            name,
            &frame::text_names(new),
        ) {
            Ok(old) => moved(&format!("tables/{name}.csv"), new, &old),
            Err(error) => vec![format!("{error:#}")],
        };
        self.tables.iter().flat_map(of).collect()
    }
}
