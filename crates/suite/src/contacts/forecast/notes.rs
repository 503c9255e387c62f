//! What the calendar cannot tell, or why it expects nothing.

use linkcast_engine::{Data, spoken};
use linkcast_forecast::{Calendar, ExpectedSteps, Past};
use linkcast_io::{format_time, limits};

/// For a forecast without contacts.
pub fn on_silence(data: &Data) -> Option<String> {
    let (past, clock) = (Past::whole(&data.network, &data.zones), data.network.clock());
    let (time, _) =
        ExpectedSteps::after(&past).take(limits::FORECAST_STEPS).find(|&(_, count)| count > 0)?;
    Some(format!(
        "no contacts are expected within the horizon, since the data has none at such times; the next are expected at {}, {} after the data",
        format_time(time, clock),
        spoken(time - past.latest(), clock)
    ))
}

/// For a forecast up to the time `last`.
pub fn on_a_short_past(data: &Data, calendar: &Calendar, last: i64) -> Option<String> {
    let (day, latest) =
        (data.network.clock().day()?, Past::whole(&data.network, &data.zones).latest());
    if calendar.day_length() < day {
        return Some(
            "the data covers only a few hours, so it cannot tell when nights or other pauses come"
                .into(),
        );
    }
    let is_guessed = calendar.day_length() == day
        && !calendar.knows_the_week()
        && calendar.day_of(last) > calendar.day_of(latest);
    is_guessed.then(|| {
        "the data covers less than a week, so every day ahead is taken to be an active one".into()
    })
}
