//! A researcher's own contacts: inspecting, measuring, analysing and forecasting them, and scoring
//! outside models on them.

mod analyze;
mod binning;
mod forecast;
mod inspect;
mod loaded;

mod score;

pub use analyze::Analysis;
pub use forecast::{Counts, Forecast, ForecastOptions, Horizon};
pub use inspect::{Gap, Inspection, StepSizes};
pub use loaded::{Contacts, Measured};
pub use score::{CANDIDATE_COLUMNS, Candidates};
