//! SI and SIR on a sequence of snapshots, from every node as the seed at once.
//!
//! Each node carries one bit per seed, so a transmission is a few word operations. Whether a
//! contact transmits depends only on the run, step and link, so two trajectories share their luck
//! wherever they share a contact.

use std::ops::Range;

use linkcast_network::random::{derive, uniform};
use linkcast_network::{NodeId, Snapshots};

/// An epidemic curve has this many evenly spaced points, the last at the end of the horizon.
pub const CURVE_POINTS: usize = 10;

const WORDS: usize = 4;
const SEEDS_AT_ONCE: usize = 64 * WORDS;
/// Up to so many people in contact are each tried as the seed.
const ALL_SEEDS: usize = 2048;
type Seeds = [u64; WORDS];

/// A spreading process over a horizon.
#[derive(Clone, Copy, Debug)]
pub struct Epidemic<'a> {
    /// The ends of every link.
    pub links: &'a [[NodeId; 2]],
    /// N.
    pub nodes: usize,
    /// The time of each step, in ticks.
    pub times: &'a [i64],
    /// The probability that a contact infects.
    pub transmission: f64,
    /// The mean infectious period in ticks (exponentially distributed); `None` for SI.
    pub recovery: Option<f64>,
    /// The number of runs per seed node.
    pub runs: usize,
}

/// Per run and node, the seeds whose outbreak has reached it and those in which it is infectious.
struct Outbreaks {
    reached: Vec<Seeds>,
    infectious: Vec<Seeds>,
    /// The time after the first step at which a node next recovers, in every outbreak at once.
    recovers_at: Vec<f64>,
}

