use linkcast_network::{Network, Protocol};

/// The day is cut into at most this many slots.
const SLOTS_PER_DAY: i64 = 96;
/// The recent level is the mean over this many steps.
const RECENT_STEPS: usize = 15;
/// The recent level fades into the time-of-day mean over about this many steps' time, and within
/// about an hour. A longer pause than that is no part of the recent level.
const FADE_STEPS: i64 = 60;

/// The steps of a horizon: when each is, and how many contacts it has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Schedule {
    /// The expected time of each step, in ticks. Never read from the future.
    pub times: Vec<i64>,
    /// The number of contacts at each step.
    pub counts: Vec<usize>,
}

impl FromIterator<(i64, usize)> for Schedule {
    fn from_iter<I: IntoIterator<Item = (i64, usize)>>(steps: I) -> Self {
        let (times, counts) = steps.into_iter().unzip();
        Self { times, counts }
    }
}

impl Schedule {
    /// The `horizon` steps from `start`: with their true counts under the paper's protocol, and
    /// forecast under past-only.
    pub fn under_protocol(network: &Network, start: usize, horizon: usize) -> Self {
        if network.protocol() == Protocol::PastOnly {
            return Rhythm::before(network, start).take(horizon).collect();
        }
        let latest = network.times()[start - 1];
        let spacing = network.resolution_before(start.min(256));
        let step = |gap: usize| {
            let time = latest.saturating_add(spacing.saturating_mul(gap as i64));
            (time, network.snapshot(start + gap - 1).len())
        };
        (1..=horizon).map(step).collect()
    }
}

/// What a time of day is usually like.
#[derive(Clone, Copy, Default)]
struct Habit {
    /// The share of its steps that have any contact.
    occupancy: f64,
    /// The mean number of contacts in those.
    size: f64,
}

/// An endless forecast of step times and contact counts, from the past alone.
///
/// The recent level fades into the mean for the time of day. Hours that were always empty, such as
/// nights, get no steps, or empty ones if the network keeps them.
pub struct Rhythm {
    resolution: i64,
    slot_width: i64,
    day: i64,
    slots: Vec<Habit>,
    recent: Habit,
    fade: i64,
    keeps_empty: bool,
    origin: i64,
    now: i64,
    step_credit: f64,
    contact_credit: f64,
}

impl Rhythm {
    /// Learns from the steps before `start`, of which there must be one.
    pub fn before(network: &Network, start: usize) -> Self {
        let (times, resolution) = (&network.times()[..start], network.resolution_before(start));
        let (first, origin) = (times[0], times[start - 1]);
        let day = network.clock().day().filter(|&day| day >= 2 * resolution);
        let (day, slot_width) =
            day.map_or((i64::MAX, i64::MAX), |day| (day, resolution.max(day / SLOTS_PER_DAY)));
        let fade = resolution.saturating_mul(FADE_STEPS).min(day / 24).max(resolution);
        let busy = (0..start).map(|step| (times[step], network.snapshot(step).len() as f64));
        let busy: Vec<(i64, f64)> = busy.filter(|step| step.1 > 0.0).collect();
        let mut totals = vec![[0.0; 2]; ((day - 1) / slot_width + 1) as usize];
        for (time, size) in &busy {
            let total = &mut totals[(time.rem_euclid(day) / slot_width) as usize];
            *total = [total[0] + 1.0, total[1] + size];
        }
        let habit = |[steps, contacts]: [f64; 2], ticks: i64| Habit {
            occupancy: (steps * resolution as f64 / ticks as f64).min(1.0),
            size: if steps > 0.0 { contacts / steps } else { 1.0 },
        };
        // The pause after each of these steps; the last one lasts until now.
        let pauses = |steps: &[(i64, f64)]| {
            let next = steps.iter().skip(1).map(|step| step.0).chain([origin + resolution]);
            next.zip(steps).map(|(next, step)| next - step.0).collect::<Vec<_>>()
        };
        let during = |steps: &[(i64, f64)], ticks| {
            habit([steps.len() as f64, steps.iter().map(|step| step.1).sum()], ticks)
        };
        // Weekends and breaks in the recording say nothing about a day on which people meet.
        let idle_days: i64 = pauses(&busy).iter().map(|pause| (pause - 1) / day).sum();
        let overall = during(&busy, origin + resolution - first - idle_days * day);
        let latest = &busy[busy.len().saturating_sub(RECENT_STEPS)..];
        let longest = if day == i64::MAX { day } else { fade };
        let recent = during(latest, pauses(latest).iter().map(|&pause| pause.min(longest)).sum());
        let slot = |(total, slot): (&[f64; 2], i64)| {
            let width = slot_width.min(day - slot * slot_width);
            let ticks_until = |time: i64| {
                time.div_euclid(day) * width
                    + (time.rem_euclid(day) - slot * slot_width).clamp(0, width)
            };
            // An hour that the recording has not reached yet is taken to be an average one.
            match ticks_until(origin + resolution) - ticks_until(first) - idle_days * width {
                ..=0 => overall,
                ticks => habit(*total, ticks),
            }
        };
        Self {
            slots: totals.iter().zip(0..).map(slot).collect(),
            recent,
            fade,
            keeps_empty: network.keeps_empty_steps(),
            now: origin,
            step_credit: 0.0,
            contact_credit: 0.0,
            resolution,
            slot_width,
            day,
            origin,
        }
    }

    fn habit_at(&self, time: i64) -> Habit {
        let usual =
            self.slots[(time.rem_euclid(self.day) / self.slot_width) as usize % self.slots.len()];
        let elapsed = (time - self.origin) as f64 / self.fade as f64;
        let weight = if usual.occupancy > 0.0 { (-elapsed).exp() } else { 0.0 };
        Habit {
            occupancy: usual.occupancy + weight * (self.recent.occupancy - usual.occupancy),
            size: usual.size + weight * (self.recent.size - usual.size),
        }
    }
}

impl Iterator for Rhythm {
    type Item = (i64, usize);

    fn next(&mut self) -> Option<(i64, usize)> {
        loop {
            let next = self.now.checked_add(self.resolution)?;
            let habit = self.habit_at(next);
            // Sparse hours are crossed in one stride, up to the next step or the slot's end.
            let left_in_slot = self.slot_width - next.rem_euclid(self.day) % self.slot_width;
            let due = ((0.5 - self.step_credit) / habit.occupancy).ceil() as i64;
            let stride =
                if self.keeps_empty { 1 } else { due.min(left_in_slot / self.resolution).max(1) };
            self.now = self.now.checked_add(stride.checked_mul(self.resolution)?)?;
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
