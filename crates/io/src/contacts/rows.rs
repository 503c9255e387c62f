//! Turns the rows of any source into a recording.

use linkcast_network::Contact;

use super::columns::Columns;
use super::datetime::Moment;
use super::filter::Condition;
use super::groups::GroupColumns;
use super::ids::Ids;
use super::layout::Layout;
use super::offsets::Offsets;
use super::pitfalls::{DaySpans, check_days_count_on};
use super::value::{Row, Value};
use super::{ReadOptions, Reason, Recording, Score, events, notes, number};
use crate::limits;

pub enum Outcome {
    Read(Box<Recording>),
    /// The rows have shown that they must be read again in this layout.
    Needs(Columns),
}

pub struct Rows<'a> {
    pub layout: &'a Layout,
    pub recording: Recording,
    conditions: Vec<Condition>,
    ids: Ids,
    has_items: bool,
    groups: Option<GroupColumns>,
    latest: LatestTime,
    offsets: Offsets,
    unused_days: Option<(usize, DaySpans)>,
    /// In a log of events, whether each row begins a contact.
    goes_up: Vec<bool>,
    /// The places of the intervals without an end.
    open: Vec<usize>,
}

/// Rows come in runs of one time, so the latest is kept with its ticks.
#[derive(Default)]
struct LatestTime {
    text: Vec<u8>,
    moment: Option<Moment>,
    ticks: i64,
}

impl<'a> Rows<'a> {
    pub fn new(layout: &'a Layout, options: &ReadOptions) -> Reason<Self> {
        let Layout { header, columns, .. } = layout;
        if options.closed_ends && (columns.end.is_none() || columns.is_duration) {
            return Err("--closed-ends has no effect without a column of ends".into());
        }
        let has_closed_ends = options.closed_ends
            || header.as_ref().zip(columns.end).is_some_and(|(header, end)| header.is_last(end));
        Ok(Self {
            layout,
            recording: Recording {
                has_closed_ends,
                columns: columns.to_string(),
                ..Recording::default()
            },
            conditions: Condition::all(&options.conditions, layout)?,
            ids: Ids::default(),
            has_items: options.columns.is_none()
                && header.as_ref().is_some_and(|header| header.has_items(columns.ids)),
            groups: options
                .groups
                .as_deref()
                .map(|names| GroupColumns::named(names, layout))
                .transpose()?,
            latest: LatestTime::default(),
            offsets: Offsets::default(),
            unused_days: layout.unused_days(options).map(|at| (at, DaySpans::default())),
            goes_up: Vec::new(),
            open: Vec::new(),
        })
    }

    /// A row that fails is not counted.
    #[inline]
    pub fn add(&mut self, row: &impl Row, line: usize) -> Reason<()> {
        if self.recording.rows.read >= limits::CONTACTS {
            return Err(format!("the file has more than the limit of {} rows", limits::CONTACTS));
        }
        self.take(row, line).inspect(|()| self.recording.rows.read += 1)
    }

    #[inline]
    fn take(&mut self, row: &impl Row, line: usize) -> Reason<()> {
        let Layout { columns, timing, .. } = self.layout;
        for condition in &self.conditions {
            if !condition.accepts(row, self.layout)? {
                // A repeated header fails here, and so is not counted.
                if !row.value(columns.time).is_missing() {
                    timing.moment(row, columns, columns.time)?;
                }
                self.recording.rows.filtered += 1;
                return Ok(());
            }
        }
        let (time, end) = match columns.end {
            Some(at) => self.interval(row, at)?,
            None => (self.time(row)?, None),
        };
        let [i, j] = columns.ids;
        let nodes = [
            self.ids.number(row.value(i))?,
            if self.has_items {
                self.ids.number_of_item(row.value(j))?
            } else {
                self.ids.number(row.value(j))?
            },
        ];
        if nodes[0] == nodes[1] {
            self.recording.rows.loops += 1;
            return Ok(());
        }
        if let Some(value) = columns.score.map(|at| row.value(at)) {
            let score = value.number().filter(|score| score.is_finite());
            let score = score.ok_or_else(|| {
                format!(
                    "the score {} is not a finite number; give one, or leave the row out",
                    value.quoted()
                )
            })?;
            self.recording.scores.push(Score { value: score, line });
        }
        if let Some(value) = columns.event.map(|at| row.value(at)) {
            let goes_up = events::goes_up(&value.text());
            self.goes_up.push(goes_up.ok_or_else(|| {
                format!(
                    "the event {} is none of + and -, up and down, or on and off",
                    value.quoted()
                )
            })?);
        }
        if let Some(groups) = &mut self.groups {
            groups.note(row, nodes, &self.ids.names)?;
        }
        if let Some((at, spans)) = &mut self.unused_days {
            spans.note(
                &row.value(*at).text(),
                time as f64 / self.recording.clock.ticks_per_unit() as f64,
            );
        }
        if columns.end.is_some() {
            self.open.extend(end.is_none().then_some(self.recording.ends.len()));
            self.recording.ends.push(end.unwrap_or(time));
        }
        self.recording.contacts.push(Contact { time, nodes });
        Ok(())
    }

