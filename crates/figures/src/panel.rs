//! One panel: its axes and its marks.

use anyhow::Result;
use plotters::style::{RGBColor, WHITE};

use crate::axis::Axis;
use crate::canvas::{Canvas, INK, Lettering, Place, fitted};
use crate::series::{Panel, Point};
use crate::{Kind, Plot, Scale};

/// The room around the plotting area: left, top, right, bottom.
const MARGINS: [f64; 4] = [66.0, 28.0, 14.0, 44.0];
const GRID: RGBColor = RGBColor(232, 232, 232);
/// Curves with more points than this get a band instead of markers and error bars.
const FEW_POINTS: usize = 9;

pub struct Frame<'a, 'b> {
    canvas: &'a Canvas<'b>,
    kind: Kind,
    /// Left, top, right, bottom.
    bounds: [f64; 4],
    x: Axis,
    y: Axis,
}

impl<'a, 'b> Frame<'a, 'b> {
    pub fn new(
        canvas: &'a Canvas<'b>,
        plot: &Plot,
        panel: &Panel,
        categories: Vec<String>,
        corner: Place,
        size: Place,
    ) -> Self {
        let points = || panel.curves.values().flatten();
        let extents = |at: usize| points().filter_map(move |point| Some(point.extent?[at]));
        let (mut xs, mut ys): (Vec<f64>, Vec<f64>) =
            points().map(|point| (point.x, point.y)).unzip();
        match plot.kind {
            Kind::Network => {
                xs.extend(extents(0));
                ys.extend(extents(1));
            }
            // On a log axis an interval that nears zero would squeeze the data into a corner.
            _ if plot.y_scale == Scale::Log => ys.extend(extents(1)),
            kind => {
                ys.extend(extents(0).chain(extents(1)).chain((kind == Kind::Bars).then_some(0.0)))
            }
        }
        let x = if categories.is_empty() {
            Axis::holding(plot.x_scale, xs.into_iter())
        } else {
            Axis::of_names(categories.into_iter())
        };
        let [left, top, right, bottom] =
            if plot.kind == Kind::Network { [28.0; 4] } else { MARGINS };
        let bounds = [
            corner[0] + left,
            corner[1] + top,
            corner[0] + size[0] - right,
            corner[1] + size[1] - bottom,
        ];
        Self { canvas, kind: plot.kind, bounds, x, y: Axis::holding(plot.y_scale, ys.into_iter()) }
    }

    fn at(&self, x_share: f64, y_share: f64) -> Place {
        let [left, top, right, bottom] = self.bounds;
        [left + x_share * (right - left), bottom - y_share * (bottom - top)]
    }

    /// Where a point lies; `None` if off the axes, since pinning it to the border would mislead.
    fn place(&self, x: f64, y: f64) -> Option<Place> {
        Some(self.at(self.x.share(x)?, self.y.share(y)?))
    }

    fn clamped(&self, x: f64, y: f64) -> Place {
        self.at(self.x.clamped(x), self.y.clamped(y))
    }

    pub fn axes(&self, heading: &str, x_label: &str, y_label: &str) -> Result<()> {
        let (canvas, [left, top, right, bottom]) = (self.canvas, self.bounds);
        canvas.text(
            &fitted(heading, 0.88 * (right - left)),
            [left, top - 13.0],
            Lettering::Bold,
        )?;
        if self.kind == Kind::Network {
            return Ok(());
        }
        let length = |label: &str| if label.is_empty() { 2.0 } else { 4.0 };
        for (value, label) in &self.y.ticks {
            let [_, y] = self.at(0.0, self.y.clamped(*value));
            canvas.line(&[[left - length(label), y], [left, y]], INK, 0.7, 0)?;
            if !label.is_empty() {
                canvas.line(&[[left, y], [right, y]], GRID, 0.7, 0)?;
                canvas.text(label, [left - 7.0, y], Lettering::Right)?;
            }
        }
        let room =
            (right - left) / self.x.ticks.iter().filter(|tick| !tick.1.is_empty()).count() as f64;
        for (value, label) in &self.x.ticks {
            let [x, _] = self.at(self.x.clamped(*value), 0.0);
            canvas.line(&[[x, bottom], [x, bottom + length(label)]], INK, 0.7, 0)?;
            if !label.is_empty() {
                canvas.text(
                    &fitted(label, room.max(60.0)),
                    [x, bottom + 13.0],
                    Lettering::Centre,
                )?;
            }
        }
        canvas.line(&[[left, top], [left, bottom], [right, bottom]], INK, 0.9, 0)?;
        canvas.text(x_label, [(left + right) / 2.0, bottom + 31.0], Lettering::Centre)?;
        canvas.text(y_label, [left - 55.0, (top + bottom) / 2.0], Lettering::Upright)
    }

