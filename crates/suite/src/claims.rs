//! Judges claims from result tables.

use anyhow::Result;
use indexmap::IndexMap;
use linkcast_io::{Table, Value};

use crate::results::ResultTable;
use crate::spec::{Check, Claim, Filter, Test};
use crate::{Blocks, spearman};

/// The names of the table of verdicts and of the table of their evidence.
pub const TABLES: [&str; 2] = ["claims", "claims_checks"];
const SIGNIFICANCE: f64 = 0.05;

/// From best to worst, so that a claim's verdict is the greatest of its checks'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Holds,
    Undecided,
    Fails,
}

impl Verdict {
    fn name(self) -> &'static str {
        ["holds", "undecided", "fails"][self as usize]
    }

    /// By how far a condition is met; undecided where that is unknown.
    fn by(room: f64, is_strict: bool) -> Self {
        match room {
            _ if room.is_nan() => Self::Undecided,
            _ if room > 0.0 || (room == 0.0 && !is_strict) => Self::Holds,
            _ => Self::Fails,
        }
    }
}

/// One number from a result table.
struct Term<'a> {
    row: (&'a str, usize),
    cells: Vec<(&'a str, &'a Value)>,
    column: &'a str,
    value: f64,
    series: Option<&'a Blocks>,
}

/// The outcome of one check in one group.
#[derive(Clone)]
struct Finding {
    verdict: Verdict,
    /// How comfortably it passed; among several comparisons the least comfortable is shown.
    room: f64,
    group: String,
    comparison: String,
    /// `a - b`, `a` alone, or rho.
    value: f64,
    range: [f64; 2],
    note: String,
}

fn terms<'a>(
    check: &'a Check,
    tables: &'a IndexMap<String, ResultTable>,
    from: &'a str,
    column: &'a str,
    side: &Filter,
) -> Result<IndexMap<String, Vec<Term<'a>>>> {
    let ResultTable { table, keys, series, .. } = &tables[from];
    let filter = Filter(check.filter.0.clone().into_iter().chain(side.0.clone()).collect());
    let mut groups: IndexMap<String, Vec<Term<'_>>> = IndexMap::new();
    for row in filter.rows(table)? {
        let value = table.get(row, column).number().unwrap_or(f64::NAN);
        let cells = keys
            .iter()
            .filter(|key| !check.per.contains(key))
            .map(|key| (key.as_str(), table.get(row, key)));
        groups
            .entry(named(check.per.iter().map(|key| (key.as_str(), table.get(row, key)))))
            .or_default()
            .push(Term {
                row: (from, row),
                cells: cells.collect(),
                column,
                value: if check.absolute { value.abs() } else { value },
                series: series.get(&(row, column.into())),
            });
    }
    Ok(groups)
}

fn named<'a>(cells: impl Iterator<Item = (&'a str, &'a Value)>) -> String {
    let name = |(key, value): (&str, &Value)| match value {
        Value::Missing => None,
        Value::Text(text) => Some(text.clone()),
        _ => Some(format!("{key} {}", value.rounded(3))),
    };
    cells.filter_map(name).collect::<Vec<_>>().join(", ")
}

impl Term<'_> {
    /// What sets it apart from the other side.
    fn against(&self, other: &Self) -> String {
        let own = named(self.cells.iter().copied().filter(|cell| !other.cells.contains(cell)));
        if self.column == other.column { own } else { self.column.into() }
    }
}

