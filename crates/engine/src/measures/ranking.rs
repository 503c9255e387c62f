use linkcast_models::{Ranks, Standing};
use linkcast_network::LinkId;
use linkcast_tables::Measure;
use serde::{Serialize, Serializer};

/// A measure of how well one target's scores rank its contacts.
#[derive(Clone, Copy, Debug)]
pub struct RankingMeasure {
    /// Its declaration.
    pub measure: &'static Measure,
    /// Whether it depends on the setting `k`.
    pub(crate) uses_k: bool,
    /// Its value on a target that has a contact.
    pub(crate) of: fn(&mut Target<'_>) -> f64,
}

impl PartialEq for RankingMeasure {
    fn eq(&self, other: &Self) -> bool {
        self.measure == other.measure
    }
}

impl Serialize for RankingMeasure {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&self.measure.name)
    }
}

/// One predicted step.
pub(crate) struct Target<'a> {
    /// One per candidate.
    pub scores: &'a [f64],
    /// What happened. Under past-only, a link beyond the end of `scores` was no candidate.
    pub contacts: &'a [LinkId],
    /// It is always taken.
    pub aupr: f64,
    pub k: usize,
    pub ranks: &'a mut Ranks,
}

impl Target<'_> {
    /// Where the contacts that were candidates stand, best first.
    pub fn standings(&mut self) -> Vec<Standing> {
        self.ranks.standings(self.scores, self.contacts)
    }

    /// The contacts that were no candidates. They rank below all that were.
    pub fn unseen(&self) -> usize {
        self.contacts.iter().filter(|&&link| link as usize >= self.scores.len()).count()
    }

    /// The candidates that had no contact.
    pub fn non_contacts(&self) -> usize {
        self.scores.len() + self.unseen() - self.contacts.len()
    }
}
