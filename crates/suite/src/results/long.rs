use anyhow::Result;
use linkcast_io::Value;
use linkcast_memory::InterEventTimes;
use linkcast_rollout::{Accuracy, CURVE_POINTS};

use super::{Finished, REAL, ResultTable, Row};
use crate::Blocks;
use crate::plan::layout::{Layout, one_percent};
use crate::task::{Epidemics, Output, Rollouts, Trajectories};

/// Suffix, further keys and values of each table.
pub const TABLES: [[&str; 3]; 5] = [
    [
        "",
        "strategy",
        "~recall ~weighted_recall ~spread_error ~precision count_error ~recall_gain ~weighted_recall_gain ~spread_error_gain \
         recall_ratio weighted_recall_ratio spread_error_ratio reach real_reach noise_floor ks_distance burstiness \
         real_burstiness starts horizon_steps blocks range chosen_alpha",
    ],
    [
        "_gaps",
        "strategy gap",
        "gap_share ~recall ~weighted_recall jaccard recall_decay weighted_recall_decay jaccard_decay blocks range",
    ],
    ["_inter_event", "strategy inter_event_time", "density"],
    ["_groups", "strategy group scaled_time", "scaled_density"],
    ["_epidemic", "strategy gap", "~reach blocks range"],
];
/// The measures that are compared with the baseline's.
const COMPARED: [&str; 3] = ["recall", "weighted_recall", "spread_error"];
/// A group of links with fewer inter-event times than this has no density worth showing.
const MIN_GROUP_TIMES: u64 = 100;

type Cells = [(String, Value)];

/// Adds the rows of jobs that differ only in their model.
pub fn add(
    compared: &[Finished<'_>],
    has_baseline: bool,
    tables: &mut [ResultTable],
) -> Result<()> {
    let mut baseline: Option<[Option<Blocks>; 3]> = None;
    for (index, Finished { job, data, outputs, search }) in compared.iter().enumerate() {
        let layout = Layout::new(job, &data.network)?;
        let (mut all, mut jaccard) = (Rollouts::default(), &[][..]);
        for output in outputs {
            match &**output {
                Output::Long(block) => all.extend(block),
                Output::Jaccard(values) => jaccard = values,
                _ => {}
            }
        }
        if index == 0 {
            let cells = Row::new(&job.context).with("model", REAL).with("strategy", REAL).cells;
            add_distributions(&cells, &all.real, &layout, tables);
        }
        let series = |samples: &mut dyn Iterator<Item = f64>| {
            Blocks::new(&layout.steps, samples, layout.horizon)
        };
        let errors = |epidemics: &Epidemics| {
            let mut errors = epidemics
                .iter()
                .zip(&all.real.epidemics)
                .map(|(a, b)| (a[CURVE_POINTS - 1] - b[CURVE_POINTS - 1]).abs());
            (!epidemics.is_empty()).then(|| series(&mut errors))
        };
        let reach = |epidemics: &Epidemics| {
            series(&mut epidemics.iter().map(|curve| curve[CURVE_POINTS - 1])).mean()
        };
        let real_times = all.real.inter_event.pooled();
        for (strategy, own) in
            job.predictor.iter().flat_map(|predictor| &predictor.strategies).zip(&all.predicted)
        {
            let cells = Row::new(&job.cells()).with("strategy", strategy.name()).cells;
            let measure = |of: fn(&Accuracy) -> f64| series(&mut own.accuracy.iter().map(of));
            let measures = [
                Some(measure(|a| a.recall)),
                Some(measure(|a| a.weighted_recall)),
                errors(&own.epidemics),
            ];
            let mut row = Row::new(&cells);
            for (at, name) in COMPARED.into_iter().enumerate() {
                let pair = measures[at]
                    .as_ref()
                    .zip(baseline.as_ref().and_then(|baseline| baseline[at].as_ref()));
                row = row
                    .estimate(name, measures[at].clone())
                    .estimate(&format!("{name}_gain"), pair.and_then(|(own, base)| own.minus(base)))
                    .with(
                        &format!("{name}_ratio"),
                        pair.map(|(own, base)| own.mean() / base.mean()),
                    );
            }
            baseline = baseline.or(has_baseline.then_some(measures));
            let times = own.inter_event.pooled();
            tables[0].push(
                row.estimate("precision", Some(measure(|a| a.precision)))
                    .with("count_error", measure(|a| a.count_error).mean())
                    .with("reach", reach(&own.epidemics))
                    .with("real_reach", reach(&all.real.epidemics))
                    .with("noise_floor", errors(&all.real_again).map(|errors| errors.mean()))
                    .with("ks_distance", times.distance(&real_times))
                    .with("burstiness", times.burstiness())
                    .with("real_burstiness", real_times.burstiness())
                    .with("starts", layout.steps.len())
                    .with("horizon_steps", layout.horizon)
                    .with("chosen_alpha", search.as_ref().map(|search| search.alpha)),
            );
            let gaps = Gaps {
                gaps: layout.gaps(&data.network),
                one_percent: one_percent(&data.network),
                jaccard,
            };
            gaps.add(&cells, own, &layout, &mut tables[1]);
            add_distributions(&cells, own, &layout, tables);
        }
    }
    Ok(())
}

struct Gaps<'a> {
    gaps: Vec<usize>,
    one_percent: usize,
    jaccard: &'a [f64],
}

