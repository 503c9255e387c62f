use linkcast_rollout::{Accuracy, AtGap, CURVE_POINTS};
use linkcast_tables::{BLOCKS, Blocks, Key, Measure, RANGE, Row};

use super::measures::*;
use super::task::{Epidemics, JaccardAtGaps, RollOut, Rollouts, Trajectories};
use crate::Layout;
use crate::fit::Tickets;
use crate::kind::{Pending, Sheets};
use crate::kinds::memory::{JACCARD, MINUTES_APART};
use crate::queue::Ticket;
use crate::search::CHOSEN_ALPHA;

/// The model and strategy of rows that describe the real contacts.
pub const REAL: &str = "real";

const GAPS: &str = "_gaps";
const INTER_EVENT: &str = "_inter_event";
const GROUPS: &str = "_groups";
const EPIDEMIC: &str = "_epidemic";

/// The measures that are compared with the baseline's.
static COMPARED: [&Measure; 3] = [&RECALL, &WEIGHTED_RECALL, &SPREAD_ERROR];
/// A group of links with fewer inter-event times than this has no density worth showing.
const MIN_GROUP_TIMES: u64 = 100;

/// Along a curve, reach has a range.
fn reach_so_far() -> Measure {
    REACH.clone().with_interval()
}

pub fn layouts(forecasts_counts: bool) -> Vec<Layout> {
    let main = Layout::new("", &["strategy"], &COMPARED);
    // With the true counts these two say nothing new.
    let of_counts = [&PRECISION, &COUNT_ERROR];
    let main = if forecasts_counts { main.and(of_counts) } else { main.and_details(of_counts) }
        .and_details(&COMPARED.map(Measure::gain))
        .and_details(&COMPARED.map(Measure::ratio))
        .and([&REACH, &REAL_REACH, &RELATIVE_SPREAD_ERROR, &NOISE_FLOOR])
        .and_details([
            &KS_DISTANCE,
            &MEMORYLESS_DISTANCE,
            &BURSTINESS,
            &REAL_BURSTINESS,
            &STARTS,
            &HORIZON_STEPS,
        ])
        .and([&BLOCKS, &RANGE, &CHOSEN_ALPHA]);
    let gaps =
        Layout::new(GAPS, &["strategy", "gap"], &[&GAP_SHARE, &RECALL, &WEIGHTED_RECALL, &JACCARD])
            .and([
                &RECALL_DECAY,
                &WEIGHTED_RECALL_DECAY,
                &JACCARD_DECAY,
                &BLOCKS,
                &RANGE,
                &MINUTES_APART,
            ]);
    vec![
        main,
        gaps,
        Layout::new(INTER_EVENT, &["strategy", "inter_event_time"], &[&DENSITY]),
        Layout::new(GROUPS, &["strategy", "group", "scaled_time"], &[&SCALED_DENSITY]),
        Layout::new(
            EPIDEMIC,
            &["strategy", "gap"],
            &[&reach_so_far(), &BLOCKS, &RANGE, &MINUTES_APART],
        ),
    ]
}

pub struct Queued {
    pub data: std::sync::Arc<crate::Data>,
    pub starts: Vec<usize>,
    pub horizon: usize,
    pub gaps: Vec<usize>,
    /// 1% of T, in steps.
    pub one_percent: usize,
    pub jaccard: Ticket<JaccardAtGaps>,
    pub models: Vec<Option<Tickets<RollOut>>>,
}

/// One series for each of [`COMPARED`]; the spread error has none without an epidemic.
type Compared = [Option<Blocks>; 3];

impl Pending for Queued {
    fn tabulate(&self, sheets: &mut Sheets<'_>) {
        let (mut baseline, mut has_real_rows) = (None, false);
        for (place, model) in self.models.iter().enumerate() {
            let Some((model, outputs)) =
                model.as_ref().and_then(|model| Some((model, model.outputs()?)))
            else {
                continue;
            };
            let all = Rollouts::joined(&outputs);
            if !std::mem::replace(&mut has_real_rows, true) {
                self.add_distributions(
                    &[Key::new("model", REAL), Key::new("strategy", REAL)],
                    &all.real,
                    sheets,
                );
            }
            for (strategy, predicted) in model.contender.strategies.iter().zip(&all.predicted) {
                let keys =
                    [model.contender.keys(), vec![Key::new("strategy", strategy.name)]].concat();
                let mut row = sheets.row("", &keys);
                let compared = self.compare(&mut row, predicted, &all, baseline.as_ref());
                self.summarise(&mut row, predicted, &all);
                row.set(&CHOSEN_ALPHA, model.found().map(|found| found.alpha));
                // If the first model failed, no other may stand in for it.
                baseline = baseline.or((place == 0).then_some(compared));
                self.add_gaps(&keys, predicted, sheets);
                self.add_distributions(&keys, predicted, sheets);
            }
            all.notes.iter().for_each(|text| sheets.note(&model.contender.keys(), text));
        }
    }
}

fn final_reach(epidemics: &Epidemics) -> impl Iterator<Item = f64> {
    epidemics.iter().map(|curve| curve[CURVE_POINTS - 1])
}

impl Queued {
    /// A series of one sample per start, each of which spans the horizon.
    fn series(&self, samples: impl Iterator<Item = f64>) -> Blocks {
        Blocks::new(&self.starts, samples, self.horizon)
    }

    fn accuracy(&self, of: &Trajectories, measure: fn(&Accuracy) -> f64) -> Blocks {
        self.series(of.accuracy.iter().map(measure))
    }

    fn spread_errors(&self, epidemics: &Epidemics, real: &Epidemics) -> Option<Blocks> {
        let errors =
            final_reach(epidemics).zip(final_reach(real)).map(|(reach, real)| (reach - real).abs());
        (!epidemics.is_empty()).then(|| self.series(errors))
    }

