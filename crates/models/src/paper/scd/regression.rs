use linfa::Dataset;
use linfa::traits::Fit;
use linfa_elasticnet::ElasticNet;
use ndarray::{Array1, Array2};

use crate::Error;

/// A feature whose unexplained variance is below this share of its own is a copy of earlier ones.
const DEPENDENT: f64 = 1e-12;

/// Sums over training rows of the three features `x` and the 0/1 outcome `y`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    pub rows: f64,
    pub x: [f64; 3],
    /// The upper triangle.
    pub xx: [[f64; 3]; 3],
    pub y: f64,
    pub xy: [f64; 3],
}

impl Moments {
    pub fn add(&mut self, other: &Self, sign: f64) {
        self.rows += sign * other.rows;
        self.y += sign * other.y;
        for i in 0..3 {
            self.x[i] += sign * other.x[i];
            self.xy[i] += sign * other.xy[i];
            (i..3).for_each(|j| self.xx[i][j] += sign * other.xx[i][j]);
        }
    }

    /// Adds or removes one row's features.
    pub fn add_features(&mut self, x: [f64; 3], sign: f64) {
        for i in 0..3 {
            self.x[i] += sign * x[i];
            (i..3).for_each(|j| self.xx[i][j] += sign * x[i] * x[j]);
        }
    }

    /// Multiplies every feature by `factor`.
    pub fn scale_features(&mut self, factor: f64) {
        self.x.iter_mut().chain(&mut self.xy).for_each(|sum| *sum *= factor);
        self.xx.as_flattened_mut().iter_mut().for_each(|sum| *sum = *sum * factor * factor);
    }

    /// Minimises `RSS / (2n) + alpha |beta|` with an intercept, over the chosen terms.
    ///
    /// The solver is given a Cholesky factor of the covariance: three rows with the same optimum
    /// as the millions they stand for.
    pub fn lasso(&self, alpha: f64, terms: [bool; 3]) -> Result<[f64; 3], Error> {
        let n = self.rows;
        let variance = self.y / n * (1.0 - self.y / n);
        if variance.is_nan() || variance <= 0.0 {
            return Ok([0.0; 3]);
        }
        // Standardising the outcome puts the solver's absolute thresholds on a known scale.
        let covariance = |sum: f64, a: f64, b: f64| (sum / n - a / n * b / n) * 3.0 / variance;
        let (mut root, mut outcome) = (Array2::<f64>::zeros((3, 3)), Array1::<f64>::zeros(3));
        for i in (0..3).filter(|&i| terms[i]) {
            let entry = |j: usize| covariance(self.xx[i][j], self.x[i], self.x[j]);
            let rest = [0, 1, 2]
                .map(|j| entry(j) - (0..i).map(|k| root[[k, i]] * root[[k, j]]).sum::<f64>());
            if rest[i] <= DEPENDENT * entry(i).max(DEPENDENT) {
                continue;
            }
            let pivot = rest[i].sqrt();
            (i..3).filter(|&j| terms[j]).for_each(|j| root[[i, j]] = rest[j] / pivot);
            let explained: f64 = (0..i).map(|k| root[[k, i]] * outcome[k]).sum();
            outcome[i] = (covariance(self.xy[i], self.x[i], self.y) - explained) / pivot;
        }
        let solver = ElasticNet::lasso().penalty(alpha / variance).with_intercept(false);
        let fitted =
            solver.tolerance(1e-9).max_iterations(100_000).fit(&Dataset::new(root, outcome));
        let fitted = fitted.map_err(|error| Error(format!("SCD's regression failed: {error}")))?;
        Ok([0, 1, 2].map(|i| fitted.hyperplane()[i] + 0.0))
    }
}