    pub fn marks(&self, panel: &Panel, colours: &[RGBColor]) -> Result<()> {
        let curves = || {
            panel.curves.iter().map(|(&[series, style], points)| (colours[series], style, points))
        };
        let count = panel.curves.len() as f64;
        for (colour, _, points) in
            curves().filter(|curve| self.kind == Kind::Lines && curve.2.len() > FEW_POINTS)
        {
            self.band(points, colour, (0.35 / count).min(0.14))?;
        }
        for (slot, (colour, style, points)) in curves().enumerate() {
            match self.kind {
                Kind::Bars => self.bars(points, colour, style, slot, panel.curves.len())?,
                Kind::Network => self.links(points, colour)?,
                // Later curves are thinner, so that one which coincides with them still shows.
                Kind::Lines | Kind::Points => {
                    self.curve(points, colour, style, 2.1 - slot as f64 / count)?
                }
            }
        }
        for point in curves().flat_map(|curve| curve.2).filter(|_| self.kind == Kind::Network) {
            for [x, y] in point.extent.into_iter().chain([[point.x, point.y]]) {
                self.canvas.marker(self.clamped(x, y), INK, 6.5, 0)?;
                self.canvas.marker(self.clamped(x, y), WHITE, 5.0, 0)?;
            }
        }
        Ok(())
    }

    fn band(&self, points: &[Point], colour: RGBColor, opacity: f64) -> Result<()> {
        let shown = points.iter().filter(|point| self.place(point.x, point.y).is_some());
        let edge = |at: usize| {
            shown.clone().filter_map(move |point| Some(self.clamped(point.x, point.extent?[at])))
        };
        let outline: Vec<_> = edge(0).chain(edge(1).rev()).collect();
        if outline.is_empty() { Ok(()) } else { self.canvas.area(&outline, colour, opacity) }
    }

    fn curve(&self, points: &[Point], colour: RGBColor, style: usize, width: f64) -> Result<()> {
        let places: Vec<_> = points.iter().map(|point| self.place(point.x, point.y)).collect();
        for stretch in places
            .split(Option::is_none)
            .filter(|stretch| self.kind == Kind::Lines && stretch.len() > 1)
        {
            self.canvas.line(
                &stretch.iter().flatten().copied().collect::<Vec<_>>(),
                colour,
                width,
                style,
            )?;
        }
        if self.kind == Kind::Points || points.len() <= FEW_POINTS {
            for (point, place) in
                points.iter().zip(places).filter_map(|(point, place)| Some((point, place?)))
            {
                self.error_bar(point.x, point, colour)?;
                self.canvas.marker(place, colour, 2.4, style)?;
            }
        }
        Ok(())
    }

    fn error_bar(&self, x: f64, point: &Point, colour: RGBColor) -> Result<()> {
        let Some([[x, low], [_, high]]) = point.extent.map(|ends| ends.map(|y| self.clamped(x, y)))
        else {
            return Ok(());
        };
        let (left, right) = (x - 1.8, x + 1.8);
        self.canvas.line(
            &[[left, low], [right, low], [x, low], [x, high], [left, high], [right, high]],
            colour,
            0.8,
            0,
        )
    }

    fn bars(
        &self,
        points: &[Point],
        colour: RGBColor,
        style: usize,
        slot: usize,
        slots: usize,
    ) -> Result<()> {
        let width = (0.84 / slots as f64).min(0.3);
        for point in points {
            let centre = point.x + width * (slot as f64 - (slots - 1) as f64 / 2.0);
            let corners = [
                self.clamped(centre - 0.46 * width, point.y),
                self.clamped(centre + 0.46 * width, 0.0),
            ];
            self.canvas.rectangle(corners[0], corners[1], tinted(colour, style))?;
            self.error_bar(centre, point, INK)?;
        }
        Ok(())
    }

    fn links(&self, points: &[Point], colour: RGBColor) -> Result<()> {
        for (point, [x, y]) in points.iter().filter_map(|point| Some((point, point.extent?))) {
            self.canvas.line(
                &[self.clamped(point.x, point.y), self.clamped(x, y)],
                colour,
                3.0,
                0,
            )?;
        }
        Ok(())
    }
}

/// Bars show their style by being lighter.
pub fn tinted(colour: RGBColor, style: usize) -> RGBColor {
    let lighter =
        |channel: u8| (255.0 - f64::from(255 - channel) * 0.5_f64.powi(style as i32)) as u8;
    RGBColor(lighter(colour.0), lighter(colour.1), lighter(colour.2))
}