impl Gaps<'_> {
    fn add(&self, cells: &Cells, own: &Trajectories, layout: &Layout, table: &mut ResultTable) {
        let mut at_first_gap = None;
        for (at, &gap) in self.gaps.iter().enumerate() {
            let series = |measure: usize| {
                Blocks::new(
                    &layout.steps,
                    own.accuracy.iter().map(|a| a.by_gap[at][measure].into()),
                    gap,
                )
            };
            let (recall, weighted) = (series(0), series(1));
            let values = [recall.mean(), weighted.mean(), self.jaccard[at]];
            let first = *at_first_gap.get_or_insert(values);
            // The paper's decay rate, with its sign turned so that a faster fall is a larger number.
            let decay =
                |at: usize| (first[at] - values[at]) * self.one_percent as f64 / (gap - 1) as f64;
            table.push(
                Row::new(cells)
                    .with("gap", gap)
                    .with("gap_share", gap as f64 / self.one_percent as f64)
                    .estimate("recall", Some(recall))
                    .estimate("weighted_recall", Some(weighted))
                    .with("jaccard", values[2])
                    .with("recall_decay", decay(0))
                    .with("weighted_recall_decay", decay(1))
                    .with("jaccard_decay", decay(2)),
            );
        }
    }
}

/// Adds what the real contacts have too: inter-event times and epidemic curves.
fn add_distributions(
    cells: &Cells,
    own: &Trajectories,
    layout: &Layout,
    tables: &mut [ResultTable],
) {
    let InterEventTimes { groups } = &own.inter_event;
    for (time, density) in own.inter_event.pooled().density() {
        tables[2].push(Row::new(cells).with("inter_event_time", time).with("density", density));
    }
    for (group, times) in
        groups.iter().enumerate().filter(|group| group.1.0.iter().sum::<u64>() >= MIN_GROUP_TIMES)
    {
        let mean = times.mean();
        for (time, density) in times.density() {
            tables[3].push(
                Row::new(cells)
                    .with("group", group + 1)
                    .with("scaled_time", time / mean)
                    .with("scaled_density", density * mean),
            );
        }
    }
    let gap = |point: usize| point * layout.horizon / CURVE_POINTS;
    for point in
        (0..CURVE_POINTS).filter(|&point| !own.epidemics.is_empty() && gap(point + 1) > gap(point))
    {
        let reach = Blocks::new(
            &layout.steps,
            own.epidemics.iter().map(|curve| curve[point]),
            layout.horizon,
        );
        tables[4].push(Row::new(cells).with("gap", gap(point + 1)).estimate("reach", Some(reach)));
    }
}
