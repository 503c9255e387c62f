use linkcast_network::Snapshots;

use crate::Strategy;
use crate::strategy::{ModelUse, Rollout};

/// A baseline that uses no model.
pub const REPLAY: Strategy = Strategy {
    name: "replay",
    summary: "the last observed steps again, with their own counts",
    has_members: false,
    follows_counts: false,
    feeds_back: false,
    model_use: ModelUse::None,
    predict,
};

fn predict(Rollout { walk, counts, .. }: Rollout<'_, '_>) -> Vec<Snapshots> {
    let window = walk.window();
    let latest = &window[window.len().saturating_sub(counts.len())..];
    vec![latest.iter().cycle().take(counts.len()).collect()]
}
