use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use crate::{Error, Result, write_atomically};

/// The record of what linkcast wrote in a folder: one `hash path` line per file.
const LEDGER: &str = ".linkcast-files";

/// A folder of outputs, in which linkcast replaces or removes only its own unedited files.
pub struct OutputFolder(pub PathBuf);

impl OutputFolder {
    /// Writes all the files, or none if one of them would replace somebody else's work.
    pub fn write(&self, files: &[(String, Vec<u8>)]) -> Result<()> {
        self.replace(files, |_| false)
    }

    /// The same, and removes the earlier files that are `is_stale` unless they are among these.
    pub fn replace(
        &self,
        files: &[(String, Vec<u8>)],
        is_stale: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let mut spellings = BTreeSet::new();
        if let Some((name, _)) =
            files.iter().find(|(name, _)| !spellings.insert(name.to_lowercase()))
        {
            return Err(Error(format!(
                "`{name}` differs from another file only in case, and many disks would keep just one; rename it"
            )));
        }
        std::fs::create_dir_all(&self.0)
            .map_err(|error| Error::at(format_args!("cannot write {}", self.0.display()), error))?;
        // Another run waits here. Some network disks have no locks, and are written all the same.
        let _lock = std::fs::File::open(&self.0).and_then(|folder| folder.lock().map(|()| folder));
        let line =
            |name: &str, bytes: &[u8]| format!("{} {name}", &blake3::hash(bytes).to_hex()[..32]);
        let ledger = std::fs::read_to_string(self.0.join(LEDGER)).unwrap_or_default();
        let mut known: BTreeSet<String> = ledger.lines().map(String::from).collect();
        let (mut changed, mut foreign) = (Vec::new(), Vec::new());
        for (name, bytes) in files {
            if !is_inside(name) {
                return Err(Error(format!("`{name}` would lie outside {}", self.0.display())));
            }
            match std::fs::read(self.0.join(name)) {
                Ok(present) if present == *bytes => {}
                Ok(present) if !known.contains(&line(name, &present)) => {
                    foreign.push(name.as_str())
                }
                Err(error) if error.kind() != ErrorKind::NotFound => {
                    return Err(Error::at(self.0.join(name).display(), error));
                }
                _ => changed.push((name, bytes)),
            }
        }
        if !foreign.is_empty() {
            return Err(Error(format!(
                "{} holds files that linkcast did not write, or that were edited since: {}. \
                 Nothing was written; move them away or choose another --out",
                self.0.display(),
                foreign.join(", ")
            )));
        }
        // While files are being replaced both versions count as ours, so a rerun can finish.
        let current: BTreeSet<String> =
            files.iter().map(|(name, bytes)| line(name, bytes)).collect();
        known.extend(current.iter().cloned());
        self.record(&known)?;
        for (name, bytes) in changed {
            write_atomically(&self.0.join(name), |out| out.write_all(bytes))?;
        }
        known.retain(|entry| {
            current.contains(entry) || files.iter().all(|file| file.0 != name_in(entry))
        });
        for entry in known.extract_if(.., |entry| {
            !current.contains(entry) && is_inside(name_in(entry)) && is_stale(name_in(entry))
        }) {
            let (name, path) = (name_in(&entry), self.0.join(name_in(&entry)));
            if std::fs::read(&path).is_ok_and(|present| line(name, &present) == entry) {
                std::fs::remove_file(&path).map_err(|error| Error::at(path.display(), error))?;
            }
        }
        self.record(&known)
    }

    fn record(&self, entries: &BTreeSet<String>) -> Result<()> {
        let mut entries: Vec<_> = entries.iter().collect();
        entries.sort_by_key(|entry| name_in(entry));
        let text: String = entries.into_iter().flat_map(|entry| [entry, "\n"]).collect();
        write_atomically(&self.0.join(LEDGER), |out| out.write_all(text.as_bytes()))
    }
}

fn is_inside(name: &str) -> bool {
    Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
}

fn name_in(entry: &str) -> &str {
    entry.split_once(' ').map_or("", |parts| parts.1)
}
