//! The unit of work, and running one through the cache.

use std::panic::AssertUnwindSafe;
use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Result, anyhow, ensure};
use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Cache, Cancelled, Data, Watch};

/// When a task runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Other tasks wait for these.
    Search = 1,
    /// Everything else.
    Main = 2,
}

/// Something to compute on one data set. Its serialised form must hold all that decides its output.
pub trait Task: Serialize + Send + Sync + 'static {
    type Output: Serialize + DeserializeOwned + Send + Sync;
    const STAGE: Stage = Stage::Main;

    /// A few words for a list of tasks.
    fn describe(&self) -> String;

    /// A rough cost, in microseconds.
    fn cost(&self, data: &Data) -> f64 {
        data.cost_of_a_pass()
    }

    /// Whether it calls code from outside, which is never run on two threads at once.
    fn is_serial(&self) -> bool {
        false
    }

    fn run(&self, data: &Data, running: &Running<'_>) -> Result<Self::Output>;
}

/// A digest of the code and of everything that a task asks for.
pub fn fingerprint<T: Task>(task: &T) -> blake3::Hash {
    let asked = (env!("LINKCAST_CODE"), std::any::type_name::<T>(), task);
    blake3::hash(&postcard::to_stdvec(&asked).expect("a task has a known length"))
}

/// The cache key: the task's fingerprint with that of the data.
pub fn cache_key<T: Task>(task: &T, data: &Data) -> String {
    let network = &data.network;
    let context = format!(
        "{} {:?} {:?} {}",
        data.digest(),
        network.clock(),
        data.zones,
        network.keeps_empty_steps()
    );
    blake3::keyed_hash(fingerprint(task).as_bytes(), context.as_bytes()).to_hex()[..32].into()
}

/// Maps on all cores, starting the items in their order. A single one needs no thread pool.
pub fn in_parallel<T: Sync, R: Send>(items: &[T], map: impl Fn(&T) -> R + Sync) -> Vec<R> {
    if items.len() < 2 {
        return items.iter().map(map).collect();
    }
    let mut mapped: Vec<_> =
        items.iter().enumerate().par_bridge().map(|(at, item)| (at, map(item))).collect();
    mapped.sort_by_key(|&(at, _)| at);
    mapped.into_iter().map(|(_, result)| result).collect()
}

/// Runs tasks, through the cache if there is one.
pub struct Runner<'a> {
    cache: Option<&'a Cache>,
    pub watch: &'a dyn Watch,
    store_warning: Once,
    pub computed: AtomicUsize,
    pub cached: AtomicUsize,
}

/// What a task is handed while it runs.
pub struct Running<'a> {
    pub runner: &'a Runner<'a>,
    cost: f64,
}

impl Running<'_> {
    /// Reports that one of the task's `steps` is done, and fails if the work is to stop.
    pub fn tick(&self, steps: usize) -> Result<()> {
        self.runner.watch.advance((self.cost / steps as f64).ceil() as u64);
        ensure!(!self.runner.watch.is_cancelled(), Cancelled);
        Ok(())
    }
}

impl<'a> Runner<'a> {
    pub fn new(cache: Option<&'a Cache>, watch: &'a dyn Watch) -> Self {
        Self { cache, watch, store_warning: Once::new(), computed: 0.into(), cached: 0.into() }
    }

    pub fn run<T: Task>(&self, task: &T, data: &Data) -> Result<T::Output> {
        let (entry, cost) =
            (self.cache.map(|cache| (cache, cache_key(task, data))), task.cost(data));
        if let Some(output) = entry.as_ref().and_then(|(cache, key)| cache.load(key, self.watch)) {
            self.cached.fetch_add(1, Relaxed);
            self.watch.advance(cost as u64);
            return Ok(output);
        }
        ensure!(!self.watch.is_cancelled(), Cancelled);
        // A bug in one task must not cost the results of the others.
        let output = std::panic::catch_unwind(AssertUnwindSafe(|| {
            task.run(data, &Running { runner: self, cost })
        }));
        let output = output.map_err(|_| {
            anyhow!("this is a bug in linkcast; please report it with the message above")
        })??;
        self.computed.fetch_add(1, Relaxed);
        if let Some(Err(error)) = entry.map(|(cache, key)| cache.store(&key, &output)) {
            self.store_warning
                .call_once(|| self.watch.warn(&format!("results are not being cached: {error}")));
        }
        Ok(output)
    }
}
