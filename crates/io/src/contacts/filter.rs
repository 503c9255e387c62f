//! Row filters such as `rssi > -80`.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::datetime::Moment;
use super::layout::Layout;
use super::time::TimeFormat;
use super::value::{Row, Value};
use super::{Reason, number};
use crate::error::quoted;

const OPERATORS: [(&str, &[Ordering]); 8] = [
    (">=", &[Greater, Equal]),
    ("<=", &[Less, Equal]),
    ("!=", &[Less, Greater]),
    ("<>", &[Less, Greater]),
    ("==", &[Equal]),
    ("=", &[Equal]),
    (">", &[Greater]),
    ("<", &[Less]),
];

enum Operand {
    Missing,
    /// Without an offset it is set against the rows' local times.
    Time(Moment),
    /// A day or a time of day, where they stand apart.
    Part(TimeFormat, i128),
    Number(f64),
    Text(Vec<u8>),
}

pub struct Condition {
    text: String,
    column: usize,
    accepted: &'static [Ordering],
    operand: Operand,
}

impl Condition {
    /// Reads conditions, each of which may join several with `and`.
    pub fn all(texts: &[String], layout: &Layout) -> Reason<Vec<Self>> {
        let parts =
            texts.iter().flat_map(|text| text.split(" and ")).flat_map(|text| text.split("&&"));
        parts
            .map(|text| {
                Self::new(text.trim(), layout)
                    .map_err(|cause| format!("--where {}: {cause}", quoted(text)))
            })
            .collect()
    }

    fn new(text: &str, layout: &Layout) -> Reason<Self> {
        const FORM: &str = "write a column, one of > >= < <= == !=, and a value, as in 'rssi > -80'; only `and` joins conditions";
        let (name, rest) = text.split_at(text.find(['<', '>', '=', '!']).ok_or(FORM)?);
        let (symbol, accepted) =
            OPERATORS.into_iter().find(|operator| rest.starts_with(operator.0)).ok_or(FORM)?;
        let (name, raw) = (name.trim().trim_matches(['"', '\'']), rest[symbol.len()..].trim());
        let value = raw.trim_matches(['"', '\'']);
        if raw.is_empty() || (value == raw && value.contains(['<', '>', '='])) {
            return Err(FORM.into());
        }
        let column = layout.column(name)?;
        let is_ordering = accepted.contains(&Less) != accepted.contains(&Greater);
        let is_time = column == layout.columns.time
            || (Some(column) == layout.columns.end && !layout.columns.is_duration);
        // With days apart, the role means the whole moment, and the column's own name its own value.
        let is_moment =
            is_time && (layout.columns.date.is_none() || ["t", "start", "end"].contains(&name));
        // Ids are text, so `i == 7` does not match 007.
        let is_text = !is_ordering && (value != raw || layout.columns.ids.contains(&column));
        let operand = match number::float(value.as_bytes()).filter(|number| number.is_finite()) {
            _ if is_time && Value::Text(value.as_bytes()).is_missing() => Operand::Missing,
            _ if is_moment => Operand::Time(layout.timing.typed(value)?),
            _ if is_time => Operand::Part(
                layout.timing.format,
                layout.timing.format.read(Value::Text(value.as_bytes()))?.local(),
            ),
            _ if let Some(format) =
                layout.timing.day_format.filter(|_| Some(column) == layout.columns.date) =>
            {
                Operand::Part(format, layout.timing.typed(value)?.local())
            }
            Some(number) if !is_text => Operand::Number(number),
            _ if is_ordering => {
                return Err(format!("`{symbol}` needs a number, not {}", quoted(value)));
            }
            _ => Operand::Text(value.into()),
        };
        Ok(Self { text: text.into(), column, accepted, operand })
    }

    /// Whether a row passes. A missing value fails every numeric comparison but `!=`.
    pub fn accepts(&self, row: &impl Row, layout: &Layout) -> Reason<bool> {
        let value = row.value(self.column);
        let order = match &self.operand {
            Operand::Missing => Some(if value.is_missing() { Equal } else { Greater }),
            Operand::Text(text) => Some((*value.text()).cmp(text)),
            _ if value.is_missing() => None,
            Operand::Time(time) => {
                let own = layout.timing.moment(row, &layout.columns, self.column)?;
                Some(if time.offset.is_some() { own.nanos } else { own.local() }.cmp(&time.nanos))
            }
            Operand::Part(format, part) => Some(format.read(value)?.local().cmp(part)),
            Operand::Number(number) => value
                .number()
                .ok_or_else(|| {
                    format!("--where '{}' needs a number here, not {}", self.text, value.quoted())
                })?
                .partial_cmp(number),
        };
        Ok(order.map_or(self.accepted == [Less, Greater], |order| self.accepted.contains(&order)))
    }
}