fn compare(check: &Check, group: &str, a: &Term<'_>, b: &Term<'_>) -> Finding {
    let paired = a
        .series
        .zip(b.series)
        .and_then(|(a, b)| a.minus(b))
        .filter(|_| !check.absolute)
        .map(|own| own.estimate());
    let (difference, range) =
        (a.value - b.value, paired.map_or([f64::NAN; 2], |paired| paired.range));
    let (verb, room) = match check.test {
        Test::Beats => ("beats", range[0]),
        Test::Close => ("is close to", check.margin - difference.abs()),
        Test::NoWorse => ("is no worse than", check.margin + difference),
        _ => ("exceeds", difference),
    };
    let verdict = match check.test {
        Test::Beats if !paired.is_some_and(|paired| paired.is_interval) => Verdict::Undecided,
        Test::Beats if range[0] <= 0.0 && range[1] > 0.0 => Verdict::Undecided,
        test => Verdict::by(room, matches!(test, Test::Beats | Test::Greater)),
    };
    let measure = if a.column == b.column { format!("{}: ", a.column) } else { String::new() };
    let comparison = format!("{measure}{} {verb} {}", a.against(b), b.against(a));
    let note = paired.map(|own| {
        format!("{} blocks, {}", own.blocks, if own.is_interval { "interval" } else { "spread" })
    });
    Finding {
        verdict,
        room,
        group: group.into(),
        comparison,
        value: difference,
        range,
        note: note.unwrap_or_default(),
    }
}

/// The check once for each value of the settings that it does not mention but that were swept, so
/// that it never compares across them.
fn judge_each_setting(
    check: &Check,
    tables: &IndexMap<String, ResultTable>,
) -> Result<Vec<Finding>> {
    let ResultTable { table, settings, .. } = &tables[&check.from];
    let other = &tables[check.b_from.as_ref().unwrap_or(&check.from)].settings;
    let rows = Filter(check.filter.0.clone().into_iter().chain(check.a.0.clone()).collect())
        .rows(table)?;
    let is_free = |key: &&String| {
        !check.per.contains(key) && !check.a.0.contains_key(*key) && !check.b.0.contains_key(*key)
    };
    let values = |key: &String| {
        rows.iter()
            .map(|&row| (table.get(row, key).to_string(), table.get(row, key)))
            .collect::<IndexMap<_, _>>()
    };
    let Some(key) = settings.iter().filter(is_free).find(|key| values(key).len() > 1) else {
        return judge(check, tables);
    };
    let mut findings = Vec::new();
    for value in values(key).into_values() {
        let mut narrowed = check.clone();
        narrowed.a.require(key, value);
        if other.contains(key) {
            narrowed.b.require(key, value);
        }
        let relabelled = |own: Finding| Finding {
            group: format!("{key} {value}, {}", own.group).trim_end_matches(", ").into(),
            ..own
        };
        findings.extend(judge_each_setting(&narrowed, tables)?.into_iter().map(relabelled));
    }
    Ok(findings)
}

