//! Judged claims as tables and as sentences.

use anyhow::Result;
use linkcast_tables::{Cell, DataFrame, frame};

use super::check::{Finding, Verdict};
use super::verdict::Judged;

pub const RULES: &str = "A claim holds if it does on every data set or, where it is hedged (~), on five in seven. It fails if it \
    holds on none and fails on some, is undecided if it neither holds nor fails anywhere, and otherwise holds in part. \
    A trend compares the data sets, so it has a rank correlation in place of a count.";

type Row = Vec<(String, Cell)>;

fn row<const N: usize>(cells: [(&str, Cell); N]) -> Row {
    cells.map(|(name, cell)| (name.to_owned(), cell)).into()
}

fn numbers(finding: &Finding) -> Row {
    let (low, high) = finding.paired.map(|paired| (paired.low, paired.high)).unzip();
    let stored = |value: Option<f64>| Cell::from(value).rounded(6);
    row([
        ("value", stored(Some(finding.value))),
        ("value_low", stored(low)),
        ("value_high", stored(high)),
    ])
}

fn spoken(finding: &Finding) -> String {
    if finding.group.is_empty() {
        finding.comparison.clone()
    } else {
        format!("{}; {}", finding.group, finding.comparison)
    }
}

impl Judged<'_> {
    fn heading(&self) -> Row {
        let statement =
            format!("{}{}", self.claim.text, if self.claim.hedged { " (~)" } else { "" });
        row([
            ("claim", self.name.into()),
            ("statement", statement.into()),
            ("verdict", self.verdict.name().into()),
        ])
    }

    fn note(&self) -> String {
        let aside = self.claim.aside.iter().zip(&self.aside).map(|(aside, tally)| {
            let failing = Finding::weakest(&tally.findings)
                .filter(|weakest| weakest.verdict == Verdict::Fails);
            let worst = failing.map(|weakest| {
                format!(" (worst: {}, {})", spoken(weakest), Cell::from(weakest.value).rounded(2))
            });
            format!("{} {}{}.", aside.text, tally.spoken(), worst.unwrap_or_default())
        });
        Vec::from_iter([self.claim.note.clone()].into_iter().chain(aside)).join(" ").trim().into()
    }
}

/// Claims by data sets.
pub fn grid(claims: &[Judged<'_>]) -> Result<DataFrame> {
    frame::from_rows(claims.iter().map(|judged| {
        let cells = judged
            .tally
            .by_dataset
            .iter()
            .filter_map(|(dataset, verdict)| Some((dataset.clone()?, verdict.name().into())));
        [judged.heading(), row([("count", judged.tally.spoken().into())]), cells.collect()].concat()
    }))
}

pub fn weakest_checks(claims: &[Judged<'_>]) -> Result<DataFrame> {
    frame::from_rows(claims.iter().filter_map(|judged| {
        let (weakest, count) = (Finding::weakest(&judged.tally.findings)?, |verdict| {
            judged.tally.count(verdict).into()
        });
        let counts = row([
            ("hold", count(Verdict::Holds)),
            ("fail", count(Verdict::Fails)),
            ("open", count(Verdict::Undecided)),
        ]);
        Some(
            [
                judged.heading(),
                counts,
                row([("weakest", spoken(weakest).into())]),
                numbers(weakest),
                row([("note", judged.note().into())]),
            ]
            .concat(),
        )
    }))
}

pub fn every_check(claims: &[Judged<'_>]) -> Result<DataFrame> {
    let of = |claim: String, finding: &Finding| {
        let Finding { group, comparison, verdict, note, .. } = finding.clone();
        let texts = row([
            ("claim", claim.into()),
            ("group", group.into()),
            ("comparison", comparison.into()),
            ("verdict", verdict.name().into()),
        ]);
        [texts, numbers(finding), row([("note", note.into())])].concat()
    };
    frame::from_rows(claims.iter().flat_map(|Judged { name, tally, aside, .. }| {
        let beside = aside
            .iter()
            .flat_map(|aside| &aside.findings)
            .map(move |finding| of(format!("{name}, aside"), finding));
        tally.findings.iter().map(move |finding| of(name.to_string(), finding)).chain(beside)
    }))
}

/// The count of each verdict, and then in words the headline claims and all that fail.
pub fn summary(claims: &[Judged<'_>]) -> Vec<String> {
    let wordings = [
        (Verdict::Holds, "holds", "hold"),
        (Verdict::InPart, "holds in part", "hold in part"),
        (Verdict::Fails, "fails", "fail"),
        (Verdict::Undecided, "is undecided", "are undecided"),
    ];
    let (mut counts, mut paragraphs) = (Vec::new(), Vec::new());
    for (verdict, one, several) in wordings {
        let all: Vec<_> = claims.iter().filter(|judged| judged.verdict == verdict).collect();
        counts.push(match all.len() {
            0 => format!("none {one}"),
            1 => format!("1 {one}"),
            count => format!("{count} {several}"),
        });
        let sentence = |judged: &&Judged<'_>| {
            let Judged { name, claim, tally, .. } = judged;
            let note = if verdict == Verdict::Fails { &*claim.note } else { "" };
            format!(
                "{} (claim {name}; {}). {note}",
                claim.text.trim_end_matches('.'),
                tally.spoken()
            )
            .trim_end()
            .to_owned()
        };
        let spelled_out: Vec<_> = all
            .iter()
            .filter(|judged| judged.claim.headline || verdict == Verdict::Fails)
            .map(sentence)
            .collect();
        if !spelled_out.is_empty() {
            let which = if spelled_out.len() == all.len() { "These" } else { "Among those that" };
            paragraphs.push(format!("{which} {several}: {}", spelled_out.join(" ")));
        }
    }
    let claims =
        if claims.len() == 1 { "one claim".into() } else { format!("{} claims", claims.len()) };
    [vec![format!("Of the {claims}, {} and {}.", counts[..3].join(", "), counts[3])], paragraphs]
        .concat()
}
