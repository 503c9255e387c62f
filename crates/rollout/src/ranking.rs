use std::cmp::Ordering;

use linkcast_network::{LinkId, random};
use multiversion::multiversion;

const CHUNK: usize = 16;

/// Picks the highest-scoring links. Ties follow one seeded random order, never the order of ids.
pub struct Ranking {
    seed: u64,
    best: Vec<(f64, u64, LinkId)>,
}

fn best_first(a: &(f64, u64, LinkId), b: &(f64, u64, LinkId)) -> Ordering {
    b.0.total_cmp(&a.0).then(a.1.cmp(&b.1))
}

impl Ranking {
    /// A ranking whose order of ties is drawn from `seed`.
    pub fn new(seed: u64) -> Self {
        Self { seed, best: Vec::new() }
    }

    /// The `count` best links, best first; all of them where there are fewer.
    pub fn top(&mut self, scores: &[f64], count: usize) -> Vec<LinkId> {
        // The previous winners bound the new cut from below, so that one scan finds few others.
        self.best.retain(|entry| (entry.2 as usize) < scores.len());
        self.best.iter_mut().for_each(|entry| entry.0 = scores[entry.2 as usize] + 0.0);
        let kept = count + count / 4 + 2;
        let mut cut = f64::NEG_INFINITY;
        if self.best.len() >= count.max(1) {
            cut = self.keep(kept.min(self.best.len()));
        }
        self.best.clear();
        let mut next = 0;
        while let Some(first) = next_chunk_reaching(scores, next, cut) {
            next = scores.len().min(first + CHUNK);
            for (&score, link) in
                scores[first..next].iter().zip(first as LinkId..).filter(|entry| *entry.0 >= cut)
            {
                self.best.push((score + 0.0, random::derive(self.seed, u64::from(link)), link));
            }
            if self.best.len() > 4 * kept + 32 {
                cut = self.keep(kept);
            }
        }
        if self.best.len() > kept {
            self.keep(kept);
        }
        self.best.sort_unstable_by(best_first);
        self.best.iter().take(count).map(|entry| entry.2).collect()
    }

    /// Keeps the best `count` entries and returns the lowest score among them.
    fn keep(&mut self, count: usize) -> f64 {
        let lowest = self.best.select_nth_unstable_by(count - 1, best_first).1.0;
        self.best.truncate(count);
        lowest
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
