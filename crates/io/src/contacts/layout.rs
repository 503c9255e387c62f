//! Settles which column holds what: from `--columns`, else from a header, else from the data.

use std::fmt;

use super::fields::Delimiter;
use super::header::Header;
use super::sample::{Line, SPREAD_LINES, Sample};
use super::time::{self, TimeFormat};
use super::{DateOrder, ReadOptions, Reason, datetime, inference};

const ROLES: [&str; 8] = ["t", "start", "end", "duration", "i", "j", "date", "score"];

/// The place of each role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Columns {
    /// The time, or an interval's start.
    pub time: usize,
    /// An interval's end or, if `is_duration`, its length.
    pub end: Option<usize>,
    pub is_duration: bool,
    /// The date, where the time column has only the clock.
    pub date: Option<usize>,
    pub ids: [usize; 2],
    pub score: Option<usize>,
}

impl Columns {
    pub fn roles(&self) -> impl Iterator<Item = (&'static str, usize)> {
        let (time, [i, j]) = (Some(self.time), self.ids.map(Some));
        let [end, duration] =
            [false, true].map(|kind| self.end.filter(|_| self.is_duration == kind));
        let places = [
            time.filter(|_| self.end.is_none()),
            self.end.and(time),
            end,
            duration,
            i,
            j,
            self.date,
            self.score,
        ];
        ROLES.into_iter().zip(places).filter_map(|(role, place)| Some((role, place?)))
    }

    /// The number of fields that a row needs.
    pub fn width(&self) -> usize {
        self.roles().map(|role| role.1 + 1).max().unwrap_or(0)
    }

    fn from_roles(roles: &[(&str, usize)]) -> Option<Self> {
        let place = |role: &str| roles.iter().find(|entry| entry.0 == role).map(|entry| entry.1);
        let (time, ids) = (place("t").or(place("start"))?, [place("i")?, place("j")?]);
        let (end, is_duration) = (place("end").or(place("duration")), place("duration").is_some());
        let columns =
            Self { time, end, is_duration, date: place("date"), ids, score: place("score") };
        let is_shared =
            (1..roles.len()).any(|at| roles[..at].iter().any(|other| other.1 == roles[at].1));
        (columns.roles().count() == roles.len() && !is_shared).then_some(columns)
    }
}

/// As `--columns` takes it.
impl fmt::Display for Columns {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut names = vec!["_"; self.width()];
        self.roles().for_each(|(role, place)| names[place] = role);
        out.write_str(&names.join(","))
    }
}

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
        if scored && columns.score.is_none() {
            columns.score = header.as_ref().and_then(Header::score).or(Some(columns.width()));
        }
        let is_clock = |line: &&Line| {
            datetime::parse(line.get(columns.time), DateOrder::Dmy).is_some_and(|m| !m.has_date)
        };
        let is_skipped =
            |at: &usize| wanted.as_ref().is_some_and(|wanted| wanted.get(*at) == Some(&"_"));
        let date =
            header.as_ref().and_then(|header| header.date(&columns)).filter(|at| !is_skipped(at));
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
        })
    }
}

/// An id column that has a comma or semicolon in every row has swallowed the column after it.
fn check_one_delimiter(delimiter: Delimiter, data: &[&Line], columns: &Columns) -> Reason<()> {
    let is_joined = |at: &&usize| {
        data.iter().all(|line| line.get(**at).iter().any(|byte| b",;".contains(byte)))
    };
    match (delimiter, columns.ids.iter().find(is_joined), data.first()) {
        (Delimiter::Blanks, Some(&at), Some(line)) => Err(format!(
            "line {}: {} looks like two fields, in a file that blanks separate; use one separator throughout",
            line.number,
            crate::error::quoted(line.get(at))
        )),
        _ => Ok(()),
    }
}

