//! One member of an ensemble, stretch by stretch.

use std::ops::Range;

use linkcast_network::NodeId;
use linkcast_network::random::{self, Generator};
use rand::Rng;
use rand::seq::SliceRandom;
use statrs::distribution::{ContinuousCDF, Normal};

use super::casting::{Draw, Pairs, Timeline, drawn, exponential};
use super::outlook::Outlook;
use super::scaling::scaled;
use crate::Episode;
use crate::calendar::overlap;
use crate::diary::Diary;
use crate::past::pairs_of;

/// The attendance of someone who stays away, and so meets only if too few others can.
const ABSENT: f64 = 1e-6;
/// A day's people grow with this power of its volume.
const PEOPLE_BY_VOLUME: f64 = 0.15;
/// That of an hour's volume, as a multiple of the day's.
const HOURLY_SPREAD: f64 = 1.2;
/// The share of a day's unknown level that lasts through the horizon.
const LASTING: f64 = 0.6;

pub struct Member<'a> {
    diary: &'a Diary,
    pairs: &'a Pairs,
    seed: u64,
    number: usize,
    members: usize,
    spread_of_strata: f64,
    random: Generator,
    /// How much more each pair meets than the model knows. It lasts, so the same pairs meet again
    /// day after day. Its exponential distribution makes the chance of a meeting odds / (1 + odds).
    affinities: Vec<f64>,
}

fn normal(share: f64) -> f64 {
    Normal::standard().inverse_cdf(share.clamp(1e-9, 1.0 - 1e-9))
}

/// The place at which the running sum of the weights passes this share of their total.
fn pick(weights: &[f64], share: f64) -> Option<usize> {
    let mut left = share * weights.iter().sum::<f64>();
    weights.iter().position(|weight| {
        left -= weight;
        left < 0.0
    })
}

impl<'a> Member<'a> {
    pub fn new(
        diary: &'a Diary,
        pairs: &'a Pairs,
        seed: u64,
        number: usize,
        members: usize,
    ) -> Self {
        let mut random = random::generator(seed, number as u64);
        let affinities = pairs.ends.iter().map(|_| exponential(&mut random)).collect();
        let square = |at: usize| normal((at as f64 + 0.5) / members as f64).powi(2);
        let spread_of_strata = ((0..members).map(square).sum::<f64>() / members as f64).sqrt();
        Self { diary, pairs, seed, number, members, spread_of_strata, random, affinities }
    }

    /// Its place from 0 to 1 in a choice that the members share out evenly, so that a few cover the
    /// range. A lone member is in the middle.
    fn stratum(&self, choice: u64) -> f64 {
        let mut order = Vec::from_iter(0..self.members);
        order.shuffle(&mut random::generator(random::derive(self.seed, u64::MAX), choice));
        (order[self.number] as f64 + 0.5) / self.members as f64
    }

    /// Its place in such a choice on a normal scale, where the members' variance is 1.
    fn luck(&self, choice: u64) -> f64 {
        normal(self.stratum(choice)) / self.spread_of_strata.max(f64::MIN_POSITIVE)
    }

