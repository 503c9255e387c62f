use linkcast_models::Step;
use linkcast_network::Snapshots;

use crate::Strategy;
use crate::ranking::SteadyRanking;
use crate::strategy::{ModelUse, Rollout};

/// The paper's recursive prediction.
pub const RECURSIVE: Strategy = Strategy {
    name: "recursive",
    summary: "predicted steps are fed back, with the parameters frozen",
    has_members: false,
    follows_counts: true,
    feeds_back: true,
    model_use: ModelUse::Slight,
    predict,
};

fn predict(Rollout { walk, times, counts, seed, .. }: Rollout<'_, '_>) -> Vec<Snapshots> {
    let (mut scores, mut predicted) = (walk.tendencies(1).to_vec(), Snapshots::default());
    // Fed-back scores saturate and underflow, and a fresh tie-break would reshuffle their order.
    let mut ranking = SteadyRanking::new(seed, &scores, counts.iter().copied().max().unwrap_or(0));
    let mut model = walk.model().frozen();
    for (&time, &count) in times.iter().zip(counts) {
        let mut contacts = ranking.top(&mut scores, count);
        contacts.sort_unstable();
        predicted.push(&contacts);
        model.observe(walk.graph(), Step { time, contacts: &contacts });
        model.tendencies(walk.graph(), 1, &mut scores);
    }
    vec![predicted]
}
