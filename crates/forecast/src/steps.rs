//! The calendar as a sequence of steps, for the strategies that work by the step.

use crate::calendar::length;
use crate::{Calendar, Past};

/// The recent level is the mean over this many steps.
const RECENT_STEPS: usize = 15;
/// The recent level fades into the calendar's over about this many steps' time, and within about
/// an hour. A longer pause than that is no part of the recent level.
const FADE_STEPS: i64 = 60;

/// What a time is like.
#[derive(Clone, Copy)]
struct Habit {
    /// The share of its steps that have any contact.
    occupancy: f64,
    /// The mean number of contacts in those.
    size: f64,
}

/// An endless forecast of the time and the number of contacts of each step.
///
/// The recent level fades into the calendar's. Hours and weekdays that were always empty get no
/// steps, or empty ones if the network keeps them.
pub struct ExpectedSteps {
    calendar: Calendar,
    /// The day that `habits` describes, slot by slot.
    day: i64,
    habits: Vec<Habit>,
    recent: Habit,
    fade: i64,
    keeps_empty: bool,
    origin: i64,
    now: i64,
    step_credit: f64,
    contact_credit: f64,
}

impl ExpectedSteps {
    /// The steps that follow a past.
    pub fn after(past: &Past<'_>) -> Self {
        let (calendar, origin) = (Calendar::of(past), past.latest());
        let (days, resolution) = (calendar.days, calendar.days.resolution);
        let longest = past
            .network
            .clock()
            .day()
            .filter(|&day| day >= 2 * resolution)
            .map_or(i64::MAX, |day| day / 24);
        let fade = resolution.saturating_mul(FADE_STEPS).min(longest).max(resolution);
        let busy = (0..past.steps).rev().filter(|&step| !past.network.snapshot(step).is_empty());
        let (mut next, mut ticks, mut steps, mut contacts) = (origin + resolution, 0, 0.0, 0.0);
        for step in busy.take(RECENT_STEPS) {
            let pause = std::mem::replace(&mut next, past.time(step)) - past.time(step);
            ticks += if days.make_weeks { pause.min(fade) } else { pause };
            (steps, contacts) = (steps + 1.0, contacts + past.network.snapshot(step).len() as f64);
        }
        let recent = Habit {
            occupancy: (steps * resolution as f64 / ticks as f64).min(1.0),
            size: contacts / steps,
        };
        let keeps_empty = past.network.keeps_empty_steps();
        Self {
            calendar,
            day: i64::MIN,
            habits: Vec::new(),
            recent,
            fade,
            keeps_empty,
            origin,
            now: origin,
            step_credit: 0.0,
            contact_credit: 0.0,
        }
    }

    fn habit_at(&mut self, time: i64) -> Habit {
        let days = self.calendar.days;
        if std::mem::replace(&mut self.day, days.number(time)) != self.day {
            let traffic = self.calendar.mean_day(&self.calendar.resemblance(self.day));
            let habit = |(at, slot): (usize, &crate::calendar::Traffic)| Habit {
                occupancy: (slot.steps * days.resolution as f64 / length(&days.phases_of(at)))
                    .min(1.0),
                size: if slot.steps > 0.0 { slot.contacts / slot.steps } else { 1.0 },
            };
            self.habits = traffic.iter().enumerate().map(habit).collect();
        }
        let usual = self.habits[days.slot(time)];
        let elapsed = (time - self.origin) as f64 / self.fade as f64;
        let weight = if usual.occupancy > 0.0 { (-elapsed).exp() } else { 0.0 };
        Habit {
            occupancy: usual.occupancy + weight * (self.recent.occupancy - usual.occupancy),
            size: usual.size + weight * (self.recent.size - usual.size),
        }
    }
}

impl Iterator for ExpectedSteps {
    type Item = (i64, usize);

    fn next(&mut self) -> Option<(i64, usize)> {
        let (days, resolution) = (self.calendar.days, self.calendar.days.resolution);
        // A past without any contact foresees none.
        if self.calendar.usual_volume() == 0.0 {
            self.now = self.now.checked_add(resolution)?;
            return Some((self.now, 0));
        }
        loop {
            let next = self.now.checked_add(resolution)?;
            let habit = self.habit_at(next);
            // Sparse hours are crossed in one stride, up to the next step or the slot's end.
            let left_in_slot = days.phases_of(days.slot(next)).end - days.phase(next);
            let due = ((0.5 - self.step_credit) / habit.occupancy).ceil() as i64;
            let stride =
                if self.keeps_empty { 1 } else { due.min(left_in_slot / resolution).max(1) };
            self.now = self.now.checked_add(stride.checked_mul(resolution)?)?;
            self.step_credit += stride as f64 * habit.occupancy;
            if self.step_credit >= 0.5 {
                self.step_credit -= 1.0;
                let count = (habit.size + self.contact_credit).round().max(1.0);
                self.contact_credit += habit.size - count;
                return Some((self.now, count as usize));
            }
            if self.keeps_empty {
                return Some((self.now, 0));
            }
        }
    }
}
