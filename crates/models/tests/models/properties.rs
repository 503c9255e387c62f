use linkcast_network::{Network, synthetic};
use proptest::prelude::*;

use crate::naive::{Naive, average_precision};
use crate::{seeded, walk};

/// Small networks under both protocols, with and without empty steps, and a window for each.
fn cases() -> impl Strategy<Value = (Network, usize)> {
    let network =
        |(seed, people, is_past_only, keeps_empty, window): (u64, u32, bool, bool, usize)| {
            let network = synthetic::flickering(people, 70, seed);
            let network = if keeps_empty { network.with_empty_steps() } else { network };
            (if is_past_only { network.past_only() } else { network }, window)
        };
    (any::<u64>(), 5..9_u32, any::<bool>(), any::<bool>(), 2..30_usize).prop_map(network)
}

/// Consecutive targets, then jumps, then the step past the end.
fn targets(network: &Network, window: usize) -> impl Iterator<Item = usize> {
    let steps = network.step_count();
    (window..=steps).filter(move |&step| step < window + 4 || step % 9 == 0 || step == steps)
}

/// Equal in relative terms, so that zeros must be exact and tiny scores are held to account.
fn assert_close(fast: &[f64], naive: &[f64], tolerance: f64) {
    assert_eq!(fast.len(), naive.len());
    for (link, (a, b)) in fast.iter().zip(naive).enumerate() {
        assert!((a - b).abs() <= tolerance * b.abs(), "link {link}: {a:e} is not {b:e}");
    }
}

