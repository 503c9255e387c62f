use linkcast_tables::Measure;

use super::ranking::{RankingMeasure, Target};

/// AUROC.
pub const AUROC: RankingMeasure = RankingMeasure { measure: &MEASURE, uses_k: false, of };

static MEASURE: Measure = Measure::new(
    "auroc",
    "AUROC",
    "The share of pairs of a contact and a non-contact that are ranked in the right order; a tie counts half.",
)
.higher_is_better()
.with_interval();

fn of(target: &mut Target<'_>) -> f64 {
    let non_contacts = target.non_contacts() as f64;
    let mut in_order = 0.0;
    for standing in target.standings() {
        let beaten =
            non_contacts - standing.negatives_above as f64 - standing.negatives as f64 / 2.0;
        in_order += standing.positives as f64 * beaten;
    }
    in_order / (target.contacts.len() as f64 * non_contacts)
}
