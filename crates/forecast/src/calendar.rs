//! Which past days a future day may resemble.

use std::ops::Range;

use crate::Past;
use crate::days::Days;

/// A past day counts half after so many days, so that the level follows a lasting change.
const HALF_LIFE: f64 = 5.0;
/// What is usual for a weekday changes more slowly.
const WEEKDAY_HALF_LIFE: f64 = 14.0;
/// Only so many of the latest days are kept.
const MEMORY: usize = 56;
/// A day on the same weekday counts this many times.
const SAME_WEEKDAY: f64 = 2.0;
/// Weekdays are alike while the logarithms of their usual volumes differ by about this much.
const ALIKE: f64 = 0.6;
/// The spread of the logarithm of a day's volume, until the days themselves show it.
const USUAL_SPREAD: f64 = 0.25;

/// The daily and weekly rhythm of a past, and its recent level.
pub struct Calendar {
    pub(crate) days: Days,
    /// Oldest first. A week or more without any contact is a break in the recording, and left out.
    pub(crate) sheets: Vec<Sheet>,
    /// The times that the recording covers.
    pub(crate) covered: Range<i64>,
    /// The mean contacts in each slot of a day that has any.
    profile: Vec<f64>,
}

/// One past day.
pub(crate) struct Sheet {
    pub day: i64,
    /// The part of it that was recorded.
    pub phases: Range<i64>,
    pub slots: Vec<Traffic>,
    pub contacts: f64,
    /// The share of a usual day's contacts that fall into the recorded part.
    pub coverage: f64,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Traffic {
    /// Those that have a contact.
    pub steps: f64,
    pub contacts: f64,
}

pub(crate) fn overlap(a: &Range<i64>, b: &Range<i64>) -> Range<i64> {
    let start = a.start.max(b.start);
    start..a.end.min(b.end).max(start)
}

pub(crate) fn length(range: &Range<i64>) -> f64 {
    (range.end - range.start) as f64
}

impl Calendar {
    /// Learns from a past.
    pub fn of(past: &Past<'_>) -> Self {
        let days = Days::of(past);
        let covered = past.busy().next().map_or(past.latest(), |(time, _)| time)
            ..past.latest() + days.resolution;
        let blank = |day: i64| {
            let recorded = if days.have_hours || days.length > days.resolution {
                &covered
            } else {
                &(i64::MIN..i64::MAX)
            };
            let times = overlap(recorded, &(days.start(day)..days.start(day + 1)));
            let phases = times.start - days.start(day)..times.end - days.start(day);
            Sheet {
                day,
                phases,
                slots: vec![Traffic::default(); days.slot_count()],
                contacts: 0.0,
                coverage: 1.0,
            }
        };
        let mut sheets = std::collections::VecDeque::<Sheet>::new();
        let ending = [(past.latest(), &[][..])];
        for (time, links) in past.busy().chain(ending) {
            let (day, last) = (days.number(time), sheets.back().map(|sheet| sheet.day));
            if last < Some(day) {
                let first = last.map(|last| last + 1).filter(|next| day - next < 7).unwrap_or(day);
                sheets.extend((first..=day).map(blank));
                sheets.drain(..sheets.len().saturating_sub(MEMORY));
            }
            if let Some(sheet) = sheets.back_mut().filter(|_| !links.is_empty()) {
                let slot = &mut sheet.slots[days.slot(time)];
                (slot.steps, slot.contacts) =
                    (slot.steps + 1.0, slot.contacts + links.len() as f64);
                sheet.contacts += links.len() as f64;
            }
        }
        let mut calendar = Self { days, sheets: sheets.into(), covered, profile: Vec::new() };
        let is_active: Vec<f64> =
            calendar.sheets.iter().map(|sheet| f64::from(sheet.contacts > 0.0)).collect();
        calendar.profile = calendar.mean_day(&is_active).iter().map(|slot| slot.contacts).collect();
        for at in 0..calendar.sheets.len() {
            calendar.sheets[at].coverage = calendar.usual_share(&calendar.sheets[at].phases);
        }
        calendar
    }

