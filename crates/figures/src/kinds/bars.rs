use anyhow::Result;

use crate::Kind;
use crate::canvas::{Canvas, Place};
use crate::chart::Chart;
use crate::curves::Curve;
use crate::kind::Axes;
use crate::pen::{INK, Pen};

/// Grouped bars, one group per value of `x`.
pub const BARS: Kind = Kind { name: "bars", axes: Axes::Slots, draw, swatch };

fn draw(chart: &mut Chart<'_, '_>, curves: &[Curve]) -> Result<()> {
    let width = (0.84 / curves.len() as f64).min(0.3);
    for (slot, curve) in curves.iter().enumerate() {
        for point in &curve.points {
            let centre = point.x + width * (slot as f64 - (curves.len() - 1) as f64 / 2.0);
            let corners = [
                chart.place(centre - 0.46 * width, point.y),
                chart.place(centre + 0.46 * width, 0.0),
            ];
            chart.canvas.bar(corners, curve.pen)?;
            if let Some(range) = point.range.filter(|_| chart.y.shows(point.y)) {
                let cap = (0.6 * (corners[1][0] - corners[0][0])).min(0.5 * chart.canvas.font.size);
                chart.error_bar(centre, range, INK, cap)?;
            }
        }
    }
    Ok(())
}

fn swatch(canvas: &Canvas<'_>, [x, y]: Place, pen: Pen) -> Result<()> {
    let size = canvas.font.size;
    canvas.bar([[x - 0.4 * size, y - 0.45 * size], [x + size, y + 0.45 * size]], pen)
}
