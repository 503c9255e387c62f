//! Makes a past day busier or quieter.
//!
//! On a busy day the same pairs meet more often, and only chance meetings bring in further ones.
//! Copying whole timelines to other pairs would even out the weights, and speed up an epidemic.

use linkcast_network::random::Generator;
use rand::Rng;

use super::casting::Timeline;
use crate::{Calendar, Episode};

/// A further meeting of a pair lies within this share of a day from the one that it copies.
const NEARBY: i64 = 48;
/// So many times are tried for it before it goes to another pair.
const TRIES: usize = 4;

/// The episodes by pair, each left out or copied so that the volume changes by `factor_at` its time.
pub fn scaled(
    mut episodes: Vec<Episode>,
    factor_at: impl Fn(i64) -> f64,
    calendar: &Calendar,
    random: &mut Generator,
) -> Vec<Timeline> {
    episodes.sort_unstable();
    let mut timelines = Vec::new();
    for of_pair in episodes.chunk_by(|a, b| a.pair == b.pair) {
        let counts = Vec::from_iter(
            of_pair
                .iter()
                .map(|episode| (factor_at(episode.start) + random.r#gen::<f64>()) as usize),
        );
        let kept = of_pair.iter().zip(&counts).filter(|(_, count)| **count > 0);
        let (mut own, mut spare) =
            (Vec::from_iter(kept.map(|(episode, _)| *episode)), Vec::<Vec<Episode>>::new());
        for (episode, &count) in of_pair.iter().zip(&counts) {
            for copy in 1..count {
                if of_pair.len() == 1 || !insert_nearby(episode, &mut own, calendar, random) {
                    spare.resize(spare.len().max(copy), Vec::new());
                    spare[copy - 1].push(*episode);
                }
            }
        }
        let all = [own].into_iter().chain(spare).filter(|episodes| !episodes.is_empty());
        timelines.extend(all.map(|episodes| Timeline { pair: of_pair[0].pair, episodes }));
    }
    timelines
}

/// Adds a copy to a pair's ascending episodes, if it finds a free and active time for it.
fn insert_nearby(
    episode: &Episode,
    own: &mut Vec<Episode>,
    calendar: &Calendar,
    random: &mut Generator,
) -> bool {
    let resolution = calendar.days.resolution;
    let reach = calendar.days.length / NEARBY / resolution;
    (0..TRIES).any(|_| {
        let copy = Episode {
            start: episode.start + random.gen_range(-reach..=reach) * resolution,
            ..*episode
        };
        let at = own.partition_point(|other| other.end(resolution) < copy.start);
        let is_free = own.get(at).is_none_or(|next| next.start > copy.end(resolution))
            && [copy.start, copy.end(resolution) - resolution]
                .iter()
                .all(|&time| calendar.was_active_at(time));
        if is_free {
            own.insert(at, copy);
        }
        is_free
    })
}
