use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// What one column of results is. Tables, figures, the terminal, the report's glossary and Python
/// all read this declaration.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measure {
    /// The column's name.
    pub name: Cow<'static, str>,
    /// Its name in figures and pages.
    pub label: Cow<'static, str>,
    /// Its definition, in a sentence.
    pub meaning: Cow<'static, str>,
    /// Which way is better, if either is.
    pub better: Option<Better>,
    /// Whether the columns of [`bounds_of`] come with it.
    pub has_interval: bool,
    /// How it is averaged over rows.
    pub mean: Mean,
    /// For a gain or a ratio, the value that the baseline itself has.
    pub neutral: Option<f64>,
}

/// A direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Better {
    /// As for recall.
    Higher,
    /// As for an error.
    Lower,
}

/// A kind of mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mean {
    /// For most measures.
    Arithmetic,
    /// For ratios.
    Geometric,
    /// For counts, which are added up instead.
    Sum,
}

/// The number of blocks behind a row's estimates.
pub static BLOCKS: Measure = Measure::new(
    "blocks",
    "Blocks",
    "The number of consecutive stretches of the data that were resampled for the range in brackets.",
);

/// The [`RangeKind`](crate::RangeKind) of a row's estimates.
pub static RANGE: Measure = Measure::new(
    "range",
    "Range",
    "What the brackets hold: a 95% block bootstrap interval, the spread from the lowest block to the highest, or a 95% t interval across data sets.",
);

/// The columns with the lower and upper end of a column's range.
pub fn bounds_of(column: &str) -> [String; 2] {
    [format!("{column}_low"), format!("{column}_high")]
}

impl Measure {
    /// A measure without a direction or an interval.
    pub const fn new(name: &'static str, label: &'static str, meaning: &'static str) -> Self {
        Self {
            name: Cow::Borrowed(name),
            label: Cow::Borrowed(label),
            meaning: Cow::Borrowed(meaning),
            better: None,
            has_interval: false,
            mean: Mean::Arithmetic,
            neutral: None,
        }
    }

    /// The same, where more is better.
    pub const fn higher_is_better(mut self) -> Self {
        self.better = Some(Better::Higher);
        self
    }

    /// The same, where less is better.
    pub const fn lower_is_better(mut self) -> Self {
        self.better = Some(Better::Lower);
        self
    }

    /// The same, where rows are added up and not averaged.
    pub const fn summed(mut self) -> Self {
        self.mean = Mean::Sum;
        self
    }

    /// The same, with a range.
    pub const fn with_interval(mut self) -> Self {
        self.has_interval = true;
        self
    }

    /// Its paired difference from the baseline's.
    pub fn gain(&self) -> Self {
        let Self { name, label, .. } = self;
        Self {
            name: format!("{name}_gain").into(),
            label: format!("{label} gain").into(),
            meaning: format!(
                "{label} minus that of the baseline, the first model, on the same steps."
            )
            .into(),
            neutral: Some(0.0),
            ..self.clone()
        }
    }

    /// Its ratio to the baseline's.
    pub fn ratio(&self) -> Self {
        let Self { name, label, .. } = self;
        Self {
            name: format!("{name}_ratio").into(),
            label: format!("{label}, times baseline").into(),
            meaning: format!("{label} divided by that of the baseline, the first model.").into(),
            better: self.better,
            has_interval: false,
            mean: Mean::Geometric,
            neutral: Some(1.0),
        }
    }

    /// Its column, and those of its range.
    pub fn columns(&self) -> Vec<String> {
        let bounds = bounds_of(&self.name).into_iter().filter(|_| self.has_interval);
        [self.name.to_string()].into_iter().chain(bounds).collect()
    }
}