/// Numeric times that start again each day would lay the days over each other.
fn check_days_follow_each_other(data: &[&Line], date: usize, columns: &Columns) -> Reason<()> {
    let mut rows: Vec<_> = data
        .iter()
        .filter_map(|line| Some((time::any_reading(line.get(columns.time))?.0, *line)))
        .collect();
    rows.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.get(date).cmp(b.1.get(date))));
    let mut days = rustc_hash::FxHashSet::default();
    match rows
        .chunk_by(|a, b| a.1.get(date) == b.1.get(date))
        .find(|run| !days.insert(run[0].1.get(date)))
    {
        Some(run) => Err(format!(
            "line {}: the times of day {} overlap those of another day; add the day to the time, or ignore it with --columns {columns}",
            run[0].1.number,
            crate::error::quoted(run[0].1.get(date))
        )),
        None => Ok(()),
    }
}

fn usual_width(data: &[&Line]) -> usize {
    let mut widths: Vec<usize> = data.iter().map(|line| line.fields.len()).collect();
    widths.sort_unstable();
    widths.get(widths.len().saturating_sub(1) / 2).copied().unwrap_or(0)
}

/// The line of names above the data. A comment counts only if its names are known or asked for.
fn find_header(sample: &Sample<'_>, wanted: Option<&[&str]>) -> Option<Header> {
    let leading = &sample.lines[..sample.leading];
    let is_known = |header: &Header| {
        let is_asked_for =
            |name: &&str| header.find(name.rsplit('=').next().unwrap_or(name)).is_some();
        wanted.is_some_and(|wanted| wanted.iter().all(is_asked_for))
            || (header.times() != Ok(None) && header.ids() != Ok(None))
    };
    // A title may hold a number, but two like lines in a row with one are data.
    let is_data = |pair: &[&Line]| {
        pair.iter().all(|line| line.could_be_data()) && pair[0].fields.len() == pair[1].fields.len()
    };
    let content: Vec<&Line> = leading.iter().filter(|line| !line.is_comment).collect();
    let first_data = content.windows(2).find(|pair| is_data(pair)).map(|pair| pair[0]);
    let first_data =
        first_data.or_else(|| content.iter().copied().rfind(|line| line.could_be_data()));
    let above =
        leading.iter().take_while(|line| first_data.is_none_or(|data| line.number < data.number));
    let above: Vec<&Line> = above.collect();
    let is_names = |line: &&&Line| line.fields.len() >= 3 && !line.could_be_data();
    // Prose in a comment can mention the names, but it has another number of words.
    let fits = |line: &&&Line| {
        !line.is_comment || first_data.is_none_or(|data| data.fields.len() == line.fields.len())
    };
    let known = above
        .iter()
        .rev()
        .filter(is_names)
        .filter(fits)
        .map(|line| Header::new(line))
        .find(is_known);
    known.or_else(|| {
        let line = above.iter().rfind(|line| !line.is_comment).filter(is_names)?;
        // A first row whose time is mistyped or missing still has ids that come again.
        let recurs = |field: &Vec<u8>| {
            !field.is_empty()
                && sample.data(line.number).iter().any(|row| row.fields.contains(field))
        };
        let is_garbled = |field: &Vec<u8>| field.first().is_some_and(u8::is_ascii_digit);
        let is_like_data =
            first_data.is_none_or(|data| data.fields.len().abs_diff(line.fields.len()) <= 1);
        let is_row = line.fields.iter().any(|field| recurs(field) || is_garbled(field));
        (is_like_data && !is_row).then(|| Header::new(line))
    })
}

/// Without a header: the last of the first lines that cannot be meant as a contact.
fn title_lines(sample: &Sample<'_>, columns: &Columns) -> usize {
    let data = sample.data(0);
    let is_title = |line: &&Line| {
        let is_id = |at: &usize| {
            data.iter().any(|row| {
                row.number != line.number
                    && columns.ids.iter().any(|&id| row.get(id) == line.get(*at))
            })
        };
        let is_timed = line.get(columns.time).first().is_some_and(u8::is_ascii_digit)
            || time::any_reading(line.get(columns.time)).is_some();
        let has_row_shape =
            line.fields.len() == usual_width(&data) && sample.delimiter != Delimiter::Blanks;
        line.is_comment || !(is_timed || has_row_shape || columns.ids.iter().any(is_id))
    };
    let titles = sample.lines.iter().take_while(is_title).filter(|line| !line.is_comment);
    titles.last().filter(|_| !data.is_empty()).map_or(0, |line| line.number)
}

