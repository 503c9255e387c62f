/// The changes of the clocks during a recording, such as to summer time.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Zones(Vec<Zone>);

/// A time during which the clocks were set differently from the latest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Zone {
    /// The first tick under the next setting.
    pub until: i64,
    /// How many ticks the clocks were ahead of the latest setting.
    pub ahead: i64,
}

impl FromIterator<Zone> for Zones {
    fn from_iter<I: IntoIterator<Item = Zone>>(in_order: I) -> Self {
        Self(in_order.into_iter().collect())
    }
}

impl Zones {
    /// The time at which clocks of the latest setting show what the clocks showed at this one.
    pub fn on_the_wall(&self, time: i64) -> i64 {
        time + self
            .0
            .get(self.0.partition_point(|zone| zone.until <= time))
            .map_or(0, |zone| zone.ahead)
    }

    /// The same on ticks that are so many times finer.
    pub fn finer(&self, factor: i64) -> Self {
        self.0
            .iter()
            .map(|zone| Zone { until: zone.until * factor, ahead: zone.ahead * factor })
            .collect()
    }
}
