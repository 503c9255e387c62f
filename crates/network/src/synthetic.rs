//! A seeded generator of contact networks with memory, for demos, tests and benchmarks.
//!
//! People belong to teams and meet in small groups, mostly within their team. Groups last a
//! heavy-tailed time, their contacts flicker as a badge's do, and nights are empty.

use rand::Rng;

use crate::random::generator;
use crate::{Clock, Contact, Network, NodeId};

const TEAM_SIZE: u32 = 12;
const STEP_SECONDS: i64 = 20;
const STEPS_PER_DAY: usize = 1440;
const DAY_STARTS: i64 = 9 * 3600;

/// Generates `steps` steps of 20 s, eight hours a day, among `people` people (at least two).
pub fn network(people: u32, steps: usize, seed: u64) -> Network {
    let mut random = generator(seed, 0);
    let mut groups: Vec<(Vec<NodeId>, usize)> = Vec::new();
    let mut busy = vec![false; people as usize];
    let mut contacts = Vec::new();
    for step in 0..steps {
        let (day, slot) = (step / STEPS_PER_DAY, step % STEPS_PER_DAY);
        let time = day as i64 * 86_400 + DAY_STARTS + slot as i64 * STEP_SECONDS;
        groups.retain(|(members, end)| {
            let goes_on = *end > step && slot > 0;
            members.iter().for_each(|&person| busy[person as usize] = goes_on);
            goes_on
        });
        let is_break = slot % 360 >= 300;
        for host in 0..people {
            if busy[host as usize] || !random.gen_bool(if is_break { 0.02 } else { 0.006 }) {
                continue;
            }
            let mut members = vec![host];
            for _ in 0..1 + random.gen_range(0..6) / 4 + random.gen_range(0..6) / 5 {
                let guest = guest_of(host, is_break, people, &mut random);
                if !busy[guest as usize] && !members.contains(&guest) {
                    members.push(guest);
                }
            }
            if members.len() > 1 {
                members.iter().for_each(|&person| busy[person as usize] = true);
                let duration = 2.0 / random.gen_range(0.002_f64..1.0).powf(0.8);
                groups.push((members, step + duration as usize));
            }
        }
        for (members, _) in &groups {
            for (at, &a) in members.iter().enumerate() {
                let seen = members[..at].iter().filter(|_| random.gen_bool(0.75));
                contacts.extend(seen.map(|&b| Contact { time, nodes: [a, b] }));
            }
        }
    }
    let names: Vec<_> = (1..=people).map(|person| format!("p{person:02}")).collect();
    Network::new(&names, contacts, Clock::default())
}

/// Near neighbours in the team are the likeliest guests; breaks also mix adjacent teams.
fn guest_of(host: NodeId, is_break: bool, people: u32, random: &mut impl Rng) -> NodeId {
    if random.gen_bool(if is_break { 0.3 } else { 0.03 }) {
        return (host + random.gen_range(1..3 * TEAM_SIZE)) % people;
    }
    let distance = 1 + (random.gen_range(0.0_f64..1.0).powi(3) * f64::from(TEAM_SIZE - 1)) as u32;
    (host - host % TEAM_SIZE + (host + distance) % TEAM_SIZE) % people
}

/// Generates a small, dense network for property tests: every pair is a two-state Markov chain of
/// its own, and some pairs are never active. Empty steps are dropped.
pub fn flickering(people: u32, steps: usize, seed: u64) -> Network {
    let mut random = generator(seed, 1);
    let mut rows = vec![(0, 0, 1)];
    for (a, b) in (0..people).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let (begins, stays) =
            (random.gen_range(-0.1_f64..0.15).max(0.0), random.gen_range(0.0..0.9));
        let mut is_active = false;
        for step in 0..steps as i64 {
            is_active = random.gen_bool(if is_active { stays } else { begins });
            rows.extend(is_active.then_some((step * STEP_SECONDS, a, b)));
        }
    }
    Network::from_rows(rows)
}
