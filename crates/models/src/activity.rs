use linkcast_network::{Graph, LinkId, Snapshots};

/// The contacts in a sliding window, by step and by link.
#[derive(Clone, Debug)]
pub struct Activity {
    pub window: usize,
    pub history: Snapshots,
    links: Vec<Contacts>,
}

/// The steps of one link's contacts.
#[derive(Clone, Debug, Default)]
struct Contacts {
    steps: Vec<u32>,
    /// How many of them have left the window.
    expired: usize,
}

impl Activity {
    pub fn new(window: usize) -> Self {
        Self { window, history: Snapshots::default(), links: Vec::new() }
    }

    pub fn observe(&mut self, graph: &Graph, contacts: &[LinkId]) {
        self.links.resize_with(graph.link_count(), Default::default);
        let now = self.history.len() as u32;
        self.history.push(contacts);
        for &link in self.history.back(self.window) {
            self.links[link as usize].expired += 1;
        }
        for &link in contacts {
            self.links[link as usize].steps.push(now);
        }
    }

    /// The latest step; at least one must have been observed.
    pub fn now(&self) -> u32 {
        self.history.len() as u32 - 1
    }

    /// The snapshot that the latest one pushed out of the window.
    pub fn expired(&self) -> &[LinkId] {
        self.history.back(self.window)
    }

    /// The links whose contact leaves the window with the next step, each with the age of its latest one.
    pub fn expiring(&self) -> impl Iterator<Item = (LinkId, u32)> {
        let age = |link: LinkId| Some((link, self.now() - self.steps(link).last()?));
        self.history.back(self.window - 1).iter().copied().filter_map(age)
    }

    /// A link's steps in the window, oldest first.
    pub fn steps(&self, link: LinkId) -> &[u32] {
        let Contacts { steps, expired } = &self.links[link as usize];
        &steps[*expired..]
    }

    pub fn link_count(&self) -> usize {
        self.links.len()
    }
}
