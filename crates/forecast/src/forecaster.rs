//! A forecast of one horizon: its stretches, and each pair's odds in them.

use std::ops::Range;
use std::sync::OnceLock;

use linkcast_network::NodeId;
use rayon::prelude::*;

use crate::diary::{Diary, Stretch};
use crate::pairs::{PairModel, Profiles};
use crate::trajectory::{Member, Outlook, Pairs};
use crate::{Calendar, Episode, Past};

/// Forecasts the times from the end of a past to a given one.
pub struct Forecaster {
    pub(crate) diary: Diary,
    times: Range<i64>,
    model: PairModel,
    /// Those in which anything is expected.
    outlooks: Vec<Outlook>,
    /// For each range of phases among them, what is known with those hours in mind.
    profiles: Vec<Profiles>,
    candidates: OnceLock<Pairs>,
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
/// They grow with this power of the number of like stretches, since who stays apart in one tends to in
/// the next. It is about the pair model's own weight for the length of a stretch.
const ODDS_BY_TIME: f64 = 0.7;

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
        let model = PairModel::fit(&diary, times.start - margin, &hours);
        // An empty horizon still has pairs to list.
        if hours.is_empty() {
            hours.push(Stretch { day: 0, phases: 0..0 });
        }
        let profiles = hours
            .par_iter()
            .map(|stretch| Profiles::at(&diary, times.start, &stretch.phases))
            .collect();
        Self { model, candidates: OnceLock::new(), diary, times, outlooks, profiles }
    }

    /// What it knows of days and weeks.
    pub fn calendar(&self) -> &Calendar {
        &self.diary.calendar
    }

    /// The expected number of contacts.
    pub fn expected_contacts(&self) -> f64 {
        self.outlooks
            .iter()
            .map(|outlook| outlook.contacts * if outlook.may_be_off { 0.5 } else { 1.0 })
            .sum()
    }

    /// Whether the horizon holds a first weekend. Half of the members take it off.
    pub fn has_first_weekend(&self) -> bool {
        self.outlooks.iter().any(|outlook| outlook.may_be_off)
    }

    /// The candidates with their odds: all of them, or one person's with everyone known.
    fn score(&self, person: Option<NodeId>) -> Pairs {
        let first = &self.profiles[0];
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

    fn candidates(&self) -> &Pairs {
        self.candidates.get_or_init(|| self.score(None))
    }

    /// For each of the profiles, how many of its usual stretches the horizon amounts to.
    fn exposures(&self, with_days_off: bool) -> Vec<f64> {
        let mut exposures = vec![0.0; self.profiles.len()];
        for Outlook { hours, contacts, .. } in
            self.outlooks.iter().filter(|outlook| !(with_days_off && outlook.may_be_off))
        {
            let busyness = (contacts + 0.5) / (self.profiles[*hours].usual_contacts() + 0.5);
            exposures[*hours] += busyness.powf(ODDS_BY_VOLUME / ODDS_BY_TIME);
        }
        exposures
    }

    /// These pairs over the whole horizon. Their `contacts` are only in proportion yet.
    fn over_the_horizon(&self, Pairs { ends, odds, daily_contacts }: &Pairs) -> Vec<PairForecast> {
        let scenarios = [false, true].map(|with_days_off| self.exposures(with_days_off));
        let scenarios = &scenarios[..=usize::from(self.has_first_weekend())];
        let of = |at: usize| {
            let (mut probability, mut meetings) = (0.0, 0.0);
            for exposures in scenarios {
                let parts = odds
                    .iter()
                    .zip(exposures)
                    .map(|(odds, exposure)| odds[at].powf(1.0 / ODDS_BY_TIME) * exposure);
                let odds = parts.sum::<f64>().powf(ODDS_BY_TIME);
                probability += odds / (1.0 + odds) / scenarios.len() as f64;
                meetings += odds.ln_1p();
            }
            // Pairs that met for long tend to do so again, though less so.
            let contacts =
                meetings * daily_contacts[at].map_or(1.0, |contacts| contacts.max(1.0).sqrt());
            PairForecast {
                pair: ends[at],
                probability,
                contacts,
                has_met: daily_contacts[at].is_some(),
            }
        };
        (0..ends.len()).into_par_iter().map(of).collect()
    }

    /// The likeliest pairs, at most `top` of them: of everyone, or of one person.
    pub fn pairs(&self, person: Option<NodeId>, top: usize) -> Vec<PairForecast> {
        let mut all = self.over_the_horizon(self.candidates());
        // Each meeting is one contact at least, and the rest are shared out by size.
        let spare = (self.expected_contacts()
            - all.iter().map(|each| each.probability).sum::<f64>())
        .max(0.0);
        let per_size =
            spare / all.iter().map(|each| each.contacts).sum::<f64>().max(f64::MIN_POSITIVE);
        if person.is_some() {
            all = self.over_the_horizon(&self.score(person));
        }
        all.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        all.truncate(top);
        all.iter_mut().for_each(|each| each.contacts = each.probability + each.contacts * per_size);
        all
    }

    /// So many possible futures, each as episodes that never touch within a pair.
    pub fn trajectories(&self, members: usize, seed: u64) -> Vec<Vec<Episode>> {
        let pairs = self.candidates();
        let member = |number: usize| {
            Member::new(&self.diary, pairs, seed, number, members).live(&self.outlooks, &self.times)
        };
        (0..members).into_par_iter().map(member).collect()
    }
}
