//! Runs tasks on all cores, each at most once, through the cache if there is one.

use std::panic::AssertUnwindSafe;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Once, OnceLock};

use anyhow::{Result, anyhow};
use linkcast_models::AlphaSearch;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::plan::Job;
use crate::task::{Output, Work};
use crate::{Cache, Cancelled, Data, Watch};

type Slot = Arc<OnceLock<Result<Arc<Output>, String>>>;

/// The penalties that a search scored, and the one it chose.
#[derive(Clone, Debug)]
pub struct Search {
    pub scores: Vec<(f64, f64)>,
    pub alpha: f64,
}

pub struct Executor<'a> {
    cache: Option<&'a Cache>,
    watch: &'a dyn Watch,
    /// If false, a task that is not cached fails.
    computes: bool,
    slots: Mutex<FxHashMap<String, Slot>>,
    store_warning: Once,
    pub computed: AtomicUsize,
    pub cached: AtomicUsize,
}

/// A rough cost of one of the work's steps, in microseconds, for progress bars and batching.
fn step_cost(work: &Work, data: &Data) -> u64 {
    let links = data.network.link_count() as f64;
    let Some(block) = work.block() else {
        return data.network.snapshots().contact_count() as u64 / 10 + 1;
    };
    let per_step =
        data.network.snapshots().contact_count() as f64 / data.network.step_count() as f64;
    let fit = block.model.cost(links, per_step, block.window);
    let Work::Long(_, long) = work else { return fit as u64 + 1 };
    let contacts = long.horizon as f64 * per_step;
    let strategy = |strategy: &linkcast_rollout::Strategy| match strategy {
        linkcast_rollout::Strategy::Recursive => long.horizon as f64 * links * 1e-3 + contacts * 0.1,
        _ => contacts * 0.02,
    } + long.spreading.map_or(0.0, |spreading| contacts * spreading.runs as f64 * 2e-3);
    (fit + long.strategies.iter().map(strategy).sum::<f64>()) as u64 + 1
}

/// A rough cost of the work, in microseconds.
pub fn cost(work: &Work, data: &Data) -> u64 {
    step_cost(work, data) * work.block().map_or(1, |block| block.steps.len() as u64)
}

/// A rough cost of the search of a job from [`Job::search`], down to where searches usually end.
pub fn search_cost(job: &Job, data: &Data) -> u64 {
    const USUAL_END: f64 = 3e-4;
    let trial = |alpha| {
        job.with_model(job.predictor.as_ref()?.model.with_alpha(alpha).ok()?)
            .works(&data.network)
            .ok()
    };
    AlphaSearch::grid()
        .take_while(|&alpha| alpha > USUAL_END)
        .filter_map(trial)
        .flatten()
        .map(|work| cost(&work, data))
        .sum()
}

/// Maps on all cores, starting the items in their order. A single one needs no thread pool.
pub fn in_parallel<T: Sync, R: Send>(items: &[T], map: impl Fn(&T) -> R + Sync) -> Vec<R> {
    if items.len() < 2 {
        return items.iter().map(map).collect();
    }
    let mut mapped: Vec<_> =
        items.iter().enumerate().par_bridge().map(|(at, item)| (at, map(item))).collect();
    mapped.sort_by_key(|entry| entry.0);
    mapped.into_iter().map(|entry| entry.1).collect()
}

impl<'a> Executor<'a> {
    pub fn new(cache: Option<&'a Cache>, watch: &'a dyn Watch, computes: bool) -> Self {
        let (computed, cached) = Default::default();
        Self {
            cache,
            watch,
            computes,
            slots: Mutex::default(),
            store_warning: Once::new(),
            computed,
            cached,
        }
    }

    /// What tells this work from all other work of the run. Without a cache no digest is needed.
    pub fn identity(&self, work: &Work, data: &Data) -> String {
        match self.cache {
            Some(_) => work.key(data),
            None => format!("{data:p} {}", serde_json::json!(work)),
        }
    }

    fn slot(&self, identity: &str) -> Slot {
        self.slots
            .lock()
            .unwrap_or_else(|poisoned| poisoned.into_inner())
            .entry(identity.into())
            .or_default()
            .clone()
    }

    /// The work's result. `reports` says whether it counts towards the stage being watched.
    pub fn output(&self, work: &Work, data: &Data, reports: bool) -> Result<Arc<Output>> {
        let identity = self.identity(work, data);
        let obtain = || {
            if let Some(output) = self.cache.and_then(|cache| cache.load(&identity, self.watch)) {
                self.cached.fetch_add(1, Ordering::Relaxed);
                self.watch.advance(u64::from(reports) * cost(work, data));
                return Ok(output.into());
            }
            self.compute(work, data, &identity, reports)
                .map(Arc::new)
                .map_err(|error| format!("{error:#}"))
        };
        self.slot(&identity).get_or_init(obtain).clone().map_err(|cause| anyhow!(cause))
    }

    fn compute(&self, work: &Work, data: &Data, identity: &str, reports: bool) -> Result<Output> {
        let check = || {
            if self.watch.is_cancelled() || !self.computes {
                Err(Cancelled.into())
            } else {
                anyhow::Ok(())
            }
        };
        let step = u64::from(reports) * step_cost(work, data);
        let tick = || {
            self.watch.advance(step);
            check()
        };
        check()?;
        // A bug in one task must not cost the results of the others.
        let output = std::panic::catch_unwind(AssertUnwindSafe(|| work.run(data, &tick)));
        let output = output.map_err(|_| {
            anyhow!("this is a bug in linkcast; please report it with the message above")
        })??;
        if work.block().is_none() {
            self.watch.advance(step);
        }
        self.computed.fetch_add(1, Ordering::Relaxed);
        if let Some(Err(error)) = self.cache.map(|cache| cache.store(identity, &output)) {
            self.store_warning
                .call_once(|| self.watch.warn(&format!("results are not being cached: {error}")));
        }
        Ok(output)
    }

    /// Runs the search of a job from [`Job::search`].
    pub fn search(&self, job: &Job, data: &Data) -> Result<Search> {
        let model = job.predictor.as_ref().map(|predictor| &predictor.model);
        let (model, rule) = model
            .and_then(|model| Some((model, model.search()?)))
            .ok_or_else(|| anyhow!("nothing to search"))?;
        let mut scores = Vec::new();
        let alpha = rule.run(|alpha| {
            let works = job.with_model(model.with_alpha(alpha)?).works(&data.network)?;
            let outputs: Vec<_> = works
                .par_iter()
                .map(|work| self.output(work, data, true))
                .collect::<Result<_>>()?;
            let samples: Vec<f64> = crate::results::target_scores(&outputs)
                .flat_map(|own| &own.aupr)
                .copied()
                .filter(|aupr| !aupr.is_nan())
                .collect();
            scores.push((alpha, samples.iter().sum::<f64>() / samples.len() as f64));
            anyhow::Ok(scores[scores.len() - 1].1)
        })?;
        Ok(Search { scores, alpha })
    }
}
