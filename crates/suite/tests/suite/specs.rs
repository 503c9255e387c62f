use std::path::Path;

use linkcast_engine::Quiet;
use linkcast_spec::{Plan, SpecSource};
use linkcast_suite::Workspace;
use linkcast_tables::frame;

use crate::{column, numbers, refusal, run, stored};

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
        let message = refusal(text, &[]);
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
        let message = refusal(SHORT, &[setting]);
        assert!(
            message.starts_with(&format!("--set {setting}:")) && message.contains(hint),
            "{message}"
        );
    }
}

#[test]
fn a_sweep_past_the_limit_is_refused_with_its_size() {
    let wide = "{ from = 0.001, to = 0.5, count = 10000 }";
    let message = refusal(SHORT, &[&format!("sd.tau={wide}"), &format!("window={wide}")]);
    assert!(message.contains("100010000 tasks") && message.contains("100000"), "{message}");
}

#[test]
fn lists_and_ranges_multiply_and_equal_work_is_done_once() {
    let text = "window = [0.25, 0.5]\n[experiments.a]\nmodels = [\"sd\", { name = \"sd\", tau = { from = 0.05, to = 5, count = 3, scale = \"log\" } }]";
    let results = run(text, &[]);
    assert_eq!(
        column(&stored(&results, "a"), "tau"),
        ["", "0.05", "0.5", "5", "", "0.05", "0.5", "5"]
    );
    assert_eq!(results.outcome.computed, 6);
    assert_eq!(frame::names(&stored(&results, "a_figure"))[..2], ["window", "tau"]);
}

#[test]
fn a_key_swept_from_outside_is_kept_apart_in_tables_and_figures() {
    let text = format!(
        "{SHORT}[tables.t]\nfrom = \"short\"\ncolumns = [\"aupr\"]\nacross = \"model\"\n[figures.f]\nfrom = \"short\"\nx = \"model\"\ny = \"aupr\""
    );
    let results = run(&text, &["bin=20s,1min"]);
    assert_eq!(
        frame::names(&stored(&results, "t")),
        ["bin", "sd", "sd_low", "sd_high", "scd", "scd_low", "scd_high", "blocks"]
    );
    assert_eq!(column(&stored(&results, "f"), "bin"), ["20s", "20s", "1min", "1min"]);
}

#[test]
fn means_are_geometric_for_ratios() {
    let text = "[experiments.a]\nkind = \"long-term\"\nstarts = 9\nseed = [1, 2]\nhorizon = [0.05, 0.2]\nmodels = [\"sd\", \"frequency\"]\n\
        [tables.t]\nfrom = \"a\"\nwhere = { model = \"frequency\", seed = 1 }\ncolumns = [\"recall\", \"recall_ratio\"]\nmean_over = \"horizon\"";
    let results = run(text, &[]);
    let (all, means) = (stored(&results, "a"), stored(&results, "t"));
    let [recall, ratio] = ["recall", "recall_ratio"]
        .map(|name| [1, 3].map(|row| frame::cells(&all, name).unwrap()[row].number().unwrap()));
    assert!((numbers(&means, "recall")[0] - (recall[0] + recall[1]) / 2.0).abs() < 1e-5);
    assert!((numbers(&means, "recall_ratio")[0] - (ratio[0] * ratio[1]).sqrt()).abs() < 1e-5);
}

#[test]
fn a_failed_model_leaves_the_others_and_no_false_baseline() {
    let results =
        run("window_steps = 1\n[experiments.a]\nmodels = [\"scd\", \"sd\", \"last\"]", &[]);
    assert!(
        results.outcome.failures.len() == 1
            && results.outcome.failures[0].contains("at least 2 steps"),
        "{:?}",
        results.outcome.failures
    );
    assert_eq!(column(&stored(&results, "a"), "gain"), ["", ""]);
}

#[test]
fn the_shipped_specs_are_valid_and_the_schema_is_current() {
    let resources = Workspace::find().unwrap().resources;
    for path in ["paper", "ablations", "beyond", "cluster", "demo.toml"] {
        Plan::new(
            &SpecSource::all_at(&[Path::new("experiments").join(path)]).unwrap(),
            &[],
            &resources,
        )
        .unwrap();
    }
    let stored = include_str!("../../../../experiments/spec.schema.json");
    assert!(
        stored == linkcast_spec::schema(),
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
        column(&run(&text, &[]).outcome.table("a_search").unwrap().frame, "aupr")
    };
    assert_eq!(chosen(300, "past-only"), chosen(400, "past-only"));
    assert_ne!(chosen(300, "paper"), chosen(400, "paper"));
}

