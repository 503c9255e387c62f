//! The operations that users call: running specs, and working on a researcher's own contacts.
//!
//! The command line and the Python package both call these. Specs become results through a
//! [`Run`]: plan → tasks → frames → claims, figures and the report, in a results folder.
//!
//! ```
//! use linkcast_engine::Quiet;
//! use linkcast_spec::SpecSource;
//! use linkcast_suite::{Request, Run, Workspace};
//!
//! let spec = SpecSource::text("example", r#"
//!     datasets = [{ name = "toy", synthetic = { people = 24, steps = 600 } }]
//!     experiments.decay.models = [{ name = "sd", tau = [0.1, 1] }]
//! "#);
//! let request = Request { specs: vec![spec], ..Request::default() };
//! let results = Run::prepare(&request, &Workspace::find()?, &Quiet)?.finish(None, &Quiet)?;
//! assert_eq!(results.outcome.table("decay")?.frame.height(), 2);
//! # Ok::<(), anyhow::Error>(())
//! ```

mod claims;
pub mod contacts;
mod findings;
mod glossary;
mod results;
mod run;
mod workspace;

pub use glossary::all_measures;
pub use results::{Comparison, Publication, Results, TOLERANCE, compare, redraw};
pub use run::{Request, Run};
pub use workspace::Workspace;
