//! The report: what a folder of results holds, and how it is shown.

mod cells;
mod pages;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use linkcast_io::{OutputFolder, Table};
use serde::{Deserialize, Serialize};

pub use cells::display_cells;

use crate::{Format, Legend, Plot, draw};
use pages::{Block, Part};

/// The file in a folder of results that describes its report.
pub const MANIFEST: &str = "report.json";

/// Everything but the tables that is needed to draw a folder's figures and pages.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    /// The version of this format; see [`Report::FORMAT`].
    pub format: u32,
    /// The heading.
    pub title: String,
    /// A warning stamped on every figure and page, such as that the data is synthetic.
    pub notice: Option<String>,
    /// One per spec.
    pub sections: Vec<Section>,
    /// Names and colours.
    pub legend: Legend,
    /// The data sets.
    pub credits: Vec<Credit>,
    /// How the results were made, as pairs of a name and a value.
    pub provenance: Vec<(String, String)>,
}

/// The tables and figures of one spec.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Section {
    /// The heading.
    pub title: String,
    /// The paragraphs below it.
    pub description: String,
    /// In order of appearance.
    pub items: Vec<Item>,
}

/// A table, or a figure with the table behind it. The table is stored as `tables/NAME.csv`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Item {
    /// The stem of its files.
    pub name: String,
    /// The heading.
    pub title: String,
    /// What it shows.
    pub caption: String,
    /// How it is drawn, if it is a figure.
    pub plot: Option<Plot>,
}

/// The origin of one data set.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Credit {
    /// Its name.
    pub name: String,
    /// Whom to cite, or where it came from.
    pub source: String,
    /// Its licence, if known.
    pub licence: String,
    /// The digest of its contacts.
    pub digest: String,
}

impl Report {
    /// The current version of the stored format.
    pub const FORMAT: u32 = 1;

    /// Redraws the figures and pages of a folder from the tables stored in it.
    pub fn redraw(folder: &Path, formats: &[Format]) -> Result<usize> {
        let files = Self::read(folder)?.render(folder, &stored_table(folder), formats)?;
        OutputFolder(folder.into()).write(&files)?;
        Ok(files.len())
    }

    fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST);
        let bytes = std::fs::read(&path).with_context(|| {
            format!("{} holds no results: cannot read {MANIFEST}", folder.display())
        })?;
        let report: Self =
            serde_json::from_slice(&bytes).with_context(|| path.display().to_string())?;
        ensure!(
            report.format <= Self::FORMAT,
            "{} was written by a newer linkcast; please upgrade",
            path.display()
        );
        Ok(report)
    }

    /// The figures and pages, as paths in `folder` with their contents. The reports of its direct
    /// subfolders become further parts of the pages.
    pub fn render(
        &self,
        folder: &Path,
        table: &dyn Fn(&str) -> Result<Table>,
        formats: &[Format],
    ) -> Result<Vec<(String, Vec<u8>)>> {
        let mut parts = vec![self.part("", table)?];
        let mut files = Vec::new();
        for block in parts[0].sections.iter().flat_map(|section| &section.1) {
            let formats =
                formats.iter().filter(|format| **format != Format::Svg).chain([&Format::Svg]);
            for (format, svg) in formats.filter_map(|format| Some((format, block.svg.as_ref()?))) {
                files.push((
                    format!("figures/{}.{}", block.item.name, format.extension()),
                    format.convert(svg)?,
                ));
            }
        }
        let mut children: Vec<_> = std::fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .collect();
        children.sort();
        for child in children.iter().filter(|child| child.join(MANIFEST).is_file()) {
            let prefix = format!("{}/", child.file_name().unwrap_or_default().to_string_lossy());
            parts.push(Self::read(child)?.part(&prefix, &stored_table(child))?);
        }
        files.extend(pages::render(&parts)?);
        Ok(files)
    }

    fn part(&self, prefix: &str, table: &dyn Fn(&str) -> Result<Table>) -> Result<Part> {
        let block = |item: &Item| {
            let table = table(&item.name)?;
            let svg = item
                .plot
                .as_ref()
                .map(|plot| draw(plot, &table, &self.legend, self.notice.as_deref()));
            Ok(Block::new(
                item,
                svg.transpose().with_context(|| format!("figure {}", item.name))?,
                &table,
                &self.legend,
            ))
        };
        let section = |section: &Section| {
            Ok((section.clone(), section.items.iter().map(block).collect::<Result<_>>()?))
        };
        let sections = self.sections.iter().map(section).collect::<Result<_>>()?;
        Ok(Part { report: self.clone(), prefix: prefix.into(), sections })
    }
}

fn stored_table(folder: &Path) -> impl Fn(&str) -> Result<Table> {
    move |name| {
        let path = folder.join(format!("tables/{name}.csv"));
        let read = || anyhow::Ok(Table::from_csv(&std::fs::read(&path)?)?);
        read().with_context(|| path.display().to_string())
    }
}
