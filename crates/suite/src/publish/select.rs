//! Cuts a spec's tables and figure data from the result tables.
//!
//! A key that the spec does not mention but that tells its rows apart, such as one swept by
//! `--set`, is added, so that different results are never shown as one.

use anyhow::{Result, ensure};
use indexmap::{IndexMap, IndexSet};
use linkcast_figures::Plot;
use linkcast_io::{Table, Value};

use crate::results::ResultTable;
use crate::spec::{Filter, TableSpec};

const BOUNDS: [&str; 2] = ["_low", "_high"];
/// The column of a figure's series when several keys have to share the colours.
const MERGED_SERIES: &str = "series";

fn identity(table: &Table, row: usize, columns: &[String]) -> Vec<String> {
    columns.iter().map(|column| table.get(row, column).to_string()).collect()
}

/// The keys beyond `used` that are needed to tell the rows apart.
fn further_keys(table: &Table, keys: &[String], used: &[String]) -> Vec<String> {
    let distinct = |columns: &[String]| {
        (0..table.rows().len())
            .map(|row| identity(table, row, columns))
            .collect::<IndexSet<_>>()
            .len()
    };
    let mut columns = used.to_vec();
    let mut known = distinct(&columns);
    for key in keys.iter().filter(|key| !used.contains(key)) {
        columns.push(key.clone());
        let now = distinct(&columns);
        if now == known {
            columns.pop();
        }
        known = now;
    }
    columns.split_off(used.len())
}

/// The columns, each followed by those of its companions that the table has.
fn with_companions(
    table: &Table,
    columns: impl IntoIterator<Item = String>,
    endings: &[&str],
) -> Vec<String> {
    let family = |column: String| {
        [&[""], endings].concat().into_iter().map(move |end| format!("{column}{end}"))
    };
    let all: IndexSet<String> = columns
        .into_iter()
        .flat_map(family)
        .filter(|name| table.position(name).is_some())
        .collect();
    all.into_iter().collect()
}

pub fn figure(plot: &Plot, filter: &Filter, source: &ResultTable) -> Result<(Table, Plot)> {
    let is_given = |row: usize, column: &String| *source.table.get(row, column) != Value::Missing;
    let rows = filter
        .rows(&source.table)?
        .into_iter()
        .filter(|&row| is_given(row, &plot.x) && plot.y.iter().any(|y| is_given(row, y)));
    let mut table = source.table.select(rows, source.table.columns())?;
    let mut plot = plot.clone();
    let used = |plot: &Plot| {
        plot.groupings()
            .map(|grouping| grouping.1.to_owned())
            .chain([plot.x.clone()])
            .collect::<Vec<_>>()
    };
    let is_network = plot.kind == linkcast_figures::Kind::Network;
    let mut further = further_keys(
        &table,
        if is_network { &source.keys[..1] } else { &source.keys },
        &used(&plot),
    );
    if further.len() > 1 && further[0] == "dataset" && plot.panels.is_none() {
        plot.panels = Some(further.remove(0));
    }
    for role in [&mut plot.series, &mut plot.style, &mut plot.panels] {
        if role.is_none() && !further.is_empty() {
            *role = Some(further.remove(0));
        }
    }
    if !further.is_empty() {
        let parts: Vec<String> =
            plot.series.replace(MERGED_SERIES.into()).into_iter().chain(further).collect();
        let mut merged = Table::default();
        for row in 0..table.rows().len() {
            merged.push(
                table
                    .cells(row)
                    .chain([(MERGED_SERIES, identity(&table, row, &parts).join(", ").into())]),
            );
        }
        table = merged;
    }
    let columns = with_companions(
        &table,
        used(&plot).into_iter().chain(plot.y.clone()),
        &["_low", "_high", "_end"],
    );
    let has_ranges = columns.iter().any(|column| column.ends_with(BOUNDS[0]));
    let blocks = with_companions(
        &table,
        ["blocks", "range"].map(String::from).into_iter().filter(|_| has_ranges),
        &[],
    );
    Ok((table.select(0..table.rows().len(), &[columns, blocks].concat())?, plot))
}

