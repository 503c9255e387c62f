//! Makes the networks' starting weights.

use linkcast_network::{Graph, Network, random};

use super::later_steps::LaterSteps;
use super::lesson::Lesson;
use super::next_step::NextStep;
use super::perceptron::{Perceptron, Trainer};
use crate::Step;
use crate::multiscale::examples::Past;
use crate::multiscale::memory::Memory;

const NEXT_STEP_BATCHES: usize = 6000;
/// Far gaps have few independent outcomes, and longer training learns the recordings by heart.
const LATER_BATCHES: usize = 1000;
const RATE: f32 = 5e-3;
const ORIGINS: usize = 1500;
/// A longer recording gets a window like those of the others.
const LONGEST_WINDOW: usize = 5000;

/// A whole recording, as the model remembers it.
struct Remembered {
    memory: Memory,
    candidates: Vec<usize>,
    graph: Graph,
}

impl Remembered {
    fn of(network: &Network) -> Self {
        let mut memory = Memory::new((network.step_count() / 2).clamp(1, LONGEST_WINDOW));
        let graph = network.aggregate();
        network
            .times()
            .iter()
            .zip(network.snapshots().iter())
            .for_each(|(&time, contacts)| memory.observe(&graph, Step { time, contacts }));
        Self {
            memory,
            candidates: (1..=network.step_count())
                .map(|step| network.candidates(step).len())
                .collect(),
            graph,
        }
    }

    fn past(&self) -> Past<'_> {
        let Self { memory, candidates, graph } = self;
        Past { memory, candidates, graph, steps: (memory.window() / 4).max(1)..candidates.len() }
    }
}

fn trained<L: Lesson>(lessons: &[L], batches: usize) -> Perceptron {
    let (mut random, rows) =
        (random::generator(0, 0), Vec::from_iter(lessons.iter().flat_map(L::rows)));

    let mut trainer =
        Trainer::new(Perceptron::untrained(L::OUTPUTS, &rows, &mut random), RATE, batches);
    for _ in 0..batches {
        lessons.iter().for_each(|lesson| lesson.teach(&mut trainer, &mut random));
        trainer.step();
    }
    trainer.network
}

/// The content of the multiscale model's `starting_weights.txt`, as these recordings give it. Each counts equally.
pub fn starting_weights(recordings: &[&Network]) -> String {
    let all = Vec::from_iter(recordings.iter().map(|network| Remembered::of(network)));
    let next = trained(
        &Vec::from_iter(all.iter().map(|each| NextStep::of(&each.past(), 0))),
        NEXT_STEP_BATCHES,
    );
    let later = trained(
        &Vec::from_iter(all.iter().map(|each| LaterSteps::of(&each.past(), ORIGINS, 0))),
        LATER_BATCHES,
    );
    format!("{}\n{}\n", next.written(), later.written())
}