    /// The weighted mean of the days, slot by slot, as far as each was recorded.
    pub(crate) fn mean_day(&self, weights: &[f64]) -> Vec<Traffic> {
        let slot = |at: usize| {
            let (phases, mut total, mut exposure) =
                (self.days.phases_of(at), Traffic::default(), 0.0);
            for (sheet, weight) in self.sheets.iter().zip(weights) {
                total.steps += weight * sheet.slots[at].steps;
                total.contacts += weight * sheet.slots[at].contacts;
                // Contacts are seen where a step begins, so a slot with one was seen for a step at least.
                let seen = length(&overlap(&phases, &sheet.phases))
                    .max(sheet.slots[at].steps * self.days.resolution as f64);
                exposure += weight * (seen / length(&phases)).min(1.0);
            }
            if exposure > 0.0 {
                Traffic { steps: total.steps / exposure, contacts: total.contacts / exposure }
            } else {
                total
            }
        };
        (0..self.days.slot_count()).map(slot).collect()
    }

    /// The contacts of a day with this profile that fall into some phases.
    fn within(&self, profile: impl Iterator<Item = f64>, phases: &Range<i64>) -> f64 {
        let part = |(at, contacts): (usize, f64)| {
            let slot = self.days.phases_of(at);
            contacts * length(&overlap(&slot, phases)) / length(&slot)
        };
        profile.enumerate().map(part).sum()
    }

    /// The share of a usual day's contacts that fall into some phases.
    pub(crate) fn usual_share(&self, phases: &Range<i64>) -> f64 {
        self.within(self.profile.iter().copied(), phases)
            / self.usual_volume().max(f64::MIN_POSITIVE)
    }

    pub(crate) fn usual_volume(&self) -> f64 {
        self.profile.iter().sum()
    }

    /// The contacts in some phases of a day that resembles the sheets with these weights.
    pub(crate) fn expected(&self, weights: &[f64], phases: &Range<i64>) -> f64 {
        self.within(self.mean_day(weights).iter().map(|slot| slot.contacts), phases)
    }

    /// Whether there was ever a contact at about this time of day.
    pub(crate) fn was_active_at(&self, time: i64) -> bool {
        self.profile[self.days.slot(time)] > 0.0
    }

    /// Whether the past is long enough to have shown every day of the week.
    pub fn knows_the_week(&self) -> bool {
        self.days.make_weeks && (0..7).all(|day| self.weekday_volume(day).is_some())
    }

    /// The usual contacts of each day of the week that the past has shown, with its name. Without
    /// dates, the week begins with the first contact.
    pub fn week(&self) -> impl Iterator<Item = (String, f64)> {
        const NAMES: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
        (0..7).filter_map(|at| match self.days.first_weekday {
            Some(first) => Some((NAMES[at].into(), self.weekday_volume(at as i64 - first as i64)?)),
            None => Some((format!("Day {}", at + 1), self.weekday_volume(at as i64)?)),
        })
    }

    /// Whether a day ahead may belong to a first weekend, which the past cannot tell from working
    /// days. That takes a place that closes at night, and either a date or five days' work just done.
    pub(crate) fn may_be_off(&self, day: i64) -> bool {
        let is_closed = |&slot: &usize| self.profile[slot] == 0.0;
        let closes = self.days.have_hours
            && 3 * (0..self.profile.len()).filter(is_closed).count() >= self.profile.len();
        let has_worked_a_week =
            self.sheets.len() == 5 && self.sheets.iter().all(|sheet| sheet.contacts > 0.0);
        let first_weekday = self.days.first_weekday.or(has_worked_a_week.then_some(0));
        let is_weekend =
            |day: i64| first_weekday.is_some_and(|first| (first as i64 + day).rem_euclid(7) >= 5);
        closes && is_weekend(day) && !self.sheets.iter().any(|sheet| is_weekend(sheet.day))
    }

    /// The number of the day that holds a time, from that of the first contact.
    pub fn day_of(&self, time: i64) -> i64 {
        self.days.number(time)
    }

    /// The length of its days, in ticks.
    pub fn day_length(&self) -> i64 {
        self.days.length
    }

    /// Whether it tells the hours of a day apart.
    pub fn knows_the_hours(&self) -> bool {
        self.days.have_hours
    }

    fn recency(&self, at: usize, half_life: f64) -> f64 {
        0.5_f64.powf((self.sheets.len() - 1 - at) as f64 / half_life)
    }

