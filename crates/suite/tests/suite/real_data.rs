//! The seven data sets against an independent NumPy and scikit-learn implementation, whose results
//! are in `expected/`. Without the data these tests pass, and say on the terminal that they did nothing.

use std::io::Write;
use std::path::Path;

use linkcast_engine::{Outcome, Quiet};
use linkcast_spec::SpecSource;
use linkcast_suite::{Request, Run, Workspace};
use linkcast_tables::{Cell, DataFrame, csv, frame};

type Row = indexmap::IndexMap<String, Cell>;

fn rows(table: &DataFrame) -> Vec<Row> {
    let columns = frame::to_columns(table);
    let row = |at: usize| {
        columns.iter().map(|(name, cells)| (name.to_string(), cells[at].clone())).collect()
    };
    (0..table.height()).map(row).collect()
}

fn rows_of(outcome: &Outcome, table: &str) -> Vec<Row> {
    rows(&outcome.table(table).unwrap().frame)
}

fn run(experiments: &str) -> Option<Outcome> {
    let mut workspace = Workspace::find().unwrap();
    let (root, locations) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), &mut workspace.locations);
    locations.mirrors = locations.mirrors.iter().map(|mirror| root.join(mirror)).collect();
    locations.downloader = None;
    let spec = SpecSource::text(
        "test",
        &format!("extends = \"experiments/protocol.toml\"\n{experiments}"),
    );
    let request = Request { specs: vec![spec], wants_all_tables: true, ..Request::default() };
    let run = Run::prepare(&request, &workspace, &Quiet).unwrap();
    let study = &run.study;
    if !study.missing().is_empty() {
        // Written past the harness, which would hide it.
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        writeln!(
            std::io::stderr().lock(),
            "SKIPPED {test}: {} of the data sets are not here; `just quick` fetches them",
            study.missing().len()
        )
        .unwrap();
    }
    study.has_data().then(|| run.finish(None, &Quiet).unwrap().outcome)
}

/// Compares each expected row of the data sets at hand with the row that has the same `keys`.
fn compare(
    found: &[Row],
    expected: &str,
    keys: &[&str],
    tolerance: impl Fn(&str, &str) -> Option<f64>,
) {
    let expected = rows(&csv::read(expected.as_bytes(), &csv::NAME_COLUMNS).unwrap());
    let mut compared = 0;
    for wanted in
        expected.iter().filter(|wanted| found.iter().any(|row| row["dataset"] == wanted["dataset"]))
    {
        let is_same =
            |row: &&Row| keys.iter().all(|&key| row[key].to_string() == wanted[key].to_string());
        let (row, model) = (
            found.iter().find(is_same).unwrap(),
            wanted.get("model").map(Cell::to_string).unwrap_or_default(),
        );
        for (column, value) in wanted.iter().filter(|(_, value)| !value.is_missing()) {
            if let Some(tolerance) = tolerance(&model, column) {
                let error = (row[column].number().unwrap() - value.number().unwrap()).abs();
                assert!(error <= tolerance, "{column} is off by {error} in {wanted:?}");
                compared += 1;
            }
        }
    }
    assert!(compared > 0);
}

#[test]
fn sizes_clustering_and_memory() {
    let Some(outcome) =
        run("experiments.sizes.kind = \"describe\"\nexperiments.memory.kind = \"memory\"")
    else {
        return;
    };
    let tolerance = |_: &str, column: &str| (column != "dataset").then_some(1e-5);
    compare(
        &rows_of(&outcome, "sizes"),
        include_str!("expected/datasets.csv"),
        &["dataset"],
        tolerance,
    );
    compare(
        &rows_of(&outcome, "memory"),
        include_str!("expected/memory.csv"),
        &["dataset", "lag"],
        tolerance,
    );
}

#[test]
fn short_term() {
    let models = r#"["sd", { name = "sd:memory=3", label = "sd-3" }, "sd-learned", "scd", "cn", "cn-agg", "markov", "cdarn", "last", "frequency"]"#;
    let Some(outcome) =
        run(&format!("experiments.short = {{ window = [0.5, 0.25], models = {models} }}"))
    else {
        return;
    };
    let (table, keys) = (&rows_of(&outcome, "short"), ["dataset", "model", "window"]);
    compare(table, include_str!("expected/short_term.csv"), &keys, |model, column| match column {
        "aupr" => Some(if model == "sd-learned" { 0.005 } else { 0.002 }),
        "beta1" | "beta2" | "beta3" => Some(0.0005),
        "q1" | "c" | "q2" => Some(0.005),
        _ => None,
    });
    let published = "dataset,model,window,aupr\nHospital,sd,0.5,0.63\nHypertext2009,sd,0.5,0.68\nWorkplace,sd,0.5,0.69\nLH10,sd,0.5,0.75\n\
        HighSchool,sd,0.5,0.68\nPrimarySchool,sd,0.5,0.34\nSFHH,sd,0.5,0.65";
    compare(table, published, &keys, |_, column| (column == "aupr").then_some(0.01));
}

#[test]
fn lasso() {
    let Some(outcome) =
        run(r#"experiments.short = { targets = 10, models = [{ name = "lasso", alpha = 1e-3 }] }"#)
    else {
        return;
    };
    compare(
        &rows_of(&outcome, "short"),
        include_str!("expected/lasso.csv"),
        &["dataset"],
        |_, column| (column == "aupr").then_some(0.02),
    );
}

#[test]
fn long_term() {
    let Some(outcome) = run(
        r#"experiments.long = { kind = "long-term", models = ["sd", "scd", "markov", "cdarn", "frequency"] }"#,
    ) else {
        return;
    };
    let mut table = rows_of(&outcome, "long");
    for by_gap in rows_of(&outcome, "long_gaps") {
        let is_same =
            |row: &&mut Row| ["dataset", "model"].iter().all(|&key| row[key] == by_gap[key]);
        let row = table.iter_mut().find(is_same).unwrap();
        row.insert(format!("recall_at_{}", by_gap["gap"]), by_gap["recall"].clone());
    }
    let tolerance = |model: &str, column: &str| {
        column.contains("recall").then_some(if ["markov", "cdarn"].contains(&model) {
            0.03
        } else {
            0.01
        })
    };
    compare(&table, include_str!("expected/long_term.csv"), &["dataset", "model"], tolerance);
}
