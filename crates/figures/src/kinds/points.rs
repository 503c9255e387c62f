use anyhow::Result;

use crate::Kind;
use crate::canvas::{Canvas, Place};
use crate::chart::Chart;
use crate::curves::Curve;
use crate::kind::Axes;
use crate::pen::Pen;

/// Markers with error bars. On an axis of names, the series stand side by side.
pub const POINTS: Kind = Kind { name: "points", axes: Axes::Numbers, draw, swatch };

/// In font sizes.
const RADIUS: f64 = 0.27;
/// A panel with more points than this gets smaller ones.
const CROWD: usize = 100;

fn draw(chart: &mut Chart<'_, '_>, curves: &[Curve]) -> Result<()> {
    let is_crowded = curves.iter().map(|curve| curve.points.len()).sum::<usize>() > CROWD;
    let spacing = if chart.x.has_names { 0.7 / curves.len() as f64 } else { 0.0 };
    for (slot, curve) in curves.iter().enumerate() {
        for point in &curve.points {
            let x = point.x + spacing * (slot as f64 - (curves.len() - 1) as f64 / 2.0);
            if chart.shows(x, point.y) {
                if let Some(range) = point.range {
                    chart.error_bar(x, range, curve.pen.colour, 0.3 * chart.canvas.font.size)?;
                }
                chart.canvas.marker(
                    chart.place(x, point.y),
                    curve.pen,
                    if is_crowded { 0.6 * RADIUS } else { RADIUS },
                )?;
            }
        }
    }
    Ok(())
}

fn swatch(canvas: &Canvas<'_>, [x, y]: Place, pen: Pen) -> Result<()> {
    canvas.marker([x + 0.5 * canvas.font.size, y], pen, RADIUS)
}
