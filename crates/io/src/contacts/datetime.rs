//! Date-times as people and spreadsheets write them. The machine's time zone is never consulted.

use jiff::civil::{Date, Time};
use jiff::tz::Offset;

use super::DateOrder;
use super::number::{self, NANOS};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// A point in time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    /// Since 1970, or since midnight where there is no date.
    pub nanos: i128,
    /// Seconds east of UTC, if given.
    pub offset: Option<i32>,
    pub has_date: bool,
}

/// Whether `next` is the rest of a date-time that blanks have split.
pub fn continues(field: &[u8], next: &[u8]) -> bool {
    let (is_clock, has_clock) = (next.contains(&b':'), field.contains(&b':'));
    let is_date = || {
        field.iter().filter(|byte| b"-/.".contains(byte)).count() == 2 && field[0].is_ascii_digit()
    };
    let is_offset = || {
        next.len() >= 5
            && b"+-".contains(&next[0])
            && next[1..].iter().all(|b| b.is_ascii_digit() || *b == b':')
    };
    let is_suffix = || {
        ["AM", "PM", "UTC"].iter().any(|word| next.eq_ignore_ascii_case(word.as_bytes()))
            || is_offset()
    };
    if has_clock { field[0].is_ascii_digit() && is_suffix() } else { is_clock && is_date() }
}

/// Reads a date, a clock time or both. `order` settles dates that start with the day or month.
pub fn parse(text: &[u8], order: DateOrder) -> Option<Moment> {
    let text = std::str::from_utf8(text).ok()?.trim();
    if let (8 | 12 | 14, Some(_), "19" | "20") =
        (text.len(), number::digits(text.as_bytes()), text.get(..2).unwrap_or_default())
    {
        let full = format!("{text:0<14}");
        let [year, month, day, hour, minute, second] =
            [0..4, 4..6, 6..8, 8..10, 10..12, 12..14].map(|part| &full[part]);
        return parse(format!("{year}-{month}-{day} {hour}:{minute}:{second}").as_bytes(), order);
    }
    let (date, (time, offset)) = match text.find(':') {
        Some(colon) => {
            let date = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
            (date.trim_end_matches(['T', '_', ',', ' ']), clock(&text[date.len()..])?)
        }
        None => (text, (Time::midnight(), None)),
    };
    // Days may be counted instead of dated: `2 09:00` or `2 days 09:00`.
    let counted = date
        .trim_end_matches(['s', ' '])
        .trim_end_matches(" day")
        .parse::<u16>()
        .ok()
        .filter(|_| text.contains(':'));
    let date = if counted.is_some() { "" } else { date };
    let has_date = !date.is_empty() || !text.contains(':');
    let date = if has_date { calendar(date, order)? } else { Date::constant(1970, 1, 1) };
    let zone = Offset::from_seconds(offset.unwrap_or(0)).ok()?;
    let nanos = zone.to_timestamp(date.to_datetime(time)).ok()?.as_nanosecond()
        + i128::from(counted.unwrap_or(0)) * 86_400 * NANOS;
    Some(Moment { nanos, offset, has_date })
}

fn calendar(text: &str, order: DateOrder) -> Option<Date> {
    // Stata writes 04mar2024.
    if let (9, Some(day), Some(month), Some(year)) =
        (text.len(), text.get(..2), text.get(2..5), text.get(5..))
        && month.chars().all(char::is_alphabetic)
    {
        return calendar(&format!("{day} {month} {year}"), order);
    }
    let is_weekday = |word: &&str| {
        word.len() >= 3 && WEEKDAYS.iter().any(|day| day.starts_with(&word.to_lowercase()))
    };
    let mut words = text
        .split(['-', '/', '.', ',', ' '])
        .filter(|word| !word.is_empty())
        .skip_while(is_weekday);
    let parts = [words.next()?, words.next()?, words.next()?];
    let month_named = |word: &str| {
        let word = word.to_lowercase();
        MONTHS
            .iter()
            .zip(1..)
            .find(|month| word.len() >= 3 && month.0.starts_with(&word))
            .map(|month| month.1)
    };
    let is_word = |at: usize| parts[at].starts_with(char::is_alphabetic);
    // Nobody puts the month first and separates with points.
    let [year, month, day] = match order {
        _ if parts[0].len() == 4 && !is_word(0) => [0, 1, 2],
        _ if is_word(0) => [2, 0, 1],
        DateOrder::Mdy if !is_word(1) && !text.contains('.') => [2, 0, 1],
        _ => [2, 1, 0],
    }
    .map(|at| parts[at]);
    let year = match (year.len(), year.parse::<i16>().ok()?) {
        (4, year) => year,
        (2, year) => year + if year < 69 { 2000 } else { 1900 },
        _ => return None,
    };
    let month = month.parse().ok().or_else(|| month_named(month))?;
    words.next().is_none().then(|| Date::new(year, month, day.parse().ok()?).ok())?
}

fn clock(text: &str) -> Option<(Time, Option<i32>)> {
    let (digits, rest) = text.split_at(
        text.find(|c: char| !c.is_ascii_digit() && !":.,".contains(c)).unwrap_or(text.len()),
    );
    let mut parts = digits.splitn(3, ':');
    let (mut hour, minute): (i8, i8) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
    let seconds =
        parts.next().map_or(Some(0), |part| number::plain(part.replace(',', ".").as_bytes()))?;
    let rest = rest.trim().to_ascii_uppercase();
    let mut zone = rest.as_str();
    for (word, shift) in [("AM", 0), ("PM", 12)] {
        if let Some(after) = zone.strip_prefix(word) {
            (hour, zone) = ((1..=12).contains(&hour).then_some(hour % 12 + shift)?, after.trim());
        }
    }
    let time =
        Time::new(hour, minute, i8::try_from(seconds / NANOS).ok()?, (seconds % NANOS) as i32)
            .ok()?;
    Some((time, if zone.is_empty() { None } else { Some(offset(zone)?) }))
}

fn offset(zone: &str) -> Option<i32> {
    let zone = zone.split('[').next()?.trim_start_matches("UTC").trim_start_matches("GMT");
    let sign = match zone.bytes().next() {
        None | Some(b'Z') if zone.len() <= 1 => return Some(0),
        Some(b'+') => 1,
        Some(b'-') => -1,
        _ => return None,
    };
    let digits = zone[1..].replace(':', "");
    let value = i32::from(digits.parse::<u16>().ok()?);
    let (hours, minutes) = if digits.len() <= 2 { (value, 0) } else { (value / 100, value % 100) };
    (minutes < 60).then_some(sign * (hours * 3600 + minutes * 60))
}
