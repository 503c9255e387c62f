//! From the findings on each data set to a claim's verdict.

use anyhow::Result;
use indexmap::IndexMap;
use linkcast_engine::Outcome;
use linkcast_spec::{Check, Claim};

use super::check::{Finding, Verdict, findings};

/// A hedged claim must hold on at least this share of the data sets.
const MOST: f64 = 5.0 / 7.0;

/// The findings of some checks, counted by data set.
pub struct Tally {
    pub findings: Vec<Finding>,
    /// The worst verdict on each data set; `None` stands for the checks that span them.
    pub by_dataset: IndexMap<Option<String>, Verdict>,
}

pub struct Judged<'a> {
    pub name: &'a str,
    pub claim: &'a Claim,
    pub verdict: Verdict,
    pub tally: Tally,
    pub aside: Option<Tally>,
}

impl Tally {
    fn of(checks: &[Check], outcome: &Outcome) -> Result<Self> {
        let findings = checks
            .iter()
            .map(|check| findings(check, outcome))
            .collect::<Result<Vec<_>>>()?
            .concat();
        let mut by_dataset = IndexMap::new();
        for Finding { dataset, verdict, .. } in &findings {
            by_dataset
                .entry(dataset.clone())
                .and_modify(|worst: &mut Verdict| *worst = *verdict.max(worst))
                .or_insert(*verdict);
        }
        Ok(Self { findings, by_dataset })
    }

    pub fn count(&self, wanted: Verdict) -> usize {
        self.by_dataset.values().filter(|&&verdict| verdict == wanted).count()
    }

    /// On how many data sets it holds or, if it spans them, the figures behind it.
    pub fn spoken(&self) -> String {
        match Finding::weakest(&self.findings) {
            Some(weakest)
                if self.by_dataset.keys().all(Option::is_none) && !weakest.note.is_empty() =>
            {
                weakest.note.clone()
            }
            _ => format!("{} of {}", self.count(Verdict::Holds), self.by_dataset.len()),
        }
    }

    fn verdict(&self, is_hedged: bool) -> Verdict {
        let needed = self.by_dataset.len() as f64 * if is_hedged { MOST } else { 1.0 };
        match (self.count(Verdict::Holds), self.count(Verdict::Fails)) {
            (0, 0) => Verdict::Undecided,
            (0, _) => Verdict::Fails,
            (holds, _) if holds as f64 >= needed - 1e-9 => Verdict::Holds,
            _ => Verdict::InPart,
        }
    }
}

/// Judges each claim. Where data is missing or a task failed, none can be said to hold.
pub fn judge<'a>(
    claims: impl Iterator<Item = (&'a String, &'a Claim)>,
    outcome: &Outcome,
) -> Result<Vec<Judged<'a>>> {
    let one = |(name, claim): (&'a String, &'a Claim)| {
        let tally = Tally::of(&claim.checks, outcome)?;
        let verdict = match tally.verdict(claim.hedged) {
            Verdict::Holds if !outcome.is_complete() => Verdict::Undecided,
            verdict => verdict,
        };
        let aside =
            claim.aside.as_ref().map(|aside| Tally::of(&aside.checks, outcome)).transpose()?;
        Ok(Judged { name, claim, verdict, tally, aside })
    };
    claims.map(one).collect()
}
