//! The start of a file, split into fields, from which its layout is judged.

use super::fields::{Delimiter, Splitter};
use super::lines::first_line;
use super::{Reason, datetime, number, time};
use crate::error::quoted;
use linkcast_tables::spreadsheet;

/// The header is looked for among this many lines with content, and any number of comments.
const LEADING_LINES: usize = 40;
/// Besides those, about this many evenly spread lines are split.
pub const SPREAD_LINES: usize = 400;

pub struct Line {
    pub number: usize,
    pub is_comment: bool,
    /// Without the comment mark.
    pub fields: Vec<Vec<u8>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Date,
    Clock,
}

impl Line {
    pub fn get(&self, at: usize) -> &[u8] {
        self.fields.get(at).map_or(&[], Vec::as_slice)
    }

    pub fn could_be_data(&self) -> bool {
        !self.is_comment
            && self.fields.len() >= 3
            && self.fields.iter().any(|f| time::any_reading(f).is_some())
    }

    /// A date alone, a clock time alone, or neither.
    pub fn part_of_a_moment(&self, at: usize) -> Option<Part> {
        let moment = time::ORDERS.iter().find_map(|&order| datetime::parse(self.get(at), order))?;
        let is_midnight = moment.local() % datetime::DAY == 0;
        if moment.has_date { is_midnight.then_some(Part::Date) } else { Some(Part::Clock) }
    }

    pub fn shown(&self) -> String {
        self.fields.iter().take(12).map(quoted).collect::<Vec<_>>().join(", ")
    }
}

/// The text of a comment line, without its mark.
#[inline]
pub fn comment(line: &[u8]) -> Option<&[u8]> {
    let line = line.trim_ascii_start();
    // A spreadsheet quotes a comment that holds its delimiter.
    let line = line.strip_prefix(b"\"").filter(|rest| rest.starts_with(b"# ")).unwrap_or(line);
    let marks = line.iter().take_while(|byte| b"#%".contains(byte)).count();
    match marks {
        0 => line.strip_prefix(b"//").or_else(|| line.strip_prefix(b"```")),
        _ => (!spreadsheet::is_error(line)).then_some(&line[marks..]),
    }
}

pub struct Sample<'a> {
    /// Every line with content in the head, with its number.
    texts: Vec<(usize, &'a [u8])>,
    pub delimiter: Delimiter,
    /// Whether a date and a clock time that blanks separate are one field.
    pub joins_dates: bool,
    pub lines: Vec<Line>,
    /// How many of the lines are the file's first ones.
    pub leading: usize,
}

impl<'a> Sample<'a> {
    pub fn new(mut head: &'a [u8], delimiter: Option<Delimiter>) -> Reason<Self> {
        if head[..head.len().min(4096)].contains(&0) {
            return Err("this is not text in UTF-8; if it is UTF-16 without a byte-order mark, add --encoding utf-16le".into());
        }
        let mut texts = Vec::new();
        for number in 1.. {
            let (line, taken) = first_line(head);
            head = &head[taken..];
            if taken == 0 {
                break;
            } else if line.iter().any(|byte| !b" \t,;".contains(byte)) {
                texts.push((number, line));
            }
        }
        let content = texts.iter().enumerate().filter(|text| comment(text.1.1).is_none());
        let content: Vec<_> = content.take(LEADING_LINES).collect();
        let leading =
            content.last().ok_or("the file has no rows; it should have one contact per line")?.0
                + 1;
        let lines: Vec<&[u8]> = content.iter().map(|text| text.1.1).collect();
        let delimiter = delimiter.map_or_else(
            || {
                choose_delimiter(&lines, true)
                    .ok()
                    .filter(|&found| found != Delimiter::Blanks)
                    .map_or_else(|| choose_delimiter(&lines, false), Ok)
            },
            Ok,
        )?;
        let mut sample = Self {
            texts,
            delimiter,
            joins_dates: delimiter == Delimiter::Blanks,
            lines: Vec::new(),
            leading,
        };
        sample.split(SPREAD_LINES);
        Ok(sample)
    }

