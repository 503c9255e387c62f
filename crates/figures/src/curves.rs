//! What one panel shows.

use crate::pen::Pen;

/// One row of the table. On an axis of names, a place is the name's number.
#[derive(Clone, Copy)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    /// The lower and upper end of the range of `y`.
    pub range: Option<[f64; 2]>,
    /// Whether that range is a spread across blocks, and no interval.
    pub is_spread: bool,
    /// For a link, `x` and `y` of its other end.
    pub end: Option<[f64; 2]>,
    /// What a colour scale shows.
    pub value: Option<f64>,
}

/// The points of one series and style, from left to right.
pub struct Curve {
    pub pen: Pen,
    pub points: Vec<Point>,
}

pub struct Panel {
    /// One for each of the plot's `panels` columns.
    pub titles: Vec<String>,
    /// The column along its vertical axis.
    pub y: String,
    pub curves: Vec<Curve>,
}

impl Panel {
    pub fn points(&self) -> impl Iterator<Item = &Point> {
        self.curves.iter().flat_map(|curve| &curve.points)
    }
}
