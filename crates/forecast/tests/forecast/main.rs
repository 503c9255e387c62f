//! The calendar, pair probabilities and trajectories on networks whose future is known.

mod by_clock;
mod steps;
