//! Two results folders side by side: what differs in their settings, and what that changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indexmap::{IndexMap, IndexSet};
use linkcast_figures::Report;
use linkcast_tables::{Better, Blocks, Cell, DataFrame, Key, Measure, bounds_of, csv, frame};

use super::folder::{read_report, read_table};
use super::samples::{SAMPLES, Samples, Values};
use crate::all_measures;

/// Where two runs differ in one of these, their step numbers mean different steps.
const BINNING: [&str; 3] = ["bin", "align_bins", "keep_empty"];

/// How a results folder B differs from a folder A.
pub struct Comparison {
    /// The settings, data and specs that differ: `experiment`, `setting`, `a` and `b`.
    pub settings: DataFrame,
    /// Each value that differs, the largest change first.
    pub changes: DataFrame,
    /// The number of values that are the same.
    pub unchanged: usize,
    /// What only one of them has.
    pub notes: Vec<String>,
}

struct Stored {
    path: PathBuf,
    report: Report,
    samples: IndexMap<String, Samples>,
}

/// One experiment of one folder.
struct Side<'a> {
    folder: &'a Stored,
    table: DataFrame,
    samples: Option<&'a Samples>,
    /// The columns before the first measure.
    keys: IndexMap<String, Vec<Cell>>,
}

/// One measure in each row of a [`Side`].
struct Column<'a> {
    values: Vec<Cell>,
    bounds: [Vec<Cell>; 2],
    series: &'a [Option<Blocks>],
}

struct Change {
    size: f64,
    cells: Vec<(String, Cell)>,
}

impl Stored {
    fn open(path: &Path) -> Result<Self> {
        let (report, file) = (read_report(path)?, path.join(SAMPLES));
        let samples = match file.exists() {
            true => serde_json::from_slice(&std::fs::read(&file)?)
                .with_context(|| file.display().to_string())?,
            // Such a folder has no settings or series, but its tables can be compared all the same.
            false => unshown_tables(path, &report)?
                .into_iter()
                .map(|name| (name, Samples::default()))
                .collect(),
        };
        Ok(Self { path: path.into(), report, samples })
    }

    /// The provenance and the data's digests, as if they were settings.
    fn facts(&self) -> Values {
        let mut facts = Values::new();
        let provenance =
            self.report.provenance.iter().map(|fact| (fact.name.to_lowercase(), &fact.value));
        let data = self
            .report
            .credits
            .iter()
            .map(|credit| (format!("data {}", credit.name), &credit.digest));
        provenance
            .chain(data)
            .for_each(|(name, value)| _ = facts.entry(name).or_default().insert(value.clone()));
        facts
    }

    fn side(&self, experiment: &str, measures: &[Measure]) -> Result<Side<'_>> {
        let table = read_table(&self.path, experiment, &csv::NAME_COLUMNS)?;
        let is_key = |(name, _): &(&str, _)| measures.iter().all(|measure| measure.name != *name);
        let keys = frame::to_columns(&table)
            .into_iter()
            .take_while(is_key)
            .map(|(name, cells)| (name.to_owned(), cells))
            .collect();
        Ok(Side { folder: self, samples: self.samples.get(experiment), table, keys })
    }
}

/// The tables that are no item cut from another, and so are those of experiments.
fn unshown_tables(folder: &Path, report: &Report) -> Result<BTreeSet<String>> {
    let files = std::fs::read_dir(folder.join("tables"))?.flatten();
    let names =
        files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".csv")?.to_owned()));
    Ok(names
        .filter(|name| {
            report
                .items()
                .all(|item| item.name != *name || (item.title == *name && item.plot.is_none()))
        })
        .collect())
}

impl Side<'_> {
    fn column(&self, measure: &str) -> Column<'_> {
        let series = self.samples.and_then(|samples| samples.series.get(measure));
        Column {
            values: frame::cells_or_missing(&self.table, measure),
            bounds: bounds_of(measure).map(|bound| frame::cells_or_missing(&self.table, &bound)),
            series: series.map_or(&[], Vec::as_slice),
        }
    }

    fn keys_at(&self, row: usize) -> impl Iterator<Item = Key> {
        self.keys
            .iter()
            .map(move |(name, cells)| Key::new(name, cells[row].clone()))
            .filter(|key| !key.value.is_missing())
    }

    /// What decides which steps a row's step numbers stand for.
    fn steps_of(&self, row: usize) -> Vec<Option<String>> {
        let key = |name: &str| Some(self.keys.get(name)?[row].to_string());
        let setting =
            |name: &str| key(name).or_else(|| self.samples?.settings.get(name)?.first().cloned());
        let credit = self
            .folder
            .report
            .credits
            .iter()
            .find(|credit| Some(&credit.name) == key("dataset").as_ref());
        BINNING
            .map(setting)
            .into_iter()
            .chain([credit.map(|credit| credit.digest.clone())])
            .collect()
    }
}

