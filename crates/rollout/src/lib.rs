//! Long-term prediction: turning a model's tendencies into contacts over a horizon, and judging
//! those contacts by recall, by their aggregate, and by how far an epidemic spreads on them.
//!
//! A [`Schedule`] says how many contacts each step has, and a [`Strategy`] says which.
//!
//! ```
//! use linkcast_models::{ModelSpec, Walk};
//! use linkcast_network::synthetic;
//! use linkcast_rollout::{Accuracy, REPEATED, Schedule};
//!
//! let network = synthetic::network(24, 400, 1);
//! let mut walk = Walk::new(&network, "sd".parse::<ModelSpec>()?.build(100, 0)?, 100);
//! walk.advance_to(100)?;
//! let schedule = Schedule::with_true_counts(&network, 100, 20);
//! let predicted = REPEATED.predict(&mut walk, &schedule, 7, 1);
//! let real = network.snapshots().slice(100..120);
//! assert_eq!(predicted[0].contact_count(), real.contact_count());
//! assert!(Accuracy::of(&predicted, &real, network.link_count(), &[1, 20]).recall > 0.0);
//! # Ok::<(), linkcast_models::Error>(())
//! ```

mod accuracy;
mod pool;
mod ranking;
mod schedule;
mod spreading;
mod strategies;
mod strategy;

pub use accuracy::{Accuracy, AtGap};
pub use ranking::Ranking;
pub use schedule::Schedule;
pub use spreading::{CURVE_POINTS, Epidemic};
pub use strategies::{REPEATED, SAMPLED, STRATEGIES};
pub use strategy::{ModelUse, Strategy};
