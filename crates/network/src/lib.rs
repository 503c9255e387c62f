//! Temporal contact networks: a sequence of snapshots over one set of undirected links.
//!
//! Nodes and links are numbered canonically, so nothing computed from a [`Network`] can depend on
//! the order of the rows it was built from. This crate does no I/O.
//!
//! ```
//! use linkcast_network::Network;
//!
//! let network = Network::from_rows([(40, "a", "b"), (0, "b", "a"), (20, "b", "c")]);
//! assert_eq!((network.node_count(), network.link_count(), network.step_count()), (3, 2, 3));
//! assert_eq!(network.snapshot(0), network.snapshot(2));
//! ```

mod clock;
mod graph;
mod network;
mod protocol;
pub mod random;
mod snapshots;
pub mod synthetic;
mod zones;

pub use clock::{Clock, Notation, commonest_gap};
pub use graph::{Clustering, Ego, Graph};
pub use network::{Contact, Network};
pub use protocol::{Protocol, evenly_spaced};
pub use snapshots::Snapshots;
pub use zones::{Zone, Zones};

/// The number of a node, from 0.
pub type NodeId = u32;
/// The number of a link, from 0.
pub type LinkId = u32;