    /// The usual contacts on the weekday of this day, once the past has shown it.
    fn weekday_volume(&self, day: i64) -> Option<f64> {
        let (mut contacts, mut exposure) = (0.0, 0.0);
        for (at, sheet) in self
            .sheets
            .iter()
            .enumerate()
            .filter(|(_, sheet)| self.days.make_weeks && (sheet.day - day) % 7 == 0)
        {
            let weight = self.recency(at, WEEKDAY_HALF_LIFE);
            (contacts, exposure) =
                (contacts + weight * sheet.contacts, exposure + weight * sheet.coverage);
        }
        (exposure > 0.0
            && self.sheets.iter().any(|sheet| (sheet.day - day) % 7 == 0 && sheet.coverage > 0.5))
        .then(|| contacts / exposure)
    }

    /// How likely a day is to resemble each of the sheets. The weights add up to 1.
    pub(crate) fn resemblance(&self, day: i64) -> Vec<f64> {
        let usual: Vec<Option<f64>> = (0..7).map(|weekday| self.weekday_volume(weekday)).collect();
        let usual = |day: i64| usual[day.rem_euclid(7) as usize];
        // A day that has begun is an active one, whatever its weekday is usually like.
        let wanted = usual(day).filter(|_| day > self.sheets[self.sheets.len() - 1].day);
        let weight = |(at, sheet): (usize, &Sheet)| {
            let is_same_weekday =
                self.days.make_weeks && sheet.day != day && (sheet.day - day) % 7 == 0;
            let likeness = match (wanted, usual(sheet.day)) {
                (Some(_), _) if is_same_weekday => SAME_WEEKDAY,
                _ if sheet.contacts == 0.0 && self.days.make_weeks => 0.0,
                (Some(0.0), _) => 0.0,
                (Some(wanted), Some(other)) => {
                    (-0.5 * ((wanted / other).ln() / ALIKE).powi(2)).exp()
                }
                _ => 1.0,
            };
            likeness * self.recency(at, HALF_LIFE) * sheet.coverage.max(0.01)
        };
        let weights: Vec<f64> = self.sheets.iter().enumerate().map(weight).collect();
        let total: f64 = weights.iter().sum();
        weights.iter().map(|weight| weight / total).collect()
    }

    /// The factor that takes these days halfway to the level of the latest whole one among them.
    pub(crate) fn drift(&self, weights: &[f64]) -> f64 {
        let heaviest = weights.iter().copied().fold(0.0, f64::max);
        let is_comparable = |&(sheet, &weight): &(&Sheet, &f64)| {
            weight > heaviest / 4.0 && sheet.coverage > 0.5 && sheet.contacts > 0.0
        };
        let Some((latest, _)) = self.sheets.iter().zip(weights).rfind(is_comparable) else {
            return 1.0;
        };
        (latest.contacts / self.expected(weights, &latest.phases)).sqrt().clamp(0.5, 2.0)
    }

    /// The spread of a day's logarithmic volume that drawing one of these days leaves out: the
    /// fewer they are, the less their own range shows.
    pub(crate) fn hidden_spread(&self, weights: &[f64]) -> f64 {
        let active = self
            .sheets
            .iter()
            .zip(weights)
            .filter(|(sheet, weight)| sheet.contacts > 0.0 && **weight > 0.0);
        let days: Vec<(f64, f64)> = active
            .map(|(sheet, &weight)| (weight, (sheet.contacts / sheet.coverage.max(0.01)).ln()))
            .collect();
        let total: f64 = days.iter().map(|(weight, _)| weight).sum();
        if days.is_empty() {
            return 0.0;
        }
        let count = total * total / days.iter().map(|(weight, _)| weight * weight).sum::<f64>();
        let mean = days.iter().map(|(weight, volume)| weight * volume).sum::<f64>() / total;
        let variance =
            days.iter().map(|(weight, volume)| weight * (volume - mean).powi(2)).sum::<f64>()
                / total;
        let pooled = (USUAL_SPREAD.powi(2) + count * variance) / count;
        (2.0 * pooled / count).sqrt().min(3.0 * USUAL_SPREAD)
    }
}