fn judge(check: &Check, tables: &IndexMap<String, ResultTable>) -> Result<Vec<Finding>> {
    let (b_from, b_value) = (
        check.b_from.as_ref().unwrap_or(&check.from),
        check.b_value.as_ref().unwrap_or(&check.value),
    );
    let left = terms(check, tables, &check.from, &check.value, &check.a)?;
    let right = terms(check, tables, b_from, b_value, &check.b)?;
    let plain = |verdict, comparison: String, value| Finding {
        verdict,
        room: 0.0,
        group: String::new(),
        comparison,
        value,
        range: [f64::NAN; 2],
        note: String::new(),
    };
    let no_rows =
        || plain(Verdict::Undecided, format!("{}: no rows to compare", check.value), f64::NAN);
    if check.test == Test::Correlates {
        let mean = |terms: &[Term<'_>]| {
            terms.iter().map(|term| term.value).sum::<f64>() / terms.len() as f64
        };
        let points = left.iter().filter_map(|(group, a)| Some((mean(a), mean(right.get(group)?))));
        let (x, y): (Vec<_>, Vec<_>) = points.filter(|(x, y)| !(x + y).is_nan()).unzip();
        let (rho, p) = spearman::correlation(&x, &y);
        let verdict = if rho > 0.0 && (p.is_nan() || p >= SIGNIFICANCE) {
            Verdict::Undecided
        } else {
            Verdict::by(rho, true)
        };
        let note =
            format!("Spearman's rho over {}, exact p {}", x.len(), Value::from(p).rounded(2));
        return Ok(vec![Finding {
            note,
            ..plain(verdict, format!("{} rises with {b_value}", check.value), rho)
        }]);
    }
    let worst = |(group, own): (&String, &Vec<Term<'_>>)| {
        let below = |a: &Term<'_>| {
            let comparison = format!(
                "{}: {} is below {}",
                a.column,
                named(a.cells.iter().copied()),
                check.margin
            );
            Finding {
                room: check.margin - a.value,
                group: group.clone(),
                ..plain(Verdict::by(check.margin - a.value, true), comparison, a.value)
            }
        };
        let pairs =
            own.iter().flat_map(|a| right.get(group).into_iter().flatten().map(move |b| (a, b)));
        let pairs = pairs
            .filter(|(a, b)| (a.row, a.column) != (b.row, b.column))
            .map(|(a, b)| compare(check, group, a, b));
        let findings: Vec<_> = if check.test == Test::Below {
            own.iter().map(below).collect()
        } else {
            pairs.collect()
        };
        let worst = findings
            .into_iter()
            .max_by(|a, b| a.verdict.cmp(&b.verdict).then(b.room.total_cmp(&a.room)));
        worst.unwrap_or_else(|| Finding { group: group.clone(), ..no_rows() })
    };
    Ok(if left.is_empty() { vec![no_rows()] } else { left.iter().map(worst).collect() })
}

/// The verdicts and their evidence. Where data is missing, no claim can be said to hold.
pub fn tabulate<'a>(
    claims: impl Iterator<Item = (&'a String, &'a Claim)>,
    tables: &IndexMap<String, ResultTable>,
    is_complete: bool,
) -> Result<[Table; 2]> {
    let [mut verdicts, mut evidence] = [Table::default(), Table::default()];
    for (name, claim) in claims {
        let findings: Vec<Finding> = claim
            .checks
            .iter()
            .map(|check| judge_each_setting(check, tables))
            .collect::<Result<Vec<_>>>()?
            .concat();
        let Some(worst) = findings
            .iter()
            .max_by(|a, b| a.verdict.cmp(&b.verdict).then(b.room.total_cmp(&a.room)))
        else {
            continue;
        };
        let count = |verdict| findings.iter().filter(|finding| finding.verdict == verdict).count();
        let verdict =
            worst.verdict.max(if is_complete { Verdict::Holds } else { Verdict::Undecided });
        let numbers = |finding: &Finding| {
            [
                ("value", finding.value.into()),
                ("value_low", finding.range[0].into()),
                ("value_high", finding.range[1].into()),
            ]
        };
        let weakest = [&worst.group, &worst.comparison]
            .into_iter()
            .filter(|text| !text.is_empty())
            .cloned()
            .collect::<Vec<_>>()
            .join("; ");
        let cells = [
            ("claim", name.as_str().into()),
            ("statement", claim.text.as_str().into()),
            ("verdict", verdict.name().into()),
        ];
        let counts =
            [("hold", Verdict::Holds), ("fail", Verdict::Fails), ("open", Verdict::Undecided)]
                .map(|(key, verdict)| (key, count(verdict).into()));
        verdicts.push(
            cells
                .into_iter()
                .chain(counts)
                .chain([("weakest", weakest.into())])
                .chain(numbers(worst)),
        );
        for finding in &findings {
            let texts = [
                ("claim", name.as_str()),
                ("group", &finding.group),
                ("comparison", &finding.comparison),
                ("verdict", finding.verdict.name()),
            ];
            evidence.push(
                texts
                    .map(|(key, text)| (key, text.into()))
                    .into_iter()
                    .chain(numbers(finding))
                    .chain([("note", finding.note.as_str().into())]),
            );
        }
    }
    Ok([verdicts, evidence])
}