    /// The start and the end of a row's interval, in ticks.
    fn interval(&mut self, row: &impl Row, at: usize) -> Reason<(i64, Option<i64>)> {
        let Layout { columns, timing, .. } = self.layout;
        let start = timing.moment(row, columns, columns.time)?;
        let end = timing.end(row, columns, at, start)?;
        [start].into_iter().chain(end).for_each(|moment| self.offsets.note(moment));
        self.recording.refine(number::decimals(end.unwrap_or(start).nanos))?;
        Ok((
            self.recording.ticks(start.nanos)?,
            end.map(|end| self.recording.ticks(end.nanos)).transpose()?,
        ))
    }

    /// The row's time in ticks.
    #[inline]
    fn time(&mut self, row: &impl Row) -> Reason<i64> {
        let Layout { columns, timing, .. } = self.layout;
        let value = row.value(columns.time);
        if timing.is_numeric()
            && self.recording.clock.decimals == 0
            && let Some(whole) = value.whole()
        {
            return Ok(whole);
        }
        if columns.date.is_none()
            && matches!(value, Value::Moment(moment) if Some(moment) == self.latest.moment)
        {
            return Ok(self.latest.ticks);
        }
        let text = if let (Value::Text(text), None) = (value, columns.date) { text } else { b"" };
        if text.is_empty() || text != self.latest.text {
            let moment = timing.moment(row, columns, columns.time)?;
            if self.latest.moment != Some(moment) {
                self.offsets.note(moment);
                (self.latest.ticks, self.latest.moment) =
                    (self.recording.ticks(moment.nanos)?, Some(moment));
            }
            text.clone_into(&mut self.latest.text);
        }
        Ok(self.latest.ticks)
    }

    pub fn finish(self, options: &ReadOptions) -> Reason<Outcome> {
        let Self {
            layout,
            mut recording,
            mut ids,
            groups,
            offsets,
            unused_days,
            goes_up,
            open,
            ..
        } = self;
        if let Some((at, _)) = unused_days.filter(|(_, spans)| !spans.follow_each_other()) {
            let columns = Columns { date: Some(at), ..layout.columns };
            return check_days_count_on(layout.header.as_ref(), &columns)
                .map(|()| Outcome::Needs(columns));
        }
        layout.timing.set_clock(&mut recording, offsets.latest());
        recording.zones = offsets.zones(&recording.clock);
        recording.notes.extend(ids.settle_items());
        recording.groups =
            groups.map(|groups| groups.by_id(&ids.names)).transpose()?.unwrap_or_default();
        recording.names = ids.names;
        recording.notes.extend(notes::on(layout, &recording, options));
        recording.run_to_the_end(&open);
        if layout.columns.event.is_some() {
            events::pair_up(&mut recording, &goes_up);
        }
        if recording.ends.is_empty() && recording.scores.is_empty() {
            recording.contacts.sort_unstable_by_key(|contact| contact.time);
        }
        Ok(Outcome::Read(recording.into()))
    }
}
