use anyhow::Result;

use crate::Kind;
use crate::canvas::{Canvas, Place};
use crate::chart::Chart;
use crate::curves::{Curve, Point};
use crate::kind::Axes;
use crate::pen::Pen;

/// Curves, with bands or error bars.
pub const LINES: Kind = Kind { name: "lines", axes: Axes::Numbers, draw, swatch };

/// A curve with more points than this marks only some of them.
const FEW_POINTS: usize = 9;
const MARKS_PER_CURVE: usize = 5;
/// More bands than this would blur into each other.
const MOST_BANDS: usize = 3;
/// In font sizes.
const WIDTH: f64 = 0.13;
const RADIUS: f64 = 0.23;

fn draw(chart: &mut Chart<'_, '_>, curves: &[Curve]) -> Result<()> {
    let has_band = |curve: &Curve| curves.len() <= MOST_BANDS && curve.points.len() > FEW_POINTS;
    for curve in curves.iter().filter(|curve| has_band(curve)) {
        let ranges = curve.points.iter().filter(|point| chart.x.shows(point.x));
        let ranges: Vec<_> =
            ranges.filter_map(|point| Some((point.x, range_of(point, curve)?))).collect();
        let outline = ranges
            .iter()
            .map(|&(x, [low, _])| (x, low))
            .chain(ranges.iter().rev().map(|&(x, [_, high])| (x, high)));
        if !ranges.is_empty() {
            chart.shade(outline.collect(), curve.pen.colour, 0.16)?;
        }
    }
    for (slot, curve) in curves.iter().enumerate() {
        // The first curve is the thickest, so that it shows beneath one that coincides with it.
        let width = if slot == 0 && curves.len() > 1 { 1.5 * WIDTH } else { WIDTH };
        chart.curve(curve.points.iter().map(|point| (point.x, point.y)), curve.pen, width)?;
    }
    for (slot, curve) in curves.iter().enumerate() {
        // Each curve marks other points than the one before it, for the same reason.
        let every = if curve.points.len() > FEW_POINTS {
            curve.points.len().div_ceil(MARKS_PER_CURVE)
        } else {
            1
        };
        let first = if curves.len() < every { slot * every / curves.len() } else { slot % every };
        for point in curve.points.iter().skip(first).step_by(every) {
            if chart.shows(point.x, point.y) {
                if let Some(range) = range_of(point, curve).filter(|_| !has_band(curve)) {
                    chart.error_bar(
                        point.x,
                        range,
                        curve.pen.colour,
                        0.3 * chart.canvas.font.size,
                    )?;
                }
                chart.canvas.marker(chart.place(point.x, point.y), curve.pen, RADIUS)?;
            }
        }
    }
    Ok(())
}

/// Where an interval turns into a spread across blocks, the curve goes on without either.
fn range_of(point: &Point, curve: &Curve) -> Option<[f64; 2]> {
    point.range.filter(|_| !point.is_spread || curve.points.iter().all(|point| point.is_spread))
}

fn swatch(canvas: &Canvas<'_>, [x, y]: Place, pen: Pen) -> Result<()> {
    canvas.line([[x - canvas.font.size, y], [x + canvas.font.size, y]], pen, WIDTH)?;
    canvas.marker([x, y], pen, RADIUS)
}
