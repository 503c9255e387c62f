use anyhow::Result;
use linkcast_engine::{Data, Quiet, spoken};
use linkcast_io::{RowCounts, format_time};
use linkcast_network::Network;
use serde::Serialize;

use super::Contacts;

/// Jitter is looked for in this many steps.
const JUDGED_STEPS: usize = 500;
const LONGEST_GAPS: usize = 3;
/// Steps with fewer contacts than this on average may come from times that are too fine...
const SPARSE: f64 = 2.0;
/// ...unless consecutive steps are at least this alike, as they are on a sensor's own grid.
const ALIKE: f64 = 0.2;
/// A proposed bin gathers at least this many rows per step.
const FILLED: f64 = 4.0;
const ROUND_WIDTHS: [(f64, &str); 13] = [
    (0.01, "10ms"),
    (0.1, "100ms"),
    (1.0, "1s"),
    (5.0, "5s"),
    (20.0, "20s"),
    (60.0, "1min"),
    (300.0, "5min"),
    (900.0, "15min"),
    (3600.0, "1h"),
    (10_800.0, "3h"),
    (21_600.0, "6h"),
    (86_400.0, "1d"),
    (604_800.0, "7d"),
];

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

    /// A value for `--bin`, where times are too fine: steps hold about one contact, or scans jitter.
    pub fn suggested_bin(&self) -> Option<String> {
        let network = &self.data.network;
        let contacts = network.snapshots().contact_count() as f64;
        let is_sparse = || {
            contacts < SPARSE * network.step_count() as f64
                && linkcast_memory::jaccard_at(network, 1) < ALIKE
        };
        let period = jittered_period(network);
        if network.keeps_empty_steps() || !(period.is_some() || is_sparse()) {
            return None;
        }
        let per_unit = network.clock().ticks_per_unit() as f64;
        let widths: Vec<(f64, String)> = match network.clock().unit_seconds {
            Some(unit) => {
                ROUND_WIDTHS.iter().map(|&(seconds, name)| (seconds / unit, name.into())).collect()
            }
            None => (1..18)
                .map(|power| 10_f64.powi(power))
                .map(|units| (units, units.to_string()))
                .collect(),
        };
        let steps =
            |units: f64| steps_when_binned(network, (units * per_unit).max(1.0) as i64) as f64;
        let filling = widths
            .iter()
            .find(|width| contacts >= FILLED * steps(width.0))
            .filter(|width| steps(width.0) >= 10.0);
        // A scan's period is the better width, unless a narrower one already fills the steps.
        let scan = period
            .map(|ticks| ticks as f64 / per_unit)
            .filter(|&units| filling.is_none_or(|width| units <= width.0 || !is_sparse()));
        let Some(units) = scan else { return filling.map(|width| width.1.clone()) };
        let round = widths.iter().find(|width| (width.0 / units - 1.0).abs() < 0.15);
        Some(round.map_or_else(|| units.to_string(), |width| width.1.clone()))
    }
}

/// The period at which links recur, if most do so regularly while many steps are far closer: the
/// mark of scans whose times jitter.
fn jittered_period(network: &Network) -> Option<i64> {
    let (times, mut latest, mut waits) = (
        &network.times()[..network.step_count().min(JUDGED_STEPS)],
        vec![None; network.link_count()],
        Vec::new(),
    );
    for (&time, snapshot) in times.iter().zip(network.snapshots().iter()) {
        waits.extend(
            snapshot.iter().filter_map(|&link| Some(time - latest[link as usize].replace(time)?)),
        );
    }
    let quartile = waits.len().checked_sub(1)? / 4;
    let period = *waits.select_nth_unstable(quartile).1;
    let regular = waits.iter().filter(|&&wait| (wait - period).abs() <= period / 5).count();
    let close = times.windows(2).filter(|pair| pair[1] - pair[0] < period / 4).count();
    (3 * regular > waits.len() && 5 * close > times.len()).then_some(period)
}

fn steps_when_binned(network: &Network, width: i64) -> usize {
    let origin = network.times()[0];
    network.times().chunk_by(|a, b| (a - origin) / width == (b - origin) / width).count()
}
