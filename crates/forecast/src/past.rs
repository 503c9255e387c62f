use linkcast_network::{LinkId, Network, NodeId, Zones, commonest_gap};

/// The steps of a network that a forecast may use. At least one must have a contact.
#[derive(Clone, Copy)]
pub struct Past<'a> {
    pub(crate) network: &'a Network,
    zones: &'a Zones,
    pub(crate) steps: usize,
    /// The length of a step, where it is known beforehand.
    resolution: Option<i64>,
}

/// One unbroken contact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Episode {
    /// The two people, the lower number first.
    pub pair: [NodeId; 2],
    /// The time of its first step, in ticks.
    pub start: i64,
    /// Its length in steps.
    pub steps: u32,
}

impl Episode {
    /// The time of each of its steps.
    pub fn times(&self, resolution: i64) -> impl Iterator<Item = i64> + use<> {
        let start = self.start;
        (0..i64::from(self.steps)).map(move |step| start + step * resolution)
    }

    /// The time of the step after its last.
    pub(crate) fn end(&self, resolution: i64) -> i64 {
        self.start + i64::from(self.steps) * resolution
    }
}

/// Joins contacts, which ascend in time, into episodes. These begin anew at each time that `is_break`.
pub fn episodes_of<'s>(
    network: &Network,
    steps: impl Iterator<Item = (i64, &'s [LinkId])>,
    resolution: i64,
    mut is_break: impl FnMut(i64) -> bool,
) -> Vec<Episode> {
    let (mut episodes, mut latest, mut first_open) =
        (Vec::<Episode>::new(), vec![usize::MAX; network.link_count()], 0);
    for (time, links) in steps {
        if is_break(time) {
            first_open = episodes.len();
        }
        for &link in links {
            let at = latest[link as usize];
            match episodes.get_mut(at).filter(|episode| {
                at >= first_open && (time - episode.end(resolution)).abs() <= resolution / 2
            }) {
                Some(episode) => episode.steps += 1,
                None => {
                    let [a, b] = network.links()[link as usize];
                    latest[link as usize] = episodes.len();
                    episodes.push(Episode { pair: [a.min(b), a.max(b)], start: time, steps: 1 });
                }
            }
        }
    }
    episodes
}

impl<'a> Past<'a> {
    /// The steps before `step`.
    pub fn before(network: &'a Network, zones: &'a Zones, step: usize) -> Self {
        Self { network, zones, steps: step, resolution: None }
    }

    /// All steps.
    pub fn whole(network: &'a Network, zones: &'a Zones) -> Self {
        Self::before(network, zones, network.step_count())
    }

    /// Its part before a time. That keeps the length of a step, which is the sensors' and no news of the future.
    pub fn until(&self, time: i64) -> Self {
        Self { steps: self.step_at(time), resolution: Some(self.resolution()), ..*self }
    }

    /// The time of a step as the clocks on the wall showed it, on the latest of their settings.
    pub(crate) fn time(&self, step: usize) -> i64 {
        self.zones.on_the_wall(self.network.times()[step])
    }

    /// The first step at or after a time.
    pub fn step_at(&self, time: i64) -> usize {
        self.network.times()[..self.steps]
            .partition_point(|&other| self.zones.on_the_wall(other) < time)
    }

    /// The time of the last step.
    pub fn latest(&self) -> i64 {
        self.time(self.steps - 1)
    }

    /// The steps that have a contact.
    pub(crate) fn busy(&self) -> impl Iterator<Item = (i64, &'a [LinkId])> + Clone + use<'a> {
        let past = *self;
        (0..self.steps)
            .map(move |step| (past.time(step), past.network.snapshot(step)))
            .filter(|(_, links)| !links.is_empty())
    }

    /// The usual length of a step, in ticks. Keeping the empty steps does not change it.
    pub fn resolution(&self) -> i64 {
        let gap = || commonest_gap(&Vec::from_iter(self.busy().map(|(time, _)| time)));
        self.resolution.or(self.network.clock().bin).or_else(gap).unwrap_or(1).max(1)
    }
}

/// The distinct pairs of some episodes, in ascending order.
pub fn pairs_of(episodes: &[Episode]) -> Vec<[NodeId; 2]> {
    let mut pairs: Vec<_> = episodes.iter().map(|episode| episode.pair).collect();
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}
