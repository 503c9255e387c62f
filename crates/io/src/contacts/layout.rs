//! Settles which column holds what: from `--columns`, else from a header, else from the data.

use super::columns::{Columns, from_header, requested};
use super::header::Header;
use super::pitfalls::{check_days_count_on, check_ids_are_people};
use super::sample::{Line, Part, column_of, usual_width};
use super::timing::Timing;
use super::{ReadOptions, Reason, events, inference};

pub struct Layout {
    pub header: Option<Header>,
    pub columns: Columns,
    pub timing: Timing,
    pub is_inferred: bool,
    /// The number of fields in most rows.
    pub width: usize,
}

/// The names in `--columns`.
pub fn wanted(options: &ReadOptions) -> Option<Vec<&str>> {
    options.columns.as_ref().map(|text| text.split(',').map(str::trim).collect())
}

/// The roles of the columns, and whether only the data has shown them. `data` are rows from the start.
pub fn roles(
    header: Option<&Header>,
    data: &[&Line],
    options: &ReadOptions,
    scored: bool,
) -> Reason<(Columns, bool)> {
    let wanted = wanted(options);
    let named = match (&wanted, header) {
        (Some(wanted), _) => Some(requested(wanted, header)?),
        (None, Some(header)) => from_header(header, data, scored)?,
        (None, None) => None,
    };
    let mut columns = named.map_or_else(|| inferred(data, header, scored), Ok)?;
    if wanted.is_none() {
        let has_events = columns.end.is_none() && !scored;
        columns.event = columns
            .event
            .or_else(|| events::column(data).filter(|at| has_events && !columns.ids.contains(at)));
        check_ids_are_people(data, header, &columns)?;
    }
    if scored && columns.score.is_none() {
        columns.score = header.and_then(Header::score).or(Some(columns.width()));
    }
    let is_clock =
        data.first().is_some_and(|line| line.part_of_a_moment(columns.time) == Some(Part::Clock));
    let is_hour = header.is_some_and(|header| header.find("hour") == Some(columns.time));
    let is_packed = options.time_unit.as_deref().is_some_and(|unit| unit.starts_with("hhmm"));
    if columns.date.is_none() && (is_clock || is_packed || (is_hour && wanted.is_none())) {
        let is_free = |at: &usize| {
            !columns.ids.contains(at)
                && wanted.as_ref().is_none_or(|wanted| wanted.get(*at) != Some(&"_"))
        };
        columns.date = header
            .and_then(|header| header.date(columns.time))
            .or_else(|| column_of(Part::Date, data))
            .filter(is_free);
        if wanted.is_none() {
            check_days_count_on(header, &columns)?;
        }
    }
    Ok((columns, named.is_none()))
}

fn inferred(data: &[&Line], header: Option<&Header>, scored: bool) -> Reason<Columns> {
    if data.is_empty() {
        return Err("there is no time column: no row has a number or a date beside two ids".into());
    }
    // A title with a number in it would spoil the columns of a short file.
    let width = usual_width(data);
    let rows: Vec<&Line> =
        data.iter().copied().skip_while(|line| line.fields.len() != width).collect();
    let columns = events::layout(&rows).map_or_else(|| inference::infer(&rows, scored), Ok);
    let Some((header, (time, end))) =
        header.map(|header| Reason::Ok(Some(header).zip(header.times()?))).transpose()?.flatten()
    else {
        return columns;
    };
    columns.ok().filter(|columns| (columns.time, columns.end) == (time, end)).ok_or_else(|| {
        let times = match end {
            Some(end) if Some(end) == header.duration() => format!("start={},duration={}", header.names[time], header.names[end]),
            Some(end) => format!("start={},end={}", header.names[time], header.names[end]),
            None => format!("t={}", header.names[time]),
        };
        format!("line {}: cannot tell which of {} are the two ids; name them with --columns '{times},i=NAME,j=NAME'", header.line, header.listed())
    })
}

impl Layout {
    /// The column that a user means by a header's name, a role or a place.
    pub fn column(&self, name: &str) -> Reason<usize> {
        let by_role = || {
            self.columns.roles().find_map(|(role, place)| {
                (role == name || (role, name) == ("start", "t")).then_some(place)
            })
        };
        let by_place = || name.trim_start_matches('$').parse::<usize>().ok()?.checked_sub(1);
        let by_name = self
            .header
            .as_ref()
            .filter(|_| !name.starts_with('$'))
            .and_then(|header| header.find(name));
        by_name.or_else(by_role).or_else(by_place).ok_or_else(|| match &self.header {
            Some(header) => format!("there is no column `{name}`; the columns are {}", header.listed()),
            None => "the file has no header, so name the column t, i or j, or by its place, as in '$4 > -80'".into(),
        })
    }

    /// A column of days that numeric times may or may not need.
    pub fn unused_days(&self, options: &ReadOptions) -> Option<usize> {
        let is_open = options.columns.is_none() && self.timing.is_numeric();
        self.header
            .as_ref()?
            .date(self.columns.time)
            .filter(|at| is_open && !self.columns.ids.contains(at))
    }
}
