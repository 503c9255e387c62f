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
    /// The file to take from an archive.
    pub member: Option<String>,
}

/// The order of day and month.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DateOrder {
    /// Day first.
    Dmy,
    /// Month first.
    Mdy,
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
