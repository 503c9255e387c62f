use linkcast_tables::Measure;

use super::ranking::{RankingMeasure, Target};

/// MRR.
pub const MRR: RankingMeasure = RankingMeasure { measure: &MEASURE, uses_k: false, of };

static MEASURE: Measure = Measure::new(
    "mrr",
    "MRR",
    "The mean over contacts of 1 / rank, where only non-contacts count against a rank and a tie counts half.",
)
.higher_is_better()
.with_interval();

fn of(target: &mut Target<'_>) -> f64 {
    let mut total = target.unseen() as f64 / (1 + target.non_contacts()) as f64;
    for standing in target.standings() {
        let rank = 1.0 + standing.negatives_above as f64 + standing.negatives as f64 / 2.0;
        total += standing.positives as f64 / rank;
    }
    total / target.contacts.len() as f64
}
