//! Whatever happens to a run, it ends with the bytes of a clean one.

use std::process::Stdio;

use crate::{Folder, succeeded};

const SPEC: &str = r#"
datasets = [{ path = "rows.txt" }]
protocol = ["paper", "past-only"]
experiments.short = { targets = 60, models = ["sd", "scd", "cdarn", "lasso:search_targets=4", "multiscale:refit=1", "random"] }
experiments.long = { kind = "long-term", starts = 12, spread = "sir", strategies = ["recursive", "allocated", "sampled"], models = ["sd", "markov"] }
"#;

fn after_a_clean_run() -> Folder {
    let folder = Folder::with_contacts().with("spec.toml", SPEC);
    folder.ok("run spec.toml --out clean --cache first");
    folder
}

#[test]
fn threads_and_row_order_change_no_byte() {
    let folder = after_a_clean_run();
    let swapped = |line: &str| {
        line.split(' ')
            .collect::<Vec<_>>()
            .try_into()
            .map(|[t, i, j]: [&str; 3]| format!("{t} {j} {i}\n"))
            .unwrap()
    };
    let rows: String = folder.read("rows.txt").lines().rev().map(swapped).collect();
    let folder = folder.with("rows.txt", rows);
    for threads in [1, 3] {
        folder.ok(&format!("run spec.toml --out again --threads {threads} --cache cache{threads}"));
        assert!(folder.files("again") == folder.files("clean"));
    }
}

#[test]
fn only_what_changed_is_computed() {
    let folder = after_a_clean_run();
    let computed = |folder: &Folder, flags: &str| {
        folder.json(&format!("run spec.toml --cache first --out other{flags}"))["computed"]
            .as_u64()
            .unwrap()
    };
    assert_eq!(computed(&folder, ""), 0);
    assert!(folder.files("other") == folder.files("clean"));
    let tasks = folder.json("run spec.toml --cache first --dry-run --set scd.tau=1");
    let open: Vec<_> =
        tasks.as_array().unwrap().iter().filter(|task| task["cached"] == false).collect();
    assert!(
        open.len() == 2
            && open.iter().all(|task| task["task"].as_str().unwrap().contains("scd tau=1")),
        "{open:?}"
    );
    assert_eq!(computed(&folder, " --set scd.tau=1"), 2);

    let folder = folder.with(
        "spec.toml",
        format!(
            "{SPEC}figures.f = {{ from = \"short\", x = \"model\", y = \"gain\", kind = \"bars\" }}"
        ),
    );
    assert_eq!(computed(&folder, ""), 0);
    let edited = folder.read("rows.txt").replacen("p01", "p02", 1);
    assert_eq!(
        folder.with("rows.txt", edited).json("run spec.toml --cache first --out other")["cached"],
        0
    );
}

#[test]
fn a_killed_run_resumes() {
    let folder = after_a_clean_run();
    let mut child = folder
        .command("run spec.toml --out resumed --threads 1")
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while folder.files("cache").len() < 3 {
        assert!(child.try_wait().unwrap().is_none());
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let resumed = folder.json("run spec.toml --out resumed");
    assert!(
        resumed["cached"].as_u64() >= Some(3) && resumed["computed"].as_u64() > Some(0),
        "{resumed}"
    );
    assert!(folder.files("resumed") == folder.files("clean"));
}

#[test]
fn damaged_entries_are_computed_again_with_a_warning() {
    let folder = after_a_clean_run();
    let entries: Vec<_> = folder.files("first").into_iter().collect();
    for (at, (path, bytes)) in entries.iter().enumerate() {
        let mut flipped = bytes.clone();
        flipped[32] ^= 1;
        let another = &entries[(at + 1) % entries.len()].1;
        let damaged = [&bytes[..bytes.len() / 2], &flipped, &[], another][at % 4];
        std::fs::write(folder.path("first").join(path), damaged).unwrap();
    }
    let output = folder.command("run spec.toml --out mended --cache first").output().unwrap();
    assert_eq!(
        String::from_utf8_lossy(&output.stderr).matches("is damaged").count(),
        entries.len()
    );
    assert!(
        folder.files("mended") == folder.files("clean")
            && folder.files("first").into_iter().eq(entries)
    );
}

#[test]
fn two_runs_share_a_cache() {
    let folder = after_a_clean_run();
    let start = |out: &str| {
        folder
            .command(&format!("run spec.toml --out {out}"))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    [start("one"), start("two")]
        .into_iter()
        .for_each(|child| _ = succeeded(child.wait_with_output().unwrap()));
    assert!(
        folder.files("one") == folder.files("clean")
            && folder.files("two") == folder.files("clean")
    );
}

#[test]
fn a_cache_that_takes_no_writes_costs_only_time() {
    let folder = after_a_clean_run().with("cache", "a file in the way");
    let output = folder.command("run spec.toml --out uncached").output().unwrap();
    assert!(
        output.status.success()
            && String::from_utf8_lossy(&output.stderr).contains("not being cached")
    );
    assert!(folder.files("uncached") == folder.files("clean"));
}

#[test]
fn tasks_run_one_by_one_in_any_order_give_the_same_bytes() {
    let folder = after_a_clean_run();
    let tasks = folder.json("run spec.toml --dry-run");
    let ids: Vec<_> =
        tasks.as_array().unwrap().iter().rev().map(|task| task["id"].as_str().unwrap()).collect();
    ids.chunks(7)
        .for_each(|batch| _ = folder.ok(&format!("task spec.toml --id {}", batch.join(","))));
    assert_eq!(folder.json("run spec.toml --out gathered")["computed"], 0);
    assert!(folder.files("gathered") == folder.files("clean"));
    folder.fails("task spec.toml --id t0000", &["no task `t0000`"]);
}

#[test]
fn pruning_takes_only_unused_results() {
    let folder = Folder::with_contacts().with("cache/ab/notes.txt", "mine");
    let folder = folder.with(
        "spec.toml",
        "datasets = [{ path = 'rows.txt' }]\n[experiments.e]\nmodels = ['sd', 'markov']",
    );
    folder.ok("run spec.toml");
    let entries = folder
        .files("cache")
        .into_keys()
        .filter(|path| path.extension().is_none())
        .collect::<Vec<_>>();
    let old = std::fs::File::open(folder.path("cache").join(&entries[0])).unwrap();
    old.set_modified(std::time::UNIX_EPOCH).unwrap();
    let pruned = folder.json("cache --prune");
    assert_eq!(
        (&pruned["removed"]["entries"], &pruned["entries"]),
        (&1.into(), &(entries.len() - 1).into())
    );
    assert!(
        folder.json("cache --clear")["entries"] == 0 && folder.read("cache/ab/notes.txt") == "mine"
    );
}
