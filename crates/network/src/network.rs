use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;

use crate::random::Generator;
use crate::{Clock, Graph, LinkId, NodeId, Protocol, Snapshots, commonest_gap};

/// One recorded contact, before numbering. The nodes index a list of names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contact {
    /// The time in ticks.
    pub time: i64,
    /// The two nodes, in any order.
    pub nodes: [NodeId; 2],
}

/// A temporal network.
///
/// Steps are in time order and each snapshot is sorted. Nodes are numbered by name and links by
/// their ends, except after [`Network::past_only`].
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    names: Vec<String>,
    links: Vec<[NodeId; 2]>,
    snapshots: Snapshots,
    times: Vec<i64>,
    clock: Clock,
    keeps_empty_steps: bool,
    /// Under the past-only protocol, the number of links seen before each step.
    seen_before: Option<Vec<u32>>,
}

impl Network {
    /// Builds a network with one step per distinct time. Self loops and repeats are dropped.
    pub fn new(names: &[String], mut contacts: Vec<Contact>, clock: Clock) -> Self {
        contacts.sort_unstable_by_key(|contact| contact.time);
        Self::from_ordered(names, contacts, clock)
    }

    /// The same from contacts that are in time order, which need not all be held at once.
    pub fn from_ordered(
        names: &[String],
        contacts: impl IntoIterator<Item = Contact>,
        clock: Clock,
    ) -> Self {
        let mut numbers = FxHashMap::<u64, LinkId>::default();
        let (mut links, mut times, mut snapshot) = (Vec::new(), Vec::new(), Vec::new());
        let mut snapshots = Snapshots::default();
        let mut contacts =
            contacts.into_iter().filter(|contact| contact.nodes[0] != contact.nodes[1]).peekable();
        while let Some(&Contact { time, .. }) = contacts.peek() {
            assert!(times.last().is_none_or(|&last| last < time), "contacts must be in time order");
            snapshot.clear();
            while let Some(Contact { nodes: [a, b], .. }) =
                contacts.next_if(|next| next.time == time)
            {
                let pair = u64::from(a.min(b)) << 32 | u64::from(a.max(b));
                snapshot.push(numbers.get(&pair).copied().unwrap_or_else(|| {
                    numbers.insert(pair, links.len() as LinkId);
                    links.push([a, b]);
                    links.len() as LinkId - 1
                }));
            }
            snapshots.push(&snapshot);
            times.push(time);
        }
        drop(contacts);

        let mut nodes = links.as_flattened().to_vec();
        nodes.sort_unstable();
        nodes.dedup();
        nodes.sort_unstable_by_key(|&node| &names[node as usize]);
        let rank = positions(&nodes, names.len());
        let mut order: Vec<LinkId> = (0..links.len() as LinkId).collect();
        order.sort_by_cached_key(|&link| renumbered(links[link as usize], &rank));
        let raw = Self {
            names: names.to_vec(),
            links,
            snapshots,
            times,
            clock,
            keeps_empty_steps: false,
            seen_before: None,
        };
        raw.reordered(&nodes, &order)
    }

    /// Builds a network from `(time, node, node)` rows, with times in seconds.
    pub fn from_rows<S: ToString>(rows: impl IntoIterator<Item = (i64, S, S)>) -> Self {
        let mut names = Vec::new();
        let mut numbers = FxHashMap::default();
        let mut number = |name: S| {
            *numbers.entry(name.to_string()).or_insert_with_key(|name| {
                names.push(name.clone());
                names.len() as NodeId - 1
            })
        };
        let contacts =
            rows.into_iter().map(|(time, a, b)| Contact { time, nodes: [number(a), number(b)] });
        let contacts = contacts.collect();
        Self::new(&names, contacts, Clock::default())
    }

    /// The same contacts with nodes and links renumbered in the given orders.
    fn reordered(mut self, nodes: &[NodeId], links: &[LinkId]) -> Self {
        let node_rank = positions(nodes, self.names.len());
        self.snapshots.renumber(&positions(links, self.links.len()));
        Self {
            names: nodes.iter().map(|&node| self.names[node as usize].clone()).collect(),
            links: links.iter().map(|&l| renumbered(self.links[l as usize], &node_rank)).collect(),
            seen_before: None,
            ..self
        }
    }

    /// The network under the past-only protocol.
    ///
    /// Nodes and links are renumbered by their first contact. The candidates at any step are then
    /// a prefix of the links, and no later step can change their numbers.
    pub fn past_only(&self) -> Self {
        let mut seen = vec![false; self.link_count()];
        let (mut links, mut seen_before) = (Vec::new(), vec![0]);
        for snapshot in self.snapshots.iter() {
            let new = |link: &&LinkId| !std::mem::replace(&mut seen[**link as usize], true);
            links.extend(snapshot.iter().filter(new));
            seen_before.push(links.len() as u32);
        }
        let mut seen = vec![false; self.node_count()];
        let nodes = links.iter().flat_map(|&link: &LinkId| self.links[link as usize]);
        let nodes: Vec<_> =
            nodes.filter(|&node| !std::mem::replace(&mut seen[node as usize], true)).collect();
        Self { seen_before: Some(seen_before), ..self.clone().reordered(&nodes, &links) }
    }

