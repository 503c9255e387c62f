//! Runs the tutorials as they are written.

use crate::{Folder, repository, succeeded};

/// Saves each block marked `toml NAME` under that name, and runs each `sh` block.
#[cfg(unix)]
fn follow(page: &str) -> Folder {
    let text = std::fs::read_to_string(repository().join("docs").join(page)).unwrap();
    let mut folder = Folder::new().with(
        "examples/contacts.csv",
        std::fs::read(repository().join("examples/contacts.csv")).unwrap(),
    );
    let binaries = std::path::Path::new(env!("CARGO_BIN_EXE_linkcast")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    for (kind, body) in
        text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
    {
        if let Some(name) = kind.strip_prefix("toml ") {
            folder = folder.with(name, body);
        } else if kind == "sh" {
            succeeded(
                folder.program("sh").args(["-ec", body]).env("PATH", &path).output().unwrap(),
            );
        }
    }
    folder
}

#[test]
#[cfg(unix)]
fn from_nothing_to_an_ablation() {
    let folder = follow("ablations.md");
    assert_eq!(folder.read("out/decay/tables/decay.csv").lines().count(), 9);
    assert!(folder.read("out/bins/figures/gain.svg").contains("Bin width"));
}

#[test]
#[cfg(unix)]
fn from_a_file_to_a_forecast() {
    let folder = follow("your-data.md");
    assert!(
        folder.read("tomorrow.csv").lines().count() > 100
            && folder.path("study/report.html").exists()
    );
}
