//! One comparison, in each group of rows.

use anyhow::Result;
use indexmap::IndexMap;
use linkcast_engine::Outcome;
use linkcast_spec::{Check, Test};
use linkcast_tables::{Blocks, Cell, Estimate, Filter, Key, RangeKind, ResultTable, Role, frame};

use super::spearman;

const SIGNIFICANCE: f64 = 0.05;

/// From best to worst. Only a whole claim can hold in part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Holds,
    InPart,
    Undecided,
    Fails,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        ["holds", "in part", "undecided", "fails"][self as usize]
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

/// The outcome of one check in one group.
#[derive(Clone)]
pub struct Finding {
    pub verdict: Verdict,
    /// How comfortably it passed.
    room: f64,
    /// `None` for a check that spans the data sets.
    pub dataset: Option<String>,
    pub group: String,
    pub comparison: String,
    /// `a - b`, `a` alone, or rho.
    pub value: f64,
    pub paired: Option<Estimate>,
    pub note: String,
}

impl Finding {
    fn new(verdict: Verdict, room: f64, comparison: String, value: f64) -> Self {
        Self {
            verdict,
            room,
            dataset: None,
            group: String::new(),
            comparison,
            value,
            paired: None,
            note: String::new(),
        }
    }

    fn no_rows(check: &Check) -> Self {
        Self::new(Verdict::Undecided, 0.0, format!("{}: no rows to compare", check.value), f64::NAN)
    }

    /// The one with the worst verdict, and among those the least room.
    pub fn weakest<'a>(all: impl IntoIterator<Item = &'a Self>) -> Option<&'a Self> {
        all.into_iter().max_by(|a, b| a.verdict.cmp(&b.verdict).then(b.room.total_cmp(&a.room)))
    }
}

/// One number from a result table.
struct Term<'a> {
    /// Those that the check does not group by.
    keys: Vec<Key>,
    column: &'a str,
    value: f64,
    series: Option<&'a Blocks>,
}

impl Term<'_> {
    /// What sets it apart from the other side.
    fn against(&self, other: &Self) -> String {
        if self.column == other.column {
            named(self.keys.iter().filter(|key| !other.keys.contains(key)))
        } else {
            self.column.into()
        }
    }
}

struct Group<'a> {
    dataset: Option<String>,
    terms: Vec<Term<'a>>,
}

fn named<'a>(keys: impl IntoIterator<Item = &'a Key>) -> String {
    let name = |Key { name, value }: &Key| match value {
        Cell::Missing => None,
        Cell::Text(text) => Some(text.clone()),
        _ => Some(format!("{name} {}", value.rounded(3))),
    };
    keys.into_iter().filter_map(name).collect::<Vec<_>>().join(", ")
}

/// These columns of each row.
fn keys_by_row(table: &ResultTable, columns: &[String]) -> Vec<Vec<Key>> {
    let cells: Vec<_> =
        columns.iter().map(|column| frame::cells_or_missing(&table.frame, column)).collect();
    let row = |at: usize| {
        columns.iter().zip(&cells).map(|(name, cells)| Key::new(name, cells[at].clone())).collect()
    };
    (0..table.frame.height()).map(row).collect()
}

/// One side's terms, by the name of their group.
fn groups<'a>(
    check: &Check,
    table: &'a ResultTable,
    column: &'a str,
) -> Result<IndexMap<String, Group<'a>>> {
    let others: Vec<String> = table
        .keys
        .iter()
        .map(|key| key.name.clone())
        .filter(|key| !check.per.contains(key))
        .collect();
    let (shared, others, values) = (
        keys_by_row(table, &check.per),
        keys_by_row(table, &others),
        frame::cells(&table.frame, column)?,
    );
    let term = |&row: &usize| {
        let value = values[row].number().unwrap_or(f64::NAN);
        let series = table.blocks(column, row).filter(|_| !check.absolute);
        Term {
            keys: others[row].clone(),
            column,
            value: if check.absolute { value.abs() } else { value },
            series,
        }
    };
    let group = |rows: Vec<usize>| {
        let dataset = shared[rows[0]]
            .iter()
            .find(|key| key.name == "dataset")
            .map(|key| key.value.to_string());
        (named(&shared[rows[0]]), Group { dataset, terms: rows.iter().map(term).collect() })
    };
    Ok(frame::groups(&table.frame, &check.per)?.into_iter().map(group).collect())
}

