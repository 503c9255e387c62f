//! The edge where TOML, `--set`, flags and keywords become typed experiments.
//!
//! Everything is checked here, before any data is read, and a mistake is reported with its line. A
//! setting that would have no effect is one such mistake.
//!
//! ```
//! use linkcast_spec::{Plan, Resources, SpecSource};
//!
//! let spec = SpecSource::text("example", r#"
//!     datasets = [{ name = "toy", synthetic = { people = 24, steps = 600 } }]
//!     experiments.decay.models = [{ name = "sd", tau = [0.1, 1] }]
//! "#);
//! let plan = Plan::new(&[spec], &["window=0.25,0.5".parse()?], &Resources::default())?;
//! assert_eq!((plan.experiments[0].cases.len(), plan.experiments[0].contenders().len()), (2, 2));
//! # Ok::<(), anyhow::Error>(())
//! ```

mod claim;
mod datasets;
mod document;
mod draft;
mod items;
mod kind;
mod model_source;
mod models;
mod only;
mod origin;
mod overrides;
mod plan;
mod references;
mod resources;
mod schema;
mod source;
mod sweep;
mod values;

pub use claim::{Aside, CLAIM_TABLES, Check, Claim, Test};
pub use document::schema;
pub use draft::{Draft, settings_of};
pub use items::{Content, PlannedItem, Section};
pub use model_source::contender;
pub use only::{is_picked, refuse_unmatched};
pub use origin::parse_keywords;
pub use overrides::Override;
pub use plan::Plan;
pub use resources::{LoadPython, Resources};
pub use source::{BUILT_IN, SpecSource};
pub use sweep::MAX_TASKS;
pub use values::values_of;
