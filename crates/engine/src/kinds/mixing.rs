//! Who mixes with whom: the contacts within and between groups of people.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Result, ensure};
use linkcast_tables::Measure;

use crate::data::minutes;
use crate::kind::{Pending, Procedure, Sheets};
use crate::queue::Requests;
use crate::{Data, Kind, Layout, Models, UsualFigure};

pub static MIXING: Kind = Kind {
    name: "mixing",
    summary: "The contacts within and between the data set's groups.",
    models: Models::None,
    has_strategies: false,
    figure: UsualFigure::None,
    prepare: |_, _| Arc::new(Mixing),
};

/// The group of those who were given none.
const UNKNOWN: &str = "(no group)";

static PEOPLE: Measure =
    Measure::new("people", "People", "The members of the group who have any contact.");
static MINUTES: Measure = Measure::new(
    "minutes_per_person",
    "Minutes per person",
    "The time that a member of the group spends with members of the partner group over the whole recording. Time with two at once counts twice.",
);
static TIME_SHARE: Measure = Measure::new(
    "time_share",
    "Share of contacts",
    "Of a group's contacts, the share that is with the partner group.",
);
static PREFERENCE: Measure = Measure::new(
    "preference",
    "Times chance",
    "That share, over the partner group's share of everyone's contacts. It is 1 where people mix without regard to groups.",
);

/// It takes one pass over the contacts, and so has no task.
struct Mixing;

impl Procedure for Mixing {
    fn layouts(&self) -> Vec<Layout> {
        vec![Layout::new(
            "",
            &["group", "partner_group"],
            &[&PEOPLE, &MINUTES, &TIME_SHARE, &PREFERENCE],
        )]
    }

    fn queue(&self, requests: &mut Requests<'_>) -> Result<Box<dyn Pending>> {
        ensure!(
            !requests.data.groups.is_empty(),
            "mixing needs the data set's `groups` or `groups_file`"
        );
        Ok(Box::new(Queued(requests.data.clone())))
    }
}

struct Queued(Arc<Data>);

impl Pending for Queued {
    fn tabulate(&self, sheets: &mut Sheets<'_>) {
        let Data { network, groups, .. } = &*self.0;
        let named: Vec<&str> = network
            .names()
            .iter()
            .map(|id| groups.get(id).map_or(UNKNOWN, String::as_str))
            .collect();
        let names = Vec::from_iter(BTreeSet::from_iter(named.iter().copied()));
        let group_of: Vec<usize> =
            named.iter().map(|name| names.partition_point(|other| other < name)).collect();
        let mut contacts = vec![vec![0.0; names.len()]; names.len()];
        for (_, link) in network.contacts() {
            let [a, b] = network.links()[link as usize].map(|end| group_of[end as usize]);
            contacts[a][b] += 1.0;
            contacts[b][a] += 1.0;
        }
        let totals: Vec<f64> = contacts.iter().map(|row| row.iter().sum()).collect();
        let (step, total) =
            (minutes(network.resolution(), network.clock()), totals.iter().sum::<f64>());
        for (group, name) in names.iter().enumerate() {
            let people = group_of.iter().filter(|&&own| own == group).count();
            for (partner, &together) in contacts[group].iter().enumerate() {
                sheets
                    .row("", &[])
                    .key("group", *name)
                    .key("partner_group", names[partner])
                    .set(&PEOPLE, people)
                    .set(&MINUTES, step * together / people as f64)
                    .set(&TIME_SHARE, together / totals[group])
                    .set(&PREFERENCE, together * total / (totals[group] * totals[partner]));
            }
        }
    }
}
