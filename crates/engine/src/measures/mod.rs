//! The measures of a ranking one step ahead: one module each, and the list of them.

mod aupr;
mod auroc;
mod mrr;
mod precision_at_k;
mod ranking;

use std::borrow::Cow;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer};

pub use aupr::AUPR;
pub use ranking::RankingMeasure;
pub(crate) use ranking::Target;

/// Every short-term measure.
pub const MEASURES: &[RankingMeasure] =
    &[aupr::AUPR, auroc::AUROC, mrr::MRR, precision_at_k::PRECISION_AT_K];

fn names() -> Vec<&'static str> {
    MEASURES.iter().map(|each| &*each.measure.name).collect()
}

impl FromStr for RankingMeasure {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = MEASURES.iter().copied().find(|each| each.measure.name == name);
        found.ok_or_else(|| {
            format!("there is no measure `{name}`; the measures are {}", names().join(", "))
        })
    }
}

impl<'de> Deserialize<'de> for RankingMeasure {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        String::deserialize(input)?.parse().map_err(serde::de::Error::custom)
    }
}

impl JsonSchema for RankingMeasure {
    fn schema_name() -> Cow<'static, str> {
        "Measure".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "enum": names() })
    }
}
