//! The counts of one regression on its working set: `X'y` and the Gram matrix `X'X`.

use linkcast_network::LinkId;
use multiversion::multiversion;

use super::design::{Design, Rows, Side};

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
    pub fn follow(&mut self, outcome: u64, touched: &[(usize, u64)], entering: u64) {
        if !self.counts.is_empty() {
            shift(&mut self.counts, self.inputs.len(), outcome, touched, entering);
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

#[multiversion(targets("x86_64+avx2+popcnt"))]
fn shift(counts: &mut [f32], size: usize, outcome: u64, touched: &[(usize, u64)], entering: u64) {
    for (row, bits) in touched.iter().map(|&(at, bits)| (at + 1, bits)).chain([(0, outcome)]) {
        let (counts, gained, lost) =
            (&mut counts[row * size..][..size], bits & entering, bits & !entering);
        for &(at, other) in touched {
            counts[at] +=
                ((gained & other).count_ones() as i32 - (lost & other).count_ones() as i32) as f32;
        }
    }
}

/// Takes `X'y`, and the rows and columns of the Gram matrix, at these ascending places.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn recount(
    set: &mut WorkingSet,
    link: LinkId,
    places: &[usize],
    design: &Design,
    sheet: &mut Sheet,
) {
    let WorkingSet { inputs, counts } = set;
    let mut is_done = vec![false; inputs.len()];
    sheet.resize(design.row_count(), [0; LANES]);
    for places in places.chunks(LANES) {
        let paint = |sheet: &mut Sheet, value: u8| {
            for (lane, &at) in places.iter().enumerate() {
                design
                    .rows(inputs[at], Side::Input)
                    .iter()
                    .for_each(|row| sheet[row][lane % LANES] = value);
            }
        };
        paint(sheet, 1);
        places
            .iter()
            .zip(together(sheet, design.rows(link, Side::Outcome)))
            .for_each(|(&at, count)| counts[at] = count);
        for (other, &input) in inputs.iter().enumerate().filter(|(other, _)| !is_done[*other]) {
            for (&at, count) in places.iter().zip(together(sheet, design.rows(input, Side::Input)))
            {
                counts[(other + 1) * inputs.len() + at] = count;
                counts[(at + 1) * inputs.len() + other] = count;
            }
        }
        paint(sheet, 0);
        places.iter().for_each(|&at| is_done[at] = true);
    }
}

/// For each of the sheet's columns, how many of these rows it is active in.
#[inline(always)]
fn together(sheet: &[[u8; LANES]], rows: Rows<'_>) -> [f32; LANES] {
    let mut sums = [0.0; LANES];
    for rows in rows.parts(u8::MAX.into()) {
        let mut bytes = [0; LANES];
        add_rows(sheet, rows, &mut bytes);
        sums.iter_mut().zip(bytes).for_each(|(sum, count)| *sum += f32::from(count));
    }
    sums
}

/// On its own, this compiles to whole-vector additions.
#[inline(never)]
fn add_rows(sheet: &[[u8; LANES]], rows: Rows<'_>, sums: &mut [u8; LANES]) {
    rows.iter()
        .for_each(|row| sums.iter_mut().zip(&sheet[row]).for_each(|(sum, active)| *sum += active));
}
