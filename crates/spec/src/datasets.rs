use std::sync::Arc;

use anyhow::{Result, bail};
use linkcast_engine::{Dataset, Description, Origin};
use linkcast_io::{Binning, Catalog, ReadOptions};
use toml::Value;

use crate::document::DatasetSpec;
use crate::origin::Place;
use crate::sweep::listed;

/// A synthetic network may have at most this many people, and people times steps.
const MAX_PEOPLE: u32 = 1_000_000;
const MAX_SYNTHETIC: u128 = 400_000_000;

/// Reads a list of data sets. Those among the `known` are shared, and the others join them.
pub fn read_all(
    listed: &[Value],
    place: &Place,
    catalog: &Catalog,
    known: &mut Vec<Arc<Dataset>>,
) -> Result<Vec<Arc<Dataset>>> {
    if listed.is_empty() {
        bail!(place.error(r#"name the data, as in datasets = ["Hospital"] or datasets = [{ path = "contacts.csv" }]"#));
    }
    let mut found: Vec<Arc<Dataset>> = Vec::new();
    for (at, value) in listed.iter().enumerate() {
        let description = read(value, &place.at(at), catalog)?;
        if found.iter().any(|other| other.description.name == description.name) {
            bail!(place.at(at).error(format!(
                "two data sets are called `{}`; give each its own `name`",
                description.name
            )));
        }
        let earlier = known.iter().find(|other| other.description == description).cloned();
        found.push(earlier.unwrap_or_else(|| {
            known.push(Dataset::new(description).into());
            known[known.len() - 1].clone()
        }));
    }
    Ok(found)
}

fn read(value: &Value, place: &Place, catalog: &Catalog) -> Result<Description> {
    let mut spec = match value.as_str() {
        Some(name) => DatasetSpec { name: Some(name.into()), ..DatasetSpec::default() },
        None => place.parse(value)?,
    };
    if let Some(conditions) = spec.reading.get_mut("where") {
        *conditions = listed(conditions.clone());
    }
    let options: ReadOptions = place.parse_part::<_, DatasetSpec>(&spec.reading)?;
    let origin = match (spec.path, spec.synthetic, &spec.name) {
        (Some(path), None, _) => Origin::File { path, options },
        _ if options != ReadOptions::default() => {
            bail!(place.error("only a data set with a `path` takes options for reading"))
        }
        (None, Some(size), _) => {
            if !(2..=MAX_PEOPLE).contains(&size.people)
                || !(1..=MAX_SYNTHETIC).contains(&(u128::from(size.people) * size.steps as u128))
            {
                bail!(place.at("synthetic").error(format!("needs 2 to {MAX_PEOPLE} people, a step, and at most {MAX_SYNTHETIC} people times steps")));
            }
            Origin::Synthetic(size)
        }
        (None, None, Some(name)) => {
            let Some(entry) = catalog.find(name) else {
                let known: Vec<_> =
                    catalog.datasets.iter().map(|entry| entry.name.as_str()).collect();
                bail!(place.error(format!(
                    "the catalog has no `{name}`, only {}; for a file, write {{ path = \"...\" }}",
                    known.join(", ")
                )));
            };
            spec.name = None;
            Origin::Catalog(entry.clone())
        }
        _ => bail!(
            place
                .error("a data set needs one of `path`, `synthetic`, or a `name` from the catalog")
        ),
    };
    let usual = Description::of(origin);
    Ok(Description {
        name: spec.name.unwrap_or(usual.name),
        binning: Binning { bin: spec.bin, aligned: spec.align_bins, keep_empty: spec.keep_empty },
        contact: spec.contact.or(usual.contact),
        place: spec.place.or(usual.place),
        hour_at_zero: spec.hour_at_zero.unwrap_or(usual.hour_at_zero),
        origin: usual.origin,
    })
}
