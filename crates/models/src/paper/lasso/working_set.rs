//! The counts of one regression on its working set: `X'y` and the Gram matrix `X'X`.

use linkcast_network::LinkId;
use multiversion::multiversion;

use super::design::{Design, Side};

/// Counts are summed this many at a time.
const LANES: usize = 32;

/// The working set's columns of the window, as bytes. It is all zero between uses.
pub type Sheet = Vec<[u8; LANES]>;

#[derive(Clone, Default)]
pub struct WorkingSet {
    /// The working set.
    pub inputs: Vec<LinkId>,
    /// `X'y` and then the Gram matrix, one row each; empty until loaded. The counts are exact.
    counts: Vec<f32>,
}

impl WorkingSet {
    pub fn stored_counts(&self) -> usize {
        self.counts.len()
    }

    /// Forgets the counts, which can be had again from the design.
    pub fn unload(&mut self) {
        self.counts = Vec::new();
    }

    pub fn with_outcome(&self) -> &[f32] {
        &self.counts[..self.inputs.len()]
    }

    #[inline]
    pub fn column(&self, at: usize) -> &[f32] {
        &self.counts[(at + 1) * self.inputs.len()..][..self.inputs.len()]
    }

    /// Makes sure that the counts are there.
    pub fn load(&mut self, link: LinkId, design: &Design, sheet: &mut Sheet) {
        let size = self.inputs.len();
        if self.counts.len() < (size + 1) * size {
            self.counts = vec![0.0; (size + 1) * size];
            recount(self, link, &Vec::from_iter(0..size), design, sheet);
        }
    }

    /// Applies the transitions that entered and left, given by their bits for the inputs they touch.
    pub fn follow(&mut self, outcome: u64, touched: &[(usize, u64)], signed: impl Fn(u64) -> f32) {
        let rows = touched.iter().map(|&(at, bits)| (at + 1, bits)).chain([(0, outcome)]);
        for (row, bits) in rows.filter(|row| row.1 != 0) {
            let Some(counts) =
                self.counts.get_mut(row * self.inputs.len()..).filter(|rest| !rest.is_empty())
            else {
                return;
            };
            touched
                .iter()
                .filter(|other| bits & other.1 != 0)
                .for_each(|&(at, other)| counts[at] += signed(bits & other));
        }
    }

    /// Puts new inputs at these places, which may follow the last. Only their counts are taken.
    pub fn place(
        &mut self,
        link: LinkId,
        new: &[(usize, LinkId)],
        design: &Design,
        sheet: &mut Sheet,
    ) {
        let before = self.inputs.len();
        for &(at, input) in new {
            if at < before { self.inputs[at] = input } else { self.inputs.push(input) }
        }
        let size = self.inputs.len();
        if size > before {
            let mut wider = vec![0.0; (size + 1) * size];
            wider
                .chunks_mut(size)
                .zip(self.counts.chunks(before.max(1)))
                .for_each(|(to, from)| to[..before].copy_from_slice(from));
            self.counts = wider;
        }
        recount(self, link, &new.iter().map(|entry| entry.0).collect::<Vec<_>>(), design, sheet);
    }
}

/// Takes `X'y`, and the rows and columns of the Gram matrix at these places.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn recount(
    set: &mut WorkingSet,
    link: LinkId,
    places: &[usize],
    design: &Design,
    sheet: &mut Sheet,
) {
    let (size, rows) = (set.inputs.len(), design.row_count());
    sheet.resize(rows, [0; LANES]);
    let sheet = &mut sheet[..];
    for (inputs, first) in set.inputs.chunks(LANES).zip((0..).step_by(LANES)) {
        let paint = |sheet: &mut [[u8; LANES]], value: u8| {
            for (lane, &input) in inputs.iter().enumerate() {
                design.rows(input, Side::Input).for_each(|row| sheet[row][lane % LANES] = value);
            }
        };
        paint(sheet, 1);
        let wanted = places.iter().map(|&at| (at + 1, set.inputs[at], Side::Input));
        for (row, other, side) in wanted.chain([(0, link, Side::Outcome)]) {
            let mut sums = [0_u32; LANES];
            for row in design.rows(other, side) {
                sums.iter_mut().zip(sheet[row]).for_each(|(sum, active)| *sum += u32::from(active));
            }
            let counts = &mut set.counts[row * size + first..][..inputs.len()];
            counts.iter_mut().zip(sums).for_each(|(count, sum)| *count = sum as i32 as f32);
        }
        paint(sheet, 0);
    }
    if places.len() < size {
        for other in 0..size {
            places.iter().for_each(|&at| {
                set.counts[(other + 1) * size + at] = set.counts[(at + 1) * size + other]
            });
        }
    }
}
