//! One link's Lasso, solved on a small working set and carried from one window to the next.
//!
//! Everything is in counts: with `n` transitions the penalty is `n * alpha`, and the *pull* of an
//! input is the sum of the residuals where it is active. At the optimum no pull exceeds the
//! penalty, and that of an input in use equals it.

use std::cmp::Reverse;

use linkcast_network::LinkId;

use super::descent::{Problem, descend};
use super::design::Design;
use super::working_set::{Sheet, WorkingSet};

/// The optimality conditions hold to 1% of the penalty, and a little better so that the screen's
/// rounding cannot cross that.
const TOLERANCE: f64 = 0.009;
/// Inputs whose pull passes this share of the penalty join the working set before they are needed.
pub const NEAR: f64 = 0.85;
/// The working set has room for this many unused inputs, and one more for every two in use.
const ROOM: usize = 31;

/// How hard the residuals pull at one input.
pub struct Pull {
    pub size: f64,
    pub input: LinkId,
}

/// Buffers shared by all regressions.
#[derive(Default)]
pub struct Scratch {
    sheet: Sheet,
    gradient: Vec<f64>,
    counts: Vec<f64>,
    touched: Vec<(usize, u64)>,
    /// Per link, one more than its place in the working set being renewed.
    members: Vec<u32>,
}

#[derive(Clone, Default)]
pub struct Regression {
    pub set: WorkingSet,
    /// One per input of the working set.
    beta: Vec<f64>,
    pub intercept: f64,
    checked: Option<Checked>,
}

/// The solution at the last check of all inputs. While the residuals have moved by less than
/// `slack`, no input outside the working set can have become a violator.
#[derive(Clone)]
struct Checked {
    beta: Vec<f64>,
    intercept: f64,
    slack: f64,
    /// Total upward and downward change of the residuals through moved transitions.
    drift: [f64; 2],
}

impl Regression {
    pub fn coefficients(&self) -> impl Iterator<Item = (LinkId, f64)> {
        self.set.inputs.iter().copied().zip(self.beta.iter().copied()).filter(|term| term.1 != 0.0)
    }

    /// Uses no input at all.
    pub fn make_constant(&mut self, intercept: f64) {
        if self.checked.is_some() || !self.beta.is_empty() {
            *self = Self::default();
        }
        self.intercept = intercept;
    }

    /// Applies the transitions that entered and left to the working set and to the drift.
    pub fn follow(&mut self, link: LinkId, design: &Design, scratch: &mut Scratch) {
        let changes = &design.changes;
        let (Some(signs), Some(checked)) = (&changes.signs, &mut self.checked) else {
            self.checked = None;
            return self.set.unload();
        };
        let touched = &mut scratch.touched;
        touched.clear();
        touched.extend(
            self.set
                .inputs
                .iter()
                .map(|&input| changes.inputs[input as usize])
                .enumerate()
                .filter(|entry| entry.1 != 0),
        );
        let outcome = changes.outcomes[link as usize];
        let entering = signs.iter().rev().fold(0, |bits, &sign| bits << 1 | u64::from(sign > 0.0));
        self.set.follow(outcome, touched, entering);
        let mut predicted = [checked.intercept; u64::BITS as usize];
        for &(at, bits) in touched.iter().filter(|(at, _)| checked.beta[*at] != 0.0) {
            ones(bits).for_each(|bit| predicted[bit] += checked.beta[at]);
        }
        for (bit, sign) in signs.iter().enumerate() {
            let change = sign * ((outcome >> bit & 1) as f64 - predicted[bit]);
            checked.drift[usize::from(change < 0.0)] += change.abs();
        }
    }

    /// Solves on the working set. Returns whether the last check still proves that no input
    /// outside it is a violator, so that this is the optimum.
    pub fn improve(
        &mut self,
        link: LinkId,
        penalty: f64,
        design: &Design,
        scratch: &mut Scratch,
    ) -> bool {
        let Scratch { sheet, gradient, counts, .. } = scratch;
        if self.checked.is_none() && self.beta.is_empty() {
            // A link's own last state is nearly always its best input, and guessing it saves a round.
            (self.set.inputs, self.beta) = (vec![link], vec![0.0]);
        }
        self.set.load(link, design, sheet);
        counts.clear();
        counts.extend(self.set.inputs.iter().map(|&input| design.input_counts[input as usize]));
        let (outcomes, rows) = (design.outcome_counts[link as usize], design.row_count() as f64);
        let problem = Problem { set: &self.set, counts, outcomes, rows, penalty };
        self.intercept = descend(&problem, TOLERANCE * penalty, &mut self.beta, gradient);
        self.checked.as_ref().is_some_and(|checked| {
            let mut drift = checked.drift;
            for ((count, beta), before) in counts.iter().zip(&self.beta).zip(&checked.beta) {
                let change = (before - beta) * count;
                drift[0] += change.max(0.0);
                drift[1] += (-change).max(0.0);
            }
            drift[0].max(drift[1]) <= checked.slack
        })
    }

    /// Renews the working set from the pulls that the screen found, and says whether all is optimal.
    pub fn check(
        &mut self,
        link: LinkId,
        strong: &mut Vec<Pull>,
        penalty: f64,
        design: &Design,
        scratch: &mut Scratch,
    ) -> bool {
        let (members, inputs) = (&mut scratch.members, &self.set.inputs);
        members.resize(design.input_counts.len(), 0);
        inputs.iter().zip(1..).for_each(|(&input, place)| members[input as usize] = place);
        let place = |pull: &Pull| (members[pull.input as usize] as usize).checked_sub(1);
        strong.retain(|pull| place(pull).is_none_or(|at| self.beta[at] == 0.0));
        let limit = (1.0 + TOLERANCE) * penalty;
        let is_optimal = strong.iter().all(|pull| pull.size <= limit);

        let mut is_needed: Vec<bool> = self.beta.iter().map(|&beta| beta != 0.0).collect();
        let used = is_needed.iter().filter(|&&is_needed| is_needed).count();
        let (room, mut outside) = (ROOM + used / 2, NEAR * penalty);
        if strong.len() > room {
            outside = strong
                .select_nth_unstable_by_key(room, |pull| (Reverse(pull.size.to_bits()), pull.input))
                .1
                .size;
            strong.truncate(room);
        }
        let is_oversized = inputs.len() > 2 * (used + strong.len()) + 8;
        strong.iter().filter_map(place).for_each(|at| is_needed[at] = true);
        strong.retain(|pull| place(pull).is_none());
        inputs.iter().for_each(|&input| members[input as usize] = 0);

        let added = strong.iter().map(|pull| pull.input);
        if is_oversized {
            let kept = inputs
                .iter()
                .copied()
                .zip(self.beta.iter().copied())
                .zip(&is_needed)
                .filter(|term| *term.1);
            (self.set.inputs, self.beta) =
                kept.map(|term| term.0).chain(added.map(|input| (input, 0.0))).unzip();
            self.set.unload();
        } else if !strong.is_empty() {
            // New inputs take the places of those that are no longer needed.
            let places = (0..).filter(|&at| is_needed.get(at) != Some(&true));
            self.set.place(
                link,
                &places.zip(added).collect::<Vec<_>>(),
                design,
                &mut scratch.sheet,
            );
            self.beta.resize(self.set.inputs.len(), 0.0);
        }
        let (beta, intercept) = (self.beta.clone(), self.intercept);
        self.checked = Some(Checked { beta, intercept, slack: limit - outside, drift: [0.0; 2] });
        is_optimal
    }
}

/// The places of the bits that are set.
#[inline]
pub fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        bit
    })
}
