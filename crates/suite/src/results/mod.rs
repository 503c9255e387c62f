//! From an outcome to a results folder, and back.

mod folder;
mod legend;
mod outline;
mod publication;
mod verify;

pub use folder::redraw;
pub(crate) use outline::Outline;
pub use publication::{Publication, Results};
pub use verify::TOLERANCE;
