//! What turns features into probabilities.

use super::examples::Past;
use super::rows::Rows;

/// What to learn from.
#[derive(Clone)]
pub struct Training {
    pub columns: Vec<usize>,
    pub seed: u64,
}

/// What one refit learns. Frozen copies of the model share it.
pub trait Learner: Send + Sync {
    /// The first gap of each band.
    fn bands(&self) -> &'static [usize];

    /// Fills `out` with each candidate's probability of being active at a gap in this band.
    fn probabilities(
        &self,
        past: &Past<'_>,
        training: &Training,
        band: usize,
        rows: &mut Rows,
        out: &mut [f64],
    );

    /// Whether plain recency ranks the links better there.
    fn yields_to_recency(&self, _: &Past<'_>, _: &Training, _band: usize) -> bool {
        false
    }

    fn notes(&self) -> Vec<String> {
        Vec::new()
    }
}
