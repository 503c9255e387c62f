//! Intervals, views and CSV.

mod intervals;
mod storage;
mod views;
