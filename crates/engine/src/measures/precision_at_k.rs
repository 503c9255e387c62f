use linkcast_tables::Measure;

use super::ranking::{RankingMeasure, Target};

/// Precision at k.
pub const PRECISION_AT_K: RankingMeasure = RankingMeasure { measure: &MEASURE, uses_k: true, of };

static MEASURE: Measure = Measure::new(
    "precision_at_k",
    "Precision at k",
    "The share of contacts among the k best scores; a tie across the boundary counts by its expected share.",
)
.higher_is_better()
.with_interval();

fn of(target: &mut Target<'_>) -> f64 {
    let (places, mut hits) = (target.k.min(target.scores.len()), 0.0);
    for standing in target.standings() {
        let tied = standing.positives + standing.negatives;
        let left = places.saturating_sub(standing.positives_above + standing.negatives_above);
        hits += (standing.positives * left.min(tied)) as f64 / tied as f64;
    }
    hits / places as f64
}
