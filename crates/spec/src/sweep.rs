//! Keys that take several values.

use anyhow::{Result, bail};
use indexmap::IndexMap;
use linkcast_engine::Settings;
use linkcast_figures::Scale;
use linkcast_tables::Cell;
use schemars::JsonSchema;
use serde::Deserialize;
use toml::{Table, Value};

use crate::origin::Place;

/// Specs that would make more tasks than this are refused.
pub const MAX_TASKS: usize = 100_000;

/// Evenly spaced numbers, both ends included. They are rounded to six digits, or to as many as
/// keep their spacing.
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
#[derive(Clone, Debug)]
pub struct Sweep<T> {
    pub key: String,
    pub values: Vec<T>,
    /// Whether it was given as a list or range, even of one.
    pub is_swept: bool,
    pub place: Place,
}

/// Whether a key's value is a sweep.
pub fn is_sweep(key: &str, value: &Value) -> bool {
    (value.is_array() || value.is_table()) && !Settings::LISTS.contains(&key)
}

pub fn to_toml(cell: &Cell) -> Value {
    match cell {
        Cell::Flag(flag) => (*flag).into(),
        Cell::Integer(number) => (*number).into(),
        Cell::Number(number) => (*number).into(),
        other => other.to_string().into(),
    }
}

/// The value as a list, where a single item stands for a list of one.
pub fn listed(value: Value) -> Value {
    if value.is_array() { value } else { vec![value].into() }
}

impl Sweep<Cell> {
    /// Reads the value of `key` in the table at `place`.
    pub fn read(key: &str, value: &Value, place: &Place) -> Result<Self> {
        let place = place.at(key);
        let values: Vec<Cell> = match value {
            Value::Array(_) => place.parse(value)?,
            Value::Table(_) => {
                place.parse::<Range>(value)?.values().map_err(|cause| place.error(cause))?
            }
            _ => vec![place.parse(value)?],
        };
        let is_finite = |cell: &Cell| {
            !matches!(cell, Cell::Missing | Cell::Number(_))
                || cell.number().is_some_and(f64::is_finite)
        };
        if values.is_empty() || !values.iter().all(is_finite) {
            bail!(
                place.error(format!("`{key}` needs at least one value, and each must be finite"))
            );
        }
        let distinct: IndexMap<String, Cell> =
            values.into_iter().map(|value| (value.to_string(), value)).collect();
        Ok(Self {
            key: key.into(),
            values: distinct.into_values().collect(),
            is_swept: is_sweep(key, value),
            place,
        })
    }
}

impl Sweep<Settings> {
    /// Reads and checks the settings in the table at `place`, which is a `Whole`. Each value is a
    /// [`Settings`] that gives just that one.
    pub fn read_all<Whole: JsonSchema>(settings: &Table, place: &Place) -> Result<Vec<Self>> {
        let read = |(key, value): (&String, &Value)| {
            let values = if Settings::LISTS.contains(&key.as_str()) {
                vec![listed(value.clone())]
            } else if Settings::NAMES.contains(&key.as_str()) {
                Sweep::read(key, value, place)?.values.iter().map(to_toml).collect()
            } else {
                bail!(
                    place
                        .unknown_key::<Whole>(settings)
                        .unwrap_or_else(|| place.error(format!("unknown key `{key}`")))
                );
            };
            let typed = |value: Value| {
                let one: Settings =
                    place.parse(&Table::from_iter([(key.clone(), value)]).into())?;
                one.check().map_err(|cause| place.at(key).error(cause))?;
                Ok(one)
            };
            let values = values.into_iter().map(typed).collect::<Result<_>>()?;
            Ok(Self {
                key: key.clone(),
                values,
                is_swept: is_sweep(key, value),
                place: place.at(key),
            })
        };
        settings.iter().map(read).collect()
    }
}

impl Range {
    fn values(&self) -> Result<Vec<Cell>, String> {
        let Self { from, to, count, scale } = *self;
        if count > MAX_TASKS {
            return Err(format!(
                "a range of {count} values makes at least {count} tasks, more than the limit of {MAX_TASKS}"
            ));
        }
        if scale == Scale::Log && from.min(to) <= 0.0 {
            return Err("a log range needs `from` and `to` above 0".into());
        }
        let exact = |at: f64| {
            let share = at / (count - 1).max(1) as f64;
            if scale == Scale::Log {
                from * (to / from).powf(share)
            } else {
                from + (to - from) * share
            }
        };
        let value = |at: usize| {
            let (value, spacing) =
                (exact(at as f64), (exact(at as f64 + 1.0) - exact(at as f64)).abs());
            let keeps_spacing = |cell: &Cell| {
                cell.number().is_none_or(|number| (number - value).abs() <= spacing / 200.0)
            };
            let is_whole = (value - value.round()).abs() <= 1e-12 * value.abs();
            let fewest_digits = if is_whole { 15 } else { 6 };
            let rounded = (fewest_digits..=17)
                .map(|digits| Cell::from(value).rounded(digits))
                .find(keeps_spacing)
                .unwrap_or_default();
            rounded.to_string().parse().map_or(rounded, Cell::Integer)
        };
        Ok((0..count).map(value).collect())
    }
}

/// The number of [`combinations`].
pub fn size<T>(sweeps: &[Sweep<T>]) -> f64 {
    sweeps.iter().map(|sweep| sweep.values.len() as f64).product()
}

/// Every choice of one value per sweep; the last sweep changes fastest.
pub fn combinations<T>(sweeps: &[Sweep<T>]) -> Vec<Vec<&T>> {
    sweeps.iter().fold(vec![Vec::new()], |points, sweep| {
        points
            .iter()
            .flat_map(|point| sweep.values.iter().map(move |value| [&point[..], &[value]].concat()))
            .collect()
    })
}
