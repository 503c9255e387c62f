use std::fmt;

use serde::{Deserialize, Serialize};

/// One cell of a table, or one scalar of a spec.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(untagged, expecting = "expected a number, a string, true or false")]
pub enum Cell {
    /// No value: not applicable, or undefined.
    #[default]
    #[schemars(skip)]
    Missing,
    /// True or false.
    Flag(bool),
    /// A whole number.
    Integer(i64),
    /// Any other finite number.
    Number(f64),
    /// Text.
    Text(String),
}

impl Cell {
    /// Text as a number if it would be written back alike, so that `007` stays text.
    pub fn parse(text: &str) -> Self {
        match text.parse().map(Self::Integer).or_else(|_| text.parse::<f64>().map(Self::from)) {
            _ if text.is_empty() => Self::Missing,
            Ok(number) if number.to_string() == text => number,
            _ => text.into(),
        }
    }

    /// The value as a number, if it is one or spells one.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Integer(value) => Some(*value as f64),
            Self::Number(value) => Some(*value),
            Self::Text(text) => text.parse().ok().filter(|value: &f64| value.is_finite()),
            Self::Missing | Self::Flag(_) => None,
        }
    }

    /// Whether there is no value.
    pub fn is_missing(&self) -> bool {
        *self == Self::Missing
    }

    /// A number rounded to so many significant digits; anything else as it is.
    pub fn rounded(&self, digits: usize) -> Self {
        match self {
            Self::Number(value) => {
                format!("{value:.*e}", digits - 1).parse().map_or(Self::Missing, Self::Number)
            }
            other => other.clone(),
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => Ok(()),
            Self::Flag(value) => value.fmt(out),
            Self::Integer(value) => value.fmt(out),
            Self::Number(value) if *value != 0.0 && !(1e-4..1e16).contains(&value.abs()) => {
                write!(out, "{value:e}")
            }
            Self::Number(value) => (value + 0.0).fmt(out),
            Self::Text(text) => text.fmt(out),
        }
    }
}

impl From<f64> for Cell {
    fn from(value: f64) -> Self {
        if value.is_finite() { Self::Number(value) } else { Self::Missing }
    }
}

impl From<usize> for Cell {
    fn from(value: usize) -> Self {
        Self::Integer(value as i64)
    }
}

impl From<bool> for Cell {
    fn from(value: bool) -> Self {
        Self::Flag(value)
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Missing, Into::into)
    }
}
