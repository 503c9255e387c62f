use linkcast_models::{AlphaSearch, ModelSpec};
use linkcast_network::{Network, random, synthetic};
use rand::Rng;
use rand::seq::SliceRandom;

use crate::walk;

#[test]
fn cdarn_recovers_planted_parameters() {
    let (planted, steps) = ([0.7, 0.3, 0.1], 4000);
    let links: Vec<[u32; 2]> =
        (0..30).flat_map(|a| [[a, (a + 1) % 30], [a, (a + 7) % 30]]).collect();
    let touches =
        |a: usize, b: usize| a != b && links[a].iter().any(|node| links[b].contains(node));
    let neighbours: Vec<Vec<usize>> =
        (0..links.len()).map(|a| (0..links.len()).filter(|&b| touches(a, b)).collect()).collect();
    let (mut random, mut states, mut rows) =
        (random::generator(5, 0), vec![true; links.len()], Vec::new());
    for step in 0..steps {
        rows.extend(
            links.iter().zip(&states).filter(|link| *link.1).map(|(&[a, b], _)| (step, a, b)),
        );
        let next = |link: usize| match (random.gen_bool(planted[0]), random.gen_bool(planted[1])) {
            (true, false) => states[link],
            (true, true) => states[*neighbours[link].choose(&mut random).unwrap()],
            (false, _) => random.gen_bool(planted[2]),
        };
        states = (0..links.len()).map(next).collect();
    }
    let network = Network::from_rows(rows).with_empty_steps();
    let mut walk = walk(&network, "cdarn", network.step_count());
    walk.advance_to(network.step_count()).unwrap();
    for (fitted, planted) in walk.model().fitted().into_iter().zip(planted) {
        assert!((fitted - planted).abs() < 0.015, "{fitted} is not {planted}");
    }
}

#[test]
fn multiscale_beats_sd() {
    let network = synthetic::network(60, 2400, 2);
    let window = network.step_count() / 2;
    let total = |model| {
        let mut walk = walk(&network, model, window);
        let score = |target| walk.advance_to(target).map(|()| walk.average_precision()).unwrap();
        (window..network.step_count()).step_by(3).map(score).sum::<f64>()
    };
    assert!(
        ["multiscale", "multiscale:learner=both"]
            .into_iter()
            .all(|model| total(model) > total("sd"))
    );
}

#[test]
fn multiscale_is_calibrated_on_a_stationary_network() {
    let network = synthetic::flickering(12, 2400, 2).with_empty_steps();
    let mut walk = walk(&network, "multiscale", 1200);
    // Per gap, for unlikely and likely links: the expected and the real contacts.
    let mut totals = [[[0.0; 2]; 2]; 2];
    for target in 1200..2380 {
        walk.advance_to(target).unwrap();
        for (totals, gap) in totals.iter_mut().zip([1, 11]) {
            for (&chance, link) in walk.tendencies(gap).iter().zip(0..) {
                let total = &mut totals[usize::from(chance > 0.2)];
                *total = [
                    total[0] + chance,
                    total[1] + f64::from(network.snapshot(target + gap - 1).contains(&link)),
                ];
            }
        }
    }
    for [expected, real] in totals.into_iter().flatten() {
        assert!((expected / real - 1.0).abs() < 0.1, "{totals:?}");
    }
}

#[test]
fn the_search_goes_to_a_thousandth_and_on_until_it_fails() {
    let search = AlphaSearch { targets: None, patience: 5 };
    let grid: Vec<f64> = AlphaSearch::grid().collect();
    assert_eq!((grid.len(), grid[0], grid[49]), (50, 10.0, 1e-4));
    for (peak, tried) in [(10, 41), (42, 48), (49, 50)] {
        let mut calls = 0;
        let best = search.run(|alpha| {
            calls += 1;
            Ok::<_, ()>(-(alpha / grid[peak]).ln().abs())
        });
        assert_eq!((best, calls), (Ok(grid[peak]), tried));
    }
}

#[test]
fn specs_are_canonical_and_their_errors_name_the_way_out() {
    let spec = |text: &str| {
        text.parse::<ModelSpec>().map(|spec| spec.to_string()).map_err(|error| error.0)
    };
    assert_eq!(spec("SD: tau=5e-1"), spec("sd"));
    for (text, hint) in [
        ("sdd", "sd, scd"),
        ("sd:t=1", "tau, memory"),
        ("sd:tau=nan", "from 0 to"),
        ("sd:tau", "parameter=value"),
    ] {
        assert!(spec(text).unwrap_err().contains(hint), "{text}");
    }
    for entry in linkcast_models::registry::MODELS {
        let canonical = spec(entry.name).unwrap();
        assert_eq!(spec(&canonical), Ok(canonical), "a default is not spelled canonically");
    }
}

#[test]
fn sparse_data_is_searched_on_more_targets() {
    let counts =
        [0.0, 1.4, 40.0, 1e6].map(|contacts| AlphaSearch::default().target_count(contacts));
    assert_eq!(counts, [1000, 1000, 75, 25]);
    assert_eq!(AlphaSearch { targets: Some(7), ..AlphaSearch::default() }.target_count(1.4), 7);
}
