//! The future by the clock: when people will meet, who, and for how long.
//!
//! A [`Calendar`] says which past days a future one may resemble. A pair model gives each pair of
//! known people its odds of meeting. A trajectory takes the contacts of a past day, with their real
//! times and durations, and hands them to pairs drawn with those odds.
//!
//! ```
//! use linkcast_forecast::{Forecaster, Past};
//! use linkcast_network::{Zones, synthetic};
//!
//! let (network, zones) = (synthetic::network(30, 3000, 1), Zones::default());
//! let past = Past::whole(&network, &zones);
//! let forecaster = Forecaster::new(past, past.latest() + 86_400);
//! assert!(forecaster.pairs(None, 5)[0].probability > 0.5);
//! assert!(!forecaster.trajectories(1, 0)[0].is_empty());
//! ```

pub mod backtest;
mod calendar;
mod days;
mod diary;
mod forecaster;
mod opening;
mod pairs;
mod past;
mod rhythm;
mod steps;
mod trajectory;

pub use calendar::Calendar;
pub use forecaster::{Forecaster, PairForecast};
pub use opening::probabilities_after_a_pause;
pub use pairs::starting_weights;
pub use past::{Episode, Past, episodes_of};
pub use rhythm::Rhythm;
pub use steps::ExpectedSteps;
