use indexmap::IndexMap;
use plotters::style::RGBColor;
use serde::{Deserialize, Serialize};

/// Okabe and Ito's colour-blind-safe colours, a violet, then Paul Tol's.
const PALETTE: [u32; 16] = [
    0x0072b2, 0xd55e00, 0x009e73, 0xe69f00, 0xcc79a7, 0x785ef0, 0x56b4e9, 0x882255, 0x999933,
    0x44aa99, 0x888888, 0xddcc77, 0x663333, 0xaa4499, 0x225522, 0xee8866,
];
/// From dark to light, for series that are numbers (after viridis).
const RAMP: [u32; 5] = [0x440154, 0x3b528b, 0x21918c, 0x5ec962, 0xd8c219];

/// The names and colours that stay the same through all figures of a report.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Legend {
    /// What to call a column or a value.
    pub labels: IndexMap<String, String>,
    /// The place of a value's colour in the palette; `None` is black.
    pub colours: IndexMap<String, Option<usize>>,
}

fn rgb(hex: u32) -> RGBColor {
    let [_, red, green, blue] = hex.to_be_bytes();
    RGBColor(red, green, blue)
}

impl Legend {
    /// What to call a column or a value; itself by default.
    pub fn label<'a>(&'a self, name: &'a str) -> &'a str {
        self.labels.get(name).map_or(name, String::as_str)
    }

    /// The colours of one figure's series. Those without a fixed one take the unused ones.
    pub(crate) fn colours_of(&self, series: &[String], is_ordinal: bool) -> Vec<RGBColor> {
        if is_ordinal && series.len() > 2 {
            return (0..series.len())
                .map(|at| ramp(at as f64 / (series.len() - 1) as f64))
                .collect();
        }
        let taken: Vec<usize> = series.iter().filter_map(|name| *self.colours.get(name)?).collect();
        let mut free = (0..).filter(|place| !taken.contains(place));
        let place = |name: &String| self.colours.get(name).copied().unwrap_or_else(|| free.next());
        series
            .iter()
            .map(place)
            .map(|place| rgb(place.map_or(0, |at| PALETTE[at % PALETTE.len()])))
            .collect()
    }
}

fn ramp(share: f64) -> RGBColor {
    let position = share * (RAMP.len() - 1) as f64;
    let at = (position as usize).min(RAMP.len() - 2);
    let (from, to) = (rgb(RAMP[at]), rgb(RAMP[at + 1]));
    let mix = |a: u8, b: u8| {
        (f64::from(a) + (f64::from(b) - f64::from(a)) * (position - at as f64)) as u8
    };
    RGBColor(mix(from.0, to.0), mix(from.1, to.1), mix(from.2, to.2))
}
