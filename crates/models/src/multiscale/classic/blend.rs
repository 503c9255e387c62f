//! Turns sampled rows into calibrated probabilities: the mean log-odds of two learners.

use super::forest::Forest;
use super::logistic::Logistic;
use crate::multiscale::examples::Outcomes;
use crate::multiscale::features::{self, Row};

/// With fewer rows than this of either outcome, nothing is learned but the base rate.
const MIN_ROWS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Both,
    Logistic,
    Trees,
}

pub struct Blend {
    logistic: Option<Logistic>,
    forest: Option<Forest>,
    /// Undoes the different sampling rates of the two outcomes.
    offset: f64,
    /// What took the place of a learner that could not be fitted.
    pub fallback: Option<&'static str>,
}

impl Blend {
    /// Fits on the rows that predict a step before `until`. Far gaps have few independent
    /// outcomes, so their trees are few, and monotone in the link's own contacts.
    pub fn fit(
        outcomes: &Outcomes,
        until: usize,
        columns: &[usize],
        method: Method,
        is_far: bool,
        is_warm: bool,
    ) -> Self {
        let [idle, active] = [&outcomes.idle, &outcomes.active].map(|sample| {
            let rows = sample.rows.iter().zip(&sample.steps);
            rows.filter_map(|(row, &step)| (step < until).then_some(row)).collect::<Vec<_>>()
        });
        let mut offset = (outcomes.idle.rate / outcomes.active.rate).ln();
        let labels = [vec![false; idle.len()], vec![true; active.len()]].concat();
        let (rows, enough) =
            ([&idle[..], &active[..]].concat(), idle.len().min(active.len()) >= MIN_ROWS);
        let (penalty, trees) =
            if is_far { (30.0, 30) } else { (100.0, if is_warm { 60 } else { 30 }) };

        let logistic = (enough && method != Method::Trees)
            .then(|| Logistic::fit(&rows, &labels, columns, penalty));
        let forest = (enough && method != Method::Logistic)
            .then(|| Forest::fit(&rows, &labels, columns, trees, is_far));
        let fallback = match (&logistic, &forest) {
            (None, None) if is_far => Some(
                "it had too few examples for some links at longer gaps, and ranks those as SD does",
            ),
            (None, None) => Some(
                "it had too few examples for some links at the next step, and ranks those as SD does",
            ),
            (Some(None), _) => Some(
                "its logistic regression could not be fitted for some links, and is left out there",
            ),
            (_, Some(None)) => {
                Some("its trees could not be fitted for some links, and are left out there")
            }
            _ => None,
        };
        let (logistic, forest) = (logistic.flatten(), forest.flatten());
        if logistic.is_none() && forest.is_none() {
            let prior = if is_warm { 0.5 } else { 0.01 };
            offset += ((active.len() as f64 + prior) / (idle.len() as f64 + 1.0)).ln();
        }
        Self { logistic, forest, offset, fallback }
    }

    pub fn probabilities(&self, rows: &[Row]) -> impl Iterator<Item = f64> {
        let from_trees = self.forest.as_ref().map(|forest| forest.log_odds(rows));
        rows.iter().enumerate().map(move |(at, row)| {
            let linear = self.logistic.as_ref().map(|logistic| logistic.log_odds(row));
            let log_odds = match (linear, from_trees.as_ref().map(|values| values[at])) {
                (Some(a), Some(b)) => (a + b) / 2.0,
                (Some(only), None) | (None, Some(only)) => only,
                // Too little data to learn from: SD's order, around the base rate.
                (None, None) => 0.1 * row[features::SELF_DRIVEN],
            };
            1.0 / (1.0 + (-f64::from(log_odds) - self.offset).exp())
        })
    }
}
