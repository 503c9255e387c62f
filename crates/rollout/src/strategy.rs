use std::fmt;
use std::ops::Range;

use linkcast_models::Walk;
use linkcast_network::{Snapshots, random};

use crate::Schedule;

/// A way to turn a fitted model into contacts over a horizon. [`STRATEGIES`](crate::STRATEGIES)
/// lists them.
#[derive(Clone, Copy)]
pub struct Strategy {
    /// The name in specs and commands.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    /// Whether it gives an ensemble of `members` trajectories, and not just one.
    pub has_members: bool,
    /// Whether each step gets the number of contacts that the schedule gives it.
    pub follows_counts: bool,
    /// Whether it scores every link anew at every step.
    pub feeds_back: bool,
    /// How much its contacts depend on the model.
    pub model_use: ModelUse,
    pub(crate) predict: fn(Rollout<'_, '_>) -> Vec<Snapshots>,
}

/// How much a strategy depends on its model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelUse {
    /// Not at all.
    None,
    /// A costly model does not repay its cost.
    Slight,
    /// It does.
    Decisive,
}

/// What a strategy works from.
pub(crate) struct Rollout<'a, 'n> {
    /// The model, fitted on the window before the first step to predict.
    pub walk: &'a mut Walk<'n>,
    /// The expected time of each step.
    pub times: &'a [i64],
    /// The contacts of each step, at most one per candidate.
    pub counts: &'a [usize],
    /// The seed of this start.
    pub seed: u64,
    pub members: usize,
}

impl Strategy {
    /// Predicts the schedule's steps, which follow the walk's window.
    ///
    /// A step has exactly its scheduled count, as far as there are candidates. The order within a
    /// snapshot is arbitrary.
    pub fn predict(
        self,
        walk: &mut Walk<'_>,
        schedule: &Schedule,
        seed: u64,
        members: usize,
    ) -> Vec<Snapshots> {
        let (seed, candidates) =
            (random::derive(seed, walk.step() as u64), walk.graph().link_count());
        let counts: Vec<usize> =
            schedule.counts.iter().map(|&count| count.min(candidates)).collect();
        (self.predict)(Rollout { walk, times: &schedule.times, counts: &counts, seed, members })
    }
}

impl Rollout<'_, '_> {
    /// The ranges of the horizon's steps over which the model's tendencies stay the same.
    pub fn bands(&self) -> Vec<Range<usize>> {
        let horizon = self.counts.len();
        let firsts = self.walk.model().gap_bands().iter().map(|gap| gap - 1);
        let bounds: Vec<usize> = firsts.filter(|&step| step < horizon).chain([horizon]).collect();
        bounds.windows(2).map(|pair| pair[0]..pair[1]).collect()
    }
}

impl PartialEq for Strategy {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for Strategy {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name)
    }
}

impl serde::Serialize for Strategy {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(self.name)
    }
}
