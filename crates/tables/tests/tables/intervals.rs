use linkcast_network::random::{self, Generator};
use linkcast_tables::{Blocks, Estimate, RangeKind};
use rand::Rng;

/// A series of mean 0 whose samples are correlated over about `memory` steps.
fn correlated(memory: f64, random: &mut Generator) -> Vec<f64> {
    let mut level = 0.0;
    let all = (0..1500).map(|_| {
        level = level * (1.0 - 1.0 / memory) + random.gen_range(-1.0..1.0);
        level
    });
    all.skip(500).collect()
}

fn blocks(samples: &[f64], gap: usize) -> Blocks {
    Blocks::new(&(0..samples.len()).collect::<Vec<_>>(), samples.iter().copied(), gap)
}

#[test]
fn intervals_cover_the_mean_of_correlated_series() {
    let mut random = random::generator(1, 0);
    for (memory, gap) in [(1.0, 1), (5.0, 1), (10.0, 100)] {
        let covers = |_: &usize| {
            let Estimate { low, high, .. } =
                blocks(&correlated(memory, &mut random), gap).estimate();
            low < 0.0 && 0.0 < high
        };
        let coverage = (0..400).filter(covers).count() as f64 / 400.0;
        assert!((0.91..0.985).contains(&coverage), "{coverage} with a memory of {memory}");
    }
}

#[test]
fn pairing_finds_a_lead_that_shared_noise_hides() {
    let mut random = random::generator(2, 0);
    let base = correlated(20.0, &mut random);
    let better: Vec<f64> =
        base.iter().map(|sample| sample + 0.01 + random.gen_range(-0.02..0.02)).collect();
    let (base, better) = (blocks(&base, 1), blocks(&better, 1));
    assert!(better.estimate().low < base.mean());
    assert!(better.minus(&base).unwrap().estimate().low > 0.008);
}

#[test]
fn too_few_blocks_give_their_spread() {
    let samples: Vec<f64> =
        (0..100).map(|step| if step == 3 { f64::NAN } else { f64::from(step / 25) }).collect();
    let estimate = blocks(&samples, 21).estimate();
    assert_eq!(
        estimate,
        Estimate {
            mean: 150.0 / 99.0,
            low: 0.0,
            high: 3.0,
            kind: RangeKind::Spread,
            blocks: Some(4)
        }
    );
    assert!(blocks(&samples, 21).minus(&blocks(&samples, 1)).is_none());
}
