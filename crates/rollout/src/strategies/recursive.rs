use linkcast_models::Step;
use linkcast_network::Snapshots;

use crate::Strategy;
use crate::pool::Pool;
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
    let (most, graph, mut model) =
        (counts.iter().copied().max().unwrap_or(0), walk.graph(), walk.model().frozen());
    // Fed-back scores saturate and underflow, and a fresh tie-break would reshuffle their order.
    let mut ranking = SteadyRanking::new(seed, &scores, most);
    let mut pool = model.locally().and_then(|local| {
        let mut pool = Pool::new(seed, &scores, most);
        pool.widen(local, graph, walk.network().snapshot(walk.step() - 1)).then_some(pool)
    });
    for (&time, &count) in times.iter().zip(counts) {
        let mut contacts =
            ranking.top(&mut scores, pool.as_ref().map(|pool| &pool.links[..]), count);
        contacts.sort_unstable();
        predicted.push(&contacts);
        // Links that join need their scores of this step too, for their ties at the next.
        if let Some((some, local)) = pool.as_mut().zip(model.locally()) {
            let before = some.links.len();
            if !some.widen(local, graph, &contacts) {
                model.tendencies(graph, 1, &mut ranking.earlier_scores);
                pool = None;
            } else if some.links.len() > before {
                local.rescore(graph, &some.links, &mut ranking.earlier_scores);
            }
        }
        model.observe(graph, Step { time, contacts: &contacts });
        match pool.as_ref().zip(model.locally()) {
            Some((pool, local)) => local.rescore(graph, &pool.links, &mut scores),
            None => model.tendencies(graph, 1, &mut scores),
        }
    }
    vec![predicted]
}
