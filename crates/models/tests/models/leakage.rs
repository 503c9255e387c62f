use linkcast_models::registry::MODELS;
use linkcast_network::{Network, synthetic};

use crate::walk;

type Rows = Vec<(i64, String, String)>;

fn rows(network: &Network) -> Rows {
    network.rows().map(|(time, a, b)| (time, a.into(), b.into())).collect()
}

/// Every model's scores at two gaps, by pair.
fn scores(network: &Network, window: usize, target: usize) -> Vec<(&str, [&str; 2], u64)> {
    let mut all = Vec::new();
    for entry in MODELS {
        let mut walk = walk(
            network,
            if entry.name == "lasso" { "lasso:alpha=0.01" } else { entry.name },
            window,
        );
        walk.advance_to(target).unwrap();
        for gap in [1, 10] {
            all.extend(
                walk.ranking(gap)
                    .iter()
                    .zip(0..)
                    .map(|(score, link)| (entry.name, network.link_names(link), score.to_bits())),
            );
            assert!(walk.tendencies(gap).iter().all(|score| score.is_finite()), "{}", entry.name);
        }
    }
    all
}

#[test]
fn later_steps_change_no_score_of_any_model() {
    let network = synthetic::network(30, 900, 3);
    let (target, cut) = (500, network.times()[500]);
    // The same pairs at other times, so that the paper's protocol has the same candidates.
    let mut other = rows(&network);
    other
        .iter_mut()
        .filter(|row| row.0 >= cut)
        .for_each(|row| row.0 = cut + (network.times()[network.step_count() - 1] - row.0) * 3);
    let last = cut + 1_000_000;
    other.extend(
        rows(&network).into_iter().filter(|row| row.0 >= cut).map(|row| (last, row.1, row.2)),
    );
    let changed = Network::from_rows(other.clone());
    assert_eq!(changed.times()[..target], network.times()[..target]);
    assert_ne!(changed.snapshot(target), network.snapshot(target));
    assert!(scores(&network, 400, target) == scores(&changed, 400, target));

    // Under past-only, new pairs and people with early names must not matter either.
    other.extend([(last, "a".into(), "p01".into()), (last, "p02".into(), "p30".into())]);
    assert!(
        scores(&network.past_only(), 400, target)
            == scores(&Network::from_rows(other).past_only(), 400, target)
    );
}

#[test]
fn the_smallest_case_of_leakage() {
    let ending = |rows: &[(i64, &str, &str)]| {
        Network::from_rows([&[(0, "a", "b"), (20, "b", "c"), (40, "a", "b")], rows].concat())
    };
    let (one, other, longer) = (
        ending(&[(60, "a", "b")]),
        ending(&[(60, "b", "c")]),
        ending(&[(60, "b", "c"), (80, "a", "c")]),
    );
    assert_eq!(scores(&one, 3, 3), scores(&other, 3, 3));
    assert_eq!(scores(&one.past_only(), 3, 3), scores(&longer.past_only(), 3, 3));
}
