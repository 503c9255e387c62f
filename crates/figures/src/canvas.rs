//! Drawing in fractional points on plotters' whole pixels.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::font::Font;
use crate::pen::{INK, Pen};

/// Pixels per point.
const FINE: f64 = 20.0;
/// plotters divides font sizes by this.
const FONT_SHRINK: f64 = 1.24;
pub const POINTS_PER_MM: f64 = 72.0 / 25.4;

/// The strokes of each hatching after the plain one, on a tile of 4 by 4.
const HATCHES: [&str; 7] = [
    "M-1 1l2-2M0 4l4-4M3 5l2-2",
    "M0 2h4",
    "M-1 3l2 2M0 0l4 4M3-1l2 2",
    "M0 4l4-4M0 0l4 4",
    "M1.5 2h1",
    "M2 0v4",
    "M0 2h4M2 0v4",
];

/// In points, from the top left.
pub type Place = [f64; 2];

#[derive(Clone, Copy)]
pub enum Anchor {
    Left,
    Centre,
    /// Read upwards, and centred.
    Upright,
    /// Read upwards, and ending here.
    Hanging,
}

pub struct Canvas<'a> {
    pub area: DrawingArea<SVGBackend<'a>, Shift>,
    pub font: Font,
}

pub fn pixels(points: f64) -> i32 {
    (points * FINE).round() as i32
}

pub fn pixel([x, y]: Place) -> (i32, i32) {
    (pixels(x), pixels(y))
}

pub fn place((x, y): (i32, i32)) -> Place {
    [f64::from(x) / FINE, f64::from(y) / FINE]
}

/// XML has no way to write most control characters.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

pub fn text_style(font: Font, colour: RGBColor) -> TextStyle<'static> {
    let weight = if font.is_bold { FontStyle::Bold } else { FontStyle::Normal };
    FontDesc::new(
        FontFamily::Name("DejaVu Sans, Verdana, sans-serif"),
        font.size * FINE * FONT_SHRINK,
        weight,
    )
    .color(&colour)
}

/// plotters has no patterns, so a hatching is drawn in a colour that stands for it.
fn hatch_colour(hatch: usize) -> RGBColor {
    RGBColor(1, 2, hatch as u8)
}

/// Puts the hatchings in place of their colours.
fn with_hatchings(mut svg: String, font: Font) -> String {
    for (hatch, strokes) in HATCHES.iter().enumerate() {
        let (stand_in, tile) = (format!(r##"fill="#0102{hatch:02X}""##), pixels(0.4 * font.size));
        if svg.contains(&stand_in) {
            let pattern = format!(
                r#"<pattern id="hatch{hatch}" width="{tile}" height="{tile}" viewBox="0 0 4 4" patternUnits="userSpaceOnUse"><path d="{strokes}" stroke="white" stroke-width="0.7"/></pattern>"#
            );
            svg = svg.replace(&stand_in, &format!(r#"fill="url(#hatch{hatch})""#)).replacen(
                '\n',
                &format!("\n{pattern}\n"),
                1,
            );
        }
    }
    svg
}

impl Canvas<'_> {
    /// The SVG of whatever `paint` draws on a white sheet.
    pub fn svg(
        size: Place,
        font: Font,
        paint: impl FnOnce(&Canvas<'_>) -> Result<()>,
    ) -> Result<String> {
        let (mut svg, (width, height)) = (String::new(), pixel(size));
        {
            let area = SVGBackend::with_string(&mut svg, (width as u32, height as u32))
                .into_drawing_area();
            area.fill(&WHITE)?;
            paint(&Canvas { area: area.clone(), font })?;
            area.present()?;
        }
        let [wide, high] = size.map(|points| (points / POINTS_PER_MM * 100.0).round() / 100.0);
        let real_size = format!(r#"width="{wide}mm" height="{high}mm" stroke-linejoin="round""#);
        let svg = svg.replacen(&format!(r#"width="{width}" height="{height}""#), &real_size, 1);
        Ok(with_hatchings(svg.replace(r#" opacity="1""#, ""), font))
    }

    /// A line of this width, in font sizes.
    pub fn stroke(&self, colour: RGBColor, width: f64) -> ShapeStyle {
        colour.stroke_width(pixels(width * self.font.size).max(1) as u32)
    }

    pub fn text(&self, text: &str, at: Place, anchor: Anchor, style: TextStyle<'_>) -> Result<()> {
        let (side, turn) = match anchor {
            Anchor::Left => (HPos::Left, FontTransform::None),
            Anchor::Centre => (HPos::Center, FontTransform::None),
            Anchor::Upright => (HPos::Center, FontTransform::Rotate270),
            Anchor::Hanging => (HPos::Right, FontTransform::Rotate270),
        };
        let style = style.transform(turn).pos(Pos::new(side, VPos::Center));
        Ok(self.area.draw(&Text::new(printable(text), pixel(at), style))?)
    }

    /// Text in the usual font.
    pub fn label(&self, text: &str, at: Place, anchor: Anchor) -> Result<()> {
        self.text(text, at, anchor, text_style(self.font, INK))
    }

    pub fn line(&self, ends: [Place; 2], pen: Pen, width: f64) -> Result<()> {
        let (points, stroke) = (ends.map(pixel), self.stroke(pen.colour, width));
        Ok(match pen.dashes().map(|dashes| dashes.map(|length| pixels(length * self.font.size))) {
            None => self.area.draw(&PathElement::new(points, stroke)),
            Some([dash, gap]) => self.area.draw(&DashedPathElement::new(points, dash, gap, stroke)),
        }?)
    }

    pub fn rectangle(&self, corners: [Place; 2], colour: RGBColor) -> Result<()> {
        Ok(self.area.draw(&Rectangle::new(corners.map(pixel), colour.filled()))?)
    }

    /// A rectangle in the pen's tint and hatching.
    pub fn bar(&self, corners: [Place; 2], pen: Pen) -> Result<()> {
        self.rectangle(corners, pen.tint())?;
        let hatch = (pen.series % (HATCHES.len() + 1)).checked_sub(1);
        hatch.map_or(Ok(()), |hatch| self.rectangle(corners, hatch_colour(hatch)))
    }

    /// The pen's marker, of this radius in font sizes.
    pub fn marker(&self, [x, y]: Place, pen: Pen, radius: f64) -> Result<()> {
        let radius = radius * self.font.size;
        let style = if pen.is_open() { self.stroke(pen.colour, 0.07) } else { pen.colour.filled() };
        let Some(outline) = pen.outline() else {
            return Ok(self.area.draw(&Circle::new(pixel([x, y]), pixels(radius), style))?);
        };
        let corners: Vec<_> = outline
            .iter()
            .map(|[right, down]| pixel([x + right * radius, y + down * radius]))
            .collect();
        Ok(if pen.is_open() {
            self.area.draw(&PathElement::new([&corners[..], &corners[..2]].concat(), style))
        } else {
            self.area.draw(&Polygon::new(corners, style))
        }?)
    }
}
