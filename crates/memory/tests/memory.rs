//! The run-based curves and the histograms against their definitions.

use linkcast_memory::{Histogram, InterEventTimes, curve, jaccard_at};
use linkcast_network::{Network, Snapshots, synthetic};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.into_iter().collect();
    values.iter().sum::<f64>() / values.len() as f64
}

fn series(network: &Network, link: u32) -> Vec<f64> {
    network.snapshots().iter().map(|snapshot| f64::from(snapshot.contains(&link))).collect()
}

fn pearson(x: &[f64], y: &[f64]) -> f64 {
    let covariance = |a: &[f64], b: &[f64]| {
        let (mean_a, mean_b) = (mean(a.to_vec()), mean(b.to_vec()));
        mean(a.iter().zip(b).map(|(a, b)| (a - mean_a) * (b - mean_b)))
    };
    covariance(x, y) / (covariance(x, x) * covariance(y, y)).sqrt()
}

fn agree(a: f64, b: f64) -> bool {
    (a - b).abs() < 1e-12 || (a.is_nan() && b.is_nan())
}

#[test]
fn a_histogram_worked_by_hand() {
    let period = Snapshots::from_iter([vec![0], vec![0], vec![1], vec![], vec![0]]);
    let mut times = InterEventTimes::default();
    times.add(&period, 2);
    let pooled = times.pooled();
    assert_eq!(pooled.0, [0, 1, 0, 1, 0]);
    assert_eq!((pooled.mean(), pooled.burstiness()), (2.0, -1.0 / 3.0));
    let bins: Vec<_> = pooled.density().iter().map(|bin| (bin.centre, bin.density)).collect();
    assert_eq!(bins, [(1.0, 0.5), (3.0, 0.5)]);
    assert_eq!(pooled.distance(&Histogram(vec![0, 3, 1])), 0.5);
    assert!(pooled.distance(&Histogram::default()).is_nan());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(48) })]

    #[test]
    fn curves_match_their_definitions(seed: u64, people in 3..8_u32, keeps_empty: bool, max_lag in 1..70_usize) {
        let network = synthetic::flickering(people, 60, seed);
        let network = if keeps_empty { network.with_empty_steps() } else { network };
        let (steps, memories) = (network.step_count(), curve(&network, max_lag));
        prop_assert_eq!(memories.len(), max_lag.min(steps - 1));
        for memory in memories {
            let all = (0..network.link_count() as u32).map(|link| series(&network, link));
            let defined: Vec<f64> = all.map(|x| pearson(&x[..steps - memory.lag], &x[memory.lag..])).filter(|r| !r.is_nan()).collect();
            prop_assert_eq!(memory.undefined_links, network.link_count() - defined.len());
            prop_assert!(agree(memory.autocorrelation, mean(defined)));
            let ratio = |step: usize| {
                let (early, late) = (network.snapshot(step - memory.lag), network.snapshot(step));
                let shared = early.iter().filter(|link| late.contains(link)).count();
                shared as f64 / (early.len() + late.len() - shared) as f64
            };
            let jaccard = mean((memory.lag..steps).map(ratio).filter(|ratio| !ratio.is_nan()));
            prop_assert!(agree(memory.jaccard, jaccard) && agree(jaccard_at(&network, memory.lag), jaccard));
        }
    }

    #[test]
    fn inter_event_times_match_a_link_by_link_count(seed: u64) {
        let network = synthetic::flickering(8, 80, seed);
        let steps = network.step_count();
        let mut expected = vec![vec![0; steps]; 10];
        for link in 0..network.link_count() as u32 {
            let active: Vec<usize> = (0..steps).filter(|&step| network.snapshot(step).contains(&link)).collect();
            let group = 10.0 * (active.len() as f64 / 2.0).ln() / (steps as f64 / 2.0).ln();
            active.windows(2).for_each(|pair| expected[((group + 1e-9) as usize).min(9)][pair[1] - pair[0]] += 1);
        }
        let mut times = InterEventTimes::default();
        times.add(network.snapshots(), network.link_count());
        prop_assert_eq!(times.groups.map(|group| group.0).to_vec(), expected);
    }
}

#[test]
fn the_distance_to_a_memoryless_process_is_worked_by_hand() {
    // All times are 2. A geometric time with that mean is 1 half of the time.
    assert_eq!(linkcast_memory::Histogram(vec![0, 0, 9]).distance_to_memoryless(), 0.5);
    assert_eq!(linkcast_memory::Histogram(vec![0, 9]).distance_to_memoryless(), 0.0);
}
