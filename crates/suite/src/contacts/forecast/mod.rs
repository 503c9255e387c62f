//! Prediction past the end of the data, from the past alone.

mod by_clock;
mod by_step;
mod doubts;
mod notes;
mod options;
mod result;
mod schedule;
mod trials;

use anyhow::Result;
use linkcast_engine::Watch;

use super::Contacts;
use options::Way;
pub use options::{Counts, ForecastOptions, Horizon};
pub use result::Forecast;

impl Contacts {
    /// Forecasts past the last step.
    pub fn forecast(&self, options: &ForecastOptions, watch: &dyn Watch) -> Result<Forecast> {
        match options.way()? {
            Way::NextStep => by_step::forecast(self, None, options, watch),
            Way::ByStep(strategy) => by_step::forecast(self, Some(strategy), options, watch),
            Way::ByClock(length) => by_clock::forecast(self, length, options, watch),
        }
    }
}
