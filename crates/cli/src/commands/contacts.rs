//! The commands that measure one contact file.

use anyhow::Result;
use linkcast_suite::Workspace;
use linkcast_suite::own::Contacts;
use serde_json::{Value, json};

use crate::arguments::{Analyze, Evaluate, Memory, Rollout};
use crate::flags::{General, Input};
use crate::print;
use crate::progress::Progress;

/// The columns that are printed for reading; JSON has them all.
pub const SHORT_TERM: &[&str] = &[
    "model",
    "aupr",
    "gain",
    "targets",
    "blocks",
    "chosen_alpha",
    "beta1",
    "beta2",
    "beta3",
    "q1",
    "c",
    "q2",
];
pub const LONG_TERM: &[&str] = &[
    "model",
    "strategy",
    "recall",
    "weighted_recall",
    "spread_error",
    "noise_floor",
    "blocks",
    "range",
];
pub const FORECAST_COUNTS: &[&str] = &["precision", "count_error"];

pub fn advise_bin(contacts: &Contacts) {
    if let Some(bin) = contacts.suggested_bin() {
        print::note(format_args!(
            "note: the times are probably too fine to be steps; try --bin {bin}"
        ));
    }
}

pub fn inspect(input: &Input, general: &General) -> Result<()> {
    let contacts = input.load()?;
    let report = contacts.inspect();
    if general.json {
        return print::out(format_args!("{report:#}\n"));
    }
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let (rows, sizes) = (&report["rows"], &report["contacts_per_step"]);
    let gaps = report["longest_gaps"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|gap| format!("{} after {}", text(&gap["text"]), text(&gap["after"])));
    let lines = [
        (
            "layout",
            format!("{}, separated by {}", text(&report["columns"]), text(&report["delimiter"])),
        ),
        (
            "rows",
            format!(
                "{} read = {} kept + {} merged + {} loops + {} filtered",
                rows["read"], rows["kept"], rows["merged"], rows["loops"], rows["filtered"]
            ),
        ),
        ("nodes (N)", text(&report["nodes"])),
        ("links (M)", text(&report["links"])),
        (
            "steps (T)",
            format!(
                "{}, from {} to {}",
                report["steps"],
                text(&report["first"]),
                text(&report["last"])
            ),
        ),
        ("contacts", text(&report["contacts"])),
        (
            "per step",
            format!(
                "mean {:.2}, median {}, most {}",
                sizes["mean"].as_f64().unwrap_or(0.0),
                sizes["median"],
                sizes["max"]
            ),
        ),
        ("resolution", text(&report["resolution_text"])),
        ("longest gaps", gaps.reduce(|all, gap| format!("{all}; {gap}")).unwrap_or("none".into())),
    ];
    let advice = report["suggested_bin"].as_str().map(|bin| {
        ("suggestion", format!("the times are probably too fine to be steps; try --bin {bin}"))
    });
    print::out(print::aligned(
        &lines
            .into_iter()
            .chain(advice)
            .map(|(name, value)| vec![name.into(), value])
            .collect::<Vec<_>>(),
    ))
}

/// Runs one experiment and prints its table. If some models fail, the others are still printed.
fn measure(
    input: &Input,
    kind: &str,
    options: &[Value],
    columns: &[&str],
    general: &General,
) -> Result<()> {
    let contacts = input.load()?;
    advise_bin(&contacts);
    let outcome = contacts.run(kind, general.options(options), &Progress::new())?;
    let table = Contacts::main_table(&outcome)?;
    if !table.rows().is_empty() {
        print::table(&table, columns, general.json)?;
    }
    outcome.ensure_complete()
}

pub fn memory(
    Memory { max_lag, all_lags, shuffled, input }: &Memory,
    general: &General,
) -> Result<()> {
    measure(
        input,
        "memory",
        &[json!({ "max_lag": max_lag, "all_lags": all_lags, "shuffled": shuffled })],
        &[],
        general,
    )
}

pub fn evaluate(
    Evaluate { models, input, protocol, targets }: &Evaluate,
    general: &General,
) -> Result<()> {
    measure(
        input,
        "short-term",
        &[json!({ "models": models }), json!(protocol), json!(targets)],
        SHORT_TERM,
        general,
    )
}

pub fn rollout(
    Rollout { models, strategies, input, protocol, rollouts }: &Rollout,
    general: &General,
) -> Result<()> {
    let options =
        [json!({ "models": models, "strategies": strategies }), json!(protocol), json!(rollouts)];
    let counts =
        if protocol.protocol.as_deref() == Some("past-only") { FORECAST_COUNTS } else { &[] };
    measure(input, "long-term", &options, &[LONG_TERM, counts].concat(), general)
}

pub fn analyze(
    Analyze { out, overrides, input, protocol, targets }: &Analyze,
    general: &General,
) -> Result<()> {
    let (contacts, progress) = (input.load()?, Progress::new());
    advise_bin(&contacts);
    let (settings, cache) =
        (general.options(&[json!(protocol), json!(targets)]), general.cache(&Workspace::find()?));
    let analysis = contacts.analyze(settings, overrides, out, Some(&cache), &progress)?;
    progress.clear();
    if general.json {
        let tables: serde_json::Map<_, _> = ["short", "long"]
            .iter()
            .filter_map(|&name| Some((name.into(), analysis.outcome.table(name).ok()?.to_json())))
            .collect();
        print::out(format_args!(
            "{:#}\n",
            json!({ "out": out, "data": contacts.inspect(), "tables": tables, "left_out": analysis.left_out })
        ))?;
    } else {
        analysis.tables.iter().try_for_each(|(title, table)| {
            print::out(format_args!("{title}\n{}\n", print::readable(table, &[])?))
        })?;
    }
    print::note(format_args!(
        "{}\nThe report is {}",
        analysis.left_out,
        out.join("report.html").display()
    ));
    analysis.outcome.ensure_complete()
}