/// The rows of `a` and `b` that belong together. A key with one value on each side is what the
/// runs differ in, so rows need not agree on it.
fn matches(a: &Side<'_>, b: &Side<'_>) -> Vec<[usize; 2]> {
    let distinct = |cells: &[Cell]| {
        BTreeSet::from_iter(cells.iter().filter(|cell| !cell.is_missing()).map(Cell::to_string))
    };
    let must_agree = |name: &&String| {
        let [in_a, in_b] = [a, b].map(|side| distinct(&side.keys[*name]));
        ["dataset", "model"].contains(&name.as_str())
            || in_a == in_b
            || in_a.len().max(in_b.len()) > 1
    };
    let shared: Vec<&String> =
        a.keys.keys().filter(|name| b.keys.contains_key(*name)).filter(must_agree).collect();
    let spelled = |side: &Side<'_>, row: usize| {
        Vec::from_iter(shared.iter().map(|&name| side.keys[name][row].to_string()))
    };
    let mut rows_of_b = IndexMap::<_, Vec<usize>>::new();
    (0..b.table.height()).for_each(|row| rows_of_b.entry(spelled(b, row)).or_default().push(row));
    let partners = |row: usize| {
        rows_of_b.get(&spelled(a, row)).into_iter().flatten().map(move |&other| [row, other])
    };
    (0..a.table.height()).flat_map(partners).collect()
}

/// The range of `b - a`, and what it is. Where the steps differ, nothing can be paired, and the
/// two ranges are combined as if they were independent.
fn range(
    [a, b]: &[Column<'_>; 2],
    [in_a, in_b]: [usize; 2],
    has_same_steps: bool,
) -> Option<([f64; 2], String)> {
    let paired = || {
        let (a, b) = (a.series.get(in_a)?.as_ref()?, b.series.get(in_b)?.as_ref()?);
        let estimate = b.minus(a).filter(|_| has_same_steps && a.has_span_of(b))?.estimate();
        Some(([estimate.low, estimate.high], format!("paired {}", estimate.kind.name())))
    };
    paired().or_else(|| {
        let reach = |side: &Column<'_>, row: usize, end: usize| {
            Some(side.bounds[end][row].number()? - side.values[row].number()?)
        };
        let change = b.values[in_b].number()? - a.values[in_a].number()?;
        let [below, above] =
            [0, 1].map(|end| Some(reach(b, in_b, end)?.hypot(reach(a, in_a, 1 - end)?)));
        Some(([change - below?, change + above?], "unpaired".into()))
    })
}

