//! One cell of a row: text from a text file, and typed from Parquet or a data frame.

use std::borrow::Cow;

use super::datetime::Moment;

/// How programs write a missing value.
pub const MISSING: [&str; 8] = ["", "NA", "N/A", "NaN", "nan", "null", "NULL", "None"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    Text(&'a [u8]),
    Bytes(&'a [u8]),
    Whole(i128),
    Float(f64),
    Moment(Moment),
    /// In nanoseconds.
    Length(i128),
}

/// A row of either kind of source.
pub trait Row {
    /// Empty text beyond the row's end.
    fn value(&self, at: usize) -> Value<'_>;
}

impl<'a> Value<'a> {
    pub const EMPTY: Self = Self::Text(b"");

    /// As a text file would have it.
    #[inline]
    pub fn text(self) -> Cow<'a, [u8]> {
        let is_plain = |text: &str| text.trim() == text && !text.contains(char::is_control);
        let spelled = match self {
            Self::Text(text) => return text.into(),
            Self::Bytes(bytes) if std::str::from_utf8(bytes).is_ok_and(is_plain) => {
                return bytes.into();
            }
            // Addresses and UUIDs are no text, and must stay distinct.
            Self::Bytes(bytes) => {
                let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
                return b"0x"
                    .iter()
                    .copied()
                    .chain(digits.map(|digit| b"0123456789abcdef"[usize::from(digit)]))
                    .collect();
            }
            Self::Whole(number) => number.to_string(),
            Self::Float(number) => number.to_string(),
            Self::Moment(moment) => moment.to_string(),
            Self::Length(nanos) => format!("{nanos}e-9"),
        };
        spelled.into_bytes().into()
    }

    /// A whole number of up to 18 digits: the common case.
    #[inline]
    pub fn whole(self) -> Option<i64> {
        const MOST: u64 = 10_u64.pow(18);
        match self {
            Self::Text(text) => super::number::digits(text),
            Self::Whole(number) => {
                i64::try_from(number).ok().filter(|number| number.unsigned_abs() < MOST)
            }
            Self::Float(number) => Some(number as i64)
                .filter(|&whole| whole as f64 == number && whole.unsigned_abs() < 1 << 53),
            _ => None,
        }
    }

    pub fn is_missing(self) -> bool {
        matches!(self, Self::Text(text) if MISSING.iter().any(|missing| missing.as_bytes() == text))
    }

    /// A score, or what a filter compares. It may be NaN or infinite.
    pub fn number(self) -> Option<f64> {
        match self {
            Self::Whole(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            _ => super::number::float(&self.text()),
        }
    }

    /// For a message.
    pub fn quoted(self) -> String {
        crate::error::quoted(self.text())
    }
}
