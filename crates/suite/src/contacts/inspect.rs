use anyhow::Result;
use linkcast_engine::{Data, Quiet, spoken};
use linkcast_io::{RowCounts, format_time};
use serde::Serialize;

use super::Contacts;

const LONGEST_GAPS: usize = 3;

/// How a file was read. Lengths of time are in the file's units.
#[derive(Serialize)]
pub struct Inspection {
    /// N.
    pub nodes: usize,
    /// M.
    pub links: usize,
    /// T.
    pub steps: usize,
    /// Over all steps.
    pub contacts: usize,
    /// Where every row went.
    pub rows: RowCounts,
    /// The layout, as `--columns` takes it.
    pub columns: String,
    /// What separates the fields.
    pub delimiter: &'static str,
    /// The time of the first contact.
    pub first: String,
    /// The time of the last.
    pub last: String,
    /// The usual length of a step.
    pub resolution: f64,
    /// The same in words.
    pub resolution_text: String,
    /// The steps that are kept without a contact.
    pub empty_steps: usize,
    /// How busy the steps are.
    pub contacts_per_step: StepSizes,
    /// The longest stretches without a contact.
    pub longest_gaps: Vec<Gap>,
    /// See [`Contacts::suggested_bin`].
    pub suggested_bin: Option<String>,
}

/// The number of contacts in a step.
#[derive(Serialize)]
pub struct StepSizes {
    /// On average.
    pub mean: f64,
    /// In the middle step by size.
    pub median: usize,
    /// At most.
    pub max: usize,
}

/// A stretch without a contact.
#[derive(Serialize)]
pub struct Gap {
    /// The time of the contact before it.
    pub after: String,
    /// Up to the next contact.
    pub length: f64,
    /// The same in words.
    pub text: String,
}

impl Contacts {
    /// The load report: sizes, where every row went, gaps, and a bin where times are too fine.
    pub fn inspect(&self) -> Result<Inspection> {
        let (Data { network, rows, .. }, recording) =
            (&*self.data, self.dataset.recording(None, &Quiet)?);
        let (clock, resolution, contacts) =
            (network.clock(), network.resolution(), network.snapshots().contact_count());
        let mut sizes: Vec<usize> = network.snapshots().iter().map(<[_]>::len).collect();
        let busy: Vec<i64> = network
            .times()
            .iter()
            .zip(&sizes)
            .filter_map(|(&time, &size)| (size > 0).then_some(time))
            .collect();
        sizes.sort_unstable();
        let mut gaps: Vec<_> = busy
            .windows(2)
            .map(|pair| pair[0]..pair[1])
            .filter(|gap| gap.end - gap.start > resolution)
            .collect();
        gaps.sort_unstable_by_key(|gap| (gap.start - gap.end, gap.start));
        let in_units = |ticks: i64| ticks as f64 / clock.ticks_per_unit() as f64;
        let gap = |gap: &std::ops::Range<i64>| Gap {
            after: format_time(gap.start, clock),
            length: in_units(gap.end - gap.start),
            text: spoken(gap.end - gap.start, clock),
        };
        Ok(Inspection {
            nodes: network.node_count(),
            links: network.link_count(),
            steps: network.step_count(),
            contacts,
            rows: *rows,
            columns: recording.columns.clone(),
            delimiter: recording.delimiter,
            first: format_time(busy[0], clock),
            last: format_time(busy[busy.len() - 1], clock),
            resolution: in_units(resolution),
            resolution_text: spoken(resolution, clock),
            empty_steps: sizes.len() - busy.len(),
            contacts_per_step: StepSizes {
                mean: self.data.contacts_per_step(),
                median: sizes[sizes.len() / 2],
                max: sizes[sizes.len() - 1],
            },
            longest_gaps: gaps.iter().take(LONGEST_GAPS).map(gap).collect(),
            suggested_bin: self.suggested_bin(),
        })
    }
}
