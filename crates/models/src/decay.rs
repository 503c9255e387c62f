use std::sync::Arc;

use linkcast_network::LinkId;
use multiversion::multiversion;

use crate::activity::Activity;
use crate::parameter::{Between, Parameter};

/// The decay rates that a model accepts.
pub const RATES: Between = Between(0.0, 1000.0);
/// The paper's decay rate.
pub const PAPER_RATE: f64 = 0.5;

/// A decay rate as a model's parameter.
pub fn tau(field: &mut f64) -> Parameter<'_> {
    Parameter::new("tau", field, RATES, "decay rate per step")
}

/// `exp(-x)` is 0 in `f64` beyond this.
const UNDERFLOW: f64 = 746.0;
/// A term `exp(-x)` beyond this cannot change a sum that is at least 1.
const NEGLIGIBLE: f64 = 40.0;

/// The weights `exp(-tau * age)` of a window.
#[derive(Clone, Debug)]
pub struct Kernel {
    pub tau: f64,
    /// Ends with a 0 that stands for every greater age.
    weights: Arc<[f64]>,
    /// Contacts more than this many steps before a link's latest one do not affect its sum.
    pub reach: u32,
}

impl Kernel {
    pub fn new(tau: f64, window: usize) -> Self {
        let ages = window.min((UNDERFLOW / tau).min(1e18) as usize + 1);
        let weights = (0..ages).map(|age| (-tau * age as f64).exp()).chain([0.0]).collect();
        Self { tau, weights, reach: (NEGLIGIBLE / tau) as u32 }
    }

    #[inline]
    pub fn weight(&self, age: u32) -> f64 {
        self.weights[(age as usize).min(self.weights.len() - 1)]
    }

    /// Whether a contact that is about to leave the window counts beside its link's latest, of this age.
    pub fn still_counts(&self, window: usize, age: u32) -> bool {
        window as u32 - 1 - age <= self.reach
    }

    /// A link's decayed sum as of its latest contact.
    ///
    /// It is summed afresh, never by subtracting expired contacts, so that equal histories give
    /// equal bits and an idle link gives exactly 0.
    pub fn peak(&self, steps: &[u32]) -> f64 {
        let Some(&latest) = steps.last() else { return 0.0 };
        if self.tau == 0.0 {
            return steps.len() as f64;
        }
        let ages = steps.iter().rev().map(|step| latest - step);
        ages.take_while(|&age| age <= self.reach).map(|age| self.weight(age)).sum()
    }
}

/// The self-driven tendency (the paper's Eq. 1) of every link, brought up to date on demand.
#[derive(Clone, Debug)]
pub struct Decay {
    pub kernel: Kernel,
    peaks: Vec<f64>,
    latest: Vec<u32>,
    refreshed_at: Vec<usize>,
    steps_seen: usize,
}

impl Decay {
    pub fn new(tau: f64, window: usize) -> Self {
        let kernel = Kernel::new(tau, window);
        Self { kernel, peaks: vec![], latest: vec![], refreshed_at: vec![], steps_seen: 0 }
    }

    pub fn fill(&mut self, activity: &Activity, out: &mut [f64]) {
        self.catch_up(activity);
        decayed(&self.peaks, &self.latest, activity.now(), &self.kernel.weights, out);
    }

    pub fn fill_some(&mut self, activity: &Activity, links: &[LinkId], out: &mut [f64]) {
        self.catch_up(activity);
        for link in links.iter().map(|&link| link as usize) {
            out[link] = self.peaks[link] * self.kernel.weight(activity.now() - self.latest[link]);
        }
    }

    fn catch_up(&mut self, activity: &Activity) {
        let (links, steps) = (activity.link_count(), activity.history.len());
        self.peaks.resize(links, 0.0);
        self.latest.resize(links, 0);
        self.refreshed_at.resize(links, 0);
        let first = |steps: usize| steps.saturating_sub(activity.window);
        let entered = activity.history.during(self.steps_seen.max(first(steps))..steps);
        let left = activity.history.during(first(self.steps_seen)..first(steps));
        for &link in entered.iter().chain(left) {
            if std::mem::replace(&mut self.refreshed_at[link as usize], steps) != steps {
                self.refresh(link, activity);
            }
        }
        self.steps_seen = steps;
    }

    fn refresh(&mut self, link: LinkId, activity: &Activity) {
        let steps = activity.steps(link);
        self.peaks[link as usize] = self.kernel.peak(steps);
        self.latest[link as usize] = steps.last().copied().unwrap_or(0);
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn decayed(peaks: &[f64], latest: &[u32], now: u32, weights: &[f64], out: &mut [f64]) {
    let Some(oldest) = weights.len().checked_sub(1) else { return };
    for ((out, peak), latest) in out.iter_mut().zip(peaks).zip(latest) {
        *out = peak * weights[((now - latest) as usize).min(oldest)];
    }
}
