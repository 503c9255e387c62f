//! Cuts a plan down to what a few of its tables and figures need.

use anyhow::{Result, bail};
use indexmap::IndexSet;
use linkcast_engine::{Experiment, Layout};
use linkcast_tables::{Filter, Key, frame};

use crate::references::Shapes;
use crate::{CLAIM_TABLES, Plan};

/// Whether a name is one of those wanted, or begins with one. Where none is, all are picked.
pub fn is_picked(name: &str, wanted: &[String]) -> bool {
    wanted.is_empty() || wanted.iter().any(|start| name.starts_with(start))
}

/// Refuses a wanted name that picks none of these.
pub fn refuse_unmatched(names: &[&str], wanted: &[String]) -> Result<()> {
    match wanted.iter().find(|&start| !names.iter().any(|name| name.starts_with(start))) {
        Some(start) => {
            bail!("--only {start}: no table or figure begins so; there are {}", names.join(", "))
        }
        None => Ok(()),
    }
}

/// The places of the cases and models of one experiment that something needs.
#[derive(Default)]
struct Needs {
    cases: IndexSet<usize>,
    contenders: IndexSet<usize>,
}

impl Needs {
    /// Adds those that have a row which can pass the filter.
    fn add(&mut self, experiment: &Experiment, filter: &Filter) -> Result<()> {
        const PLACES: [&str; 2] = ["\0case", "\0contender"];
        let mut rows = experiment.empty_table(&Layout { keys: &PLACES, ..Layout::default() });
        for (at, case) in experiment.cases.iter().enumerate() {
            for contender in 0..case.contenders.len().max(1) {
                let of_model = case
                    .contenders
                    .get(contender)
                    .map(|contender| contender.keys())
                    .unwrap_or_default();
                rows.row(
                    case.keys
                        .iter()
                        .chain(&of_model)
                        .chain(&[Key::new(PLACES[0], at), Key::new(PLACES[1], contender)]),
                );
            }
        }
        let rows = rows.finish()?;
        // Models are picked apart from cases, since rows of the real contacts need a case and no model.
        for (places, column, is_of_model) in
            [(&mut self.cases, PLACES[0], false), (&mut self.contenders, PLACES[1], true)]
        {
            let of_models = rows.keys_of(&[linkcast_tables::Role::Model]);
            let mut known = filter.clone();
            known.0.retain(|key, _| rows.is_key(key) && of_models.contains(key) == is_of_model);
            places.extend(
                frame::cells(&rows.filter(&known)?.frame, column)?
                    .iter()
                    .filter_map(|cell| Some(cell.number()? as usize)),
            );
        }
        Ok(())
    }
}

impl Plan {
    /// Keeps the tables and figures whose names begin with one of these, and only the data sets,
    /// settings and models that they show. The baseline stays, for the gains.
    pub fn keep_only(&mut self, wanted: &[String]) -> Result<()> {
        let has_claims = self.sections.iter().any(|section| !section.claims.is_empty());
        let names =
            self.sections.iter().flat_map(|section| section.items.keys()).map(String::as_str);
        refuse_unmatched(
            &Vec::from_iter(names.chain(CLAIM_TABLES.into_iter().filter(|_| has_claims))),
            wanted,
        )?;
        for section in &mut self.sections {
            section.items.retain(|name, _| is_picked(name, wanted));
            section.claims.retain(|_, _| CLAIM_TABLES.iter().any(|name| is_picked(name, wanted)));
        }
        self.sections.retain(|section| !section.items.is_empty() || !section.claims.is_empty());

        let everything = Filter::default();
        let mut uses: Vec<(&str, &Filter)> = Vec::new();
        for section in &self.sections {
            uses.extend(
                section
                    .items
                    .values()
                    .flat_map(|item| item.sources().zip([item.filter(), &everything])),
            );
            let checks = section.claims.values().flat_map(|claim| claim.all_checks());
            uses.extend(checks.flat_map(|check| {
                [(check.from.as_str(), &everything), (check.right_table(), &everything)]
            }));
        }
        let (shapes, mut kept) = (Shapes::of(&self.experiments)?, Vec::new());
        for experiment in &self.experiments {
            let (mut needs, mut is_used) =
                (Needs { contenders: [0].into(), ..Needs::default() }, false);
            for (_, filter) in uses.iter().filter(|(table, _)| {
                shapes.experiment_of(table).is_some_and(|source| source.name == experiment.name)
            }) {
                needs.add(experiment, filter)?;
                is_used = true;
            }
            if is_used {
                let mut narrowed = experiment.clone();
                narrowed.cases = picked(&experiment.cases, &needs.cases);
                narrowed.narrow_to(picked(experiment.contenders(), &needs.contenders).into())?;
                kept.push(narrowed);
            }
        }
        self.experiments = kept;
        Ok(())
    }
}

fn picked<T: Clone>(all: &[T], places: &IndexSet<usize>) -> Vec<T> {
    all.iter()
        .enumerate()
        .filter(|(at, _)| places.contains(at))
        .map(|(_, item)| item.clone())
        .collect()
}
