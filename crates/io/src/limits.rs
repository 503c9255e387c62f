//! What the reader refuses. Each limit is well above real use: the largest public co-presence file
//! has 19 million rows.

/// Rows in a file.
pub const ROWS: usize = 200_000_000;
/// Bytes in a line.
pub const LINE_BYTES: usize = 1 << 20;
/// Contacts after intervals are expanded into bins.
pub const EXPANDED_CONTACTS: u64 = 200_000_000;
/// Steps when empty ones are kept.
pub const STEPS_WITH_EMPTY: i64 = 5_000_000;
/// Bytes after decompression.
pub const UNPACKED_BYTES: u64 = 8 << 30;
/// The magnitude of a time, in units of its last decimal.
pub const TICKS: i64 = 4_000_000_000_000_000_000;
