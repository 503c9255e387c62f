use linkcast_tables::{Contest, Measure, csv};
use serde::{Deserialize, Serialize};

use crate::{Legend, Plot};

/// Everything but the tables that is needed to draw a folder's figures and pages. It is stored, so
/// a field that is added needs a default.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    /// The version of this format; see [`Report::FORMAT`].
    pub format: u32,
    /// The heading.
    pub title: String,
    /// A warning stamped on every figure and page, such as that the data is synthetic.
    pub notice: Option<String>,
    /// The paragraphs that it opens with.
    #[serde(default)]
    pub summary: Vec<String>,
    /// What a reader should know of how this run differed from its specs.
    #[serde(default)]
    pub notes: Vec<String>,
    /// One per spec.
    pub sections: Vec<Section>,
    /// Names and colours.
    pub legend: Legend,
    /// The measures of its tables.
    #[serde(default)]
    pub measures: Vec<Measure>,
    /// The data sets.
    pub credits: Vec<Credit>,
    /// How the results were made.
    pub provenance: Vec<Fact>,
}

/// The tables and figures of one spec.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Section {
    /// The heading.
    pub title: String,
    /// The paragraphs below it.
    pub description: String,
    /// In order of appearance.
    pub items: Vec<Item>,
    /// Whether it goes to the very end of the pages.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_appendix: bool,
}

/// A table, or a figure with the table behind it. The table is stored as `tables/NAME.csv`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Item {
    /// The stem of its files.
    pub name: String,
    /// The heading.
    pub title: String,
    /// What it shows.
    pub caption: String,
    /// How it is drawn, if it is a figure.
    pub plot: Option<Plot>,
    /// The columns that hold text, however it is spelled.
    #[serde(default = "name_columns")]
    pub text_columns: Vec<String>,
    /// Which cells of a table compete for being the best.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub contests: Vec<Contest>,
    /// A warning in place of the report's, where this item comes from another run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub notice: Option<String>,
}

fn name_columns() -> Vec<String> {
    csv::NAME_COLUMNS.map(String::from).into()
}

/// The origin of one data set.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Credit {
    /// Its name.
    pub name: String,
    /// Whom to cite, or where it came from.
    pub source: String,
    /// Its publisher's site, if it has one.
    #[serde(default)]
    pub site: String,
    /// Its licence, if known.
    pub licence: String,
    /// The digest of its contacts.
    pub digest: String,
}

/// One line of the provenance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    /// What it is about.
    pub name: String,
    /// What that was.
    pub value: String,
}

impl Report {
    /// The current version of the stored format.
    pub const FORMAT: u32 = 1;

    /// Every table and figure.
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.sections.iter().flat_map(|section| &section.items)
    }
}
