//! One module per kind of plot, and the list of them.

mod bars;
mod heatmap;
mod lines;
mod network;
mod points;

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use bars::BARS;
pub use lines::LINES;
pub use network::NETWORK;

use crate::Kind;

/// Every kind of plot. The first is the default.
pub const KINDS: &[Kind] =
    &[lines::LINES, points::POINTS, bars::BARS, heatmap::HEATMAP, network::NETWORK];

fn names() -> Vec<&'static str> {
    KINDS.iter().map(|kind| kind.name).collect()
}

impl Default for Kind {
    fn default() -> Self {
        KINDS[0]
    }
}

impl Serialize for Kind {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(self.name)
    }
}

impl<'de> Deserialize<'de> for Kind {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let name = String::deserialize(input)?;
        KINDS.iter().copied().find(|kind| kind.name == name).ok_or_else(|| {
            serde::de::Error::custom(format!(
                "there is no plot `{name}`; the kinds are {}",
                names().join(", ")
            ))
        })
    }
}

impl JsonSchema for Kind {
    fn schema_name() -> Cow<'static, str> {
        "PlotKind".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "enum": names() })
    }
}
