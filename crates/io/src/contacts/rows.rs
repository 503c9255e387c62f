//! The pass over all lines of a file.

use std::io::Read;

use linkcast_network::Contact;

use super::fields::{Fields, Splitter};
use super::filter::Condition;
use super::ids::Ids;
use super::layout::Layout;
use super::lines::Lines;
use super::offsets::Offsets;
use super::sample::comment;
use super::time::{ORDER_MATTERS, ORDERS, TimeFormat};
use super::{DecimalMark, ReadOptions, Reason, Recording, Score, events, number};
use crate::error::quoted;
use crate::{Error, Source, limits, source};

impl Recording {
    /// Reads a contact file.
    pub fn read(source: &Source, options: &ReadOptions) -> crate::Result<Self> {
        read_source(source, options, false)
    }

    /// Reads `t i j score` rows.
    pub fn read_scored(source: &Source, options: &ReadOptions) -> crate::Result<Self> {
        read_source(source, options, true)
    }
}

/// Where the order of day and month is open, the whole file decides: just one order may read it all.
fn read_source(source: &Source, options: &ReadOptions, scored: bool) -> crate::Result<Recording> {
    read_once(source, options, scored).or_else(|error| {
        let orders = ORDERS.into_iter().filter(|_| error.0.ends_with(ORDER_MATTERS));
        let mut readings = orders.flat_map(|order| {
            read_once(source, &ReadOptions { date_order: Some(order), ..options.clone() }, scored)
        });
        readings.next().filter(|_| readings.next().is_none()).ok_or(error)
    })
}

fn read_once(source: &Source, options: &ReadOptions, scored: bool) -> crate::Result<Recording> {
    let read = source.unpack(options.member.as_deref(), &mut |input| read(input, options, scored));
    let recording = read.map_err(|error| source::explain(&error)).flatten();
    Ok(Recording {
        name: source.to_string(),
        ..recording.map_err(|cause| Error::at(source, cause))?
    })
}

fn read(input: &mut dyn Read, options: &ReadOptions, scored: bool) -> Reason<Recording> {
    let encoding = options.encoding.as_ref().map(|label| {
        encoding_rs::Encoding::for_label(label.as_bytes()).ok_or_else(|| {
            format!("`{label}` is not an encoding; try windows-1252, utf-16le or shift_jis")
        })
    });
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    decoder.encoding(encoding.transpose()?).bom_override(true).utf8_passthru(true).strip_bom(true);
    let mut lines = Lines::new(decoder.build(input))?;
    let layout = Layout::of(lines.head(), options, scored)?;
    let mut splitter = Splitter::new(layout.delimiter);
    splitter.joins_dates = layout.joins_dates;
    let mut rows = Rows {
        conditions: Condition::all(&options.conditions, &layout)?,
        layout: &layout,
        recording: Recording::default(),
        ids: Ids::default(),
        previous_time: (Vec::new(), 0),
        offsets: Offsets::default(),
        goes_up: Vec::new(),
    };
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
        if number <= layout.preamble {
            continue;
        }
        if !unfinished.is_empty() {
            unfinished.push(b'\n');
            unfinished.extend(line);
            if line.contains(&b'"')
                && let Some(fields) = splitter.split(&unfinished)
            {
                rows.add(fields, row_begins).map_err(here)?;
                unfinished.clear();
            }
        } else if let Some(text) = comment(line) {
            rows.check_comment(text, splitter.split(line)).map_err(here)?;
        } else if let Some(fields) = splitter.split(line) {
            rows.add(fields, number).map_err(here)?;
        } else {
            unfinished.extend(line);
        }
    }
}

struct Rows<'a> {
    layout: &'a Layout,
    conditions: Vec<Condition>,
    recording: Recording,
    ids: Ids,
    /// Rows come in runs of one time, so the latest spelling is kept with its ticks.
    previous_time: (Vec<u8>, i64),
    offsets: Offsets,
    /// In a log of events, whether each row begins a contact.
    goes_up: Vec<bool>,
}

