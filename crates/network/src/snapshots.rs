use std::ops::Range;

use crate::LinkId;

/// A sequence of snapshots, each the list of links active at one step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshots {
    offsets: Vec<u32>,
    contacts: Vec<LinkId>,
}

impl Default for Snapshots {
    fn default() -> Self {
        Self { offsets: vec![0], contacts: Vec::new() }
    }
}

impl Snapshots {
    /// Appends one snapshot.
    pub fn push(&mut self, snapshot: &[LinkId]) {
        self.contacts.extend_from_slice(snapshot);
        self.offsets.push(self.contacts.len() as u32);
    }

    /// Gives each link its new number in place, sorts each snapshot and drops repeats.
    pub(crate) fn renumber(&mut self, numbers: &[LinkId]) {
        let (mut start, mut kept) = (0, 0);
        for offset in &mut self.offsets[1..] {
            let (snapshot, first_kept) = (start..*offset as usize, kept);
            let links = &mut self.contacts[snapshot.clone()];
            links.iter_mut().for_each(|link| *link = numbers[*link as usize]);
            links.sort_unstable();
            start = snapshot.end;
            for at in snapshot {
                if kept == first_kept || self.contacts[kept - 1] != self.contacts[at] {
                    self.contacts[kept] = self.contacts[at];
                    kept += 1;
                }
            }
            *offset = kept as u32;
        }
        self.contacts.truncate(kept);
    }

    /// The number of steps.
    #[inline]
    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Whether there is no step at all.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The links active at `step`.
    #[inline]
    pub fn get(&self, step: usize) -> &[LinkId] {
        self.during(step..step + 1)
    }

    /// The snapshot `age` steps before the latest one; empty if there is none that old.
    #[inline]
    pub fn back(&self, age: usize) -> &[LinkId] {
        self.len().checked_sub(age + 1).map_or(&[], |step| self.get(step))
    }

    /// The contacts of a range of steps, in step order.
    #[inline]
    pub fn during(&self, steps: Range<usize>) -> &[LinkId] {
        &self.contacts[self.offsets[steps.start] as usize..self.offsets[steps.end] as usize]
    }

    /// The number of contacts over all steps.
    pub fn contact_count(&self) -> usize {
        self.contacts.len()
    }

    /// The snapshots in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[LinkId]> + Clone {
        (0..self.len()).map(|step| self.get(step))
    }

    /// A copy of a range of steps.
    pub fn slice(&self, steps: Range<usize>) -> Self {
        steps.map(|step| self.get(step)).collect()
    }
}

impl<S: AsRef<[LinkId]>> FromIterator<S> for Snapshots {
    fn from_iter<I: IntoIterator<Item = S>>(snapshots: I) -> Self {
        let mut all = Self::default();
        snapshots.into_iter().for_each(|snapshot| all.push(snapshot.as_ref()));
        all
    }
}