#[test]
fn an_override_replaces_the_same_length_in_another_unit() {
    let text = format!("window_steps = 7\n{SHORT}");
    let window = |overrides| numbers(&stored(&run(&text, overrides), "short"), "window_steps")[0];
    assert_eq!(window(&[]), 7.0);
    assert!(window(&["window=0.25"]) > 100.0);
}

#[test]
fn strategies_set_from_outside_replace_those_of_each_model() {
    let text = r#"[experiments.long]
        kind = "long-term"
        starts = 5
        models = ["last", { name = "sd", strategies = ["repeated", "recursive"] }]"#;
    let table = stored(&run(text, &["strategies=ranked"]), "long");
    assert_eq!(column(&table, "strategy"), ["ranked", "ranked"]);
}

#[test]
fn a_replaced_sweep_is_reported_and_captions_follow_the_values_in_use() {
    let text = r#"experiments.decay.models = [{ name = "sd", tau = [0.1, 0.5] }]
        tables.t = { from = "decay", caption = "τ = {sd.tau}, on {targets} targets {as typed}" }"#;
    let report = run(text, &["sd.tau=1", "targets=20"]).publish(&Quiet).unwrap().report;
    assert_eq!(report.notes, ["sd.tau=1 replaced the sweep of tau in decay."]);
    assert_eq!(report.items().next().unwrap().caption, "τ = 1, on 20 targets {as typed}");
}

#[test]
fn rows_are_sorted_after_they_are_averaged() {
    let text = r#"[experiments.short]
        datasets = [{ name = "a", synthetic = { people = 30, steps = 400 } }, { name = "b", synthetic = { people = 16, steps = 400, seed = 5 } }]
        models = ["random", "cdarn", "recent", "markov", "last", "sd"]
        [tables.t]
        from = "short"
        columns = ["model", "aupr"]
        mean_over = "dataset"
        sort = "aupr""#;
    let means = numbers(&stored(&run(text, &[]), "t"), "aupr");
    assert!(means.len() == 6 && means.is_sorted_by(|a, b| a >= b), "{means:?}");
}

#[test]
fn a_range_of_large_seeds_keeps_every_one() {
    let text = "seed = { from = 20240101, to = 20240110, count = 10 }\ntargets = 5\nexperiments.a.models = [\"random\"]";
    let wanted: Vec<_> = (20240101..=20240110).map(|seed: u32| seed.to_string()).collect();
    assert_eq!(column(&stored(&run(text, &[]), "a"), "seed"), wanted);
}

#[test]
fn a_table_does_not_displace_an_experiments_usual_figure() {
    let text = "experiments.e.models = [\"sd\"]\nexperiments.other.models = [\"last\"]\ntables.e_figure.from = \"other\"";
    let results = run(text, &[]);
    assert_eq!(column(&stored(&results, "e_figure"), "model"), ["last"]);
    assert_eq!(column(&stored(&results, "e_figure_2"), "dataset"), ["toy"]);
}

#[test]
fn a_learner_that_falls_back_says_so() {
    let results = run(
        "window_steps = 4\nfirst = 1\nexperiments.a.models = [\"multiscale:learner=both\"]",
        &[],
    );
    let notes = results.publish(&Quiet).unwrap().report.notes;
    assert!(
        notes.len() == 1 && notes[0].starts_with("toy") && notes[0].contains("multiscale"),
        "{notes:?}"
    );
}

#[test]
fn an_unknown_key_is_answered_with_every_valid_one() {
    let figure = refusal(
        &format!("{SHORT}[figures.f]\nfrom = \"short\"\nx = \"model\"\ny = \"aupr\"\ncolour = 1"),
        &[],
    );
    let dataset = refusal(&format!("{SHORT}datasets = [{{ path = \"x\", colums = \"t\" }}]"), &[]);
    for (message, keys) in [
        (figure, ["from", "where", "caption", "series"]),
        (dataset, ["path", "bin", "synthetic", "columns"]),
    ] {
        let listed = message.split("the keys are").nth(1).unwrap();
        assert!(keys.iter().all(|key| listed.contains(key)), "{message}");
    }
}
