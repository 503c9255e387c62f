//! One module per strategy, and the list of them.

mod allocated;
mod ranked;
mod recursive;
mod repeated;
mod replay;
mod sampled;

use std::str::FromStr;

pub use repeated::REPEATED;
pub use sampled::SAMPLED;

use crate::Strategy;

/// Every strategy. Their order fixes their colours in figures.
pub const STRATEGIES: &[Strategy] = &[
    repeated::REPEATED,
    recursive::RECURSIVE,
    ranked::RANKED,
    allocated::ALLOCATED,
    sampled::SAMPLED,
    replay::REPLAY,
];

impl FromStr for Strategy {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        STRATEGIES.iter().copied().find(|strategy| strategy.name == name).ok_or_else(|| {
            let known: Vec<_> = STRATEGIES.iter().map(|strategy| strategy.name).collect();
            format!("there is no strategy `{name}`; the strategies are {}", known.join(", "))
        })
    }
}
