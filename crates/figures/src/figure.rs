//! Draws a figure: its panels, their titles, and the key below them.

use anyhow::{Result, ensure};
use linkcast_tables::DataFrame;

use crate::axis::Axis;
use crate::canvas::{Anchor, Canvas, POINTS_PER_MM, text_style};
use crate::chart::{Bounds, Chart, TICK};
use crate::curves::Panel;
use crate::font::Font;
use crate::grid::{Grid, Names, Placed};
use crate::key::{Key, REFERENCE_PEN};
use crate::kind::Axes;
use crate::pen::{INK, Pen};
use crate::series::Arranged;
use crate::{Legend, Plot, Scale};

/// A journal's page, and two thirds of it for a lone panel of curves.
const PAGE_MM: f64 = 180.0;
const LONE_PANEL_MM: f64 = 120.0;
const FONT_PT: f64 = 8.0;
const MOST_PANELS: usize = 400;

/// Draws a table as SVG. A `notice`, such as that the data is synthetic, goes below the key.
pub fn draw(
    plot: &Plot,
    table: &DataFrame,
    legend: &Legend,
    notice: Option<&str>,
) -> Result<String> {
    plot.check()?;
    let data = Arranged::new(plot, table, legend)?;
    ensure!(
        data.panels.len() <= MOST_PANELS,
        "it would have {} panels, more than the limit of {MOST_PANELS}",
        data.panels.len()
    );
    let is_small =
        data.panels.len() == 1 && data.x_names.as_ref().is_none_or(|names| names.labels.len() < 4);
    let width =
        POINTS_PER_MM * plot.width_mm.unwrap_or(if is_small { LONE_PANEL_MM } else { PAGE_MM });
    let font = Font { size: plot.font_pt.unwrap_or(FONT_PT), is_bold: false };
    let values: Vec<f64> =
        data.panels.iter().flat_map(Panel::points).filter_map(|point| point.value).collect();
    let figure = Figure {
        plot,
        legend,
        grid: Grid::new(plot, &data, legend, width, font)?,
        colours: Axis::holding(Scale::Linear, plot.y_limits, &values),
        width,
    };
    let x_title = if figure.has_axes() { 1.6 * font.size } else { 0.0 };
    let key =
        Key::new(plot, &data, legend, &figure.colours, font, [width, figure.grid.bottom + x_title]);
    let notice = notice.map(|text| font.wrapped(text, width - font.size)).unwrap_or_default();
    let height = key.bottom + notice.len() as f64 * font.line() + 0.4 * font.size;
    Canvas::svg([width, height], font, |canvas| {
        for (at, (panel, placed)) in data.panels.iter().zip(&figure.grid.places).enumerate() {
            figure.panel(canvas, panel, placed)?;
            figure.titles(canvas, panel, at)?;
        }
        figure.axis_titles(canvas)?;
        key.draw(canvas, plot)?;
        let lines = notice
            .iter()
            .zip(0..)
            .map(|(line, at)| (line, key.bottom + (f64::from(at) + 0.6) * font.line()));
        lines
            .into_iter()
            .try_for_each(|(line, y)| canvas.label(line, [0.5 * font.size, y], Anchor::Left))
    })
}

struct Figure<'a> {
    plot: &'a Plot,
    legend: &'a Legend,
    grid: Grid,
    colours: Axis,
    width: f64,
}

