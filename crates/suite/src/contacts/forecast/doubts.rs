//! Times that would silently spoil a forecast.

use std::ops::Range;

use anyhow::{Result, ensure};
use linkcast_engine::{Data, Origin, spoken};
use linkcast_io::{Duration, Months, format_time};
use linkcast_network::Notation;

/// So many steps at either end of the data can be strays.
const MOST_STRAYS: usize = 3;
/// They lie further from the rest than this many times its length, and further than so many days.
const FAR: i64 = 5;
const FAR_DAYS: i64 = 60;
/// No count of days or slots is this large, and stamps such as 2024030409 are larger.
const UNIX_TIMES: Range<i64> = 100_000_000..1_900_000_000;

/// Refuses a few rows whose time lies far from all others, as a missing or mistyped one does.
pub fn refuse_strays(Data { network, .. }: &Data) -> Result<()> {
    let busy: Vec<usize> =
        (0..network.step_count()).filter(|&step| !network.snapshot(step).is_empty()).collect();
    let (time, clock) = (|at: usize| network.times()[busy[at]], network.clock());
    let Some(day) = clock.day().filter(|_| busy.len() > 10 * MOST_STRAYS) else { return Ok(()) };
    let (first, last) = (MOST_STRAYS, busy.len() - 1 - MOST_STRAYS);
    let far = (time(last) - time(first)).saturating_mul(FAR).max(day.saturating_mul(FAR_DAYS));
    let early = (0..first).map(|at| (at, at + 1, ">="));
    for (stray, nearest, side) in early.chain((last + 1..busy.len()).map(|at| (at, at - 1, "<="))) {
        let ([i, j], distance) = (
            network.link_names(network.snapshot(busy[stray])[0]),
            (time(stray) - time(nearest)).abs(),
        );
        ensure!(
            distance <= far,
            "the row of {i} and {j} at {} lies {} from the others; correct or delete it, or add --where 't {side} {}'",
            format_time(time(stray), clock),
            spoken(distance, clock),
            format_time(time(nearest), clock)
        );
    }
    Ok(())
}

/// The latest time within a horizon, on the grid of the data's usual step.
pub fn end_of(horizon: &Duration, data: &Data, latest: i64, resolution: i64) -> Result<i64> {
    let (clock, network) = (data.network.clock(), &data.network);
    let ticks = horizon.ticks(clock)?.round() as i64;
    let is_unnamed = matches!(&data.description.origin, Origin::File { options, .. } if options.time_unit.is_none());
    if horizon.has_unit()
        && is_unnamed
        && clock.notation == Notation::Number
        && clock.unit_seconds == Some(1.0)
        && !UNIX_TIMES.contains(&(latest / clock.ticks_per_unit()))
    {
        let span = latest - network.times()[0];
        let may_be_counted = resolution <= clock.ticks_per_unit() || ticks / 50 > span;
        ensure!(
            !may_be_counted || clock.day().is_some_and(|day| span >= day),
            "as seconds the times would cover only {}, so they may count days or slots; name their unit with --time-unit, such as d, 5min, excel or s",
            spoken(span, clock)
        );
    }
    let end = latest.saturating_add(ticks).min(i64::MAX / 2);
    let months = Months::of(network).map(|months| {
        (1..).take_while(|&count| months.after(count).is_some_and(|time| time <= end)).count()
            as i64
    });
    let end = months.map_or(end, |months| latest + months * resolution);
    ensure!(
        end - latest >= resolution,
        "a horizon of {horizon} is shorter than one step ({}); add a unit, or write a count such as 50steps",
        spoken(resolution, clock)
    );
    Ok(end)
}
