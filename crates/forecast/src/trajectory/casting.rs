//! Draws the pairs of a stretch, and hands them its timelines.

use std::collections::BTreeSet;

use linkcast_network::NodeId;
use linkcast_network::random::Generator;
use rand::Rng;
use rand::seq::SliceRandom;
use rustc_hash::FxHashSet;

use super::groups::Groups;
use super::waiting::Waiting;
use crate::Episode;

/// The pairs that may meet, in ascending order.
pub struct Pairs {
    pub ends: Vec<[NodeId; 2]>,
    /// For each range of phases, each pair's odds of meeting then.
    pub odds: Vec<Vec<f64>>,
    /// Its mean contacts on a day when it met, if it ever did.
    pub daily_contacts: Vec<Option<f64>>,
}

/// The episodes that one pair had on a past day.
pub struct Timeline {
    pub pair: [NodeId; 2],
    /// They still name the pair of that day.
    pub episodes: Vec<Episode>,
}

impl Timeline {
    fn contacts(&self) -> u64 {
        self.episodes.iter().map(|episode| u64::from(episode.steps)).sum()
    }
}

pub fn exponential(random: &mut Generator) -> f64 {
    -(1.0 - random.r#gen::<f64>()).ln()
}

/// The places of the `count` pairs that meet first, if each does so at its own rate.
pub fn drawn(rates: impl Iterator<Item = f64>, count: usize, random: &mut Generator) -> Vec<usize> {
    let mut waits: Vec<(f64, usize)> =
        rates.zip(0..).map(|(rate, at)| (exponential(random) / rate, at)).collect();
    if count < waits.len() {
        waits.select_nth_unstable_by(count, |a, b| a.0.total_cmp(&b.0));
        waits.truncate(count);
    }
    let mut places: Vec<usize> = waits.into_iter().map(|(_, at)| at).collect();
    places.sort_unstable();
    places
}

/// A tie is half as strong as can be when a pair has this many times the mean contacts.
const HALF_TIE: f64 = 2.0;
/// A pair's appeal for closing triangles grows with this power of its company.
const APPEAL_BY_COMPANY: i32 = 4;

/// The pairs that were drawn for a stretch, as places among `pairs`.
pub struct Draw<'a> {
    pub pairs: &'a Pairs,
    pub odds: &'a [f64],
    pub affinities: &'a [f64],
    pub places: Vec<usize>,
}

impl Draw<'_> {
    fn appeal(&self, at: usize) -> f64 {
        self.odds[at] * self.affinities[at] * self.pairs.daily_contacts[at].unwrap_or(1.0)
    }

    fn rank(&self, at: usize) -> Rank {
        Rank {
            has_met: self.pairs.daily_contacts[at].is_some(),
            odds: self.odds[at].to_bits(),
            pair: self.pairs.ends[at],
        }
    }

    /// Gives each timeline to one of the pairs. A pair keeps its own.
    ///
    /// Of the others, the longest go to the closest pairs: long contacts between strangers would
    /// carry an epidemic too far. Pairs are drawn one by one, and so form fewer groups than real ones.
    /// While they lag behind the past day's, a pair that closes a triangle stands in, and a drawn
    /// one with like odds makes way for it. The closest pairs also share the same few people, so while
    /// those are busier than any were on the past day, a pair of less busy ones stands in.
    pub fn cast(&self, timelines: &mut [Timeline], random: &mut Generator) {
        timelines.shuffle(random);
        timelines.sort_by_cached_key(|timeline| std::cmp::Reverse(timeline.contacts()));
        let usual =
            timelines.iter().map(Timeline::contacts).sum::<u64>() as f64 / timelines.len() as f64;
        let ends = &self.pairs.ends;
        let (is_drawn, mut taken) =
            (FxHashSet::from_iter(self.places.iter().map(|&at| ends[at])), FxHashSet::default());
        let keeps: Vec<bool> = timelines
            .iter()
            .map(|timeline| is_drawn.contains(&timeline.pair) && taken.insert(timeline.pair))
            .collect();
        let (mut waiting, mut closing, mut by_odds) =
            (Waiting::default(), Waiting::default(), BTreeSet::new());
        for &at in self.places.iter().filter(|&&at| !taken.contains(&ends[at])) {
            waiting.enter(ends[at], self.appeal(at));
            by_odds.insert(self.rank(at));
        }

        let (mut past_groups, mut groups) = (Groups::default(), Groups::default());
        for (timeline, keeps) in timelines.iter_mut().zip(keeps) {
            let tie = 1.0 / (1.0 + HALF_TIE * usual / timeline.contacts() as f64);
            past_groups.join(timeline.pair, tie, |_, _| ());
            if !keeps {
                let mut seat = |pair: [NodeId; 2]| {
                    Some([
                        pair,
                        take_nearest(&mut by_odds, self.rank(ends.binary_search(&pair).ok()?))?,
                    ])
                };
                let mut seated = None;
                while seated.is_none()
                    && groups.triangles < past_groups.triangles
                    && let Some(closer) = closing.stand_in(timeline.pair, &taken)
                {
                    // One that finds nobody to make way never will.
                    taken.insert(closer);
                    seated = seat(closer);
                }
                let seated = seated.or_else(|| {
                    seat(if groups.crowding > past_groups.crowding {
                        waiting.least_loaded(&taken, |pair| groups.load(pair))?
                    } else {
                        waiting.stand_in(timeline.pair, &taken)?
                    })
                });
                taken.extend(seated.into_iter().flatten());
                // With more timelines than pairs, some pairs meet more often.
                let any = || self.places.choose(random).map(|&at| ends[at]);
                timeline.pair =
                    seated.map(|[stand_in, _]| stand_in).or_else(any).unwrap_or(timeline.pair);
            }
            groups.join(timeline.pair, tie, |pair, company| {
                if let Some(at) =
                    (!taken.contains(&pair)).then(|| ends.binary_search(&pair).ok()).flatten()
                {
                    closing.enter(pair, self.appeal(at) * company.powi(APPEAL_BY_COMPANY));
                }
            });
        }
    }
}

/// A pair's place among those that, like it, have met or have not.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    has_met: bool,
    odds: u64,
    pair: [NodeId; 2],
}

/// Removes this pair or else its neighbour in rank, so that the share of new pairs stays as drawn.
fn take_nearest(by_odds: &mut BTreeSet<Rank>, rank: Rank) -> Option<[NodeId; 2]> {
    let neighbours = [by_odds.range(..=rank).next_back(), by_odds.range(rank..).next()];
    let nearest = *neighbours.into_iter().flatten().find(|other| other.has_met == rank.has_met)?;
    by_odds.take(&nearest).map(|rank| rank.pair)
}
