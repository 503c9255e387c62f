use std::fmt;
use std::str::FromStr;

use linkcast_network::Clock;

use crate::contacts::number::{self, NANOS};
use crate::error::quoted;
use crate::{Error, Result};

/// A positive length of time: `20s`, `15min`, `1h30m`, `2d`, or a bare number in the file's units.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Duration {
    text: String,
    /// Billionths of a second, or of the file's unit.
    nanos: i128,
    has_unit: bool,
}

impl FromStr for Duration {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let bare = number::plain(text.as_bytes());
        let with_unit = || {
            // jiff takes no fraction of a day or a week.
            let digits = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
            let fraction = text[..digits]
                .contains('.')
                .then(|| number::plain(&text.as_bytes()[..digits]))
                .flatten();
            if let Some(count) = fraction {
                return count
                    .checked_mul(format!("1{}", &text[digits..]).parse::<Self>().ok()?.nanos)
                    .map(|product| product / NANOS);
            }
            let span: jiff::Span = text.parse().ok()?;
            Some(span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok()?.as_nanos())
        };
        let nanos = bare.or_else(with_unit).filter(|&nanos| nanos > 0).ok_or_else(|| {
            Error(format!(
                "{} is not a length of time; write a positive one such as 20s, 15min, 1h or 2d, \
                 or a bare number in the file's units",
                quoted(text)
            ))
        })?;
        Ok(Self { text: text.into(), nanos, has_unit: bare.is_none() })
    }
}

impl fmt::Display for Duration {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

impl serde::Serialize for Duration {
    fn serialize<S: serde::Serializer>(&self, out: S) -> std::result::Result<S::Ok, S::Error> {
        out.serialize_str(&self.text)
    }
}

impl<'de> serde::Deserialize<'de> for Duration {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> std::result::Result<Self, D::Error> {
        linkcast_tables::Cell::deserialize(input)?
            .to_string()
            .parse()
            .map_err(serde::de::Error::custom)
    }
}

impl schemars::JsonSchema for Duration {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Duration".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": ["string", "number"], "examples": ["20s", "15min", "1h"] })
    }
}

impl Duration {
    /// Whether it names its unit.
    pub fn has_unit(&self) -> bool {
        self.has_unit
    }

    /// The length in seconds, taking a bare number as seconds.
    pub fn seconds(&self) -> f64 {
        self.nanos as f64 / NANOS as f64
    }

    pub(crate) fn nanos(&self) -> i128 {
        self.nanos
    }

    /// The length in billionths of the clock's unit, rounded down, and whether that is exact.
    pub(crate) fn nanos_on(&self, clock: &Clock) -> Result<(i128, bool)> {
        if !self.has_unit {
            return Ok((self.nanos, true));
        }
        let unit = clock.unit_seconds.ok_or_else(|| {
            Error(format!(
                "the times may not be seconds, so `{self}` cannot be converted; name their unit with --time-unit (s, ms, us, ns or excel)"
            ))
        })?;
        let unit = (unit * NANOS as f64).round() as i128;
        Ok((self.nanos * NANOS / unit, self.nanos * NANOS % unit == 0))
    }

    /// The length in the clock's ticks.
    pub fn ticks(&self, clock: &Clock) -> Result<f64> {
        Ok(self.nanos_on(clock)?.0 as f64 / (NANOS / i128::from(clock.ticks_per_unit())) as f64)
    }
}
