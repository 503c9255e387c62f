//! Drawing in fractional points on plotters' whole pixels.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// Pixels per point.
const FINE: f64 = 8.0;
/// plotters divides font sizes by this.
const FONT_SHRINK: f64 = 1.24;
pub const FONT_SIZE: f64 = 11.0;
pub const INK: RGBColor = RGBColor(34, 34, 34);
/// The dash and gap of each line style after the solid one.
const DASHES: [[f64; 2]; 3] = [[6.0, 4.0], [2.0, 3.0], [12.0, 4.0]];

pub type Place = [f64; 2];

#[derive(Clone, Copy)]
pub enum Lettering {
    Left,
    Centre,
    Right,
    Bold,
    Upright,
}

pub struct Canvas<'a>(DrawingArea<SVGBackend<'a>, Shift>);

fn pixel([x, y]: Place) -> (i32, i32) {
    ((x * FINE).round() as i32, (y * FINE).round() as i32)
}

fn stroke(colour: RGBColor, width: f64) -> ShapeStyle {
    colour.stroke_width((width * FINE) as u32)
}

/// A generous estimate of a text's width, since no font is measured.
pub fn text_width(text: &str) -> f64 {
    text.chars()
        .map(|c| {
            if c > '\u{2e7f}' {
                1.0
            } else if c.is_uppercase() {
                0.72
            } else {
                0.58
            }
        })
        .sum::<f64>()
        * FONT_SIZE
}

/// The text, cut with an ellipsis to fit a width.
pub fn fitted(text: &str, width: f64) -> String {
    let mut kept: String = text.chars().take(200).collect();
    if text_width(text) <= width {
        return kept;
    }
    while text_width(&kept) > width - FONT_SIZE && kept.pop().is_some() {}
    kept + "…"
}

impl Canvas<'_> {
    /// The SVG of whatever `paint` draws on a white sheet.
    pub fn svg(
        [width, height]: Place,
        paint: impl FnOnce(&Canvas<'_>) -> Result<()>,
    ) -> Result<String> {
        let (mut svg, (w, h)) = (String::new(), pixel([width, height]));
        {
            let canvas =
                Canvas(SVGBackend::with_string(&mut svg, (w as u32, h as u32)).into_drawing_area());
            canvas.0.fill(&WHITE)?;
            paint(&canvas)?;
            canvas.0.present()?;
        }
        let shown = format!(r#"width="{width}" height="{height}" stroke-linejoin="round""#);
        Ok(svg
            .replacen(&format!(r#"width="{w}" height="{h}""#), &shown, 1)
            .replace(r#" opacity="1""#, ""))
    }

    pub fn text(&self, text: &str, at: Place, lettering: Lettering) -> Result<()> {
        let weight =
            if matches!(lettering, Lettering::Bold) { FontStyle::Bold } else { FontStyle::Normal };
        let font = FontDesc::new(
            FontFamily::Name("DejaVu Sans, Verdana, sans-serif"),
            FONT_SIZE * FINE * FONT_SHRINK,
            weight,
        );
        let (anchor, turn) = match lettering {
            Lettering::Left | Lettering::Bold => (HPos::Left, FontTransform::None),
            Lettering::Centre => (HPos::Center, FontTransform::None),
            Lettering::Right => (HPos::Right, FontTransform::None),
            Lettering::Upright => (HPos::Center, FontTransform::Rotate270),
        };
        let style = font.transform(turn).color(&INK).pos(Pos::new(anchor, VPos::Center));
        // XML has no way to write most control characters.
        let text =
            text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
        Ok(self.0.draw(&Text::new(text, pixel(at), style))?)
    }

    pub fn line(&self, places: &[Place], colour: RGBColor, width: f64, style: usize) -> Result<()> {
        let (points, pen): (Vec<_>, _) =
            (places.iter().copied().map(pixel).collect(), stroke(colour, width));
        match style
            .checked_sub(1)
            .map(|at| DASHES[at % DASHES.len()].map(|length| (length * FINE) as i32))
        {
            None => Ok(self.0.draw(&PathElement::new(points, pen))?),
            Some([dash, gap]) => {
                Ok(self.0.draw(&DashedPathElement::new(points, dash, gap, pen))?)
            }
        }
    }

    pub fn area(&self, outline: &[Place], colour: RGBColor, opacity: f64) -> Result<()> {
        let points: Vec<_> = outline.iter().copied().map(pixel).collect();
        Ok(self.0.draw(&Polygon::new(points, colour.mix(opacity)))?)
    }

    pub fn rectangle(
        &self,
        [left, top]: Place,
        [right, bottom]: Place,
        colour: RGBColor,
    ) -> Result<()> {
        self.area(&[[left, top], [right, top], [right, bottom], [left, bottom]], colour, 1.0)
    }

    /// A disc, a cross, a ring or a triangle, by style.
    pub fn marker(&self, [x, y]: Place, colour: RGBColor, radius: f64, style: usize) -> Result<()> {
        let (centre, size) = (pixel([x, y]), (radius * FINE) as i32);
        let r = radius;
        match style % 4 {
            0 => Ok(self.0.draw(&Circle::new(centre, size, colour.filled()))?),
            1 => self.line(
                &[[x - r, y - r], [x + r, y + r], [x, y], [x - r, y + r], [x + r, y - r]],
                colour,
                0.9,
                0,
            ),
            2 => Ok(self.0.draw(&Circle::new(centre, size, stroke(colour, 0.9)))?),
            _ => self.area(
                &[[x, y - 1.3 * r], [x + 1.2 * r, y + r], [x - 1.2 * r, y + r]],
                colour,
                1.0,
            ),
        }
    }
}
