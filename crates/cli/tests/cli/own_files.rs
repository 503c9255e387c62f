use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::{Folder, succeeded};

#[test]
fn inspect_accounts_for_every_row_from_standard_input() {
    let folder = Folder::new();
    let mut child = folder
        .command("inspect - --json --where rssi>-80")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(b"t,i,j,rssi\n0,a,b,-5\n0,b,a,-5\n20,a,a,-5\n20,a,c,-90\n20,b,c,-5\n40,a,b,-1\n4000,a,b,-1").unwrap();
    let report: serde_json::Value =
        serde_json::from_str(&succeeded(child.wait_with_output().unwrap())).unwrap();
    assert_eq!(
        report["rows"],
        json!({ "read": 7, "kept": 4, "merged": 1, "loops": 1, "filtered": 1 })
    );
    assert_eq!(
        ["nodes", "links", "steps", "contacts", "resolution"]
            .map(|key| report[key].as_f64().unwrap()),
        [3.0, 2.0, 4.0, 4.0, 20.0]
    );
    assert_eq!(
        report["longest_gaps"],
        json!([{ "after": "40", "length": 3960.0, "text": "66 min" }])
    );
}

#[test]
fn a_bin_is_proposed_only_where_times_are_too_fine() {
    let fine: String =
        (0..900).map(|row| format!("{} a{} b{}\n", row * 3, row % 7, row % 11)).collect();
    let folder = Folder::with_contacts().with("fine.txt", fine);
    assert_eq!(folder.json("inspect fine.txt")["suggested_bin"], "20s");
    let jitter = |(row, at): (&str, i64)| {
        row.split_once(' ')
            .map(|(time, ids)| format!("{} {ids}\n", time.parse::<i64>().unwrap() + at * 7 % 3))
            .unwrap()
    };
    let jittered: String = folder.read("rows.txt").lines().zip(0..).map(jitter).collect();
    let folder = folder.with("jittered.txt", jittered);
    assert_eq!(folder.json("inspect jittered.txt")["suggested_bin"], "20s");
    assert!(folder.json("inspect rows.txt")["suggested_bin"].is_null());
}

#[test]
fn times_without_an_offset_read_alike_in_any_zone() {
    let folder = Folder::new().with("rows.csv", "2024-03-31 01:59:40,a,b\n2024-03-31 03:00:00,a,b");
    let [one, other] = ["UTC", "Europe/Amsterdam"].map(|zone| {
        succeeded(
            folder
                .command("inspect rows.csv --bin 20s --keep-empty --json")
                .env("TZ", zone)
                .output()
                .unwrap(),
        )
    });
    assert!(one == other && one.contains("\"steps\": 182"), "{other}");
}

#[test]
fn evaluate_names_models_as_typed_and_matches_a_worked_example() {
    let folder = Folder::new().with("rows.txt", "40 a b\n0 a b\n20 b c");
    let rows = folder.json("evaluate rows.txt --model sd:tau=5e-1 --model frequency --window-steps 2 --evaluate-from 0.7");
    assert_eq!(
        (&rows[0]["model"], &rows[0]["aupr"], &rows[1]["gain"]),
        (&json!("sd:tau=5e-1"), &json!(0.5), &json!(0.0))
    );
    folder.fails("evaluate rows.txt --window-steps 2", &["too short for a window of 2"]);
}

#[test]
fn too_little_data_is_an_error_for_every_command() {
    let folder = Folder::new()
        .with("empty", "")
        .with("one", "0 a b\n0 b c")
        .with("few", "0 a b\n20 b c\n40 a b");
    for command in
        ["evaluate", "rollout", "memory", "forecast", "analyze --out out", "score --export -"]
    {
        folder.fails(&format!("{command} empty"), &["empty", "no rows"]);
        folder.fails(&format!("{command} one"), &["one", "only one step"]);
        folder.fails(&format!("{command} absent"), &["absent"]);
    }
    folder.fails("evaluate few --model scd", &["at least 2 steps"]);
    folder.fails("rollout few", &["--horizon-steps"]);
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let folder = Folder::with_contacts();
    let mut child = folder
        .command("score rows.txt --columns t,i,j --export -")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        (output.status.code(), String::from_utf8_lossy(&output.stderr).as_ref()),
        (Some(141), "")
    );
}

#[test]
fn analyze_writes_a_spec_that_gives_the_same_tables() {
    let name = "<b>=ward.txt";
    let folder = Folder::with_contacts();
    std::fs::rename(folder.path("rows.txt"), folder.path(name)).unwrap();
    let printed = folder
        .ok(&format!("analyze {name} --out study --bin 1min --where i!=p03 --set window=0.1"));
    assert!(
        ["multiscale", "past-only", "sampled"].iter().all(|word| printed.contains(word)),
        "{printed}"
    );
    assert!(
        folder.read("study/report.html").contains("&lt;b&gt;=ward")
            && !folder.read("study/report.html").contains("<b>")
    );
    assert_eq!(folder.json("run study/spec.toml --out again")["computed"], 0);
    assert!(folder.files("again/tables") == folder.files("study/tables"));
}

