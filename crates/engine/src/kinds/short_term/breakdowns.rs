//! Where a model fails: its accuracy by target, by kind of contact and by hour of the day.

use std::collections::BTreeMap;

use linkcast_io::format_time;
use linkcast_tables::{BLOCKS, Blocks, Cell, Measure, RANGE, Weighted};
use serde::Deserialize;

use super::contact_kind::ContactKind;
use super::scored::{Scored, gain_of, with_gains};
use super::task::TargetScores;
use crate::kind::Sheets;
use crate::measures::{AUPR, RankingMeasure};
use crate::{Data, Layout};

/// A way to split the accuracy one step ahead.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Breakdown {
    /// A row for each predicted step.
    Target,
    /// Contacts that go on, that resume, and that are their pair's first.
    Kind,
    /// The hour of the day.
    Hour,
}

pub static TARGETS: Measure =
    Measure::new("targets", "Targets", "The predicted steps that have a contact.");
static TIME: Measure = Measure::new("time", "Time", "");
static HOUR: Measure = Measure::new("hour", "Hour of the day", "");
static CONTACTS: Measure =
    Measure::new("contacts", "Contacts", "The pairs that are active, summed over the steps.");
static CONTACT_SHARE: Measure = Measure::new(
    "contact_share",
    "Share of contacts",
    "The share of a target's contacts that are of this kind, averaged over the targets.",
);
static AUPR_LOSS: Measure = Measure::new(
    "aupr_loss",
    "AUPR lost",
    "What the contacts of this kind cost. The three kinds add up to 1 − AUPR.",
)
.lower_is_better()
.with_interval();

impl Breakdown {
    pub(super) const ALL: [Self; 3] = [Self::Target, Self::Kind, Self::Hour];

    /// What follows the experiment's name in that of its table.
    pub fn suffix(self) -> &'static str {
        ["_by_target", "_by_kind", "_by_hour"][self as usize]
    }

    pub(super) fn layout(self, measures: &[RankingMeasure]) -> Layout {
        match self {
            Self::Target => {
                let plain: Vec<_> = measures
                    .iter()
                    .map(|each| Measure { has_interval: false, ..each.measure.clone() })
                    .collect();
                Layout::new(self.suffix(), &["step"], &[&TIME, &HOUR, &CONTACTS]).and(&plain)
            }
            Self::Kind => Layout::new(self.suffix(), &["contact_kind"], &[])
                .and(&with_gains(&[AUPR]))
                .and([&CONTACT_SHARE, &AUPR_LOSS, &BLOCKS])
                .and_details([&RANGE]),
            Self::Hour => Layout::new(self.suffix(), &["hour"], &[])
                .and(&with_gains(measures))
                .and([&TARGETS, &BLOCKS])
                .and_details([&RANGE]),
        }
    }

    pub(super) fn tabulate(
        self,
        model: &Scored<'_>,
        baseline: Option<&Scored<'_>>,
        data: &Data,
        sheets: &mut Sheets<'_>,
    ) {
        match self {
            Self::Target => by_target(model, data, sheets),
            Self::Kind => by_kind(model, baseline, sheets),
            Self::Hour => by_hour(model, baseline, data, sheets),
        }
    }
}

fn by_target(model: &Scored<'_>, data: &Data, sheets: &mut Sheets<'_>) {
    for (step, target) in model.busy_targets() {
        let time = format_time(data.network.times()[step], data.network.clock());
        let mut row = sheets.row(Breakdown::Target.suffix(), &model.keys);
        row.key("step", step)
            .set(&TIME, Cell::parse(&time))
            .set(&HOUR, data.hour(step))
            .set(&CONTACTS, target.contacts());
        for (measure, &value) in model.measures.iter().zip(&target.measures) {
            row.set(measure.measure, value);
        }
    }
}

/// A kind's AUPR is the mean precision at its contacts. Each weighs as it does in the whole AUPR,
/// so that the kinds' shares times their AUPRs add up to it.
fn by_kind(model: &Scored<'_>, baseline: Option<&Scored<'_>>, sheets: &mut Sheets<'_>) {
    for kind in ContactKind::ALL {
        let part = |target: &&TargetScores| {
            let (tally, all) = (target.by_kind[kind as usize], target.contacts() as f64);
            Weighted { sum: tally.precision / all, weight: tally.contacts as f64 / all }
        };
        let aupr = |of: &Scored<'_>| Blocks::weighted(of.steps, of.targets.iter().map(part), 1);
        let by_target = |value: fn(Weighted) -> f64| {
            Blocks::new(model.steps, model.targets.iter().map(part).map(value), 1)
        };
        sheets
            .row(Breakdown::Kind.suffix(), &model.keys)
            .key("contact_kind", kind.name())
            .estimate(AUPR.measure, aupr(model))
            .estimate(
                &gain_of(&AUPR),
                baseline.and_then(|baseline| aupr(model).minus(&aupr(baseline))),
            )
            .set(&CONTACT_SHARE, by_target(|part| part.weight).mean())
            .estimate(&AUPR_LOSS, by_target(|part| part.weight - part.sum));
    }
}

fn by_hour(
    model: &Scored<'_>,
    baseline: Option<&Scored<'_>>,
    data: &Data,
    sheets: &mut Sheets<'_>,
) {
    let mut counts = BTreeMap::<usize, usize>::new();
    for hour in model.busy_targets().filter_map(|(step, _)| data.hour(step)) {
        *counts.entry(hour).or_default() += 1;
    }
    for (hour, targets) in counts {
        let mut row = sheets.row(Breakdown::Hour.suffix(), &model.keys);
        row.key("hour", hour).set(&TARGETS, targets);
        model.estimate(&mut row, baseline, |step| data.hour(step) == Some(hour));
    }
}
