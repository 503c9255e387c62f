use linkcast_network::{Network, Snapshots, random, synthetic};
use linkcast_rollout::Epidemic;
use proptest::prelude::*;
use rand::Rng;

use crate::seeded;

fn reach(
    network: &Network,
    transmission: f64,
    recovery: Option<f64>,
    runs: usize,
    members: usize,
) -> [f64; 10] {
    let epidemic = Epidemic {
        links: network.links(),
        nodes: network.node_count(),
        times: network.times(),
        transmission,
        recovery,
        runs,
    };
    epidemic.reach(&vec![network.snapshots().clone(); members], 1)
}

/// One outbreak at a time, each infected node with an infectious period of its own.
fn simulated(network: &Network, transmission: f64, recovery: f64, runs: usize) -> f64 {
    let (nodes, mut random, mut infected) = (network.node_count(), random::generator(9, 0), 0);
    for seed in (0..nodes).flat_map(|seed| std::iter::repeat_n(seed, runs)) {
        let mut periods: Vec<Option<(usize, f64)>> = vec![None; nodes];
        let mut until = |time: i64| time as f64 - recovery * random.gen_range(1e-300_f64..1.0).ln();
        periods[seed] = Some((0, until(network.times()[0])));
        for (step, (snapshot, &time)) in network.snapshots().iter().zip(network.times()).enumerate()
        {
            for [a, b] in snapshot
                .iter()
                .map(|&link| network.links()[link as usize].map(|node| node as usize))
            {
                for (from, to) in [(a, b), (b, a)] {
                    let is_infectious = periods[from]
                        .is_some_and(|(first, end)| first <= step && (time as f64) < end);
                    if is_infectious && periods[to].is_none() && random.gen_bool(transmission) {
                        periods[to] = Some((
                            step + 1,
                            time as f64 - recovery * random.gen_range(1e-300_f64..1.0).ln(),
                        ));
                    }
                }
            }
        }
        infected += periods.iter().flatten().count();
    }
    infected as f64 / (nodes * nodes * runs) as f64
}

#[test]
fn an_infection_takes_a_step_to_be_passed_on() {
    let at_once = Network::from_rows([(0, "a", "b"), (0, "b", "c")]);
    assert!((reach(&at_once, 1.0, None, 1, 1)[9] - 7.0 / 9.0).abs() < 1e-12);
    let in_turn = Network::from_rows([(0, "a", "b"), (1, "b", "c")]);
    let curve = reach(&in_turn, 1.0, None, 1, 1);
    assert!(
        (curve[4] - 5.0 / 9.0).abs() < 1e-12 && (curve[9] - 8.0 / 9.0).abs() < 1e-12,
        "{curve:?}"
    );
    assert!((reach(&in_turn, 0.0, None, 5, 1)[9] - 1.0 / 3.0).abs() < 1e-12);
}

#[test]
fn recovery_runs_in_clock_time_across_a_deleted_night() {
    let network = Network::from_rows([(0, "a", "b"), (50_000, "b", "c")]);
    assert!((reach(&network, 1.0, Some(100.0), 64, 1)[9] - 5.0 / 9.0).abs() < 1e-12);
}

#[test]
fn more_seeds_than_fit_one_batch_are_all_counted() {
    let network = synthetic::network(400, 150, 1);
    assert!(network.node_count() > 256);
    assert!(
        (reach(&network, 1.0, None, 70, 2)[9] - simulated(&network, 1.0, f64::INFINITY, 1)).abs()
            < 1e-12
    );
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn si_and_sir_match_single_outbreaks(seed: u64, recovery in prop::option::of(50.0..400.0), members in 1..4_usize) {
        let network = synthetic::flickering(8, 25, seed);
        let (fast, naive) = (reach(&network, 0.2, recovery, 6000, members)[9], simulated(&network, 0.2, recovery.unwrap_or(f64::INFINITY), 1000));
        prop_assert!((fast - naive).abs() < 0.012, "{fast} is not {naive}");
    }
}

#[test]
fn in_a_crowd_some_seeds_stand_for_all() {
    let (links, times) = (Vec::from_iter((0..30_000).map(|at| [2 * at, 2 * at + 1])), [0]);
    let epidemic = Epidemic {
        links: &links,
        nodes: 60_000,
        times: &times,
        transmission: 1.0,
        recovery: None,
        runs: 1,
    };
    let reach = epidemic.reach(&[Snapshots::from_iter([Vec::from_iter(0..30_000)])], 0);
    assert!((reach[reach.len() - 1] * 60_000.0 - 2.0).abs() < 1e-9);
}
