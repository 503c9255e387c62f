use std::ops::Range;

use crate::calendar::{Sheet, overlap};
use crate::past::episodes_of;
use crate::{Calendar, Episode, Past};

/// A past as episodes, day by day.
pub struct Diary {
    pub calendar: Calendar,
    /// In order of their starts. None runs from one day into the next.
    pub episodes: Vec<Episode>,
    /// N, which includes people whom the past has not seen.
    pub people: usize,
}

/// A part of one day.
#[derive(Clone, Debug)]
pub struct Stretch {
    pub day: i64,
    pub phases: Range<i64>,
}

impl Diary {
    pub fn of(past: &Past<'_>) -> Self {
        let calendar = Calendar::of(past);
        let (days, mut today) = (calendar.days, i64::MIN);
        let is_new_day = |time: i64| std::mem::replace(&mut today, days.number(time)) != today;
        let mut episodes = episodes_of(past.network, past.busy(), days.resolution, is_new_day);
        // The clocks may have been put back.
        episodes.sort_by_key(|episode| episode.start);
        Self { episodes, people: past.network.node_count(), calendar }
    }

    /// The episodes that start at these times.
    pub fn starting(&self, times: Range<i64>) -> &[Episode] {
        let [first, end] = [times.start, times.end]
            .map(|time| self.episodes.partition_point(|episode| episode.start < time));
        &self.episodes[first..end.max(first)]
    }

    /// The episodes of one past day that start in some phases.
    pub fn on(&self, sheet: &Sheet, phases: &Range<i64>) -> &[Episode] {
        let start = self.calendar.days.start(sheet.day);
        self.starting(start + phases.start..start + phases.end)
    }

    /// Cuts times at the ends of days.
    pub fn stretches(&self, times: &Range<i64>) -> impl Iterator<Item = Stretch> + use<> {
        let (days, times) = (self.calendar.days, times.clone());
        let numbers = days.number(times.start)..=days.number(times.end - 1);
        numbers.map(move |day| {
            let part = overlap(&times, &(days.start(day)..days.start(day + 1)));
            Stretch { day, phases: part.start - days.start(day)..part.end - days.start(day) }
        })
    }
}
