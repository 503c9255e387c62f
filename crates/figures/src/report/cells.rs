use linkcast_io::{Table, Value};

use crate::Legend;

fn shown(value: &Value, legend: &Legend) -> String {
    match value {
        Value::Number(number) if number.abs() >= 100.0 => format!("{number:.0}"),
        Value::Text(text) => legend.label(text).into(),
        other => other.rounded(3).to_string(),
    }
}

/// A table as people read it, with the header as its first row: three significant digits, and the
/// columns `X_low` and `X_high` in brackets after `X`. Columns without any value are left out.
pub fn display_cells(table: &Table, legend: &Legend) -> Vec<Vec<String>> {
    let is_bound = |name: &str| {
        let stem = name.strip_suffix("_low").or_else(|| name.strip_suffix("_high"));
        stem.is_some_and(|stem| table.position(stem).is_some())
    };
    let rows = 0..table.rows().len();
    let is_used = |name: &str| rows.clone().any(|row| *table.get(row, name) != Value::Missing);
    let columns: Vec<_> =
        table.columns().iter().filter(|name| !is_bound(name) && is_used(name)).collect();
    let cell = |row: usize, name: &str| {
        let [value, low, high] =
            ["", "_low", "_high"].map(|end| shown(table.get(row, &format!("{name}{end}")), legend));
        if low.is_empty() { value } else { format!("{value} [{low}, {high}]") }
    };
    let header = columns.iter().map(|name| legend.label(name).into()).collect();
    [header]
        .into_iter()
        .chain(rows.clone().map(|row| columns.iter().map(|name| cell(row, name)).collect()))
        .collect()
}
