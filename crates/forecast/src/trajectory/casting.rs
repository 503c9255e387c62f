//! Draws the pairs of a stretch, and hands them its timelines.

use linkcast_network::NodeId;
use linkcast_network::random::Generator;
use rand::Rng;
use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;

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

/// Gives each timeline to one of the drawn pairs. A pair keeps its own. The others go to a pair that
/// shares an end, so that person's hours stay real, and the long ones to pairs that have met for long.
pub fn cast(timelines: &mut Vec<Timeline>, pairs: &Pairs, drawn: &[usize], random: &mut Generator) {
    let mut free: FxHashMap<[NodeId; 2], usize> =
        drawn.iter().map(|&at| (pairs.ends[at], at)).collect();
    let mut orphans: Vec<Timeline> =
        timelines.extract_if(.., |timeline| free.remove(&timeline.pair).is_none()).collect();
    orphans.shuffle(random);
    orphans.sort_by_cached_key(|timeline| std::cmp::Reverse(timeline.contacts()));

    // Each list is taken from its end.
    let mut waiting: Vec<(f64, usize)> = drawn
        .iter()
        .filter(|&&at| free.contains_key(&pairs.ends[at]))
        .map(|&at| (pairs.daily_contacts[at].unwrap_or(1.0) * exponential(random), at))
        .collect();
    waiting.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut by_end = FxHashMap::<NodeId, Vec<usize>>::default();
    for (rank, &(_, at)) in waiting.iter().enumerate() {
        pairs.ends[at].iter().for_each(|&end| by_end.entry(end).or_default().push(rank));
    }
    let (mut is_taken, mut anyone) = (vec![false; waiting.len()], Vec::from_iter(0..waiting.len()));
    for mut timeline in orphans {
        let best_of = |ranks: &mut Vec<usize>| {
            while ranks.pop_if(|rank| is_taken[*rank]).is_some() {}
            ranks.last().copied()
        };
        let sharing = timeline.pair.iter().filter_map(|end| best_of(by_end.get_mut(end)?)).max();
        // With more timelines than pairs, the rest stay where they were.
        if let Some(rank) = sharing.or_else(|| best_of(&mut anyone)) {
            (is_taken[rank], timeline.pair) = (true, pairs.ends[waiting[rank].1]);
        }
        timelines.push(timeline);
    }
}
