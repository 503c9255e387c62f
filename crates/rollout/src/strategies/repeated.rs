use linkcast_network::Snapshots;

use crate::strategy::{ModelUse, Rollout};
use crate::{Ranking, Strategy};

/// The paper's repeated prediction.
pub const REPEATED: Strategy = Strategy {
    name: "repeated",
    summary: "the scores at the start serve every step",
    has_members: false,
    follows_counts: true,
    feeds_back: false,
    model_use: ModelUse::Slight,
    predict,
};

fn predict(Rollout { walk, counts, seed, .. }: Rollout<'_, '_>) -> Vec<Snapshots> {
    let mut predicted = Snapshots::default();
    Ranking::new(seed).repeat(walk.tendencies(1), counts, &mut predicted);
    vec![predicted]
}