impl Figure<'_> {
    fn has_axes(&self) -> bool {
        self.plot.kind.axes != Axes::Hidden
    }

    fn panel(&self, canvas: &Canvas<'_>, panel: &Panel, placed: &Placed) -> Result<()> {
        let Placed { bounds, x, y, has_x_labels, has_y_labels } = placed;
        let mut chart = Chart::new(canvas, *bounds, [x, y, &self.colours])?;
        let ([left, right], [bottom, top]) =
            ([0.0, 1.0].map(|end| x.value_at(end)), [0.0, 1.0].map(|end| y.value_at(end)));
        if let Some([from, to]) = self.plot.mark_x {
            chart.shade(vec![(from, bottom), (to, bottom), (to, top), (from, top)], INK, 0.1)?;
        }
        if self.has_axes() {
            chart.axes(*has_x_labels && self.grid.names == Names::InOneLine, *has_y_labels)?;
            if !y.has_names && bottom < 0.0 && top > 0.0 {
                chart.curve(
                    [(left, 0.0), (right, 0.0)].into_iter(),
                    Pen { colour: INK, ..REFERENCE_PEN },
                    0.06,
                )?;
            }
        }
        for (tick, at) in x.ticks.iter().zip(0..).filter(|_| *has_x_labels) {
            let ([across, foot], font) = (chart.place(tick.value, bottom), canvas.font);
            let below = foot + 2.0 * TICK * font.size;
            match self.grid.names {
                Names::InOneLine => Ok(()),
                Names::InTwoLines => canvas.label(
                    &tick.label,
                    [across, below + 0.5 * font.size + f64::from(at % 2) * font.line()],
                    Anchor::Centre,
                ),
                Names::Upright => canvas.label(&tick.label, [across, below], Anchor::Hanging),
            }?;
        }
        (self.plot.kind.draw)(&mut chart, &panel.curves)?;
        if let Some(reference) = self.plot.reference {
            let along = (0..=100).map(|at| x.value_at(f64::from(at) / 100.0));
            chart.curve(along.map(|x| (x, reference.at(x))), REFERENCE_PEN, 0.1)?;
        }
        Ok(())
    }

    /// What is written about one panel: its name, and the title of a vertical axis that is its own.
    fn titles(&self, canvas: &Canvas<'_>, panel: &Panel, at: usize) -> Result<()> {
        let Grid { places, columns, is_whole_grid, has_one_y, y_labels, .. } = &self.grid;
        let (Bounds { left, top, width, height }, font) = (places[at].bounds, canvas.font);
        let bold = |text: &str, room: f64, place, anchor| {
            canvas.text(
                &font.bold().fitted(text, room),
                place,
                anchor,
                text_style(font.bold(), INK),
            )
        };
        let above = top - 0.8 * font.size;
        if *is_whole_grid {
            if at < *columns {
                bold(
                    &panel.titles[1],
                    width + font.size,
                    [left + width / 2.0, above],
                    Anchor::Centre,
                )?;
            }
            if at % columns == columns - 1 {
                let title = font.fitted(&panel.titles[0], height + 0.9 * font.size);
                canvas.label(
                    &title,
                    [left + width + font.size, top + height / 2.0],
                    Anchor::Upright,
                )?;
            }
        } else if places.len() > 1 {
            let letter = ('a'..='z')
                .nth(at)
                .filter(|_| places.len() <= 26)
                .map(|letter| format!("({letter}) "));
            bold(
                &(letter.unwrap_or_default() + &panel.titles.join(", ")),
                width + font.size,
                [left, above],
                Anchor::Left,
            )?;
        } else if !panel.titles.is_empty() {
            bold(&panel.titles.join(", "), width, [left, above], Anchor::Left)?;
        }
        if self.has_axes() && !has_one_y {
            for (line, from_axis) in font
                .wrapped(self.legend.label(&panel.y), height + 2.0 * font.size)
                .iter()
                .rev()
                .zip(0..)
            {
                let across = left - y_labels - (f64::from(from_axis) + 0.7) * font.line();
                canvas.label(line, [across, top + height / 2.0], Anchor::Upright)?;
            }
        }
        Ok(())
    }

    /// The titles of the axes that all panels share.
    fn axis_titles(&self, canvas: &Canvas<'_>) -> Result<()> {
        let (Grid { places, bottom, .. }, font) = (&self.grid, canvas.font);
        let Some((first, last)) = places.first().zip(places.last()).filter(|_| self.has_axes())
        else {
            return Ok(());
        };
        let (left, top, foot) =
            (first.bounds.left, first.bounds.top, last.bounds.top + last.bounds.height);
        let x_title = font.fitted(self.legend.label(&self.plot.x), self.width - left);
        canvas.label(
            &x_title,
            [(left + self.width - font.size) / 2.0, bottom + 0.7 * font.size],
            Anchor::Centre,
        )?;
        if self.grid.has_one_y {
            let y_title = font.fitted(self.legend.label(&self.plot.y[0]), foot + top);
            canvas.label(&y_title, [0.9 * font.size, (top + foot) / 2.0], Anchor::Upright)?;
        }
        Ok(())
    }
}
