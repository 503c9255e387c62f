//! Logistic regression through `linfa`.

use linfa::Dataset;
use linfa::traits::Fit;
use linfa_logistic::LogisticRegression;
use ndarray::{Array1, Array2, Axis};

use super::features::{COUNT, Row};

pub struct Logistic {
    weights: Row,
    intercept: f32,
}

impl Logistic {
    /// Fits on the given columns with a ridge `penalty`; `None` if the optimiser fails.
    pub fn fit(rows: &[&Row], labels: &[bool], columns: &[usize], penalty: f64) -> Option<Self> {
        let shape = (rows.len(), columns.len());
        let mut values =
            Array2::from_shape_fn(shape, |(row, at)| f64::from(rows[row][columns[at]]));
        let means = values.mean_axis(Axis(0))?;
        values -= &means;
        let squares = values
            .rows()
            .into_iter()
            .fold(Array1::<f64>::zeros(shape.1), |sum, row| sum + &row * &row);
        // The optimiser's first step has unit length, which suits a loss of about unit curvature.
        let scales = squares.mapv(|sum| if sum > 1e-9 { sum.sqrt().recip() } else { 0.0 });
        values *= &scales;
        let n = shape.0 as f64;
        let mut with_constant = Array2::from_elem((shape.0, shape.1 + 1), 3.0 / n.sqrt());
        with_constant.slice_axis_mut(Axis(1), (..shape.1).into()).assign(&values);
        let fitted = LogisticRegression::default()
            .alpha(penalty / n)
            .with_intercept(false)
            .max_iterations(super::knob("ITER", 15.0) as u64)
            .gradient_tolerance(1e-2)
            .fit(&Dataset::new(with_constant, Array1::from(labels.to_vec())))
            .ok()?;
        // linfa takes the majority label as the positive one.
        let sign = if fitted.labels().pos.class { 1.0 } else { -1.0 };
        let mut weights = [0.0; COUNT];
        let mut intercept = sign * fitted.params()[shape.1] * 3.0 / n.sqrt();
        for (at, &column) in columns.iter().enumerate() {
            let weight = sign * fitted.params()[at] * scales[at];
            weights[column] = weight as f32;
            intercept -= weight * means[at];
        }
        intercept.is_finite().then_some(Self { weights, intercept: intercept as f32 })
    }

    pub fn log_odds(&self, row: &Row) -> f32 {
        let mut lanes = [0.0_f32; 2];
        for (weights, values) in self.weights.chunks_exact(2).zip(row.chunks_exact(2)) {
            (0..2).for_each(|lane| lanes[lane] += weights[lane] * values[lane]);
        }
        self.intercept + lanes[0] + lanes[1]
    }
}
