//! A small feed-forward network, and its training by AdamW.

use linkcast_network::random::Generator;
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, Axis, Zip};
use rand::Rng;

use crate::multiscale::features::{COUNT, Row};

const HIDDEN: [usize; 2] = [32, 16];
/// So many rows, with what follows from them, stay in the processor's cache.
pub const ROWS_AT_ONCE: usize = 256;
const MOMENTUM: f32 = 0.9;
const SMOOTHING: f32 = 0.99;
const WEIGHT_DECAY: f32 = 0.01;

#[derive(Clone)]
pub struct Perceptron {
    /// Each feature is shifted by its mean, and then multiplied by its scale.
    means: Row,
    scales: Row,
    layers: Vec<Layer>,
}

#[derive(Clone)]
struct Layer {
    /// A row per input, and a column per output.
    weights: Array2<f32>,
    /// One row.
    biases: Array2<f32>,
}

impl Layer {
    fn all(outputs: usize, mut value: impl FnMut(usize) -> f32) -> Vec<Self> {
        let layer = |sizes: &[usize]| Self {
            weights: Array2::from_shape_simple_fn((sizes[0], sizes[1]), || value(sizes[0])),
            biases: Array2::from_shape_simple_fn((1, sizes[1]), || value(sizes[0])),
        };
        [COUNT, HIDDEN[0], HIDDEN[1], outputs].windows(2).map(layer).collect()
    }

    fn parts(&mut self) -> [&mut Array2<f32>; 2] {
        [&mut self.weights, &mut self.biases]
    }

    /// Values below the floor are raised to it.
    fn apply(&self, inputs: &ArrayView2<'_, f32>, floor: f32) -> Array2<f32> {
        let mut outputs = inputs.dot(&self.weights);
        let (values, biases) = (
            outputs.as_slice_mut().unwrap_or_default(),
            self.biases.as_slice().unwrap_or_default(),
        );
        for row in values.chunks_exact_mut(biases.len()) {
            row.iter_mut()
                .zip(biases)
                .for_each(|(value, bias)| *value = (*value + bias).max(floor));
        }
        outputs
    }
}

impl Perceptron {
    /// With random weights, and features standardised as in these rows.
    pub fn untrained(outputs: usize, rows: &[&Row], random: &mut Generator) -> Self {
        let mean = |value: &dyn Fn(&Row) -> f32| {
            (rows.iter().map(|row| f64::from(value(row))).sum::<f64>() / rows.len() as f64) as f32
        };
        let means: Row = std::array::from_fn(|at| mean(&|row| row[at]));
        let scales = std::array::from_fn(|at| {
            (mean(&|row| (row[at] - means[at]).powi(2)) + 0.01).sqrt().recip()
        });
        Self {
            means,
            scales,
            layers: Layer::all(outputs, |inputs| {
                random.gen_range(-1.0..1.0) / (inputs as f32).sqrt()
            }),
        }
    }

    /// From the numbers that [`Self::written`] gives.
    pub fn read(outputs: usize, text: &str) -> Self {
        let mut numbers = text.split_whitespace().map(str::parse::<f32>);
        let mut next =
            |_: usize| numbers.next().and_then(Result::ok).expect("the shipped weights are whole");
        Self {
            means: std::array::from_fn(&mut next),
            scales: std::array::from_fn(&mut next),
            layers: Layer::all(outputs, next),
        }
    }

    /// One line of numbers.
    pub fn written(&self) -> String {
        let weights =
            self.layers.iter().flat_map(|layer| layer.weights.iter().chain(&layer.biases));
        Vec::from_iter(
            self.means
                .iter()
                .chain(&self.scales)
                .chain(weights)
                .map(|number| format!("{number:.4}")),
        )
        .join(" ")
    }

    /// The same, blind to all features but these.
    pub fn seeing_only(&self, columns: &[usize]) -> Self {
        Self {
            scales: std::array::from_fn(
                |at| if columns.contains(&at) { self.scales[at] } else { 0.0 },
            ),
            ..self.clone()
        }
    }

