//! Sorts a table's rows into panels and curves.

use anyhow::Result;
use indexmap::{IndexMap, IndexSet};
use linkcast_io::{Table, Value};

use crate::{Kind, Legend, Plot};

#[derive(Clone, Copy)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    /// The error bar; for a network, the link's other end.
    pub extent: Option<[f64; 2]>,
}

pub struct Panel {
    pub title: String,
    pub y_label: String,
    /// By series and style.
    pub curves: IndexMap<[usize; 2], Vec<Point>>,
}

pub struct Arranged {
    pub panels: Vec<Panel>,
    pub series: Vec<String>,
    pub series_are_numbers: bool,
    pub styles: Vec<String>,
    /// The values of `x`, where it is no number line.
    pub categories: Vec<String>,
}

/// The distinct values of a column in order of appearance, and each row's place among them.
fn levels(table: &Table, column: Option<&String>) -> Result<(Vec<String>, Vec<usize>, bool)> {
    let at = column.map(|name| table.column(name)).transpose()?;
    let mut values: Vec<&Value> =
        table.rows().iter().map(|row| at.map_or(&Value::Missing, |at| &row[at])).collect();
    let names: Vec<String> = values.iter().map(ToString::to_string).collect();
    let are_numbers =
        values.iter().all(|value| matches!(value, Value::Integer(_) | Value::Number(_)));
    if are_numbers {
        values.sort_by(|a, b| a.number().unwrap_or(0.0).total_cmp(&b.number().unwrap_or(0.0)));
    }
    let distinct: IndexSet<String> = values.iter().map(ToString::to_string).collect();
    let places = names.iter().filter_map(|name| distinct.get_index_of(name)).collect();
    Ok((distinct.into_iter().collect(), places, are_numbers))
}

pub fn arrange(plot: &Plot, table: &Table, legend: &Legend) -> Result<Arranged> {
    let (titles, panel_of, titles_are_numbers) = levels(table, plot.panels.as_ref())?;
    let (series, series_of, series_are_numbers) = levels(table, plot.series.as_ref())?;
    let (styles, style_of, _) = levels(table, plot.style.as_ref())?;
    let (mut categories, category_of, is_numeric) = levels(table, Some(&plot.x))?;
    if is_numeric && plot.kind != Kind::Bars {
        categories.clear();
    }
    let mut panels = Vec::new();
    for y in &plot.y {
        table.column(y)?;
        let extent = match plot.kind {
            Kind::Network => [format!("{}_end", plot.x), format!("{y}_end")],
            _ => [format!("{y}_low"), format!("{y}_high")],
        };
        let first = panels.len();
        panels.extend(titles.iter().map(|title| Panel {
            title: match &plot.panels {
                Some(column) if titles_are_numbers => format!("{} {title}", legend.label(column)),
                _ => legend.label(title).into(),
            },
            y_label: legend.label(y).into(),
            curves: IndexMap::new(),
        }));
        for row in 0..table.rows().len() {
            let number = |column: &str| table.get(row, column).number();
            let x =
                if categories.is_empty() { number(&plot.x) } else { Some(category_of[row] as f64) };
            if let (Some(x), Some(y)) = (x, number(y)) {
                let extent = number(&extent[0]).zip(number(&extent[1])).map(Into::into);
                let curve =
                    panels[first + panel_of[row]].curves.entry([series_of[row], style_of[row]]);
                curve.or_default().push(Point { x, y, extent });
            }
        }
    }
    for points in panels.iter_mut().flat_map(|panel| panel.curves.values_mut()) {
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
    }
    Ok(Arranged { panels, series, series_are_numbers, styles, categories })
}
