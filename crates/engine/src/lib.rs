//! Runs experiments: typed settings → tasks → the cache → result tables.
//!
//! An [`Experiment`] is a list of [`Case`]s, each a data set with one choice of settings and the
//! models that are compared on it. Its [`Kind`] reads the settings that it has, queues tasks, and
//! turns their outputs into rows. A task is one model on a fixed run of steps, begun cold, so
//! results are the same bytes however tasks are spread over threads, reruns or machines.
//!
//! ```
//! use linkcast_engine::{Case, Contender, Dataset, Experiment, Quiet, Settings, Study, Synthetic, kinds};
//!
//! let dataset = Dataset::synthetic("toy", Synthetic { people: 24, steps: 600, seed: 0 });
//! let models = [Contender::built_in("sd")?, Contender::built_in("scd")?];
//! let settings = Settings { targets: Some(50), ..Settings::default() };
//! let case = Case::new(&kinds::SHORT_TERM, dataset.into(), &settings, &[], models.into())?;
//! let experiment = Experiment::new("next", vec![case]);
//! let outcome = Study::load(vec![experiment], None, &Quiet).run(None, &|_| true, &Quiet)?;
//! assert_eq!(outcome.table("next")?.frame.height(), 2);
//! # Ok::<(), anyhow::Error>(())
//! ```

mod cache;
mod data;
mod dataset;
mod description;
mod evaluation;
mod experiment;
mod fit;
mod kind;
pub mod kinds;
pub mod measures;
mod outcome;
mod predictions;
mod predictor;
mod queue;
mod search;
mod settings;
mod study;
mod task;
mod watch;

pub use cache::{Cache, Usage};
pub use data::{Data, spoken};
pub use dataset::Dataset;
pub use description::{Description, Origin, Synthetic};
pub use evaluation::{Sampling, Viewpoint};
pub use experiment::{Case, Experiment};
pub use fit::fitted_at;
pub use kind::{Kind, Layout, Models, UsualFigure};
pub use outcome::Outcome;
pub use predictions::Predictions;
pub use predictor::{Contender, OutsideModel, Predictor, Setup};
pub use settings::{Reader, Settings, Spread};
pub use study::{ListedTask, Study};
pub use task::Stage;
pub use watch::{Cancelled, Quiet, Watch};