fn check(
    network: &Network,
    window: usize,
    model: &str,
    naive: impl Fn(&Naive<'_>, usize) -> Vec<f64>,
) {
    let mut walk = walk(network, model, window);
    for target in targets(network, window) {
        walk.advance_to(target).unwrap();
        assert_close(walk.tendencies(1), &naive(&Naive { network, window }, target), 1e-12);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn sd_and_its_relatives((network, window) in cases(), tau in prop::sample::select(vec![0.0, 0.01, 0.5, 5.0, 20.0])) {
        check(&network, window, &format!("sd:tau={tau}"), |naive, target| naive.sd(tau, target));
        check(&network, window, "sd:memory=2", |naive, target| Naive { window: 2, ..*naive }.sd(0.5, target));
        check(&network, window, "frequency", |naive, target| naive.sd(0.0, target));
        check(&network, window, "last", |naive, target| Naive { window: 1, ..*naive }.sd(0.0, target));
    }

    #[test]
    fn the_latest_contact_baselines((network, window) in cases()) {
        let seen = |naive: &Naive<'_>, window, target| Naive { window, ..*naive }.sd(0.0, target).iter().map(|n| n.min(1.0)).collect();
        check(&network, window, "edgebank", |naive, target| seen(naive, usize::MAX, target));
        check(&network, window, "edgebank-window:share=0.5", |naive, target| seen(naive, window / 2, target));
        check(&network, window, "recent", |naive, target| {
            let latest = |link| naive.steps(target).rfind(|&step| naive.state(link, step) > 0.0);
            naive.links(target).map(|link| latest(link).map_or(0.0, |step| 1.0 / (target - step) as f64)).collect()
        });
    }

    #[test]
    fn common_neighbours_and_markov((network, window) in cases()) {
        check(&network, window, "cn", |naive, target| naive.cn(target));
        check(&network, window, "cn-agg", |naive, target| naive.cn_agg(target));
        check(&network, window, "markov", |naive, target| naive.markov(target));
    }

    #[test]
    fn the_learned_rate_is_the_smallest_of_the_best((network, window) in cases()) {
        // These rates sum without rounding ties apart differently in the two implementations.
        check(&network, window, "sd-learned:taus=2/0/0.3", |naive, target| {
            let fit = |tau| average_precision(&naive.sd(tau, target - 1), network.snapshot(target - 1));
            let best = [0.3, 2.0].into_iter().fold(0.0, |best, tau| if fit(tau) > fit(best) + 1e-12 { tau } else { best });
            naive.sd(best, target)
        });
    }

    #[test]
    fn scd_is_optimal_on_its_pooled_rows((network, window) in cases(), tau in prop::sample::select(vec![0.0, 0.5, 11.0])) {
        let (naive, alpha) = (Naive { network: &network, window }, 1e-4);
        let features: Vec<_> = (0..=network.step_count()).map(|step| naive.scd_features(tau, step)).collect();
        let mut walk = walk(&network, &format!("scd:tau={tau},alpha={alpha}"), window);
        for target in targets(&network, window) {
            walk.advance_to(target).unwrap();
            let beta = walk.model().fitted();
            let fitted = |x: &[f64; 3]| (0..3).map(|at| beta[at] * x[at]).sum::<f64>();
            for (score, x) in walk.tendencies(1).iter().zip(&features[target]) {
                let size: f64 = (0..3).map(|at| (beta[at] * x[at]).abs()).sum();
                prop_assert!((score - fitted(x)).abs() <= 1e-9 * size, "{score:e} is not {:e}", fitted(x));
            }
            let rows = (target - window + 1..target).flat_map(|step| features[step].iter().enumerate().map(move |row| (row, step)));
            let rows: Vec<_> = rows.map(|((link, x), step)| (x, naive.state(link, step) - fitted(x))).collect();
            let intercept = rows.iter().map(|row| row.1).sum::<f64>() / rows.len() as f64;
            for (at, beta) in beta.iter().enumerate() {
                let pull = rows.iter().map(|(x, residual)| x[at] * (residual - intercept)).sum::<f64>() / rows.len() as f64;
                let excess = if *beta == 0.0 { pull.abs() - alpha } else { (pull - alpha.copysign(*beta)).abs() };
                prop_assert!(excess <= 0.01 * alpha, "term {at} is {excess:e} from optimal");
            }
        }
    }

    #[test]
    fn cdarn_is_eq_7_at_the_maximum_of_the_likelihood((network, window) in cases()) {
        let (naive, mut walk) = (Naive { network: &network, window }, walk(&network, "cdarn", window));
        for target in targets(&network, window).step_by(3) {
            walk.advance_to(target).unwrap();
            let fitted: [f64; 3] = walk.model().fitted().try_into().unwrap();
            assert_close(walk.tendencies(1), &naive.cdarn(fitted, target), 1e-6);
            let best = naive.cdarn_likelihood(fitted, target);
            for (at, step) in [0, 1, 2].into_iter().flat_map(|at| [-0.1, -0.003, 0.003, 0.1].map(|step| (at, step))) {
                let mut moved = fitted;
                moved[at] = (moved[at] + step).clamp(1e-9, 1.0 - 1e-9);
                prop_assert!(naive.cdarn_likelihood(moved, target) <= best + 1e-4, "{moved:?} beats {fitted:?}");
            }
        }
    }

    #[test]
    fn a_frozen_model_fed_the_real_future_keeps_its_parameters((network, window) in cases()) {
        prop_assume!(network.protocol() == linkcast_network::Protocol::Paper && network.step_count() > window + 8);
        let (naive, later) = (Naive { network: &network, window }, window + 8);
        for model in ["sd", "scd", "cdarn", "markov"] {
            let mut walk = walk(&network, model, window);
            walk.advance_to(window).unwrap();
            let (fitted, mut frozen) = (walk.model().fitted(), walk.model().frozen());
            for step in window..later {
                frozen.observe(walk.graph(), linkcast_models::Step { time: network.times()[step], contacts: network.snapshot(step) });
            }
            let mut scores = vec![0.0; network.link_count()];
            frozen.tendencies(walk.graph(), 1, &mut scores);
            let expected = match model {
                "sd" => naive.sd(0.5, later),
                "scd" => naive.scd_features(0.5, later).iter().map(|x| (0..3).map(|at| fitted[at] * x[at]).sum()).collect(),
                "cdarn" => naive.cdarn(fitted.try_into().unwrap(), later),
                _ => naive.links(later).map(|link| {
                    let from = (0..window - 1).filter(|&step| naive.state(link, step) == naive.state(link, later - 1));
                    let (hits, all) = from.fold((0.0, 0.0), |sums, step| (sums.0 + naive.state(link, step + 1), sums.1 + 1.0));
                    if all > 0.0 { hits / all } else { 0.5 }
                }).collect(),
            };
            assert_close(&scores, &expected, 1e-6);
        }
    }
}

#[test]
fn sd_for_three_steps_worked_by_hand() {
    let network = Network::from_rows([(40, "a", "b"), (0, "a", "b"), (20, "b", "c")]);
    let mut walk = walk(&network, "sd", 2);
    walk.advance_to(2).unwrap();
    assert_close(walk.tendencies(1), &[0.60653, 1.0], 1e-5);
    assert_eq!(walk.average_precision(), 0.5);
}

#[test]
fn tiny_tendencies_survive_and_expired_ones_are_exactly_zero() {
    let old = [(0, "a", "b"), (0, "a", "c"), (1, "b", "c")];
    let network = Network::from_rows(old.into_iter().chain((2..2500).map(|step| (step, "x", "y"))));
    for model in ["sd", "scd"] {
        let mut walk = walk(&network, model, 1300);
        walk.advance_to(1300).unwrap();
        let scores = walk.tendencies(1);
        assert!(
            0.0 < scores[0] && scores[0] < scores[2] && scores[2] < 1e-280,
            "{model}: {scores:?}"
        );
        assert_eq!(scores[0], scores[1]);
        walk.advance_to(1302).unwrap();
        assert_eq!(walk.tendencies(1)[..3], [0.0; 3], "{model}");
    }
}

#[test]
fn a_window_before_the_data_or_too_short_is_an_error() {
    let network = synthetic::flickering(6, 20, 0);
    assert!(walk(&network, "sd", 5).advance_to(4).unwrap_err().0.contains("before the data"));
    let short = "scd".parse::<linkcast_models::ModelSpec>().unwrap().build(1, 0);
    assert!(short.err().unwrap().0.contains("at least 2 steps"));
}

/// A hub whose many leaves come and go, with a ring of links among the first few.
fn star(leaves: u64, steps: u64) -> Network {
    let is_on = |step: u64, link: u64| linkcast_network::random::uniform(step, link) < 0.5;
    let links =
        || (1..=leaves).map(|leaf| (0, leaf)).chain((1..9).map(|leaf| (leaf, leaf + 1))).zip(0..);
    Network::from_rows((0..steps).flat_map(|step| {
        links()
            .filter(move |&(_, link)| is_on(step, link))
            .map(move |((a, b), _)| (step as i64, a, b))
    }))
}

#[test]
fn a_hub_changes_no_definition() {
    for network in [star(90, 9), star(90, 9).past_only()] {
        let (naive, target) = (Naive { network: &network, window: 4 }, 8);
        let scored = |model: &str| {
            let mut walk = walk(&network, model, 4);
            walk.advance_to(target).unwrap();
            (walk.tendencies(1).to_vec(), walk.model().fitted())
        };
        assert_close(&scored("cn").0, &naive.cn(target), 0.0);
        assert_close(&scored("cn-agg").0, &naive.cn_agg(target), 0.0);
        let (scores, beta) = scored("scd:alpha=1e-9");
        let combined = |features: &[f64; 3]| {
            features.iter().zip(&beta).map(|(feature, beta)| feature * beta).sum()
        };
        assert!(beta.iter().all(|&beta| beta != 0.0));
        assert_close(
            &scores,
            &Vec::from_iter(naive.scd_features(0.5, target).iter().map(combined)),
            1e-9,
        );
    }
}

#[test]
fn cdarn_finds_the_maximum_beside_a_hub_too_large_for_its_table() {
    let network = star(800, 4);
    let (naive, mut walk) = (Naive { network: &network, window: 3 }, walk(&network, "cdarn", 3));
    walk.advance_to(3).unwrap();
    let fitted: [f64; 3] = walk.model().fitted().try_into().unwrap();
    for (at, change) in (0..3).flat_map(|at| [(at, -0.02), (at, 0.02)]) {
        let mut other = fitted;
        other[at] = (other[at] + change).clamp(1e-6, 1.0 - 1e-6);
        assert!(naive.cdarn_likelihood(other, 3) <= naive.cdarn_likelihood(fitted, 3) + 1e-4);
    }
}
