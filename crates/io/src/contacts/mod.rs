//! From a file to a network: lines, fields, layout, rows, bins.

mod binning;
mod columns;
mod datetime;
mod events;
mod fields;
mod filter;
mod header;
mod ids;
mod inference;
mod layout;
mod lines;
mod months;
mod notes;
pub(crate) mod number;
mod offsets;
mod options;
pub(crate) mod parquet;
mod pitfalls;
mod preamble;
mod recording;
mod rows;
mod sample;
mod time;
mod unit;

pub use binning::{Binning, Loaded};
pub use months::Months;
pub use options::{DateOrder, DecimalMark, ReadOptions};
pub use recording::{Recording, RowCounts, Score};
pub use time::{format_time, parse_time};

/// What went wrong and the way out; the caller adds the place.
type Reason<T> = Result<T, String>;
