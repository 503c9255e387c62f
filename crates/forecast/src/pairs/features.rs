//! The numbers that the pair model sees. They are ratios where they can be, so that what was
//! learned on one recording carries over to another.

use linkcast_network::NodeId;

use super::communities::Communities;
use super::profiles::{Activity, Person, Profiles};

pub const COUNT: usize = 24;
pub type Features = [f64; COUNT];

/// One person, against the others.
#[derive(Clone, Copy)]
struct Standing {
    presence: f64,
    sociability: f64,
    silence: f64,
    these_hours: f64,
    novelty: f64,
    last_day: f64,
}

/// Works out the features of pairs, one person's at a time.
pub struct Describer<'a> {
    profiles: &'a Profiles,
    standings: Vec<Standing>,
    communities: Communities,
    /// The logarithm of the share of all pairs that meet on a day.
    density: f64,
    /// That of the share of a day's pairs that are expected to meet in the stretch.
    exposure: f64,
    /// The mean overlap of two people's circles.
    usual_overlap: f64,
    /// The share of all contacts that fall at the hours of the stretch.
    usual_share: f64,
    person: NodeId,
    /// By number, the strength of each partner in that person's circle.
    circle: Vec<f64>,
}

impl<'a> Describer<'a> {
    /// For a stretch with the usual contacts of its hours.
    pub fn new(profiles: &'a Profiles) -> Self {
        let Profiles { people, known, days, everyone, daily_pairs, .. } = profiles;
        let (count, usual_share) =
            (known.len() as f64, (everyone.at_these_hours + 0.5) / (everyone.contacts + 0.5));
        let usual_partners =
            2.0 * daily_pairs / people.iter().map(|person| person.activity.days).sum::<f64>();
        let standing = |Person { activity, daily_partners, new_partners, .. }: &Person| Standing {
            presence: ((activity.days + 0.3) / (activity.days_known + 0.4)).ln(),
            sociability: ((daily_partners + 0.3 * usual_partners)
                / (activity.days + 0.3)
                / usual_partners)
                .ln(),
            silence: (activity.silence + 0.02).ln(),
            these_hours: lift(activity, usual_share, 20.0),
            novelty: ((new_partners + 0.5) / (daily_partners + 1.0)).ln(),
            last_day: f64::from(activity.on_the_last_day > 0.0),
        };
        let mut popularity = vec![0.0; people.len()];
        people
            .iter()
            .flat_map(|person| &person.circle)
            .for_each(|&(partner, strength)| popularity[partner as usize] += strength);
        Self {
            profiles,
            communities: Communities::of(profiles),
            standings: people.iter().map(standing).collect(),
            density: (daily_pairs / days / (count * (count - 1.0) / 2.0 + 1.0)).ln(),
            exposure: ((profiles.usual_pairs() + 0.1) / (daily_pairs / days + 0.1)).max(1e-6).ln(),
            usual_overlap: popularity.iter().map(|total| total * total).sum::<f64>()
                / (count * count),
            usual_share,
            person: 0,
            circle: vec![0.0; people.len()],
        }
    }

    /// Turns to another person's pairs.
    pub fn focus(&mut self, person: NodeId) {
        let people = &self.profiles.people;
        people[self.person as usize]
            .circle
            .iter()
            .for_each(|&(partner, _)| self.circle[partner as usize] = 0.0);
        people[person as usize]
            .circle
            .iter()
            .for_each(|&(partner, strength)| self.circle[partner as usize] = strength);
        self.person = person;
    }

    /// The past of that person's pair with another, and its features.
    pub fn describe(&self, other: NodeId) -> (Activity, Features) {
        let [one, two] = [self.person, other].map(|person| &self.profiles.people[person as usize]);
        let [a, b] = [self.person, other].map(|person| self.standings[person as usize]);
        let pair = one.with(other).copied().unwrap_or_default();
        let overlap: f64 = two
            .circle
            .iter()
            .map(|&(partner, strength)| strength * self.circle[partner as usize])
            .sum();
        let kinship = self.communities.kinship(self.person, other);
        let days_together = one.activity.days.min(two.activity.days);
        let share_of =
            |person: &Person| ((pair.episodes + 0.05) / (person.activity.episodes + 1.0)).ln();
        let if_met = |value: f64| if pair.has_met { value } else { 0.0 };
        let features = [
            1.0,
            self.density,
            self.exposure,
            self.profiles.days.ln(),
            a.presence + b.presence,
            a.sociability + b.sociability,
            a.sociability.min(b.sociability),
            a.silence + b.silence,
            a.silence.max(b.silence),
            a.these_hours + b.these_hours,
            a.novelty + b.novelty,
            a.last_day * b.last_day,
            overlap,
            (overlap / self.usual_overlap + 0.1).ln(),
            kinship,
            (1.05 - kinship).ln(),
            (days_together + 0.1).ln(),
            if_met((pair.days / (days_together + 0.3)).max(1e-3).ln()),
            if_met(pair.days.ln_1p()),
            if_met((pair.episodes / pair.days.max(1e-9)).max(1.0).ln()),
            if_met((pair.contacts / pair.episodes.max(1e-9)).max(1.0).ln()),
            if_met((share_of(one) + share_of(two)) / 2.0),
            if_met((pair.silence + 0.02).ln()),
            if_met(lift(&pair, self.usual_share, 5.0)),
        ];
        (pair, features)
    }
}

/// How much more than others it is active at the hours in question. Few contacts say little.
fn lift(activity: &Activity, usual_share: f64, doubt: f64) -> f64 {
    ((activity.at_these_hours / usual_share + doubt) / (activity.contacts + doubt)).ln()
}
