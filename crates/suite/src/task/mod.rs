//! The units of work. Whatever decides a task's result lives here or in the computing crates,
//! because the cache key holds a fingerprint of exactly that code.

mod long;
mod short;

use anyhow::Result;
use linkcast_memory::Memory;
use linkcast_models::{ModelSpec, Walk};
use linkcast_network::{LinkId, Network, Protocol, random};
use serde::{Deserialize, Serialize};

pub use long::{Epidemics, Long, Rollouts, Spreading, Trajectories};
pub use short::{Scores, Short};

use crate::Data;

/// Called after each target or start; an error stops the task.
pub type Tick<'a> = &'a dyn Fn() -> Result<()>;

/// What to compute on one data set.
#[derive(Clone, Debug, Serialize)]
pub enum Work {
    Clustering,
    Ego,
    Memory { max_lag: usize, shuffle_seed: Option<u64> },
    Jaccard { lags: Vec<usize> },
    Short(Block, Short),
    Long(Block, Long),
}

/// A model and the steps at which it is fitted, from a cold start.
#[derive(Clone, Debug, Serialize)]
pub struct Block {
    #[serde(serialize_with = "as_text")]
    pub model: ModelSpec,
    pub protocol: Protocol,
    pub window: usize,
    pub seed: u64,
    pub steps: Vec<usize>,
}

fn as_text<S: serde::Serializer>(model: &ModelSpec, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(model)
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Output {
    /// Mean local clustering and transitivity.
    Clustering([f64; 2]),
    /// A link's triangles, and its other neighbours at either end.
    Ego([usize; 3]),
    Memory(Vec<Memory>),
    Jaccard(Vec<f64>),
    Short(Scores),
    Long(Box<Rollouts>),
}

impl Block {
    fn walk<'a>(&self, data: &'a Data) -> Result<Walk<'a>> {
        Ok(Walk::new(
            data.under(self.protocol),
            self.model.build(self.window, self.seed)?,
            self.window,
        ))
    }
}

impl Work {
    /// The cache key: of the code, the data and everything asked.
    pub fn key(&self, data: &Data) -> String {
        let (clock, network) = (data.network.clock(), &data.network);
        let context = (
            env!("LINKCAST_CODE"),
            data.digest(),
            clock.day(),
            clock.bin,
            network.keeps_empty_steps(),
        );
        let text = serde_json::to_vec(&(context, self)).expect("work has no maps");
        blake3::hash(&text).to_hex()[..32].into()
    }

    pub fn block(&self) -> Option<&Block> {
        match self {
            Self::Short(block, _) | Self::Long(block, _) => Some(block),
            _ => None,
        }
    }

    pub fn run(&self, data: &Data, tick: Tick<'_>) -> Result<Output> {
        let network = &data.network;
        Ok(match self {
            Self::Clustering => {
                let clustering = network.aggregate().clustering();
                Output::Clustering([clustering.mean_local, clustering.transitivity])
            }
            Self::Ego => Output::Ego(small_ego(network)),
            Self::Memory { max_lag, shuffle_seed } => {
                let shuffled =
                    shuffle_seed.map(|seed| network.shuffled(&mut random::generator(seed, 0)));
                Output::Memory(linkcast_memory::curve(
                    shuffled.as_ref().unwrap_or(network),
                    *max_lag,
                ))
            }
            Self::Jaccard { lags } => Output::Jaccard(
                lags.iter().map(|&lag| linkcast_memory::jaccard_at(network, lag)).collect(),
            ),
            Self::Short(block, short) => {
                Output::Short(short.run(block.walk(data)?, &block.steps, tick)?)
            }
            Self::Long(block, long) => Output::Long(
                long.run(block.walk(data)?, data.under(block.protocol), block, tick)?.into(),
            ),
        })
    }
}

/// The ego network that is nearest to a legible size.
fn small_ego(network: &Network) -> [usize; 3] {
    const LEGIBLE: usize = 3;
    let graph = network.aggregate();
    let sizes = (0..graph.link_count() as LinkId).map(|link| {
        let triangles = graph.ego(link).triangles.len();
        let [left, right] = graph.ends(link).map(|node| graph.incident(node).len() - 1 - triangles);
        [triangles, left, right]
    });
    sizes
        .min_by_key(|sizes| sizes.iter().map(|size| size.abs_diff(LEGIBLE).pow(2)).sum::<usize>())
        .unwrap_or_default()
}
