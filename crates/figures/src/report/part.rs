use anyhow::{Context, Result};
use indexmap::IndexMap;
use linkcast_tables::{DataFrame, latex};

use super::{Item, Report};
use crate::{Format, draw};

/// A report with its tables, and its figures drawn.
pub struct Part {
    /// What it holds.
    pub report: Report,
    /// The way to its folder from the pages: nothing, or a subfolder and a slash.
    pub(super) prefix: String,
    /// By the name of the item.
    pub tables: IndexMap<String, DataFrame>,
    pub(super) figures: IndexMap<String, String>,
}

impl Part {
    /// Draws a report's figures, given a way to get each item's table.
    pub fn draw(
        report: Report,
        prefix: String,
        table: impl Fn(&Item) -> Result<DataFrame>,
    ) -> Result<Self> {
        let (mut tables, mut figures) = (IndexMap::new(), IndexMap::new());
        for item in report.items() {
            let table = table(item)?;
            if let Some(plot) = &item.plot {
                let svg = draw(
                    plot,
                    &table,
                    &report.legend,
                    item.notice.as_ref().or(report.notice.as_ref()).map(String::as_str),
                );
                figures.insert(
                    item.name.clone(),
                    svg.with_context(|| format!("figure {}", item.name))?,
                );
            }
            tables.insert(item.name.clone(), table);
        }
        Ok(Self { report, prefix, tables, figures })
    }

    /// The files of one item in these formats and as SVG, as paths in its folder with their contents.
    pub fn files(&self, item: &Item, formats: &[Format]) -> Result<Vec<(String, Vec<u8>)>> {
        let mut files = Vec::new();
        if let Some(svg) = self.figures.get(&item.name) {
            for format in [Format::Svg, Format::Pdf, Format::Png] {
                if format == Format::Svg || formats.contains(&format) {
                    files.extend(format.convert(svg)?.map(|bytes| {
                        (format!("figures/{}.{}", item.name, format.extension()), bytes)
                    }));
                }
            }
        } else if formats.contains(&Format::Tex) {
            let text = latex::write(&self.tables[&item.name], &item.contests, &|name| {
                self.report.legend.label(name).into()
            })?;
            files.push((format!("tables/{}.tex", item.name), text.into()));
        }
        Ok(files)
    }
}
