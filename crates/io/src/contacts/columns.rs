//! The role of each column, from `--columns` or from a header's names.

use std::fmt;

use super::header::Header;
use super::sample::{Line, Part, column_of};
use super::{Reason, time};

const ROLES: [&str; 9] = ["t", "start", "end", "duration", "i", "j", "date", "score", "event"];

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
    /// Whether the row begins or ends a contact.
    pub event: Option<usize>,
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
            self.event,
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
        let columns = Self {
            time,
            end,
            is_duration,
            date: place("date"),
            ids,
            score: place("score"),
            event: place("event").filter(|_| end.is_none()),
        };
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

/// Reads `--columns`.
pub fn requested(wanted: &[&str], header: Option<&Header>) -> Reason<Columns> {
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
pub fn from_header(header: &Header, data: &[&Line], scored: bool) -> Reason<Option<Columns>> {
    if header.is_numbered() {
        return Ok(None);
    }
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
        (Some(_), None, &[_, _]) if !scored => {
            return Err(format!(
                "line {}: of {}, a measurement would become a person; a contact needs a time and two ids",
                header.line,
                header.listed()
            ));
        }
        (None, Some(ids), _)
            if let Some(time) =
                column_of(Part::Clock, data).filter(|_| column_of(Part::Date, data).is_some()) =>
        {
            ((time, None), ids)
        }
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
    Ok(Some(Columns { time, end, is_duration, date: None, ids, score: None, event: None }))
}
