use indexmap::IndexMap;
use linkcast_models::FittedValue;
use linkcast_tables::{BLOCKS, Blocks, Measure, RANGE};

use super::task::{ScoreTargets, TargetScores};
use crate::evaluation::Steps;
use crate::fit::Tickets;
use crate::kind::{Pending, Sheets};
use crate::measures::{AUPR, RankingMeasure};
use crate::search::CHOSEN_ALPHA;
use crate::{Contender, Layout};

const SEARCH: &str = "_search";

static TARGETS: Measure =
    Measure::new("targets", "Targets", "The predicted steps that have a contact.");
static WINDOW_STEPS: Measure =
    Measure::new("window_steps", "Window L", "The number of steps that a model sees.");

/// AUPR's gain is called just that.
fn gain_of(measure: &RankingMeasure) -> Measure {
    let gain = measure.measure.gain();
    if *measure == AUPR { Measure { name: "gain".into(), ..gain } } else { gain }
}

fn declared(value: &FittedValue) -> Measure {
    Measure::new(value.name, value.label, value.meaning)
}

pub fn layouts(measures: &[RankingMeasure], contenders: &[Contender]) -> Vec<Layout> {
    let estimates: Vec<Measure> =
        measures.iter().flat_map(|each| [each.measure.clone(), gain_of(each)]).collect();
    let fitted = contenders.iter().flat_map(|contender| contender.predictor.fitted());
    let fitted: IndexMap<_, _> = fitted.map(|value| (value.name, declared(value))).collect();
    let main = Layout::default()
        .and(&estimates)
        .and([&TARGETS])
        .and_details([&WINDOW_STEPS])
        .and([&BLOCKS])
        .and_details([&RANGE])
        .and([&CHOSEN_ALPHA])
        .and(fitted.values());
    let tried = Measure { has_interval: false, ..AUPR.measure.clone() };
    vec![main, Layout::new(SEARCH, &["tried_alpha"], &[&tried])]
}

pub struct Queued {
    pub steps: Steps,
    pub measures: Vec<RankingMeasure>,
    pub models: Vec<Option<Tickets<ScoreTargets>>>,
}

impl Queued {
    /// One series per measure.
    fn series(&self, targets: &[&TargetScores]) -> Vec<Blocks> {
        let of = |at: usize| {
            Blocks::new(&self.steps.sampled, targets.iter().map(|target| target.measures[at]), 1)
        };
        (0..self.measures.len()).map(of).collect()
    }
}

impl Pending for Queued {
    fn tabulate(&self, sheets: &mut Sheets<'_>) {
        // If the first model failed, no other may stand in for it.
        let mut baseline: Option<Vec<Blocks>> = None;
        for (place, model) in self.models.iter().enumerate() {
            let Some((model, outputs)) =
                model.as_ref().and_then(|model| Some((model, model.outputs()?)))
            else {
                continue;
            };
            let targets: Vec<&TargetScores> =
                outputs.iter().flat_map(|scores| &scores.targets).collect();
            let (keys, series) = (model.contender.keys(), self.series(&targets));
            let mut row = sheets.row("", &keys);
            for (at, measure) in self.measures.iter().enumerate() {
                let gain = baseline.as_ref().and_then(|baseline| series[at].minus(&baseline[at]));
                row.estimate(measure.measure, series[at].clone()).estimate(&gain_of(measure), gain);
            }
            row.set(&TARGETS, targets.iter().filter(|target| !target.measures[0].is_nan()).count())
                .set(&WINDOW_STEPS, self.steps.window)
                .set(&CHOSEN_ALPHA, model.found().map(|found| found.alpha));
            for (at, value) in model.contender.predictor.fitted().iter().enumerate() {
                let total: f64 = targets.iter().map(|target| target.fitted[at]).sum();
                row.set(&declared(value), total / targets.len() as f64);
            }
            if let Some(found) = model.found().filter(|_| sheets.wants(SEARCH)) {
                for tried in &found.tried {
                    sheets
                        .row(SEARCH, &keys)
                        .key("tried_alpha", tried.alpha)
                        .set(AUPR.measure, tried.aupr);
                }
            }
            outputs
                .iter()
                .flat_map(|scores| &scores.notes)
                .for_each(|text| sheets.note(&keys, text));
            if place == 0 {
                baseline = Some(series);
            }
        }
    }
}