    /// Splits the leading lines and about `count` of the others.
    pub fn split(&mut self, count: usize) {
        let (first, rest) = self.texts.split_at(self.leading);
        let mut splitter = Splitter::new(self.delimiter);
        splitter.joins_dates = self.joins_dates;
        let chosen = first.iter().chain(rest.iter().step_by(rest.len().div_ceil(count).max(1)));
        let split = |&(number, text): &(usize, &[u8])| {
            let comment = comment(text);
            let fields = splitter.split(comment.unwrap_or(text)).map(|fields| fields.to_vec());
            Line { number, is_comment: comment.is_some(), fields: fields.unwrap_or_default() }
        };
        self.lines = chosen.map(split).collect();
    }

    /// Whether dates with clock times may need their blanks mended.
    pub fn has_clock_times(&self) -> bool {
        self.lines
            .iter()
            .any(|line| !line.is_comment && line.fields.iter().any(|field| field.contains(&b':')))
    }
}

/// With `needs_time`, one that only splits a list within a field, as in `0,a,b,"x;y;z"`, is passed over.
fn choose_delimiter(lines: &[&[u8]], needs_time: bool) -> Reason<Delimiter> {
    let rows = Delimiter::ALL.map(|delimiter| {
        if let Delimiter::Byte(byte) = delimiter
            && !lines.iter().any(|line| line.contains(&byte))
        {
            return 0;
        }
        let mut splitter = Splitter::new(delimiter);
        // Two numbers in one of the first fields mean that tabs and spaces are mixed.
        let is_pair = |field: &[u8]| {
            let parts: Vec<_> = field.split(|&byte| byte == b' ').map(number::digits).collect();
            delimiter == Delimiter::Byte(b'\t')
                && parts.len() == 2
                && parts.iter().all(Option::is_some)
        };
        let fits = |line: &&&[u8]| {
            splitter.split(line).is_some_and(|fields| {
                let has_time =
                    || (0..fields.len()).any(|at| time::any_reading(fields.get(at)).is_some());
                let has_stray_quote =
                    || fields.get(0).iter().filter(|&&byte| byte == b'"').count() == 1;
                fields.len() >= 3
                    && !(0..3).any(|at| is_pair(fields.get(at)))
                    && (!needs_time || (has_time() && !has_stray_quote()))
            })
        };
        lines.iter().filter(fits).count()
    });
    let most = rows.iter().copied().max().unwrap_or(0);
    // Blanks also split titles and notes, so they win only when nothing else comes near.
    let is_enough = |rows: usize| rows > 0 && (2 * rows > most || rows >= 3);
    let found =
        Delimiter::ALL.into_iter().zip(rows).find(|entry| is_enough(entry.1) && 4 * entry.1 > most);
    found.map(|entry| entry.0).ok_or_else(|| {
        format!(
            "a contact needs a time and two ids, but no line has three fields (the first is {}); \
             separate them by commas, semicolons, tabs or blanks, or name the mark with --delimiter",
            quoted(lines[0])
        )
    })
}

/// The median number of fields.
pub fn usual_width(data: &[&Line]) -> usize {
    let mut widths: Vec<usize> = data.iter().map(|line| line.fields.len()).collect();
    widths.sort_unstable();
    widths.get(widths.len().saturating_sub(1) / 2).copied().unwrap_or(0)
}

/// The lines after `header` that could be contacts.
pub fn data(lines: &[Line], header: usize) -> Vec<&Line> {
    lines.iter().filter(|line| line.number > header && line.could_be_data()).collect()
}

/// The only column that holds this part of a moment in every line.
pub fn column_of(part: Part, data: &[&Line]) -> Option<usize> {
    let mut found = (0..usual_width(data))
        .filter(|&at| data.iter().all(|line| line.part_of_a_moment(at) == Some(part)));
    found.next().filter(|_| found.next().is_none())
}