impl Rows<'_> {
    #[inline]
    fn add(&mut self, fields: Fields<'_>, line: usize) -> Reason<()> {
        if fields.len() == 0 {
            return Ok(());
        }
        match self.add_row(fields, line) {
            Err(_) if self.is_harmless(fields) => Ok(()),
            outcome => {
                self.recording.rows.read += 1;
                outcome
            }
        }
    }

    /// Files that were joined repeat their header, and DOS ends a file with a mark of its own.
    fn is_harmless(&self, fields: Fields<'_>) -> bool {
        let text = |at: usize| {
            String::from_utf8_lossy(fields.get(at)).trim_start_matches('\u{feff}').to_owned()
        };
        let repeats =
            |names: &[String]| names.iter().enumerate().all(|(at, name)| text(at) == *name);
        self.layout.header.as_ref().is_some_and(|header| repeats(&header.names))
            || (0..fields.len()).all(|at| {
                text(at).trim_matches(|c: char| c.is_whitespace() || c == '\u{1a}').is_empty()
            })
    }

    #[inline]
    fn add_row(&mut self, fields: Fields<'_>, line: usize) -> Reason<()> {
        let Layout { columns, max_fields, delimiter, .. } = self.layout;
        if self.recording.rows.read >= limits::ROWS {
            return Err(format!("the file has more than the limit of {} rows", limits::ROWS));
        }
        if fields.len() > *max_fields {
            return Err(format!(
                "the row has {} fields where {max_fields} are expected (the last is {}); quote a field that holds {}, \
                 or say which to skip, as in --columns {columns} for the last or --columns _,{columns} for the first",
                fields.len(),
                quoted(fields.get(fields.len() - 1)),
                delimiter.name()
            ));
        }
        for condition in &self.conditions {
            if !condition.accepts(fields, self.layout)? {
                self.layout.format.read(&self.time_text(fields, columns.time))?;
                self.recording.rows.filtered += 1;
                return Ok(());
            }
        }
        let (time, end) = self.times(fields)?;
        let nodes = [
            self.ids.number(fields.get(columns.ids[0]))?,
            self.ids.number(fields.get(columns.ids[1]))?,
        ];
        if nodes[0] == nodes[1] {
            self.recording.rows.loops += 1;
            return Ok(());
        }
        if let Some(cell) = columns.score.map(|at| fields.get(at)) {
            let score = number::float(cell).filter(|score| score.is_finite());
            let score = score.ok_or_else(|| {
                format!(
                    "the score {} is not a finite number; give one, or leave the row out",
                    quoted(cell)
                )
            })?;
            self.recording.scores.push(Score { value: score, line });
        }
        if let Some(cell) = columns.event.map(|at| fields.get(at)) {
            self.goes_up.push(events::goes_up(cell).ok_or_else(|| {
                format!("the event {} is none of + and -, up and down, or on and off", quoted(cell))
            })?);
        }
        self.recording.contacts.push(Contact { time, nodes });
        self.recording.ends.extend(end);
        Ok(())
    }

    fn time_text<'f>(&self, fields: Fields<'f>, at: usize) -> std::borrow::Cow<'f, [u8]> {
        self.layout.columns.date.map_or(fields.get(at).into(), |date| {
            [fields.get(date), fields.get(at)].join(&b' ').into()
        })
    }

    /// The row's time in ticks, and the end of its interval.
    #[inline]
    fn times(&mut self, fields: Fields<'_>) -> Reason<(i64, Option<i64>)> {
        let Layout { columns, format, .. } = self.layout;
        let text = self.time_text(fields, columns.time);
        if let Some(at) = columns.end {
            let (start, end_text) = (format.read(&text)?, self.time_text(fields, at));
            let length = || {
                number::with_mark(fields.get(at), DecimalMark::Point).filter(|&length| length >= 0)
            };
            let end = match columns.is_duration {
                false => format.read(&end_text)?,
                true => (
                    start.0
                        + length().ok_or_else(|| {
                            format!(
                                "the duration {} is not a number from 0 up",
                                quoted(fields.get(at))
                            )
                        })?,
                    start.1,
                ),
            };
            if end.0 < start.0 {
                return Err(format!(
                    "the interval ends at {} before it starts at {}; correct it, or check --columns",
                    quoted(end_text),
                    quoted(text)
                ));
            }
            [start, end].into_iter().for_each(|moment| self.offsets.note(moment));
            self.recording.refine(number::decimals(end.0))?;
            return Ok((self.recording.ticks(start.0)?, Some(self.recording.ticks(end.0)?)));
        }
        if text.is_empty() || *text != self.previous_time.0 {
            self.previous_time.1 =
                match (format, self.recording.clock.decimals, number::digits(&text)) {
                    (TimeFormat::Number(_), 0, Some(time)) => time,
                    _ => {
                        let moment = format.read(&text)?;
                        self.offsets.note(moment);
                        self.recording.ticks(moment.0)?
                    }
                };
            (*text).clone_into(&mut self.previous_time.0);
        }
        Ok((self.previous_time.1, None))
    }

    /// Where ids come first, `#7,#9,20` could be a contact as well as a comment.
    fn check_comment(&self, text: &[u8], fields: Option<Fields<'_>>) -> Reason<()> {
        let Layout { columns, format, .. } = self.layout;
        let is_row = |fields: &Fields<'_>| {
            fields.len() >= columns.width() && format.read(fields.get(columns.time)).is_ok()
        };
        match fields.filter(is_row) {
            Some(fields)
                if !text.first().is_some_and(u8::is_ascii_whitespace)
                    && fields.get(0).len() > 1 =>
            {
                Err(format!(
                    "{} could begin a comment or be an id; put the id in quotes, or a space after the comment mark",
                    quoted(fields.get(0))
                ))
            }
            _ => Ok(()),
        }
    }

    fn finish(self, options: &ReadOptions) -> Reason<Recording> {
        let Self { layout, mut recording, ids, offsets, goes_up, .. } = self;
        let Layout { columns, header, .. } = layout;
        let unit = options.time_unit.as_deref().or_else(|| header.as_ref()?.unit(columns.time));
        layout.format.set_clock(&mut recording, unit, offsets.latest())?;
        recording.zones = offsets.zones(&recording.clock);
        recording.notes.extend(super::notes::on(layout, &ids.names, options));
        if columns.event.is_some() {
            events::pair_up(&mut recording, &goes_up);
        }
        if recording.ends.is_empty() && recording.scores.is_empty() {
            recording.contacts.sort_unstable_by_key(|contact| contact.time);
        }
        Ok(Recording {
            names: ids.names,
            columns: columns.to_string(),
            delimiter: layout.delimiter.name(),
            ..recording
        })
    }
}
