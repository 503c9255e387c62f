//! Fingerprints the code that computes task results, so that the cache never serves a stale one.

use std::path::{Path, PathBuf};

const COMPUTING: [&str; 7] = [
    "../network/src",
    "../memory/src",
    "../models/src",
    "../rollout/src",
    "../forecast/src",
    "src",
    "../../Cargo.lock",
];
/// The engine's files of these names only lay out results that tasks have computed.
const LAYOUT_ONLY: [&str; 3] = ["rows.rs", "breakdowns.rs", "scored.rs"];

fn files_in(path: &Path, found: &mut Vec<PathBuf>) -> std::io::Result<()> {
    if !path.is_dir() {
        found.push(path.into());
        return Ok(());
    }
    std::fs::read_dir(path)?.try_for_each(|entry| files_in(&entry?.path(), found))
}

fn main() -> std::io::Result<()> {
    let mut files = Vec::new();
    for path in COMPUTING {
        println!("cargo::rerun-if-changed={path}");
        files_in(Path::new(path), &mut files)?;
    }
    files.retain(|file| {
        !(file.starts_with("src") && LAYOUT_ONLY.iter().any(|name| file.ends_with(name)))
    });
    files.sort();
    let mut hasher = blake3::Hasher::new();
    for file in files {
        hasher.update(blake3::hash(&std::fs::read(file)?).as_bytes());
    }
    println!("cargo::rustc-env=LINKCAST_CODE={}", hasher.finalize().to_hex());
    Ok(())
}
