//! Checks specs and expands their sweeps, before any data is read.

mod dataset;
mod experiment;
mod items;
pub mod layout;

use anyhow::{Result, bail, ensure};
use indexmap::{IndexMap, IndexSet};
use linkcast_io::Catalog;

pub use dataset::{Dataset, Provider};
pub use experiment::{Experiment, Job, Predictor};
pub use items::{Content, PlannedItem};

use crate::results;
use crate::spec::{Claim, Origin, Override, Place, Spec, SpecSource};

/// Specs that would make more tasks than this are refused.
pub const MAX_TASKS: usize = 100_000;

/// What a set of specs asks for.
#[derive(Debug, Default)]
pub struct Plan {
    /// A warning to stamp on every figure and page.
    pub notice: Option<String>,
    pub(crate) title: String,
    pub(crate) sections: Vec<Section>,
    pub(crate) datasets: Vec<Dataset>,
    pub(crate) experiments: IndexMap<String, Experiment>,
    pub(crate) labels: IndexMap<String, String>,
    /// The catalog's data sets, whose order fixes their colours.
    pub(crate) catalog_names: Vec<String>,
    pub(crate) provenance: Vec<(String, String)>,
}

/// What one spec adds to the report.
#[derive(Debug)]
pub struct Section {
    pub title: String,
    pub description: String,
    pub items: IndexMap<String, PlannedItem>,
    pub claims: IndexMap<String, Claim>,
    /// The experiments that it was the first to define.
    experiments: Vec<String>,
}

impl Plan {
    /// Reads and checks specs that run together. They share one set of names, and what several of
    /// them define alike is done once.
    pub fn new(sources: &[SpecSource], overrides: &[Override], catalog: &Catalog) -> Result<Self> {
        let catalog_names = catalog.datasets.iter().map(|entry| entry.name.clone()).collect();
        let (mut plan, mut is_used) =
            (Self { catalog_names, ..Self::default() }, vec![false; overrides.len()]);
        let mut origins = Vec::new();
        for source in sources {
            let mut origin = Origin::default();
            let mut tree = source.load(&mut origin, 0)?;
            for (change, is_used) in overrides.iter().zip(&mut is_used) {
                *is_used |= change.apply(&mut tree, &mut origin)?;
            }
            let name = source.name();
            let name = name.rsplit(['/', '\\']).next().unwrap_or_default();
            plan.add(origin.root().parse(&tree)?, &origin.root(), name, catalog)?;
            if let Some((_, text)) = origin.files.last() {
                plan.provenance.push((
                    "Spec".into(),
                    format!("{name} (digest {})", &blake3::hash(text.as_bytes()).to_hex()[..12]),
                ));
            }
            origins.push(origin);
        }
        if let Some((unused, _)) = overrides.iter().zip(is_used).find(|entry| !entry.1) {
            bail!(
                "--set {unused}: the specs have no such model, experiment, table or figure to change"
            );
        }
        let names: Vec<_> = sources.iter().map(SpecSource::name).collect();
        ensure!(
            !plan.experiments.is_empty(),
            "{}: there is no [experiments.NAME] to run",
            names.join(", ")
        );
        let shapes = results::shapes(&plan.experiments)?;
        for (section, origin) in plan.sections.iter().zip(&origins) {
            items::check(section, &shapes, &plan.experiments, &origin.root())?;
        }
        plan.show_unused_experiments();
        plan.sections.retain(|section| !section.items.is_empty() || !section.claims.is_empty());
        let seeds: IndexSet<String> =
            plan.jobs().map(|job| job.settings.seed.to_string()).collect();
        plan.provenance
            .extend(overrides.iter().map(|change| ("Override".into(), change.to_string())));
        plan.provenance.push(("Seed".into(), Vec::from_iter(seeds).join(", ")));
        plan.provenance
            .push(("Version".into(), concat!("linkcast ", env!("CARGO_PKG_VERSION")).into()));
        Ok(plan)
    }

    pub(crate) fn jobs(&self) -> impl Iterator<Item = &Job> {
        self.experiments.values().flat_map(|experiment| &experiment.jobs)
    }

    fn add(
        &mut self,
        spec: Spec,
        root: &Place<'_>,
        file_name: &str,
        catalog: &Catalog,
    ) -> Result<()> {
        let mut new_experiments = Vec::new();
        let common = experiment::read_settings(&spec.settings, root)?;
        for (name, own) in &spec.experiments {
            let place = root.at("experiments").at(name);
            check_name(name, &place)?;
            let (listed, list_place) =
                own.datasets.as_ref().map_or((&spec.datasets, root), |own| (own, &place));
            let datasets =
                dataset::read_all(listed, &list_place.at("datasets"), catalog, &mut self.datasets)?;
            let room = MAX_TASKS - self.jobs().map(Job::most_tasks).sum::<usize>();
            let experiment = Experiment::new(own, &common, &datasets, &place, room)?;
            if is_new(self.experiments.get(name), &experiment, &place)? {
                self.experiments.insert(name.clone(), experiment);
                new_experiments.push(name.clone());
            }
        }
        let mut items = IndexMap::new();
        for (name, item) in items::read(&spec, root)? {
            let place = item.place(root, &name);
            check_name(&name, &place)?;
            let earlier = self
                .sections
                .iter()
                .map(|section| &section.items)
                .chain([&items])
                .find_map(|items| items.get(&name));
            if is_new(earlier, &item, &place)? {
                items.insert(name, item);
            }
        }
        let mut claims = IndexMap::new();
        for (name, claim) in spec.claims {
            let earlier = self.sections.iter().find_map(|section| section.claims.get(&name));
            if is_new(earlier, &claim, &root.at("claims").at(&name))? {
                claims.insert(name, claim);
            }
        }
        let title = if spec.title.is_empty() {
            file_name.trim_end_matches(".toml").into()
        } else {
            spec.title
        };
        self.title = match (self.sections.is_empty(), spec.report.is_empty()) {
            (true, _) => title.clone(),
            (false, true) => "Results".into(),
            (false, false) => spec.report,
        };
        self.labels.extend(spec.labels);
        self.sections.push(Section {
            title,
            description: spec.description,
            items,
            claims,
            experiments: new_experiments,
        });
        Ok(())
    }

    /// Gives a table and a figure to each experiment that nothing shows.
    fn show_unused_experiments(&mut self) {
        let items = self
            .sections
            .iter()
            .flat_map(|section| section.items.values())
            .flat_map(PlannedItem::sources);
        let shown: Vec<String> = items.map(String::from).collect();
        for section in &mut self.sections {
            for name in &section.experiments {
                let experiment = &self.experiments[name];
                if !results::shapes_of(name, experiment)
                    .iter()
                    .any(|shape| shown.contains(&shape.0))
                {
                    section.items.extend(items::defaults(name, experiment));
                }
            }
        }
    }
}

fn is_new<T: PartialEq>(earlier: Option<&T>, this: &T, place: &Place<'_>) -> Result<bool> {
    if earlier.is_some_and(|earlier| earlier != this) {
        bail!(place.error("this name is already taken by something else; rename one of them"));
    }
    Ok(earlier.is_none())
}

/// Names become file names.
fn check_name(name: &str, place: &Place<'_>) -> Result<()> {
    if name.is_empty()
        || name.len() > 100
        || !name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
    {
        bail!(place.error("a name may hold only letters, digits, _ and -, up to 100 of them"));
    }
    Ok(())
}
