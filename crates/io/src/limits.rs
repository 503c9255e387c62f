//! What is refused. Each limit is within reach of 4 GB of memory, and well above real use: the
//! largest public co-presence file has 19 million rows.

/// Rows in a file, and contacts in a forecast.
pub const CONTACTS: usize = 50_000_000;
/// Bytes in a line.
pub const LINE_BYTES: usize = 1 << 20;
/// Contacts after intervals are expanded into bins. Each may be a step of its own.
pub const EXPANDED_CONTACTS: u64 = 30_000_000;
/// Steps when empty ones are kept.
pub const STEPS_WITH_EMPTY: i64 = 5_000_000;
/// Steps in a forecast.
pub const FORECAST_STEPS: usize = 1_000_000;
/// Groups of people.
pub const GROUPS: usize = 100;
/// Bytes after decompression.
pub const UNPACKED_BYTES: u64 = 8 << 30;
/// The magnitude of a time, in units of its last decimal.
pub const TICKS: i64 = 4_000_000_000_000_000_000;
