//! The tasks of a study, each held once however many experiments ask for it.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, ensure};
use indexmap::{IndexMap, IndexSet};
use linkcast_tables::Key;
use serde::{Serialize, Serializer};

use crate::task::{Runner, Stage, Task, cache_key, fingerprint, in_parallel};
use crate::{Cache, Cancelled, Data, Quiet};

struct Slot<T: Task> {
    task: T,
    data: Arc<Data>,
    output: OnceLock<T::Output>,
}

/// A claim to the output of a queued task. It serialises as that task.
pub struct Ticket<T: Task> {
    slot: Arc<Slot<T>>,
    place: usize,
}

impl<T: Task> Ticket<T> {
    /// `None` until the task has run, and if it failed.
    pub fn output(&self) -> Option<&T::Output> {
        self.slot.output.get()
    }

    /// The outputs of several tasks, if all have one.
    pub fn outputs(tickets: &[Self]) -> Option<Vec<&T::Output>> {
        tickets.iter().map(Self::output).collect()
    }

    /// Its place in the queue, by which another task can wait for it.
    pub fn place(&self) -> usize {
        self.place
    }
}

impl<T: Task> Clone for Ticket<T> {
    fn clone(&self) -> Self {
        Self { slot: self.slot.clone(), place: self.place }
    }
}

impl<T: Task> Serialize for Ticket<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.slot.task.serialize(out)
    }
}

/// A queued task of any type.
pub trait Queued: Any + Send + Sync {
    fn stage(&self) -> Stage;
    fn describe(&self) -> String;
    fn cost(&self) -> f64;
    fn is_serial(&self) -> bool;
    fn cache_key(&self) -> String;
    fn is_in(&self, cache: &Cache) -> bool;
    fn is_done(&self) -> bool;
    fn run(&self, runner: &Runner<'_>) -> Result<()>;
}

impl<T: Task> Queued for Slot<T> {
    fn stage(&self) -> Stage {
        T::STAGE
    }

    fn describe(&self) -> String {
        self.task.describe()
    }

    fn cost(&self) -> f64 {
        self.task.cost(&self.data)
    }

    fn is_serial(&self) -> bool {
        self.task.is_serial()
    }

    fn cache_key(&self) -> String {
        cache_key(&self.task, &self.data)
    }

    fn is_in(&self, cache: &Cache) -> bool {
        cache.load::<T::Output>(&self.cache_key(), &Quiet).is_some()
    }

    fn is_done(&self) -> bool {
        self.output.get().is_some()
    }

    fn run(&self, runner: &Runner<'_>) -> Result<()> {
        _ = self.output.set(runner.run(&self.task, &self.data)?);
        Ok(())
    }
}

pub struct Entry {
    pub task: Arc<dyn Queued>,
    /// The data set, settings and model that first asked for it.
    pub owner: String,
    /// The place of the task whose output it needs.
    pub after: Option<usize>,
}

#[derive(PartialEq, Eq, Hash)]
struct Identity {
    data_address: usize,
    task: blake3::Hash,
}

#[derive(Default)]
pub struct Queue {
    entries: IndexMap<Identity, Entry>,
    /// One message for each thing that could not be queued or run.
    pub failures: IndexSet<String>,
}

/// Queues tasks on behalf of one case, or of one of its models.
pub struct Requests<'a> {
    queue: &'a mut Queue,
    pub data: &'a Arc<Data>,
    owner: String,
}

/// The keys that tell a case or a model apart, for messages.
pub fn describe(keys: &[Key]) -> String {
    let part = |Key { name, value }: &Key| {
        if name == "dataset" || name == "model" {
            value.to_string()
        } else {
            format!("{name}={value}")
        }
    };
    keys.iter().map(part).collect::<Vec<_>>().join(" ")
}

impl Requests<'_> {
    /// Queues a task, unless the same one is there already.
    pub fn add<T: Task>(&mut self, task: T, after: Option<usize>) -> Ticket<T> {
        let identity =
            Identity { data_address: Arc::as_ptr(self.data).addr(), task: fingerprint(&task) };
        let place = self.queue.entries.entry(identity);
        let (index, owner) = (place.index(), &self.owner);
        let slot = Slot { task, data: self.data.clone(), output: OnceLock::new() };
        let entry =
            place.or_insert_with(|| Entry { task: Arc::new(slot), owner: owner.clone(), after });
        let slot: Arc<dyn Any + Send + Sync> = entry.task.clone();
        Ticket {
            slot: slot.downcast().expect("a fingerprint covers the task's type"),
            place: index,
        }
    }

    /// Queues the tasks of one model. If that fails, the failure is noted and the others go on.
    pub fn on_behalf_of<R>(
        &mut self,
        keys: &[Key],
        add: impl FnOnce(&mut Requests<'_>) -> Result<R>,
    ) -> Option<R> {
        self.queue.on_behalf_of(format!("{} {}", self.owner, describe(keys)), self.data, add)
    }
}

impl Queue {
    /// Queues tasks on this data, and notes a failure under the owner's name.
    pub fn on_behalf_of<R>(
        &mut self,
        owner: String,
        data: &Arc<Data>,
        add: impl FnOnce(&mut Requests<'_>) -> Result<R>,
    ) -> Option<R> {
        let added = add(&mut Requests { queue: self, data, owner: owner.clone() });
        added.map_err(|error| self.failures.insert(format!("{owner}: {error:#}"))).ok()
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values()
    }

    /// Runs the wanted tasks and those that they wait for. It fails only when cancelled.
    pub fn run(&mut self, runner: &Runner<'_>, is_wanted: impl Fn(&Entry) -> bool) -> Result<()> {
        let wanted = self.entries().enumerate().filter(|(_, entry)| is_wanted(entry));
        let places: IndexSet<usize> =
            wanted.flat_map(|(place, entry)| entry.after.into_iter().chain([place])).collect();
        for (stage, name) in [(Stage::Search, "searching alpha"), (Stage::Main, "computing")] {
            let is_ready = |entry: &&Entry| {
                entry.task.stage() == stage
                    && entry.after.is_none_or(|place| self.entries[place].task.is_done())
            };
            let ready: Vec<&Entry> =
                places.iter().map(|&place| &self.entries[place]).filter(is_ready).collect();
            if !ready.is_empty() {
                runner
                    .watch
                    .begin(name, ready.iter().map(|entry| entry.task.cost()).sum::<f64>() as u64);
                self.failures.extend(run_all(ready, runner));
            }
        }
        ensure!(!runner.watch.is_cancelled(), Cancelled);
        Ok(())
    }
}

/// Runs the costliest first, and the serial ones in their order on one thread. Returns the failures.
fn run_all(entries: Vec<&Entry>, runner: &Runner<'_>) -> Vec<String> {
    let (serial, mut others): (Vec<_>, Vec<_>) =
        entries.into_iter().partition(|entry| entry.task.is_serial());
    others.sort_by_cached_key(|entry| std::cmp::Reverse(entry.task.cost() as u64));
    let lanes: Vec<&[&Entry]> =
        [&serial[..]].into_iter().filter(|lane| !lane.is_empty()).chain(others.chunks(1)).collect();
    let failure = |entry: &&Entry| {
        entry.task.run(runner).err().map(|error| format!("{}: {error:#}", entry.owner))
    };
    in_parallel(&lanes, |lane| lane.iter().filter_map(failure).collect::<Vec<_>>()).concat()
}
