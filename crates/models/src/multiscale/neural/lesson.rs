//! What a network learns from, and its tuning on that.

use linkcast_network::random::{self, Generator};

use super::perceptron::{Perceptron, Trainer};
use crate::multiscale::features::Row;
use crate::multiscale::learner::Training;

/// Examples from one past, with their loss.
pub trait Lesson {
    const OUTPUTS: usize;
    /// The learning rate of the tuning.
    const RATE: f32;

    fn rows(&self) -> impl Iterator<Item = &Row>;

    /// How long to tune on it. A short past would be learned by heart.
    fn batches(&self) -> usize;

    /// Adds a batch's worth of examples.
    fn teach(&self, trainer: &mut Trainer, random: &mut Generator);
}

pub fn tuned<L: Lesson>(
    starting: &Perceptron,
    lesson: &L,
    Training { columns, seed }: &Training,
) -> Perceptron {
    let (mut trainer, mut random) = (
        Trainer::new(starting.seeing_only(columns), L::RATE, lesson.batches()),
        random::generator(*seed, u64::MAX),
    );
    for _ in 0..lesson.batches() {
        lesson.teach(&mut trainer, &mut random);
        trainer.step();
    }
    trainer.network
}
