//! Numbering, protocols and the aggregated graph.

use linkcast_network::{Graph, Network, evenly_spaced, random, synthetic};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::seq::SliceRandom;

#[test]
fn spacing_rounds_halves_up() {
    assert_eq!(evenly_spaced(0, 5, 3), [0, 3, 5]);
    assert_eq!(evenly_spaced(4, 6, 1000), [4, 5, 6]);
    assert_eq!(evenly_spaced(4, 6, 1), [4]);
}

#[test]
fn clustering_of_a_triangle_with_a_tail() {
    let clustering = Graph::new(&[[0, 1], [1, 2], [0, 2], [2, 3]]).clustering();
    assert!((clustering.mean_local - (1.0 + 1.0 + 1.0 / 3.0) / 4.0).abs() < 1e-15);
    assert_eq!(clustering.transitivity, 3.0 / 5.0);
}

#[test]
fn an_ego_network_follows_a_growing_graph() {
    let mut graph = Graph::new(&[[0, 1], [1, 2]]);
    assert_eq!((graph.ego(0).triangles.len(), graph.ego(0).open.clone()), (0, vec![1]));
    graph.extend(&[[0, 2], [0, 3]]);
    assert_eq!(
        (graph.ego(0).triangles.clone(), graph.ego(0).open.clone()),
        (vec![[2, 1]], vec![3])
    );
}

#[test]
fn past_only_candidates_are_the_links_seen_so_far() {
    let network = Network::from_rows([(0, "y", "z"), (1, "a", "y"), (2, "y", "z")]).past_only();
    assert_eq!([0, 1, 2, 3].map(|step| network.candidates(step).len()), [0, 1, 2, 2]);
    assert_eq!(network.link_names(0), ["y", "z"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(48) })]

    #[test]
    fn row_order_and_orientation_change_nothing(seed: u64) {
        let network = synthetic::flickering(12, 30, seed);
        let mut rows: Vec<_> = network.rows().map(|(time, a, b)| (time, b, a)).collect();
        rows.extend_from_within(..rows.len() / 2);
        rows.shuffle(&mut random::generator(seed, 0));
        prop_assert_eq!(&Network::from_rows(rows), &network);
    }

    #[test]
    fn the_null_model_keeps_every_snapshot(seed: u64) {
        let network = synthetic::flickering(9, 40, seed);
        let shuffled = network.shuffled(&mut random::generator(seed, 0));
        let [mut before, mut after] = [&network, &shuffled].map(|own| own.snapshots().iter().collect::<Vec<_>>());
        prop_assert_ne!(&before, &after);
        before.sort();
        after.sort();
        prop_assert_eq!(before, after);
    }
}
