//! From a file to a network: text or typed columns, their layout, rows, bins.

mod binning;
mod columns;
mod datetime;
mod events;
mod fields;
mod filter;
mod frame;
mod groups;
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

mod pitfalls;
mod preamble;
mod reading;
mod recording;
mod rows;
mod sample;
mod text;
mod time;
mod timing;
mod unit;
mod value;

pub use binning::{Binning, Loaded};
pub use months::Months;
pub use options::{DateOrder, DecimalMark, ReadOptions};
pub use recording::{Groups, Recording, RowCounts, Score};
pub use time::{format_time, parse_time};

/// What went wrong and the way out; the caller adds the place.
type Reason<T> = Result<T, String>;
