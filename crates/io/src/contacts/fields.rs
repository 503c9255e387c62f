use std::ops::Range;

use csv_core::ReadFieldResult;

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

    pub fn name(self) -> &'static str {
        match self {
            Self::Byte(b'\t') => "tabs",
            Self::Byte(b';') => "semicolons",
            Self::Byte(b'|') => "bars",
            Self::Byte(_) => "commas",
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
                    let joined =
                        super::datetime::continues(&text[field.clone()], &text[next.clone()]);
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
        let (mut start, mut quotes) = (0, 0);
        for first in (0..line.len()).step_by(8) {
            let word = word_at(line, first);
            quotes |= matching(word, b'"');
            let mut found = matching(word, marks[0]) | matching(word, marks[1]);
            while found != 0 {
                let at = first + found.trailing_zeros() as usize / 8;
                if keeps_empty || at > start {
                    self.spans.push(start..at);
                }
                (start, found) = (at + 1, found & (found - 1));
            }
        }
        if start < line.len() {
            self.spans.push(start..line.len());
        }
        quotes == 0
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

/// Eight bytes of the text from `first`, padded with zeros.
#[inline]
fn word_at(text: &[u8], first: usize) -> u64 {
    match (text[first..].first_chunk(), text.last_chunk()) {
        (Some(bytes), _) => u64::from_le_bytes(*bytes),
        (None, Some(bytes)) => u64::from_le_bytes(*bytes) >> (8 * (first + 8 - text.len())),
        (None, None) => text.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

/// The top bit of each byte of the word that equals `byte`.
#[inline]
fn matching(word: u64, byte: u8) -> u64 {
    const LOW_BITS: u64 = u64::from_le_bytes([0x7f; 8]);
    let differences = word ^ u64::from_le_bytes([byte; 8]);
    !(((differences & LOW_BITS) + LOW_BITS) | differences | LOW_BITS)
}
