//! One cut of a backtest.

use linkcast_models::{Area, Ranks};
use linkcast_network::NodeId;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::scores::{Reliability, Scores};
use super::summary::{Summary, Yardstick};
use crate::diary::Diary;
use crate::past::{episodes_of, pairs_of};
use crate::{Episode, Forecaster, Past};

/// Contacts are counted by the hour, unless that makes more periods than this.
const MOST_PERIODS: i64 = 24 * 14;
const EPIDEMICS: usize = 40;

/// The members of a forecast.
pub type Ensemble = Vec<Vec<Episode>>;

/// What to try.
#[derive(Clone, Copy, Serialize)]
pub struct Setup {
    /// The moment from which to forecast, in ticks. It must have a contact before it.
    pub cut: i64,
    /// How far.
    pub ahead: i64,
    /// The number of trajectories.
    pub members: usize,
    /// The probability that a contact infects.
    pub transmission: f64,
    /// The seed of the trajectories and the epidemics.
    pub seed: u64,
}

impl Setup {
    /// The times to forecast.
    pub fn times(&self) -> std::ops::Range<i64> {
        self.cut..self.cut.saturating_add(self.ahead)
    }
}

/// A forecast from one moment, with what followed.
#[derive(Serialize, Deserialize)]
pub struct Trial {
    /// That moment, in ticks.
    pub cut: i64,
    /// The length of the periods in which contacts are counted.
    pub period: i64,
    /// The length of a step.
    pub resolution: i64,
    /// What happened.
    pub real: Summary,
    /// The same weekday again or, in the first week, the latest day.
    pub repeated: Attempt,
    /// The forecast.
    pub forecast: Attempt,
    /// The further forecasts that were handed in.
    pub others: Vec<Attempt>,
    /// The pairs by their tenth of probability.
    pub reliability: [Reliability; 10],
}

/// One way to forecast.
#[derive(Serialize, Deserialize)]
pub struct Attempt {
    /// Each of its trajectories.
    pub members: Vec<Summary>,
    /// Their errors.
    pub scores: Scores,
    /// The average precision of its ranking of the pairs.
    pub precision: f64,
}

/// The past again: each day of the horizon is the same weekday's or, failing that, the latest.
fn repeated(diary: &Diary, cut: i64, end: i64) -> Vec<Episode> {
    let (days, resolution) = (diary.calendar.days, diary.calendar.days.resolution);
    let mut episodes = Vec::new();
    for start in (cut..end).step_by(days.length as usize) {
        let ahead = (start - cut) / days.length;
        let weekday = ahead - ahead % 7 + 7;
        let latest = ahead + (cut - diary.calendar.covered.end) / days.length + 1;
        let has_a_week = days.make_weeks
            && start - weekday * days.length + days.length
                > diary.calendar.covered.start + days.length / 2;
        let shift = if has_a_week { weekday } else { latest } * days.length;
        let moved = |episode: &Episode| Episode {
            start: episode.start + shift,
            steps: episode.steps.min(((end - episode.start - shift - 1) / resolution + 1) as u32),
            ..*episode
        };
        episodes.extend(
            diary.starting(start - shift..end.min(start + days.length) - shift).iter().map(moved),
        );
    }
    episodes
}

impl Trial {
    /// Forecasts from a cut, and judges `others` that were made from the same.
    pub fn at(whole: &Past<'_>, setup: Setup, others: Vec<Ensemble>) -> Self {
        let Setup { cut, ahead, members, transmission, seed } = setup;
        let (network, times) = (whole.network, setup.times());
        let (past, end) = (whole.until(cut), whole.step_at(times.end));
        let forecaster = Forecaster::between(past, times.clone());
        let diary = &forecaster.diary;
        let resolution = diary.calendar.days.resolution;
        let real = episodes_of(
            network,
            (past.steps..end).map(|step| (whole.time(step), network.snapshot(step))),
            resolution,
            |_| false,
        );
        let hour = network
            .clock()
            .day()
            .map(|day| day / 24)
            .filter(|&hour| (3..=MOST_PERIODS).contains(&(ahead / hour.max(1))));
        let period = hour.unwrap_or(ahead / 24).max(resolution);
        let yardstick = Yardstick {
            times: times.clone(),
            period,
            resolution,
            people: network.node_count(),
            transmission,
            runs: EPIDEMICS,
        };
        let (known, met) = (pairs_of(&diary.episodes), pairs_of(&real));
        let real = yardstick.summary(&real, &known, seed);

        let pairs = forecaster.pairs(None, usize::MAX);
        let hits: Vec<u32> = (0..)
            .zip(&pairs)
            .filter(|(_, each)| met.binary_search(&each.pair).is_ok())
            .map(|(at, _)| at)
            .collect();
        let mut reliability = [Reliability::default(); 10];
        for (at, each) in (0..).zip(&pairs) {
            let tenth = &mut reliability[((each.probability * 10.0) as usize).min(9)];
            tenth.pairs += 1.0;
            tenth.expected += each.probability;
            tenth.met += f64::from(hits.binary_search(&at).is_ok());
        }
        let by_contacts = |episodes: &[Episode]| {
            let mut totals = rustc_hash::FxHashMap::<[NodeId; 2], f64>::default();
            episodes.iter().for_each(|episode| {
                *totals.entry(episode.pair).or_default() += f64::from(episode.steps)
            });
            pairs
                .iter()
                .map(|each| totals.get(&each.pair).copied().unwrap_or(0.0))
                .collect::<Vec<f64>>()
        };
        let attempt = |ensemble: &Ensemble, ranking: Vec<f64>| {
            let yardstick = Yardstick {
                runs: EPIDEMICS.div_ceil(ensemble.len()),
                times: times.clone(),
                ..yardstick
            };
            let members: Vec<Summary> = ensemble
                .par_iter()
                .enumerate()
                .map(|(at, member)| yardstick.summary(member, &known, seed.wrapping_add(at as u64)))
                .collect();
            let scores = Scores::of(
                &members,
                ensemble.iter().flat_map(|member| pairs_of(member)).collect(),
                &real,
                &met,
            );
            Attempt {
                members,
                scores,
                precision: Ranks::default().area(Area::AveragePrecision, &ranking, &hits),
            }
        };
        let repeated =
            attempt(&vec![repeated(diary, cut, times.end)], by_contacts(&diary.episodes));
        let forecast = attempt(
            &forecaster.trajectories(members, seed),
            pairs.iter().map(|each| each.probability).collect(),
        );
        let others = others
            .iter()
            .map(|ensemble| attempt(ensemble, by_contacts(&ensemble.concat())))
            .collect();
        Self { cut, period, resolution, real, repeated, forecast, others, reliability }
    }
}
