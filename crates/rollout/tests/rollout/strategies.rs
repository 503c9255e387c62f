use linkcast_models::{Model, ModelSpec, Step, Walk};
use linkcast_network::{Graph, Network, Snapshots, random, synthetic};
use linkcast_rollout::{Accuracy, Ranking, STRATEGIES, Schedule};
use proptest::prelude::*;

use crate::seeded;

fn fitted<'a>(network: &'a Network, model: &str, window: usize, start: usize) -> Walk<'a> {
    let mut walk =
        Walk::new(network, model.parse::<ModelSpec>().unwrap().build(window, 0).unwrap(), window);
    walk.advance_to(start).unwrap();
    walk
}

fn named(strategy: &str) -> linkcast_rollout::Strategy {
    strategy.parse().unwrap()
}

fn sorted(links: &[u32]) -> Vec<u32> {
    links.iter().copied().collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

/// The best links by a full sort.
fn top(scores: &[f64], count: usize, seed: u64) -> Vec<u32> {
    let mut links: Vec<u32> = (0..scores.len() as u32).collect();
    links.sort_by_key(|&link| random::derive(seed, link.into()));
    links.sort_by(|&a, &b| scores[b as usize].partial_cmp(&scores[a as usize]).unwrap());
    links.truncate(count);
    links
}

fn schedule(counts: &[usize]) -> Schedule {
    (1000..).zip(counts.iter().copied()).collect()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_ranking_matches_a_full_sort_however_it_is_reused(seed: u64, rounds in prop::collection::vec((prop::collection::vec(-3..4, 150), 0..160_usize), 1..6)) {
        let mut ranking = Ranking::new(seed);
        for (scores, count) in rounds {
            let scores: Vec<f64> = scores.into_iter().zip(0..).map(|(score, at)| f64::from(score) * if at % 2 == 0 { 1.0 } else { -1.0 }).collect();
            prop_assert_eq!(ranking.top(&scores, count / 3), top(&scores, count / 3, seed));
            prop_assert_eq!(ranking.top(&scores, count), top(&scores, count, seed));
        }
    }

    #[test]
    fn recursion_equals_starting_over_on_the_extended_past(seed: u64, window in 2..20_usize, model in prop::sample::select(vec!["sd", "sd:tau=0", "cn", "cn-agg", "recent"])) {
        let network = synthetic::flickering(9, 100, seed);
        let (start, plan) = (25, Schedule::with_true_counts(&network, 25, 25));
        let predicted = named("recursive").predict(&mut fitted(&network, model, window, start), &plan, seed, 1).remove(0);
        let everything: Vec<u32> = (0..network.link_count() as u32).collect();
        let mut earlier = vec![0.0; everything.len()];
        for gap in 0..predicted.len() {
            // A last step with every link keeps the candidates and their numbers the same.
            let steps = network.snapshots().iter().take(start).chain(predicted.iter().take(gap)).chain([&everything[..]]);
            let rows = steps.zip(0..).flat_map(|(links, time)| links.iter().map(move |&link| (time, link)));
            let extended = Network::from_rows(rows.map(|(time, link)| (time, network.link_names(link)[0], network.link_names(link)[1])));
            let scores = fitted(&extended, model, window, start + gap).tendencies(1).to_vec();
            // No link is picked over one that scores higher, or that ties and was ahead the step before.
            let merit = |&link: &u32| (scores[link as usize], earlier[link as usize]);
            let (picked, passed_over): (Vec<u32>, Vec<u32>) = everything.iter().partition(|link| predicted.get(gap).contains(link));
            prop_assert!(picked.iter().all(|a| passed_over.iter().all(|b| merit(a) >= merit(b))));
            earlier = scores;
        }
    }

    #[test]
    fn every_step_has_exactly_its_count(seed: u64, counts in prop::collection::vec(0..12_usize, 1..70), is_past_only: bool, model in prop::sample::select(vec!["sd", "scd", "cdarn", "last", "multiscale"])) {
        let network = synthetic::flickering(9, 60, seed);
        let network = if is_past_only { network.past_only() } else { network };
        let candidates = network.candidates(30).len();
        for way in STRATEGIES.iter().copied().filter(|way| way.follows_counts) {
            for member in way.predict(&mut fitted(&network, model, 30, 30), &schedule(&counts), seed, 3) {
                let sizes: Vec<_> = member.iter().map(|links| (links.len(), sorted(links).len())).collect();
                prop_assert_eq!(sizes, counts.iter().map(|&count| (count.min(candidates), count.min(candidates))).collect::<Vec<_>>());
                prop_assert!(member.during(0..member.len()).iter().all(|&link| (link as usize) < candidates));
            }
        }
    }

    #[test]
    fn accuracy_matches_its_definitions(seed: u64) {
        let network = synthetic::flickering(8, 60, seed);
        let (real, predicted) = (network.snapshots().slice(0..20), network.snapshots().slice(2..22));
        let accuracy = Accuracy::of(std::slice::from_ref(&predicted), &real, network.link_count(), &[7]);
        let hits = |step: usize| real.get(step).iter().filter(|link| predicted.get(step).contains(link)).count() as f64;
        let weighted = |steps: usize| {
            let count = |of: &Snapshots, link| of.during(0..steps).iter().filter(|&&own| own == link).count();
            (0..network.link_count() as u32).map(|link| count(&real, link).min(count(&predicted, link))).sum::<usize>() as f64 / real.during(0..steps).len() as f64
        };
        let mean = |of: &dyn Fn(usize) -> f64| (0..20).map(of).sum::<f64>() / 20.0;
        for (found, expected) in [
            (accuracy.recall, mean(&|step| hits(step) / real.get(step).len() as f64)),
            (accuracy.precision, mean(&|step| hits(step) / predicted.get(step).len() as f64)),
            (accuracy.count_error, mean(&|step| real.get(step).len().abs_diff(predicted.get(step).len()) as f64)),
            (accuracy.weighted_recall, weighted(20)),
            (accuracy.by_gap[0].recall.into(), hits(6) / real.get(6).len() as f64),
            (accuracy.by_gap[0].weighted_recall.into(), weighted(7)),
        ] {
            prop_assert!((found - expected).abs() < 1e-6, "{found} is not {expected}");
        }
    }
}

#[test]
fn tied_ranks_recall_half_however_the_nodes_are_named() {
    for [a, b, c, d] in [["a", "c", "e", "g"], ["g", "e", "c", "a"]] {
        let pair = |time, name: &str| (time, name.to_owned(), format!("{name}2"));
        let network = Network::from_rows([pair(0, c), pair(0, d), pair(1, a), pair(1, b)]);
        // No link has a common neighbour, so all four score 0.
        let recall = |seed| {
            let predicted = named("repeated").predict(
                &mut fitted(&network, "cn", 1, 1),
                &schedule(&[2]),
                seed,
                1,
            );
            Accuracy::of(&predicted, &network.snapshots().slice(1..2), 4, &[]).recall
        };
        let mean = (0..2000).map(recall).sum::<f64>() / 2000.0;
        assert!((mean - 0.5).abs() < 0.02, "{mean}");
    }
}

#[test]
fn allocation_is_proportional_and_replay_repeats_the_latest_steps() {
    let network = Network::from_rows((0..10).map(|step| {
        (step, "hub", ["a", "a", "a", "a", "a", "a", "b", "b", "b", "c"][step as usize])
    }));
    let predict = |way: linkcast_rollout::Strategy, steps| {
        way.predict(&mut fitted(&network, "frequency", 10, 10), &schedule(&vec![1; steps]), 0, 1)
            .remove(0)
    };
    let allocated = predict(named("allocated"), 100);
    assert_eq!(
        [0, 1, 2].map(|link| allocated.during(0..100).iter().filter(|&&own| own == link).count()),
        [60, 30, 10]
    );
    assert_eq!(predict(named("replay"), 5).during(0..5), [0, 1, 1, 1, 2]);
}

#[test]
fn sampled_members_differ_and_keep_the_real_burstiness() {
    let network = synthetic::network(60, 2400, 4);
    let plan = Schedule::with_true_counts(&network, 1500, 240);
    let ensemble = named("sampled").predict(&mut fitted(&network, "sd", 1200, 1500), &plan, 0, 8);
    assert_ne!(ensemble[0], ensemble[1]);
    let burstiness = |periods: &[Snapshots]| {
        let mut times = linkcast_memory::InterEventTimes::default();
        periods.iter().for_each(|period| times.add(period, network.link_count()));
        times.pooled().burstiness()
    };
    let (sampled, real) =
        (burstiness(&ensemble), burstiness(&[network.snapshots().slice(1500..1740)]));
    assert!((sampled - real).abs() < 0.1, "{sampled} is not {real}");
}

#[test]
fn no_strategy_sees_the_future() {
    let network = synthetic::network(30, 800, 3);
    let past = network.rows().take_while(|row| row.0 < network.times()[500]);
    let other = Network::from_rows(past.chain((0..99).map(|step| (9_000_000 + step, "a", "p07"))));
    for (way, model) in
        STRATEGIES.iter().copied().flat_map(|way| [(way, "scd"), (way, "multiscale")])
    {
        let [one, other] = [&network, &other].map(Network::past_only).map(|network| {
            way.predict(&mut fitted(&network, model, 400, 500), &schedule(&[3; 60]), 1, 2)
        });
        assert_eq!(one, other, "{way:?} with {model}");
    }
}

#[test]
fn recursive_sd_is_repeated_sd_even_when_its_scores_saturate() {
    let network = synthetic::network(30, 3600, 3);
    let plan = Schedule::with_true_counts(&network, 900, 900);
    let [repeated, recursive] = ["repeated", "recursive"].map(|strategy| {
        let predicted = named(strategy).predict(&mut fitted(&network, "sd", 900, 900), &plan, 0, 1);
        predicted[0].iter().map(sorted).collect::<Vec<_>>()
    });
    assert_eq!(repeated.iter().zip(&recursive).filter(|(one, other)| one != other).count(), 0);
}

/// A model that hides its quick way to rescore.
struct Dense(Box<dyn Model>);

impl Model for Dense {
    fn observe(&mut self, graph: &Graph, step: Step<'_>) {
        self.0.observe(graph, step);
    }

    fn fit(&mut self, graph: &Graph) -> Result<(), linkcast_models::Error> {
        self.0.fit(graph)
    }

    fn tendencies(&mut self, graph: &Graph, gap: usize, out: &mut [f64]) {
        self.0.tendencies(graph, gap, out);
    }

    fn frozen(&self) -> Box<dyn Model> {
        Box::new(Self(self.0.frozen()))
    }
}

#[test]
fn rescoring_a_pool_gives_the_rollout_that_rescoring_all_does() {
    let (network, schedule) = (synthetic::network(400, 400, 1), schedule(&[2, 1, 3].repeat(30)));
    for model in
        ["sd", "sd:tau=0.01", "sd:tau=5", "scd:tau=9", "markov", "cdarn", "lasso:alpha=0.02"]
    {
        let dense = Dense(model.parse::<ModelSpec>().unwrap().build(300, 0).unwrap());
        let mut dense = Walk::new(&network, Box::new(dense), 300);
        dense.advance_to(350).unwrap();
        let rollout = |walk: &mut Walk<'_>| named("recursive").predict(walk, &schedule, 0, 1);
        assert!(rollout(&mut fitted(&network, model, 300, 350)) == rollout(&mut dense), "{model}");
    }
}
