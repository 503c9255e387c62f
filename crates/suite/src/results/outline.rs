use anyhow::{Context, Result};
use indexmap::IndexMap;
use linkcast_engine::Origin;
use linkcast_figures::{Look, Report};
use linkcast_io::Catalog;
use linkcast_spec::{Content, Plan, Section, values_of};

use super::legend;
use super::samples::Values;
use crate::glossary::measures_of;

/// What is known of a report before anything is computed.
pub struct Outline {
    /// Everything but its sections and credits.
    pub report: Report,
    pub sections: Vec<Section>,
    /// The experiments with their settings. Their main tables are stored unless only some items are made.
    pub experiments: IndexMap<String, Values>,
    /// Whether the sections hold only some of the specs' tables and figures.
    pub is_excerpt: bool,
}

impl Outline {
    /// The outline of a whole plan, which has no sections yet.
    pub fn of(plan: &Plan, catalog: &Catalog) -> Self {
        let measures =
            measures_of(plan.experiments.iter().flat_map(|experiment| experiment.layouts()));
        let mut cases = plan.experiments.iter().flat_map(|experiment| &experiment.cases);
        let is_synthetic =
            cases.any(|case| matches!(case.dataset.description.origin, Origin::Synthetic(_)));
        let report = Report {
            format: Report::FORMAT,
            title: plan.title.clone(),
            notice: is_synthetic.then(|| "Synthetic data, not a real recording.".into()),
            notes: plan.replaced.clone(),
            legend: legend::of(plan, &measures, catalog),
            measures,
            provenance: plan.provenance.clone(),
            ..Report::default()
        };
        let experiments = plan
            .experiments
            .iter()
            .map(|experiment| (experiment.name.clone(), values_of([experiment])))
            .collect();
        Self { report, sections: Vec::new(), experiments, is_excerpt: false }
    }

    /// Takes the sections to show, with their figures in this look.
    pub fn show(
        &mut self,
        mut sections: Vec<Section>,
        look: &Look,
        is_excerpt: bool,
        notice: Option<String>,
    ) -> Result<()> {
        for (name, item) in sections.iter_mut().flat_map(|section| &mut section.items) {
            if let Content::Figure { plot, .. } = &mut item.content {
                *plot = plot.with(look);
                plot.check().with_context(|| format!("figure {name}"))?;
            }
        }
        self.report.notice = self
            .report
            .notice
            .take()
            .into_iter()
            .chain(notice)
            .reduce(|first, second| format!("{first} {second}"));
        (self.sections, self.is_excerpt) = (sections, is_excerpt);
        Ok(())
    }

    /// Whether an item or a claim reads this result table.
    pub fn uses(&self, table: &str) -> bool {
        self.sections.iter().any(|section| {
            let mut checks = section.claims.values().flat_map(|claim| claim.all_checks());
            section.items.values().any(|item| item.sources().any(|source| source == table))
                || checks.any(|check| check.from == table || check.right_table() == table)
        })
    }
}
