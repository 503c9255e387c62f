//! Judges claims from result tables.

mod check;
mod spearman;
mod tables;
mod verdict;

pub use tables::{RULES, every_check, grid, summary, weakest_checks};
pub use verdict::judge;
