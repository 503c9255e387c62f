//! From specs to results: spec → plan → tasks → cache → tidy tables → claims, figures and report.
//!
//! A task is one data set, one model setting and one fixed block of steps, begun cold, so results
//! are the same bytes however tasks are spread over threads, reruns or machines. The commands for
//! a researcher's own file, in [`own`], run through the same code as a spec.
//!
//! ```
//! use linkcast_suite::{Plan, Quiet, SpecSource, Study, Workspace};
//!
//! let spec = SpecSource::text("example", r#"
//!     datasets = [{ name = "toy", synthetic = { people = 24, steps = 600 } }]
//!     experiments.decay.models = [{ name = "sd", tau = [0.1, 1] }]
//! "#);
//! let workspace = Workspace::find()?;
//! let plan = Plan::new(&[spec], &[], &workspace.catalog)?;
//! let outcome = Study::load(plan, &workspace.locations, &Quiet).run(None, &Quiet)?;
//! assert_eq!(outcome.table("decay")?.rows().len(), 2);
//! # Ok::<(), anyhow::Error>(())
//! ```

mod bootstrap;
mod cache;
mod claims;
mod data;
mod executor;
mod loading;
pub mod own;
mod plan;
mod publish;
mod results;
mod spearman;
mod spec;
mod study;
mod task;
mod verify;
mod watch;
mod workspace;

pub use bootstrap::{Blocks, Estimate};
pub use cache::Cache;
pub use data::Data;
pub use plan::{MAX_TASKS, Plan};
pub use spec::{Override, SpecSource, schema};
pub use study::{Outcome, Study};
pub use verify::{TOLERANCE, differences};
pub use watch::{Cancelled, Quiet, Watch};
pub use workspace::Workspace;
