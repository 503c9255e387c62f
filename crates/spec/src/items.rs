//! The tables and figures of a spec.

use anyhow::Result;
use indexmap::{IndexMap, IndexSet};
use linkcast_engine::{Experiment, UsualFigure};
use linkcast_figures::{Plot, Scale, kinds};
use linkcast_tables::{Filter, Measure, View};

use crate::Claim;
use crate::document::{FigureSpec, Spec, TableSpec};
use crate::origin::Place;

/// A sweep whose largest value is this many times its smallest gets a logarithmic axis.
const WIDE_SWEEP: f64 = 30.0;

/// What one spec adds to the report.
#[derive(Clone, Debug)]
pub struct Section {
    /// The heading.
    pub title: String,
    /// The text below it.
    pub description: String,
    /// By the stem of their files.
    pub items: IndexMap<String, PlannedItem>,
    /// By name.
    pub claims: IndexMap<String, Claim>,
}

/// A table or a figure that has yet to be made.
#[derive(Clone, Debug, PartialEq)]
pub struct PlannedItem {
    /// The heading.
    pub title: String,
    /// What it shows.
    pub caption: String,
    /// The result table that it is cut from.
    pub from: String,
    /// How.
    pub content: Content,
}

/// How an item is cut from its result table.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// As a table.
    Table {
        /// Its rows, columns and shape.
        view: View,
        /// Another result table to join.
        with: Option<String>,
    },
    /// As a figure.
    Figure {
        /// Its rows.
        filter: Filter,
        /// How they are drawn.
        plot: Plot,
    },
}

impl PlannedItem {
    /// The result tables that it is made from.
    pub fn sources(&self) -> impl Iterator<Item = &str> {
        let with =
            if let Content::Table { with, .. } = &self.content { with.as_deref() } else { None };
        [self.from.as_str()].into_iter().chain(with)
    }

    /// The rows that it takes of `from`.
    pub(crate) fn filter(&self) -> &Filter {
        match &self.content {
            Content::Table { view, .. } => &view.filter,
            Content::Figure { filter, .. } => filter,
        }
    }

    pub(crate) fn place(&self, root: &Place, name: &str) -> Place {
        root.at(if matches!(self.content, Content::Table { .. }) { "tables" } else { "figures" })
            .at(name)
    }
}

pub(crate) fn read(spec: &Spec, root: &Place) -> Result<Vec<(String, PlannedItem)>> {
    let item = |name: &String, title: &str, caption: &str, from: &str, content| {
        let title = if title.is_empty() { name } else { title };
        (
            name.clone(),
            PlannedItem {
                title: title.into(),
                caption: caption.into(),
                from: from.into(),
                content,
            },
        )
    };
    let tables = spec.tables.iter().map(|(name, table)| {
        let view = root.at("tables").at(name).parse_part::<_, TableSpec>(&table.view)?;
        Ok(item(
            name,
            &table.title,
            &table.caption,
            &table.from,
            Content::Table { view, with: table.with.clone() },
        ))
    });
    let figures = spec.figures.iter().map(|(name, figure)| {
        let place = root.at("figures").at(name);
        let plot = place.parse_part::<Plot, FigureSpec>(&figure.plot)?;
        plot.check().map_err(|cause| place.error(cause))?;
        Ok(item(
            name,
            &figure.title,
            &figure.caption,
            &figure.from,
            Content::Figure { filter: figure.filter.clone(), plot },
        ))
    });
    tables.chain(figures).collect()
}

/// The figure, if it has one, and the table of an experiment that the specs do not show themselves.
pub(crate) fn usual(experiment: &Experiment) -> (Option<PlannedItem>, PlannedItem) {
    let name = &experiment.name;
    let item = |content| PlannedItem {
        title: name.clone(),
        caption: String::new(),
        from: name.clone(),
        content,
    };
    let figure = usual_plot(experiment)
        .map(|plot| item(Content::Figure { filter: Filter::default(), plot }));
    (figure, item(Content::Table { view: View::default(), with: None }))
}

fn usual_plot(experiment: &Experiment) -> Option<Plot> {
    let plot = |kind, x: &str, measures: &[&Measure]| Plot {
        kind,
        x: x.into(),
        y: measures.iter().map(|measure| measure.name.to_string()).collect(),
        ..Plot::default()
    };
    let measures = match experiment.kind().figure {
        UsualFigure::None => return None,
        UsualFigure::Network => {
            return Some(Plot {
                y: vec!["y".into()],
                series: Some("link".into()),
                ..plot(kinds::NETWORK, "x", &[])
            });
        }
        UsualFigure::Curves { x, y } => {
            return Some(Plot { x_scale: Scale::Log, ..plot(kinds::LINES, x, y) });
        }
        UsualFigure::Comparison(measures) => measures,
    };
    let of_cases = experiment.cases.iter().flat_map(|case| &case.keys[1..]);
    let mut values = IndexMap::<&str, IndexSet<String>>::new();
    for key in
        of_cases.chain(experiment.contenders().iter().flat_map(|contender| &contender.parameters))
    {
        values.entry(&key.name).or_default().insert(key.value.to_string());
    }
    let Some((swept, values)) = values.iter().rfind(|(_, values)| values.len() > 1) else {
        return Some(plot(kinds::BARS, "dataset", measures));
    };
    let Ok(numbers) = values.iter().map(|value| value.parse()).collect::<Result<Vec<f64>, _>>()
    else {
        return Some(plot(kinds::BARS, swept, measures));
    };
    let (low, high) = numbers
        .iter()
        .fold((f64::MAX, f64::MIN), |(low, high), &number| (low.min(number), high.max(number)));
    let x_scale = if low > 0.0 && high >= WIDE_SWEEP * low { Scale::Log } else { Scale::Linear };
    Some(Plot { x_scale, ..plot(kinds::LINES, swept, measures) })
}
