use std::sync::Arc;

use anyhow::Result;

use super::{Finished, ResultTable, Row};
use crate::Blocks;
use crate::plan::layout::Layout;
use crate::task::{Output, Scores};

pub const COLUMNS: &str = "~aupr ~gain targets window_steps blocks range chosen_alpha";
pub const SEARCH: [&str; 3] = ["_search", "tried_alpha", "aupr"];

pub fn target_scores(outputs: &[Arc<Output>]) -> impl Iterator<Item = &Scores> {
    outputs.iter().filter_map(|output| {
        if let Output::Short(scores) = &**output { Some(scores) } else { None }
    })
}

/// Adds the rows of jobs that differ only in their model.
pub fn add(
    compared: &[Finished<'_>],
    has_baseline: bool,
    tables: &mut [ResultTable],
) -> Result<()> {
    let mut baseline = None;
    for Finished { job, data, outputs, search } in compared {
        let layout = Layout::new(job, &data.network)?;
        let samples = || target_scores(outputs).flat_map(|own| own.aupr.iter().copied());
        let aupr = Blocks::new(&layout.steps, samples(), 1);
        let gain = baseline.as_ref().and_then(|baseline| aupr.minus(baseline));
        baseline = baseline.or(has_baseline.then(|| aupr.clone()));
        let mut row = Row::new(&job.cells())
            .estimate("aupr", Some(aupr))
            .estimate("gain", gain)
            .with("targets", samples().filter(|aupr| !aupr.is_nan()).count())
            .with("window_steps", layout.window)
            .with("chosen_alpha", search.as_ref().map(|search| search.alpha));
        for (at, name) in job.predictor.iter().flat_map(|own| own.model.entry().fitted).enumerate()
        {
            let values =
                target_scores(outputs).flat_map(|own| &own.fitted).map(|fitted| fitted[at]);
            row = row.with(name, values.sum::<f64>() / layout.steps.len() as f64);
        }
        tables[0].push(row);
        for &(alpha, aupr) in search.iter().flat_map(|search| &search.scores) {
            tables[1].push(Row::new(&job.cells()).with("tried_alpha", alpha).with("aupr", aupr));
        }
    }
    Ok(())
}
