//! The commands that write or read predictions: `forecast` and `score`.

use std::path::Path;

use anyhow::Result;

use linkcast_engine::Settings;
use linkcast_io::{Source, write_rows};
use linkcast_suite::contacts::{CANDIDATE_COLUMNS, ForecastOptions, Measured};
use linkcast_tables::frame::{self, Records};
use serde::Serialize;

use super::contacts::advise_bin;
use crate::arguments::{Forecast, Score};
use crate::flags::General;
use crate::output::Output;
use crate::print;
use crate::progress::Progress;

#[derive(Serialize)]
struct PrintedForecast<'a> {
    out: Option<&'a Path>,
    rows: usize,
    forecast: Option<Records<'a>>,
    backtest: Option<Records<'a>>,
    verdict: &'a [String],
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
    let output = Output { path: out, cache: Some(general.cache(&general.workspace()?)) };
    output.check(&input.file, force)?;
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
        output.write(|file| write_rows(file, &forecast.columns(), forecast.rows()))?;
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
            verdict: &forecast.verdict,
            notes: &forecast.notes,
        });
    }
    let heading = "Backtest on the data's own past; the last row has this forecast's settings:";
    // A table by the clock is too wide for a terminal, and its verdict stands for it.
    let by_step =
        forecast.backtest.as_ref().filter(|backtest| !frame::has(&backtest.table, "volume_error"));
    let by_step = by_step.map(|Measured { table, shown, .. }| {
        format!("{heading}\n{}", print::readable(table, shown))
    });
    let backtest: String = by_step
        .into_iter()
        .chain(forecast.verdict.iter().map(|line| format!("{line}\n")))
        .collect();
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
        let output = Output { path, cache: None };
        output.check(&input.file, *force)?;
        let candidates = input.load()?.candidates(&settings)?;
        return output.write(|file| write_rows(file, &CANDIDATE_COLUMNS, candidates.rows()));
    };
    let Measured { table, shown, .. } =
        input.load()?.score(&Source::at(predictions.clone())?, settings, &Progress::new())?;
    print::table(&table, &shown, general.json)
}
