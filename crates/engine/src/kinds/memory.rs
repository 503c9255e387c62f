//! How alike a network is to itself some steps later.

use std::sync::Arc;

use anyhow::{Result, ensure};
use linkcast_network::random;
use linkcast_tables::Measure;
use serde::Serialize;

use crate::evaluation::log_marks;
use crate::kind::{Pending, Procedure, Sheets};
use crate::queue::{Requests, Ticket};
use crate::task::{Running, Task};
use crate::{Data, Kind, Layout, Models, UsualFigure};

/// Autocorrelation and Jaccard similarity against lag.
pub static MEMORY: Kind = Kind {
    name: "memory",
    summary: "Autocorrelation and Jaccard similarity against lag.",
    models: Models::None,
    has_strategies: false,
    figure: UsualFigure::Curves { x: "lag", y: &[&AUTOCORRELATION, &JACCARD] },
    prepare: |settings, _| {
        let (max_lag, seed) = (settings.max_lag(), settings.seed());
        let curves = Curves { max_lag, shuffle_seed: settings.shuffled().then_some(seed) };
        Arc::new(Memory { curves, all_lags: settings.all_lags() })
    },
};

static AUTOCORRELATION: Measure = Measure::new(
    "autocorrelation",
    "Autocorrelation",
    "Pearson's correlation of a link with itself some steps later, averaged over the links where it is defined.",
);
static UNDEFINED_LINKS: Measure = Measure::new(
    "undefined_links",
    "Undefined links",
    "The links that have no autocorrelation at this lag, since they never change.",
);
pub static JACCARD: Measure = Measure::new(
    "jaccard",
    "Jaccard similarity",
    "Of the pairs in either of two snapshots, the share that is in both, averaged over the snapshots that are so far apart.",
);

pub static MINUTES_APART: Measure = Measure::new(
    "minutes_apart",
    "Minutes apart",
    "The median clock time between steps that are so far apart, with the pauses between them. Times of unknown unit stay in that unit.",
);

struct Memory {
    curves: Curves,
    all_lags: bool,
}

#[derive(Clone, Serialize)]
struct Curves {
    max_lag: usize,
    shuffle_seed: Option<u64>,
}

impl Procedure for Memory {
    fn layouts(&self) -> Vec<Layout> {
        vec![Layout::new(
            "",
            &["lag"],
            &[&AUTOCORRELATION, &UNDEFINED_LINKS, &JACCARD, &MINUTES_APART],
        )]
    }

    fn queue(&self, requests: &mut Requests<'_>) -> Result<Box<dyn Pending>> {
        ensure!(
            requests.data.network.step_count() > 1,
            "the data has only one step, so it has no memory to measure; check the time column and --bin"
        );
        Ok(Box::new(Queued {
            curves: requests.add(self.curves.clone(), None),
            all_lags: self.all_lags,
            data: requests.data.clone(),
        }))
    }
}

impl Task for Curves {
    type Output = Vec<linkcast_memory::Memory>;

    fn describe(&self) -> String {
        "memory".into()
    }

    fn run(&self, data: &Data, running: &Running<'_>) -> Result<Self::Output> {
        running.tick(1)?;
        let shuffled =
            self.shuffle_seed.map(|seed| data.network.shuffled(&mut random::generator(seed, 0)));
        Ok(linkcast_memory::curve(shuffled.as_ref().unwrap_or(&data.network), self.max_lag))
    }
}

struct Queued {
    curves: Ticket<Curves>,
    data: Arc<Data>,
    all_lags: bool,
}

impl Pending for Queued {
    fn tabulate(&self, sheets: &mut Sheets<'_>) {
        let Some(curve) = self.curves.output() else { return };
        let marks = log_marks(curve.len(), 1);
        for memory in curve.iter().filter(|memory| self.all_lags || marks.contains(&memory.lag)) {
            sheets
                .row("", &[])
                .key("lag", memory.lag)
                .set(&AUTOCORRELATION, memory.autocorrelation)
                .set(&UNDEFINED_LINKS, memory.undefined_links)
                .set(&JACCARD, memory.jaccard)
                .set(&MINUTES_APART, self.data.minutes_apart(memory.lag));
        }
    }
}
