//! Random trajectories by the method of analogues.
//!
//! Each trajectory retraces one stretch of the window whose contact counts rose and fell like the
//! horizon's, among people who are still around. A real stretch brings its own durations, bursts,
//! groups and amount of mixing, which a link-by-link sampler would have to be calibrated for.
//! Splicing several stretches mixes too freely, so a new one begins only when the window is
//! shorter than the horizon.

use linkcast_models::Walk;
use linkcast_network::random::{self, Generator};
use linkcast_network::{LinkId, Snapshots, evenly_spaced};
use rand::Rng;

use crate::strategy::{ModelUse, Rollout};
use crate::{Ranking, Strategy};

/// For epidemic models.
pub const SAMPLED: Strategy = Strategy {
    name: "sampled",
    summary: "random trajectories with real durations, groups and mixing",
    has_members: true,
    follows_counts: true,
    feeds_back: false,
    model_use: ModelUse::Slight,
    predict,
};

fn predict(Rollout { walk, counts, seed, members, .. }: Rollout<'_, '_>) -> Vec<Snapshots> {
    let sampler = Sampler::new(walk, counts, seed);
    (0..members as u64).map(|member| sampler.trajectory(member)).collect()
}

/// Count profiles are compared at this many points.
const PROFILE_POINTS: usize = 6;
const MAX_STRETCHES: usize = 200;
/// The misfit of a stretch is the root mean square error of its log counts, plus these costs times
/// its share of contacts with people who have left, and times its age as a share of the window.
const ABSENCE_COST: f64 = 0.5;
const AGE_COST: f64 = 0.1;
const TEMPERATURE: f64 = 0.1;
/// A contact that goes on from the start is over after this many silent steps.
const ENDING_SILENCE: usize = 10;

/// An ongoing contact, which goes on as one drawn from the window did.
struct Ongoing {
    link: LinkId,
    donor: LinkId,
    step: usize,
    silence: usize,
}

struct Sampler<'a> {
    window: Vec<&'a [LinkId]>,
    /// Running totals of the window's contacts.
    contacts_before: Vec<usize>,
    counts: &'a [usize],
    seed: u64,
    links: usize,
    /// The model's best links, which fill a step when nothing else does.
    reserve: Vec<LinkId>,
    length: usize,
    /// Per part of the horizon, the first step of each stretch and how badly it fits.
    stretches: Vec<Vec<(usize, f64)>>,
}

fn running_totals(counts: impl Iterator<Item = usize>) -> Vec<usize> {
    let totals = counts.scan(0, |total, count| {
        *total += count;
        Some(*total)
    });
    [0].into_iter().chain(totals).collect()
}

impl<'a> Sampler<'a> {
    fn new<'n: 'a>(walk: &mut Walk<'n>, counts: &'a [usize], seed: u64) -> Self {
        let (window, graph) = (walk.window(), walk.graph());
        let length = counts.len().clamp(1, window.len());
        let mut is_around = vec![false; graph.node_count()];
        for &link in window[window.len() - length..].iter().copied().flatten() {
            graph.ends(link).into_iter().for_each(|node| is_around[node] = true);
        }
        let has_left = |link: &&LinkId| !graph.ends(**link).iter().all(|&node| is_around[node]);
        let absent = running_totals(window.iter().map(|step| step.iter().filter(has_left).count()));
        let past = running_totals(window.iter().map(|step| step.len()));
        let future = running_totals(counts.iter().copied());

        let level = |totals: &[usize], first: usize, cut: &[usize]| {
            ((totals[first + cut[1]] - totals[first + cut[0]]) as f64 / (cut[1] - cut[0]) as f64
                + 0.5)
                .ln()
        };
        let stretches_for = |first: usize| {
            let cuts = evenly_spaced(0, length.min(counts.len() - first), PROFILE_POINTS + 1);
            let misfit = |start: usize| {
                let errors = cuts
                    .windows(2)
                    .map(|cut| level(&past, start, cut) - level(&future, first, cut));
                let profile = (errors.map(|e| e * e).sum::<f64>() / (cuts.len() - 1) as f64).sqrt();
                let during = |totals: &[usize]| (totals[start + length] - totals[start]) as f64;
                let age = (window.len() - length - start) as f64 / window.len() as f64;
                (
                    start,
                    profile
                        + ABSENCE_COST * during(&absent) / during(&past).max(1.0)
                        + AGE_COST * age,
                )
            };
            evenly_spaced(0, window.len() - length, MAX_STRETCHES).into_iter().map(misfit).collect()
        };
        let stretches = (0..counts.len()).step_by(length).map(stretches_for).collect();
        let scores = walk.tendencies(1);
        let reserve = Ranking::new(seed).top(scores, counts.iter().copied().max().unwrap_or(0));
        Self {
            links: scores.len(),
            window,
            contacts_before: past,
            counts,
            seed,
            reserve,
            length,
            stretches,
        }
    }

