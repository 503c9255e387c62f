/// The search for the Lasso's penalty, from the top of the paper's grid downwards.
#[derive(Clone, Copy, Debug)]
pub struct AlphaSearch {
    /// The number of evenly spaced targets on which each value is scored, unless the data decides.
    pub targets: Option<usize>,
    /// The search ends once this many values in a row have failed to beat the best.
    pub patience: usize,
}

/// The search goes at least this far down.
const AT_LEAST_TO: f64 = 1e-3;

/// By default the targets hold about this many contacts. The noise of an AUPR falls with the number
/// of contacts behind it, so sparse data needs many targets, which are cheap there.
const CONTACTS: f64 = 3000.0;
const FEWEST_TARGETS: usize = 25;
const MOST_TARGETS: usize = 1000;

impl Default for AlphaSearch {
    fn default() -> Self {
        Self { targets: None, patience: 2 }
    }
}

impl AlphaSearch {
    /// The 50 log-spaced values from 10 down to 1e-4, to six digits.
    pub fn grid() -> impl Iterator<Item = f64> {
        let exact = (0..50).map(|at| 10_f64.powf(1.0 - 5.0 * f64::from(at) / 49.0));
        exact.map(|alpha| format!("{alpha:.5e}").parse().unwrap_or(alpha))
    }

    /// The number of targets, where a step has so many contacts on average.
    pub fn target_count(&self, contacts_per_step: f64) -> usize {
        self.targets.unwrap_or(
            ((CONTACTS / contacts_per_step) as usize).clamp(FEWEST_TARGETS, MOST_TARGETS),
        )
    }

    /// Returns the best value, given a way to score one.
    pub fn run<E>(&self, mut score: impl FnMut(f64) -> Result<f64, E>) -> Result<f64, E> {
        let (mut best, mut best_score, mut failures) = (10.0, f64::NEG_INFINITY, 0);
        for alpha in Self::grid() {
            let value = score(alpha)?;
            if value > best_score {
                (best, best_score, failures) = (alpha, value, 0);
            } else {
                failures += 1;
            }
            if alpha <= AT_LEAST_TO && failures >= self.patience {
                break;
            }
        }
        Ok(best)
    }
}
