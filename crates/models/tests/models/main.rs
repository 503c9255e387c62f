//! Every model against a naive statement of its definition, and against the future.

mod leakage;
mod learning;
mod naive;
mod precision;
mod properties;

use linkcast_models::{ModelSpec, Walk};
use linkcast_network::Network;
use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(cases) }
}

fn walk<'a>(network: &'a Network, model: &str, window: usize) -> Walk<'a> {
    Walk::new(network, model.parse::<ModelSpec>().unwrap().build(window, 0).unwrap(), window)
}
