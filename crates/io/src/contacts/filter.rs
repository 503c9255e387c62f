//! Row filters such as `rssi > -80`.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::fields::Fields;
use super::layout::Layout;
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
    Time(i128),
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
        let by_role = || layout.columns.roles().find(|role| role.0 == name).map(|role| role.1);
        let by_place = || name.trim_start_matches('$').parse::<usize>().ok()?.checked_sub(1);
        let column = layout
            .header
            .as_ref()
            .and_then(|header| header.find(name))
            .or_else(by_role)
            .or_else(by_place);
        let column = column.ok_or_else(|| match &layout.header {
            Some(header) => format!("there is no column `{name}`; the columns are {}", header.listed()),
            None => "the file has no header, so name the column t, i or j, or by its place, as in '$4 > -80'".into(),
        })?;
        let is_ordering = accepted.contains(&Less) != accepted.contains(&Greater);
        let is_time = (column == layout.columns.time || Some(column) == layout.columns.end)
            && layout.columns.date.is_none();
        // Ids are text, so `i == 7` does not match 007.
        let is_text = !is_ordering && (value != raw || layout.columns.ids.contains(&column));
        let operand = match number::float(value.as_bytes()).filter(|number| number.is_finite()) {
            _ if is_time => Operand::Time(layout.format.read(value.as_bytes())?.0),
            Some(number) if !is_text => Operand::Number(number),
            _ if is_ordering => {
                return Err(format!("`{symbol}` needs a number, not {}", quoted(value)));
            }
            _ => Operand::Text(value.into()),
        };
        Ok(Self { text: text.into(), column, accepted, operand })
    }

    /// Whether a row passes. A missing value fails every numeric comparison but `!=`.
    pub fn accepts(&self, fields: Fields<'_>, layout: &Layout) -> Reason<bool> {
        let cell = fields.get(self.column);
        let order = match &self.operand {
            Operand::Time(time) => Some(layout.format.read(cell)?.0.cmp(time)),
            Operand::Text(text) => Some(cell.cmp(text)),
            Operand::Number(_) if [&b""[..], b"NA", b"N/A", b"null", b"NULL"].contains(&cell) => {
                None
            }
            Operand::Number(number) => number::float(cell)
                .ok_or_else(|| {
                    format!("--where '{}' needs a number here, not {}", self.text, quoted(cell))
                })?
                .partial_cmp(number),
        };
        Ok(order.map_or(self.accepted == [Less, Greater], |order| self.accepted.contains(&order)))
    }
}
