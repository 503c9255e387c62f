//! Logistic regression on weighted rows, drawn towards given weights. No library takes such a prior.

use super::features::{COUNT, Features};

const MOST_ROUNDS: usize = 25;
const SETTLED: f64 = 1e-3;

pub struct Example {
    pub features: Features,
    pub has_met: bool,
    pub weight: f64,
}

pub fn log_odds(weights: &Features, features: &Features) -> f64 {
    weights.iter().zip(features).map(|(weight, feature)| weight * feature).sum()
}

/// Newton's method, with a penalty of `stiffness / 2` times the squared distance from the prior.
pub fn fit(examples: &[Example], prior: &Features, stiffness: f64) -> Features {
    let mut weights = *prior;
    for _ in 0..MOST_ROUNDS {
        let mut slope: Features = std::array::from_fn(|at| stiffness * (prior[at] - weights[at]));
        let mut curvature: [Features; COUNT] =
            std::array::from_fn(|row| std::array::from_fn(|at| stiffness * f64::from(at == row)));
        for Example { features, has_met, weight } in examples {
            let probability = 1.0 / (1.0 + (-log_odds(&weights, features)).exp());
            let (residual, spread) = (
                weight * (f64::from(*has_met) - probability),
                weight * probability * (1.0 - probability),
            );
            for ((slope, row), feature) in slope.iter_mut().zip(&mut curvature).zip(features) {
                *slope += residual * feature;
                row.iter_mut()
                    .zip(features)
                    .for_each(|(cell, other)| *cell += spread * feature * other);
            }
        }
        let step = solved(curvature, slope);
        // Far from the optimum a whole step can overshoot.
        let longest = step.iter().fold(0.0, |longest: f64, part| longest.max(part.abs()));
        weights.iter_mut().zip(step).for_each(|(weight, part)| *weight += part / longest.max(1.0));
        if longest < SETTLED {
            break;
        }
    }
    weights
}

/// Gaussian elimination, which needs no pivoting on a positive definite matrix.
fn solved(mut matrix: [Features; COUNT], mut values: Features) -> Features {
    for pivot in 0..COUNT {
        let (pivot_row, pivot_value) = (matrix[pivot], values[pivot]);
        for row in (0..COUNT).filter(|&row| row != pivot) {
            let factor = matrix[row][pivot] / pivot_row[pivot];
            matrix[row].iter_mut().zip(pivot_row).for_each(|(cell, above)| *cell -= factor * above);
            values[row] -= factor * pivot_value;
        }
    }
    std::array::from_fn(|at| values[at] / matrix[at][at])
}
