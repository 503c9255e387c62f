//! The tables and figures of a spec, and the check that they ask only for what the results will hold.

use anyhow::{Result, bail};
use indexmap::IndexMap;
use linkcast_figures::{Kind as PlotKind, Plot, Scale};

use super::{Experiment, Section};
use crate::results::{self, ResultTable};
use crate::spec::{Filter, Kind, Place, Spec, TableSpec, Test};

#[derive(Debug, PartialEq)]
pub struct PlannedItem {
    pub title: String,
    pub caption: String,
    pub content: Content,
}

#[derive(Debug, PartialEq)]
pub enum Content {
    Table(TableSpec),
    Figure { from: String, filter: Filter, plot: Plot },
}

impl PlannedItem {
    /// The result tables that it is made from.
    pub fn sources(&self) -> impl Iterator<Item = &str> {
        let (from, with) = match &self.content {
            Content::Table(table) => (&table.from, table.with.as_deref()),
            Content::Figure { from, .. } => (from, None),
        };
        [from.as_str()].into_iter().chain(with)
    }

    pub fn place<'a>(&self, root: &Place<'a>, name: &str) -> Place<'a> {
        root.at(if matches!(self.content, Content::Table(_)) { "tables" } else { "figures" })
            .at(name)
    }
}

pub fn read(spec: &Spec, root: &Place<'_>) -> Result<Vec<(String, PlannedItem)>> {
    let item = |name: &String, title: &str, caption: &str, content| {
        let title = if title.is_empty() { name.clone() } else { title.into() };
        (name.clone(), PlannedItem { title, caption: caption.into(), content })
    };
    let tables = spec.tables.iter().map(|(name, table)| {
        Ok(item(name, &table.title, &table.caption, Content::Table(table.clone())))
    });
    let figures = spec.figures.iter().map(|(name, figure)| {
        let place = root.at("figures").at(name);
        let plot: Plot = place.parse_keys(figure.plot.clone())?;
        if plot.x.is_empty() || plot.y.is_empty() {
            bail!(place.error("a figure needs the columns `x` and `y`"));
        }
        let content =
            Content::Figure { from: figure.from.clone(), filter: figure.filter.clone(), plot };
        Ok(item(name, &figure.title, &figure.caption, content))
    });
    tables.chain(figures).collect()
}

/// The table and figure of an experiment that the spec does not show itself.
pub fn defaults(name: &str, experiment: &Experiment) -> Vec<(String, PlannedItem)> {
    let values = |key: &str| {
        let cells = experiment.jobs.iter().flat_map(|job| job.cells()).filter(|cell| cell.0 == key);
        cells.map(|cell| (cell.1.to_string(), cell.1.number())).collect::<IndexMap<_, _>>()
    };
    let swept = experiment
        .keys
        .iter()
        .rev()
        .find(|key| !["dataset", "model"].contains(&key.as_str()) && values(key).len() > 1);
    let plot = |kind, x: &str, y: &[&str]| Plot {
        kind,
        x: x.into(),
        y: y.iter().map(|&y| y.into()).collect(),
        ..Plot::default()
    };
    let measures: &[&str] =
        if experiment.kind == Kind::LongTerm { &["recall", "weighted_recall"] } else { &["aupr"] };
    let numbers: Option<Vec<f64>> = swept.and_then(|key| values(key).into_values().collect());
    let plot = match (experiment.kind, swept, numbers) {
        (Kind::Describe, ..) => None,
        (Kind::Ego, ..) => {
            Some(Plot { series: Some("link".into()), ..plot(PlotKind::Network, "x", &["y"]) })
        }
        (Kind::Memory, ..) => Some(Plot {
            x_scale: Scale::Log,
            ..plot(PlotKind::Lines, "lag", &["autocorrelation", "jaccard"])
        }),
        (_, Some(key), Some(numbers)) => {
            let (low, high) =
                numbers.iter().fold((f64::MAX, f64::MIN), |(l, h), &n| (l.min(n), h.max(n)));
            let x_scale = if low > 0.0 && high >= 30.0 * low { Scale::Log } else { Scale::Linear };
            Some(Plot { x_scale, ..plot(PlotKind::Lines, key, measures) })
        }
        (_, swept, _) => {
            Some(plot(PlotKind::Bars, swept.map_or("dataset", String::as_str), measures))
        }
    };
    let item = |content| PlannedItem { title: name.into(), caption: String::new(), content };
    let table = (
        name.to_owned(),
        item(Content::Table(TableSpec { from: name.into(), ..TableSpec::default() })),
    );
    let figure = plot.map(|plot| {
        (
            format!("{name}_figure"),
            item(Content::Figure { from: name.into(), filter: Filter::default(), plot }),
        )
    });
    figure.into_iter().chain([table]).collect()
}

