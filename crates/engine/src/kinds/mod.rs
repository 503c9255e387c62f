//! One module per kind of experiment, and the list of them.

mod describe;
mod ego;
mod long_term;
mod memory;
mod short_term;

pub use long_term::{LONG_TERM, REAL};
pub use memory::MEMORY;
pub use short_term::SHORT_TERM;

use crate::Kind;

/// Every kind of experiment. The first is the default.
pub static KINDS: &[&Kind] = &[&SHORT_TERM, &LONG_TERM, &MEMORY, &describe::DESCRIBE, &ego::EGO];
