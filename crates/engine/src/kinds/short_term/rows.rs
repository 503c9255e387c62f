use std::sync::Arc;

use indexmap::IndexMap;
use linkcast_models::FittedValue;
use linkcast_tables::{BLOCKS, Measure, RANGE};

use super::breakdowns::{Breakdown, TARGETS};
use super::scored::{Scored, with_gains};
use super::task::ScoreTargets;
use crate::evaluation::Steps;
use crate::fit::Tickets;
use crate::kind::{Pending, Sheets};
use crate::measures::{AUPR, RankingMeasure};
use crate::search::CHOSEN_ALPHA;
use crate::{Contender, Data, Layout};

const SEARCH: &str = "_search";

static WINDOW_STEPS: Measure =
    Measure::new("window_steps", "Window L", "The number of steps that a model sees.");

fn declared(value: &FittedValue) -> Measure {
    Measure::new(value.name, value.label, value.meaning)
}

pub fn layouts(measures: &[RankingMeasure], contenders: &[Contender]) -> Vec<Layout> {
    let fitted = contenders.iter().flat_map(|contender| contender.predictor.fitted());
    let fitted: IndexMap<_, _> = fitted.map(|value| (value.name, declared(value))).collect();
    let main = Layout::default()
        .and(&with_gains(measures))
        .and([&TARGETS])
        .and_details([&WINDOW_STEPS])
        .and([&BLOCKS])
        .and_details([&RANGE])
        .and([&CHOSEN_ALPHA])
        .and(fitted.values());
    let tried = Measure { has_interval: false, ..AUPR.measure.clone() };
    let search = Layout::new(SEARCH, &["tried_alpha"], &[&tried]);
    [main, search]
        .into_iter()
        .chain(Breakdown::ALL.map(|breakdown| breakdown.layout(measures)))
        .collect()
}

pub struct Queued {
    pub data: Arc<Data>,
    pub steps: Steps,
    pub measures: Vec<RankingMeasure>,
    pub models: Vec<Option<Tickets<ScoreTargets>>>,
}

impl Pending for Queued {
    fn tabulate(&self, sheets: &mut Sheets<'_>) {
        // If the first model failed, no other may stand in for it.
        let mut baseline: Option<Scored<'_>> = None;
        for (place, model) in self.models.iter().enumerate() {
            let Some((model, outputs)) =
                model.as_ref().and_then(|model| Some((model, model.outputs()?)))
            else {
                continue;
            };
            let targets = outputs.iter().flat_map(|scores| &scores.targets).collect();
            let scored = Scored {
                keys: model.contender.keys(),
                measures: &self.measures,
                steps: &self.steps.sampled,
                targets,
            };
            let Scored { keys, targets, .. } = &scored;
            let mut row = sheets.row("", keys);
            scored.estimate(&mut row, baseline.as_ref(), |_| true);
            row.set(&TARGETS, scored.busy_targets().count())
                .set(&WINDOW_STEPS, self.steps.window)
                .set(&CHOSEN_ALPHA, model.found().map(|found| found.alpha));
            for (at, value) in model.contender.predictor.fitted().iter().enumerate() {
                let total: f64 = targets.iter().map(|target| target.fitted[at]).sum();
                row.set(&declared(value), total / targets.len() as f64);
            }
            if let Some(found) = model.found().filter(|_| sheets.wants(SEARCH)) {
                for tried in &found.tried {
                    sheets
                        .row(SEARCH, keys)
                        .key("tried_alpha", tried.alpha)
                        .set(AUPR.measure, tried.aupr);
                }
            }
            outputs
                .iter()
                .flat_map(|scores| &scores.notes)
                .for_each(|text| sheets.note(keys, text));
            for breakdown in Breakdown::ALL {
                if sheets.wants(breakdown.suffix()) {
                    breakdown.tabulate(&scored, baseline.as_ref(), &self.data, sheets);
                }
            }
            if place == 0 {
                baseline = Some(scored);
            }
        }
    }
}
