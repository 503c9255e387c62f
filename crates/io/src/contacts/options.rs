use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How to read a file, where its content does not say. The names are those of the flags.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadOptions {
    /// Roles by position (`i,j,_,t`), header names in the order time, i, j, or `role=name` pairs.
    pub columns: Option<String>,
    /// Conditions that a row must meet, such as `rssi > -80`.
    #[serde(default, rename = "where", skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("type" = ["string", "array"]))]
    pub conditions: Vec<String>,
    /// The unit of numeric times, such as `ms`. Seconds by default.
    pub time_unit: Option<String>,
    /// The order of day and month in dates such as 01/02/2024.
    pub date_order: Option<DateOrder>,
    /// The decimal mark in times such as 1,020.
    pub decimal: Option<DecimalMark>,
    /// The encoding of text that is neither UTF-8 nor marked by a BOM, such as `windows-1252`.
    pub encoding: Option<String>,
    /// What separates the fields: a punctuation mark, `tab` or `blank`.
    pub delimiter: Option<String>,
    /// Whether an interval's end is its last moment in contact, and not the first one apart.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub closed_ends: bool,
    /// The two columns with the groups of i and of j, such as `status_i,status_j` or `$4,$5`.
    pub groups: Option<String>,
    /// A file with an id and its group on each line, relative to the spec.
    pub groups_file: Option<std::path::PathBuf>,
    /// The file to take from an archive.
    pub member: Option<String>,
}

impl ReadOptions {
    /// With groups from the file of this name or, if there is none, from the columns that it lists.
    pub fn with_groups(self, given: Option<&str>) -> Self {
        match given {
            Some(path) if std::path::Path::new(path).is_file() => {
                Self { groups_file: Some(path.into()), ..self }
            }
            columns => Self { groups: columns.map(String::from), ..self },
        }
    }
}

/// The order of day and month.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DateOrder {
    /// Day first.
    Dmy,
    /// Month first.
    Mdy,
    /// A year of two digits first.
    Ymd,
}

/// The mark between a number's whole part and its decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DecimalMark {
    /// 1,020.5
    Point,
    /// 1.020,5
    Comma,
}
