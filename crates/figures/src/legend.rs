use indexmap::IndexMap;
use plotters::style::BLACK;
use serde::{Deserialize, Serialize};

use crate::pen::{self, Pen};

/// The names and colours that stay the same through all figures of a report.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Legend {
    /// What to call a column or a value.
    pub labels: IndexMap<String, String>,
    /// The place of a value's colour in the palette; `None` is black.
    pub colours: IndexMap<String, Option<usize>>,
}

impl Legend {
    /// What to call a column or a value; itself by default.
    pub fn label<'a>(&'a self, name: &'a str) -> &'a str {
        self.labels.get(name).map_or(name, String::as_str)
    }

    /// The pens of one figure's series. Those without a fixed colour take the unused ones.
    pub(crate) fn pens(&self, series: &[String], are_numbers: bool) -> Vec<Pen> {
        let taken: Vec<usize> = series.iter().filter_map(|name| *self.colours.get(name)?).collect();
        let mut free = (0..).filter(|place| !taken.contains(place));
        // Markers and dashes follow the order in the figure, so that no two neighbours share them.
        let pen = |(at, name): (usize, &String)| {
            let colour = match self.colours.get(name) {
                _ if are_numbers && series.len() > 2 => {
                    pen::ramp(at as f64 / (series.len() - 1) as f64)
                }
                Some(fixed) => fixed.map_or(BLACK, pen::colour),
                None => pen::colour(free.next().unwrap_or_default()),
            };
            Pen { colour, series: at, style: None }
        };
        series.iter().enumerate().map(pen).collect()
    }
}
