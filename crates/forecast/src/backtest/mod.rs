//! Forecasts from earlier moments, set beside what really followed and beside repeating the past.

mod cuts;
mod scores;
pub(crate) mod summary;
mod trial;

pub use cuts::cuts;
pub use scores::{Reliability, Scores};
pub use summary::{CLASSES, Summary};
pub use trial::{Attempt, Ensemble, Setup, Trial};
