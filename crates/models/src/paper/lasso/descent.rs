//! Coordinate descent on a working set.

use multiversion::multiversion;

use super::working_set::WorkingSet;

const MAX_SWEEPS: usize = 1_000_000;

/// A Lasso in counts.
pub struct Problem<'a> {
    pub set: &'a WorkingSet,
    /// Per input, the rows in which it is active.
    pub counts: &'a [f64],
    /// The rows in which the outcome is.
    pub outcomes: f64,
    pub rows: f64,
    pub penalty: f64,
}

/// Improves `beta` until every optimality condition holds within `tolerance`, and returns the intercept.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
pub fn descend(
    problem: &Problem,
    tolerance: f64,
    beta: &mut [f64],
    gradient: &mut Vec<f64>,
) -> f64 {
    let &Problem { set, counts, outcomes, rows, penalty } = problem;
    gradient.clear();
    gradient.extend(set.with_outcome().iter().map(|&count| f64::from(count)));
    let (gradient, mut intercept, per_row) = (&mut gradient[..], outcomes / rows, rows.recip());
    for (at, &beta) in beta.iter().enumerate().filter(|term| *term.1 != 0.0) {
        subtract(gradient, beta, set.column(at));
        intercept -= beta * counts[at] * per_row;
    }
    for _ in 0..MAX_SWEEPS {
        let mut is_settled = true;
        for (at, (beta, &count)) in beta.iter_mut().zip(counts).enumerate() {
            let pull = gradient[at] - count * intercept;
            let excess = if *beta == 0.0 {
                pull.abs() - penalty
            } else {
                (pull - penalty.copysign(*beta)).abs()
            };
            if excess <= tolerance {
                continue;
            }
            let spread = count * (rows - count) * per_row;
            let free = pull + spread * *beta;
            let shrunk = free.abs() - penalty;
            let new =
                if shrunk > 0.0 && spread > 0.0 { shrunk.copysign(free) / spread } else { 0.0 };
            subtract(gradient, new - *beta, set.column(at));
            intercept -= (new - *beta) * count * per_row;
            is_settled &= new == *beta;
            *beta = new;
        }
        if is_settled {
            break;
        }
    }
    intercept
}

#[inline(always)]
fn subtract(gradient: &mut [f64], factor: f64, column: &[f32]) {
    gradient.iter_mut().zip(column).for_each(|(slope, &count)| *slope -= factor * f64::from(count));
}
