//! Public data sets, pinned by a digest of their contacts.

use std::path::PathBuf;

use linkcast_network::Network;
use serde::Deserialize;

use crate::{
    Downloader, Error, Loaded, ReadOptions, Recording, Result, Source, Transfer, write_atomically,
};

/// The content of `datasets.toml`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Catalog {
    /// Folders that may hold copies, relative to the working folder.
    #[serde(default)]
    pub mirrors: Vec<PathBuf>,
    /// Addresses that have the published files under the same names, for when the publisher is down.
    #[serde(default)]
    pub also_at: Vec<String>,
    /// The data sets, in the order of tables and figures.
    pub datasets: Vec<CatalogEntry>,
}

/// One public data set.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CatalogEntry {
    /// Its name in specs.
    pub name: String,
    /// Where it is published.
    pub url: String,
    /// The file to take, if the download is an archive.
    pub member: Option<String>,
    /// Other names that a local copy may have.
    #[serde(default)]
    pub also_named: Vec<String>,
    /// Its layout, as for `--columns`.
    pub columns: String,
    /// The [`digest`] of its contacts.
    pub digest: String,
    /// The time of its first contact, where copies may count from different origins. They are moved to it.
    pub first_time: Option<i64>,
    /// The kind of contact.
    pub contact: String,
    /// Where it was recorded.
    pub place: String,
    /// The local hour of the day at its time 0.
    #[serde(default)]
    pub hour_at_zero: f64,
    /// Its licence.
    pub licence: String,
    /// Whom to credit.
    pub citation: String,
}

/// Where data sets are looked for.
#[derive(Clone, Debug)]
pub struct Locations {
    /// Looked in first; downloads are kept here.
    pub data: PathBuf,
    /// Looked in next.
    pub mirrors: Vec<PathBuf>,
    /// Tried after a data set's own address, with its file's name appended.
    pub also_at: Vec<String>,
    /// The last resort; `None` to stay offline.
    pub downloader: Option<Downloader>,
}

/// A copy of a public data set that has the right contacts.
pub struct Verified {
    /// Its rows.
    pub recording: Recording,
    /// The network that was built to check them.
    pub unbinned: Loaded,
}

impl Catalog {
    /// The data set of this name, in any case.
    pub fn find(&self, name: &str) -> Option<&CatalogEntry> {
        self.datasets.iter().find(|entry| entry.name.eq_ignore_ascii_case(name))
    }
}

impl CatalogEntry {
    /// The name of the published file.
    pub fn file_name(&self) -> &str {
        self.url.rsplit('/').next().unwrap_or(&self.url)
    }

    /// Reads the first local copy with the right contacts, or else downloads one.
    pub fn obtain(&self, locations: &Locations, progress: &dyn Fn(Transfer)) -> Result<Verified> {
        let names = self.also_named.iter().chain(&self.member).map(String::as_str);
        let names: Vec<_> = [self.file_name()].into_iter().chain(names).collect();
        let folders = [&locations.data].into_iter().chain(&locations.mirrors);
        let copies = folders.flat_map(|folder| names.iter().map(|name| folder.join(name)));
        let mut failures = Vec::new();
        for path in copies.filter(|path| path.is_file()) {
            match self.verified(&Source::Path(path)) {
                Ok(verified) => return Ok(verified),
                Err(error) => failures.push(error.0),
            }
        }
        let target = locations.data.join(self.file_name());
        let download = |downloader: Downloader, url: &str| {
            let bytes: std::sync::Arc<[u8]> = downloader.fetch(url, progress)?.into();
            let verified = self
                .verified(&Source::Bytes { name: "the download".into(), bytes: bytes.clone() })?;
            // A wrong file that is already there may be somebody's own, so it stays.
            if !target.exists() {
                write_atomically(&target, |out| out.write_all(&bytes))?;
            }
            Ok(verified)
        };
        let others = locations
            .also_at
            .iter()
            .map(|base| format!("{}/{}", base.trim_end_matches('/'), self.file_name()));
        for url in [self.url.clone()].into_iter().chain(others) {
            match locations.downloader.map_or_else(
                || Err(Error("downloads are off".into())),
                |downloader| download(downloader, &url),
            ) {
                Ok(verified) => return Ok(verified),
                Err(error) => failures.push(error.0),
            }
        }
        failures.dedup();
        let Self { name, url, .. } = self;
        Err(Error(format!(
            "{name}: {}\n  get {url}\n  and put it at {}",
            failures.join("; "),
            target.display()
        )))
    }

    fn verified(&self, source: &Source) -> Result<Verified> {
        let (columns, member) = (Some(self.columns.clone()), self.member.clone());
        let mut recording =
            Recording::read(source, &ReadOptions { columns, member, ..ReadOptions::default() })?;
        if let Some(shift) =
            self.first_time.zip(recording.contacts.first()).map(|(time, first)| time - first.time)
        {
            recording.contacts.iter_mut().for_each(|contact| contact.time += shift);
        }
        let unbinned = recording.network(&Default::default())?;
        let found = digest(&unbinned.network);
        if found != self.digest {
            let cause = format!(
                "holds other contacts than {} (digest {found}, not {})",
                self.name, self.digest
            );
            return Err(Error::at(source, cause));
        }
        Ok(Verified { recording, unbinned })
    }
}

/// A digest of a network's ids, times and contacts. Row order, pair orientation, repeats and the
/// file's format do not change it.
pub fn digest(network: &Network) -> String {
    let mut hasher = blake3::Hasher::new();
    let mut bytes = Vec::new();
    let sizes = [network.node_count(), network.link_count(), network.step_count()];
    bytes.extend(sizes.into_iter().flat_map(|size| (size as u64).to_le_bytes()));
    bytes.extend(network.clock().decimals.to_le_bytes());
    for name in network.names() {
        bytes.extend((name.len() as u64).to_le_bytes());
        bytes.extend(name.as_bytes());
    }
    bytes.extend(network.links().as_flattened().iter().flat_map(|node| node.to_le_bytes()));
    for (time, snapshot) in network.times().iter().zip(network.snapshots().iter()) {
        bytes.extend(time.to_le_bytes());
        bytes.extend((snapshot.len() as u32).to_le_bytes());
        bytes.extend(snapshot.iter().flat_map(|link| link.to_le_bytes()));
        if bytes.len() > 1 << 16 {
            hasher.update(&bytes);
            bytes.clear();
        }
    }
    hasher.update(&bytes).finalize().to_hex()[..32].into()
}