/// One for each value that both sides have; of size 0 where it is the same.
fn changes(
    experiment: &str,
    [a, b]: &[Side<'_>; 2],
    pairs: &[[usize; 2]],
    measure: &Measure,
) -> Vec<Change> {
    let columns = [a, b].map(|side| side.column(&measure.name));
    let change = |&[in_a, in_b]: &[usize; 2]| {
        let (old, new) = (columns[0].values[in_a].number()?, columns[1].values[in_b].number()?);
        let (ends, kind) =
            range(&columns, [in_a, in_b], a.steps_of(in_a) == b.steps_of(in_b)).unzip();
        let verdict = match ends.filter(|[low, high]| low * high > 0.0) {
            None => "unclear",
            Some([low, _]) if (low > 0.0) == (measure.better == Some(Better::Higher)) => "better",
            Some(_) => "worse",
        };
        let mut cells = IndexMap::from([("experiment".to_owned(), Cell::from(experiment))]);
        cells.extend(a.keys_at(in_a).chain(b.keys_at(in_b)).map(|key| (key.name, key.value)));
        let stored = |value: Option<f64>| Cell::from(value).rounded(6);
        let [low, high] = [0, 1].map(|end| stored(ends.map(|ends| ends[end])));
        let results = [
            ("measure", Cell::from(&*measure.name)),
            ("a", old.into()),
            ("b", new.into()),
            ("change", stored(Some(new - old))),
            ("change_low", low),
            ("change_high", high),
            ("range", kind.into()),
            ("verdict", verdict.into()),
        ];
        cells.extend(results.map(|(name, cell)| (name.to_owned(), cell)));
        Some(Change { size: (new - old).abs(), cells: cells.into_iter().collect() })
    };
    pairs.iter().filter_map(change).collect()
}

fn differing_values(experiment: &str, a: &Values, b: &Values) -> Vec<Vec<Cell>> {
    let names: IndexSet<&String> = a.keys().chain(b.keys()).collect();
    let row = |name: &String| {
        let [a, b] = [a, b].map(|values| {
            Cell::from(values.get(name).map(|all| Vec::from_iter(all.clone()).join(", ")))
        });
        vec![experiment.into(), name.as_str().into(), a, b]
    };
    names.into_iter().filter(|&name| a.get(name) != b.get(name)).map(row).collect()
}

/// Compares the experiments of the same name in two results folders, or else their only ones.
pub fn compare(a: &Path, b: &Path) -> Result<Comparison> {
    let [a, b] = [Stored::open(a)?, Stored::open(b)?];
    let mut measures = all_measures();
    measures.retain(|measure| {
        measure.has_interval && measure.better.is_some() && measure.neutral.is_none()
    });
    let mut names: Vec<[&String; 2]> = a
        .samples
        .keys()
        .filter(|name| b.samples.contains_key(*name))
        .map(|name| [name; 2])
        .collect();
    if a.samples.len() == 1 && b.samples.len() == 1 {
        names = a.samples.keys().zip(b.samples.keys()).map(Into::into).collect();
    }
    let listed =
        |folder: &Stored| Vec::from_iter(folder.samples.keys().map(String::as_str)).join(", ");
    ensure!(
        !names.is_empty(),
        "the folders have no experiment in common: one has {}, and the other {}",
        listed(&a),
        listed(&b)
    );

    let (mut settings, mut all, mut notes) =
        (differing_values("", &a.facts(), &b.facts()), Vec::new(), Vec::new());
    for (at, folder) in [&a, &b].into_iter().enumerate() {
        let alone = folder.samples.keys().filter(|&name| names.iter().all(|pair| pair[at] != name));
        notes.extend(
            alone.map(|name| format!("only {} has the experiment {name}", folder.path.display())),
        );
    }
    for [in_a, name] in names {
        let (old, new) = (&a.samples[in_a].settings, &b.samples[name].settings);
        if !old.is_empty() && !new.is_empty() {
            settings.extend(differing_values(name, old, new));
        }
        let sides = [a.side(in_a, &measures)?, b.side(name, &measures)?];
        if !sides.iter().all(|side| side.keys.len() < side.table.width()) {
            continue;
        }
        let pairs = matches(&sides[0], &sides[1]);
        for (at, side) in sides.iter().enumerate() {
            let alone =
                side.table.height() - BTreeSet::from_iter(pairs.iter().map(|pair| pair[at])).len();
            notes.extend((alone > 0).then(|| {
                format!("only {} has {alone} of the rows of {name}", side.folder.path.display())
            }));
        }
        all.extend(measures.iter().flat_map(|measure| changes(name, &sides, &pairs, measure)));
    }
    all.sort_by(|a, b| b.size.total_cmp(&a.size));
    let unchanged = all.split_off(all.partition_point(|change| change.size > 0.0)).len();
    let changes = frame::from_rows(all.into_iter().map(|change| change.cells))?;
    Ok(Comparison {
        settings: frame::from_table(&["experiment", "setting", "a", "b"], settings.into_iter())?,
        changes: keys_first(&changes)?,
        unchanged,
        notes,
    })
}

/// A key that only later rows have would come after the results.
fn keys_first(changes: &DataFrame) -> Result<DataFrame> {
    let mut names = frame::names(changes);
    if let Some(first) = names.iter().position(|name| name == "measure") {
        let results = names.iter().position(|name| name == "verdict").unwrap_or(first) + 1 - first;
        names[first..].rotate_left(results);
    }
    Ok(changes.select(names)?)
}
