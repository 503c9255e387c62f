//! A range of values with its ticks, as a coordinate for plotters.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A logarithmic axis shows at most this many decades below its largest value.
const MAX_DECADES: f64 = 12.0;

/// The scale of an axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scale {
    /// Equal differences are equally long.
    #[default]
    Linear,
    /// Equal ratios are equally long. Values at or below zero are left out.
    Log,
}

impl Scale {
    fn apply(self, value: f64) -> Option<f64> {
        if self == Self::Log { (value > 0.0).then(|| value.log10()) } else { Some(value) }
    }

    fn undo(self, place: f64) -> f64 {
        if self == Self::Log { 10_f64.powf(place) } else { place }
    }
}

#[derive(Clone, PartialEq)]
pub struct Tick {
    pub value: f64,
    pub label: String,
}

#[derive(Clone, PartialEq)]
pub struct Axis {
    scale: Scale,
    /// With the scale applied.
    low: f64,
    high: f64,
    pub ticks: Vec<Tick>,
    /// Whether it has a slot per name, and not a number line.
    pub has_names: bool,
}

impl Axis {
    /// An axis between the limits or, without any, one that holds all the values it can show.
    pub fn holding(scale: Scale, limits: Option<[f64; 2]>, values: &[f64]) -> Self {
        let axis = |low, high| Self { scale, low, high, ticks: Vec::new(), has_names: false };
        if let Some([Some(low), Some(high)]) = limits.map(|ends| ends.map(|end| scale.apply(end))) {
            return axis(low, high);
        }
        let shown = values.iter().filter_map(|&value| scale.apply(value));
        let (mut low, mut high) = shown
            .fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        if low > high {
            (low, high) = (0.0, 1.0);
        } else if high - low <= 1e-9 * high.abs().max(1e-290) {
            let half = if high.abs() < 1e-290 { 0.5 } else { 0.1 * high.abs() };
            (low, high) = (low - half, high + half);
        }
        if scale == Scale::Log {
            low = low.max(high - MAX_DECADES);
        }
        let margin = 0.04 * (high - low);
        let is_grounded = scale == Scale::Linear && (0.0..margin).contains(&low);
        axis(if is_grounded { 0.0 } else { low - margin }, high + margin)
    }

    /// An axis with one slot per name.
    pub fn of_names(names: &[String]) -> Self {
        let ticks = names
            .iter()
            .zip(0..)
            .map(|(name, at)| Tick { value: f64::from(at), label: name.clone() });
        let high = names.len().max(1) as f64 - 0.5;
        Self { scale: Scale::Linear, low: -0.5, high, ticks: ticks.collect(), has_names: true }
    }

    /// The axis with as many ticks as fit its length, where a label needs so much `room`.
    pub fn with_ticks(mut self, length: f64, room: impl Fn(&str) -> f64) -> Self {
        const MOST: usize = 8;
        for most in (2..=MOST).rev().filter(|_| !self.has_names) {
            self.ticks = match self.scale {
                Scale::Log if self.high - self.low >= 0.7 => log_ticks(self.low, self.high, most),
                scale => linear_ticks(scale.undo(self.low), scale.undo(self.high), most),
            };
            let is_clear = |pair: &[Tick]| {
                let distance = length * (self.clamped(pair[1].value) - self.clamped(pair[0].value));
                distance >= (room(&pair[0].label) + room(&pair[1].label)) / 2.0
            };
            if self.ticks.windows(2).all(is_clear) {
                break;
            }
        }
        self
    }

    /// How far along the axis a value lies: from 0 to 1 if it is on it, and `None` if the scale has no place for it.
    pub fn share(&self, value: f64) -> Option<f64> {
        Some((self.scale.apply(value)? - self.low) / (self.high - self.low))
    }

    /// The value so far along the axis.
    pub fn value_at(&self, share: f64) -> f64 {
        self.scale.undo(self.low + share * (self.high - self.low))
    }

    /// Whether a value lies on the axis.
    pub fn shows(&self, value: f64) -> bool {
        self.share(value).is_some_and(|share| (-1e-9..=1.0 + 1e-9).contains(&share))
    }

    fn clamped(&self, value: f64) -> f64 {
        self.share(value).unwrap_or(0.0).clamp(0.0, 1.0)
    }

    /// The label of the tick at this value.
    pub fn label(&self, value: f64) -> String {
        self.ticks
            .iter()
            .find(|tick| tick.value == value)
            .map(|tick| tick.label.clone())
            .unwrap_or_default()
    }
}

/// A value off the axis goes to its end, which suits a bar or a band. Curves are clipped first.
impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        from + (self.clamped(*value) * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        self.ticks
            .iter()
            .filter(|_| !hint.weight().allow_light_points())
            .map(|tick| tick.value)
            .collect()
    }

    fn range(&self) -> Range<f64> {
        self.value_at(0.0)..self.value_at(1.0)
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        self.label(*value)
    }
}

fn linear_ticks(low: f64, high: f64, most: usize) -> Vec<Tick> {
    let rough = (high - low) / most as f64;
    let decade = 10_f64.powf(rough.log10().floor());
    let step = [1.0, 2.0, 5.0]
        .map(|digit| digit * decade)
        .into_iter()
        .find(|&step| step >= rough)
        .unwrap_or(10.0 * decade);
    let decimals = (-(step.log10() + 1e-9).floor()).max(0.0) as usize;
    let tick = |count: i64| {
        let value = count as f64 * step;
        let label = if (1e-5..1e7).contains(&step) {
            format!("{value:.decimals$}")
        } else {
            format!("{value:.1e}")
        };
        Tick { value, label: label.replace('-', "−") }
    };
    ((low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64)
        .take(2 * most)
        .map(tick)
        .collect()
}

fn log_ticks(low: f64, high: f64, most: usize) -> Vec<Tick> {
    let (decades, is_plain) = (high - low, low > -4.0 && high < 4.0);
    let digits: &[i32] =
        if decades < 2.0 && 3.0 * decades <= most as f64 { &[1, 2, 5] } else { &[1] };
    let every = (decades / most as f64).ceil() as i32;
    let exponents =
        (low.floor() as i32..=high.ceil() as i32).filter(|exponent| exponent % every == 0);
    let tick = |(exponent, digit): (i32, i32)| {
        let value = f64::from(digit) * 10_f64.powi(exponent);
        let label = match digit {
            _ if is_plain => format!("{value:.*}", (-exponent).max(0) as usize),
            1 => power_of_ten(exponent),
            _ => format!("{digit}×{}", power_of_ten(exponent)),
        };
        (low - 1e-9..=high + 1e-9).contains(&value.log10()).then_some(Tick { value, label })
    };
    exponents
        .flat_map(|exponent| digits.iter().map(move |&digit| (exponent, digit)))
        .filter_map(tick)
        .collect()
}

fn power_of_ten(exponent: i32) -> String {
    let raised = |c: char| {
        c.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize)).unwrap_or('⁻')
    };
    "10".chars().chain(exponent.to_string().chars().map(raised)).collect()
}
