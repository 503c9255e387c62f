use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::kind::Axes;
use crate::{Kind, Scale};

/// How a table is drawn. Columns named `Y_low` and `Y_high` become error bars or bands for `Y`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Plot {
    /// The kind of plot.
    pub kind: Kind,
    /// The column along the horizontal axis.
    pub x: String,
    /// The column along the vertical axis; several give one panel each.
    #[serde(deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany")]
    pub y: Vec<String>,
    /// The column that a heat map's colours show.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// The column that colours tell apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub series: Option<String>,
    /// The column that dashes, open markers or lighter bars tell apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub style: Option<String>,
    /// The column that gives one panel per value; two give the rows and columns of a grid.
    #[serde(deserialize_with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "OneOrMany")]
    pub panels: Vec<String>,
    /// A key to average over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_over: Option<String>,
    /// The scale of the horizontal axis.
    pub x_scale: Scale,
    /// The scale of the vertical axis.
    pub y_scale: Scale,
    /// Whether each panel gets axes of its own, where they would share them.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub free_scales: bool,
    /// Whether to leave out error bars and bands, where they would hide the curves.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hide_ranges: bool,
    /// A stretch of the horizontal axis to shade.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mark_x: Option<[f64; 2]>,
    /// A curve to compare with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<Reference>,
    /// The width of the figure, in millimetres.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width_mm: Option<f64>,
    /// The size of its text, in points.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub font_pt: Option<f64>,
    /// The number of panels side by side.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub panel_columns: Option<usize>,
    /// The ends of the horizontal axis.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub x_limits: Option<[f64; 2]>,
    /// The ends of the vertical axis, or of a heat map's colours.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub y_limits: Option<[f64; 2]>,
}

/// A curve that needs no data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Reference {
    /// exp(-x): the rescaled inter-event density of a process without memory.
    Memoryless,
}

impl Reference {
    pub(crate) fn at(self, x: f64) -> f64 {
        match self {
            Self::Memoryless => (-x).exp(),
        }
    }

    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Memoryless => "Memoryless",
        }
    }
}

/// The size and the limits of all figures of a run, in place of each one's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Look {
    /// As in a [`Plot`].
    pub width_mm: Option<f64>,
    /// As in a [`Plot`].
    pub font_pt: Option<f64>,
    /// As in a [`Plot`].
    pub panel_columns: Option<usize>,
    /// As in a [`Plot`].
    pub x_limits: Option<[f64; 2]>,
    /// As in a [`Plot`].
    pub y_limits: Option<[f64; 2]>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

/// Reads a list of strings, or a single string as a list of one.
pub fn one_or_many<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    Ok(match OneOrMany::deserialize(input)? {
        OneOrMany::One(name) => vec![name],
        OneOrMany::Many(names) => names,
    })
}

impl Plot {
    /// The same plot with whatever the look gives.
    pub fn with(&self, look: &Look) -> Self {
        Self {
            width_mm: look.width_mm.or(self.width_mm),
            font_pt: look.font_pt.or(self.font_pt),
            panel_columns: look.panel_columns.or(self.panel_columns),
            x_limits: look.x_limits.or(self.x_limits),
            y_limits: look.y_limits.or(self.y_limits),
            ..self.clone()
        }
    }

    /// Every column that it names, with the key that names it.
    pub fn columns(&self) -> Vec<(&'static str, &str)> {
        let lists = [
            ("panels", &self.panels[..]),
            ("series", self.series.as_slice()),
            ("style", self.style.as_slice()),
        ];
        let axes = [
            ("x", std::slice::from_ref(&self.x)),
            ("y", &self.y[..]),
            ("value", self.value.as_slice()),
        ];
        let all = lists.into_iter().chain(axes);
        all.flat_map(|(key, columns)| columns.iter().map(move |column| (key, column.as_str())))
            .collect()
    }

    /// Refuses what cannot be drawn, and what this kind of plot would ignore.
    pub fn check(&self) -> Result<()> {
        ensure!(!self.x.is_empty() && !self.y.is_empty(), "a figure needs the columns `x` and `y`");
        if self.kind.axes == Axes::Cells {
            ensure!(
                self.value.is_some() && self.y.len() == 1,
                "a heat map needs one `y`, and a `value` for its colours"
            );
            ensure!(
                self.series.is_none() && self.style.is_none(),
                "a heat map has no `series` or `style`; use `panels`"
            );
        } else {
            ensure!(self.value.is_none(), "only a heat map has a `value`");
        }
        let has_number_line = self.kind.axes == Axes::Numbers;
        ensure!(
            has_number_line || (self.mark_x.is_none() && self.reference.is_none()),
            "only lines and points take `mark_x` or `reference`"
        );
        let within =
            |value: Option<f64>, low, high| value.is_none_or(|value| (low..=high).contains(&value));
        ensure!(within(self.width_mm, 30.0, 1000.0), "`width_mm` must be from 30 to 1000");
        ensure!(within(self.font_pt, 3.0, 40.0), "`font_pt` must be from 3 to 40");
        ensure!(self.panel_columns != Some(0), "`panel_columns` must be at least 1");
        let stretches = [
            ("x_limits", self.x_limits, self.x_scale),
            ("y_limits", self.y_limits, self.y_scale),
            ("mark_x", self.mark_x, self.x_scale),
        ];
        for (key, ends, scale) in stretches {
            let Some([low, high]) = ends else { continue };
            ensure!(
                low < high && (high - low).is_finite(),
                "`{key}` needs a lower and then a higher number"
            );
            ensure!(
                scale == Scale::Linear || low > 0.0,
                "`{key}` must lie above 0 on a logarithmic axis"
            );
        }
        Ok(())
    }
}
