//! Draws the pairs of a stretch, and hands them its timelines.

use linkcast_network::NodeId;
use linkcast_network::random::Generator;
use rand::Rng;
use rand::seq::SliceRandom;
use rustc_hash::{FxHashMap, FxHashSet};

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
    /// The start and the steps of each.
    pub episodes: Vec<(i64, u32)>,
}

impl Timeline {
    fn contacts(&self) -> u32 {
        self.episodes.iter().map(|&(_, steps)| steps).sum()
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

/// A pair that shares an end is preferred while it has this share of the best one's appeal.
const CLOSE_ENOUGH: f64 = 0.5;

/// Gives each timeline to one of the drawn pairs, which come with their rates. A pair keeps its own.
///
/// Of the others, the longest go to the closest pairs: long contacts between strangers would carry
/// an epidemic too far. Where it can, one goes to a pair that shares an end, so that person's hours
/// and company stay real.
pub fn cast(
    timelines: &mut Vec<Timeline>,
    pairs: &Pairs,
    drawn: &[(usize, f64)],
    random: &mut Generator,
) {
    let mut free: FxHashSet<[NodeId; 2]> = drawn.iter().map(|&(at, _)| pairs.ends[at]).collect();
    let mut orphans: Vec<Timeline> =
        timelines.extract_if(.., |timeline| !free.remove(&timeline.pair)).collect();
    orphans.shuffle(random);
    orphans.sort_by_cached_key(|timeline| std::cmp::Reverse(timeline.contacts()));

    let appeal = |&(at, rate): &(usize, f64)| {
        (rate * pairs.daily_contacts[at].unwrap_or(1.0), pairs.ends[at])
    };
    let mut waiting: Vec<_> =
        drawn.iter().map(appeal).filter(|(_, ends)| free.contains(ends)).collect();
    waiting.sort_by(|a, b| a.0.total_cmp(&b.0));
    // These lists hold places in `waiting`, and are taken from their ends.
    let (mut by_end, mut anyone) =
        (FxHashMap::<NodeId, Vec<usize>>::default(), Vec::from_iter(0..waiting.len()));
    for (place, (_, ends)) in waiting.iter().enumerate() {
        ends.iter().for_each(|&end| by_end.entry(end).or_default().push(place));
    }
    let mut is_taken = vec![false; waiting.len()];
    for mut timeline in orphans {
        let best_of = |places: &mut Vec<usize>| {
            while places.pop_if(|place| is_taken[*place]).is_some() {}
            places.last().copied()
        };
        let sharing = timeline.pair.iter().filter_map(|end| best_of(by_end.get_mut(end)?)).max();
        if let Some(best) = best_of(&mut anyone) {
            let place = sharing
                .filter(|&place| waiting[place].0 >= CLOSE_ENOUGH * waiting[best].0)
                .unwrap_or(best);
            (is_taken[place], timeline.pair) = (true, waiting[place].1);
        } else if let Some(&(at, _)) = drawn.choose(random) {
            // With more timelines than pairs, some pairs meet more often.
            timeline.pair = pairs.ends[at];
        }
        timelines.push(timeline);
    }
}