impl Epidemic<'_> {
    /// The share of all nodes ever infected by each point of the curve, averaged over seed nodes
    /// and runs. An ensemble's members share the runs out among them.
    pub fn reach(&self, ensemble: &[Snapshots], seed: u64) -> [f64; CURVE_POINTS] {
        let runs_each = self.runs.div_ceil(ensemble.len());
        let mut infections = [0.0; CURVE_POINTS];
        for (member, trajectory) in ensemble.iter().enumerate() {
            // Only nodes with a contact take part; the others infect nobody but themselves.
            let mut places = vec![u32::MAX; self.nodes];
            let mut present = 0;
            for &link in trajectory.during(0..trajectory.len()) {
                for node in self.links[link as usize] {
                    if places[node as usize] == u32::MAX {
                        (places[node as usize], present) = (present, present + 1);
                    }
                }
            }
            let (present, runs) = (present as usize, member * runs_each..(member + 1) * runs_each);
            // In a crowd, evenly spread seeds stand for all.
            let stride = if present <= ALL_SEEDS { 1 } else { present.div_ceil(SEEDS_AT_ONCE) };
            let (seeds, mut found) =
                (Vec::from_iter((0..present as u32).step_by(stride)), [0; CURVE_POINTS]);
            for word in runs.start / 64..runs.end.div_ceil(64) {
                let bits = runs.start.saturating_sub(64 * word)..(runs.end - 64 * word).min(64);
                for seeds in seeds.chunks(SEEDS_AT_ONCE) {
                    let batch = Batch { places: &places, present, bits: bits.clone(), seeds };
                    self.run(trajectory, &batch, derive(seed, word as u64), &mut found);
                }
            }
            let each = present as f64 / seeds.len().max(1) as f64;
            infections
                .iter_mut()
                .zip(found)
                .for_each(|(total, found)| *total += found as f64 * each);
        }
        let (nodes, runs) = (self.nodes as f64, (runs_each * ensemble.len()) as f64);
        let mut total = 0.0;
        infections.map(|new| {
            total += new;
            (1.0 + total / runs / nodes) / nodes
        })
    }

    fn run(
        &self,
        trajectory: &Snapshots,
        batch: &Batch<'_>,
        seed: u64,
        infections: &mut [u64; CURVE_POINTS],
    ) {
        let slot =
            |run: usize, place: u32| place as usize * batch.bits.len() + run - batch.bits.start;
        let waiting = |mean: f64, key: u64, run: usize, node: NodeId| {
            -mean * uniform(derive(key, u64::MAX - 1 - run as u64), node.into()).ln()
        };
        let mut reached = vec![Seeds::default(); batch.bits.len() * batch.present];
        for (bit, &place) in batch.seeds.iter().enumerate() {
            batch
                .bits
                .clone()
                .for_each(|run| reached[slot(run, place)][bit / 64] = 1 << (bit % 64));
        }
        let mut state = Outbreaks { infectious: Vec::new(), recovers_at: Vec::new(), reached };
        if let Some(mean) = self.recovery {
            state.infectious = state.reached.clone();
            state.recovers_at = vec![0.0; state.reached.len()];
            for (&place, node) in batch.places.iter().zip(0..).filter(|entry| *entry.0 != u32::MAX)
            {
                batch.bits.clone().for_each(|run| {
                    state.recovers_at[slot(run, place)] = waiting(mean, seed, run, node)
                });
            }
        }

        let in_batch = (u64::MAX >> (64 - batch.bits.len())) << batch.bits.start;
        // Per node, the runs in which any of these outbreaks has reached it. In a crowd most have none.
        let mut touched = vec![0; batch.present];
        batch.seeds.iter().for_each(|&place| touched[place as usize] = in_batch);
        let mut pending: Vec<(usize, Seeds)> = Vec::new();
        for (step, snapshot) in trajectory.iter().enumerate() {
            let (key, now) = (derive(seed, step as u64), (self.times[step] - self.times[0]) as f64);
            for &link in snapshot {
                let ends = self.links[link as usize];
                let places = ends.map(|node| batch.places[node as usize]);
                let at_risk = touched[places[0] as usize] | touched[places[1] as usize];
                let mut runs = lucky_runs(derive(key, link.into()), self.transmission, at_risk);
                while runs != 0 {
                    let run = runs.trailing_zeros() as usize;
                    runs &= runs - 1;
                    let [a, b] = places.map(|place| slot(run, place));
                    let mut sources = &state.reached;
                    if let Some(mean) = self.recovery {
                        for (at, node) in [a, b].into_iter().zip(ends) {
                            if state.recovers_at[at] <= now {
                                state.infectious[at] = Seeds::default();
                                state.recovers_at[at] = now + waiting(mean, key, run, node);
                            }
                        }
                        sources = &state.infectious;
                    }
                    for (from, to, place) in [(a, b, places[1]), (b, a, places[0])] {
                        let new = without(sources[from], state.reached[to]);
                        if new != Seeds::default() {
                            pending.push((to, new));
                            touched[place as usize] |= 1 << run;
                        }
                    }
                }
            }
            // Infections take effect after the step, so nobody passes one on within it.
            let point = ((step + 1) * CURVE_POINTS - 1) / trajectory.len();
            for (to, new) in pending.drain(..) {
                let new = without(new, state.reached[to]);
                infections[point] +=
                    new.iter().map(|word| u64::from(word.count_ones())).sum::<u64>();
                for seeds in [Some(&mut state.reached[to]), state.infectious.get_mut(to)]
                    .into_iter()
                    .flatten()
                {
                    seeds.iter_mut().zip(new).for_each(|(word, new)| *word |= new);
                }
            }
        }
    }
}

/// Up to 64 runs and 256 seed nodes of one trajectory.
struct Batch<'a> {
    /// Per node, its place among those present.
    places: &'a [u32],
    present: usize,
    bits: Range<usize>,
    seeds: &'a [u32],
}

fn without(seeds: Seeds, others: Seeds) -> Seeds {
    std::array::from_fn(|word| seeds[word] & !others[word])
}

/// Sets each of the `undecided` bits with this probability, by comparing 64 uniform numbers with
/// it one binary digit at a time.
fn lucky_runs(key: u64, mut probability: f64, mut undecided: u64) -> u64 {
    let (mut lucky, mut digit) = (0, 0);
    while undecided != 0 && probability > 0.0 {
        let digits = derive(key, digit);
        probability *= 2.0;
        if probability >= 1.0 {
            probability -= 1.0;
            lucky |= undecided & !digits;
            undecided &= digits;
        } else {
            undecided &= !digits;
        }
        digit += 1;
    }
    lucky
}
