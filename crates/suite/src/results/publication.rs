//! Cuts the tables, figures and claims of a report from an outcome.

use anyhow::{Context, Result};
use indexmap::IndexMap;
use linkcast_engine::{Data, Origin, Outcome, Watch};
use linkcast_figures::{Credit, Item, Report, Section};
use linkcast_spec::{CLAIM_TABLES, Content, PlannedItem};
use linkcast_tables::{DataFrame, frame};

use super::Outline;
use super::samples::Samples;
use crate::{claims, findings};

/// What a run gave.
pub struct Results {
    /// The result tables, and what failed.
    pub outcome: Outcome,
    outline: Outline,
}

/// A report with its tables as they are stored.
pub struct Publication {
    /// What it shows.
    pub report: Report,
    /// Those of its items and, unless it is an excerpt, the experiments' main tables.
    pub tables: IndexMap<String, DataFrame>,
    /// Whether it holds only some of the specs' items, and leaves a folder's others as they are.
    pub(super) is_excerpt: bool,
    pub(super) samples: IndexMap<String, Samples>,
}

impl Publication {
    /// The tables that the report shows as tables, with their headings.
    pub fn shown_tables(&self) -> impl Iterator<Item = (&str, &DataFrame)> {
        let tables = self.report.items().filter(|item| item.plot.is_none());
        tables.map(|item| (item.title.as_str(), &self.tables[&item.name]))
    }

    fn keep(&mut self, item: Item, table: DataFrame) -> Item {
        let text_columns = frame::text_names(&table);
        self.tables.insert(item.name.clone(), table);
        Item { text_columns, ..item }
    }
}

impl Results {
    pub(crate) fn new(outcome: Outcome, outline: Outline) -> Self {
        Self { outcome, outline }
    }

    /// The report and its tables.
    pub fn publish(&self, watch: &dyn Watch) -> Result<Publication> {
        let Self { outcome, outline: Outline { report, sections, experiments, is_excerpt } } = self;
        let mut publication = Publication {
            report: report.clone(),
            tables: IndexMap::new(),
            is_excerpt: *is_excerpt,
            samples: IndexMap::new(),
        };
        for (name, settings) in experiments.iter().filter(|_| !is_excerpt) {
            let table = outcome.table(name)?;
            publication.tables.insert(name.clone(), table.rounded()?);
            publication.samples.insert(name.clone(), Samples::of(table, settings.clone()));
        }
        for section in sections {
            let mut items = Vec::new();
            for (name, planned) in &section.items {
                let (item, table) = self.cut(name, planned).with_context(|| format!("`{name}`"))?;
                if table.height() == 0 {
                    watch.warn(&format!("`{name}` has no rows to show, and is left out"));
                } else {
                    items.push(publication.keep(item, table));
                }
            }
            let (title, description) = (section.title.clone(), section.description.clone());
            publication.report.sections.push(Section {
                title,
                description,
                items,
                is_appendix: false,
            });
        }
        self.add_claims(&mut publication)?;
        let report = &mut publication.report;
        let partial = [
            (&outcome.missing, "Partial: some data sets are missing."),
            (&outcome.failures, "Partial: some tasks failed."),
        ];
        let notices = partial
            .into_iter()
            .filter(|(messages, _)| !messages.is_empty())
            .map(|(_, notice)| notice.to_owned());
        report.notice =
            notices.chain(report.notice.take()).reduce(|first, second| format!("{first} {second}"));
        report.notes.extend(outcome.notes.iter().map(|note| format!("{note}.")));
        report.summary.extend(findings::of_study(outcome));
        report.credits = outcome.data.iter().map(|data| credit(data)).collect();
        Ok(publication)
    }

    fn cut(&self, name: &str, planned: &PlannedItem) -> Result<(Item, DataFrame)> {
        let item = Item {
            name: name.into(),
            title: planned.title.clone(),
            caption: planned.caption.clone(),
            ..Item::default()
        };
        let source = self.outcome.table(&planned.from)?;
        Ok(match &planned.content {
            Content::Table { view, with } => {
                let table = view.of(
                    source,
                    with.as_ref().map(|other| self.outcome.table(other)).transpose()?,
                )?;
                (Item { contests: view.contests(source, &table)?, ..item }, table.rounded()?)
            }
            Content::Figure { filter, plot } => {
                let (plot, table) = plot.select(&source.filter(filter)?)?;
                (Item { plot: Some(plot), ..item }, table.rounded()?)
            }
        })
    }

    /// Readers want the verdicts first and their long evidence last.
    fn add_claims(&self, publication: &mut Publication) -> Result<()> {
        let sections = &self.outline.sections;
        let Some(first) = sections.iter().position(|section| !section.claims.is_empty()) else {
            return Ok(());
        };
        let judged =
            claims::judge(sections.iter().flat_map(|section| &section.claims), &self.outcome)?;
        let [grid, weakest, checks] = CLAIM_TABLES;
        let mut keep = |name: &str, title: &str, caption: &str, table| {
            publication.keep(
                Item {
                    name: name.into(),
                    title: title.into(),
                    caption: caption.into(),
                    ..Item::default()
                },
                table,
            )
        };
        let verdicts = [
            keep(grid, "Verdicts", claims::RULES, claims::grid(&judged)?),
            keep(
                weakest,
                "The weakest check of each claim",
                "The counts are of data sets. The value is a difference, or a rank correlation.",
                claims::weakest_checks(&judged)?,
            ),
        ];
        let caption = "One row per check and group. Where a group has several comparisons, the weakest is shown.";
        let evidence = keep(checks, "Every check", caption, claims::every_check(&judged)?);
        let report = &mut publication.report;
        report.summary = claims::summary(&judged);
        report.sections[first].items.splice(0..0, verdicts);
        report.sections[..=first].rotate_right(1);
        let title = "Evidence for the claims".into();
        report.sections.push(Section {
            title,
            description: String::new(),
            items: vec![evidence],
            is_appendix: true,
        });
        Ok(())
    }
}

fn credit(data: &Data) -> Credit {
    let description = &data.description;
    let name = description.name.clone();
    let unpublished = |source| Credit {
        name: name.clone(),
        source,
        digest: data.digest().into(),
        ..Credit::default()
    };
    match &description.origin {
        Origin::Catalog(entry) => Credit {
            source: entry.citation.clone(),
            site: entry.url.split('/').nth(2).unwrap_or_default().into(),
            licence: entry.licence.clone(),
            digest: entry.digest.clone(),
            name,
        },
        Origin::File { path, .. } => {
            unpublished(path.file_name().unwrap_or_default().to_string_lossy().into())
        }
        Origin::Synthetic(size) => unpublished(format!("generated with seed {}", size.seed)),
    }
}
