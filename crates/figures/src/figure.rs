//! Lays out a figure: a grid of panels, with the key below them and clear of the data.

use anyhow::Result;
use linkcast_io::Table;
use plotters::style::RGBColor;

use crate::canvas::{Canvas, INK, Lettering, Place, fitted, text_width};
use crate::panel::{Frame, tinted};
use crate::series::{Arranged, arrange};
use crate::{Kind, Legend, Plot};

const KEY_ROW: f64 = 18.0;
const KEY_MARGIN: f64 = 24.0;
const SWATCH: f64 = 28.0;

/// One entry of the key; without a swatch it is the name of a column.
struct Entry {
    text: String,
    swatch: Option<(RGBColor, usize)>,
    place: Place,
}

/// Draws a table as SVG. A `notice`, such as that the data is synthetic, goes below the key.
pub fn draw(plot: &Plot, table: &Table, legend: &Legend, notice: Option<&str>) -> Result<String> {
    let data = arrange(plot, table, legend)?;
    let colours = legend.colours_of(&data.series, data.series_are_numbers);
    let categories: Vec<String> =
        data.categories.iter().map(|name| legend.label(name).into()).collect();
    let (columns, size) = grid(plot, &data, &categories);
    let sheet = [columns as f64 * size[0], data.panels.len().div_ceil(columns) as f64 * size[1]];
    let key = key(plot, &data, legend, &colours, sheet);
    let key_ends = key.last().map_or(sheet[1], |entry| entry.place[1] + KEY_ROW);
    Canvas::svg([sheet[0], key_ends + notice.map_or(0.0, |_| KEY_ROW)], |canvas| {
        for (at, panel) in data.panels.iter().enumerate() {
            let corner = [(at % columns) as f64 * size[0], (at / columns) as f64 * size[1]];
            let frame = Frame::new(canvas, plot, panel, categories.clone(), corner, size);
            let letter = ('a'..='z').nth(at).map_or((at + 1).to_string(), String::from);
            let heading = if data.panels.len() > 1 {
                format!("({letter}) {}", panel.title)
            } else {
                panel.title.clone()
            };
            frame.axes(&heading, legend.label(&plot.x), &panel.y_label)?;
            frame.marks(panel, &colours)?;
        }
        key.iter().try_for_each(|entry| entry.draw(canvas, plot.kind))?;
        let stamp = |text| {
            canvas.text(
                &fitted(text, sheet[0] - 2.0 * KEY_MARGIN),
                [KEY_MARGIN, key_ends + 4.0],
                Lettering::Left,
            )
        };
        notice.map_or(Ok(()), stamp)
    })
}

/// The number of columns of panels, and a panel's size.
fn grid(plot: &Plot, data: &Arranged, categories: &[String]) -> (usize, Place) {
    let bars = data
        .panels
        .iter()
        .map(|panel| panel.curves.len())
        .max()
        .filter(|_| plot.kind == Kind::Bars);
    let widest =
        categories.iter().map(|name| text_width(name).min(150.0) + 6.0).fold(0.0, f64::max);
    let needed =
        (80.0 + categories.len() as f64 * widest.max(9.0 * bars.unwrap_or(0) as f64)).ceil();
    let (columns, [width, height]): (usize, Place) = match data.panels.len() {
        0 | 1 => (1, [520.0, 320.0]),
        2 | 4 => (2, [400.0, 270.0]),
        _ => (3, [300.0, 225.0]),
    };
    (columns.min((960.0 / needed) as usize).max(1), [needed.max(width), height])
}

fn key(
    plot: &Plot,
    data: &Arranged,
    legend: &Legend,
    colours: &[RGBColor],
    [width, top]: Place,
) -> Vec<Entry> {
    let series =
        data.series.iter().zip(colours).map(|(name, &colour)| (name, (colour, 0))).collect();
    let styles = data.styles.iter().zip(0..).map(|(name, style)| (name, (INK, style))).collect();
    let groups: [(_, Vec<_>); 2] = [(&plot.series, series), (&plot.style, styles)];
    let (mut entries, mut y) = (Vec::new(), top + 10.0 - KEY_ROW);
    for (column, members) in
        groups.into_iter().filter_map(|(column, members)| Some((column.as_ref()?, members)))
    {
        let named =
            members.into_iter().map(|(name, swatch)| (legend.label(name).to_owned(), Some(swatch)));
        let mut x = f64::INFINITY;
        for (text, swatch) in
            [(format!("{}:", legend.label(column)), None)].into_iter().chain(named)
        {
            let text = fitted(
                if text.is_empty() { "none" } else { &text },
                width - 2.0 * KEY_MARGIN - SWATCH,
            );
            let room = text_width(&text) + swatch.map_or(0.0, |_| SWATCH);
            if x + room > width - KEY_MARGIN {
                (x, y) = (KEY_MARGIN, y + KEY_ROW);
            }
            entries.push(Entry { text, swatch, place: [x, y] });
            x += room + 12.0;
        }
    }
    entries
}

impl Entry {
    fn draw(&self, canvas: &Canvas<'_>, kind: Kind) -> Result<()> {
        let [x, y] = self.place;
        let Some((colour, style)) = self.swatch else {
            return canvas.text(&self.text, self.place, Lettering::Left);
        };
        match kind {
            Kind::Bars => {
                canvas.rectangle([x + 10.0, y - 5.0], [x + 22.0, y + 5.0], tinted(colour, style))
            }
            Kind::Points => canvas.marker([x + 18.0, y], colour, 3.2, style),
            Kind::Lines | Kind::Network => {
                canvas.line(&[[x, y], [x + 23.0, y]], colour, 2.2, style)
            }
        }?;
        canvas.text(&self.text, [x + SWATCH, y], Lettering::Left)
    }
}
