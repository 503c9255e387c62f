use std::path::PathBuf;

use anyhow::{Result, bail};
use linkcast_io::{Binning, Catalog, CatalogEntry, ReadOptions};

use crate::spec::{BINNING, DatasetSpec, Json, Map, Place, Settings, Synthetic};

/// A synthetic network may have at most this many people times steps.
const MAX_SYNTHETIC: u128 = 2_000_000_000;

/// A data set that has not been read yet.
#[derive(Clone, Debug, PartialEq)]
pub struct Dataset {
    pub name: String,
    pub provider: Provider,
    pub binning: Binning,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Provider {
    Catalog(CatalogEntry),
    File(PathBuf, ReadOptions),
    Synthetic(Synthetic),
}

/// Reads a list of data sets into `known`, and returns their places there with their names.
pub fn read_all(
    listed: &[Json],
    place: &Place<'_>,
    catalog: &Catalog,
    known: &mut Vec<Dataset>,
) -> Result<Vec<(usize, String)>> {
    if listed.is_empty() {
        bail!(place.error(r#"name the data, as in datasets = ["Hospital"] or datasets = [{ path = "contacts.csv" }]"#));
    }
    let mut found: Vec<(usize, String)> = Vec::new();
    for (at, value) in listed.iter().enumerate() {
        let dataset = read(value, &place.at(at), catalog)?;
        if found.iter().any(|other| other.1 == dataset.name) {
            bail!(place.at(at).error(format!(
                "two data sets are called `{}`; give each its own `name`",
                dataset.name
            )));
        }
        let index = known.iter().position(|other| *other == dataset).unwrap_or(known.len());
        found.push((index, dataset.name.clone()));
        if index == known.len() {
            known.push(dataset);
        }
    }
    Ok(found)
}

fn read(value: &Json, place: &Place<'_>, catalog: &Catalog) -> Result<Dataset> {
    let named = value.as_str().map(|name| serde_json::json!({ "name": name }));
    let DatasetSpec { name, path, synthetic, options } =
        place.parse(named.as_ref().unwrap_or(value))?;
    let (binning, mut reading): (Map, Map) =
        options.into_iter().partition(|entry| BINNING.contains(&entry.0.as_str()));
    let binning = place.parse_keys::<Settings>(binning)?.binning(&Binning::default());
    if let Some(one) = reading.get_mut("where").filter(|conditions| conditions.is_string()) {
        *one = Json::Array(vec![one.take()]);
    }
    let reading: ReadOptions = place.parse_keys(reading)?;
    let (own_name, provider) = match (path, synthetic, &name) {
        (Some(path), None, _) => (crate::own::name_of(&path), Provider::File(path, reading)),
        _ if reading != ReadOptions::default() => {
            bail!(place.error("only a data set with a `path` takes options for reading"))
        }
        (None, Some(size), _)
            if size.people < 2 || u128::from(size.people) * size.steps as u128 > MAX_SYNTHETIC =>
        {
            bail!(place.at("synthetic").error(format!(
                "needs at least 2 people, and at most {MAX_SYNTHETIC} people times steps"
            )));
        }
        (None, Some(size), _) => ("Synthetic".into(), Provider::Synthetic(size)),
        (None, None, Some(name)) => {
            let Some(entry) =
                catalog.datasets.iter().find(|entry| entry.name.eq_ignore_ascii_case(name))
            else {
                let known: Vec<_> =
                    catalog.datasets.iter().map(|entry| entry.name.as_str()).collect();
                bail!(place.error(format!(
                    "the catalog has no `{name}`, only {}; for a file, write {{ path = \"...\" }}",
                    known.join(", ")
                )));
            };
            return Ok(Dataset {
                name: entry.name.clone(),
                provider: Provider::Catalog(entry.clone()),
                binning,
            });
        }
        _ => bail!(
            place
                .error("a data set needs one of `path`, `synthetic`, or a `name` from the catalog")
        ),
    };
    Ok(Dataset { name: name.unwrap_or(own_name), provider, binning })
}
