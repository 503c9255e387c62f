//! Specs, intervals, claims and the real data sets, through the library.

mod claims;
mod intervals;
mod real_data;
mod specs;

use linkcast_io::{Catalog, Locations, Table};
use linkcast_suite::{Outcome, Plan, Quiet, SpecSource, Study};

const TOY: &str = "datasets = [{ name = \"toy\", synthetic = { people = 30, steps = 600 } }]\n";

fn plan(text: &str, overrides: &[&str]) -> Result<Plan, String> {
    let overrides: Vec<_> = overrides.iter().map(|text| text.parse().unwrap()).collect();
    Plan::new(
        &[SpecSource::text("spec.toml", &format!("{TOY}{text}"))],
        &overrides,
        &Catalog::default(),
    )
    .map_err(|error| format!("{error:#}"))
}

fn run(text: &str, overrides: &[&str]) -> Outcome {
    let locations = Locations { data: "absent".into(), mirrors: Vec::new(), downloader: None };
    Study::load(plan(text, overrides).unwrap(), &locations, &Quiet).run(None, &Quiet).unwrap()
}

/// A table of the results as it is stored.
fn stored(outcome: &Outcome, name: &str) -> Table {
    let folder = tempfile::tempdir().unwrap();
    outcome.write(folder.path(), &[], Vec::new(), &Quiet).unwrap();
    Table::from_csv(&std::fs::read(folder.path().join(format!("tables/{name}.csv"))).unwrap())
        .unwrap()
}

fn column(table: &Table, name: &str) -> Vec<String> {
    (0..table.rows().len()).map(|row| table.get(row, name).to_string()).collect()
}
