//! The report: what a folder of results holds, and how it is shown.

mod contents;
mod pages;
mod part;

pub use contents::{Credit, Fact, Item, Report, Section};
pub use pages::pages;
pub use part::Part;
