use std::ops::Range;

use csv_core::ReadFieldResult;

use super::value::{Row, Value};

/// What separates the fields of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delimiter {
    Byte(u8),
    /// Runs of spaces and tabs.
    Blanks,
}

impl Delimiter {
    /// In order of preference: the later ones are also common inside fields.
    pub const ALL: [Self; 5] =
        [Self::Byte(b'\t'), Self::Byte(b';'), Self::Byte(b'|'), Self::Byte(b','), Self::Blanks];

    /// The one that `--delimiter` names.
    pub fn named(name: &str) -> super::Reason<Self> {
        let is_called = |delimiter: &Self| [name, &format!("{name}s")].contains(&delimiter.name());
        match name.as_bytes() {
            b" " | b"space" => Ok(Self::Blanks),
            b"\\t" => Ok(Self::Byte(b'\t')),
            &[byte] if !byte.is_ascii_alphanumeric() && !b"\"\r\n".contains(&byte) => {
                Ok(Self::Byte(byte))
            }
            _ => Self::ALL.into_iter().find(is_called).ok_or_else(|| {
                format!(
                    "--delimiter {} is neither a punctuation mark, nor tab or blank",
                    crate::error::quoted(name)
                )
            }),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Byte(b'\t') => "tabs",
            Self::Byte(b';') => "semicolons",
            Self::Byte(b'|') => "bars",
            Self::Byte(b',') => "commas",
            Self::Byte(_) => "the given delimiter",
            Self::Blanks => "blanks",
        }
    }
}

/// The fields of one line, trimmed, without the empty ones at its end.
#[derive(Clone, Copy)]
pub struct Fields<'a> {
    text: &'a [u8],
    spans: &'a [Range<usize>],
}

impl<'a> Fields<'a> {
    #[inline]
    pub fn len(self) -> usize {
        self.spans.len()
    }

    /// The field at this place; empty beyond the end.
    #[inline]
    pub fn get(self, at: usize) -> &'a [u8] {
        self.spans.get(at).map_or(&[], |span| &self.text[span.clone()])
    }

    pub fn to_vec(self) -> Vec<Vec<u8>> {
        (0..self.len()).map(|at| self.get(at).to_vec()).collect()
    }
}

impl Row for Fields<'_> {
    #[inline]
    fn value(&self, at: usize) -> Value<'_> {
        Value::Text(self.get(at))
    }
}

pub struct Splitter {
    delimiter: Delimiter,
    /// Whether a date and a clock time that blanks separate are one field.
    pub joins_dates: bool,
    quoted: Option<Box<csv_core::Reader>>,
    unquoted: Vec<u8>,
    spans: Vec<Range<usize>>,
}

impl Splitter {
    pub fn new(delimiter: Delimiter) -> Self {
        let joins_dates = delimiter == Delimiter::Blanks;
        Self { delimiter, joins_dates, quoted: None, unquoted: Vec::new(), spans: Vec::new() }
    }

    /// Splits a line; `None` if it ends inside quotes.
    #[inline]
    pub fn split<'a>(&'a mut self, line: &'a [u8]) -> Option<Fields<'a>> {
        let line = unwrapped(line);
        let text = if self.split_plain(line) {
            line
        } else {
            self.split_quoted(line)?;
            &self.unquoted
        };
        if self.delimiter == Delimiter::Blanks {
            if let Some(comment) =
                self.spans.iter().skip(3).position(|span| text[span.start] == b'#')
            {
                self.spans.truncate(3 + comment);
            }
            if self.joins_dates {
                self.spans.dedup_by(|next, field| {
                    let joined = continues(&text[field.clone()], &text[next.clone()]);
                    field.end = if joined { next.end } else { field.end };
                    joined
                });
            }
        } else {
            for span in &mut self.spans {
                span.end = span.start + text[span.clone()].trim_ascii_end().len();
                span.start = span.end - text[span.clone()].trim_ascii_start().len();
            }
            while self.spans.pop_if(|span| span.start == span.end).is_some() {}
        }
        Some(Fields { text, spans: &self.spans })
    }

    /// The common case, which needs no copy; false if the line has quotes.
    #[inline]
    fn split_plain(&mut self, line: &[u8]) -> bool {
        self.spans.clear();
        let (marks, keeps_empty) = match self.delimiter {
            Delimiter::Byte(byte) => ([byte; 2], true),
            Delimiter::Blanks => (*b" \t", false),
        };
        let mut start = 0;
        for field in line.split(|&byte| byte == marks[0] || byte == marks[1]) {
            if keeps_empty || !field.is_empty() {
                self.spans.push(start..start + field.len());
            }
            start += field.len() + 1;
        }
        memchr::memchr(b'"', line).is_none()
    }

    fn split_quoted(&mut self, line: &[u8]) -> Option<()> {
        let (mark, is_blanks) = match self.delimiter {
            Delimiter::Byte(byte) => (byte, false),
            Delimiter::Blanks => (b' ', true),
        };
        let reader = self
            .quoted
            .get_or_insert_with(|| csv_core::ReaderBuilder::new().delimiter(mark).build().into());
        reader.reset();
        let spaced = line.iter().map(|&byte| if is_blanks && byte == b'\t' { b' ' } else { byte });
        let input: Vec<u8> = spaced.chain(*b"\n").collect();
        self.spans.clear();
        self.unquoted.clear();
        self.unquoted.resize(2 * input.len(), b' ');
        let (mut rest, mut start) = (input.as_slice(), 0);
        loop {
            // People type a space after the delimiter, which would hide an opening quote.
            rest = &rest[rest.iter().take_while(|&&byte| byte == b' ').count()..];
            let (result, read, written) = reader.read_field(rest, &mut self.unquoted[start..]);
            let ReadFieldResult::Field { record_end } = result else { return None };
            if written > 0 || !is_blanks || read > 1 {
                self.spans.push(start..start + written);
            }
            (rest, start) = (&rest[read..], start + written + 1);
            if record_end {
                return Some(());
            }
        }
    }
}

/// A spreadsheet that took whole lines for single cells saves them quoted, or with empty cells behind.
#[inline]
fn unwrapped(line: &[u8]) -> &[u8] {
    let line =
        &line[..line.iter().rposition(|byte| !b",;".contains(byte)).map_or(0, |last| last + 1)];
    match line {
        [b'"', inner @ .., b'"'] if !inner.contains(&b'"') => inner,
        _ => line,
    }
}

/// Whether `next` is the rest of a date-time that blanks have split.
fn continues(field: &[u8], next: &[u8]) -> bool {
    let is_date = || field.iter().filter(|byte| b"-/.".contains(byte)).count() == 2;
    let is_offset = || {
        next.len() >= 5
            && b"+-".contains(&next[0])
            && next[1..].iter().all(|b| b.is_ascii_digit() || *b == b':')
    };
    let is_suffix = || {
        ["AM", "PM", "UTC"].iter().any(|word| next.eq_ignore_ascii_case(word.as_bytes()))
            || is_offset()
    };
    field.first().is_some_and(u8::is_ascii_digit)
        && if field.contains(&b':') { is_suffix() } else { next.contains(&b':') && is_date() }
}
