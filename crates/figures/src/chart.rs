//! One panel's axes, and the marks that kinds of plot put between them.

use anyhow::Result;
use plotters::prelude::*;

use crate::axis::Axis;
use crate::canvas::{Canvas, Place, pixel, pixels, place, printable, text_style};
use crate::pen::{INK, Pen};

const GRID: RGBColor = RGBColor(230, 230, 230);
/// The length of a tick, in font sizes. Its label is as far again from the axis.
pub const TICK: f64 = 0.28;

/// The plotting area of a panel, in points.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

pub struct Chart<'a, 'b> {
    pub canvas: &'a Canvas<'b>,
    pub x: &'a Axis,
    pub y: &'a Axis,
    /// What colours span, where a kind has a colour scale.
    pub colours: &'a Axis,
    context: ChartContext<'a, SVGBackend<'b>, Cartesian2d<Axis, Axis>>,
}

impl<'a, 'b: 'a> Chart<'a, 'b> {
    pub fn new(
        canvas: &'a Canvas<'b>,
        bounds: Bounds,
        [x, y, colours]: [&'a Axis; 3],
    ) -> Result<Self> {
        // The labels of ticks may reach beyond these strips, since SVG clips nothing.
        let strip = (3.0 * TICK * canvas.font.size).min(bounds.left);
        let size = pixel([bounds.width + strip, bounds.height + strip]);
        let area = canvas.area.clone().shrink(pixel([bounds.left - strip, bounds.top]), size);
        let context = ChartBuilder::on(&area)
            .x_label_area_size(pixels(strip))
            .y_label_area_size(pixels(strip))
            .build_cartesian_2d(x.clone(), y.clone())?;
        Ok(Self { canvas, x, y, colours, context })
    }

    /// Draws the axes, with the labels of their ticks where asked for.
    pub fn axes(&mut self, has_x_labels: bool, has_y_labels: bool) -> Result<()> {
        let label = |axis: &Axis, is_shown: bool, value: &f64| {
            if is_shown { printable(&axis.label(*value)) } else { String::new() }
        };
        let (x, y) = (self.x, self.y);
        let (x_label, y_label) = (
            |value: &f64| label(x, has_x_labels, value),
            |value: &f64| label(y, has_y_labels, value),
        );
        let mut mesh = self.context.configure_mesh();
        if y.has_names {
            mesh.disable_y_mesh();
        }
        mesh.disable_x_mesh()
            .bold_line_style(self.canvas.stroke(GRID, 0.06))
            .axis_style(self.canvas.stroke(INK, 0.07))
            .set_all_tick_mark_size(pixels(TICK * self.canvas.font.size))
            .label_style(text_style(self.canvas.font, INK))
            .x_label_formatter(&x_label)
            .y_label_formatter(&y_label)
            .draw()?;
        Ok(())
    }

    /// Where a point lies. One off the axes goes to their end.
    pub fn place(&self, x: f64, y: f64) -> Place {
        place(self.context.backend_coord(&(x, y)))
    }

    /// Whether a point lies within the axes.
    pub fn shows(&self, x: f64, y: f64) -> bool {
        self.x.shows(x) && self.y.shows(y)
    }

    /// A curve of this width in font sizes. It stops where it leaves the axes, and breaks where
    /// they have no place for a point, since running along their border would mislead.
    pub fn curve(
        &mut self,
        points: impl Iterator<Item = (f64, f64)>,
        pen: Pen,
        width: f64,
    ) -> Result<()> {
        let shares: Vec<_> =
            points.map(|(x, y)| Some([self.x.share(x)?, self.y.share(y)?])).collect();
        let mut stretches: Vec<Vec<[f64; 2]>> = Vec::new();
        for [from, to] in shares.windows(2).filter_map(|pair| clipped(pair[0]?, pair[1]?)) {
            match stretches.last_mut().filter(|stretch| stretch.last() == Some(&from)) {
                Some(stretch) => stretch.push(to),
                None => stretches.push(vec![from, to]),
            }
        }
        let stroke = self.canvas.stroke(pen.colour, width);
        for stretch in stretches {
            let points: Vec<_> =
                stretch.iter().map(|&[x, y]| (self.x.value_at(x), self.y.value_at(y))).collect();
            match pen
                .dashes()
                .map(|dashes| dashes.map(|length| pixels(length * self.canvas.font.size)))
            {
                None => self.context.draw_series(LineSeries::new(points, stroke)),
                Some([dash, gap]) => {
                    self.context.draw_series(DashedLineSeries::new(points, dash, gap, stroke))
                }
            }?;
        }
        Ok(())
    }

    /// A translucent area.
    pub fn shade(
        &mut self,
        outline: Vec<(f64, f64)>,
        colour: RGBColor,
        opacity: f64,
    ) -> Result<()> {
        self.context.draw_series([Polygon::new(outline, colour.mix(opacity))])?;
        Ok(())
    }

    /// A vertical range with caps of this width, in points.
    pub fn error_bar(
        &mut self,
        x: f64,
        [low, high]: [f64; 2],
        colour: RGBColor,
        cap: f64,
    ) -> Result<()> {
        let ([across, low], [_, high]) = (self.place(x, low), self.place(x, high));
        let (left, right) = (across - cap / 2.0, across + cap / 2.0);
        let path =
            [[left, low], [right, low], [across, low], [across, high], [left, high], [right, high]];
        Ok(self
            .canvas
            .area
            .draw(&PathElement::new(path.map(pixel), self.canvas.stroke(colour, 0.06)))?)
    }
}

/// The part of a line that lies in the unit square, after Liang and Barsky.
fn clipped(from: [f64; 2], to: [f64; 2]) -> Option<[[f64; 2]; 2]> {
    let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
    for (start, end) in from.into_iter().zip(to) {
        let [near, far] = [-1e-9, 1.0 + 1e-9].map(|border| (border - start) / (end - start));
        (enters, leaves) = (enters.max(near.min(far)), leaves.min(near.max(far)));
    }
    let at = |along: f64| {
        if along == 1.0 {
            to
        } else {
            [0, 1].map(|axis| from[axis] + along * (to[axis] - from[axis]))
        }
    };
    (enters <= leaves).then(|| [at(enters), at(leaves)])
}
