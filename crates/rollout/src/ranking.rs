use std::cmp::Ordering;

use linkcast_network::{LinkId, Snapshots, random};
use multiversion::multiversion;

const CHUNK: usize = 16;

/// Picks the highest-scoring links. Ties follow one seeded random order, never the order of ids.
pub struct Ranking {
    seed: u64,
    best: Vec<Candidate>,
}

struct Candidate {
    score: f64,
    precedence: Precedence,
    link: LinkId,
}

/// What decides between links of equal score.
#[derive(Clone, Copy)]
struct Precedence {
    /// The higher goes first.
    earlier_score: f64,
    /// The lower goes first.
    turn: i64,
}

fn best_first(a: &Candidate, b: &Candidate) -> Ordering {
    let (first, second) = (a.precedence, b.precedence);
    b.score
        .total_cmp(&a.score)
        .then_with(|| second.earlier_score.total_cmp(&first.earlier_score))
        .then(first.turn.cmp(&second.turn))
}

impl Ranking {
    /// A ranking whose order of ties is drawn from `seed`.
    pub fn new(seed: u64) -> Self {
        Self { seed, best: Vec::new() }
    }

    /// The `count` best links, best first; all of them where there are fewer.
    pub fn top(&mut self, scores: &[f64], count: usize) -> Vec<LinkId> {
        let seed = self.seed;
        self.top_by(scores, None, count, |link| Precedence {
            earlier_score: 0.0,
            turn: seeded_turn(seed, link),
        })
    }

    fn top_by(
        &mut self,
        scores: &[f64],
        among: Option<&[LinkId]>,
        count: usize,
        precedence: impl Fn(LinkId) -> Precedence,
    ) -> Vec<LinkId> {
        // The previous winners bound the new cut from below, so that one scan finds few others.
        self.best.retain(|winner| (winner.link as usize) < scores.len());
        self.best.iter_mut().for_each(|winner| winner.score = scores[winner.link as usize] + 0.0);
        let kept = leaders(count);
        let mut cut = f64::NEG_INFINITY;
        if self.best.len() >= count.max(1) {
            cut = self.keep(kept.min(self.best.len()));
        }
        self.best.clear();
        let candidate = |link: LinkId| Candidate {
            score: scores[link as usize] + 0.0,
            precedence: precedence(link),
            link,
        };
        self.best.extend(
            among
                .into_iter()
                .flatten()
                .copied()
                .filter(|&link| scores[link as usize] >= cut)
                .map(candidate),
        );
        let mut next = if among.is_some() { scores.len() } else { 0 };
        while let Some(first) = next_chunk_reaching(scores, next, cut) {
            next = scores.len().min(first + CHUNK);
            for (&score, link) in scores[first..next].iter().zip(first as LinkId..) {
                if score >= cut {
                    self.best.push(candidate(link));
                }
            }
            if self.best.len() > 4 * kept + 32 {
                cut = self.keep(kept);
            }
        }
        if self.best.len() > kept {
            self.keep(kept);
        }
        self.best.sort_unstable_by(best_first);
        self.best.iter().take(count).map(|winner| winner.link).collect()
    }

    /// Appends a step for each count, with that many of the best links.
    pub(crate) fn repeat(&mut self, scores: &[f64], counts: &[usize], out: &mut Snapshots) {
        let best = self.top(scores, counts.iter().copied().max().unwrap_or(0));
        counts.iter().for_each(|&count| out.push(&best[..count]));
    }

    /// Keeps the best `count` candidates and returns the lowest score among them.
    fn keep(&mut self, count: usize) -> f64 {
        let (_, lowest, _) = self.best.select_nth_unstable_by(count - 1, best_first);
        let lowest = lowest.score;
        self.best.truncate(count);
        lowest
    }
}

/// The number of links that a step of this count picks or nearly picks.
pub(crate) fn leaders(count: usize) -> usize {
    count + count / 4 + 2
}

/// A link's place in the seeded order. It is never negative.
fn seeded_turn(seed: u64, link: LinkId) -> i64 {
    (random::derive(seed, u64::from(link)) >> 1) as i64
}

/// Picks the best links step after step, where links that tie keep the order they had before.
///
/// Sorting every link at every step would cost ten times the model. So the whole order is kept only
/// for the leaders, the links that a step picks or nearly picks. Other links that tie go by their
/// scores at the step before, then by how lately they led, and then by the seeded order.
pub(crate) struct SteadyRanking {
    ranking: Ranking,
    pub earlier_scores: Vec<f64>,
    turns: Vec<i64>,
    first_turn: i64,
}

impl SteadyRanking {
    /// Begins with these scores, of which no step will pick more than `most`.
    pub fn new(seed: u64, scores: &[f64], most: usize) -> Self {
        let turns = (0..scores.len() as LinkId).map(|link| seeded_turn(seed, link)).collect();
        let mut steady = Self {
            ranking: Ranking::new(seed),
            earlier_scores: scores.into(),
            turns,
            first_turn: 0,
        };
        steady.top(&mut scores.to_vec(), None, most);
        steady
    }

    /// The `count` best links, or the best `among` some. It keeps the scores, and leaves a buffer for the next ones in their place.
    pub fn top(
        &mut self,
        scores: &mut Vec<f64>,
        among: Option<&[LinkId]>,
        count: usize,
    ) -> Vec<LinkId> {
        let Self { ranking, earlier_scores, turns, first_turn } = self;
        let best = ranking.top_by(scores, among, count, |link| Precedence {
            earlier_score: earlier_scores[link as usize] + 0.0,
            turn: turns[link as usize],
        });
        for leader in ranking.best.iter().rev() {
            *first_turn -= 1;
            turns[leader.link as usize] = *first_turn;
        }
        std::mem::swap(scores, earlier_scores);
        best
    }
}

/// The start of the next chunk that may hold a score at or above the cut.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn next_chunk_reaching(scores: &[f64], from: usize, cut: f64) -> Option<usize> {
    let (chunks, _) = scores[from..].as_chunks::<CHUNK>();
    let skipped = chunks
        .iter()
        .take_while(|chunk| !chunk.iter().fold(false, |any, &score| any | (score >= cut)))
        .count();
    Some(from + skipped * CHUNK).filter(|&first| first < scores.len())
}