/// The columns that one table, figure or check may use.
struct Available<'a> {
    columns: Vec<String>,
    experiment: &'a Experiment,
}

impl Available<'_> {
    fn need(&self, column: &str, place: &Place<'_>) -> Result<()> {
        if !self.columns.iter().any(|own| own == column) {
            bail!(place.error(format!(
                "there is no column `{column}`; the columns are {}",
                self.columns.join(", ")
            )));
        }
        Ok(())
    }

    fn need_filter(&self, filter: &Filter, place: &Place<'_>) -> Result<()> {
        filter.0.keys().try_for_each(|column| self.need(column, &place.at(column)))?;
        let cells = self
            .experiment
            .jobs
            .iter()
            .flat_map(|job| &job.predictor)
            .map(|predictor| predictor.cells[0].1.to_string());
        let models: indexmap::IndexSet<String> = cells.chain([results::REAL.into()]).collect();
        let named = filter.0.get("model").map_or(&[][..], |condition| condition.named());
        let place = place.at("model");
        match named.iter().find(|model| !models.contains(&model.to_string())) {
            Some(model) if !place.has_overrides() => {
                bail!(place.error(format!("the experiment has no model `{model}`")))
            }
            _ => Ok(()),
        }
    }
}

/// Refuses references to result tables, columns and models that will not exist.
pub fn check(
    section: &Section,
    shapes: &IndexMap<String, ResultTable>,
    experiments: &IndexMap<String, Experiment>,
    root: &Place<'_>,
) -> Result<()> {
    let available = |from: &str, place: &Place<'_>| match shapes.get(from) {
        Some(shape) => Ok(Available {
            columns: shape.table.columns().to_vec(),
            experiment: &experiments[&shape.experiment],
        }),
        None => Err(place.error(format!(
            "there is no result table `{from}`; there are {}",
            shapes.keys().cloned().collect::<Vec<_>>().join(", ")
        ))),
    };
    for (name, item) in &section.items {
        let place = item.place(root, name);
        if experiments.contains_key(name) || crate::claims::TABLES.contains(&name.as_str()) {
            bail!(place.error(
                "an experiment or the claims already write a table of this name; choose another"
            ));
        }
        match &item.content {
            Content::Figure { from, filter, plot } => {
                let own = available(from, &place.at("from"))?;
                own.need_filter(filter, &place.at("where"))?;
                let axes = plot.y.iter().map(|y| ("y", y.as_str())).chain([("x", plot.x.as_str())]);
                axes.chain(plot.groupings())
                    .try_for_each(|(key, column)| own.need(column, &place.at(key)))?;
            }
            Content::Table(table) => {
                let mut own = available(&table.from, &place.at("from"))?;
                own.need_filter(&table.filter, &place.at("where"))?;
                if let Some(other) = &table.with {
                    own.columns.extend(available(other, &place.at("with"))?.columns);
                }
                own.columns.extend(table.published.iter().flat_map(|row| row.keys().cloned()));
                table
                    .columns
                    .iter()
                    .try_for_each(|column| own.need(column, &place.at("columns")))?;
                table.sort.iter().try_for_each(|column| own.need(column, &place.at("sort")))?;
                table.across.iter().try_for_each(|column| own.need(column, &place.at("across")))?;
                table
                    .mean_over
                    .iter()
                    .try_for_each(|column| own.need(column, &place.at("mean_over")))?;
            }
        }
    }
    for (name, claim) in &section.claims {
        if claim.checks.is_empty() {
            bail!(root.at("claims").at(name).error("a claim needs at least one check"));
        }
        for (at, check) in claim.checks.iter().enumerate() {
            let place = root.at("claims").at(name).at("checks").at(at);
            let b_from = check.b_from.as_ref().unwrap_or(&check.from);
            let sides = [
                (&check.from, &check.value, &check.a, "a"),
                (b_from, check.b_value.as_ref().unwrap_or(&check.value), &check.b, "b"),
            ];
            for (from, value, filter, side) in sides {
                let own = available(from, &place.at("from"))?;
                own.need(value, &place.at("value"))?;
                if check.test == Test::Beats {
                    own.need(&format!("{value}_low"), &place.at("value")).map_err(|_| {
                        place.error(format!(
                            "`beats` needs a value with an interval, which `{value}` lacks"
                        ))
                    })?;
                }
                own.need_filter(filter, &place.at(side))?;
                own.need_filter(&check.filter, &place.at("where"))?;
                check.per.iter().try_for_each(|column| own.need(column, &place.at("per")))?;
            }
        }
    }
    Ok(())
}
