use linkcast_tables::Measure;

use super::ranking::{RankingMeasure, Target};

/// AUPR.
pub const AUPR: RankingMeasure = RankingMeasure { measure: &MEASURE, uses_k: false, of };

static MEASURE: Measure = Measure::new(
    "aupr",
    "AUPR",
    "The area under the precision-recall curve of the next step's ranking, averaged over the targets.",
)
.higher_is_better()
.with_interval();

fn of(target: &mut Target<'_>) -> f64 {
    target.aupr
}
