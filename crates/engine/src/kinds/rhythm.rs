//! A recording by the clock: its days and hours, and how long and how many its contacts are.

use std::sync::Arc;

use anyhow::Result;
use linkcast_forecast::backtest::CLASSES;
use linkcast_forecast::{Past, Rhythm};
use linkcast_io::format_time;
use linkcast_tables::{Key, Measure};
use serde::Serialize;

use crate::data::minutes;
use crate::kind::{Pending, Procedure, Sheets};
use crate::queue::{Requests, Ticket};
use crate::task::{Running, Task};
use crate::{Data, Kind, Layout, Models, UsualFigure};

pub static RHYTHM: Kind = Kind {
    name: "rhythm",
    summary: "Contacts by day and by hour, their durations, and people's daily partners.",
    models: Models::None,
    has_strategies: false,
    figure: UsualFigure::None,
    prepare: |_, _| Arc::new(ByTheClock),
};

const DAYS: &str = "_days";
const WEEKDAYS: &str = "_weekdays";
const HOURS: &str = "_hours";
const DURATIONS: &str = "_durations";
const DEGREES: &str = "_degrees";

pub static DURATION: Measure =
    Measure::new("duration", "Minutes per meeting", "The mean length of an unbroken contact.");
pub static DEGREE: Measure = Measure::new(
    "degree",
    "Partners per person",
    "The mean number of partners of those who have any, in a day or within a forecast's horizon.",
);
pub static NOVELTY: Measure = Measure::new(
    "novelty",
    "Share of new pairs",
    "Of the pairs that meet in a day or within a forecast's horizon, the share that had never met.",
);
pub static SHARE: Measure = Measure::new(
    "share",
    "Share at least so large",
    "The share of the meetings that last at least so long, or of the people who have at least so many partners.",
);
static ACTIVE_DAYS: Measure = Measure::new(
    "active_days",
    "Active days",
    "The days that have a contact. A day begins at the quietest hour.",
);
static BUSIEST_HOUR: Measure = Measure::new("busiest_hour", "Busiest hour", "");
static DAILY: Measure = Measure::new(
    "daily_contacts",
    "Contacts per day",
    "A contact is one pair being together during one step.",
);
static HOURLY: Measure =
    Measure::new("hourly_contacts", "Contacts per hour", "The mean over the active days.");
static FIRST_CONTACT: Measure = Measure::new("first_contact", "First contact", "");

/// It has no settings of its own, and is its own task.
#[derive(Serialize)]
struct ByTheClock;

impl Procedure for ByTheClock {
    fn layouts(&self) -> Vec<Layout> {
        vec![
            Layout::new(
                "",
                &[],
                &[&ACTIVE_DAYS, &DAILY, &BUSIEST_HOUR, &DURATION, &DEGREE, &NOVELTY],
            ),
            Layout::new(DAYS, &["day"], &[&FIRST_CONTACT, &DAILY]),
            Layout::new(WEEKDAYS, &["weekday"], &[&DAILY]),
            Layout::new(HOURS, &["hour"], &[&HOURLY]),
            Layout::new(DURATIONS, &["minutes"], &[&SHARE]),
            Layout::new(DEGREES, &["partners"], &[&SHARE]),
        ]
    }

    fn queue(&self, requests: &mut Requests<'_>) -> Result<Box<dyn Pending>> {
        Ok(Box::new(Queued { rhythm: requests.add(Self, None), data: requests.data.clone() }))
    }
}

impl Task for ByTheClock {
    type Output = Rhythm;

    fn describe(&self) -> String {
        "rhythm".into()
    }

    fn run(&self, data: &Data, running: &Running<'_>) -> Result<Rhythm> {
        running.tick(1)?;
        Ok(Rhythm::of(&Past::whole(&data.network, &data.zones)))
    }
}

struct Queued {
    rhythm: Ticket<ByTheClock>,
    data: Arc<Data>,
}

/// Adds the share of the counts in each class or a later one. Classes begin at 1, 2, 4, ... `unit`s.
pub fn add_classes(
    suffix: &str,
    keys: &[Key],
    column: &str,
    unit: f64,
    counts: &[f64; CLASSES],
    sheets: &mut Sheets<'_>,
) {
    let total: f64 = counts.iter().sum();
    for class in 0..CLASSES {
        let at_least: f64 = counts[class..].iter().sum();
        if at_least > 0.0 && sheets.wants(suffix) {
            sheets
                .row(suffix, keys)
                .key(column, unit * f64::from(1 << class))
                .set(&SHARE, at_least / total);
        }
    }
}

impl Pending for Queued {
    fn tabulate(&self, sheets: &mut Sheets<'_>) {
        let (Some(rhythm), Data { network, zones, .. }) = (self.rhythm.output(), &*self.data)
        else {
            return;
        };
        let (clock, past) = (network.clock(), Past::whole(network, zones));
        let (step, contacts) =
            (minutes(past.resolution(), clock), network.snapshots().contact_count() as f64);
        let (calendar, days, mut by_hour) =
            (linkcast_forecast::Calendar::of(&past), rhythm.days.len() as f64, [0.0; 24]);
        let has_days = clock.day() == Some(calendar.day_length());
        for (at, links) in network.snapshots().iter().enumerate() {
            self.data
                .hour(at)
                .into_iter()
                .for_each(|hour| by_hour[hour] += links.len() as f64 / days);
        }
        let mut row = sheets.row("", &[]);
        row.set(
            &DURATION,
            clock.unit_seconds.map(|_| step * contacts / rhythm.durations.iter().sum::<f64>()),
        );
        if has_days {
            let busiest = (0..24_usize)
                .max_by(|&a, &b| by_hour[a].total_cmp(&by_hour[b]))
                .filter(|_| calendar.knows_the_hours());
            row.set(&ACTIVE_DAYS, rhythm.days.len())
                .set(&DAILY, contacts / days)
                .set(&BUSIEST_HOUR, busiest)
                .set(&DEGREE, rhythm.degree)
                .set(&NOVELTY, rhythm.novelty);
            add_classes(DEGREES, &[], "partners", 1.0, &rhythm.degrees, sheets);
        }
        if clock.unit_seconds.is_some() {
            add_classes(DURATIONS, &[], "minutes", step, &rhythm.durations, sheets);
        }
        if calendar.knows_the_hours() && sheets.wants(HOURS) {
            (0_usize..).zip(by_hour).for_each(|(hour, contacts)| {
                _ = sheets.row(HOURS, &[]).key("hour", hour).set(&HOURLY, contacts)
            });
        }
        if sheets.wants(WEEKDAYS) {
            for (name, contacts) in calendar.week() {
                sheets.row(WEEKDAYS, &[]).key("weekday", name).set(&DAILY, contacts);
            }
        }
        if has_days && sheets.wants(DAYS) {
            for &(first, contacts) in &rhythm.days {
                let day = calendar.day_of(first) as usize + 1;
                sheets
                    .row(DAYS, &[])
                    .key("day", day)
                    .set(&FIRST_CONTACT, format_time(first, clock))
                    .set(&DAILY, contacts);
            }
        }
    }
}
