//! How much a temporal network remembers: autocorrelation, Jaccard similarity and burstiness.
//!
//! The lag curves work on runs of consecutive contacts, so all lags together cost little more
//! than one. Definitions follow Zou, Ceria and Wang, *Applied Network Science* (2023).
//!
//! ```
//! use linkcast_network::Network;
//!
//! let network = Network::from_rows([(0, "a", "b"), (1, "b", "c"), (2, "a", "b"), (3, "b", "c")]);
//! let curve = linkcast_memory::curve(&network, 2);
//! assert_eq!((curve[0].jaccard, curve[1].jaccard), (0.0, 1.0));
//! assert_eq!(curve[1].autocorrelation, 1.0);
//! ```

mod inter_event;
mod lags;

pub use inter_event::{DensityBin, GROUPS, Histogram, InterEventTimes};
pub use lags::{Memory, curve, jaccard_at};
