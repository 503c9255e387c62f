//! The commands that work on one contact file.

use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use linkcast_io::{Source, Table, write_atomically};
use linkcast_suite::Workspace;
use linkcast_suite::own::{self, Contacts, ForecastOptions};
use serde_json::{Value, json};

use crate::arguments::{Analyze, Evaluate, Forecast, Memory, Rollout, Score};
use crate::flags::{General, Input};
use crate::print;
use crate::progress::Progress;

/// The columns that are printed for reading; JSON has them all.
const SHORT_TERM: &[&str] = &[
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
const LONG_TERM: &[&str] = &[
    "model",
    "strategy",
    "recall",
    "weighted_recall",
    "spread_error",
    "noise_floor",
    "blocks",
    "range",
];
const FORECAST_COUNTS: &[&str] = &["precision", "count_error"];

fn advise_bin(contacts: &Contacts) {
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

/// Refuses to replace the input, or without `force` anything but an empty file or one that begins
/// as this command's own output does.
fn check_replaceable(
    path: &Path,
    own_header: Option<&str>,
    force: bool,
    input: &Input,
) -> Result<()> {
    let is_misnamed = path.extension().is_some_and(|kind| {
        ["parquet", "xlsx", "gz", "zip", "json"].iter().any(|other| kind == *other)
    });
    ensure!(!is_misnamed, "{} would hold plain CSV; name it .csv", path.display());
    let Some(file) = path.is_file().then(|| std::fs::File::open(path)).transpose()? else {
        return Ok(());
    };
    ensure!(
        path.canonicalize().ok() != input.file.canonicalize().ok(),
        "{} is the input itself; choose another file",
        path.display()
    );
    let mut start = Vec::new();
    file.take(64).read_to_end(&mut start)?;
    let is_own =
        start.is_empty() || own_header.is_some_and(|header| start.starts_with(header.as_bytes()));
    ensure!(
        force || is_own,
        "{} exists and may hold other work; choose another file, or add --force",
        path.display()
    );
    Ok(())
}

fn write_to(
    path: Option<&Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    match path {
        None => Ok(write(&mut io::stdout().lock())?),
        // A device or a pipe is written to, never replaced.
        Some(path) if path.exists() && !path.is_file() && !path.is_dir() => {
            Ok(write(&mut std::fs::File::create(path)?)?)
        }
        Some(path) => Ok(write_atomically(path, write)?),
    }
}

pub fn forecast(arguments: Forecast, general: &General) -> Result<()> {
    let Forecast { horizon, out, force, model, strategy, counts, members, top, input, protocol } =
        arguments;
    ensure!(
        protocol.protocol.as_deref() != Some("paper"),
        "a forecast has only the past to go on; leave out --protocol"
    );
    let out = out.filter(|path| path.as_os_str() != "-");
    out.iter().try_for_each(|path| {
        check_replaceable(path, Some(&own::Forecast::COLUMNS.join(",")), force, &input)
    })?;
    let contacts = input.load()?;
    advise_bin(&contacts);
    let options = ForecastOptions {
        horizon,
        model,
        strategy,
        counts: counts.into(),
        members,
        top,
        settings: general.options(&[json!(protocol)]),
    };
    let forecast = contacts.forecast(&options, &Progress::new())?;
    forecast.notes.iter().for_each(|note| print::note(format_args!("note: {note}")));
    if out.is_some() || !general.json {
        write_to(out.as_deref(), |file| forecast.write_csv(file))?;
    }
    if general.json {
        let backtest = forecast.backtest.as_ref().map(|table| table.to_json());
        let rows = out.is_none().then(|| forecast.table().to_json());
        return print::out(format_args!(
            "{:#}\n",
            json!({ "out": out, "rows": forecast.row_count(), "forecast": rows, "backtest": backtest, "notes": forecast.notes })
        ));
    }
    let columns = [&SHORT_TERM[..4], LONG_TERM, FORECAST_COUNTS, &["reach", "real_reach"]].concat();
    let backtest =
        forecast.backtest.as_ref().map(|table| print::readable(table, &columns)).transpose()?;
    let backtest = backtest.map(|text| format!("Backtest on the data's own past; the last row has this forecast's settings:\n{text}")).unwrap_or_default();
    match out {
        Some(path) => print::out(format_args!(
            "{backtest}Wrote {} rows to {}\n",
            forecast.row_count(),
            path.display()
        )),
        None => {
            print::note(backtest.trim_end());
            Ok(())
        }
    }
}

pub fn score(
    Score { predictions, export, force, input, protocol, targets }: &Score,
    general: &General,
) -> Result<()> {
    let options = general.options(&[json!(protocol), json!(targets)]);
    let Some(predictions) = predictions else {
        let path = export.as_deref().filter(|path| path.as_os_str() != "-");
        path.iter().try_for_each(|path| check_replaceable(path, None, *force, input))?;
        let contacts = input.load()?;
        let rows = contacts.candidates(&options)?;
        return write_to(path, |file| Table::stream_csv(file, &own::CANDIDATE_COLUMNS, rows));
    };
    let (table, notes) =
        input.load()?.score(&Source::at(predictions.clone())?, options, &Progress::new())?;
    notes
        .iter()
        .for_each(|note| print::note(format_args!("note: {}: {note}", predictions.display())));
    print::table(&table, SHORT_TERM, general.json)
}
