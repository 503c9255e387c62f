//! The seven data sets against an independent NumPy and scikit-learn implementation, whose results
//! are in `expected/`. Without the data these tests pass, and say on the terminal that they did nothing.

use std::io::Write;
use std::path::Path;

use linkcast_io::{Table, Value};
use linkcast_suite::{Outcome, Plan, Quiet, SpecSource, Study, Workspace};

fn run(experiments: &str) -> Option<Outcome> {
    let Workspace { catalog, mut locations, .. } = Workspace::find().unwrap();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    locations.mirrors = locations.mirrors.iter().map(|mirror| root.join(mirror)).collect();
    locations.downloader = None;
    let spec = SpecSource::text(
        "test",
        &format!("extends = \"experiments/protocol.toml\"\n{experiments}"),
    );
    let study = Study::load(Plan::new(&[spec], &[], &catalog).unwrap(), &locations, &Quiet);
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
    study.has_data().then(|| study.run(None, &Quiet).unwrap())
}

/// Compares each expected row of the data sets at hand with the row that has the same `keys`.
fn compare(
    found: &Table,
    expected: &str,
    keys: &[&str],
    tolerance: impl Fn(&str, &str) -> Option<f64>,
) {
    let expected = Table::from_csv(expected.as_bytes()).unwrap();
    let rows = || 0..found.rows().len();
    let mut compared = 0;
    for row in (0..expected.rows().len())
        .filter(|&row| rows().any(|own| found.get(own, "dataset") == expected.get(row, "dataset")))
    {
        let is_same = |own: &usize| {
            keys.iter()
                .all(|key| found.get(*own, key).to_string() == expected.get(row, key).to_string())
        };
        let (own, model) = (rows().find(is_same).unwrap(), expected.get(row, "model").to_string());
        for (column, value) in expected.cells(row).filter(|cell| cell.1 != Value::Missing) {
            if let Some(tolerance) = tolerance(&model, column) {
                let error =
                    (found.get(own, column).number().unwrap() - value.number().unwrap()).abs();
                assert!(
                    error <= tolerance,
                    "{column} is off by {error} in {:?}",
                    expected.rows()[row]
                );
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
        outcome.table("sizes").unwrap(),
        include_str!("expected/datasets.csv"),
        &["dataset"],
        tolerance,
    );
    compare(
        outcome.table("memory").unwrap(),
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
    let (table, keys) = (outcome.table("short").unwrap(), ["dataset", "model", "window"]);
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
        outcome.table("short").unwrap(),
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
    let (main, gaps, mut table) =
        (outcome.table("long").unwrap(), outcome.table("long_gaps").unwrap(), Table::default());
    for row in 0..main.rows().len() {
        let is_same = |own: &usize| {
            ["dataset", "model"].iter().all(|key| gaps.get(*own, key) == main.get(row, key))
        };
        let by_gap = (0..gaps.rows().len()).filter(is_same).map(|own| {
            (format!("recall_at_{}", gaps.get(own, "gap")), gaps.get(own, "recall").clone())
        });
        table.push(main.cells(row).map(|(name, value)| (name.to_owned(), value)).chain(by_gap));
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