    /// The standardised rows, and then what each layer makes of them.
    fn forward<'a>(&self, rows: impl Iterator<Item = &'a Row>) -> Vec<Array2<f32>> {
        let mut standardised = Vec::from_iter(rows.copied());
        for row in &mut standardised {
            row.iter_mut()
                .zip(&self.means)
                .zip(&self.scales)
                .for_each(|((value, mean), scale)| *value = (*value - mean) * scale);
        }
        let mut values = vec![Array2::from(standardised)];
        for (at, layer) in self.layers.iter().enumerate() {
            values.push(
                layer.apply(&values[at].view(), if at < HIDDEN.len() { 0.0 } else { f32::MIN }),
            );
        }
        values
    }

    /// The outputs, row after row.
    pub fn outputs(&self, rows: &[Row]) -> Vec<f32> {
        let of = |rows: &[Row]| {
            self.forward(rows.iter()).pop().unwrap_or_default().into_raw_vec_and_offset().0
        };
        rows.chunks(ROWS_AT_ONCE).flat_map(of).collect()
    }
}

/// Trains a network over a known number of batches, at a rate that rises briefly and then falls to 0.
pub struct Trainer {
    pub network: Perceptron,
    gradients: Vec<Layer>,
    momenta: Vec<Layer>,
    squares: Vec<Layer>,
    rate: f32,
    done: i32,
    batches: usize,
}

impl Trainer {
    pub fn new(network: Perceptron, rate: f32, batches: usize) -> Self {
        let [gradients, momenta, squares] =
            [(); 3].map(|()| Layer::all(network.layers[HIDDEN.len()].biases.len(), |_| 0.0));
        Self { network, gradients, momenta, squares, rate, done: 0, batches }
    }

    /// Adds some rows to the batch. `slopes` turns their outputs into the loss's derivatives by those.
    pub fn add<'a>(
        &mut self,
        rows: impl Iterator<Item = &'a Row>,
        slopes: impl FnOnce(&mut [f32]),
    ) {
        let mut values = self.network.forward(rows);
        let mut slope = values.pop().unwrap_or_default();
        slopes(slope.as_slice_mut().unwrap_or_default());
        for (at, inputs) in values.iter().enumerate().rev() {
            general_mat_mul(1.0, &inputs.t(), &slope, 1.0, &mut self.gradients[at].weights);
            self.gradients[at].biases += &slope.sum_axis(Axis(0));
            if at > 0 {
                slope = slope.dot(&self.network.layers[at].weights.t());
                Zip::from(&mut slope)
                    .and(inputs)
                    .for_each(|slope, &input| *slope = if input > 0.0 { *slope } else { 0.0 });
            }
        }
    }

    /// Ends the batch.
    pub fn step(&mut self) {
        let progress = self.done as f32 / self.batches as f32;
        self.done += 1;
        let rate = self.rate * (1.0 - progress) * (self.done as f32 / 10.0).min(1.0);
        let [of_momentum, of_square] =
            [MOMENTUM, SMOOTHING].map(|memory| 1.0 - memory.powi(self.done));
        let [weights, gradients, momenta, squares] =
            [&mut self.network.layers, &mut self.gradients, &mut self.momenta, &mut self.squares]
                .map(|layers| layers.iter_mut().flat_map(Layer::parts));
        for (((weights, gradients), momenta), squares) in
            weights.zip(gradients).zip(momenta).zip(squares)
        {
            Zip::from(weights).and(gradients).and(momenta).and(squares).for_each(
                |weight, gradient, momentum, square| {
                    let gradient = std::mem::take(gradient);
                    *momentum += (1.0 - MOMENTUM) * (gradient - *momentum);
                    *square += (1.0 - SMOOTHING) * (gradient * gradient - *square);
                    *weight -= rate
                        * (*momentum / of_momentum / ((*square / of_square).sqrt() + 1e-8)
                            + WEIGHT_DECAY * *weight);
                },
            );
        }
    }
}
