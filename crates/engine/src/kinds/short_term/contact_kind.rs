use linkcast_network::{LinkId, Network};

/// What a contact's link did before.
#[derive(Clone, Copy)]
pub enum ContactKind {
    /// It was active at the step before.
    GoingOn,
    /// It was active earlier, but not then.
    Resumed,
    FirstEver,
}

impl ContactKind {
    pub const ALL: [Self; 3] = [Self::GoingOn, Self::Resumed, Self::FirstEver];

    pub fn name(self) -> &'static str {
        ["going on", "resumed", "first ever"][self as usize]
    }
}

/// Tells the kinds apart at steps that ascend.
pub struct Classifier<'a> {
    network: &'a Network,
    has_met: Vec<bool>,
    step: usize,
}

impl<'a> Classifier<'a> {
    pub fn new(network: &'a Network) -> Self {
        Self { network, has_met: vec![false; network.link_count()], step: 0 }
    }

    /// Each contact of a step after the first, with its kind.
    pub fn contacts_at(&mut self, step: usize) -> impl Iterator<Item = (LinkId, ContactKind)> {
        let skipped = std::mem::replace(&mut self.step, step)..step;
        self.network
            .snapshots()
            .during(skipped)
            .iter()
            .for_each(|&link| self.has_met[link as usize] = true);
        let (before, has_met) = (self.network.snapshot(step - 1), &self.has_met);
        self.network.snapshot(step).iter().map(move |&link| match () {
            () if !has_met[link as usize] => (link, ContactKind::FirstEver),
            () if before.binary_search(&link).is_ok() => (link, ContactKind::GoingOn),
            () => (link, ContactKind::Resumed),
        })
    }
}
