use anyhow::Result;
use linkcast_tables::Cell;
use plotters::style::{BLACK, WHITE};

use crate::Kind;
use crate::canvas::{Anchor, text_style};
use crate::chart::Chart;
use crate::curves::Curve;
use crate::kind::Axes;
use crate::pen::ramp;

/// A cell for each `x` and `y`, coloured by `value` and showing it where there is room.
pub const HEATMAP: Kind =
    Kind { name: "heatmap", axes: Axes::Cells, draw, swatch: |_, _, _| Ok(()) };

fn draw(chart: &mut Chart<'_, '_>, curves: &[Curve]) -> Result<()> {
    let font = chart.canvas.font;
    let cells = curves
        .iter()
        .flat_map(|curve| &curve.points)
        .filter_map(|point| Some((point, point.value?)));
    let spelled = |value: f64| match value.abs() {
        0.1..1.0 => format!("{value:.3}"),
        _ => Cell::from(value).rounded(3).to_string(),
    };
    let widest = font.widest(cells.clone().map(|(_, value)| spelled(value)));
    for (point, value) in cells {
        let corners = [-0.5, 0.5].map(|half| chart.place(point.x + half, point.y - half));
        let share = chart.colours.share(value).unwrap_or(0.0);
        chart.canvas.rectangle(corners, ramp(share))?;
        let [[left, top], [right, bottom]] = corners;
        if right - left > widest + 0.3 * font.size && bottom - top > font.size {
            let style = text_style(font, if share < 0.6 { WHITE } else { BLACK });
            chart.canvas.text(
                &spelled(value),
                chart.place(point.x, point.y),
                Anchor::Centre,
                style,
            )?;
        }
    }
    Ok(())
}