/// The findings of a check. It is made once for each value of the settings that were swept and that
/// it does not mention, so that it never compares across them.
pub fn findings(check: &Check, outcome: &Outcome) -> Result<Vec<Finding>> {
    let side = |table: &str, filter: &Filter| {
        let rows = outcome.table(table)?.filter(&check.filter)?.filter(filter)?;
        let Some(averaged) = &check.mean_over else { return Ok(rows) };
        rows.mean_by(&Vec::from_iter(
            rows.keys.iter().map(|key| key.name.clone()).filter(|key| key != averaged),
        ))
    };
    let (left, right) = (side(&check.from, &check.a)?, side(check.right_table(), &check.b)?);
    let mut free = Vec::new();
    for setting in left.keys_of(&[Role::Setting]) {
        let is_mentioned = check.per.contains(&setting)
            || check.a.mentions(&setting)
            || check.b.mentions(&setting);
        if !is_mentioned && frame::groups(&left.frame, std::slice::from_ref(&setting))?.len() > 1 {
            free.push(setting);
        }
    }
    let (mut all, settings) = (Vec::new(), keys_by_row(&left, &free));
    for rows in frame::groups(&left.frame, &free)? {
        let settings = &settings[rows[0]];
        let narrowed = |table: &ResultTable| {
            let mut shared = settings.iter().filter(|key| table.is_key(&key.name));
            shared.try_fold(table.clone(), |table, key| {
                table.filter(&Filter::equal(&key.name, key.value.clone()))
            })
        };
        let (left, right) = (narrowed(&left)?, narrowed(&right)?);
        let sides =
            [groups(check, &left, &check.value)?, groups(check, &right, check.right_value())?];
        let found = if check.test == Test::Correlates {
            vec![trend(check, &sides)]
        } else {
            comparisons(check, &sides)
        };
        for finding in found {
            let parts = settings
                .iter()
                .map(|key| format!("{} {}", key.name, key.value))
                .chain([finding.group.clone()]);
            all.push(Finding {
                group: Vec::from_iter(parts.filter(|part| !part.is_empty())).join(", "),
                ..finding
            });
        }
    }
    Ok(if all.is_empty() { vec![Finding::no_rows(check)] } else { all })
}

fn trend(check: &Check, [left, right]: &[IndexMap<String, Group<'_>>; 2]) -> Finding {
    let mean = |group: &Group<'_>| {
        group.terms.iter().map(|term| term.value).sum::<f64>() / group.terms.len() as f64
    };
    let points =
        left.iter().filter_map(|(name, group)| Some((mean(group), mean(right.get(name)?))));
    let (x, y): (Vec<_>, Vec<_>) = points.filter(|(x, y)| !(x + y).is_nan()).unzip();
    let (rho, p) = spearman::correlation(&x, &y);
    let verdict = if p < SIGNIFICANCE { Verdict::by(rho, true) } else { Verdict::Undecided };
    let [shown_rho, shown_p] = [rho, p].map(|value| Cell::from(value).rounded(2));
    let note = if p.is_nan() {
        format!("no exact p for {} points", x.len())
    } else {
        format!("ρ = {shown_rho} over {}, p = {shown_p}", x.len())
    };
    Finding {
        note,
        ..Finding::new(
            verdict,
            0.0,
            format!("{} rises with {}", check.value, check.right_value()),
            rho,
        )
    }
}

/// The weakest comparison of each group.
fn comparisons(check: &Check, [left, right]: &[IndexMap<String, Group<'_>>; 2]) -> Vec<Finding> {
    let is_itself = |a: &Term<'_>, b: &Term<'_>| {
        check.from == check.right_table() && a.column == b.column && a.keys == b.keys
    };
    let weakest = |(name, Group { dataset, terms }): (&String, &Group<'_>)| {
        let rivals = || right.get(name).into_iter().flat_map(|group| &group.terms);
        let found: Vec<Finding> = match check.test {
            Test::Below | Test::Above => terms.iter().map(|a| against_limit(check, a)).collect(),
            _ => terms
                .iter()
                .flat_map(|a| rivals().filter(|b| !is_itself(a, b)).map(|b| compare(check, a, b)))
                .collect(),
        };
        let weakest = Finding::weakest(&found).cloned().unwrap_or_else(|| Finding::no_rows(check));
        Finding { dataset: dataset.clone(), group: name.clone(), ..weakest }
    };
    left.iter().map(weakest).collect()
}

fn against_limit(check: &Check, a: &Term<'_>) -> Finding {
    let (side, room) = if check.test == Test::Below {
        ("below", check.margin - a.value)
    } else {
        ("above", a.value - check.margin)
    };
    let comparison = format!("{}: {} is {side} {}", a.column, named(&a.keys), check.margin);
    Finding::new(Verdict::by(room, true), room, comparison, a.value)
}

fn compare(check: &Check, a: &Term<'_>, b: &Term<'_>) -> Finding {
    let paired = a
        .series
        .zip(b.series)
        .and_then(|(a, b)| a.minus(b))
        .map(|differences| differences.estimate());
    let difference = a.value - b.value;
    let (verb, room) = match check.test {
        Test::Beats => ("beats", paired.map_or(f64::NAN, |paired| paired.low)),
        Test::Close => ("is close to", check.margin - difference.abs()),
        Test::NoWorse => ("is no worse than", check.margin + difference),
        _ => ("exceeds", difference),
    };
    let verdict = match (check.test, paired.filter(|paired| paired.kind == RangeKind::Interval)) {
        (Test::Beats, Some(interval)) if interval.low > 0.0 => Verdict::Holds,
        (Test::Beats, Some(interval)) if interval.high < 0.0 => Verdict::Fails,
        (Test::Beats, _) => Verdict::Undecided,
        (test, _) => Verdict::by(room, test == Test::Greater),
    };
    let measure = if a.column == b.column { format!("{}: ", a.column) } else { String::new() };
    let note = paired.map(|paired| {
        format!("{} blocks, {}", paired.blocks.unwrap_or_default(), paired.kind.name())
    });
    let comparison = format!("{measure}{} {verb} {}", a.against(b), b.against(a));
    Finding {
        paired,
        note: note.unwrap_or_default(),
        ..Finding::new(verdict, room, comparison, difference)
    }
}
