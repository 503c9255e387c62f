//! Turns an outcome into the files of a results folder.

mod legend;
mod select;

use std::path::Path;

use anyhow::{Context, Result};
use indexmap::IndexMap;
use linkcast_figures::{Credit, Format, Item, MANIFEST, Report, Section};
use linkcast_io::{OutputFolder, Table};

use crate::plan::{Content, Provider};
use crate::{Outcome, Watch, claims};

/// Stored numbers have this many significant digits.
const DIGITS: usize = 6;

impl Outcome {
    /// The report, and its tables by name as they are stored.
    pub(crate) fn report(&self, watch: &dyn Watch) -> Result<(Report, IndexMap<String, Table>)> {
        let main = self
            .plan
            .experiments
            .keys()
            .map(|name| (name.clone(), self.tables[name].table.clone()));
        let mut tables: IndexMap<String, Table> = main.collect();
        let mut sections = Vec::new();
        for section in &self.plan.sections {
            let mut items = Vec::new();
            for (name, item) in &section.items {
                let (table, plot) = match &item.content {
                    Content::Table(spec) => (
                        select::table(spec, &self.tables)
                            .with_context(|| format!("table `{name}`"))?,
                        None,
                    ),
                    Content::Figure { from, filter, plot } => {
                        let (table, plot) = select::figure(plot, filter, &self.tables[from])?;
                        (table, Some(plot))
                    }
                };
                if table.rows().is_empty() {
                    watch.warn(&format!("`{name}` has no rows to show, and is left out"));
                    continue;
                }
                tables.insert(name.clone(), table);
                items.push(Item {
                    name: name.clone(),
                    title: item.title.clone(),
                    caption: item.caption.clone(),
                    plot,
                });
            }
            sections.push(Section {
                title: section.title.clone(),
                description: section.description.clone(),
                items,
            });
        }
        if let Some(at) = self.plan.sections.iter().position(|section| !section.claims.is_empty()) {
            let all = self.plan.sections.iter().flat_map(|section| &section.claims);
            let judged = claims::tabulate(all, &self.tables, self.is_complete())?;
            tables.extend(claims::TABLES.map(String::from).into_iter().zip(judged));
            let [verdicts, evidence] = claim_items();
            sections[at].items.insert(0, verdicts);
            // Readers want the verdicts first and their long evidence last.
            sections.push(Section {
                title: "Evidence for the claims".into(),
                description: String::new(),
                items: vec![evidence],
            });
            sections[..=at].rotate_right(1);
        }
        let stored = tables
            .into_iter()
            .map(|(name, table)| Ok((name, Table::from_csv(&table.rounded(DIGITS).to_csv())?)));
        let report = Report {
            format: Report::FORMAT,
            title: self.plan.title.clone(),
            notice: self.notice(),
            sections,
            legend: legend::of(&self.plan),
            credits: self.credits(),
            provenance: self.plan.provenance.clone(),
        };
        Ok((report, stored.collect::<Result<_>>()?))
    }

    /// Writes the tables, figures and report, along with any `extra` files. Returns the tables that
    /// the report shows, by heading.
    pub fn write(
        &self,
        folder: &Path,
        formats: &[Format],
        extra: Vec<(String, Vec<u8>)>,
        watch: &dyn Watch,
    ) -> Result<Vec<(String, Table)>> {
        let (report, tables) = self.report(watch)?;
        let table =
            |name: &str| tables.get(name).cloned().with_context(|| format!("no table {name}"));
        let mut files = report.render(folder, &table, formats)?;
        files.extend(
            tables.iter().map(|(name, table)| (format!("tables/{name}.csv"), table.to_csv())),
        );
        files.push((MANIFEST.into(), format!("{:#}\n", serde_json::to_value(&report)?).into()));
        files.extend(extra);
        OutputFolder(folder.into()).write(&files)?;
        let shown = report
            .sections
            .iter()
            .flat_map(|section| &section.items)
            .filter(|item| item.plot.is_none());
        shown.map(|item| Ok((item.title.clone(), table(&item.name)?))).collect()
    }

    fn notice(&self) -> Option<String> {
        let is_synthetic = self
            .plan
            .datasets
            .iter()
            .any(|dataset| matches!(dataset.provider, Provider::Synthetic(_)));
        let notices = [
            (!self.missing.is_empty(), "Partial: some data sets are missing."),
            (!self.failures.is_empty(), "Partial: some tasks failed."),
            (is_synthetic, "Synthetic data, not a real recording."),
        ];
        let given: Vec<&str> = notices
            .into_iter()
            .filter(|notice| notice.0)
            .map(|notice| notice.1)
            .chain(self.plan.notice.as_deref())
            .collect();
        (!given.is_empty()).then(|| given.join(" "))
    }

    fn credits(&self) -> Vec<Credit> {
        let credit = |(at, data): &(usize, std::sync::Arc<crate::Data>)| {
            let dataset = &self.plan.datasets[*at];
            let (source, licence, digest) = match &dataset.provider {
                Provider::Catalog(entry) => {
                    (entry.citation.clone(), entry.licence.clone(), entry.digest.as_str())
                }
                Provider::File(path, _) => (
                    path.file_name().unwrap_or_default().to_string_lossy().into(),
                    String::new(),
                    data.digest(),
                ),
                Provider::Synthetic(size) => {
                    (format!("generated with seed {}", size.seed), String::new(), data.digest())
                }
            };
            Credit { name: dataset.name.clone(), source, licence, digest: digest.into() }
        };
        self.data.iter().map(credit).collect()
    }
}

fn claim_items() -> [Item; 2] {
    let texts = [
        (
            "Verdicts",
            "A claim fails if any of its checks fails, and holds if all hold. The weakest check is shown with its value: a difference, or a rank correlation.",
        ),
        (
            "Every check",
            "One row per check and group. Where a group has several comparisons, the weakest is shown.",
        ),
    ];
    [0, 1].map(|at| Item {
        name: claims::TABLES[at].into(),
        title: texts[at].0.into(),
        caption: texts[at].1.into(),
        plot: None,
    })
}
