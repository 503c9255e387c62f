use linkcast_network::Network;

/// The steps of a horizon: when each is, and how many contacts it has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Schedule {
    /// The expected time of each step, in ticks. Never read from the future.
    pub times: Vec<i64>,
    /// The number of contacts at each step.
    pub counts: Vec<usize>,
}

impl FromIterator<(i64, usize)> for Schedule {
    fn from_iter<I: IntoIterator<Item = (i64, usize)>>(steps: I) -> Self {
        let (times, counts) = steps.into_iter().unzip();
        Self { times, counts }
    }
}

impl Schedule {
    /// Gives this many contacts to every step that has any.
    pub fn level_at(&mut self, count: usize) {
        self.counts
            .iter_mut()
            .filter(|expected| **expected > 0)
            .for_each(|expected| *expected = count);
    }

    /// The contacts of so many members on so many links, where an empty step takes the room of one.
    pub fn size(&self, links: usize, members: usize) -> usize {
        self.counts
            .iter()
            .map(|&count| count.min(links).max(1))
            .sum::<usize>()
            .saturating_mul(members)
    }

    /// The `horizon` steps from `start` with their true counts, as the paper's protocol gives them.
    pub fn with_true_counts(network: &Network, start: usize, horizon: usize) -> Self {
        let latest = network.times()[start - 1];
        let spacing = network.resolution_before(start.min(256));
        let step = |gap: usize| {
            let time = latest.saturating_add(spacing.saturating_mul(gap as i64));
            (time, network.snapshot(start + gap - 1).len())
        };
        (1..=horizon).map(step).collect()
    }
}
