//! Specs, claims and the real data sets, through the library.

mod claims;
mod real_data;
mod specs;

use linkcast_engine::Quiet;
use linkcast_spec::{Override, Plan, Resources, SpecSource};
use linkcast_suite::{Request, Results, Run, Workspace};
use linkcast_tables::{DataFrame, frame};

const TOY: &str = "datasets = [{ name = \"toy\", synthetic = { people = 30, steps = 600 } }]\n";

fn request(text: &str, overrides: &[&str]) -> Request {
    let overrides: Vec<Override> = overrides.iter().map(|text| text.parse().unwrap()).collect();
    let specs = vec![SpecSource::text("spec.toml", &format!("{TOY}{text}"))];
    Request { specs, overrides, wants_all_tables: true, ..Request::default() }
}

/// Why a spec is refused.
fn refusal(text: &str, overrides: &[&str]) -> String {
    let Request { specs, overrides, .. } = request(text, overrides);
    let refused = Plan::new(&specs, &overrides, &Resources::default()).err();
    format!("{:#}", refused.unwrap_or_else(|| panic!("this was accepted: {text}")))
}

fn run(text: &str, overrides: &[&str]) -> Results {
    let run = Run::prepare(&request(text, overrides), &Workspace::find().unwrap(), &Quiet);
    run.unwrap().finish(None, &Quiet).unwrap()
}

/// A table of the results as it is stored.
fn stored(results: &Results, name: &str) -> DataFrame {
    results.publish(&Quiet).unwrap().tables[name].clone()
}

fn column(table: &DataFrame, name: &str) -> Vec<String> {
    frame::cells(table, name).unwrap().iter().map(ToString::to_string).collect()
}

fn numbers(table: &DataFrame, name: &str) -> Vec<f64> {
    frame::cells(table, name).unwrap().iter().map(|cell| cell.number().unwrap()).collect()
}
