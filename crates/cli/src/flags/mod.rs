//! Groups of flags that several commands share, and the ready objects they become.

mod input;
mod settings;
mod specs;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use linkcast_engine::{Cache, Contender, Settings};
use linkcast_spec::{LoadPython, Resources};
use linkcast_suite::Workspace;
use serde::de::{DeserializeOwned, IntoDeserializer};

pub use input::Input;
pub use settings::{ProtocolFlags, Rollouts, Targets};
pub use specs::{Changes, Drawing};

#[derive(Args)]
#[command(next_help_heading = "General")]
pub struct General {
    /// Print results as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Threads to use; results do not depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// The seed of all randomness [default: 0]
    #[arg(long, global = true, value_name = "N")]
    pub seed: Option<u32>,
    /// The folder of cached results, for commands that run specs
    #[arg(long, global = true, value_name = "DIR")]
    pub cache: Option<PathBuf>,
    #[arg(skip)]
    pub python: Option<LoadPython>,
}

impl General {
    pub fn workspace(&self) -> Result<Workspace> {
        let mut workspace = Workspace::find()?;
        workspace.resources.python = self.python;
        Ok(workspace)
    }

    pub fn contender(&self, typed: &str) -> Result<Contender> {
        linkcast_spec::contender(typed, &Resources { python: self.python, ..Resources::default() })
    }

    pub fn cache(&self, workspace: &Workspace) -> Cache {
        Cache(self.cache.clone().unwrap_or_else(|| workspace.cache.clone()))
    }

    /// The settings that these groups of flags give, with the seed.
    pub fn settings(&self, groups: &[Settings]) -> Settings {
        let mut settings = Settings { seed: self.seed.map(u64::from), ..Settings::default() };
        groups.iter().for_each(|group| settings.overlay(group));
        settings
    }
}

/// Takes one of these words, as the value that a spec means by it.
pub fn word<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    words: &'static [&'static str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(words).try_map(|word| {
        T::deserialize(word.into_deserializer()).map_err(|error: serde::de::value::Error| error)
    })
}
