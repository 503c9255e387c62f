use std::path::PathBuf;

use anyhow::Result;
use linkcast_io::write_atomically;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Watch;

/// A folder of task results, one file each. It is safe to share between runs, and to delete.
///
/// An entry starts with a checksum of its key and content, so a damaged one is never served.
#[derive(Clone, Debug)]
pub struct Cache(pub PathBuf);

fn checksum(key: &str, content: &[u8]) -> [u8; 32] {
    blake3::Hasher::new().update(key.as_bytes()).update(content).finalize().into()
}

impl Cache {
    fn path(&self, key: &str) -> PathBuf {
        self.0.join(&key[..2]).join(key)
    }

    pub(crate) fn load<T: DeserializeOwned>(&self, key: &str, watch: &dyn Watch) -> Option<T> {
        let bytes = std::fs::read(self.path(key)).ok()?;
        let intact =
            bytes.split_first_chunk().filter(|(sum, content)| **sum == checksum(key, content));
        let output = intact.and_then(|(_, content)| postcard::from_bytes(content).ok());
        if output.is_none() {
            watch.warn(&format!(
                "the cache entry {} is damaged, and is computed again",
                self.path(key).display()
            ));
        }
        output
    }

    pub(crate) fn store(&self, key: &str, output: &impl Serialize) -> Result<()> {
        let content = postcard::to_stdvec(output)?;
        Ok(write_atomically(&self.path(key), |out| {
            out.write_all(&[&checksum(key, &content)[..], &content].concat())
        })?)
    }
}
