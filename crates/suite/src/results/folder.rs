//! A results folder: writing one, and drawing it again from what it stores.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use linkcast_figures::{Format, Item, Look, Part, Report, Section, pages};
use linkcast_io::OutputFolder;
use linkcast_spec::{is_picked, refuse_unmatched};
use linkcast_tables::{DataFrame, csv};

use super::Publication;
use super::samples::SAMPLES;

/// The file that describes a folder's report.
const MANIFEST: &str = "report.json";

/// Paths in a folder, with their contents.
type Files = Vec<(String, Vec<u8>)>;

fn table_file(name: &str) -> String {
    format!("tables/{name}.csv")
}

/// Whether a file is a table or a figure, of an item that `is_wanted`.
fn is_of(file: &str, is_wanted: impl Fn(&str) -> bool) -> bool {
    let name = file.strip_prefix("tables/").or(file.strip_prefix("figures/"));
    name.and_then(|name| name.rsplit_once('.')).is_some_and(|(item, _)| is_wanted(item))
}

pub(super) fn read_table(
    folder: &Path,
    name: &str,
    text_columns: &[impl AsRef<str>],
) -> Result<DataFrame> {
    let path = folder.join(table_file(name));
    std::fs::read(&path)
        .map_err(Into::into)
        .and_then(|bytes| csv::read(&bytes, text_columns))
        .with_context(|| path.display().to_string())
}

pub(super) fn read_report(folder: &Path) -> Result<Report> {
    #[derive(serde::Deserialize)]
    struct Version {
        format: u32,
    }
    let path = folder.join(MANIFEST);
    let bytes = std::fs::read(&path).with_context(|| {
        format!("{} holds no results: cannot read {MANIFEST}", folder.display())
    })?;
    let is_newer =
        serde_json::from_slice(&bytes).is_ok_and(|Version { format }| format > Report::FORMAT);
    ensure!(!is_newer, "{} was written by a newer linkcast; please upgrade", path.display());
    serde_json::from_slice(&bytes).with_context(|| path.display().to_string())
}

/// The pages of a folder. The reports of its direct subfolders become further parts of them.
fn pages_with_subfolders(part: &Part, folder: &Path) -> Result<Files> {
    let mut subfolders: Vec<_> = std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    subfolders.sort();
    let mut others = Vec::new();
    // Another tool's file of that name is none of our business.
    for (subfolder, report) in
        subfolders.iter().filter_map(|subfolder| Some((subfolder, read_report(subfolder).ok()?)))
    {
        let prefix = format!("{}/", subfolder.file_name().unwrap_or_default().to_string_lossy());
        others.push(Part::draw(report, prefix, |item| {
            read_table(subfolder, &item.name, &item.text_columns)
        })?);
    }
    pages(&Vec::from_iter([part].into_iter().chain(&others)))
}

/// Draws the figures and pages of a folder again from its tables, and returns how many files that makes.
pub fn redraw(folder: &Path, formats: &[Format], only: &[String], look: &Look) -> Result<usize> {
    let mut report = read_report(folder)?;
    refuse_unmatched(&Vec::from_iter(report.items().map(|item| item.name.as_str())), only)?;
    for item in report
        .sections
        .iter_mut()
        .flat_map(|section| &mut section.items)
        .filter(|item| is_picked(&item.name, only))
    {
        item.plot = item.plot.as_ref().map(|plot| plot.with(look));
    }
    let part = Part::draw(report, String::new(), |item| {
        read_table(folder, &item.name, &item.text_columns)
    })?;
    let mut files =
        if only.is_empty() { pages_with_subfolders(&part, folder)? } else { Files::new() };
    for item in part.report.items().filter(|item| is_picked(&item.name, only)) {
        files.extend(part.files(item, formats)?);
    }
    // A figure in a format that is not asked for again no longer matches, if its drawing has changed.
    let has_changed = |item: &str| {
        let name = format!("figures/{item}.svg");
        files.iter().any(|(file, bytes)| {
            *file == name && std::fs::read(folder.join(file)).is_ok_and(|old| old != *bytes)
        })
    };
    let changed: Vec<&str> = part
        .report
        .items()
        .map(|item| item.name.as_str())
        .filter(|item| has_changed(item))
        .collect();
    OutputFolder(folder.into()).replace(&files, |file| {
        file.starts_with("figures/") && is_of(file, |item| changed.contains(&item))
    })?;
    Ok(files.len())
}

