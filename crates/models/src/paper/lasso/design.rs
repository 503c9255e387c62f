//! The regression data that all links share: one row per transition of the window.

use std::ops::Range;

use linkcast_network::{Graph, LinkId};

use crate::activity::Activity;

/// Fits follow at most this many entering and leaving transitions; beyond it they reload.
const FOLLOWED_ROWS: usize = u64::BITS as usize;

/// The two snapshots of a transition.
#[derive(Clone, Copy)]
pub enum Side {
    Input = 0,
    Outcome = 1,
}

/// Which transitions entered or left since the last fit, one bit each.
#[derive(Default)]
pub struct Changes {
    /// +1 for an entering transition and -1 for a leaving one. `None` if there were too many.
    pub signs: Option<Vec<f64>>,
    /// Per link, the transitions that start with it active.
    pub inputs: Vec<u64>,
    /// Per link, the transitions that end with it active.
    pub outcomes: Vec<u64>,
}

pub struct Design {
    activity: Activity,
    /// The steps at which the transitions start.
    transitions: Range<usize>,
    /// Per link, the transitions that start with it active.
    pub input_counts: Vec<f64>,
    /// Per link, the transitions that end with it active.
    pub outcome_counts: Vec<f64>,
    pub changes: Changes,
}

impl Design {
    pub fn new(window: usize) -> Self {
        let (input_counts, outcome_counts, changes) = Default::default();
        Self {
            activity: Activity::new(window),
            transitions: 0..0,
            input_counts,
            outcome_counts,
            changes,
        }
    }

    pub fn observe(&mut self, graph: &Graph, contacts: &[LinkId]) {
        self.activity.observe(graph, contacts);
    }

    pub fn latest(&self) -> &[LinkId] {
        self.activity.history.back(0)
    }

    pub fn row_count(&self) -> usize {
        self.transitions.len()
    }

    /// Brings the counts up to the current window.
    pub fn slide(&mut self) {
        let (links, history) = (self.activity.link_count(), &self.activity.history);
        let new = history.len() - self.activity.window..history.len() - 1;
        let old = std::mem::replace(&mut self.transitions, new.clone());
        let leaving = (old.start..old.end.min(new.start)).map(|step| (step, -1.0));
        let moved: Vec<_> =
            leaving.chain((old.end.max(new.start)..new.end).map(|step| (step, 1.0))).collect();
        self.changes.signs =
            (moved.len() <= FOLLOWED_ROWS).then(|| moved.iter().map(|change| change.1).collect());
        for (side, counts, bits) in [
            (Side::Input, &mut self.input_counts, &mut self.changes.inputs),
            (Side::Outcome, &mut self.outcome_counts, &mut self.changes.outcomes),
        ] {
            counts.resize(links, 0.0);
            bits.clear();
            bits.resize(links, 0);
            for (bit, &(step, sign)) in moved.iter().enumerate() {
                for &link in history.get(step + side as usize) {
                    counts[link as usize] += sign;
                    bits[link as usize] |= 1 << (bit % FOLLOWED_ROWS);
                }
            }
        }
    }

    /// The rows in which the link is active on this side.
    #[inline]
    pub fn rows(&self, link: LinkId, side: Side) -> Rows<'_> {
        let steps = self.activity.steps(link);
        let steps = match side {
            Side::Input => &steps[..self.input_counts[link as usize] as usize],
            Side::Outcome => &steps[steps.len() - self.outcome_counts[link as usize] as usize..],
        };
        Rows { steps, first: (self.transitions.start + side as usize) as u32 }
    }
}

/// Some rows, counted from the oldest.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    steps: &'a [u32],
    first: u32,
}

impl Rows<'_> {
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        self.steps.iter().map(move |&step| (step - self.first) as usize)
    }

    /// In parts of at most this length.
    #[inline]
    pub fn parts(self, length: usize) -> impl Iterator<Item = Self> {
        self.steps.chunks(length).map(move |steps| Self { steps, ..self })
    }
}