    fn compare(
        &self,
        row: &mut Row<'_>,
        predicted: &Trajectories,
        all: &Rollouts,
        baseline: Option<&Compared>,
    ) -> Compared {
        let compared = [
            Some(self.accuracy(predicted, |accuracy| accuracy.recall)),
            Some(self.accuracy(predicted, |accuracy| accuracy.weighted_recall)),
            self.spread_errors(&predicted.epidemics, &all.real.epidemics),
        ];
        for (at, (measure, series)) in COMPARED.iter().zip(&compared).enumerate() {
            row.estimate(measure, series.clone());
            if let Some((series, baseline)) =
                series.as_ref().zip(baseline.and_then(|all| all[at].as_ref()))
            {
                row.estimate(&measure.gain(), series.minus(baseline))
                    .set(&measure.ratio(), series.mean() / baseline.mean());
            }
        }
        compared
    }

    fn summarise(&self, row: &mut Row<'_>, predicted: &Trajectories, all: &Rollouts) {
        let (times, real_times) = (predicted.inter_event.pooled(), all.real.inter_event.pooled());
        let real_reach = self.series(final_reach(&all.real.epidemics)).mean();
        let errors = self.spread_errors(&predicted.epidemics, &all.real.epidemics);
        let noise = self.spread_errors(&all.real_again, &all.real.epidemics);
        row.estimate(&PRECISION, self.accuracy(predicted, |accuracy| accuracy.precision))
            .set(&COUNT_ERROR, self.accuracy(predicted, |accuracy| accuracy.count_error).mean())
            .set(&REACH, self.series(final_reach(&predicted.epidemics)).mean())
            .set(&REAL_REACH, real_reach)
            .set(&RELATIVE_SPREAD_ERROR, errors.map(|errors| errors.mean() / real_reach))
            .set(&NOISE_FLOOR, noise.map(|errors| errors.mean()))
            .set(&KS_DISTANCE, times.distance(&real_times))
            .set(&MEMORYLESS_DISTANCE, real_times.distance_to_memoryless())
            .set(&BURSTINESS, times.burstiness())
            .set(&REAL_BURSTINESS, real_times.burstiness())
            .set(&STARTS, self.starts.len())
            .set(&HORIZON_STEPS, self.horizon);
    }

    fn add_gaps(&self, keys: &[Key], predicted: &Trajectories, sheets: &mut Sheets<'_>) {
        let Some(jaccard) = self.jaccard.output().filter(|_| sheets.wants(GAPS)) else { return };
        let series = |at: usize, measure: fn(&AtGap) -> f32| {
            let samples =
                predicted.accuracy.iter().map(|accuracy| measure(&accuracy.by_gap[at]).into());
            Blocks::new(&self.starts, samples, self.gaps[at])
        };
        let recall = |at: usize| series(at, |at_gap| at_gap.recall);
        let weighted = |at: usize| series(at, |at_gap| at_gap.weighted_recall);
        let (first_recall, first_weighted) = (recall(0).mean(), weighted(0).mean());
        for (at, &gap) in self.gaps.iter().enumerate() {
            let (recall, weighted) = (recall(at), weighted(at));
            // The paper's decay rate, with its sign turned so that a faster fall is a larger number.
            let decay =
                |first: f64, now: f64| (first - now) * self.one_percent as f64 / (gap - 1) as f64;
            sheets
                .row(GAPS, keys)
                .key("gap", gap)
                .set(&MINUTES_APART, self.data.minutes_apart(gap))
                .set(&GAP_SHARE, gap as f64 / self.one_percent as f64)
                .set(&JACCARD, jaccard[at])
                .set(&RECALL_DECAY, decay(first_recall, recall.mean()))
                .set(&WEIGHTED_RECALL_DECAY, decay(first_weighted, weighted.mean()))
                .set(&JACCARD_DECAY, decay(jaccard[0], jaccard[at]))
                .estimate(&RECALL, recall)
                .estimate(&WEIGHTED_RECALL, weighted);
        }
    }

    /// Adds what the real contacts have too: inter-event times and epidemic curves.
    fn add_distributions(&self, keys: &[Key], of: &Trajectories, sheets: &mut Sheets<'_>) {
        if sheets.wants(INTER_EVENT) {
            for bin in of.inter_event.pooled().density() {
                sheets
                    .row(INTER_EVENT, keys)
                    .key("inter_event_time", bin.centre)
                    .set(&DENSITY, bin.density);
            }
        }
        for (times, group) in of.inter_event.groups.iter().zip(1_usize..) {
            if sheets.wants(GROUPS) && times.0.iter().sum::<u64>() >= MIN_GROUP_TIMES {
                let mean = times.mean();
                for bin in times.density() {
                    let mut row = sheets.row(GROUPS, keys);
                    row.key("group", group)
                        .key("scaled_time", bin.centre / mean)
                        .set(&SCALED_DENSITY, bin.density * mean);
                }
            }
        }
        if sheets.wants(EPIDEMIC) && !of.epidemics.is_empty() {
            let gap = |point: usize| point * self.horizon / CURVE_POINTS;
            for point in (0..CURVE_POINTS).filter(|&point| gap(point + 1) > gap(point)) {
                let reach = self.series(of.epidemics.iter().map(|curve| curve[point]));
                sheets
                    .row(EPIDEMIC, keys)
                    .key("gap", gap(point + 1))
                    .set(&MINUTES_APART, self.data.minutes_apart(gap(point + 1)))
                    .estimate(&reach_so_far(), reach);
            }
        }
    }
}
