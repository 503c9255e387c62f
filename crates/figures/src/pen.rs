//! How a series looks. Its dashes, marker and hatching tell it apart in greyscale too.

use plotters::style::RGBColor;

pub const INK: RGBColor = RGBColor(34, 34, 34);

/// Okabe and Ito's colour-blind-safe colours, a violet, then Paul Tol's.
const PALETTE: [u32; 16] = [
    0x0072b2, 0xd55e00, 0x009e73, 0xe69f00, 0xcc79a7, 0x785ef0, 0x56b4e9, 0x882255, 0x999933,
    0x44aa99, 0x888888, 0xddcc77, 0x663333, 0xaa4499, 0x225522, 0xee8866,
];
/// From dark to light, for numbers (after viridis).
const RAMP: [u32; 5] = [0x440154, 0x3b528b, 0x21918c, 0x5ec962, 0xd8c219];
/// The dash and the gap of each line style after the solid one, in font sizes.
const DASHES: [[f64; 2]; 3] = [[0.45, 0.3], [0.13, 0.2], [0.9, 0.3]];

/// The outlines of the markers after the circle, for a radius of 1.
const OUTLINES: [&[[f64; 2]]; 7] = [
    &[[-0.85, -0.85], [0.85, -0.85], [0.85, 0.85], [-0.85, 0.85]],
    &[[0.0, -1.25], [1.15, 0.85], [-1.15, 0.85]],
    &[[0.0, -1.3], [1.05, 0.0], [0.0, 1.3], [-1.05, 0.0]],
    &[[0.0, 1.25], [1.15, -0.85], [-1.15, -0.85]],
    &[
        [-1.1, -1.1],
        [0.0, -0.4],
        [1.1, -1.1],
        [0.4, 0.0],
        [1.1, 1.1],
        [0.0, 0.4],
        [-1.1, 1.1],
        [-0.4, 0.0],
    ],
    &[[1.25, 0.0], [-0.85, 1.15], [-0.85, -1.15]],
    &[[-1.25, 0.0], [0.85, 1.15], [0.85, -1.15]],
];

#[derive(Clone, Copy)]
pub struct Pen {
    pub colour: RGBColor,
    /// Its number among the series of its figure, which picks its marker and hatching.
    pub series: usize,
    /// Its number among the values of a figure's `style`, if the figure has one.
    pub style: Option<usize>,
}

impl Pen {
    /// The dash and gap; `None` for a solid line.
    pub fn dashes(self) -> Option<[f64; 2]> {
        (self.style.unwrap_or(self.series) % (DASHES.len() + 1)).checked_sub(1).map(|at| DASHES[at])
    }

    /// The marker's corners; `None` for a circle.
    pub fn outline(self) -> Option<&'static [[f64; 2]]> {
        (self.series % (OUTLINES.len() + 1)).checked_sub(1).map(|at| OUTLINES[at])
    }

    /// Every other style has open markers.
    pub fn is_open(self) -> bool {
        self.style.is_some_and(|style| style % 2 == 1)
    }

    /// A bar shows its style by being lighter.
    pub fn tint(self) -> RGBColor {
        mixed(RGBColor(255, 255, 255), self.colour, 0.5_f64.powi(self.style.unwrap_or(0) as i32))
    }
}

fn rgb(hex: u32) -> RGBColor {
    let [_, red, green, blue] = hex.to_be_bytes();
    RGBColor(red, green, blue)
}

fn mixed(from: RGBColor, to: RGBColor, share: f64) -> RGBColor {
    let mix = |a: u8, b: u8| (f64::from(a) + (f64::from(b) - f64::from(a)) * share) as u8;
    RGBColor(mix(from.0, to.0), mix(from.1, to.1), mix(from.2, to.2))
}

/// The colour at this place of the palette.
pub fn colour(place: usize) -> RGBColor {
    rgb(PALETTE[place % PALETTE.len()])
}

/// The colour so far from dark to light.
pub fn ramp(share: f64) -> RGBColor {
    let position = share.clamp(0.0, 1.0) * (RAMP.len() - 1) as f64;
    let at = (position as usize).min(RAMP.len() - 2);
    mixed(rgb(RAMP[at]), rgb(RAMP[at + 1]), position - at as f64)
}
