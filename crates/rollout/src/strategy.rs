use std::ops::Range;
use std::str::FromStr;

use linkcast_models::{Step, Walk};
use linkcast_network::{LinkId, Snapshots, random};
use serde::{Deserialize, Serialize};

use crate::allocation::Allocation;
use crate::sampler::Sampler;
use crate::{Ranking, Schedule};

/// A way to turn a fitted model into contacts over a horizon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Strategy {
    /// The tendencies at the start serve every step.
    Repeated,
    /// Predicted snapshots are fed back to the model, whose parameters stay as fitted.
    Recursive,
    /// The best guess for each snapshot, from the ranking fitted to its gap.
    Ranked,
    /// Contacts are shared out in proportion to the tendencies, for the aggregated network.
    Allocated,
    /// An ensemble of random trajectories with realistic durations, groups and mixing.
    Sampled,
    /// The last observed steps again, with their own counts. It uses no model.
    Replay,
}

impl FromStr for Strategy {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|strategy| strategy.name() == name).ok_or_else(|| {
            let known = Self::ALL.map(Self::name).join(", ");
            format!("there is no strategy `{name}`; the strategies are {known}")
        })
    }
}

impl Strategy {
    /// Every strategy.
    pub const ALL: [Self; 6] = [
        Self::Repeated,
        Self::Recursive,
        Self::Ranked,
        Self::Allocated,
        Self::Sampled,
        Self::Replay,
    ];

    /// The name in specs and commands.
    pub fn name(self) -> &'static str {
        ["repeated", "recursive", "ranked", "allocated", "sampled", "replay"][self as usize]
    }

    /// Predicts the schedule's steps, which follow the walk's window.
    ///
    /// `Sampled` gives `members` trajectories and every other strategy one. A step has exactly its
    /// scheduled count, as far as there are candidates. The order within a snapshot is arbitrary.
    pub fn predict(
        self,
        walk: &mut Walk<'_>,
        schedule: &Schedule,
        seed: u64,
        members: usize,
    ) -> Vec<Snapshots> {
        let seed = random::derive(seed, walk.step() as u64);
        let candidates = walk.graph().link_count();
        let counts: Vec<usize> = schedule.counts.iter().map(|&m| m.min(candidates)).collect();
        let (mut ranking, mut predicted) = (Ranking::new(seed), Snapshots::default());
        let mut repeat = |scores: &[f64], counts: &[usize]| {
            let best = ranking.top(scores, counts.iter().copied().max().unwrap_or(0));
            counts.iter().for_each(|&count| predicted.push(&best[..count]));
        };
        match self {
            Self::Repeated => repeat(walk.tendencies(1), &counts),
            Self::Ranked => {
                for band in bands(walk, counts.len()) {
                    repeat(walk.ranking(band.start + 1), &counts[band]);
                }
            }
            Self::Recursive => {
                let mut scores = walk.tendencies(1).to_vec();
                let mut model = walk.model().frozen();
                for (&time, &count) in schedule.times.iter().zip(&counts) {
                    let mut contacts = ranking.top(&scores, count);
                    contacts.sort_unstable();
                    predicted.push(&contacts);
                    model.observe(walk.graph(), Step { time, contacts: &contacts });
                    model.tendencies(walk.graph(), 1, &mut scores);
                }
            }
            Self::Allocated => {
                let mut allocation = Allocation::new(candidates, seed);
                for band in bands(walk, counts.len()) {
                    allocation.extend(
                        walk.tendencies(band.start + 1),
                        &counts[band],
                        &mut predicted,
                    );
                }
            }
            Self::Sampled => {
                let sampler = Sampler::new(walk, &counts, seed);
                return (0..members as u64).map(|member| sampler.trajectory(member)).collect();
            }
            Self::Replay => {
                let window: Vec<&[LinkId]> = walk.window();
                let latest = &window[window.len().saturating_sub(counts.len())..];
                predicted = latest.iter().cycle().take(counts.len()).collect();
            }
        }
        vec![predicted]
    }
}

/// The ranges of the horizon's steps over which the model's tendencies stay the same.
fn bands(walk: &Walk<'_>, horizon: usize) -> Vec<Range<usize>> {
    let firsts = walk.model().gap_bands().iter().map(|gap| gap - 1).filter(|&step| step < horizon);
    let bounds: Vec<usize> = firsts.chain([horizon]).collect();
    bounds.windows(2).map(|pair| pair[0]..pair[1]).collect()
}
