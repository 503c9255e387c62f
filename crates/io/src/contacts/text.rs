//! Text files: their preamble, and their lines as rows.

use std::io::Read;

use super::fields::{Delimiter, Fields, Splitter};
use super::header::Header;
use super::layout::{self, Layout};
use super::lines;
use super::pitfalls::check_one_delimiter;
use super::preamble::{find_header, title_lines};
use super::rows::{Outcome, Rows};
use super::sample::{self, SPREAD_LINES, Sample, comment, usual_width};
use super::timing::Timing;
use super::value::Row;
use super::{ReadOptions, Reason, inference};
use crate::error::quoted;
use crate::limits;

/// How the lines of a file become rows.
struct Shape {
    delimiter: Delimiter,
    joins_dates: bool,
    /// Lines up to this one are a title or the header.
    preamble: usize,
    /// A row with more fields than this has had one split, which would shift the others.
    max_fields: usize,
}

pub fn read(input: &mut dyn Read, options: &ReadOptions, scored: bool) -> Reason<Outcome> {
    let mut lines = lines::of(input, options.encoding.as_deref())?;
    let (layout, shape) = judge(lines.head(), options, scored)?;
    let (mut rows, mut splitter) = (Rows::new(&layout, options)?, Splitter::new(shape.delimiter));
    splitter.joins_dates = shape.joins_dates;
    rows.recording.delimiter = shape.delimiter.name();
    if layout.header.is_none() && shape.preamble > 0 {
        rows.recording.notes.push(format!("skipped a title that ends at line {}", shape.preamble));
    }

    // A quoted field can hold line breaks, and then its row is gathered here.
    let (mut unfinished, mut row_begins) = (Vec::new(), 0);
    loop {
        let number = lines.number + 1;
        row_begins = if unfinished.is_empty() { number } else { row_begins };
        let here = |cause: String| format!("line {row_begins}: {cause}");
        let line = match lines.next().map_err(here)? {
            Some(line) if unfinished.len() <= limits::LINE_BYTES => line,
            None if unfinished.is_empty() => return rows.finish(options),
            _ => {
                return Err(here(
                    "a quote opens here and is never closed; close or remove it".into(),
                ));
            }
        };
        if number <= shape.preamble {
            continue;
        }
        if !unfinished.is_empty() {
            unfinished.push(b'\n');
            unfinished.extend(line);
            if line.contains(&b'"')
                && let Some(fields) = splitter.split(&unfinished)
            {
                shape.add(fields, row_begins, &mut rows).map_err(here)?;
                unfinished.clear();
            }
        } else if let Some(text) = comment(line) {
            check_comment(text, splitter.split(line), &layout).map_err(here)?;
        } else if let Some(fields) = splitter.split(line) {
            shape.add(fields, number, &mut rows).map_err(here)?;
        } else {
            unfinished.extend(line);
        }
    }
}

/// Judges a file from its start.
fn judge(head: &[u8], options: &ReadOptions, scored: bool) -> Reason<(Layout, Shape)> {
    let mut sample =
        Sample::new(head, options.delimiter.as_deref().map(Delimiter::named).transpose()?)?;
    let mut header = find_header(&sample, layout::wanted(options).as_deref());
    let below = header.as_ref().map_or(0, |header| header.line);
    let is_short = |header: &Header| {
        sample::data(&sample.lines, below).iter().all(|line| line.fields.len() < header.names.len())
    };
    if sample.joins_dates && sample.has_clock_times() && header.as_ref().is_some_and(is_short) {
        sample.joins_dates = false;
        sample.split(SPREAD_LINES);
    }
    let data = sample::data(&sample.lines, below);
    if let Some(header) = &mut header
        && !data.is_empty()
        && data.iter().all(|line| line.fields.len() == header.names.len() + 1)
        && inference::starts_with_row_numbers(&data)
    {
        // R writes row names without a name above them.
        header.names.insert(0, String::new());
    }
    let (columns, is_inferred) = layout::roles(header.as_ref(), &data, options, scored)?;
    check_one_delimiter(sample.delimiter, &data, &columns)?;
    let preamble = if header.is_some() { below } else { title_lines(&sample, &columns) };
    let width = header.as_ref().map_or_else(|| usual_width(&data), |header| header.names.len());
    let ends_in_a_list = header
        .as_ref()
        .is_some_and(|header| header.names.last().is_some_and(|name| name.contains("separated")));
    let may_run_on = options.columns.is_some()
        || ends_in_a_list
        || (width > columns.width() && (header.is_none() || sample.delimiter == Delimiter::Blanks));

    let timing = |sample: &Sample<'_>| {
        let lines: Vec<_> =
            sample.lines.iter().filter(|line| line.number > preamble && !line.is_comment).collect();
        Timing::of(
            &lines,
            header.as_ref(),
            &columns,
            options,
            matches!(sample.delimiter, Delimiter::Byte(b';' | b'\t')),
        )
    };
    // A sample can miss the one row that settles an ambiguity, so then all lines are asked.
    let timing = timing(&sample).or_else(|_| {
        sample.split(usize::MAX);
        timing(&sample)
    })?;
    let shape = Shape {
        delimiter: sample.delimiter,
        joins_dates: sample.joins_dates && sample.has_clock_times(),
        preamble,
        max_fields: if may_run_on { usize::MAX } else { width.max(columns.width()) },
    };
    Ok((Layout { header, columns, timing, is_inferred, width }, shape))
}

impl Shape {
    #[inline]
    fn add(&self, fields: Fields<'_>, line: usize, rows: &mut Rows<'_>) -> Reason<()> {
        let (columns, max_fields) = (&rows.layout.columns, self.max_fields);
        if fields.len() > max_fields {
            return Err(format!(
                "the row has {} fields where {max_fields} are expected (the last is {}); quote a field that holds {}, \
                 or say which to skip, as in --columns {columns} for the last or --columns _,{columns} for the first",
                fields.len(),
                quoted(fields.get(fields.len() - 1)),
                self.delimiter.name()
            ));
        }
        if fields.len() == 0 {
            return Ok(());
        }
        rows.add(&fields, line)
            .or_else(|cause| if is_harmless(fields, rows.layout) { Ok(()) } else { Err(cause) })
    }
}

/// Files that were joined repeat their header, and DOS ends a file with a mark of its own.
fn is_harmless(fields: Fields<'_>, layout: &Layout) -> bool {
    let text = |at: usize| {
        String::from_utf8_lossy(fields.get(at)).trim_start_matches('\u{feff}').to_owned()
    };
    let repeats =
        |header: &Header| header.names.iter().enumerate().all(|(at, name)| text(at) == *name);
    layout.header.as_ref().is_some_and(repeats)
        || (0..fields.len()).all(|at| {
            text(at).trim_matches(|c: char| c.is_whitespace() || c == '\u{1a}').is_empty()
        })
}

/// Where ids come first, `#7,#9,20` could be a contact as well as a comment.
fn check_comment(
    text: &[u8],
    fields: Option<Fields<'_>>,
    Layout { columns, timing, .. }: &Layout,
) -> Reason<()> {
    let is_row = |fields: &Fields<'_>| {
        fields.len() >= columns.width() && timing.format.read(fields.value(columns.time)).is_ok()
    };
    match fields.filter(is_row) {
        Some(fields)
            if !text.first().is_some_and(u8::is_ascii_whitespace) && fields.get(0).len() > 1 =>
        {
            Err(format!(
                "{} could begin a comment or be an id; put the id in quotes, or a space after the comment mark",
                quoted(fields.get(0))
            ))
        }
        _ => Ok(()),
    }
}
