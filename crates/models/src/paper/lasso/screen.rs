//! Computes the pull of every input, for several regressions in one pass over the window.

use linkcast_network::LinkId;
use multiversion::multiversion;

use super::design::{Design, Side};
use super::regression::{Pull, Regression, ones};

/// The regressions that share a pass; their residuals at one step fill a cache line.
pub const LANES: usize = 16;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Lanes([f32; LANES]);

#[derive(Default)]
pub struct Screen {
    /// The inputs with their numbers of rows, fewest first so that loop lengths are predictable.
    inputs: Vec<(u32, LinkId)>,
    rows: Vec<u32>,
    /// Without the intercept, which keeps them sparse.
    residuals: Vec<Lanes>,

    /// Per lane, the inputs whose pull passed the threshold.
    pub strong: [Vec<Pull>; LANES],
}

impl Screen {
    /// Forgets the window, which has moved.
    pub fn reset(&mut self) {
        self.inputs.clear();
        self.rows.clear();
    }

    /// Finds the pulls above `threshold` for up to [`LANES`] links.
    pub fn run(
        &mut self,
        links: &[LinkId],
        regressions: &[Regression],
        design: &Design,
        threshold: f64,
    ) {
        if self.inputs.is_empty() {
            self.inputs.extend(
                design
                    .input_counts
                    .iter()
                    .map(|&count| count as u32)
                    .zip(0..)
                    .filter(|input| input.0 > 0),
            );
            self.inputs.sort_unstable();
            self.inputs.iter().for_each(|input| {
                self.rows.extend(design.rows(input.1, Side::Input).iter().map(|row| row as u32))
            });
        }
        self.residuals.clear();
        self.residuals.resize(design.row_count(), Lanes::default());
        let (residuals, mut intercepts) = (&mut self.residuals[..], [0.0; LANES]);
        for (lane, &link) in links.iter().enumerate() {
            let regression = &regressions[link as usize];
            intercepts[lane] = regression.intercept as f32;
            design
                .rows(link, Side::Outcome)
                .iter()
                .for_each(|row| residuals[row].0[lane % LANES] += 1.0);
            for (input, beta) in regression.coefficients() {
                design
                    .rows(input, Side::Input)
                    .iter()
                    .for_each(|row| residuals[row].0[lane % LANES] -= beta as f32);
            }
        }
        self.strong.iter_mut().for_each(Vec::clear);
        sum_pulls(self, intercepts, threshold as f32);
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn sum_pulls(screen: &mut Screen, intercepts: [f32; LANES], threshold: f32) {
    let (residuals, mut rest) = (&screen.residuals[..], &screen.rows[..]);
    for &(count, input) in &screen.inputs {
        let rows;
        (rows, rest) = rest.split_at(count as usize);
        let mut pulls = intercepts;
        for pull in &mut pulls {
            *pull *= -(count as f32);
        }
        let at = |row: u32| &residuals[row as usize].0;
        let (fours, others) = rows.as_chunks::<4>();
        // Summing in fours shortens the chain of additions that wait for each other.
        for &[a, b, c, d] in fours {
            let [a, b, c, d] = [at(a), at(b), at(c), at(d)];
            for lane in 0..LANES {
                pulls[lane] += (a[lane] + b[lane]) + (c[lane] + d[lane]);
            }
        }
        for &row in others {
            for (pull, residual) in pulls.iter_mut().zip(at(row)) {
                *pull += residual;
            }
        }
        if pulls.iter().fold(false, |any, pull| any | (pull.abs() > threshold)) {
            keep_strong(&mut screen.strong, Lanes(pulls), input, threshold);
        }
    }
}

/// Apart from the loop that calls it, which the compiler otherwise fails to vectorise.
#[inline(never)]
fn keep_strong(
    strong: &mut [Vec<Pull>; LANES],
    Lanes(pulls): Lanes,
    input: LinkId,
    threshold: f32,
) {
    let lanes =
        pulls.iter().rev().fold(0, |lanes, pull| lanes << 1 | u64::from(pull.abs() > threshold));
    ones(lanes).for_each(|lane| strong[lane].push(Pull { size: pulls[lane].abs().into(), input }));
}
