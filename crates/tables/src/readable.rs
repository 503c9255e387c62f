use polars::prelude::DataFrame;

use crate::{Cell, bounds_of, frame};

/// A table as people read it: three significant digits, and each range beside its value. Columns
/// without any value are left out.
#[derive(Clone, Debug, Default)]
pub struct Readable {
    /// The names of the columns.
    pub columns: Vec<String>,
    /// One cell per column in each.
    pub rows: Vec<Vec<Shown>>,
}

/// One cell of a [`Readable`].
#[derive(Clone, Debug, PartialEq)]
pub struct Shown {
    /// The value, with all its digits.
    pub value: Cell,
    /// The value as people read it.
    pub spelled: String,
    /// The same for the ends of its range.
    pub range: Option<[String; 2]>,
}

const DIGITS: usize = 3;

/// A number to three digits. Measured ones keep their last zeros, and given ones such as 0.5 do not.
fn spelled(value: &Cell, is_measured: bool) -> String {
    match value.rounded(DIGITS) {
        Cell::Number(number) if number.abs() >= 100.0 => {
            format!("{:.0}", value.number().unwrap_or(number))
        }
        Cell::Number(number) if is_measured && number.abs() >= 1e-4 => {
            format!(
                "{number:.*}",
                (DIGITS as f64 - 1.0 - (number.abs().log10() + 1e-9).floor()) as usize
            )
        }
        other => other.to_string(),
    }
}

impl Shown {
    /// The value with its range in brackets. Text is called what `label` calls it.
    pub fn text(&self, label: impl Fn(&str) -> String) -> String {
        match (&self.value, &self.range) {
            (Cell::Text(text), _) => label(text),
            (_, Some([low, high])) => format!("{} [{low}, {high}]", self.spelled),
            _ => self.spelled.clone(),
        }
    }
}

impl Readable {
    /// The columns of a frame that `is_shown` picks.
    pub fn of(frame: &DataFrame, is_shown: impl Fn(&str) -> bool) -> Self {
        let names = frame::names(frame);
        let bounds: Vec<String> = names.iter().flat_map(|name| bounds_of(name)).collect();
        let mut table = Self { columns: Vec::new(), rows: vec![Vec::new(); frame.height()] };
        for name in names.into_iter().filter(|name| is_shown(name) && !bounds.contains(name)) {
            let values = frame::cells_or_missing(frame, &name);
            if values.iter().all(Cell::is_missing) {
                continue;
            }
            let is_measured = values.iter().any(|value| *value != value.rounded(DIGITS));
            let [lows, highs] =
                bounds_of(&name).map(|bound| frame::cells_or_missing(frame, &bound));
            for ((row, value), (low, high)) in
                table.rows.iter_mut().zip(values).zip(lows.iter().zip(&highs))
            {
                let range =
                    (!low.is_missing()).then(|| [low, high].map(|end| spelled(end, is_measured)));
                row.push(Shown { spelled: spelled(&value, is_measured), value, range });
            }
            table.columns.push(name);
        }
        table
    }

    /// The header and then each row as text, with names called what `label` calls them.
    pub fn lines(&self, label: impl Fn(&str) -> String) -> Vec<Vec<String>> {
        let header = self.columns.iter().map(|name| label(name)).collect();
        let rows = self.rows.iter().map(|row| row.iter().map(|cell| cell.text(&label)).collect());
        [header].into_iter().chain(rows).collect()
    }
}
