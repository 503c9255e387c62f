//! Each pair's odds of meeting in a stretch of time.

mod communities;
mod features;
mod learning;
mod profiles;
mod regression;

pub use learning::{PairModel, starting_weights};
pub use profiles::Profiles;
