use linkcast_models::{Area, Ranks};
use proptest::prelude::*;

use crate::{naive, seeded};

fn area(rule: Area, scores: &[f64], positives: &[u32]) -> f64 {
    Ranks::default().area(rule, scores, positives)
}

#[test]
fn tied_scores_are_one_threshold() {
    for positive in 0..4 {
        assert_eq!(area(Area::AveragePrecision, &[0.0, -0.0, 0.0, -0.0], &[positive]), 0.25);
        assert_eq!(area(Area::Trapezoid, &[0.0, -0.0, 0.0, -0.0], &[positive]), 0.625);
    }
}

#[test]
fn whole_snapshots_worked_by_hand() {
    let scores = [0.9, 0.8, 0.2, 0.1];
    assert!((area(Area::AveragePrecision, &scores, &[0, 2]) - 0.83333).abs() < 1e-5);
    assert!(
        (area(Area::Trapezoid, &scores, &[0, 2]) - (1.0 + (0.5 + 2.0 / 3.0) / 2.0) / 2.0).abs()
            < 1e-12
    );
}

#[test]
fn a_contact_on_an_unseen_link_adds_precision_zero() {
    assert_eq!(area(Area::AveragePrecision, &[0.9, 0.1], &[0, 7]), 0.5);
    assert!(area(Area::AveragePrecision, &[0.9, 0.1], &[]).is_nan());
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn ranks_match_the_definition(scores in prop::collection::vec(-9..9, 0..80), positives in prop::collection::btree_set(0..90_u32, 1..30)) {
        let (scores, positives): (Vec<f64>, Vec<u32>) = (scores.into_iter().map(f64::from).collect(), positives.into_iter().collect());
        prop_assert!((area(Area::AveragePrecision, &scores, &positives) - naive::average_precision(&scores, &positives)).abs() < 1e-12);
    }
}

#[test]
fn hundreds_of_thresholds_of_any_size_and_sign() {
    let score = |link: i32| f64::from(link % 7 - 3) * 1.7_f64.powi(link % 199 * 5 - 900);
    let (scores, positives): (Vec<f64>, Vec<u32>) =
        ((0..3000).map(score).collect(), (0..3000).step_by(5).collect());
    assert!(
        (area(Area::AveragePrecision, &scores, &positives)
            - naive::average_precision(&scores, &positives))
        .abs()
            < 1e-12
    );
}
