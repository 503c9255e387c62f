//! Fits the pair model: starting values from other recordings, and then to the past at hand.

use std::ops::Range;
use std::sync::LazyLock;

use linkcast_network::{NodeId, random};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::features::{COUNT, Describer, Features};
use super::profiles::Profiles;
use super::regression::{self, Example};
use crate::Past;
use crate::diary::{Diary, Stretch};

/// The weights for pairs that have not met, and then for those that have.
static STARTING: LazyLock<PairModel> = LazyLock::new(|| {
    let numbers: Vec<f64> = include_str!("starting_weights.txt")
        .split_whitespace()
        .filter_map(|text| text.parse().ok())
        .collect();
    PairModel([0, 1].map(|half| std::array::from_fn(|at| numbers[half * COUNT + at])))
});

/// A forecast is rehearsed on so many earlier days.
const REHEARSALS: usize = 3;
/// A rehearsal keeps about so many rows of each outcome.
const ROWS: f64 = 1500.0;
/// The pairs of one day share its whims, so together they count as at most so many meetings.
const EVIDENCE: f64 = 150.0;
/// How firmly the starting values are held.
const STIFFNESS: f64 = 30.0;

/// Weights for pairs that have not met, and for those that have.
#[derive(Clone)]
pub struct PairModel([Features; 2]);

/// Rows for each of those two.
type Examples = [Vec<Example>; 2];

impl PairModel {
    /// The model for the stretches of a horizon that begins `now`, as rehearsed on earlier days.
    pub fn fit(diary: &Diary, now: i64, stretches: &[Stretch]) -> Self {
        let (days, sheets) = (diary.calendar.days, &diary.calendar.sheets);
        let mut rehearsals = Vec::new();
        for Stretch { day, phases } in stretches {
            // Each is made at the same time of day as the forecast, or at the start of its own day.
            let lead = if *day == days.number(now) { days.phase(now) } else { 0 };
            let was_recorded = |start: i64| {
                diary.calendar.usual_share(
                    &((diary.calendar.covered.end - start).clamp(phases.start, phases.end)
                        ..phases.end),
                ) <= 0.1 * diary.calendar.usual_share(phases)
            };
            let starts = sheets
                .iter()
                .rev()
                .filter(|sheet| sheet.contacts > 0.0)
                .map(|sheet| days.start(sheet.day));
            let starts = starts.filter(|&start| {
                was_recorded(start) && start + lead > diary.calendar.covered.start
            });
            rehearsals.extend(
                starts
                    .take(REHEARSALS)
                    .map(|start| (start + lead, start + phases.start..start + phases.end)),
            );
        }
        let examples = joined(
            rehearsals.par_iter().map(|(now, times)| rehearse(diary, *now, times)).collect(),
        );
        Self([0, 1].map(|half| regression::fit(&examples[half], &STARTING.0[half], STIFFNESS)))
    }

    /// The odds that each of these pairs meets.
    pub fn odds(&self, profiles: &Profiles, pairs: &[[NodeId; 2]]) -> Vec<f64> {
        let (mut describer, mut odds) = (Describer::new(profiles), Vec::with_capacity(pairs.len()));
        for of_person in pairs.chunk_by(|a, b| a[0] == b[0]) {
            describer.focus(of_person[0][0]);
            for &[_, other] in of_person {
                let (pair, features) = describer.describe(other);
                let log_odds = regression::log_odds(&self.0[usize::from(pair.has_met)], &features);
                odds.push(log_odds.clamp(-30.0, 6.0).exp());
            }
        }
        odds
    }
}

fn joined(all: Vec<Examples>) -> Examples {
    let (new, known): (Vec<_>, Vec<_>) = all.into_iter().map(Into::<(_, _)>::into).unzip();
    [new, known].map(|half| half.into_iter().flatten().collect())
}

/// The rows of a forecast made at `now` for some later times of one day, with what then happened.
fn rehearse(diary: &Diary, now: i64, times: &Range<i64>) -> Examples {
    let (days, mut examples) = (diary.calendar.days, Examples::default());
    let phase = days.phase(times.start);
    let profiles = Profiles::at(diary, now, &(phase..phase + times.end - times.start));
    let episodes = diary
        .starting(times.start - phase..times.end)
        .iter()
        .filter(|episode| episode.end(days.resolution) > times.start);
    let met: FxHashSet<[NodeId; 2]> = episodes.map(|episode| episode.pair).collect();
    // A forecast knows what kind of day is coming, so a far quieter or busier one is no rehearsal of it.
    let expected = profiles.usual_pairs();
    if profiles.known.len() < 2
        || !(0.25..4.0).contains(&((met.len() as f64 + 1.0) / (expected + 1.0)))
    {
        return examples;
    }
    let candidates: Vec<Vec<NodeId>> =
        profiles.known.iter().map(|&person| profiles.candidates_of(person)).collect();
    let links = profiles.people.iter().map(|person| person.partners.len()).sum::<usize>() / 2;
    let strangers = candidates.iter().map(Vec::len).sum::<usize>() - links;
    let (mut describer, evidence) =
        (Describer::new(&profiles), (EVIDENCE / met.len() as f64).min(1.0));
    let mut draws = 0..;
    for (&person, others) in profiles.known.iter().zip(&candidates) {
        describer.focus(person);
        for &other in others {
            let (has_met, is_link) = (
                met.contains(&[person, other]),
                profiles.people[person as usize].with(other).is_some(),
            );
            let rate = (ROWS
                / if has_met {
                    met.len()
                } else if is_link {
                    links
                } else {
                    strangers
                } as f64)
                .min(1.0);
            if random::uniform(0, draws.next().unwrap_or(0)) < rate {
                examples[usize::from(is_link)].push(Example {
                    features: describer.describe(other).1,
                    has_met,
                    weight: evidence / rate,
                });
            }
        }
    }
    examples
}

/// The content of `starting_weights.txt`, as these recordings give it. Each counts equally.
///
/// Every day is forecast whole from the night before, and in parts from points within it.
pub fn starting_weights(recordings: &[Past<'_>]) -> String {
    let of = |past: &Past<'_>| {
        let diary = Diary::of(past);
        let (days, mut all) = (diary.calendar.days, Vec::new());
        for sheet in diary.calendar.sheets.iter().filter(|sheet| sheet.contacts > 0.0) {
            let (start, episodes) = (days.start(sheet.day), diary.on(sheet, &(0..days.length)));
            let end = (start + days.length).min(diary.calendar.covered.end);
            let moments = [1, 2, 3].map(|quarter| episodes[episodes.len() * quarter / 4].start);
            all.extend([end, end, moments[1]].map(|end| rehearse(&diary, start, &(start..end))));
            for (now, hours) in moments.into_iter().zip([4, 1, 24]) {
                all.push(rehearse(&diary, now, &(now..end.min(now + days.length * hours / 24))));
            }
        }
        let mut examples = joined(all);
        let meetings: f64 =
            examples.iter().flatten().filter(|row| row.has_met).map(|row| row.weight).sum();
        examples.iter_mut().flatten().for_each(|row| row.weight *= 10.0 * EVIDENCE / meetings);
        examples
    };
    let line = |examples: Vec<Example>| {
        // Until the rows say otherwise, the odds follow the density and the exposure.
        let prior = std::array::from_fn(|at| f64::from(at == 1 || at == 2));
        Vec::from_iter(regression::fit(&examples, &prior, 3.0).map(|weight| format!("{weight:.4}")))
            .join(" ")
            + "\n"
    };
    joined(recordings.par_iter().map(of).collect()).map(line).concat()
}
