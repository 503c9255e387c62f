use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use linkcast_io::{Durability, write_with};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Watch;

/// A folder of task results, one file each. It is safe to share between runs, and to delete.
///
/// An entry starts with a checksum of its key and content, so a damaged one is never served.
#[derive(Clone, Debug)]
pub struct Cache(pub PathBuf);

/// What a cache holds.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Usage {
    /// The stored results.
    pub entries: usize,
    /// Their size.
    pub bytes: u64,
}

fn checksum(key: &str, content: &[u8]) -> [u8; 32] {
    blake3::Hasher::new().update(key.as_bytes()).update(content).finalize().into()
}

impl Cache {
    fn path(&self, key: &str) -> PathBuf {
        self.0.join(&key[..2]).join(key)
    }

    /// Its own files. Whatever else lies in the folder is never counted or removed.
    fn files(&self) -> impl Iterator<Item = std::fs::DirEntry> {
        let is_ours = |file: &std::fs::DirEntry| {
            file.file_name().to_str().is_some_and(|name| {
                name.starts_with(".linkcast-tmp")
                    || (name.len() == 32
                        && name.bytes().all(|byte| byte.is_ascii_hexdigit())
                        && file.path() == self.path(name))
            })
        };
        let folders = (0..=u8::MAX)
            .filter_map(|number| std::fs::read_dir(self.0.join(format!("{number:02x}"))).ok());
        folders.flatten().flatten().filter(is_ours)
    }

    /// What it holds.
    pub fn usage(&self) -> Usage {
        let sizes: Vec<u64> =
            self.files().filter_map(|file| Some(file.metadata().ok()?.len())).collect();
        Usage { entries: sizes.len(), bytes: sizes.iter().sum() }
    }

    /// Removes the results that have not been used for so long, and says how much that was.
    pub fn prune(&self, unused_for: Duration) -> Result<Usage> {
        let mut removed = Usage::default();
        for file in self.files() {
            // Another run may have renamed or removed it meanwhile.
            let Ok(about) = file.metadata() else { continue };
            if about.modified()?.elapsed().unwrap_or_default() >= unused_for {
                std::fs::remove_file(file.path())
                    .with_context(|| format!("cannot remove {}", file.path().display()))?;
                removed =
                    Usage { entries: removed.entries + 1, bytes: removed.bytes + about.len() };
            }
        }
        Ok(removed)
    }

    pub(crate) fn load<T: DeserializeOwned>(&self, key: &str, watch: &dyn Watch) -> Option<T> {
        let bytes = std::fs::read(self.path(key)).ok()?;
        let intact =
            bytes.split_first_chunk().filter(|(sum, content)| **sum == checksum(key, content));
        let output = intact.and_then(|(_, content)| postcard::from_bytes(content).ok());
        if output.is_some() {
            // Pruning goes by the last use.
            _ = std::fs::File::open(self.path(key))
                .and_then(|file| file.set_modified(SystemTime::now()));
        } else {
            watch.warn(&format!(
                "the cache entry {} is damaged, and is computed again",
                self.path(key).display()
            ));
        }
        output
    }

    pub(crate) fn store(&self, key: &str, output: &impl Serialize) -> Result<()> {
        let content = postcard::to_stdvec(output)?;
        Ok(write_with(Durability::Disposable, &self.path(key), |out| {
            out.write_all(&[&checksum(key, &content)[..], &content].concat())
        })?)
    }
}
