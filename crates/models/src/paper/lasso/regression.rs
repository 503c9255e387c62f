//! One link's Lasso, solved on a small working set and carried from one window to the next.
//!
//! Everything is in counts: with `n` transitions the penalty is `n * alpha`, and the *pull* of an
//! input is the sum of the residuals where it is active. At the optimum no pull exceeds the
//! penalty, and that of an input in use equals it.

use linkcast_network::LinkId;

use super::design::{Design, Row};

/// The optimality conditions hold to this share of the penalty.
const TOLERANCE: f64 = 0.01;
/// Inputs whose pull passes this share of the penalty join the working set before they are needed.
const NEAR: f64 = 0.7;
const NOT_LOADED: u32 = u32::MAX;
const MAX_SWEEPS: usize = 1_000_000;

/// Buffers shared by all regressions.
#[derive(Default)]
pub struct Scratch {
    pulls: Vec<f64>,
    /// Per link, one more than its place in the working set being loaded.
    places: Vec<u32>,
    near: Vec<(f64, LinkId)>,
    gradient: Vec<f64>,
    counts: Vec<f64>,
}

#[derive(Clone, Default)]
pub struct Regression {
    /// The working set, sorted.
    inputs: Vec<LinkId>,
    beta: Vec<f64>,
    pub intercept: f64,
    /// `X'y` on the working set; empty until loaded.
    preceding: Vec<f32>,
    /// Gram columns on the working set, for the inputs that have been in use.
    gram: Vec<f32>,
    columns: Vec<u32>,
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
        self.inputs.iter().copied().zip(self.beta.iter().copied()).filter(|term| term.1 != 0.0)
    }

    pub fn stored_counts(&self) -> usize {
        self.gram.len()
    }

    /// Forgets the loaded counts, which can be had again from the design.
    pub fn unload(&mut self) {
        (self.preceding, self.gram) = (Vec::new(), Vec::new());
        self.columns.clear();
        self.columns.resize(self.inputs.len(), NOT_LOADED);
    }

    /// Moves to the optimum on the design's current window.
    pub fn refit(
        &mut self,
        link: LinkId,
        penalty: f64,
        design: &mut Design,
        scratch: &mut Scratch,
    ) {
        self.follow(link, design);
        loop {
            self.descend(link, penalty, design, scratch);
            if self.is_certified(design) || self.check(link, penalty, design, scratch) {
                return;
            }
        }
    }

    /// Applies the transitions that entered and left to the loaded counts and to the drift.
    fn follow(&mut self, link: LinkId, design: &Design) {
        let changes = &design.changes;
        let (Some(signs), Some(checked)) = (&changes.signs, &mut self.checked) else {
            self.checked = None;
            return self.unload();
        };
        let signed = |bits: u64| ones(bits).map(|bit| signs[bit]).sum::<f64>() as f32;
        let outcome = changes.outcomes[link as usize];
        let mut predicted = [checked.intercept; u64::BITS as usize];
        let bits_of = |input: &LinkId| changes.inputs[*input as usize];
        for (at, bits) in self.inputs.iter().map(bits_of).enumerate().filter(|entry| entry.1 != 0) {
            ones(bits).for_each(|bit| predicted[bit] += checked.beta[at]);
            if let Some(count) = self.preceding.get_mut(at) {
                *count += signed(bits & outcome);
            }
            if self.columns[at] != NOT_LOADED {
                let column = &mut self.gram[self.columns[at] as usize..];
                for (count, other) in column.iter_mut().zip(self.inputs.iter().map(bits_of)) {
                    if bits & other != 0 {
                        *count += signed(bits & other);
                    }
                }
            }
        }
        for (bit, sign) in signs.iter().enumerate() {
            let change = sign * ((outcome >> bit & 1) as f64 - predicted[bit]);
            checked.drift[usize::from(change < 0.0)] += change.abs();
        }
    }

    /// Whether the last check still proves that no input outside the working set is a violator.
    fn is_certified(&self, design: &Design) -> bool {
        self.checked.as_ref().is_some_and(|checked| {
            let mut drift = checked.drift;
            for ((&input, beta), before) in self.inputs.iter().zip(&self.beta).zip(&checked.beta) {
                let change = (before - beta) * design.input_counts[input as usize];
                drift[0] += change.max(0.0);
                drift[1] += (-change).max(0.0);
            }
            drift[0].max(drift[1]) <= checked.slack
        })
    }

    /// Coordinate descent on the working set, until its optimality conditions hold.
    fn descend(&mut self, link: LinkId, penalty: f64, design: &mut Design, scratch: &mut Scratch) {
        let (n, size) = (design.len(), self.inputs.len());
        if self.preceding.len() < size {
            gather(design.preceding(link), &self.inputs, &mut scratch.places, &mut self.preceding);
        }
        let Scratch { gradient, counts, places, .. } = scratch;
        counts.clear();
        counts.extend(self.inputs.iter().map(|&input| design.input_counts[input as usize]));
        gradient.clear();
        gradient.extend(self.preceding.iter().map(|&count| f64::from(count)));
        self.intercept = design.outcome_counts[link as usize] / n;
        let mut shift = |fit: &mut Self, gradient: &mut [f64], at: usize, change: f64| {
            if fit.columns[at] == NOT_LOADED {
                fit.columns[at] = fit.gram.len() as u32;
                gather(design.together(fit.inputs[at]), &fit.inputs, places, &mut fit.gram);
            }
            let column = &fit.gram[fit.columns[at] as usize..][..size];
            gradient.iter_mut().zip(column).for_each(|(g, &count)| *g -= change * f64::from(count));
            fit.intercept -= change * counts[at] / n;
        };
        for at in 0..size {
            if self.beta[at] != 0.0 {
                shift(self, gradient, at, self.beta[at]);
            }
        }
        // A hair inside the tolerance, so that rounding in another order cannot cross it.
        let tolerance = 0.99 * TOLERANCE * penalty;
        for _ in 0..MAX_SWEEPS {
            let mut settled = true;
            for at in 0..size {
                let (pull, beta) = (gradient[at] - counts[at] * self.intercept, self.beta[at]);
                let excess = if beta == 0.0 {
                    pull.abs() - penalty
                } else {
                    (pull - penalty.copysign(beta)).abs()
                };
                if excess <= tolerance {
                    continue;
                }
                let spread = counts[at] * (1.0 - counts[at] / n);
                let free = pull + spread * beta;
                let shrunk = free.abs() - penalty;
                let new =
                    if shrunk > 0.0 && spread > 0.0 { shrunk.copysign(free) / spread } else { 0.0 };
                self.beta[at] = new;
                shift(self, gradient, at, new - beta);
                settled &= new == beta;
            }
            if settled {
                break;
            }
        }
    }

    /// Computes the pull of every input, renews the working set, and says whether all is optimal.
    fn check(
        &mut self,
        link: LinkId,
        penalty: f64,
        design: &mut Design,
        scratch: &mut Scratch,
    ) -> bool {
        let Scratch { pulls, near, .. } = scratch;
        pulls.clear();
        pulls.extend(design.input_counts.iter().map(|count| -count * self.intercept));
        scatter(design.preceding(link), 1.0, pulls);
        let used: Vec<_> = self.coefficients().collect();
        used.iter().for_each(|&(input, beta)| scatter(design.together(input), -beta, pulls));
        used.iter().for_each(|&(input, _)| pulls[input as usize] = 0.0);

        near.clear();
        let mut outside = NEAR * penalty;
        for (chunk, first) in pulls.chunks(16).zip((0..).step_by(16)) {
            if chunk.iter().fold(false, |any, pull| any | (pull.abs() > outside)) {
                let sizes = chunk.iter().map(|pull| pull.abs()).zip(first..);
                near.extend(sizes.filter(|entry| entry.0 > outside));
            }
        }
        let limit = (1.0 + 0.99 * TOLERANCE) * penalty;
        let is_optimal = near.iter().all(|entry| entry.0 <= limit);
        let room = 24 + used.len();
        if near.len() > room {
            near.select_nth_unstable_by(room, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            outside = near[room].0;
            near.truncate(room);
        }

        let mut terms = used;
        terms.extend(near.iter().map(|entry| (entry.1, 0.0)));
        terms.sort_unstable_by_key(|term| term.0);
        if !terms.iter().map(|term| term.0).eq(self.inputs.iter().copied()) {
            (self.inputs, self.beta) = terms.into_iter().unzip();
            self.unload();
        }
        let (beta, intercept) = (self.beta.clone(), self.intercept);
        self.checked = Some(Checked { beta, intercept, slack: limit - outside, drift: [0.0; 2] });
        is_optimal
    }
}

fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        bit
    })
}

fn scatter(row: &Row, factor: f64, sums: &mut [f64]) {
    for (&link, &count) in row.links.iter().zip(&row.counts) {
        sums[link as usize] += factor * f64::from(count);
    }
}

/// Appends the row's counts at the sorted `inputs`, by search or by scan, whichever is shorter.
fn gather(row: &Row, inputs: &[LinkId], places: &mut Vec<u32>, out: &mut Vec<f32>) {
    if row.links.len() > 16 * inputs.len() {
        let count = |input| row.links.binary_search(input).map_or(0.0, |at| row.counts[at]);
        return out.extend(inputs.iter().map(count));
    }
    let highest = row.links.last().max(inputs.last()).map_or(0, |&link| link as usize);
    places.resize(places.len().max(highest + 1), 0);
    inputs.iter().zip(1..).for_each(|(&input, place)| places[input as usize] = place);
    // Links outside the working set land in a spare first slot, which saves a branch.
    let start = out.len();
    out.resize(start + inputs.len() + 1, 0.0);
    let column = &mut out[start..];
    for (&link, &count) in row.links.iter().zip(&row.counts) {
        column[places[link as usize] as usize] = count;
    }
    out.remove(start);
    inputs.iter().for_each(|&input| places[input as usize] = 0);
}
