use linfa::Dataset;
use linfa::traits::Fit;
use linfa_elasticnet::ElasticNet;
use linkcast_network::{Network, synthetic};
use ndarray::{Array1, Array2, Axis};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Fits at each target in turn, and hands over every link's rows and coefficients.
fn each_fit(
    network: &Network,
    window: usize,
    alpha: f64,
    targets: &[usize],
    check: impl Fn(&Array2<f64>, Array1<f64>, Array1<f64>, f64),
) {
    let (graph, mut lasso) = (network.aggregate(), Lasso::new(alpha, window));
    let state =
        |step: usize, link: usize| f64::from(network.snapshot(step).contains(&(link as LinkId)));
    for step in 0..network.step_count() {
        lasso.observe(&graph, Step { time: 0, contacts: network.snapshot(step) });
        if !targets.contains(&(step + 1)) {
            continue;
        }
        lasso.fit(&graph).unwrap();
        let (first, links) = (step + 1 - window, network.link_count());
        let inputs =
            Array2::from_shape_fn((window - 1, links), |(row, link)| state(first + row, link));
        let [mut scores, mut frozen] = [vec![0.0; links], vec![0.0; links]];
        lasso.tendencies(&graph, 1, &mut scores);
        lasso.frozen().tendencies(&graph, 1, &mut frozen);
        assert_eq!(scores, frozen);
        for (link, regression) in lasso.regressions.iter().enumerate() {
            let mut beta = Array1::zeros(links);
            regression.coefficients().for_each(|(input, value)| beta[input as usize] = value);
            let latest = Array1::from_shape_fn(links, |input| state(step, input));
            assert!((scores[link] - regression.intercept - latest.dot(&beta)).abs() < 1e-12);
            check(
                &inputs,
                Array1::from_shape_fn(window - 1, |row| state(first + row + 1, link)),
                beta,
                regression.intercept,
            );
        }
    }
}

fn assert_optimal(
    inputs: &Array2<f64>,
    outcome: Array1<f64>,
    beta: &Array1<f64>,
    intercept: f64,
    alpha: f64,
) {
    let residuals = outcome - inputs.dot(beta) - intercept;
    assert!(residuals.sum().abs() < 1e-9);
    for (pull, beta) in (inputs.t().dot(&residuals) / residuals.len() as f64).iter().zip(beta) {
        let excess =
            if *beta == 0.0 { pull.abs() - alpha } else { (pull - alpha.copysign(*beta)).abs() };
        assert!(excess <= 0.01 * alpha, "{excess:e} from optimal at alpha {alpha:e}");
    }
}

#[test]
fn a_working_set_that_empties_is_followed_on() {
    // Twelve links foretell `x y` early on. Later it has contacts that nothing foretells.
    let row = |step: i64, a: &str, b: &str| (step, a.to_owned(), b.to_owned());
    let early = (0..36)
        .flat_map(|at| [row(4 * at, &format!("a{}", at / 3), "b"), row(4 * at + 1, "x", "y")]);
    let network = Network::from_rows(early.chain((6..20).map(|at| row(25 * at, "x", "y"))))
        .with_empty_steps();
    let (alpha, targets) = (0.0094, [160, 403, 404, 430]);
    each_fit(&network, 160, alpha, &targets, |inputs, outcome, beta, intercept| {
        assert_optimal(inputs, outcome, &beta, intercept, alpha)
    });
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(12) })]

    #[test]
    fn every_fit_meets_its_optimality_conditions(seed: u64, window in 2..150_usize, log_alpha in -3.5..-1.5, has_groups: bool) {
        let network = if has_groups { synthetic::network(40, 330, seed) } else { synthetic::flickering(14, 300, seed) };
        let alpha = 10_f64.powf(log_alpha);
        // Long runs of small moves lean on the certificates; the jumps drop them.
        let targets: Vec<usize> = (0..30).chain([33, 45, 46, 130, 131]).map(|offset| window + offset).collect();
        each_fit(&network, window, alpha, &targets, |inputs, outcome, beta, intercept| assert_optimal(inputs, outcome, &beta, intercept, alpha));
    }

    #[test]
    fn fits_agree_with_linfa_on_centred_data(seed: u64) {
        let alpha = 0.004;
        each_fit(&synthetic::flickering(7, 260, seed), 150, alpha, &[150, 153], |inputs, outcome, beta, _| {
            let centred = inputs - &inputs.mean_axis(Axis(0)).unwrap();
            let solver = ElasticNet::lasso().penalty(alpha).tolerance(1e-12).max_iterations(100_000);
            let oracle = solver.fit(&Dataset::new(centred.clone(), outcome)).unwrap();
            // Coefficients need not be unique, but fitted values are.
            let differences = centred.dot(&(&beta - oracle.hyperplane()));
            assert!(differences.iter().all(|difference| difference.abs() < 0.02), "{differences}");
        });
    }
}
