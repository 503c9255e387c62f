use crate::Scale;

/// A logarithmic axis shows at most this many decades below its largest value.
const MAX_DECADES: f64 = 12.0;

/// A range of values with its ticks.
pub struct Axis {
    scale: Scale,
    /// After the scale's transform.
    range: [f64; 2],
    /// Labelled where the text is not empty.
    pub ticks: Vec<(f64, String)>,
}

impl Axis {
    /// An axis that holds all the values it can show.
    pub fn holding(scale: Scale, values: impl Iterator<Item = f64>) -> Self {
        let shown = values.filter_map(|value| transform(scale, value));
        let (mut low, mut high) =
            shown.fold((f64::MAX, f64::MIN), |(l, h), v| (l.min(v), h.max(v)));
        if low > high {
            (low, high) = (0.0, 1.0);
        } else if high - low <= 1e-9 * high.abs() {
            let half = if high == 0.0 { 0.5 } else { 0.1 * high.abs() };
            (low, high) = (low - half, high + half);
        }
        if scale == Scale::Log {
            low = low.max(high - MAX_DECADES);
        }
        let margin = 0.04 * (high - low);
        let is_grounded = scale == Scale::Linear && low == 0.0;
        let range = [if is_grounded { low } else { low - margin }, high + margin];
        let ticks = if scale == Scale::Log { log_ticks(range) } else { linear_ticks(range) };
        Self { scale, range, ticks }
    }

    /// An axis with one slot per name.
    pub fn of_names(names: impl ExactSizeIterator<Item = String>) -> Self {
        let range = [-0.5, names.len() as f64 - 0.5];
        Self {
            scale: Scale::Linear,
            range,
            ticks: names.enumerate().map(|(at, name)| (at as f64, name)).collect(),
        }
    }

    /// How far along the axis a value lies, from 0 to 1; `None` if it lies off it.
    pub fn share(&self, value: f64) -> Option<f64> {
        Some(self.unbounded(value)?).filter(|share| (-1e-9..=1.0 + 1e-9).contains(share))
    }

    /// The same for the end of an error bar, which stops at the axis's end.
    pub fn clamped(&self, value: f64) -> f64 {
        self.unbounded(value).unwrap_or(0.0).clamp(0.0, 1.0)
    }

    fn unbounded(&self, value: f64) -> Option<f64> {
        Some((transform(self.scale, value)? - self.range[0]) / (self.range[1] - self.range[0]))
    }
}

fn transform(scale: Scale, value: f64) -> Option<f64> {
    if scale == Scale::Log { (value > 0.0).then(|| value.log10()) } else { Some(value) }
}

fn linear_ticks([low, high]: [f64; 2]) -> Vec<(f64, String)> {
    let rough = (high - low) / 6.0;
    let decade = 10_f64.powf(rough.log10().floor());
    let step = [1.0, 2.0, 5.0]
        .map(|m| m * decade)
        .into_iter()
        .find(|&step| step >= rough)
        .unwrap_or(10.0 * decade);
    let decimals = (-(step.log10() + 1e-9).floor()).max(0.0) as usize;
    let values =
        ((low / step).ceil() as i64..=(high / step).floor() as i64).map(|n| n as f64 * step);
    values.map(|value| (value, format!("{value:.decimals$}").replace('-', "−"))).collect()
}

fn log_ticks([low, high]: [f64; 2]) -> Vec<(f64, String)> {
    let decades = high - low;
    if decades < 0.7 {
        return linear_ticks([low, high].map(|end| 10_f64.powf(end)));
    }
    let (is_plain, every) = (low > -4.0 && high < 5.0, (decades / 6.0).ceil() as i32);
    let mut ticks = Vec::new();
    for exponent in low.floor() as i32..=high.ceil() as i32 {
        for digit in 1..if decades > 7.0 { 2 } else { 10 } {
            let value = f64::from(digit) * 10_f64.powi(exponent);
            let is_labelled = if digit == 1 {
                exponent % every == 0
            } else {
                decades < 2.0 && [2, 5].contains(&digit)
            };
            let label = match () {
                () if !is_labelled => String::new(),
                () if is_plain => format!("{value:.*}", (-exponent).max(0) as usize),
                () if digit == 1 => power_of_ten(exponent),
                () => format!("{digit}×{}", power_of_ten(exponent)),
            };
            if (low..=high).contains(&value.log10()) {
                ticks.push((value, label));
            }
        }
    }
    ticks
}

fn power_of_ten(exponent: i32) -> String {
    let raised = |c: char| {
        c.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize)).unwrap_or('⁻')
    };
    "10".chars().chain(exponent.to_string().chars().map(raised)).collect()
}
