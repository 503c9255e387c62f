//! Where a figure's panels go, and what their axes are.

use anyhow::{Result, ensure};

use crate::axis::Axis;
use crate::chart::{Bounds, TICK};
use crate::curves::Panel;
use crate::font::Font;
use crate::kind::Axes;
use crate::series::Arranged;
use crate::{Legend, Plot, Scale};

/// All lengths here are in font sizes. A panel is at least this wide, labels included, if it can be.
const GOOD_WIDTH: f64 = 13.0;
/// The panels of a whole grid share their labels, so they can be narrower.
const GOOD_GRID_WIDTH: f64 = 8.0;
const LEAST_WIDTH: f64 = 3.0;
const HEIGHTS: [f64; 2] = [7.0, 21.0];
const GAP: f64 = 1.0;
const EDGE: f64 = 0.3;
/// A name on an axis is cut to this length.
pub const LONGEST_NAME: f64 = 14.0;

/// How the names along a horizontal axis are written.
#[derive(Clone, Copy, PartialEq)]
pub enum Names {
    InOneLine,
    InTwoLines,
    Upright,
}

pub struct Placed {
    pub bounds: Bounds,
    pub x: Axis,
    pub y: Axis,
    pub has_x_labels: bool,
    pub has_y_labels: bool,
}

pub struct Grid {
    /// One per panel.
    pub places: Vec<Placed>,
    pub columns: usize,
    /// Whether the first row has the titles of the columns, and the last column those of the rows.
    pub is_whole_grid: bool,
    /// Whether all panels have the same column for `y`, whose title is then written once.
    pub has_one_y: bool,
    pub names: Names,
    /// The room for the labels of ticks, left of a panel.
    pub y_labels: f64,
    /// Where the labels below the last row end.
    pub bottom: f64,
}

/// The values that the axes of some panels must hold.
fn extents<'a>(plot: &Plot, panels: impl Iterator<Item = &'a Panel>) -> [Vec<f64>; 2] {
    let (mut xs, mut ys) = (Vec::from_iter(plot.mark_x.into_iter().flatten()), Vec::new());
    ys.extend((plot.kind.axes == Axes::Slots).then_some(0.0));
    for point in panels.flat_map(Panel::points) {
        xs.extend([point.x].into_iter().chain(point.end.map(|[x, _]| x)));
        ys.extend([point.y].into_iter().chain(point.end.map(|[_, y]| y)));
        // On a log axis a range that nears zero would squeeze the data into a corner.
        ys.extend(point.range.into_iter().flatten().skip(usize::from(plot.y_scale == Scale::Log)));
    }
    [xs, ys]
}

/// A panel's axes, without ticks. Panels share `x`, and those of one column share `y`.
fn axes_of(panel: &Panel, plot: &Plot, data: &Arranged, font: Font) -> [Axis; 2] {
    let sharing = |shares: &dyn Fn(&Panel) -> bool| {
        extents(
            plot,
            data.panels.iter().filter(|&other| {
                std::ptr::eq(other, panel) || (!plot.free_scales && shares(other))
            }),
        )
    };
    let ([xs, _], [_, ys]) = (sharing(&|_| true), sharing(&|other| other.y == panel.y));
    let named = |labels: &[String]| {
        Axis::of_names(&Vec::from_iter(
            labels.iter().map(|name| font.fitted(name, LONGEST_NAME * font.size)),
        ))
    };
    [
        data.x_names.as_ref().map_or_else(
            || Axis::holding(plot.x_scale, plot.x_limits, &xs),
            |names| named(&names.labels),
        ),
        data.y_names.as_ref().map_or_else(
            || Axis::holding(plot.y_scale, plot.y_limits, &ys),
            |names| named(&names.labels),
        ),
    ]
}

fn column_count(plot: &Plot, data: &Arranged, width: f64, font: Font) -> usize {
    let count = data.panels.len().max(1);
    let slots = data.x_names.as_ref().map_or(0, |names| names.labels.len());
    let bars = data.panels.iter().map(|panel| panel.curves.len()).max().unwrap_or(0);
    let good = GOOD_WIDTH.max(4.0 + slots as f64 * (0.5 * bars as f64).max(1.5));
    let most = ((width / font.size / good) as usize).max(1);
    match (plot.panel_columns, data.grid_columns) {
        (Some(columns), _) => columns.min(count),
        (_, Some(columns))
            if width / font.size >= 6.0 + columns as f64 * GOOD_GRID_WIDTH.max(good - 5.0) =>
        {
            columns
        }
        // Panels with an axis each need more room, and four look best as a square.
        _ if plot.panels.is_empty() || count == 4 => {
            most.min(count).min(if width > 45.0 * font.size { 2 } else { 1 })
        }
        _ => count.div_ceil(count.div_ceil(most)),
    }
}

