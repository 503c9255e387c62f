//! The key, which goes below the panels and clear of the data.

use anyhow::Result;
use plotters::style::BLACK;

use crate::axis::Axis;
use crate::canvas::{Anchor, Canvas, Place};
use crate::font::Font;
use crate::pen::{INK, Pen, ramp};
use crate::series::Arranged;
use crate::{Legend, Plot, Reference};

/// In font sizes.
const SWATCH: f64 = 2.4;
const SPACING: f64 = 0.9;
const COLOUR_BAR: f64 = 14.0;

/// The pen of a [`Reference`].
pub const REFERENCE_PEN: Pen = Pen { colour: BLACK, series: 0, style: None };

enum Swatch {
    /// For the name of a column.
    None,
    Series(Pen),
    Reference,
    Colours(Axis),
}

struct Entry {
    text: String,
    swatch: Swatch,
    /// Its left end, at the height of the text's middle.
    place: Place,
}

pub struct Key {
    entries: Vec<Entry>,
    pub bottom: f64,
}

impl Swatch {
    fn width(&self) -> f64 {
        match self {
            Self::None => 0.0,
            Self::Series(_) | Self::Reference => SWATCH,
            Self::Colours(_) => COLOUR_BAR + 2.0,
        }
    }
}

/// What to explain, in groups that each begin a line.
fn groups(
    plot: &Plot,
    data: &Arranged,
    legend: &Legend,
    colours: &Axis,
) -> Vec<Vec<(String, Swatch)>> {
    let group = |column: &String, labels: &[String], pen: &dyn Fn(usize) -> Pen| {
        let named = |(at, label): (usize, &String)| {
            (if label.is_empty() { "none" } else { label }.into(), Swatch::Series(pen(at)))
        };
        [(format!("{}:", legend.label(column)), Swatch::None)]
            .into_iter()
            .chain(labels.iter().enumerate().map(named))
            .collect()
    };
    let plain_style = plot.style.as_ref().map(|_| 0);
    // Where each series has a panel of its own, the titles name them.
    let series = plot.series.iter().filter(|column| !plot.panels.contains(column));
    let series = series.map(|column| {
        group(column, &data.series.labels, &|at| Pen { style: plain_style, ..data.pens[at] })
    });
    let styles = plot.style.iter().map(|column| {
        group(column, &data.styles.labels, &|at| Pen { colour: INK, series: 0, style: Some(at) })
    });
    let mut groups: Vec<Vec<_>> = series.chain(styles).collect();
    groups.extend(
        plot.value
            .iter()
            .map(|column| vec![(legend.label(column).into(), Swatch::Colours(colours.clone()))]),
    );
    if let Some(label) = plot.reference.map(Reference::label) {
        groups.resize_with(groups.len().max(1), Vec::new);
        groups.last_mut().into_iter().for_each(|last| last.push((label.into(), Swatch::Reference)));
    }
    groups
}

impl Key {
    /// Lays the key out below `top`, on a sheet of this width.
    pub fn new(
        plot: &Plot,
        data: &Arranged,
        legend: &Legend,
        colours: &Axis,
        font: Font,
        [width, top]: Place,
    ) -> Self {
        let (margin, line) = (0.5 * font.size, 1.4 * font.size);
        let mut key = Self { entries: Vec::new(), bottom: top };
        for group in groups(plot, data, legend, colours) {
            let mut x = f64::INFINITY;
            for (text, swatch) in group {
                let text = font.fitted(&text, width - 2.0 * margin - swatch.width() * font.size);
                let room = font.width(&text) + swatch.width() * font.size;
                if x + room > width - margin {
                    (x, key.bottom) = (margin, key.bottom + line);
                }
                let place = [x, key.bottom - line / 2.0];
                // The labels of a colour scale take a second line.
                key.bottom += if matches!(swatch, Swatch::Colours(_)) { line } else { 0.0 };
                key.entries.push(Entry { text, swatch, place });
                x += room + SPACING * font.size;
            }
        }
        key
    }

    pub fn draw(&self, canvas: &Canvas<'_>, plot: &Plot) -> Result<()> {
        let size = canvas.font.size;
        for &Entry { ref text, ref swatch, place: [x, y] } in &self.entries {
            match swatch {
                Swatch::None => Ok(()),
                Swatch::Series(pen) => (plot.kind.swatch)(canvas, [x + size, y], *pen),
                Swatch::Reference => canvas.line([[x, y], [x + 2.0 * size, y]], REFERENCE_PEN, 0.1),
                Swatch::Colours(axis) => colour_bar(canvas, [x + size, y], axis),
            }?;
            canvas.label(text, [x + swatch.width() * size, y], Anchor::Left)?;
        }
        Ok(())
    }
}

fn colour_bar(canvas: &Canvas<'_>, [left, y]: Place, axis: &Axis) -> Result<()> {
    const SHADES: u32 = 48;
    let (font, size) = (canvas.font, canvas.font.size);
    let at = |share: f64| left + share * COLOUR_BAR * size;
    for share in (0..SHADES).map(|shade| f64::from(shade) / f64::from(SHADES)) {
        canvas
            .rectangle([[at(share), y - 0.45 * size], [at(1.0), y + 0.45 * size]], ramp(share))?;
    }
    for tick in axis.clone().with_ticks(COLOUR_BAR * size, |label| font.width(label) + size).ticks {
        canvas.label(
            &tick.label,
            [at(axis.share(tick.value).unwrap_or(0.0)), y + 1.2 * size],
            Anchor::Centre,
        )?;
    }
    Ok(())
}
