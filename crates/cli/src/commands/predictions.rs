//! The commands that write or read predictions: `forecast` and `score`.

use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use linkcast_io::{Source, Table, write_atomically};
use linkcast_suite::own::{self, ForecastOptions};
use serde_json::json;

use super::contacts::{FORECAST_COUNTS, LONG_TERM, SHORT_TERM, advise_bin};
use crate::arguments::{Forecast, Score};
use crate::flags::{General, Input};
use crate::print;
use crate::progress::Progress;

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