fn names_style(axis: &Axis, width: f64, font: Font) -> Names {
    let (slot, widths) = (
        width / axis.ticks.len() as f64,
        Vec::from_iter(axis.ticks.iter().map(|tick| font.width(&tick.label))),
    );
    let is_clear = |apart: usize| {
        let room = apart as f64 * slot - 0.4 * font.size;
        widths
            .iter()
            .zip(widths.iter().skip(apart))
            .all(|(left, right)| (left + right) / 2.0 <= room)
            && widths.last().is_none_or(|last| last / 2.0 <= slot / 2.0 + (GAP + EDGE) * font.size)
    };
    match () {
        () if !axis.has_names || is_clear(1) => Names::InOneLine,
        () if is_clear(2) => Names::InTwoLines,
        () => Names::Upright,
    }
}

impl Grid {
    /// Lays the panels out on a sheet of this width.
    pub fn new(
        plot: &Plot,
        data: &Arranged,
        legend: &Legend,
        width: f64,
        font: Font,
    ) -> Result<Self> {
        let (size, count, has_axes) =
            (font.size, data.panels.len(), plot.kind.axes != Axes::Hidden);
        let columns = column_count(plot, data, width, font);
        let (is_whole_grid, has_one_y) =
            (data.grid_columns == Some(columns) && plot.y.len() == 1, plot.y.len() == 1);
        let height = (0.72 * (width / columns as f64 - 2.0 * size))
            .clamp(HEIGHTS[0] * size, HEIGHTS[1] * size);
        let height = height.max(
            data.y_names.as_ref().map_or(0.0, |names| names.labels.len() as f64 * font.line()),
        );
        let (xs, ys): (Vec<Axis>, Vec<Axis>) =
            data.panels.iter().map(|panel| axes_of(panel, plot, data, font).into()).unzip();
        let ys: Vec<Axis> =
            ys.into_iter().map(|axis| axis.with_ticks(height, |_| 1.9 * size)).collect();

        let has_y_labels =
            |at: usize| at.is_multiple_of(columns) || !has_one_y || ys[at] != ys[at - 1];
        let y_labels = font.widest(ys.iter().flat_map(|axis| &axis.ticks).map(|tick| &tick.label))
            + 2.0 * TICK * size;
        let title_lines =
            plot.y.iter().map(|y| font.wrapped(legend.label(y), height + 2.0 * size).len()).max();
        let y_title = 0.3 * size
            + font.line() * if has_one_y { 1.0 } else { title_lines.unwrap_or(1) as f64 };
        let left = EDGE * size + if has_axes { y_title + y_labels } else { size };
        let right = (GAP + EDGE) * size + if is_whole_grid { 0.5 * size } else { 0.0 };
        let between = GAP * size
            + match () {
                () if !has_axes || !(0..count).any(|at| at % columns > 0 && has_y_labels(at)) => {
                    0.3 * size
                }
                () if has_one_y => y_labels,
                () => y_labels + y_title,
            };
        let panel_width = (width - left - right - (columns - 1) as f64 * between) / columns as f64;
        ensure!(
            panel_width >= LEAST_WIDTH * size,
            "{columns} panels side by side do not fit this width and font; take fewer `panel_columns`, a wider figure or a smaller font"
        );
        let xs: Vec<Axis> = xs
            .into_iter()
            .map(|axis| axis.with_ticks(panel_width, |label| font.width(label) + 0.7 * size))
            .collect();
        let names =
            xs.first().map_or(Names::InOneLine, |axis| names_style(axis, panel_width, font));
        let x_labels = 2.0 * TICK * size
            + match names {
                Names::InOneLine => size,
                Names::InTwoLines => size + font.line(),
                Names::Upright => font.widest(xs[0].ticks.iter().map(|tick| &tick.label)),
            };

        let has_x_labels = |at: usize| at + columns >= count || xs[at] != xs[at + columns];
        let (mut places, mut bottom) = (Vec::new(), EDGE * size);
        for first in (0..count).step_by(columns) {
            let has_title =
                (count > 1 || !plot.panels.is_empty()) && (first == 0 || !is_whole_grid);
            let (top, row) = (
                bottom + if has_title { 1.5 * size } else { 0.4 * size },
                first..count.min(first + columns),
            );
            places.extend(row.clone().map(|at| Placed {
                bounds: Bounds {
                    left: left + (at - first) as f64 * (panel_width + between),
                    top,
                    width: panel_width,
                    height,
                },
                x: xs[at].clone(),
                y: ys[at].clone(),
                has_x_labels: has_x_labels(at),
                has_y_labels: has_y_labels(at),
            }));
            // Labels above an empty place of the last row need no room of their own.
            let needs_room =
                |at: usize| has_x_labels(at) && (row.end == count || at + columns < count);
            bottom = top
                + height
                + if has_axes && row.clone().any(needs_room) {
                    x_labels + 0.2 * size
                } else {
                    0.6 * size
                };
        }
        Ok(Self { places, columns, is_whole_grid, has_one_y, names, y_labels, bottom })
    }
}
