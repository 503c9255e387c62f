//! The commands that write or read predictions: `forecast` and `score`.

use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Result, ensure};

use linkcast_engine::Settings;
use linkcast_io::{Source, write_atomically, write_rows};
use linkcast_suite::contacts::{self, CANDIDATE_COLUMNS, ForecastOptions, Measured};
use linkcast_tables::frame::{self, Records};
use serde::Serialize;

use super::contacts::advise_bin;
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

#[derive(Serialize)]
struct PrintedForecast<'a> {
    out: Option<&'a Path>,
    rows: usize,
    forecast: Option<Records<'a>>,
    backtest: Option<Records<'a>>,
    notes: &'a [String],
}

pub fn forecast(arguments: Forecast, general: &General) -> Result<()> {
    let Forecast {
        horizon,
        out,
        force,
        model,
        strategy,
        counts,
        members,
        pairs,
        person,
        cut,
        no_backtest,
        top,
        input,
        protocol,
    } = arguments;
    let out = out.as_deref().filter(|path| path.as_os_str() != "-");
    let header = if pairs {
        contacts::Forecast::PAIR_COLUMNS.join(",")
    } else {
        contacts::Forecast::COLUMNS.join(",")
    };
    out.iter().try_for_each(|path| check_replaceable(path, Some(&header), force, &input))?;
    let (model, settings) = (
        model.as_deref().map(|model| general.contender(model)).transpose()?,
        Settings { cut: cut.map(Into::into), ..general.settings(&[protocol.settings()]) },
    );
    let contacts = input.load()?;
    advise_bin(&contacts);
    let options = ForecastOptions {
        horizon,
        model,
        strategy,
        counts: counts.into(),
        members,
        pairs,
        person,
        has_backtest: !no_backtest,
        top,
        settings,
    };
    let forecast = contacts.forecast(&options, &Progress::new())?;
    forecast.notes.iter().for_each(|note| print::note(format_args!("note: {note}")));
    if out.is_some() || !general.json {
        write_to(out, |file| write_rows(file, &forecast.columns(), forecast.rows()))?;
    }
    if general.json {
        let rows = out
            .is_none()
            .then(|| frame::from_table(&forecast.columns(), forecast.rows()))
            .transpose()?;
        return print::json(&PrintedForecast {
            out,
            rows: forecast.row_count(),
            forecast: rows.as_ref().map(Records),
            backtest: forecast.backtest.as_ref().map(|backtest| Records(&backtest.table)),
            notes: &forecast.notes,
        });
    }
    let heading = "Backtest on the data's own past; the last row has this forecast's settings:";
    let backtest = forecast.backtest.as_ref().map(|Measured { table, shown, .. }| {
        format!("{heading}\n{}", print::readable(table, shown))
    });
    let backtest = if forecast.verdict.is_empty() {
        backtest.unwrap_or_default()
    } else {
        forecast.verdict.join("\n") + "\n"
    };
    match out {
        Some(path) => print::out(format_args!(
            "{backtest}Wrote {} rows to {}\n",
            forecast.row_count(),
            path.display()
        )),
        None => {
            backtest.lines().for_each(print::note);
            Ok(())
        }
    }
}

pub fn score(
    Score { predictions, export, force, input, protocol, targets }: &Score,
    general: &General,
) -> Result<()> {
    let settings = general.settings(&[protocol.settings(), targets.settings()]);
    let Some(predictions) = predictions else {
        let path = export.as_deref().filter(|path| path.as_os_str() != "-");
        path.iter().try_for_each(|path| check_replaceable(path, None, *force, input))?;
        let candidates = input.load()?.candidates(&settings)?;
        return write_to(path, |file| write_rows(file, &CANDIDATE_COLUMNS, candidates.rows()));
    };
    let Measured { table, shown, .. } =
        input.load()?.score(&Source::at(predictions.clone())?, settings, &Progress::new())?;
    print::table(&table, &shown, general.json)
}
