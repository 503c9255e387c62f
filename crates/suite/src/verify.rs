//! Compares an outcome with stored results.

use std::path::Path;

use anyhow::Result;
use linkcast_io::{Table, Value};

use crate::{Outcome, Quiet};

/// Numbers agree within this much, or this share of themselves where they are above 1. On one
/// platform they are the same bytes; another's `exp` and `ln` can round a tie the other way.
pub const TOLERANCE: f64 = 0.002;
/// Small numbers, such as penalties and densities, must also agree within this share of themselves.
const RELATIVE_TOLERANCE: f64 = 0.05;
const SHOWN_PER_TABLE: usize = 5;

fn agree(new: &Value, old: &Value) -> bool {
    match (new, old, new.number().zip(old.number())) {
        (Value::Integer(new), Value::Integer(old), _) => new == old,
        (.., Some((new, old))) => {
            (new - old).abs()
                <= (TOLERANCE * old.abs().max(1.0)).min(RELATIVE_TOLERANCE * old.abs() + 1e-9)
        }
        _ => new == old,
    }
}

fn moved(name: &str, new: &Table, old: &Table) -> Vec<String> {
    if new.columns() != old.columns() || new.rows().len() != old.rows().len() {
        let shape =
            |table: &Table| format!("{} rows of {}", table.rows().len(), table.columns().join(","));
        return vec![format!("{name}: had {}, and now has {}", shape(old), shape(new))];
    }
    let mut found = Vec::new();
    for (at, (new_row, old_row)) in new.rows().iter().zip(old.rows()).enumerate() {
        for (column, (new, old)) in new
            .columns()
            .iter()
            .zip(new_row.iter().zip(old_row))
            .filter(|(_, (new, old))| !agree(new, old))
        {
            let texts = old_row
                .iter()
                .filter(|cell| matches!(cell, Value::Text(_)))
                .take(4)
                .map(ToString::to_string);
            found.push(format!(
                "{name}: line {} ({}): {column} was {old}, and is now {new}",
                at + 2,
                texts.collect::<Vec<_>>().join(", ")
            ));
        }
    }
    if found.len() > SHOWN_PER_TABLE {
        let more = found.split_off(SHOWN_PER_TABLE).len();
        found.push(format!("{name}: and {more} more cells"));
    }
    found
}

/// The number of tables compared with those in `folder`, and what moved beyond [`TOLERANCE`].
pub fn differences(outcome: &Outcome, folder: &Path) -> Result<(usize, Vec<String>)> {
    let (_, tables) = outcome.report(&Quiet)?;
    let mut found = Vec::new();
    for (name, new) in &tables {
        let file = format!("tables/{name}.csv");
        match std::fs::read(folder.join(&file))
            .map_err(anyhow::Error::from)
            .and_then(|bytes| Ok(Table::from_csv(&bytes)?))
        {
            Ok(old) => found.extend(moved(&file, new, &old)),
            Err(error) => found.push(format!("{file}: {error}")),
        }
    }
    Ok((tables.len(), found))
}
