//! From an outcome to a results folder, and back.

mod compare;
mod folder;
mod legend;
mod outline;
mod publication;
mod samples;
mod verify;

pub use compare::{Comparison, compare};
pub use folder::redraw;
pub(crate) use outline::Outline;
pub use publication::{Publication, Results};
pub use verify::TOLERANCE;
