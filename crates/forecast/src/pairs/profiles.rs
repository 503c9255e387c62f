//! What is known of each person and each pair at one moment.

use std::ops::Range;

use linkcast_network::NodeId;
use rustc_hash::FxHashMap;

use crate::calendar::overlap;
use crate::diary::Diary;

/// A day counts half after so many active days.
const HALF_LIFE: f64 = 3.0;
/// A person's strongest partners, as many as this, stand for all of them.
const CIRCLE: usize = 48;
/// With more people than this, pairs that have not met are candidates only through common partners.
const ALL_PAIRS: usize = 800;
/// Each person then has about the square of this many such candidates, or fewer in a large crowd.
const INTRODUCERS: usize = 12;
const MOST_CANDIDATES: usize = 600_000;
/// A glimpse of some hours is scaled up to a whole day by no more than the inverse of this.
const LEAST_DAYS: f64 = 0.25;

/// How a person or a pair has been active. Days are weighted by recency.
#[derive(Clone, Copy, Default)]
pub struct Activity {
    pub contacts: f64,
    pub episodes: f64,
    pub days: f64,
    /// Its contacts at the times of day that are asked about.
    pub at_these_hours: f64,
    /// The weight of the days since it first appeared.
    pub days_known: f64,
    /// The usual contacts since it was last active, in days.
    pub silence: f64,
    /// On the latest day that has any contact.
    pub on_the_last_day: f64,
    pub has_met: bool,
    last_day: i64,
}

#[derive(Clone, Default)]
pub struct Person {
    pub activity: Activity,
    /// The partners of each day, summed over the days.
    pub daily_partners: f64,
    /// Those of them that were new.
    pub new_partners: f64,
    /// Everyone met, by number.
    pub partners: Vec<(NodeId, Activity)>,
    /// The strongest partners, strongest first, with strengths whose squares add up to 1.
    pub circle: Vec<(NodeId, f64)>,
}

pub struct Profiles {
    /// By number, with or without a past.
    pub people: Vec<Person>,
    /// Those with a past.
    pub known: Vec<NodeId>,
    /// The weight of all days.
    pub days: f64,
    /// The contacts of all, and those at the hours that are asked about.
    pub everyone: Activity,
    /// The pairs of each day, summed over the days.
    pub daily_pairs: f64,
    /// The pairs that meet at those hours of a day, summed over the days.
    pairs_at_these_hours: f64,
    /// The weight of the days, as far as those hours of them were recorded.
    days_at_these_hours: f64,
}

/// One episode, as it counts for its pair and for each of its people.
#[derive(Clone, Copy)]
struct Entry {
    day: i64,
    weight: f64,
    contacts: f64,
    is_at_these_hours: bool,
    days_since: f64,
    silence: f64,
    is_last_day: bool,
}

impl Activity {
    /// Says whether this is its first episode of the day.
    fn add(&mut self, entry: Entry) -> bool {
        let is_first = !self.has_met || self.last_day != entry.day;
        if !std::mem::replace(&mut self.has_met, true) {
            self.days_known = entry.days_since;
        }
        self.contacts += entry.weight * entry.contacts;
        self.episodes += entry.weight;
        self.days += entry.weight * f64::from(is_first);
        self.at_these_hours += entry.weight * entry.contacts * f64::from(entry.is_at_these_hours);
        self.on_the_last_day += entry.contacts * f64::from(entry.is_last_day);
        (self.silence, self.last_day) = (entry.silence, entry.day);
        is_first
    }
}

