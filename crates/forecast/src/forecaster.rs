//! A forecast of one horizon: its stretches, and each pair's odds in them.

use std::ops::Range;

use linkcast_network::NodeId;
use rayon::prelude::*;

use crate::diary::{Diary, Stretch};
use crate::pairs::{PairModel, Profiles};
use crate::trajectory::{Member, Outlook, Pairs};
use crate::{Calendar, Episode, Past};

/// Forecasts the times from the end of a past to a given one.
pub struct Forecaster {
    diary: Diary,
    times: Range<i64>,
    model: PairModel,
    /// Those in which anything is expected.
    outlooks: Vec<Outlook>,
    /// For each range of phases among them, what is known with those hours in mind.
    profiles: Vec<Profiles>,
}

/// Whether two people will meet within the horizon.
#[derive(Clone, Debug)]
pub struct PairForecast {
    /// The two.
    pub pair: [NodeId; 2],
    /// That they meet at all.
    pub probability: f64,
    /// The expected number of steps in contact.
    pub contacts: f64,
    /// Whether they have met before.
    pub has_met: bool,
}

/// A pair's odds grow with this power of a day's volume, since busier days also have longer contacts.
const ODDS_BY_VOLUME: f64 = 0.8;

impl Forecaster {
    /// For the steps after a past, up to the time `last`.
    pub fn new(past: Past<'_>, last: i64) -> Self {
        Self::between(past, past.latest() + 1..last + 1)
    }

    /// For some times after a past, where nothing happened in between.
    pub fn between(past: Past<'_>, times: Range<i64>) -> Self {
        let diary = Diary::of(&past);
        let (days, next) = (diary.calendar.days, diary.calendar.covered.end);
        let on_grid = |time: i64| {
            next + (time - next + days.resolution - 1).max(0) / days.resolution * days.resolution
        };
        let times = on_grid(times.start)..on_grid(times.end);
        // A step that is a day of its own lies in the middle of it.
        let margin = if days.length == days.resolution { days.phase(next) } else { 0 };
        let (mut hours, mut outlooks) = (Vec::<Stretch>::new(), Vec::new());
        for stretch in diary.stretches(&(times.start - margin..times.end - margin)) {
            let mut outlook = Outlook::of(&diary, stretch.clone());
            if outlook.contacts > 0.0 {
                outlook.hours = hours
                    .iter()
                    .position(|other| other.phases == stretch.phases)
                    .unwrap_or_else(|| {
                        hours.push(stretch);
                        hours.len() - 1
                    });
                outlooks.push(outlook);
            }
        }
        let profiles = hours
            .par_iter()
            .map(|stretch| Profiles::at(&diary, times.start, &stretch.phases))
            .collect();
        Self {
            model: PairModel::fit(&diary, times.start - margin, &hours),
            diary,
            times,
            outlooks,
            profiles,
        }
    }

    /// What it knows of days and weeks.
    pub fn calendar(&self) -> &Calendar {
        &self.diary.calendar
    }

    /// The expected number of contacts.
    pub fn expected_contacts(&self) -> f64 {
        self.outlooks.iter().map(|outlook| outlook.contacts).sum()
    }

    /// The candidates with their odds: all of them, or one person's with everyone known.
    fn candidates(&self, person: Option<NodeId>) -> Pairs {
        let spare =
            self.profiles.is_empty().then(|| Profiles::at(&self.diary, self.times.start, &(0..0)));
        let first = spare.as_ref().unwrap_or_else(|| &self.profiles[0]);
        let ends: Vec<[NodeId; 2]> = match person {
            Some(person) => first
                .known
                .iter()
                .filter(|&&other| other != person)
                .map(|&other| [person, other])
                .collect(),
            None => first
                .known
                .iter()
                .flat_map(|&person| {
                    first.candidates_of(person).into_iter().map(move |other| [person, other])
                })
                .collect(),
        };
        let past_of = |&[a, b]: &[NodeId; 2]| {
            first.people[a as usize].with(b).map(|pair| pair.contacts / pair.days.max(1e-300))
        };
        let odds_with = |profiles: &Profiles| self.model.odds(profiles, &ends);
        Pairs {
            odds: self.profiles.par_iter().map(odds_with).collect(),
            daily_contacts: ends.iter().map(past_of).collect(),
            ends,
        }
    }

    /// The likeliest pairs, at most `top` of them: of everyone, or of one person.
    pub fn pairs(&self, person: Option<NodeId>, top: usize) -> Vec<PairForecast> {
        let mut exposures = vec![0.0; self.profiles.len()];
        for Outlook { hours, contacts, .. } in &self.outlooks {
            let Profiles { everyone, days, .. } = &self.profiles[*hours];
            exposures[*hours] +=
                ((contacts + 0.5) / (everyone.at_these_hours / days + 0.5)).powf(ODDS_BY_VOLUME);
        }
        let forecasts = |Pairs { ends, odds, daily_contacts }: Pairs| {
            let of = |at: usize| {
                let odds: f64 =
                    odds.iter().zip(&exposures).map(|(odds, exposure)| odds[at] * exposure).sum();
                let probability = odds / (1.0 + odds);
                // Pairs that met for long tend to do so again, though less so.
                let size = daily_contacts[at].map_or(1.0, |contacts| contacts.max(1.0).sqrt())
                    * (1.0 + odds).ln();
                PairForecast {
                    pair: ends[at],
                    probability,
                    contacts: size,
                    has_met: daily_contacts[at].is_some(),
                }
            };
            (0..ends.len()).map(of).collect::<Vec<_>>()
        };
        let mut all = forecasts(self.candidates(None));
        // Each meeting is one contact at least, and the rest are shared out by size.
        let spare = (self.expected_contacts()
            - all.iter().map(|each| each.probability).sum::<f64>())
        .max(0.0);
        let per_size =
            spare / all.iter().map(|each| each.contacts).sum::<f64>().max(f64::MIN_POSITIVE);
        if person.is_some() {
            all = forecasts(self.candidates(person));
        }
        all.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        all.truncate(top);
        all.iter_mut().for_each(|each| each.contacts = each.probability + each.contacts * per_size);
        all
    }

    /// So many possible futures, each as episodes that never touch within a pair.
    pub fn trajectories(&self, members: usize, seed: u64) -> Vec<Vec<Episode>> {
        let pairs = self.candidates(None);
        let member = |number: usize| {
            Member::new(&self.diary, &pairs, seed, number, members)
                .live(&self.outlooks, &self.times)
        };
        (0..members).into_par_iter().map(member).collect()
    }
}
