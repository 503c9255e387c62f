//! The regression data that all links share: the window's transitions, as sliding integer counts.

use std::ops::Range;

use linkcast_network::{Graph, LinkId};

use crate::activity::Activity;

/// Fits follow at most this many entering and leaving transitions; beyond it they reload.
const FOLLOWED_ROWS: usize = u64::BITS as usize;

/// A sparse row of counts, sorted by link.
#[derive(Clone, Default)]
pub struct Row {
    pub links: Vec<LinkId>,
    pub counts: Vec<f32>,
}

impl Row {
    fn add(&mut self, snapshot: &[LinkId], sign: f32) {
        let mut at = 0;
        for &link in snapshot {
            at += self.links[at..].partition_point(|&other| other < link);
            if self.links.get(at) != Some(&link) {
                self.links.insert(at, link);
                self.counts.insert(at, 0.0);
            }
            self.counts[at] += sign;
            if self.counts[at] == 0.0 {
                self.links.remove(at);
                self.counts.remove(at);
            }
        }
    }
}

/// Which transitions entered or left since the last fit, one bit each.
#[derive(Default)]
pub struct Changes {
    /// +1 for an entering transition and -1 for a leaving one. `None` if there were too many.
    pub signs: Option<Vec<f64>>,
    /// Per link, the transitions that start with it active.
    pub inputs: Vec<u64>,
    /// Per link, the transitions that end with it active.
    pub outcomes: Vec<u64>,
}

pub struct Design {
    activity: Activity,
    /// The steps at which the counted transitions start.
    transitions: Range<usize>,
    /// Per link, the transitions that start with it active.
    pub input_counts: Vec<f64>,
    /// Per link, the transitions that end with it active.
    pub outcome_counts: Vec<f64>,
    pub changes: Changes,
    /// By lag (0 or 1) and link: how often each link was active that long before it. Rows are
    /// built when first needed.
    rows: [Vec<Option<Row>>; 2],
    tally: Vec<u32>,
}

impl Design {
    pub fn new(window: usize) -> Self {
        Self {
            activity: Activity::new(window),
            transitions: 0..0,
            input_counts: Vec::new(),
            outcome_counts: Vec::new(),
            changes: Changes::default(),
            rows: Default::default(),
            tally: Vec::new(),
        }
    }

    pub fn observe(&mut self, graph: &Graph, contacts: &[LinkId]) {
        self.activity.observe(graph, contacts);
    }

    /// The number of transitions.
    pub fn len(&self) -> f64 {
        self.transitions.len() as f64
    }

    /// Brings the counts up to the current window.
    pub fn slide(&mut self) {
        let (links, history) = (self.activity.link_count(), &self.activity.history);
        let new = history.len() - self.activity.window..history.len() - 1;
        let old = std::mem::replace(&mut self.transitions, new.clone());
        let leaving = (old.start..old.end.min(new.start)).map(|step| (step, -1.0));
        let moved: Vec<_> =
            leaving.chain((old.end.max(new.start)..new.end).map(|s| (s, 1.0))).collect();
        let followed = moved.len() <= FOLLOWED_ROWS;
        self.changes.signs = followed.then(|| moved.iter().map(|change| change.1).collect());
        self.tally.resize(links, 0);
        let sides = [
            (&mut self.input_counts, &mut self.changes.inputs),
            (&mut self.outcome_counts, &mut self.changes.outcomes),
        ];
        for (lag, ((counts, bits), rows)) in sides.into_iter().zip(&mut self.rows).enumerate() {
            counts.resize(links, 0.0);
            rows.resize(links, None);
            *bits = vec![0; links];
            for (bit, &(step, sign)) in moved.iter().enumerate() {
                for link in history.get(step + lag).iter().map(|&link| link as usize) {
                    counts[link] += sign;
                    if !followed {
                        rows[link] = None;
                        continue;
                    }
                    bits[link] |= 1 << bit;
                    if let Some(row) = &mut rows[link] {
                        row.add(history.get(step), sign as f32);
                    }
                }
            }
        }
    }

    /// The link's row of the Gram matrix `X'X`.
    pub fn together(&mut self, link: LinkId) -> &Row {
        self.row(0, link)
    }

    /// `X'y` for the link as the outcome.
    pub fn preceding(&mut self, link: LinkId) -> &Row {
        self.row(1, link)
    }

    fn row(&mut self, lag: usize, link: LinkId) -> &Row {
        let Self { activity, transitions, tally, .. } = self;
        self.rows[lag][link as usize].get_or_insert_with(|| {
            let mut links = Vec::new();
            let starts = activity.steps(link).iter().filter_map(|&s| (s as usize).checked_sub(lag));
            for step in starts.filter(|step| transitions.contains(step)) {
                for &other in activity.history.get(step) {
                    if tally[other as usize] == 0 {
                        links.push(other);
                    }
                    tally[other as usize] += 1;
                }
            }
            links.sort_unstable();
            let take = |&other: &LinkId| std::mem::take(&mut tally[other as usize]) as f32;
            Row { counts: links.iter().map(take).collect(), links }
        })
    }
}
