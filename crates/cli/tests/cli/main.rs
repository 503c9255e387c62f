//! The real binary, run in empty folders as a user would run it.

mod benchmarking;
mod cache;
mod docs;
mod forecasts;
mod formats;
mod own_files;
mod pinned;
mod specs;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// An empty working folder, with a cache and a home of its own and no network.
struct Folder(TempDir);

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With `rows.txt`, two short days of synthetic contacts.
    fn with_contacts() -> Self {
        let network = linkcast_network::synthetic::network(24, 1700, 1);
        let rows = network.rows().map(|(time, a, b)| format!("{time} {a} {b}\n"));
        Self::new().with("rows.txt", rows.collect::<String>())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The rows of a CSV file, by column name.
    fn rows(&self, name: &str) -> Vec<BTreeMap<String, String>> {
        let mut reader = csv::Reader::from_path(self.path(name)).unwrap();
        reader.deserialize().map(Result::unwrap).collect()
    }

    fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env("LINKCAST_OFFLINE", "1")
            .env("LINKCAST_CACHE", self.path("cache"));
        command
            .env("HOME", self.path("home"))
            .env_remove("XDG_DATA_HOME")
            .env_remove("LINKCAST_DATA");
        command
    }

    /// A command line whose arguments hold no spaces.
    fn command(&self, line: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_linkcast"));
        command.args(line.split(' '));
        command
    }

    #[track_caller]
    fn ok(&self, line: &str) -> String {
        succeeded(self.command(line).output().unwrap())
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{line} --json"))).unwrap()
    }

    #[track_caller]
    fn fails(&self, line: &str, hints: &[&str]) {
        let Output { status, stderr, .. } = self.command(line).output().unwrap();
        let message = String::from_utf8_lossy(&stderr);
        assert!(
            matches!(status.code(), Some(1 | 2)) && hints.iter().all(|hint| message.contains(hint)),
            "{line}: {status}\n{message}"
        );
    }

    /// Every finished file below a subfolder, with its content.
    fn files(&self, name: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let (mut files, mut waiting) = (BTreeMap::new(), vec![self.path(name)]);
        while let Some(path) = waiting.pop() {
            if let Ok(entries) = std::fs::read_dir(&path) {
                waiting.extend(entries.map(|entry| entry.unwrap().path()));
            } else if let (Ok(bytes), false) =
                (std::fs::read(&path), path.to_string_lossy().contains(".linkcast-tmp"))
            {
                files.insert(path.strip_prefix(self.path(name)).unwrap().into(), bytes);
            }
        }
        files
    }
}

#[track_caller]
fn succeeded(Output { status, stdout, stderr }: Output) -> String {
    assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}
