//! Advice on `--bin`.

use linkcast_network::{Network, Notation};

use super::Contacts;

/// Jitter is looked for in this many steps.
const JUDGED_STEPS: usize = 500;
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

/// Further periods at which sensors scan.
const SCAN_PERIODS: [(f64, &str); 11] = [
    (2.0, "2s"),
    (10.0, "10s"),
    (30.0, "30s"),
    (120.0, "2min"),
    (180.0, "3min"),
    (600.0, "10min"),
    (1200.0, "20min"),
    (1800.0, "30min"),
    (7200.0, "2h"),
    (14_400.0, "4h"),
    (43_200.0, "12h"),
];

impl Contacts {
    /// What to write after `--bin`, where times are too fine: steps hold about one contact, or scans jitter.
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
        let more = SCAN_PERIODS.iter().filter_map(|&(seconds, name)| {
            Some((seconds / network.clock().unit_seconds?, name.into()))
        });
        let distance = |width: &(f64, String)| (width.0 / units - 1.0).abs();
        let round = widths
            .iter()
            .cloned()
            .chain(more)
            .filter(|width| distance(width) < 0.15)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let (units, name) = round.unwrap_or((units, units.to_string()));
        // The better origin is the one that cuts fewer scans in two.
        let offset = if let Notation::DateTime(Some(seconds)) = network.clock().notation {
            f64::from(seconds)
        } else {
            0.0
        };
        let width = (units * per_unit).max(1.0) as i64;
        let cuts = |origin: i64| {
            let is_cut = |two: &&[i64]| {
                two[1] - two[0] < width / 4
                    && (two[0] - origin).div_euclid(width) != (two[1] - origin).div_euclid(width)
            };
            network.times().windows(2).filter(is_cut).count()
        };
        Some(if cuts((-offset * per_unit) as i64) < cuts(network.times()[0]) {
            name + " --align-bins"
        } else {
            name
        })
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
