use linkcast_network::Snapshots;

use crate::strategy::{ModelUse, Rollout};
use crate::{Ranking, Strategy};

/// With a model that ignores the gap, this is repeated prediction.
pub const RANKED: Strategy = Strategy {
    name: "ranked",
    summary: "each step's likeliest pairs, from the ranking for its gap",
    has_members: false,
    follows_counts: true,
    feeds_back: false,
    model_use: ModelUse::Decisive,
    predict,
};

fn predict(rollout: Rollout<'_, '_>) -> Vec<Snapshots> {
    let (mut ranking, mut predicted) = (Ranking::new(rollout.seed), Snapshots::default());
    for band in rollout.bands() {
        ranking.repeat(rollout.walk.ranking(band.start + 1), &rollout.counts[band], &mut predicted);
    }
    vec![predicted]
}
