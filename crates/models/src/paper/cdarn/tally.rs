//! The window's transitions, by whether the link was on and whether it is on.

use linkcast_network::{Graph, LinkId, Snapshots};

use super::busy::Busy;
use super::edge::Edge;
use super::mixture::{self, Slope, Weights};
use super::transitions::Transitions;

#[derive(Clone, Default)]
pub struct Tally {
    history: Snapshots,
    /// The number of candidates after each step.
    candidates: Vec<usize>,
    /// The newest and the oldest edge of the window.
    edges: [Edge; 2],
    cases: [[Transitions; 2]; 2],
    busy: Busy,
    /// One over each size, and 0 for none.
    inverses: Vec<f64>,
}

impl Tally {
    pub fn observe(&mut self, graph: &Graph, contacts: &[LinkId], window: usize) {
        let now = self.history.len();
        self.history.push(contacts);
        self.candidates.push(graph.link_count());
        if now > 0 {
            self.count(graph, now, 0);
        }
        if now >= window {
            self.count(graph, now + 1 - window, 1);
        }
    }

    /// The weights at the maximum of the likelihood, found from a start.
    pub fn likeliest(&mut self, start: Weights) -> Weights {
        let sizes = self.cases.as_flattened().iter().map(|cases| cases.sizes).max().unwrap_or(0);
        let inverse = |size: usize| if size == 0 { 0.0 } else { 1.0 / size as f64 };
        self.inverses.extend((self.inverses.len()..sizes).map(inverse));
        mixture::maximise(start, |at| self.slope(at))
    }

    /// Adds (`edge` 0) or removes (`edge` 1) the transition into `step`.
    fn count(&mut self, graph: &Graph, step: usize, edge: usize) {
        let sign = if edge == 0 { 1.0 } else { -1.0 };
        let (from, to) = (self.history.get(step - 1), self.history.get(step));
        self.edges[edge].grow(graph, self.candidates[step - 1]);
        let edge @ Edge { links, degrees, max_degree, .. } = &self.edges[edge];
        self.busy.set(graph, from);
        let busy = &self.busy.links[..];

        // First every link counts as off before and after; the few others are moved below.
        let quiet = &mut self.cases[0][0];
        let most_busy = self.busy.nodes.iter().map(|&node| busy[node]).max().unwrap_or(0);
        let (has_room, mut touched) =
            (quiet.reserve(2 * most_busy as usize, 2 * *max_degree as usize + 1), 0.0);
        for &node in &self.busy.nodes {
            let size_with = |degree: u32| (degrees[node] + degree - 2) as usize;
            // A link between two busy nodes is met from both ends, and counts half each time.
            for &hub in edge.hubs_beside[node].iter().filter(|&&hub| busy[hub] > 0) {
                quiet.add(busy[hub] as usize, size_with(degrees[hub]), -sign);
                quiet.add((busy[hub] + busy[node]) as usize, size_with(degrees[hub]), 0.5 * sign);
                touched -= 0.5;
            }
            if let Some(partners) = edge.partners_by_degree(node) {
                for (&degree, &count) in partners {
                    quiet.add(busy[node] as usize, size_with(degree), sign * f64::from(count));
                }
                touched += f64::from(degrees[node]);
                continue;
            }
            let mut halves = 0_u32;
            let cases = edge.partners(graph, node).map(|other| {
                let share = 1 + u32::from(busy[other] == 0);
                halves += share;
                (
                    (busy[node] + busy[other]) as usize,
                    size_with(degrees[other]),
                    0.5 * sign * f64::from(share),
                )
            });
            if has_room {
                let (table, sizes) = (&mut quiet.table[..], quiet.sizes);
                cases.for_each(|(active, size, count)| table[active * sizes + size] += count);
            } else {
                cases.for_each(|(active, size, count)| quiet.add(active, size, count));
            }
            touched += 0.5 * f64::from(halves);
        }
        quiet.add(0, 0, sign * (*links as f64 - touched));

        let began = to.iter().filter(|link| from.binary_search(link).is_err());
        let began = began.filter(|&&link| (link as usize) < *links).map(|&link| (link, 0, 1));
        let was_on = from.iter().map(|l| (*l, 1, usize::from(to.binary_search(l).is_ok())));
        for (link, was, is) in was_on.chain(began) {
            let [a, b] = graph.ends(link);
            let (active, size) =
                ((busy[a] + busy[b]) as usize, (degrees[a] + degrees[b] - 2) as usize);
            self.cases[0][0].add(active, size, -sign);
            self.cases[was][is].add(active - 2 * was, size, sign);
        }
    }

    fn slope(&self, at: Weights) -> Slope {
        let mut slope = Slope::default();
        for (was, is) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            self.cases[was][is].add_to(&mut slope, at, [was == 1, is == 1], &self.inverses);
        }
        slope
    }
}

#[cfg(test)]
mod tests {
    use linkcast_network::Network;
    use linkcast_network::random::uniform;

    use super::*;

    #[test]
    fn the_partners_of_hubs_count_as_they_do_one_by_one() {
        // Two hubs that meet, share leaves, and pass the mark at different steps.
        let pairs = || (1..400).map(|leaf| (0, leaf)).chain((100..460).map(|leaf| (1, leaf)));
        let network = Network::from_rows((0..24).flat_map(|step| {
            let is_on =
                move |link: u64| uniform(step / 2, link) < if link == 0 { 0.6 } else { 0.2 };
            pairs()
                .zip(0..)
                .filter(move |&(_, link)| is_on(link))
                .map(move |((a, b), _)| (step as i64, a, b))
        }))
        .past_only();
        let (mut tally, mut plain) = (Tally::default(), Tally::default());
        let mut graph = Graph::default();
        for step in 0..network.step_count() {
            let (from, to) = (network.snapshot(step.max(1) - 1), network.snapshot(step));
            for link in 0..graph.link_count() as LinkId {
                let others = || graph.around(link).filter(|&other| other != link);
                let active = others().filter(|other| from.contains(other)).count();
                let [was, is] = [from, to].map(|links| usize::from(links.contains(&link)));
                plain.cases[was][is].add(active, others().count(), 1.0);
            }
            graph.extend(&network.candidates(step + 1)[graph.link_count()..]);
            tally.observe(&graph, to, usize::MAX);
        }
        let hubs =
            (0..graph.node_count()).filter_map(|node| tally.edges[0].partners_by_degree(node));
        assert_eq!(hubs.count(), 2);
        let [found, expected] = [tally, plain].map(|mut tally| tally.likeliest(mixture::START));
        assert!(
            (0..3).all(|at| (found[at] - expected[at]).abs() < 1e-12),
            "{found:?} {expected:?}"
        );
    }
}
