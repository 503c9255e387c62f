//! Sorts a table's rows into panels and curves.

use anyhow::Result;
use indexmap::{IndexMap, IndexSet};
use linkcast_tables::{Cell, DataFrame, RANGE, RangeKind, bounds_of, frame};

use crate::curves::{Curve, Panel, Point};
use crate::kind::Axes;
use crate::pen::Pen;
use crate::{Legend, Plot};

/// The distinct values of a column: numbers in ascending order, and anything else as it appears.
pub struct Levels {
    /// As the table spells them.
    names: Vec<String>,
    /// As a figure calls them.
    pub labels: Vec<String>,
    are_numbers: bool,
    /// Each row's place among them.
    places: Vec<usize>,
}

impl Levels {
    /// Without a column, all rows have one nameless level.
    fn of(table: &DataFrame, column: Option<&String>, legend: &Legend) -> Result<Self> {
        let cells = column.map_or_else(
            || Ok(vec![Cell::Missing; table.height()]),
            |name| frame::cells(table, name),
        )?;
        let are_numbers =
            cells.iter().all(|cell| matches!(cell, Cell::Integer(_) | Cell::Number(_)));
        let mut ordered: Vec<&Cell> = cells.iter().collect();
        if are_numbers {
            ordered.sort_by(|a, b| a.number().unwrap_or(0.0).total_cmp(&b.number().unwrap_or(0.0)));
        }
        let distinct: IndexMap<String, &Cell> =
            ordered.into_iter().map(|cell| (cell.to_string(), cell)).collect();
        let short: IndexSet<String> =
            distinct.values().map(|cell| cell.rounded(3).to_string()).collect();
        let spelled: Vec<&String> = if short.len() == distinct.len() {
            short.iter().collect()
        } else {
            distinct.keys().collect()
        };
        Ok(Self {
            labels: spelled.into_iter().map(|name| legend.label(name).into()).collect(),
            places: cells
                .iter()
                .filter_map(|cell| distinct.get_index_of(&cell.to_string()))
                .collect(),
            names: distinct.into_keys().collect(),
            are_numbers,
        })
    }

    /// A panel's title, which says what a bare number or flag is.
    fn title(&self, place: usize, column: &str, legend: &Legend) -> String {
        let (label, is_flag) =
            (&self.labels[place], ["true", "false"].contains(&self.names[place].as_str()));
        if self.are_numbers || is_flag {
            format!("{} {label}", legend.label(column))
        } else {
            label.clone()
        }
    }
}

/// A table, arranged for drawing.
pub struct Arranged {
    pub panels: Vec<Panel>,
    /// The number of panels in a row, where two columns give a whole grid.
    pub grid_columns: Option<usize>,
    pub series: Levels,
    /// One for each series.
    pub pens: Vec<Pen>,
    pub styles: Levels,
    /// The names along an axis, where it is no number line.
    pub x_names: Option<Levels>,
    pub y_names: Option<Levels>,
}

fn numbers(table: &DataFrame, column: &str) -> Vec<Option<f64>> {
    frame::cells_or_missing(table, column).iter().map(Cell::number).collect()
}

/// Each row's place on an axis.
fn places(table: &DataFrame, column: &str, names: Option<&Levels>) -> Vec<Option<f64>> {
    names.map_or_else(
        || numbers(table, column),
        |names| names.places.iter().map(|&at| Some(at as f64)).collect(),
    )
}

impl Arranged {
    pub fn new(plot: &Plot, table: &DataFrame, legend: &Legend) -> Result<Self> {
        let levels = |column: Option<&String>| Levels::of(table, column, legend);
        let (series, axes) = (levels(plot.series.as_ref())?, plot.kind.axes);
        let x_names = Some(levels(Some(&plot.x))?)
            .filter(|x| !x.are_numbers || matches!(axes, Axes::Slots | Axes::Cells));
        let mut arranged = Self {
            panels: Vec::new(),
            grid_columns: None,
            pens: legend.pens(&series.names, series.are_numbers),
            series,
            styles: levels(plot.style.as_ref())?,
            x_names,
            y_names: (axes == Axes::Cells).then(|| levels(plot.y.first())).transpose()?,
        };
        let facets: Vec<Levels> =
            plot.panels.iter().map(|column| levels(Some(column))).collect::<Result<_>>()?;
        let mut groups = frame::groups(table, &plot.panels)?;
        groups.sort_by_key(|rows| {
            facets.iter().map(|facet| facet.places[rows[0]]).collect::<Vec<_>>()
        });
        if let [rows, columns] = &facets[..] {
            arranged.grid_columns = (groups.len() == rows.names.len() * columns.names.len())
                .then_some(columns.names.len());
        }
        for y in &plot.y {
            let points = arranged.points(plot, table, y)?;
            for rows in &groups {
                let titles = facets
                    .iter()
                    .zip(&plot.panels)
                    .map(|(facet, column)| facet.title(facet.places[rows[0]], column, legend));
                let curves = arranged.curves(plot, rows, &points);
                arranged.panels.push(Panel { titles: titles.collect(), y: y.clone(), curves });
            }
        }
        Ok(arranged)
    }

    /// The point of each row, where it has one.
    fn points(&self, plot: &Plot, table: &DataFrame, y: &str) -> Result<Vec<Option<Point>>> {
        frame::cells(table, y)?;
        let (xs, ys) = (
            places(table, &plot.x, self.x_names.as_ref()),
            places(table, y, self.y_names.as_ref()),
        );
        let [lows, highs] = bounds_of(y).map(|column| numbers(table, &column));
        let [x_ends, y_ends] = [&plot.x, y].map(|column| numbers(table, &format!("{column}_end")));
        let values = numbers(table, plot.value.as_deref().unwrap_or_default());
        let range_kinds = frame::cells_or_missing(table, &RANGE.name);
        let point = |row: usize| {
            Some(Point {
                x: xs[row]?,
                y: ys[row]?,
                range: lows[row].zip(highs[row]).filter(|_| !plot.hide_ranges).map(Into::into),
                is_spread: range_kinds[row] == RangeKind::Spread.name().into(),
                end: x_ends[row]
                    .zip(y_ends[row])
                    .filter(|_| plot.kind.axes == Axes::Hidden)
                    .map(Into::into),
                value: values[row],
            })
        };
        Ok((0..table.height()).map(point).collect())
    }

    fn curves(&self, plot: &Plot, rows: &[usize], points: &[Option<Point>]) -> Vec<Curve> {
        let mut curves = IndexMap::<[usize; 2], Curve>::new();
        for (row, point) in rows.iter().filter_map(|&row| Some((row, points[row]?))) {
            let (series, style) = (self.series.places[row], self.styles.places[row]);
            let pen = Pen { style: plot.style.as_ref().map(|_| style), ..self.pens[series] };
            curves
                .entry([series, style])
                .or_insert(Curve { pen, points: Vec::new() })
                .points
                .push(point);
        }
        curves.sort_keys();
        curves.values_mut().for_each(|curve| curve.points.sort_by(|a, b| a.x.total_cmp(&b.x)));
        curves.into_values().collect()
    }
}