    /// The coarsest regular grid that holds every step: the bin width, or else the greatest
    /// common divisor of the gaps. In ticks.
    pub fn grid(&self) -> i64 {
        fn divisor(a: i64, b: i64) -> i64 {
            if b == 0 { a } else { divisor(b, a % b) }
        }
        let gaps = self.times.windows(2).map(|pair| pair[1] - pair[0]);
        self.clock.bin.unwrap_or_else(|| gaps.fold(0, divisor).max(1))
    }

    /// The network with an empty step at every unused point of [`Network::grid`].
    pub fn with_empty_steps(&self) -> Self {
        let width = self.grid();
        let (mut snapshots, mut times) = (Snapshots::default(), Vec::<i64>::new());
        for (snapshot, &time) in self.snapshots.iter().zip(&self.times) {
            while let Some(empty) = times.last().map(|last| last + width).filter(|&t| t < time) {
                snapshots.push(&[]);
                times.push(empty);
            }
            snapshots.push(snapshot);
            times.push(time);
        }
        let clock = Clock { bin: Some(width), ..self.clock };
        Self { snapshots, times, clock, keeps_empty_steps: true, seen_before: None, ..self.clone() }
    }

    /// The time-shuffled null model: the snapshots in random order.
    ///
    /// It conserves each snapshot and each link's number of contacts, and destroys all memory.
    pub fn shuffled(&self, generator: &mut Generator) -> Self {
        let mut order: Vec<_> = self.snapshots.iter().collect();
        order.shuffle(generator);
        Self { snapshots: order.into_iter().collect(), seen_before: None, ..self.clone() }
    }

    /// The protocol that [`Network::candidates`] follows.
    pub fn protocol(&self) -> Protocol {
        if self.seen_before.is_some() { Protocol::PastOnly } else { Protocol::Paper }
    }

    /// The links that a model may score for `step`, which can be one past the end.
    pub fn candidates(&self, step: usize) -> &[[NodeId; 2]] {
        let count = self.seen_before.as_ref().map_or(self.links.len(), |seen| seen[step] as usize);
        &self.links[..count]
    }

    /// Whether steps without contacts are kept.
    pub fn keeps_empty_steps(&self) -> bool {
        self.keeps_empty_steps
    }

    /// N.
    pub fn node_count(&self) -> usize {
        self.names.len()
    }

    /// M.
    pub fn link_count(&self) -> usize {
        self.links.len()
    }

    /// T.
    pub fn step_count(&self) -> usize {
        self.times.len()
    }

    /// The nodes' ids as the source spelled them.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The ends of every link.
    pub fn links(&self) -> &[[NodeId; 2]] {
        &self.links
    }

    /// The names of a link's ends, the lesser first.
    pub fn link_names(&self, link: LinkId) -> [&str; 2] {
        let [a, b] = self.links[link as usize].map(|node| self.names[node as usize].as_str());
        [a.min(b), a.max(b)]
    }

    /// Every contact in time order, as its time and link.
    pub fn contacts(&self) -> impl Iterator<Item = (i64, LinkId)> {
        let steps = self.times.iter().zip(self.snapshots.iter());
        steps.flat_map(|(&time, links)| links.iter().map(move |&link| (time, link)))
    }

    /// The same as the rows that [`Network::from_rows`] takes.
    pub fn rows(&self) -> impl Iterator<Item = (i64, &str, &str)> {
        self.contacts().map(|(time, link)| {
            let [a, b] = self.link_names(link);
            (time, a, b)
        })
    }

    /// All snapshots.
    pub fn snapshots(&self) -> &Snapshots {
        &self.snapshots
    }

    /// The links active at `step`.
    pub fn snapshot(&self, step: usize) -> &[LinkId] {
        self.snapshots.get(step)
    }

    /// The time of each step, in ticks.
    pub fn times(&self) -> &[i64] {
        &self.times
    }

    /// The meaning of the times.
    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    /// The usual length of a step among the first `steps`, in ticks.
    pub fn resolution_before(&self, steps: usize) -> i64 {
        self.clock.bin.or_else(|| commonest_gap(&self.times[..steps])).unwrap_or(1)
    }

    /// The usual length of a step, in ticks.
    pub fn resolution(&self) -> i64 {
        self.resolution_before(self.step_count())
    }

    /// The aggregated network of all steps.
    pub fn aggregate(&self) -> Graph {
        Graph::new(&self.links)
    }
}

fn positions(order: &[u32], count: usize) -> Vec<u32> {
    let mut position = vec![0; count];
    order.iter().zip(0..).for_each(|(&item, at)| position[item as usize] = at);
    position
}

fn renumbered(ends: [NodeId; 2], rank: &[NodeId]) -> [NodeId; 2] {
    let [a, b] = ends.map(|node| rank[node as usize]);
    [a.min(b), a.max(b)]
}
