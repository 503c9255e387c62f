/// What an evaluation may know about the future.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Protocol {
    /// Every link of the whole recording is a candidate, and rollouts get the true counts.
    #[default]
    Paper,
    /// Candidates are the links seen so far, and counts are forecast.
    PastOnly,
}

impl Protocol {
    /// Its name in specs and tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::Paper => "paper",
            Self::PastOnly => "past-only",
        }
    }
}

/// `count` evenly spaced steps from `first` to `last`, or all of them where there are fewer.
///
/// ```
/// assert_eq!(linkcast_network::evenly_spaced(10, 15, 3), [10, 13, 15]);
/// ```
pub fn evenly_spaced(first: usize, last: usize, count: usize) -> Vec<usize> {
    let count = count.min((last + 1).saturating_sub(first));
    if count == 1 {
        return vec![first];
    }
    (0..count).map(|q| first + (2 * q * (last - first) + count - 1) / (2 * (count - 1))).collect()
}
