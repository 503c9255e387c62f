use anyhow::Result;
use linkcast_figures::Scale;
use linkcast_io::Value;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Json, Place};
use crate::MAX_TASKS;

/// Evenly spaced numbers, both ends included. They are rounded to six digits.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Range {
    /// The first value.
    from: f64,
    /// The last value.
    to: f64,
    /// The number of values.
    count: usize,
    /// Equal differences or equal ratios.
    #[serde(default)]
    scale: Scale,
}

/// The values that one key takes: a single one, a list or a range.
#[derive(Clone)]
pub struct Sweep<'a> {
    pub key: String,
    pub values: Vec<Value>,
    /// Whether it was given as a list or range, even of one.
    pub is_swept: bool,
    pub place: Place<'a>,
}

impl<'a> Sweep<'a> {
    /// Reads the value of `key` in the table at `place`.
    pub fn read(key: &str, value: &Json, place: &Place<'a>) -> Result<Self> {
        let place = place.at(key);
        let values: Vec<Value> = match value {
            Json::Array(_) => place.parse(value)?,
            Json::Object(_) => {
                place.parse::<Range>(value)?.values().map_err(|cause| place.error(cause))?
            }
            _ => vec![place.parse(value)?],
        };
        if values.is_empty() || values.contains(&Value::Missing) {
            return Err(
                place.error(format!("`{key}` needs at least one value, and each must be finite"))
            );
        }
        let mut seen = std::collections::HashSet::new();
        let values = values.into_iter().filter(|value| seen.insert(value.to_string())).collect();
        Ok(Self { key: key.into(), values, is_swept: value.is_array() || value.is_object(), place })
    }
}

impl Range {
    fn values(&self) -> Result<Vec<Value>, String> {
        let Self { from, to, count, scale } = *self;
        if count > MAX_TASKS {
            return Err(format!(
                "a range of {count} values makes at least {count} tasks, more than the limit of {MAX_TASKS}"
            ));
        }
        if scale == Scale::Log && from.min(to) <= 0.0 {
            return Err("a log range needs `from` and `to` above 0".into());
        }
        let value = |at: usize| {
            let share = at as f64 / (count - 1).max(1) as f64;
            let exact = if scale == Scale::Log {
                from * (to / from).powf(share)
            } else {
                from + (to - from) * share
            };
            let rounded = Value::from(exact).rounded(6);
            rounded.to_string().parse().map_or(rounded, Value::Integer)
        };
        Ok((0..count).map(value).collect())
    }
}

/// Every choice of one value per sweep; the last sweep changes fastest.
pub fn combinations(sweeps: &[Sweep<'_>]) -> Vec<Vec<(String, Value)>> {
    sweeps.iter().fold(vec![Vec::new()], |points, sweep| {
        let extended = |point: &Vec<_>, value: &Value| {
            [&point[..], &[(sweep.key.clone(), value.clone())]].concat()
        };
        points
            .iter()
            .flat_map(|point| sweep.values.iter().map(move |value| extended(point, value)))
            .collect()
    })
}