/// Reads `--columns`.
fn requested(wanted: &[&str], header: Option<&Header>) -> Reason<Columns> {
    let find = |name: &str| match header {
        Some(header) => header.find(name).ok_or_else(|| {
            format!("there is no column `{name}`; the columns are {}", header.listed())
        }),
        None => Err(format!(
            "the file has no header with a column `{name}`; give roles by position, as in --columns i,j,_,t"
        )),
    };
    let is_role = |name: &&str| ROLES.contains(name);
    let is_all_named =
        header.is_some_and(|header| wanted.iter().all(|name| header.find(name).is_some()));
    let roles: Vec<(&str, usize)> = if wanted.iter().all(|name| name.contains('=')) {
        let pairs = wanted.iter().filter_map(|pair| pair.split_once('='));
        pairs.map(|(role, name)| Ok((role.trim(), find(name.trim())?))).collect::<Reason<_>>()?
    } else if wanted.iter().all(is_role) && is_all_named {
        wanted.iter().map(|&name| Ok((name, find(name)?))).collect::<Reason<_>>()?
    } else if wanted.iter().all(|name| is_role(name) || *name == "_") {
        wanted.iter().copied().zip(0..).filter(|entry| entry.0 != "_").collect()
    } else {
        let roles: &[&str] =
            if wanted.len() == 3 { &["t", "i", "j"] } else { &["start", "end", "i", "j", "?"] };
        roles
            .iter()
            .zip(wanted)
            .map(|(&role, name)| Ok((role, find(name)?)))
            .collect::<Reason<_>>()?
    };
    Columns::from_roles(&roles).ok_or_else(|| {
        format!(
            "--columns {} must name i, j and t, or start with end or duration, each once",
            wanted.join(",")
        )
    })
}

/// The columns that a header's names settle, if they do.
fn from_header(header: &Header, data: &[&Line], scored: bool) -> Reason<Option<Columns>> {
    let (times, ids) = (header.times()?, header.ids()?);
    let mut taken: Vec<usize> =
        times.iter().flat_map(|&(time, end)| [Some(time), end]).flatten().collect();
    taken.extend(ids.into_iter().flatten().chain(header.score().filter(|_| scored)));
    let rest: Vec<usize> = (0..header.names.len())
        .filter(|at| !taken.contains(at) && !header.names[*at].is_empty())
        .collect();
    let is_moment = |at: &&usize| {
        data.first().is_some_and(|line| time::any_reading(line.get(**at)).is_some_and(|r| r.1))
    };
    let is_amount = |at: usize| {
        ["weight", "count", "duration", "value", "rssi"]
            .iter()
            .any(|name| header.find(name) == Some(at))
    };
    let ((time, end), ids) = match (times, ids, &rest[..]) {
        (Some(times), Some(ids), _) => (times, ids),
        (Some(times), None, &[i, j]) if !is_amount(i) && !is_amount(j) => (times, [i, j]),
        (None, Some(ids), _) => match rest.iter().filter(is_moment).collect::<Vec<_>>()[..] {
            [&time] => ((time, None), ids),
            _ => {
                return Err(format!(
                    "line {}: none of the columns {} is known as a time; name it with --columns TIME,ID,ID",
                    header.line,
                    header.listed()
                ));
            }
        },
        _ => return Ok(None),
    };
    let is_duration = end.is_some() && end == header.duration();
    Ok(Some(Columns { time, end, is_duration, date: None, ids, score: None }))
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
    let columns = inference::infer(&rows, scored)?;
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
