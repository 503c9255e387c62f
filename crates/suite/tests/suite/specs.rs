use std::path::Path;

use linkcast_suite::{Plan, Workspace};

use crate::{column, plan, run, stored};

const SHORT: &str = "[experiments.short]\nmodels = [\"sd\", \"scd\"]\n";

#[test]
fn every_mistake_points_at_its_line() {
    for (text, line, hint) in [
        ("targtes = 5\n[experiments.a]\nmodels = [\"sd\"]", 2, "unknown key `targtes`"),
        ("[experiments.a]\nmodels = [\"sd\"]\nwindow = [0.5, 2]", 4, "between 0 and 1"),
        ("[experiments.a]\nmodels = [\"sd\"]\ntargets = \"many\"", 4, "whole number"),
        ("[experiments.a]\nmodels = [\"sd\"]\nstarts = 5", 4, "no effect"),
        ("[experiments.a]\nmodels = [\"sd\"]\nbin = \"soon\"", 4, "length of time"),
        ("[experiments.a]\nkind = \"medium\"", 3, "short-term"),
        ("[experiments.a]\nmodels = [\n\"sd\",\n\"sdd\",\n]", 5, "no model `sdd`"),
        ("[[experiments.a.models]]\nname = \"sd\"\ntau = -1", 4, "from 0 to"),
        (
            "[[experiments.a.models]]\nname = \"sd\"\ntau = { from = 0, to = 1, count = 3, scale = \"log\" }",
            4,
            "above 0",
        ),
        ("[experiments.a]\nmodels = [\"sd\"\n", 3, ""),
        ("[experiments.\"../a\"]\nmodels = [\"sd\"]", 2, "letters"),
        (
            "[experiments.a]\nmodels = [\"sd\"]\n[figures.f]\nfrom = \"a\"\nx = \"model\"\ny = \"auc\"",
            7,
            "no column `auc`",
        ),
        (
            "[experiments.a]\nmodels = [\"sd\"]\n[figures.f]\nfrom = \"a\"\nx = \"model\"\ny = \"aupr\"\ncolour = 1",
            8,
            "unknown key `colour`",
        ),
        ("[experiments.a]\nmodels = [\"sd\"]\n[tables.t]\nfrom = \"b\"", 5, "no result table `b`"),
        (
            "[experiments.a]\nmodels = [\"sd\"]\n[tables.t]\nfrom = \"a\"\nwhere.model = \"scd\"",
            6,
            "no model `scd`",
        ),
        (
            "[experiments.a]\nmodels = [\"sd\"]\n[[experiments.a.datasets]]\npath = \"x\"\ncolums = \"t\"",
            6,
            "unknown key `colums`",
        ),
        ("window_steps = 3\nwindow = [0.1, 0.2]\nexperiments.a.models = [\"sd\"]", 3, "no effect"),
        ("format = 2", 2, "newer"),
    ] {
        let message = plan(text, &[]).unwrap_err();
        assert!(
            message.starts_with(&format!("spec.toml: line {line}:")) && message.contains(hint),
            "{text}\n{message}"
        );
    }
}

#[test]
fn a_bad_override_is_named() {
    for (setting, hint) in [
        ("targets=0", "at least 1"),
        ("sd.tua=1", "no parameter"),
        ("lasso.alpha=1", "no such model"),
        ("tragets=1", "unknown key"),
        ("experiments.other.targets=1", "no such"),
    ] {
        let message = plan(SHORT, &[setting]).unwrap_err();
        assert!(
            message.starts_with(&format!("--set {setting}:")) && message.contains(hint),
            "{message}"
        );
    }
}

#[test]
fn a_sweep_past_the_limit_is_refused_with_its_size() {
    let wide = "{ from = 0.001, to = 0.5, count = 10000 }";
    let message = plan(SHORT, &[&format!("sd.tau={wide}"), &format!("window={wide}")]).unwrap_err();
    assert!(message.contains("100010000 tasks") && message.contains("100000"), "{message}");
}