    fn trajectory(&self, member: u64) -> Snapshots {
        let mut random = random::generator(self.seed, member);
        // Surplus contacts are dropped in one order throughout, so those kept stay whole.
        let order: u64 = random.r#gen();
        let mut ongoing = self.ongoing(&mut random);
        let (mut out, mut taken_at) = (Snapshots::default(), vec![0; self.links]);
        let (mut chosen, mut carried) = (Vec::new(), Vec::new());
        for (counts, stretches) in self.counts.chunks(self.length).zip(&self.stretches) {
            for (&count, analogue) in
                counts.iter().zip(&self.window[draw(stretches, &mut random)..])
            {
                self.carry_on(&mut ongoing, &mut carried);
                chosen.clear();
                for source in [&carried, *analogue, out.back(0), &self.reserve] {
                    if chosen.len() == count {
                        break;
                    }
                    let (start, gap) = (chosen.len(), out.len() + 1);
                    let is_new = |link: &&LinkId| {
                        std::mem::replace(&mut taken_at[**link as usize], gap) != gap
                    };
                    chosen.extend(source.iter().filter(is_new));
                    if chosen.len() > count {
                        chosen[start..]
                            .sort_by_cached_key(|&link| random::derive(order, u64::from(link)));
                        chosen.truncate(count);
                    }
                }
                out.push(&chosen);
            }
        }
        out
    }

    fn ongoing(&self, random: &mut Generator) -> Vec<Ongoing> {
        let with_donor = |&link: &LinkId| {
            let contact = random.gen_range(0..self.contacts_before[self.window.len()]);
            let step = self.contacts_before.partition_point(|&before| before <= contact) - 1;
            Ongoing {
                link,
                donor: self.window[step][contact - self.contacts_before[step]],
                step,
                silence: 0,
            }
        };
        self.window[self.window.len() - 1].iter().map(with_donor).collect()
    }

    /// Moves the ongoing contacts one step on, and lists the active ones.
    fn carry_on(&self, ongoing: &mut Vec<Ongoing>, active: &mut Vec<LinkId>) {
        active.clear();
        ongoing.retain_mut(|contact| {
            contact.step += 1;
            contact.silence += 1;
            if self
                .window
                .get(contact.step)
                .is_some_and(|step| step.binary_search(&contact.donor).is_ok())
            {
                contact.silence = 0;
                active.push(contact.link);
            }
            contact.silence < ENDING_SILENCE
        });
    }
}

/// Draws a stretch with probability proportional to `exp(-misfit / TEMPERATURE)`.
fn draw(stretches: &[(usize, f64)], random: &mut Generator) -> usize {
    let noisy = stretches.iter().map(|&(start, misfit)| {
        (misfit + TEMPERATURE * (-random.gen_range(f64::MIN_POSITIVE..1.0).ln()).ln(), start)
    });
    noisy.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |best| best.1)
}
