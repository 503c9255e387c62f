use rustc_hash::FxHashMap;

/// How the source wrote its times, so that results can be written the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// Plain numbers.
    Number,
    /// Date-times, counted from 1970. The offset from UTC is in seconds, where one was given.
    DateTime(Option<i32>),
}

/// The meaning of a network's times, which are whole ticks so that binning is exact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    /// A tick is `10^-decimals` of the source's unit.
    pub decimals: u32,
    /// The source's unit in seconds, unless it is in doubt.
    pub unit_seconds: Option<f64>,
    /// How the source wrote its times.
    pub notation: Notation,
    /// The width of a step in ticks, where times were binned.
    pub bin: Option<i64>,
}

impl Default for Clock {
    fn default() -> Self {
        Self { decimals: 0, unit_seconds: Some(1.0), notation: Notation::Number, bin: None }
    }
}

impl Clock {
    /// Ticks in one unit of the source.
    pub fn ticks_per_unit(&self) -> i64 {
        10_i64.pow(self.decimals)
    }

    /// Ticks in 24 hours, if the unit is known and a day holds several ticks.
    pub fn day(&self) -> Option<i64> {
        let ticks = 86_400.0 / self.unit_seconds? * self.ticks_per_unit() as f64;
        (ticks >= 2.0).then_some(ticks.round() as i64)
    }

    /// The local day of the week of a time, from 0 for Monday, if the times are dates.
    pub fn weekday(&self, time: i64) -> Option<usize> {
        let Notation::DateTime(offset) = self.notation else { return None };
        let local = time + i64::from(offset.unwrap_or(0)) * self.ticks_per_unit();
        // 1970 began on a Thursday.
        Some((local.div_euclid(self.day()?) + 3).rem_euclid(7) as usize)
    }
}

/// The most frequent difference between consecutive times; the smallest wins a tie.
pub fn commonest_gap(times: &[i64]) -> Option<i64> {
    let mut counts = FxHashMap::<i64, usize>::default();
    for pair in times.windows(2) {
        *counts.entry(pair[1] - pair[0]).or_default() += 1;
    }
    counts.into_iter().max_by_key(|&(gap, count)| (count, -gap)).map(|(gap, _)| gap)
}
