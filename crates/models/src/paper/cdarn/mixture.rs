//! Maximum likelihood for CDARN's mixture: a link copies itself, copies a neighbour, or is set on
//! or off. The likelihood is concave in these four weights, so Newton's method finds its maximum.

/// A pseudo-count on each weight. It keeps them positive, and settles those the data leaves open.
const BARRIER: f64 = 1e-6;
/// Newton's method squares the error, so a step this small leaves about 1e-6.
const LAST_STEP: f64 = 1e-3;
const MAX_STEPS: usize = 200;

/// The weights of copying oneself, copying a neighbour, and being set on. The rest is being set off.
pub type Weights = [f64; 3];

pub const START: Weights = [0.5, 0.1, 0.01];

/// The gradient and the negated Hessian of the log-likelihood.
#[derive(Default)]
pub struct Slope {
    gradient: [f64; 3],
    curvature: [[f64; 3]; 3],
}

impl Slope {
    /// Adds transitions of one kind, as counts and their shares of active neighbours.
    pub fn add(
        &mut self,
        at: Weights,
        [was_on, is_on]: [bool; 2],
        counts: &[f64],
        shares: impl Fn(usize) -> f64,
    ) {
        let own = f64::from(u8::from(was_on));
        let (sign, base) = if is_on { (1.0, 0.0) } else { (-1.0, 1.0) };
        let (constant, per_share) = (base + sign * (at[0] * own + at[2]), sign * at[1]);
        let [mut first, mut first_s, mut second, mut second_s, mut second_ss] = [0.0; 5];
        for (index, &count) in counts.iter().enumerate().filter(|entry| *entry.1 != 0.0) {
            let share = shares(index);
            let inverse = 1.0 / (constant + per_share * share);
            let (pull, bend) = (count * inverse, count * inverse * inverse);
            first += pull;
            first_s += pull * share;
            second += bend;
            second_s += bend * share;
            second_ss += bend * share * share;
        }
        let gradient = [own * first, first_s, first];
        let curvature = [
            [own * second, own * second_s, own * second],
            [own * second_s, second_ss, second_s],
            [own * second, second_s, second],
        ];
        for row in 0..3 {
            self.gradient[row] += sign * gradient[row];
            (0..3).for_each(|column| self.curvature[row][column] += curvature[row][column]);
        }
    }

    fn newton_step(mut self, at: Weights, off: f64) -> [f64; 3] {
        for (row, weight) in at.into_iter().enumerate() {
            self.gradient[row] += BARRIER / weight - BARRIER / off;
            self.curvature[row].iter_mut().for_each(|entry| *entry += BARRIER / (off * off));
            self.curvature[row][row] += BARRIER / (weight * weight);
        }
        let Self { gradient: mut step, curvature: mut matrix } = self;
        for pivot in 0..3 {
            let pivot_row = matrix[pivot];
            for row in (0..3).filter(|&row| row != pivot) {
                let factor = matrix[row][pivot] / pivot_row[pivot];
                step[row] -= factor * step[pivot];
                (0..3).for_each(|column| matrix[row][column] -= factor * pivot_row[column]);
            }
        }
        [0, 1, 2].map(|row| step[row] / matrix[row][row])
    }
}

/// Climbs from `weights` to the maximum; `slope` evaluates the data at a point.
pub fn maximise(mut weights: Weights, slope: impl Fn(Weights) -> Slope) -> Weights {
    for _ in 0..MAX_STEPS {
        let off = 1.0 - weights.iter().sum::<f64>();
        let step = slope(weights).newton_step(weights, off);
        let [a, b, c] = [0, 1, 2].map(|at| step[at] / weights[at]);
        let relative = [a, b, c, -step.iter().sum::<f64>() / off];
        // With the off weight near 0, the Hessian can lose all precision; the point stands.
        if relative.iter().any(|change| !change.is_finite()) {
            break;
        }
        // No weight may fall by more than half, which keeps the quadratic model honest.
        let length = relative.iter().fold(1.0_f64, |length, &r| length.min(0.5 / (-r).max(0.5)));
        (0..3).for_each(|at| weights[at] += length * step[at]);
        if relative.iter().all(|change| change.abs() < LAST_STEP) {
            break;
        }
    }
    weights
}
