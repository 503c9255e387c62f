use std::sync::OnceLock;

use linkcast_io::CatalogEntry;
use linkcast_network::{Network, Protocol};

/// A data set, binned and ready for tasks.
#[derive(Debug)]
pub struct Data {
    /// Its name in tables.
    pub name: String,
    /// Its contacts.
    pub network: Network,
    pub(crate) entry: Option<CatalogEntry>,
    past_only: OnceLock<Network>,
    digest: OnceLock<String>,
}

impl Data {
    /// Names a network.
    pub fn new(name: impl Into<String>, network: Network) -> Self {
        Self {
            name: name.into(),
            network,
            entry: None,
            past_only: OnceLock::new(),
            digest: OnceLock::new(),
        }
    }

    /// The network as a protocol presents it.
    pub fn under(&self, protocol: Protocol) -> &Network {
        match protocol {
            Protocol::Paper => &self.network,
            Protocol::PastOnly => self.past_only.get_or_init(|| self.network.past_only()),
        }
    }

    /// The digest of its contacts.
    pub fn digest(&self) -> &str {
        self.digest.get_or_init(|| linkcast_io::digest(&self.network))
    }
}
