//! Settles which column holds what: from `--columns`, else from a header, else from the data.

use super::columns::{Columns, from_header, requested};
use super::fields::Delimiter;
use super::header::Header;
use super::pitfalls::{check_days_follow_each_other, check_ids_are_people, check_one_delimiter};
use super::preamble::{find_header, title_lines};
use super::sample::{Line, SPREAD_LINES, Sample, usual_width};
use super::time::TimeFormat;
use super::{DateOrder, ReadOptions, Reason, datetime, events, inference};

pub struct Layout {
    pub delimiter: Delimiter,
    pub joins_dates: bool,
    pub header: Option<Header>,
    /// Lines up to this one are a title or the header.
    pub preamble: usize,
    pub columns: Columns,
    /// A row with more fields than this has had one split, which would shift the others.
    pub max_fields: usize,
    pub format: TimeFormat,
    pub is_inferred: bool,
    /// The number of fields in most rows.
    pub width: usize,
}

impl Layout {
    /// Judges the layout from the start of a file.
    pub fn of(head: &[u8], options: &ReadOptions, scored: bool) -> Reason<Self> {
        let mut sample = Sample::new(head)?;
        let wanted: Option<Vec<&str>> =
            options.columns.as_ref().map(|text| text.split(',').map(str::trim).collect());
        let mut header = find_header(&sample, wanted.as_deref());
        let names_both = |header: &Header| {
            header.find("date").is_some_and(|date| header.find("time") == Some(date + 1))
        };
        if sample.joins_dates && header.as_ref().is_some_and(names_both) {
            sample.joins_dates = false;
            sample.split(SPREAD_LINES);
        }
        let data = sample.data(header.as_ref().map_or(0, |header| header.line));
        if let Some(header) = &mut header
            && !data.is_empty()
            && data.iter().all(|line| line.fields.len() == header.names.len() + 1)
            && inference::starts_with_row_numbers(&data)
        {
            // R writes row names without a name above them.
            header.names.insert(0, String::new());
        }
        let named = match (&wanted, &header) {
            (Some(wanted), _) => Some(requested(wanted, header.as_ref())?),
            (None, Some(header)) => from_header(header, &data, scored)?,
            (None, None) => None,
        };
        let mut columns =
            named.map_or_else(|| inferred(&sample, &data, header.as_ref(), scored), Ok)?;
        if wanted.is_none() && columns.end.is_none() && !scored {
            columns.event = columns
                .event
                .or_else(|| events::column(&data).filter(|at| !columns.ids.contains(at)));
        }
        if wanted.is_none() {
            check_ids_are_people(&data, header.as_ref(), &columns)?;
        }
        if scored && columns.score.is_none() {
            columns.score = header.as_ref().and_then(Header::score).or(Some(columns.width()));
        }
        let is_clock = |line: &&Line| {
            datetime::parse(line.get(columns.time), DateOrder::Dmy).is_some_and(|m| !m.has_date)
        };
        let is_skipped =
            |at: &usize| wanted.as_ref().is_some_and(|wanted| wanted.get(*at) == Some(&"_"));
        let date = header
            .as_ref()
            .and_then(|header| header.date(columns.time))
            .filter(|at| !is_skipped(at));
        if columns.date.is_none() && data.first().is_some_and(is_clock) {
            columns.date = date;
        } else if let (None, Some(date)) = (&wanted, date) {
            check_days_follow_each_other(&data, date, &columns)?;
        }

        check_one_delimiter(sample.delimiter, &data, &columns)?;
        let preamble =
            header.as_ref().map_or_else(|| title_lines(&sample, &columns), |header| header.line);
        let width = header.as_ref().map_or_else(|| usual_width(&data), |header| header.names.len());
        let may_run_on = wanted.is_some()
            || (width > columns.width()
                && (header.is_none() || sample.delimiter == Delimiter::Blanks));
        let max_fields = if may_run_on { usize::MAX } else { width.max(columns.width()) };
        // A sample can miss the one row that settles an ambiguity, so then all lines are asked.
        let format = time_format(&sample, preamble, &columns, options).or_else(|_| {
            sample.split(usize::MAX);
            time_format(&sample, preamble, &columns, options)
        })?;
        let joins_dates = sample.joins_dates && sample.has_clock_times();
        Ok(Self {
            delimiter: sample.delimiter,
            joins_dates,
            header,
            preamble,
            columns,
            max_fields,
            format,
            is_inferred: named.is_none(),
            width,
        })
    }
}

fn inferred(
    sample: &Sample<'_>,
    data: &[&Line],
    header: Option<&Header>,
    scored: bool,
) -> Reason<Columns> {
    if data.is_empty() {
        let line = sample.lines.iter().rfind(|line| !line.is_comment).unwrap_or(&sample.lines[0]);
        return Err(format!(
            "line {}: there is no time column: none of {} is a number or a date",
            line.number,
            line.shown()
        ));
    }
    // A title with a number in it would spoil the columns of a short file.
    let width = usual_width(data);
    let rows: Vec<&Line> =
        data.iter().copied().skip_while(|line| line.fields.len() != width).collect();
    let columns = events::layout(&rows).map_or_else(|| inference::infer(&rows, scored), Ok)?;
    match header {
        Some(header)
            if header.times()?.is_some_and(|named| named != (columns.time, columns.end)) =>
        {
            Err(format!(
                "line {}: cannot tell which of {} are the two ids; name them with --columns TIME,ID,ID",
                header.line,
                header.listed()
            ))
        }
        _ => Ok(columns),
    }
}

fn time_format(
    sample: &Sample<'_>,
    preamble: usize,
    columns: &Columns,
    options: &ReadOptions,
) -> Reason<TimeFormat> {
    let rows = sample.lines.iter().filter(|line| line.number > preamble && !line.is_comment);
    let cell = |line: &Line, at: usize| match columns.date {
        Some(date) => (line.number, [line.get(date), line.get(at)].join(&b' ')),
        None => (line.number, line.get(at).to_vec()),
    };
    let places = [Some(columns.time), columns.end.filter(|_| !columns.is_duration)];
    let cells: Vec<_> =
        rows.flat_map(|line| places.into_iter().flatten().map(move |at| cell(line, at))).collect();
    TimeFormat::settle(&cells, options, matches!(sample.delimiter, Delimiter::Byte(b';' | b'\t')))
}
