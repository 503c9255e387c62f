use serde::{Deserialize, Serialize};

use crate::Past;
use crate::backtest::CLASSES;
use crate::backtest::summary::class;
use crate::diary::Diary;
use crate::past::pairs_of;

/// A recording as an epidemiologist first looks at it.
#[derive(Default, Serialize, Deserialize)]
pub struct Rhythm {
    /// The time of each active day's first contact, with the number of its contacts.
    pub days: Vec<(i64, f64)>,
    /// The unbroken contacts in each class of length.
    pub durations: [f64; CLASSES],
    /// The days of one person in each class of the number of partners.
    pub degrees: [f64; CLASSES],
    /// The mean number of partners of a person who has any on a day.
    pub degree: f64,
    /// The share of a day's pairs that had never met, from the second day on.
    pub novelty: f64,
}

impl Rhythm {
    /// That of a past.
    pub fn of(past: &Past<'_>) -> Self {
        let (diary, mut rhythm) = (Diary::of(past), Self::default());
        let (days, mut known) = (diary.calendar.days, rustc_hash::FxHashSet::default());
        let (mut later_pairs, mut new_pairs, mut all_pairs) = (0.0, 0.0, 0.0);
        for episodes in diary.episodes.chunk_by(|a, b| days.number(a.start) == days.number(b.start))
        {
            episodes.iter().for_each(|episode| rhythm.durations[class(episode.steps)] += 1.0);
            let pairs = pairs_of(episodes);
            let mut ends = pairs.as_flattened().to_vec();
            ends.sort_unstable();
            ends.chunk_by(|a, b| a == b)
                .for_each(|partners| rhythm.degrees[class(partners.len() as u32)] += 1.0);
            let new = pairs.iter().filter(|&&pair| known.insert(pair)).count() as f64;
            all_pairs += pairs.len() as f64;
            if !rhythm.days.is_empty() {
                (later_pairs, new_pairs) = (later_pairs + pairs.len() as f64, new_pairs + new);
            }
            rhythm.days.push((
                episodes[0].start,
                episodes.iter().map(|episode| f64::from(episode.steps)).sum(),
            ));
        }
        Self {
            degree: 2.0 * all_pairs / rhythm.degrees.iter().sum::<f64>(),
            novelty: new_pairs / later_pairs,
            ..rhythm
        }
    }
}
