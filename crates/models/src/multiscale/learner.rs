//! Turns sampled rows into calibrated probabilities: the mean log-odds of two learners.

use super::examples::Sample;
use super::features::{self, Row};
use super::forest::Forest;
use super::logistic::Logistic;

/// With fewer rows than this of either outcome, nothing is learned but the base rate.
const MIN_ROWS: usize = 20;

/// What to learn with, and from which features.
#[derive(Clone)]
pub struct Recipe {
    pub columns: Vec<usize>,
    pub logistic: bool,
    pub trees: bool,
}

pub struct Learner {
    logistic: Option<Logistic>,
    forest: Option<Forest>,
    /// Undoes the different sampling rates of the two outcomes.
    offset: f64,
}

impl Learner {
    /// Fits on the rows that predict a step before `until`. Far gaps have few independent
    /// outcomes, so their trees are few, and monotone in the link's own contacts.
    pub fn fit(
        samples: &[Sample; 2],
        until: usize,
        recipe: &Recipe,
        is_far: bool,
        is_warm: bool,
    ) -> Self {
        let [idle, active] = samples.each_ref().map(|sample| {
            let rows = sample.rows.iter().zip(&sample.steps);
            rows.filter(|row| *row.1 < until).map(|row| row.0).collect::<Vec<_>>()
        });
        let mut offset = (samples[0].rate / samples[1].rate).ln();
        let labels = [vec![false; idle.len()], vec![true; active.len()]].concat();
        let (rows, enough) =
            ([&idle[..], &active[..]].concat(), idle.len().min(active.len()) >= MIN_ROWS);
        let (penalty, trees) =
            if is_far { (30.0, 30) } else { (100.0, if is_warm { 60 } else { 30 }) };
        let Recipe { columns, .. } = recipe;
        let logistic =
            (enough && recipe.logistic).then(|| Logistic::fit(&rows, &labels, columns, penalty));
        let forest =
            (enough && recipe.trees).then(|| Forest::fit(&rows, &labels, columns, trees, is_far));
        let (logistic, forest) = (logistic.flatten(), forest.flatten());
        if logistic.is_none() && forest.is_none() {
            let prior = if is_warm { 0.5 } else { 0.01 };
            offset += ((active.len() as f64 + prior) / (idle.len() as f64 + 1.0)).ln();
        }
        Self { logistic, forest, offset }
    }

    pub fn probabilities(&self, rows: &[Row]) -> impl Iterator<Item = f64> {
        let from_trees = self.forest.as_ref().map(|forest| forest.log_odds(rows));
        rows.iter().enumerate().map(move |(at, row)| {
            let linear = self.logistic.as_ref().map(|logistic| logistic.log_odds(row));
            let log_odds = match (linear, from_trees.as_ref().map(|values| values[at])) {
                (Some(a), Some(b)) => (a + b) / 2.0,
                (Some(only), None) | (None, Some(only)) => only,
                // Too little data to learn from: SD's order, around the base rate.
                (None, None) => 0.1 * row[features::SD],
            };
            1.0 / (1.0 + (-f64::from(log_odds) - self.offset).exp())
        })
    }
}
