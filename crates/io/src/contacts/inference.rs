//! Tells the time from the ids by the data alone, and only where it leaves one reading.

use rustc_hash::FxHashSet;

use super::columns::Columns;
use super::sample::{Line, Part, column_of, usual_width};
use super::{Reason, time};

/// One pair of columns is the ids if it shares this many times more values than any rival.
const CLEAR_OVERLAP: f64 = 3.0;
/// One column is the time and another a weight if its range is this many times wider.
const CLEAR_RANGE: f64 = 20.0;
/// Seconds since 1970 from 1985 to 2096.
const EPOCH: std::ops::Range<f64> = 5e8..4e9;

struct Column<'a> {
    values: FxHashSet<&'a [u8]>,
    /// The values as times, if most of them could be.
    times: Option<Vec<f64>>,
    is_moment: bool,
}

impl<'a> Column<'a> {
    fn new(lines: &[&'a Line], at: usize) -> Self {
        let readings: Vec<_> =
            lines.iter().filter_map(|line| time::any_reading(line.get(at))).collect();
        // A stray typo must not hide the time column, but in a few rows there is no telling.
        let is_time = readings.len() == lines.len()
            || (lines.len() >= 10 && 10 * readings.len() >= 9 * lines.len());
        Self {
            values: lines.iter().map(|line| line.get(at)).collect(),
            is_moment: is_time && readings.iter().all(|reading| reading.1),
            times: is_time.then(|| readings.iter().map(|reading| reading.0).collect()),
        }
    }

    fn times(&self) -> &[f64] {
        self.times.as_deref().unwrap_or_default()
    }

    fn range(&self) -> f64 {
        let (low, high) =
            self.times().iter().fold((f64::MAX, f64::MIN), |(l, h), &t| (l.min(t), h.max(t)));
        high - low
    }

    fn rises(&self) -> bool {
        self.range() > 0.0 && self.times().is_sorted()
    }

    fn is_epoch(&self) -> bool {
        self.times().iter().all(|time| EPOCH.contains(time) || EPOCH.contains(&(time / 1000.0)))
    }

    fn overlap(&self, other: &Self) -> f64 {
        let shared = self.values.intersection(&other.values).count();
        shared as f64 / (self.values.len() + other.values.len() - shared) as f64
    }

    /// Whether this column is plainly the time, and the other a weight or a label.
    fn outranks(&self, other: &Self) -> bool {
        let is_wider =
            self.range() > CLEAR_RANGE * other.range() && (self.rises() || !other.rises());
        let is_richer = self.values.len() >= 2 * other.values.len();
        !other.is_moment
            && (self.is_moment
                || (self.is_epoch() && !other.is_epoch())
                || (is_wider && (is_richer || self.rises())))
    }

    /// Whether it rises within each of these days, and falls back between them.
    fn restarts_with(&self, days: &Self) -> bool {
        let is_in_order = days.times().iter().zip(self.times()).is_sorted();
        days.rises() && !self.rises() && is_in_order && 3 * days.values.len() <= days.times().len()
    }

    fn ends(&self, start: &Self) -> bool {
        let spans = || self.times().iter().zip(start.times()).map(|(end, start)| end - start);
        let is_alike = self.range() <= 2.0 * start.range() && start.range() <= 2.0 * self.range();
        self.times.is_some()
            && is_alike
            && spans().all(|span| (0.0..=2.0 * start.range()).contains(&span))
    }
}

/// Whether the first column just numbers the rows, as R writes it.
pub fn starts_with_row_numbers(lines: &[&Line]) -> bool {
    let numbers: Option<Vec<i64>> =
        lines.iter().take(20).map(|line| super::number::digits(line.get(0))).collect();
    numbers.is_some_and(|n| {
        n.len() > 2 && n[0] <= 1 && n.windows(2).all(|pair| pair[1] == pair[0] + 1)
    })
}

/// Finds the layout of rows with at least three fields; `scored` rows end with a score.
pub fn infer(lines: &[&Line], scored: bool) -> Reason<Columns> {
    let width = usual_width(lines).min(32) - usize::from(scored);
    let columns: Vec<Column<'_>> = (0..width).map(|at| Column::new(lines, at)).collect();
    let is_time = |at: &usize| columns[*at].times.is_some();

    // The ids stand side by side, with nothing before them but times or a row number.
    let could_be_ids = |&first: &usize| {
        let has_time = (0..width).any(|at| is_time(&at) && at != first && at != first + 1);
        has_time
            && (0..first).all(|at| is_time(&at))
            && !columns[first].is_moment
            && !columns[first + 1].is_moment
    };
    let mut pairs: Vec<usize> = (0..width.saturating_sub(1).min(3)).filter(could_be_ids).collect();
    if pairs.is_empty() {
        let line =
            lines.iter().find(|line| time::any_reading(line.get(0)).is_none()).unwrap_or(&lines[0]);
        return Err(format!(
            "line {}: no column beside two ids holds only times (the row is {}); correct it, or give the layout, as in --columns t,i,j",
            line.number,
            line.shown()
        ));
    }
    // The start and end of short intervals share values too, but within their own rows.
    let is_often_equal = |first: usize| {
        4 * lines.iter().filter(|line| line.get(first) == line.get(first + 1)).count() > lines.len()
    };
    let overlap = |first: usize| {
        if is_often_equal(first) { 0.0 } else { columns[first].overlap(&columns[first + 1]) }
    };
    let best = pairs.iter().map(|&first| overlap(first)).fold(0.0, f64::max);
    let is_sorted_time_first = columns[0].rises()
        && columns[1..]
            .iter()
            .all(|other| other.times.is_none() || other.range() < CLEAR_RANGE * columns[0].range());
    pairs.retain(|&first| {
        overlap(first) * CLEAR_OVERLAP >= best || (first == 1 && is_sorted_time_first)
    });

    let mut readings = Vec::new();
    for first in pairs {
        let reading = |time, end| Columns {
            time,
            end,
            is_duration: false,
            ids: [first, first + 1],
            date: None,
            score: scored.then_some(width),
            event: None,
        };
        let times: Vec<usize> =
            (0..width).filter(|at| is_time(at) && !(first..first + 2).contains(at)).collect();
        let start = if first == 0 { 2 } else { 0 };
        if let (Some(date), Some(time)) =
            (column_of(Part::Date, lines), column_of(Part::Clock, lines))
        {
            readings.push(Columns { date: Some(date), ..reading(time, None) });
            continue;
        }
        if times.starts_with(&[start, start + 1]) && columns[start + 1].ends(&columns[start]) {
            readings.push(reading(start, Some(start + 1)));
            continue;
        }
        let unbeaten = times
            .iter()
            .filter(|&&at| !times.iter().any(|&other| columns[other].outranks(&columns[at])));
        for &time in unbeaten {
            readings.push(reading(time, None));
            if time > 0
                && times.contains(&(time - 1))
                && columns[time].restarts_with(&columns[time - 1])
            {
                readings.insert(
                    readings.len() - 1,
                    Columns { date: Some(time - 1), ..reading(time, None) },
                );
            }
        }
    }
    match readings[..] {
        [only] => Ok(only),
        _ => {
            let options: Vec<_> =
                readings.iter().map(|reading| format!("--columns {reading}")).collect();
            Err(format!(
                "line {}: the data leaves open which of {} are the time and the two ids; say it with {}",
                lines[0].number,
                lines[0].shown(),
                if options.is_empty() { "--columns".into() } else { options.join(" or ") }
            ))
        }
    }
}
