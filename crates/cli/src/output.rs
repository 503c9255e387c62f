//! Single files of output: which may be replaced, and writing them.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use linkcast_engine::Cache;
use linkcast_io::{Durability, write_atomically, write_with};

/// A file to write, or standard output.
pub struct Output<'a> {
    pub path: Option<&'a Path>,
    /// Where a mark is kept for each file that may be replaced while it is unedited.
    pub cache: Option<Cache>,
}

impl Output<'_> {
    /// The mark of the file as it is now.
    fn mark(&self) -> Option<PathBuf> {
        let (path, mut hasher) = (self.path?.canonicalize().ok()?, blake3::Hasher::new());
        hasher
            .update(path.as_os_str().as_encoded_bytes())
            .update_reader(std::fs::File::open(&path).ok()?)
            .ok()?;
        Some(self.cache.as_ref()?.0.join("written").join(&hasher.finalize().to_hex()[..32]))
    }

    /// Refuses to replace the input or, without `force`, anything but an empty or an unedited file.
    pub fn check(&self, input: &Path, force: bool) -> Result<()> {
        let Some(path) = self.path else { return Ok(()) };
        let is_misnamed = path.extension().is_some_and(|kind| {
            ["parquet", "xlsx", "gz", "zip", "json"].iter().any(|other| kind == *other)
        });
        ensure!(!is_misnamed, "{} would hold plain CSV; name it .csv", path.display());
        if path.is_file() {
            ensure!(
                path.canonicalize().ok() != input.canonicalize().ok(),
                "{} is the input itself; choose another file",
                path.display()
            );
            ensure!(
                force
                    || path.metadata()?.len() == 0
                    || self.mark().is_some_and(|mark| mark.exists()),
                "{} exists and may hold other work; choose another file, or add --force",
                path.display()
            );
        }
        Ok(())
    }

    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        match self.path {
            None => write(&mut io::stdout().lock())?,
            // A device or a pipe is written to, never replaced.
            Some(path) if path.exists() && !path.is_file() && !path.is_dir() => {
                write(&mut std::fs::File::create(path)?)?
            }
            Some(path) => {
                write_atomically(path, write)?;
                // Without its mark a file only needs --force.
                _ = self.mark().map(|mark| write_with(Durability::Disposable, &mark, |_| Ok(())));
            }
        }
        Ok(())
    }
}
