use jiff::civil::DateTime;
use jiff::tz::Offset;
use jiff::{Timestamp, ToSpan};
use linkcast_network::{Network, Notation};

/// Steps that are calendar months, and so differ in length.
#[derive(Clone, Copy)]
pub struct Months {
    last: DateTime,
    zone: Offset,
    are_month_ends: bool,
    ticks_per_second: i64,
}

impl Months {
    /// `None` unless all steps fall on the same day of their months, or all on the last.
    pub fn of(network: &Network) -> Option<Self> {
        let (clock, day) = (network.clock(), network.clock().day()?);
        let Notation::DateTime(offset) = clock.notation else { return None };
        let (zone, ticks_per_second) =
            (Offset::from_seconds(offset.unwrap_or(0)).ok()?, clock.ticks_per_unit());
        if clock.bin.is_some() || !(28 * day..=31 * day).contains(&network.resolution()) {
            return None;
        }
        let date = |time: &i64| {
            Some(zone.to_datetime(Timestamp::from_second(time / ticks_per_second).ok()?))
        };
        let dates: Vec<DateTime> = network.times().iter().map(date).collect::<Option<_>>()?;
        let (last, are_month_ends) =
            (*dates.last()?, dates.iter().all(|date| *date == date.last_of_month()));
        (are_month_ends || dates.iter().all(|date| date.day() == last.day())).then_some(Self {
            last,
            zone,
            are_month_ends,
            ticks_per_second,
        })
    }

    /// The time so many months after the last step.
    pub fn after(&self, months: i64) -> Option<i64> {
        let date = self.last.checked_add(0.months().try_months(months).ok()?).ok()?;
        let date = if self.are_month_ends { date.last_of_month() } else { date };
        self.zone.to_timestamp(date).ok()?.as_second().checked_mul(self.ticks_per_second)
    }
}
