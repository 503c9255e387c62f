//! What the network for longer gaps learns from: each link's share of the contacts in each band.

use linkcast_network::random::{self, Generator};
use linkcast_network::{LinkId, evenly_spaced};
use rand::Rng;
use rand::seq::SliceRandom;

use super::lesson::Lesson;
use super::perceptron::Trainer;
use crate::multiscale::examples::Past;
use crate::multiscale::features::{self, Row};

/// The first gap of each band. Each is twice as long as the one before.
pub const BANDS: [usize; 12] = [1, 2, 3, 5, 9, 17, 33, 65, 129, 257, 513, 1025];
/// One output for each band but the next step's.
pub const OUTPUTS: usize = BANDS.len() - 1;
const ORIGINS_PER_BATCH: usize = 4;
/// An origin keeps about so many links for their contacts to come, as many for their recent ones,
/// and as many at random.
const LINKS: f32 = 80.0;

pub struct LaterSteps(Vec<Origin>);

/// A sample of the links at one step.
#[derive(Default)]
struct Origin {
    rows: Vec<Row>,
    /// The number of links that each row stands for.
    weights: Vec<f32>,
    /// Each row's mean share of a step's contacts, by band.
    shares: Vec<[f32; OUTPUTS]>,
}

impl LaterSteps {
    pub fn of(past: &Past<'_>, count: usize, seed: u64) -> Self {
        let (mut origins, mut random, steps) =
            (Vec::new(), random::generator(seed, 0), &past.steps);
        let firsts =
            evenly_spaced(steps.start, steps.end.saturating_sub(2).max(steps.start), count);
        past.replay(firsts.into_iter(), |first, memory| {
            let shares = shares_after(past, first);
            let recency =
                Vec::from_iter((0..shares.len() as LinkId).map(|link| memory.recency(link) as f32));
            let (total, mut origin) =
                (recency.iter().sum::<f32>().max(f32::MIN_POSITIVE), Origin::default());
            for ((link, shares), recency) in (0..).zip(&shares).zip(&recency) {
                let interest = shares.iter().sum::<f32>() / OUTPUTS as f32
                    + recency / total
                    + 1.0 / past.candidates[first - 1] as f32;
                let chance = (LINKS * interest).min(1.0);
                if random.r#gen::<f32>() < chance {
                    origin.rows.push(features::row(memory, past.graph, link));
                    origin.weights.push(chance.recip());
                    origin.shares.push(*shares);
                }
            }
            origins.extend((!origin.rows.is_empty()).then_some(origin));
        });
        Self(origins)
    }
}

/// A band counts only as far as the past reaches.
fn shares_after(past: &Past<'_>, first: usize) -> Vec<[f32; OUTPUTS]> {
    let mut shares = vec![[0.0; OUTPUTS]; past.candidates[first - 1]];
    for (band, &gap) in BANDS[1..].iter().enumerate() {
        let steps = first + gap - 1..(first + 2 * gap - 2).min(past.steps.end);
        for contacts in steps.map(|step| past.memory.history.get(step)) {
            let share = 1.0 / (contacts.len() * (gap - 1)) as f32;
            contacts.iter().for_each(|&link| {
                shares.get_mut(link as usize).into_iter().for_each(|shares| shares[band] += share)
            });
        }
    }
    shares
}

/// Turns the outputs for one band into shares that add up to 1 over the weighted rows.
pub fn softmax(outputs: &mut [f32], band: usize, weight: impl Fn(usize) -> f32) {
    let (rows, mut total) = (outputs.as_chunks_mut::<OUTPUTS>().0, 0.0);
    let highest = rows.iter().map(|row| row[band]).fold(f32::MIN, f32::max);
    for (at, row) in rows.iter_mut().enumerate() {
        row[band] = weight(at) * (row[band] - highest).exp();
        total += f64::from(row[band]);
    }
    rows.iter_mut().for_each(|row| row[band] /= total as f32);
}

impl Lesson for LaterSteps {
    const OUTPUTS: usize = OUTPUTS;
    const RATE: f32 = 1e-3;

    fn rows(&self) -> impl Iterator<Item = &Row> {
        self.0.iter().flat_map(|origin| &origin.rows)
    }

    fn batches(&self) -> usize {
        self.0.len() / 2
    }

    fn teach(&self, trainer: &mut Trainer, random: &mut Generator) {
        for Origin { rows, weights, shares } in self.0.choose_multiple(random, ORIGINS_PER_BATCH) {
            trainer.add(rows.iter(), |outputs| {
                for band in 0..OUTPUTS {
                    softmax(outputs, band, |at| weights[at]);
                    let real =
                        || weights.iter().zip(shares).map(|(weight, shares)| weight * shares[band]);
                    let total: f32 = real().sum();
                    outputs
                        .iter_mut()
                        .skip(band)
                        .step_by(OUTPUTS)
                        .zip(real())
                        .for_each(|(output, real)| *output = *output * total - real);
                }
            });
        }
    }
}