pub fn table(spec: &TableSpec, tables: &IndexMap<String, ResultTable>) -> Result<Table> {
    let ResultTable { table: source, keys, .. } = &tables[&spec.from];
    let mut rows = spec.filter.rows(source)?;
    if let Some(column) = &spec.sort {
        let context = keys.split(|key| key == "model").next().unwrap_or_default();
        let value = |row: &usize| source.get(*row, column).number().unwrap_or(f64::MIN);
        for compared in
            rows.chunk_by_mut(|&a, &b| identity(source, a, context) == identity(source, b, context))
        {
            compared.sort_by(|a, b| value(b).total_cmp(&value(a)));
        }
    }
    let mut table = source.select(rows, source.columns())?;
    if let Some(other) = spec.with.as_ref().map(|name| &tables[name]) {
        table = joined(&table, &other.table, keys)?;
    }
    let mut published = Table::default();
    spec.published.iter().for_each(|row| published.push(row.clone()));
    table = joined(&table, &published, keys)?;
    if spec.columns.is_empty() && spec.across.is_none() && spec.mean_over.is_none() {
        return Ok(table);
    }

    let listed = if spec.columns.is_empty() { table.columns() } else { &spec.columns };
    let reshaped: Vec<String> = spec.mean_over.iter().chain(&spec.across).cloned().collect();
    let (mut shown_keys, values): (Vec<String>, Vec<String>) =
        listed.iter().filter(|c| !reshaped.contains(c)).cloned().partition(|c| keys.contains(c));
    shown_keys.extend(further_keys(&table, keys, &[&shown_keys[..], &reshaped].concat()));
    let values =
        with_companions(&table, values, if spec.mean_over.is_some() { &[] } else { &BOUNDS });

    let mut groups: IndexMap<Vec<String>, IndexMap<String, Vec<usize>>> = IndexMap::new();
    for row in 0..table.rows().len() {
        let level =
            spec.across.as_ref().map(|key| table.get(row, key).to_string()).unwrap_or_default();
        groups
            .entry(identity(&table, row, &shown_keys))
            .or_default()
            .entry(level)
            .or_default()
            .push(row);
    }
    let stem = |column: &str| {
        BOUNDS.iter().fold(column, |name, end| name.trim_end_matches(end)).to_owned()
    };
    let is_one_measure = values.iter().all(|column| stem(column) == stem(&values[0]));
    let mut shaped = Table::default();
    for levels in groups.values() {
        let mut cells: Vec<(String, Value)> = shown_keys
            .iter()
            .map(|key| (key.clone(), table.get(levels[0][0], key).clone()))
            .collect();
        for (level, rows) in levels {
            let name = |column: &String| match spec.across {
                None => column.clone(),
                Some(_) if is_one_measure => format!("{level}{}", &column[stem(column).len()..]),
                Some(_) => format!("{level}_{column}"),
            };
            cells.extend(values.iter().map(|column| (name(column), mean(&table, rows, column))));
        }
        // The number of blocks says whether a range is an interval or a spread.
        if values.iter().any(|column| column.ends_with(BOUNDS[0])) {
            cells.push(("blocks".into(), table.get(levels[0][0], "blocks").clone()));
        }
        shaped.push(cells);
    }
    Ok(shaped)
}

/// The mean of a column over rows: geometric for ratios, and missing if any of them is.
fn mean(table: &Table, rows: &[usize], column: &str) -> Value {
    if let [only] = rows {
        return table.get(*only, column).clone();
    }
    let numbers = rows.iter().map(|&row| table.get(row, column).number().unwrap_or(f64::NAN));
    let count = rows.len() as f64;
    if column.ends_with("_ratio") {
        (numbers.map(f64::ln).sum::<f64>() / count).exp()
    } else {
        numbers.sum::<f64>() / count
    }
    .into()
}

/// Adds the other table's further columns to the rows that agree with it on the keys they share.
fn joined(table: &Table, other: &Table, keys: &[String]) -> Result<Table> {
    let shared: Vec<String> =
        keys.iter().filter(|key| other.position(key).is_some()).cloned().collect();
    let by_key: IndexMap<_, _> =
        (0..other.rows().len()).map(|row| (identity(other, row, &shared), row)).collect();
    ensure!(
        by_key.len() == other.rows().len(),
        "`with` and `published` need one row for each {}, but have several",
        shared.join(" and ")
    );
    let is_new = |column: &str| table.position(column).is_none();
    let mut joined = Table::new(
        table.columns().iter().chain(other.columns().iter().filter(|column| is_new(column))),
    );
    for row in 0..table.rows().len() {
        let added =
            by_key.get(&identity(table, row, &shared)).into_iter().flat_map(|&at| other.cells(at));
        joined.push(table.cells(row).chain(added.filter(|cell| is_new(cell.0))));
    }
    Ok(joined)
}