#[test]
fn outside_predictions_are_scored_as_a_built_in_model_is() {
    let folder = Folder::with_contacts();
    for protocol in ["paper", "past-only"] {
        let flags = format!("rows.txt --targets 30 --protocol {protocol}");
        let (asked, contacts) =
            (folder.ok(&format!("score {flags} --export -")), folder.read("rows.txt"));
        // The outside model is EdgeBank, worked out from the rows.
        let fill = |row: &str| {
            let [t, i, j, _] = row.split(',').collect::<Vec<_>>()[..] else { panic!("{row}") };
            let pair = format!(" {i} {j}");
            let is_earlier = |line: &&str| {
                line.strip_suffix(&pair)
                    .is_some_and(|time| time.parse::<i64>().unwrap() < t.parse().unwrap())
            };
            format!("{j} {i} {t} {}\n", u8::from(contacts.lines().any(|line| is_earlier(&line))))
        };
        std::fs::write(
            folder.path("mine.txt"),
            "j i t score\n".to_owned() + &asked.lines().skip(1).map(fill).collect::<String>(),
        )
        .unwrap();
        let (scored, built_in) = (
            folder.json(&format!("score {flags} --predictions mine.txt")),
            folder.json(&format!("evaluate {flags} --model sd --model edgebank")),
        );
        assert_eq!(scored[1]["model"], "mine");
        assert_eq!(
            ["aupr", "gain", "gain_low"].map(|key| &scored[1][key]),
            ["aupr", "gain", "gain_low"].map(|key| &built_in[1][key])
        );
    }
    folder.fails(
        "score rows.txt --predictions mine.txt --targets 31",
        &["have no prediction", "--export"],
    );
    let text = folder.read("mine.txt");
    let folder = folder
        .with("twice.txt", format!("{text}{}7\n", text.lines().nth(1).unwrap()))
        .with("nan.txt", text.replacen(" 1\n", " NaN\n", 1));
    folder.fails("score rows.txt --predictions twice.txt --targets 30", &["on line 2", "keep one"]);
    folder
        .fails("score rows.txt --predictions nan.txt --targets 30", &["nan.txt: line 2", "`NaN`"]);
    folder.fails("score rows.txt --export mine.txt", &["--force"]);
}

#[test]
fn a_bin_given_as_a_setting_bins_the_rows() {
    let folder = Folder::with_contacts();
    let steps =
        |flags: &str| folder.json(&format!("inspect rows.txt {flags}"))["steps"].to_string();
    folder.ok("analyze rows.txt --out study --set bin=20s,5min --set targets=10 --set starts=3");
    let sizes = folder.rows("study/tables/sizes.csv");
    assert_eq!(
        [&sizes[0]["steps"], &sizes[1]["steps"]],
        [&steps("--bin 20s"), &steps("--bin 5min")]
    );
    assert_ne!(sizes[0]["steps"], sizes[1]["steps"]);
}

#[test]
fn a_flag_that_would_be_ignored_is_refused() {
    let folder = Folder::with_contacts();
    folder.fails("rollout rows.txt --spread --recovery 1s", &["`recovery` has no effect", "sir"]);
    folder.fails(
        "forecast rows.txt --horizon 2steps --strategy ranked --members 5",
        &["--members has no effect"],
    );
    folder.fails("forecast rows.txt --horizon 2steps --top 5", &["--top", "no effect"]);
    folder.fails("forecast rows.txt --window-steps 99999999999", &["too short for a window"]);
}

#[test]
fn fitted_values_are_printed() {
    assert!(
        Folder::with_contacts().ok("evaluate rows.txt --model sd-learned").contains("learned_tau")
    );
}

#[test]
fn an_export_is_read_back_whatever_the_datas_encoding_and_decimal_mark() {
    let rows = (0..40).flat_map(|step| {
        [format!("{step},5;Jos").as_bytes(), b"\xe9;", format!("p{}\n", step % 3).as_bytes()]
            .concat()
    });
    let folder = Folder::new().with("rows.csv", rows.collect::<Vec<u8>>());
    let flags = "score rows.csv --columns t,i,j --encoding windows-1252 --decimal comma";
    let fill = |row: &str| match row.split_once('.') {
        Some((step, _)) => format!(
            "{row}{}\n",
            u8::from(row.contains(&format!("p{}", step.parse::<u8>().unwrap() % 3)))
        ),
        None => format!("{row}\n"),
    };
    let filled: String = folder.ok(&format!("{flags} --export -")).lines().map(fill).collect();
    assert_eq!(
        folder.with("mine.csv", filled).json(&format!("{flags} --predictions mine.csv"))[1]["aupr"],
        1.0
    );
}

#[test]
fn the_advice_for_jittered_scans_gives_one_step_each() {
    let folder = Folder::new().with("fixes.csv", include_str!("../jittered_fixes.csv"));
    let advice = folder.json("inspect fixes.csv")["suggested_bin"].as_str().unwrap().to_owned();
    let binned = folder.json(&format!("inspect fixes.csv --bin {advice}"));
    assert_eq!(
        (advice.as_str(), &binned["steps"], &binned["contacts"]),
        ("2h --align-bins", &120.into(), &360.into())
    );
}

#[test]
fn groups_show_who_mixes_with_whom() {
    let rows: String = (0..40)
        .map(|step| format!("{},a,{}\n", 60 * step, if step % 4 == 0 { "p" } else { "b" }))
        .collect();
    let folder = Folder::new()
        .with("ward.csv", format!("t,i,j\n{rows}"))
        .with("roles.csv", "a,nurse\nb,nurse\np,patient");
    folder.ok("analyze ward.csv --groups roles.csv --out study");
    let minutes = Vec::from_iter(
        folder
            .rows("study/tables/mixing_minutes.csv")
            .iter()
            .map(|row| row["minutes_per_person"].parse::<f64>().unwrap()),
    );
    assert_eq!(minutes, [30.0, 5.0, 10.0, 0.0]);
    assert!(folder.read("study/report.html").contains("75% of all contacts are within a group"));
    folder.ok("run study/spec.toml --out study");
}