impl Profiles {
    /// From the episodes that start before `now`, for a forecast of these phases of a day.
    pub fn at(diary: &Diary, now: i64, phases: &Range<i64>) -> Self {
        let (calendar, episodes) = (&diary.calendar, diary.starting(i64::MIN..now));
        let days = calendar.days;
        let by_day: Vec<_> =
            episodes.chunk_by(|a, b| days.number(a.start) == days.number(b.start)).collect();
        let weight = |at: usize| 0.5_f64.powf((by_day.len() - 1 - at) as f64 / HALF_LIFE);
        let mut profiles = Self {
            people: vec![Person::default(); diary.people],
            known: Vec::new(),
            days: (0..by_day.len()).map(weight).sum(),
            everyone: Activity::default(),
            daily_pairs: 0.0,
            pairs_at_these_hours: 0.0,
            days_at_these_hours: 0.0,
        };
        let (mut pairs, mut days_since) =
            (FxHashMap::<[NodeId; 2], (Activity, i64)>::default(), profiles.days);
        let (mut later, per_day) =
            (episodes.len() as f64, episodes.len() as f64 / by_day.len() as f64);
        for (at, of_day) in by_day.iter().enumerate() {
            let (day, weight) = (days.number(of_day[0].start), weight(at));
            let recorded = calendar.covered.start - days.start(day)
                ..now.min(calendar.covered.end) - days.start(day);
            profiles.days_at_these_hours += weight
                * (calendar.usual_share(&overlap(phases, &recorded)) + 1e-9)
                / (calendar.usual_share(phases) + 1e-9);
            for episode in *of_day {
                later -= 1.0;
                let contacts = f64::from(episode.steps)
                    .min(((now - episode.start - 1) / days.resolution + 1) as f64);
                let is_at_these_hours = phases.contains(&days.phase(episode.start));
                let entry = Entry {
                    day,
                    weight,
                    contacts,
                    is_at_these_hours,
                    days_since,
                    silence: later / per_day,
                    is_last_day: at + 1 == by_day.len(),
                };
                let (pair, counted_on) =
                    pairs.entry(episode.pair).or_insert((Activity::default(), i64::MIN));
                let (is_new, is_first) = (!pair.has_met, pair.add(entry));
                profiles.everyone.add(entry);
                profiles.daily_pairs += weight * f64::from(is_first);
                if is_at_these_hours && std::mem::replace(counted_on, day) != day {
                    profiles.pairs_at_these_hours += weight;
                }
                for end in episode.pair {
                    let person = &mut profiles.people[end as usize];
                    person.activity.add(entry);
                    person.daily_partners += weight * f64::from(is_first);
                    person.new_partners += weight * f64::from(is_new);
                }
            }
            days_since -= weight;
        }
        for ([a, b], (activity, _)) in pairs {
            profiles.people[a as usize].partners.push((b, activity));
            profiles.people[b as usize].partners.push((a, activity));
        }
        profiles.people.iter_mut().for_each(Person::arrange);
        profiles.known = (0..diary.people as NodeId)
            .filter(|&person| profiles.people[person as usize].activity.has_met)
            .collect();
        profiles
    }

    /// The pairs that meet at those hours of a usual day.
    pub fn usual_pairs(&self) -> f64 {
        self.pairs_at_these_hours / self.days_at_these_hours.max(LEAST_DAYS)
    }

    /// The contacts at those hours of a usual day.
    pub fn usual_contacts(&self) -> f64 {
        self.everyone.at_these_hours / self.days_at_these_hours.max(LEAST_DAYS)
    }

    /// Those with a higher number whom a person may meet, in ascending order.
    pub fn candidates_of(&self, person: NodeId) -> Vec<NodeId> {
        if self.known.len() <= ALL_PAIRS {
            return self.known[self.known.partition_point(|&other| other <= person)..].into();
        }
        let width = (2 * MOST_CANDIDATES / self.known.len()).isqrt().clamp(2, INTRODUCERS);
        let closest = |of: NodeId| {
            self.people[of as usize].circle.iter().take(width).map(|&(partner, _)| partner)
        };
        let met = self.people[person as usize].partners.iter().map(|&(partner, _)| partner);
        let mut all: Vec<NodeId> =
            met.chain(closest(person).flat_map(closest)).filter(|&other| other > person).collect();
        all.sort_unstable();
        all.dedup();
        all
    }
}

impl Person {
    fn arrange(&mut self) {
        self.partners.sort_unstable_by_key(|&(partner, _)| partner);
        self.circle =
            self.partners.iter().map(|(partner, pair)| (*partner, pair.episodes.ln_1p())).collect();
        self.circle.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.circle.truncate(CIRCLE);
        let norm = self
            .circle
            .iter()
            .map(|(_, strength)| strength * strength)
            .sum::<f64>()
            .sqrt()
            .max(f64::MIN_POSITIVE);
        self.circle.iter_mut().for_each(|(_, strength)| *strength /= norm);
    }

    pub fn with(&self, other: NodeId) -> Option<&Activity> {
        self.partners
            .binary_search_by_key(&other, |&(partner, _)| partner)
            .ok()
            .map(|at| &self.partners[at].1)
    }
}
