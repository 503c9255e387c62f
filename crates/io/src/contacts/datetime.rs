//! Date-times as people and spreadsheets write them. jiff reads them, once their shape has shown
//! which pattern they have. The machine's time zone is never consulted.

use std::fmt;

use jiff::civil::{Date, Time};
use jiff::fmt::{strtime, temporal::Pieces};
use jiff::tz::Offset;

use super::DateOrder;
use super::number::{self, NANOS};

pub const DAY: i128 = 86_400 * NANOS;

/// A point in time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moment {
    /// Since 1970, or since midnight where there is no date. A plain number is in billionths.
    pub nanos: i128,
    /// Seconds east of UTC, if given.
    pub offset: Option<i32>,
    pub has_date: bool,
}

impl Moment {
    pub fn undated(nanos: i128) -> Self {
        Self { nanos, ..Self::default() }
    }

    /// What the clocks showed.
    pub fn local(self) -> i128 {
        self.nanos + i128::from(self.offset.unwrap_or(0)) * NANOS
    }

    fn of(date: Option<Date>, time: Time, offset: Option<Offset>) -> Option<Self> {
        let local = date.unwrap_or(Date::constant(1970, 1, 1)).to_datetime(time);
        let nanos = offset.unwrap_or(Offset::UTC).to_timestamp(local).ok()?.as_nanosecond();
        Some(Self { nanos, offset: offset.map(Offset::seconds), has_date: date.is_some() })
    }
}

/// In ISO 8601.
impl fmt::Display for Moment {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = jiff::Timestamp::from_nanosecond(self.nanos)
            .ok()
            .zip(Offset::from_seconds(self.offset.unwrap_or(0)).ok());
        match parts {
            None => out.write_str("out of range"),
            Some((moment, zone)) if !self.has_date => zone.to_datetime(moment).time().fmt(out),
            Some((moment, zone)) if self.offset.is_some() => {
                moment.display_with_offset(zone).fmt(out)
            }
            Some((moment, zone)) => zone.to_datetime(moment).fmt(out),
        }
    }
}

/// Reads a date, a clock time or both. `order` settles dates that start with the day or month.
pub fn parse(text: &[u8], order: DateOrder) -> Option<Moment> {
    let text = std::str::from_utf8(text).ok()?.trim();
    if text.get(4..5) == Some("-")
        && let Ok(iso) = Pieces::parse(text)
    {
        return Moment::of(
            Some(iso.date()),
            iso.time().unwrap_or_default(),
            iso.to_numeric_offset(),
        );
    }
    if let (8 | 12 | 14, Some(_), Some("19" | "20")) =
        (text.len(), number::digits(text.as_bytes()), text.get(..2))
    {
        let compact =
            jiff::civil::DateTime::strptime("%Y%m%d%H%M%S", format!("{text:0<14}")).ok()?;
        return Moment::of(Some(compact.date()), compact.time(), None);
    }
    if text.starts_with(char::is_alphabetic)
        && let Ok(moment) = jiff::civil::DateTime::strptime("%a %b %e %H:%M:%S %Y", text)
    {
        return Moment::of(Some(moment.date()), moment.time(), None);
    }
    let Some(colon) = text.find(':') else {
        return Moment::of(Some(calendar(text, order)?), Time::midnight(), None);
    };
    let date = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
    let ((time, offset), date) =
        (clock(&text[date.len()..])?, date.trim_end_matches(['T', '_', ',', ' ']));
    // Days may be counted instead of dated: `2 09:00` or `2 days 09:00`.
    match [" days", " day", ""]
        .iter()
        .find_map(|word| date.strip_suffix(word)?.parse::<u16>().ok())
        .or(date.is_empty().then_some(0))
    {
        Some(days) => Moment::of(None, time, offset)
            .map(|clock| Moment { nanos: clock.nanos + i128::from(days) * DAY, ..clock }),
        None => Moment::of(Some(calendar(date, order)?), time, offset),
    }
}

fn calendar(text: &str, order: DateOrder) -> Option<Date> {
    let is_word = |word: &str| word.starts_with(char::is_alphabetic);
    let is_weekday = |word: &&str| {
        is_word(word) && word.get(..3).is_some_and(|start| strtime::parse("%a", start).is_ok())
    };
    let words = text
        .split(['-', '/', '.', ',', ' '])
        .filter(|word| !word.is_empty())
        .skip_while(is_weekday);
    let words: Vec<&str> =
        words.map(|word| word.get(..3).filter(|_| is_word(word)).unwrap_or(word)).collect();
    let [year, month, day] = match (&words[..], order) {
        // Stata writes 04mar2024.
        (&[whole], _) if whole.len() == 9 => return Date::strptime("%d%b%Y", whole).ok(),
        (&[year, month, day], _) if year.len() == 4 || order == DateOrder::Ymd => {
            [year, month, day]
        }
        (&[month, day, year], _) if is_word(month) => [year, month, day],
        // Nobody puts the month first and separates with points.
        (&[month, day, year], DateOrder::Mdy) if !is_word(day) && !text.contains('.') => {
            [year, month, day]
        }
        (&[day, month, year], _) => [year, month, day],
        _ => return None,
    };
    let year = match year.len() {
        4 => year.parse().ok()?,
        2 => strtime::parse("%y", year).ok()?.year()?,
        _ => return None,
    };
    let month = month.parse().ok().or_else(|| strtime::parse("%b", month).ok()?.month())?;
    Date::new(year, month, day.parse().ok()?).ok()
}

fn clock(text: &str) -> Option<(Time, Option<Offset>)> {
    let (time, zone) = text
        .split_at(text.bytes().position(|byte| b"+-ZUGzug".contains(&byte)).unwrap_or(text.len()));
    let has_seconds = time.bytes().filter(|&byte| byte == b':').count() > 1;
    let pattern = match (has_seconds, time.trim_end().ends_with(['M', 'm'])) {
        (false, false) => "%H:%M ",
        (false, true) => "%I:%M %p ",
        (true, false) => "%H:%M:%S%.f ",
        (true, true) => "%I:%M:%S%.f %p ",
    };
    // Browsers and macOS put a narrow space before AM and PM.
    let time = if time.contains(',') || !time.is_ascii() {
        Time::strptime(pattern, time.replace(',', ".").replace(char::is_whitespace, " "))
    } else {
        Time::strptime(pattern, time)
    };
    Some((time.ok()?, if zone.is_empty() { None } else { Some(offset(zone)?) }))
}

fn offset(zone: &str) -> Option<Offset> {
    let zone = zone.split('[').next()?.to_ascii_uppercase().replace(':', "");
    let signed =
        ["UTC", "GMT", "Z"].iter().find_map(|name| zone.strip_prefix(name)).unwrap_or(&zone).trim();
    let Some((sign, digits)) = signed.split_at_checked(1) else {
        return signed.is_empty().then_some(Offset::UTC);
    };
    let padded = if digits.len() <= 2 {
        format!("{sign}{digits:0>2}00")
    } else {
        format!("{sign}{digits:0>4}")
    };
    strtime::parse("%z", padded).ok()?.offset()
}
