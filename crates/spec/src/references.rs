//! Refuses references to result tables, columns and models that will not exist.

use anyhow::{Result, bail, ensure};
use indexmap::IndexMap;
use linkcast_engine::Experiment;
use linkcast_engine::kinds::REAL;
use linkcast_tables::{Filter, ResultTable, bounds_of, frame};

use crate::origin::Place;
use crate::{CLAIM_TABLES, Check, Content, PlannedItem, Section, Test};

/// The result tables that experiments will give.
pub struct Shapes<'a>(IndexMap<String, Shape<'a>>);

#[derive(Clone)]
struct Shape<'a> {
    columns: Vec<String>,
    experiment: &'a Experiment,
}

impl Shape<'_> {
    fn need(&self, column: &str, place: &Place) -> Result<()> {
        if !self.columns.iter().any(|known| known == column) {
            bail!(place.error(format!(
                "there is no column `{column}`; the columns are {}",
                self.columns.join(", ")
            )));
        }
        Ok(())
    }

    fn need_filter(&self, filter: &Filter, place: &Place) -> Result<()> {
        filter.0.keys().try_for_each(|column| self.need(column, &place.at(column)))?;
        let is_known = |model: &String| {
            model == REAL
                || self.experiment.contenders().iter().any(|contender| contender.label == *model)
        };
        let mut named = filter
            .0
            .get("model")
            .into_iter()
            .flat_map(|condition| condition.named())
            .map(ToString::to_string);
        match named.find(|model| !is_known(model)) {
            // `--set models=...` may leave some of a figure's models out.
            Some(model) if !place.has_changes() => {
                bail!(place.at("model").error(format!("the experiment has no model `{model}`")))
            }
            _ => Ok(()),
        }
    }
}

impl<'a> Shapes<'a> {
    pub fn of(experiments: &'a [Experiment]) -> Result<Self> {
        let mut shapes = IndexMap::new();
        for experiment in experiments {
            for layout in experiment.layouts() {
                let name = format!("{}{}", experiment.name, layout.suffix);
                let shape = Shape {
                    columns: frame::names(&experiment.empty_table(&layout).finish()?.frame),
                    experiment,
                };
                let is_free = !CLAIM_TABLES.contains(&name.as_str())
                    && shapes.insert(name.clone(), shape).is_none();
                ensure!(
                    is_free,
                    "the name `{name}` is taken by another result table; rename that experiment"
                );
            }
        }
        Ok(Self(shapes))
    }

    /// The experiment that gives a result table.
    pub fn experiment_of(&self, table: &str) -> Option<&'a Experiment> {
        self.0.get(table).map(|shape| shape.experiment)
    }

    fn named(&self, name: &str, place: &Place) -> Result<&Shape<'a>> {
        self.0.get(name).ok_or_else(|| {
            let known: Vec<_> = self.0.keys().map(String::as_str).collect();
            place
                .error(format!("there is no result table `{name}`; there are {}", known.join(", ")))
        })
    }

    pub fn check(&self, section: &Section, root: &Place) -> Result<()> {
        for (name, item) in &section.items {
            let place = item.place(root, name);
            if self.experiment_of(name).is_some_and(|experiment| experiment.name == *name)
                || CLAIM_TABLES.contains(&name.as_str())
            {
                bail!(place.error(
                    "an experiment or the claims already write a table of this name; choose another"
                ));
            }
            self.check_item(item, &place)?;
        }
        for (name, claim) in &section.claims {
            let place = root.at("claims").at(name);
            let aside = claim.aside.iter().map(|aside| (&aside.checks, place.at("aside")));
            for (checks, place) in [(&claim.checks, place.clone())].into_iter().chain(aside) {
                if checks.is_empty() {
                    bail!(place.error("a claim needs at least one check"));
                }
                checks.iter().enumerate().try_for_each(|(at, check)| {
                    self.check_comparison(check, &place.at("checks").at(at))
                })?;
            }
        }
        Ok(())
    }

    fn check_item(&self, item: &PlannedItem, place: &Place) -> Result<()> {
        let mut shape = self.named(&item.from, &place.at("from"))?.clone();
        shape.need_filter(item.filter(), &place.at("where"))?;
        let named = match &item.content {
            Content::Figure { plot, .. } => [
                plot.columns(),
                Vec::from_iter(plot.mean_over.as_deref().map(|key| ("mean_over", key))),
            ]
            .concat(),
            Content::Table { view, with } => {
                if let Some(other) = with {
                    shape.columns.extend_from_slice(&self.named(other, &place.at("with"))?.columns);
                }
                shape.columns.extend(view.published.iter().flat_map(|row| row.keys().cloned()));
                if view.leaderboard.is_some() {
                    if view.mean_over.is_some() || view.across.is_some() {
                        bail!(place.error("a leaderboard is a mean over the data sets with a row per model, so it takes no `mean_over` or `across`"));
                    }
                    shape.columns.extend(
                        ResultTable::leaderboard_measures().map(|measure| measure.name.to_string()),
                    );
                }
                let keys = [
                    ("leaderboard", view.leaderboard.as_slice()),
                    ("columns", &view.columns[..]),
                    ("sort", view.sort.as_slice()),
                    ("across", view.across.as_slice()),
                    ("mean_over", view.mean_over.as_slice()),
                ];
                keys.into_iter()
                    .flat_map(|(key, columns)| {
                        columns.iter().map(move |column| (key, column.as_str()))
                    })
                    .collect()
            }
        };
        let averaged =
            named.iter().find_map(|&(key, column)| (key == "mean_over").then_some(column));
        for &(key, column) in &named {
            shape.need(column, &place.at(key))?;
            if averaged == Some(column) && !["mean_over", "columns"].contains(&key) {
                bail!(place.at(key).error(format!(
                    "`{column}` is averaged away by `mean_over`, so `{key}` cannot use it"
                )));
            }
        }
        Ok(())
    }

    fn check_comparison(&self, check: &Check, place: &Place) -> Result<()> {
        let sides = [
            (check.from.as_str(), check.value.as_str(), &check.a, "a"),
            (check.right_table(), check.right_value(), &check.b, "b"),
        ];
        for (from, value, filter, side) in sides {
            let shape = self.named(from, &place.at("from"))?;
            shape.need(value, &place.at("value"))?;
            if check.test == Test::Beats && !shape.columns.contains(&bounds_of(value)[0]) {
                bail!(place.error(format!(
                    "`beats` needs a value with an interval, which `{value}` lacks"
                )));
            }
            shape.need_filter(filter, &place.at(side))?;
            shape.need_filter(&check.filter, &place.at("where"))?;
            check.mean_over.iter().try_for_each(|key| shape.need(key, &place.at("mean_over")))?;
            check.per.iter().try_for_each(|column| shape.need(column, &place.at("per")))?;
        }
        Ok(())
    }
}