#[test]
fn lists_and_ranges_multiply_and_equal_work_is_done_once() {
    let text = "window = [0.25, 0.5]\n[experiments.a]\nmodels = [\"sd\", { name = \"sd\", tau = { from = 0.05, to = 5, count = 3, scale = \"log\" } }]";
    let outcome = run(text, &[]);
    assert_eq!(
        column(outcome.table("a").unwrap(), "tau"),
        ["", "0.05", "0.5", "5", "", "0.05", "0.5", "5"]
    );
    assert_eq!(outcome.computed, 6);
    assert_eq!(stored(&outcome, "a_figure").columns()[..2], ["window", "tau"]);
}

#[test]
fn a_key_swept_from_outside_is_kept_apart_in_tables_and_figures() {
    let text = format!(
        "{SHORT}[tables.t]\nfrom = \"short\"\ncolumns = [\"aupr\"]\nacross = \"model\"\n[figures.f]\nfrom = \"short\"\nx = \"model\"\ny = \"aupr\""
    );
    let outcome = run(&text, &["bin=20s,1min"]);
    assert_eq!(
        stored(&outcome, "t").columns(),
        ["bin", "sd", "sd_low", "sd_high", "scd", "scd_low", "scd_high", "blocks"]
    );
    assert_eq!(column(&stored(&outcome, "f"), "bin"), ["20s", "20s", "1min", "1min"]);
}

#[test]
fn means_are_geometric_for_ratios() {
    let text = "[experiments.a]\nkind = \"long-term\"\nstarts = 9\nseed = [1, 2]\nhorizon = [0.05, 0.2]\nmodels = [\"sd\", \"frequency\"]\n\
        [tables.t]\nfrom = \"a\"\nwhere = { model = \"frequency\", seed = 1 }\ncolumns = [\"recall\", \"recall_ratio\"]\nmean_over = \"horizon\"";
    let outcome = run(text, &[]);
    let (all, means) = (outcome.table("a").unwrap(), stored(&outcome, "t"));
    let [recall, ratio] = ["recall", "recall_ratio"]
        .map(|name| [1, 3].map(|row| all.get(row, name).number().unwrap()));
    assert!(
        (means.get(0, "recall").number().unwrap() - (recall[0] + recall[1]) / 2.0).abs() < 1e-5
    );
    assert!(
        (means.get(0, "recall_ratio").number().unwrap() - (ratio[0] * ratio[1]).sqrt()).abs()
            < 1e-5
    );
}

#[test]
fn a_failed_job_leaves_the_others_and_no_false_baseline() {
    let outcome =
        run("window_steps = 1\n[experiments.a]\nmodels = [\"scd\", \"sd\", \"last\"]", &[]);
    assert!(
        outcome.failures.len() == 1 && outcome.failures[0].contains("at least 2 steps"),
        "{:?}",
        outcome.failures
    );
    assert_eq!(column(outcome.table("a").unwrap(), "gain"), ["", ""]);
}

#[test]
fn the_shipped_specs_are_valid_and_the_schema_is_current() {
    let catalog = Workspace::find().unwrap().catalog;
    for path in ["paper", "ablations", "beyond", "cluster", "demo.toml"] {
        Plan::new(
            &Workspace::specs(&[Path::new("experiments").join(path)]).unwrap(),
            &[],
            &catalog,
        )
        .unwrap();
    }
    let stored = include_str!("../../../../experiments/spec.schema.json");
    assert!(
        stored == linkcast_suite::schema(),
        "run `linkcast schema > experiments/spec.schema.json`"
    );
}

#[test]
fn under_past_only_the_search_ends_before_the_first_target() {
    let chosen = |steps: usize, protocol: &str| {
        // The generator is causal, so the longer network only adds later steps.
        let text = format!(
            "[experiments.a]
datasets = [{{ synthetic = {{ people = 90, steps = {steps} }}, keep_empty = true }}]
protocol = \"{protocol}\"
\
             window_steps = 100
evaluate_from = {}
first = 1
models = [\"lasso:search_targets=5\"]",
            200.5 / steps as f64
        );
        column(run(&text, &[]).table("a_search").unwrap(), "aupr")
    };
    assert_eq!(chosen(300, "past-only"), chosen(400, "past-only"));
    assert_ne!(chosen(300, "paper"), chosen(400, "paper"));
}