impl Publication {
    /// Writes the tables, figures and report, along with any `extra` files.
    pub fn write(&self, folder: &Path, formats: &[Format], extra: Files) -> Result<()> {
        let mut files = extra;
        for (name, table) in &self.tables {
            files.push((table_file(name), csv::write(table)?));
        }
        if !self.is_excerpt {
            files.push((SAMPLES.into(), serde_json::to_vec(&self.samples)?));
        }
        let is_added_to = self.is_excerpt && folder.join(MANIFEST).exists();
        let report =
            if is_added_to { self.added_to(read_report(folder)?) } else { self.report.clone() };
        files.push((MANIFEST.into(), (serde_json::to_string_pretty(&report)? + "\n").into()));
        // Drawing from the stored text makes these the figures that a redraw gives.
        let stored =
            |item: &Item| match files.iter().find(|(name, _)| *name == table_file(&item.name)) {
                Some((_, bytes)) => csv::read(bytes, &item.text_columns),
                None => read_table(folder, &item.name, &item.text_columns),
            };
        let part = Part::draw(report, String::new(), stored)?;
        for item in part.report.items().filter(|item| self.tables.contains_key(&item.name)) {
            files.extend(part.files(item, formats)?);
        }
        files.extend(pages_with_subfolders(&part, folder)?);
        let is_stale =
            |file: &str| is_of(file, |item| !self.is_excerpt || self.tables.contains_key(item));
        Ok(OutputFolder(folder.into()).replace(&files, is_stale)?)
    }

    /// An earlier report with this one's items in place of its own.
    fn added_to(&self, mut earlier: Report) -> Report {
        let new = &self.report;
        let overrides = |report: &Report| {
            Vec::from_iter(
                report
                    .provenance
                    .iter()
                    .filter(|fact| fact.name == "Override")
                    .map(|fact| fact.value.clone()),
            )
        };
        // An item from a run that differs from the folder's must say so.
        let notice =
            (overrides(new) != overrides(&earlier) || new.notice != earlier.notice).then(|| {
                let changes = if overrides(new).is_empty() {
                    "the specs' own settings".into()
                } else {
                    overrides(new).join(", ")
                };
                format!(
                    "{} Made apart from the rest, with {changes}.",
                    new.notice.as_deref().unwrap_or_default()
                )
                .trim()
                .to_owned()
            });
        for (section, item) in new
            .sections
            .iter()
            .flat_map(|section| section.items.iter().map(move |item| (section, item)))
        {
            let item = Item { notice: notice.clone(), ..item.clone() };
            if let Some(old) = earlier
                .sections
                .iter_mut()
                .flat_map(|section| &mut section.items)
                .find(|old| old.name == item.name)
            {
                *old = item;
            } else if let Some(home) =
                earlier.sections.iter_mut().find(|home| home.title == section.title)
            {
                home.items.push(item);
            } else {
                earlier.sections.push(Section { items: vec![item], ..section.clone() });
            }
        }
        if !new.summary.is_empty() {
            earlier.summary.clone_from(&new.summary);
        }
        earlier.legend.labels.extend(new.legend.labels.clone());
        new.legend.colours.iter().for_each(|(name, &colour)| {
            _ = earlier.legend.colours.entry(name.clone()).or_insert(colour)
        });
        add_new(&mut earlier.credits, &new.credits, |a, b| a.name == b.name);
        add_new(&mut earlier.measures, &new.measures, |a, b| a.name == b.name);
        add_new(&mut earlier.provenance, &new.provenance, |a, b| a == b || b.name != "Spec");
        earlier
    }
}

fn add_new<T: Clone>(all: &mut Vec<T>, more: &[T], is_same: impl Fn(&T, &T) -> bool) {
    for new in more {
        if !all.iter().any(|old| is_same(old, new)) {
            all.push(new.clone());
        }
    }
}