    pub fn live(mut self, outlooks: &[Outlook], times: &Range<i64>) -> Vec<Episode> {
        let mut episodes = self.continuations(times.start);
        let takes_days_off = self.stratum(1) > 0.5;
        for (outlook, at) in
            outlooks.iter().zip(1..).filter(|(outlook, _)| !(outlook.may_be_off && takes_days_off))
        {
            let luck = LASTING.sqrt() * self.luck(0) + (1.0 - LASTING).sqrt() * self.luck(2 * at);
            let luck = if outlooks.len() == 1 { self.luck(0) } else { luck };
            let share =
                self.stratum(2 * at + 1) + (self.random.r#gen::<f64>() - 0.5) / self.members as f64;
            let source = self.source(outlook, share);
            // An ensemble's mean stays that of the days it is drawn from.
            let skew = if self.members > 1 { outlook.spread.powi(2) / 2.0 } else { 0.0 };
            let factor = outlook.level * (outlook.spread * luck - skew).exp();
            let mut pairs = pairs_of(&source);

            let attendance = self.attendance(outlook, &mut pairs, factor);
            let mut timelines = self.timelines(source, outlook, factor);

            let (pairs, odds, affinities) =
                (self.pairs, &self.pairs.odds[outlook.hours], &self.affinities);
            let rates = pairs.ends.iter().enumerate().map(|(at, &[a, b])| {
                odds[at] * affinities[at] * attendance[a as usize] * attendance[b as usize]
            });
            let places = drawn(rates, timelines.len(), &mut self.random);
            Draw { pairs, odds, affinities, places }.cast(&mut timelines, &mut self.random);
            for Timeline { pair, episodes: parts } in timelines {
                episodes.extend(parts.into_iter().map(|episode| Episode { pair, ..episode }));
            }
        }
        self.tidied(episodes, times)
    }

    /// 1 for each person who comes. About as many come as did on the past day that had these pairs.
    fn attendance(
        &mut self,
        outlook: &Outlook,
        pairs: &mut [[NodeId; 2]],
        factor: f64,
    ) -> Vec<f64> {
        let ends = pairs.as_flattened_mut();
        ends.sort_unstable();
        let count = (ends.chunk_by(|a, b| a == b).count() as f64 * factor.powf(PEOPLE_BY_VOLUME))
            .round() as usize;
        let mut partners = vec![0.0; self.diary.people];
        for (ends, odds) in self.pairs.ends.iter().zip(&self.pairs.odds[outlook.hours]) {
            ends.iter().for_each(|&end| partners[end as usize] += odds / (1.0 + odds));
        }
        let mut attendance = vec![ABSENT; self.diary.people];
        for person in drawn(partners.into_iter(), count, &mut self.random) {
            attendance[person] = 1.0;
        }
        attendance
    }

    /// Contacts that are under way go on for as long as a past one did that had lasted as long.
    fn continuations(&mut self, now: i64) -> Vec<Episode> {
        let (Diary { calendar, episodes, .. }, resolution) =
            (self.diary, self.diary.calendar.days.resolution);
        let today = self.diary.starting(now.saturating_sub(calendar.days.length)..now);
        let under_way: Vec<_> =
            today.iter().filter(|episode| episode.end(resolution) >= now).collect();
        let mut lengths: Vec<u32> = episodes
            .iter()
            .rev()
            .take(if under_way.is_empty() { 0 } else { 20_000 })
            .map(|episode| episode.steps)
            .collect();
        lengths.sort_unstable();
        let rest = |episode: &Episode| {
            let longer = &lengths[lengths.partition_point(|&steps| steps < episode.steps)..];
            let rest = Episode {
                pair: episode.pair,
                start: now,
                steps: longer.choose(&mut self.random)? - episode.steps,
            };
            let is_active = |&time: &i64| {
                calendar.was_active_at(time)
                    && calendar.days.number(time) == calendar.days.number(episode.start)
            };
            Some(Episode {
                steps: rest.times(resolution).take_while(is_active).count() as u32,
                ..rest
            })
        };
        under_way.into_iter().filter_map(rest).collect()
    }

    /// The episodes of a past day, moved to the stretch. Other days fill in what it did not record.
    fn source(&mut self, Outlook { stretch, weights, .. }: &Outlook, share: f64) -> Vec<Episode> {
        let (calendar, mut episodes) = (&self.diary.calendar, Vec::new());
        let (mut gaps, mut share) = (vec![stretch.phases.clone()], share);
        while let Some(gap) = gaps.pop() {
            let weights = calendar.sheets.iter().zip(weights).map(|(sheet, weight)| {
                weight * f64::from(!overlap(&sheet.phases, &gap).is_empty())
            });
            let Some(sheet) = pick(&Vec::from_iter(weights), share).map(|at| &calendar.sheets[at])
            else {
                continue;
            };
            let (part, shift) =
                (overlap(&sheet.phases, &gap), (stretch.day - sheet.day) * calendar.days.length);
            episodes.extend(
                self.diary
                    .on(sheet, &part)
                    .iter()
                    .map(|episode| Episode { start: episode.start + shift, ..*episode }),
            );
            gaps.extend(
                [gap.start..part.start, part.end..gap.end]
                    .into_iter()
                    .filter(|rest| !rest.is_empty()),
            );
            share = self.random.r#gen();
        }
        episodes
    }

    /// The episodes by pair, each left out or copied so that the volume changes by this factor, and
    /// by a further one for each hour.
    fn timelines(
        &mut self,
        episodes: Vec<Episode>,
        outlook: &Outlook,
        factor: f64,
    ) -> Vec<Timeline> {
        let days = self.diary.calendar.days;
        let spread =
            if days.have_hours && self.members > 1 { HOURLY_SPREAD * outlook.spread } else { 0.0 };
        let luck = |hour: usize| self.luck(random::derive(outlook.stretch.day as u64, hour as u64));
        let hourly: [f64; 24] = std::array::from_fn(|hour| {
            factor * (spread * luck(hour) - spread * spread / 2.0).exp()
        });
        let factor_at =
            |time: i64| hourly[(days.phase(time) as f64 * 24.0 / days.length as f64) as usize % 24];
        scaled(episodes, factor_at, &self.diary.calendar, &mut self.random)
    }

    /// The episodes on the steps of the horizon, with those of a pair that touch joined into one.
    fn tidied(&self, mut episodes: Vec<Episode>, times: &Range<i64>) -> Vec<Episode> {
        let (resolution, grid) =
            (self.diary.calendar.days.resolution, self.diary.calendar.covered.end);
        episodes.retain_mut(|episode| {
            episode.start =
                grid + (episode.start - grid + resolution / 2).div_euclid(resolution) * resolution;
            episode.steps = episode.steps.min(
                ((times.end - episode.start + resolution - 1) / resolution)
                    .clamp(0, u32::MAX.into()) as u32,
            );
            episode.steps > 0 && episode.start >= times.start
        });
        episodes.sort_unstable();
        episodes.dedup_by(|later, earlier| {
            let touches = later.pair == earlier.pair && later.start <= earlier.end(resolution);
            if touches {
                earlier.steps = earlier
                    .steps
                    .max(((later.end(resolution) - earlier.start) / resolution) as u32);
            }
            touches
        });
        episodes
    }
}
