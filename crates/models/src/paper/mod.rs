//! The models that the paper proposes or compares with.

pub mod cdarn;
pub mod common_neighbours;
pub mod lasso;
pub mod markov;
pub mod scd;
pub mod sd;
