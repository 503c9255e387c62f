use anyhow::Result;
use plotters::style::WHITE;

use crate::Kind;
use crate::canvas::{Canvas, Place};
use crate::chart::Chart;
use crate::curves::Curve;
use crate::kind::Axes;
use crate::pen::{INK, Pen};

/// Links from (`x`, `y`) to the same columns ending in `_end`, without axes.
pub const NETWORK: Kind = Kind { name: "network", axes: Axes::Hidden, draw, swatch };

/// In font sizes.
const WIDTH: f64 = 0.25;

fn draw(chart: &mut Chart<'_, '_>, curves: &[Curve]) -> Result<()> {
    let mut nodes = Vec::new();
    for curve in curves {
        for (point, [x, y]) in curve.points.iter().filter_map(|point| Some((point, point.end?))) {
            let ends = [chart.place(point.x, point.y), chart.place(x, y)];
            chart.canvas.line(ends, curve.pen, WIDTH)?;
            nodes.extend(ends);
        }
    }
    let disc = |colour| Pen { colour, series: 0, style: None };
    for node in nodes {
        chart.canvas.marker(node, disc(INK), 0.6)?;
        chart.canvas.marker(node, disc(WHITE), 0.47)?;
    }
    Ok(())
}

fn swatch(canvas: &Canvas<'_>, [x, y]: Place, pen: Pen) -> Result<()> {
    canvas.line([[x - canvas.font.size, y], [x + canvas.font.size, y]], pen, WIDTH)
}
