//! Logistic regression through `linfa`.

use linfa::Dataset;
use linfa::traits::Fit;
use linfa_logistic::LogisticRegression;
use ndarray::{Array1, Array2, ShapeBuilder};

use crate::multiscale::features::{COUNT, Row};

/// Stopping this early ranks as well as converging, at a fraction of the time.
const ITERATIONS: u64 = 15;

pub struct Logistic {
    weights: Row,
    intercept: f32,
}

impl Logistic {
    /// Fits on the given columns with a ridge `penalty`; `None` if the optimiser fails.
    pub fn fit(rows: &[&Row], labels: &[bool], columns: &[usize], penalty: f32) -> Option<Self> {
        let n = rows.len() as f32;
        // Columns of unit length suit the optimiser, whose first step has unit length too. The
        // last column stands for the intercept, which linfa would leave unscaled.
        let (mut values, mut scaling) =
            (Vec::with_capacity(rows.len() * (columns.len() + 1)), Vec::new());
        for &column in columns {
            let start = values.len();
            values.extend(rows.iter().map(|row| row[column]));
            let centred = &mut values[start..];
            let mean =
                (centred.iter().map(|&value| f64::from(value)).sum::<f64>() / f64::from(n)) as f32;
            let length =
                centred.iter().map(|value| f64::from(value - mean).powi(2)).sum::<f64>().sqrt()
                    as f32;
            let scale = if length > 1e-3 { length.recip() } else { 0.0 };
            centred.iter_mut().for_each(|value| *value = (*value - mean) * scale);
            scaling.push((mean, scale));
        }
        let constant = 3.0 / n.sqrt();
        values.resize(values.len() + rows.len(), constant);
        let with_constant =
            Array2::from_shape_vec((rows.len(), columns.len() + 1).f(), values).ok()?;
        let fitted = LogisticRegression::default()
            .alpha(penalty / n)
            .with_intercept(false)
            .max_iterations(ITERATIONS)
            .gradient_tolerance(1e-2)
            .fit(&Dataset::new(with_constant, Array1::from(labels.to_vec())))
            .ok()?;
        // linfa takes the majority label as the positive one.
        let sign = if fitted.labels().pos.class { 1.0 } else { -1.0 };
        let mut weights = [0.0; COUNT];
        let mut intercept = sign * fitted.params()[columns.len()] * constant;
        for ((&column, (mean, scale)), fitted) in columns.iter().zip(scaling).zip(fitted.params()) {
            weights[column] = sign * fitted * scale;
            intercept -= weights[column] * mean;
        }
        intercept.is_finite().then_some(Self { weights, intercept })
    }

    pub fn log_odds(&self, row: &Row) -> f32 {
        let mut lanes = [0.0_f32; 4];
        for (weights, values) in self.weights.chunks(4).zip(row.chunks(4)) {
            lanes
                .iter_mut()
                .zip(weights.iter().zip(values))
                .for_each(|(sum, (weight, value))| *sum += weight * value);
        }
        self.intercept + lanes.iter().sum::<f32>()
    }
}
