//! Predictors of temporal contact networks, and their short-term scoring.
//!
//! A [`Model`] is handed snapshots one at a time by a [`Walk`], so it never holds the future.
//! The [`registry`] lists every model with its parameters. The paper's models are those of Zou,
//! Ceria and Wang, *Applied Network Science* (2023).
//!
//! ```
//! use linkcast_models::{ModelSpec, Walk};
//! use linkcast_network::Network;
//!
//! let network = Network::from_rows([(0, "a", "b"), (20, "b", "c"), (40, "a", "b")]);
//! let spec: ModelSpec = "sd:tau=0.5".parse()?;
//! let mut walk = Walk::new(&network, spec.build(2, 0)?, 2);
//! walk.advance_to(2)?;
//! assert_eq!(walk.tendencies(1), [(-0.5_f64).exp(), 1.0]);
//! assert_eq!(walk.average_precision(), 0.5);
//! # Ok::<(), linkcast_models::Error>(())
//! ```

mod activity;
mod baselines;
mod decay;
mod entry;
mod model;
mod multiscale;
mod paper;
mod parameter;
mod precision;
pub mod registry;
mod spec;
mod walk;

pub use entry::{Entry, FittedValue, Recipe, Workload};
pub use model::{Error, Local, Model, Step};
pub use multiscale::starting_weights;
pub use paper::lasso::search::AlphaSearch;
pub use parameter::Parameter;
pub use precision::{Area, Precisions, Ranks, Standing};
pub use spec::{ModelSpec, ParameterValue};
pub use walk::Walk;
