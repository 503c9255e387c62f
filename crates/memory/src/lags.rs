use linkcast_network::{Network, Snapshots};
use multiversion::multiversion;
use serde::{Deserialize, Serialize};

/// A network's memory at one lag. A mean over nothing is NaN.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    /// The lag in steps.
    pub lag: usize,
    /// Pearson's correlation of a link with its lagged self, averaged over links.
    pub autocorrelation: f64,
    /// Links left out of that mean because one of their two slices is constant.
    pub undefined_links: usize,
    /// The mean Jaccard similarity of snapshots this far apart, skipping pairs of empty ones.
    pub jaccard: f64,
}

/// The half-open step ranges during which one link is active.
type Runs = Vec<(usize, usize)>;

/// Memory at every lag from 1 to `max_lag`, or to the longest lag that the network has.
pub fn curve(network: &Network, max_lag: usize) -> Vec<Memory> {
    let lags = max_lag.min(network.step_count().saturating_sub(1));
    let mut runs = vec![Runs::new(); network.link_count()];
    for (step, snapshot) in network.snapshots().iter().enumerate() {
        for &link in snapshot {
            match runs[link as usize].last_mut() {
                Some(run) if run.1 == step => run.1 += 1,
                _ => runs[link as usize].push((step, step + 1)),
            }
        }
    }
    let jaccard = jaccard(network.snapshots(), &runs, lags);
    let (sums, defined) = autocorrelation(&runs, network.step_count(), lags);
    let at = |index: usize| Memory {
        lag: index + 1,
        autocorrelation: sums[index] / defined[index],
        undefined_links: runs.len() - defined[index] as usize,
        jaccard: jaccard[index],
    };
    (0..lags).map(at).collect()
}

/// The mean Jaccard similarity at a single lag, for lags too long to compute a whole curve.
pub fn jaccard_at(network: &Network, lag: usize) -> f64 {
    let mut active_at = vec![usize::MAX; network.link_count()];
    let (mut sum, mut pairs) = (0.0, 0.0);
    for step in lag..network.step_count() {
        let (early, late) = (network.snapshot(step - lag), network.snapshot(step));
        early.iter().for_each(|&link| active_at[link as usize] = step);
        let shared = late.iter().filter(|&&link| active_at[link as usize] == step).count();
        if early.len() + late.len() > 0 {
            sum += shared as f64 / (early.len() + late.len() - shared) as f64;
            pairs += 1.0;
        }
    }
    sum / pairs
}

/// Per lag, the sum of the links' correlations and the number of links that have one.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn autocorrelation(links: &[Runs], steps: usize, lags: usize) -> (Vec<f64>, Vec<f64>) {
    let (mut sums, mut defined) = (vec![0.0; lags], vec![0.0; lags]);
    let lengths: Vec<f64> = (1..=lags).map(|lag| (steps - lag) as f64).collect();
    let mut bends = vec![0_i32; lags + 2];
    let [mut both, mut early, mut late] = [(); 3].map(|()| vec![0.0; lags]);
    for runs in links {
        let total: usize = runs.iter().map(|run| run.1 - run.0).sum();
        overlaps(runs, total, &mut bends, &mut both);
        remaining(runs.iter().copied(), total, &mut late);
        remaining(runs.iter().rev().map(|run| (steps - run.1, steps - run.0)), total, &mut early);
        let counts = both.iter().zip(&early).zip(&late).zip(&lengths);
        for ((sum, defined), (((xy, x), y), n)) in sums.iter_mut().zip(&mut defined).zip(counts) {
            // A constant slice has no covariance either, so it adds nothing to the sum.
            let spread = x * (n - x) * y * (n - y);
            let is_defined = spread > 0.0;
            *sum += (n * xy - x * y) / if is_defined { spread } else { 1.0 }.sqrt();
            *defined += if is_defined { 1.0 } else { 0.0 };
        }
    }
    (sums, defined)
}

/// Counts a link's contact pairs at each lag. Two runs overlap in a trapezoid of the lag, so
/// its four corners are noted and summed twice.
fn overlaps(runs: &Runs, total: usize, bends: &mut [i32], pairs: &mut [f64]) {
    let lags = pairs.len();
    bends.fill(0);
    for (at, &(start, end)) in runs.iter().enumerate() {
        bends[(end - start).min(lags + 1)] += 1;
        for &(from, to) in runs[at + 1..].iter().take_while(|later| later.0 - end < lags) {
            bends[from - end] += 1;
            bends[(from - start).min(lags + 1)] -= 1;
            bends[(to - end).min(lags + 1)] -= 1;
            bends[(to - start).min(lags + 1)] += 1;
        }
    }
    let (mut count, mut slope) = (total as i32, -(runs.len() as i32));
    for (pairs, bend) in pairs.iter_mut().zip(&bends[1..]) {
        count += slope;
        slope += bend;
        *pairs = f64::from(count);
    }
}

/// Counts the contacts left after cutting 1, 2, ... steps from the front.
fn remaining(runs: impl Iterator<Item = (usize, usize)>, mut left: usize, counts: &mut [f64]) {
    let (lags, mut filled) = (counts.len(), 0);
    for step in runs.flat_map(|run| run.0..run.1).take_while(|&step| step < lags) {
        counts[filled..step].fill(left as f64);
        (filled, left) = (step, left - 1);
    }
    counts[filled..].fill(left as f64);
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn jaccard(snapshots: &Snapshots, links: &[Runs], lags: usize) -> Vec<f64> {
    let steps = snapshots.len();
    let sizes: Vec<f64> = snapshots.iter().map(|snapshot| snapshot.len() as f64).collect();
    // Differences, by later step, of the number of links shared with the current step.
    let mut changes = vec![0_i32; steps + 1];
    let mut next_run = vec![0; links.len()];
    let (mut sums, mut shared, mut empty_pairs) = (vec![0.0; lags], vec![0.0; lags], vec![0; lags]);
    let mut mark = |changes: &mut [i32], link: usize, step: usize, sign: i32| {
        let runs = &links[link][next_run[link]..];
        let (start, end) = runs[0];
        if step != if sign > 0 { start } else { end - 1 } {
            return;
        }
        changes[end] -= sign;
        for &(from, to) in runs[1..].iter().take_while(|later| later.0 - end < lags) {
            changes[from] += sign;
            changes[to] -= sign;
        }
        next_run[link] += usize::from(sign < 0);
    };
    for (step, snapshot) in snapshots.iter().enumerate() {
        let later = &sizes[step + 1..steps.min(step + 1 + lags)];
        if snapshot.is_empty() {
            empty_pairs.iter_mut().zip(later).for_each(|(n, &size)| *n += u32::from(size == 0.0));
            continue;
        }
        snapshot.iter().for_each(|&link| mark(&mut changes, link as usize, step, 1));
        let mut count = snapshot.len() as i32;
        for (shared, change) in shared.iter_mut().zip(&changes[step + 1..]) {
            count += change;
            *shared = f64::from(count);
        }
        let own = sizes[step];
        for ((sum, shared), size) in sums.iter_mut().zip(&shared).zip(later) {
            *sum += shared / (own + size - shared);
        }
        snapshot.iter().for_each(|&link| mark(&mut changes, link as usize, step, -1));
    }
    (0..lags).map(|at| sums[at] / (steps - at - 1 - empty_pairs[at] as usize) as f64).collect()
}
