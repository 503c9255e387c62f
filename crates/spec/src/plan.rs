//! Specs that run together, checked and expanded.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use indexmap::{IndexMap, IndexSet};
use linkcast_engine::{Dataset, Experiment, Settings};
use linkcast_figures::Fact;
use toml::Table;

use crate::document::Spec;
use crate::draft::{Given, task_count};
use crate::models::MoreModels;
use crate::origin::{Origin, Place};
use crate::overrides::Target;
use crate::references::Shapes;
use crate::sweep::Sweep;
use crate::values::{fill_in, values_of};
use crate::{
    Draft, MAX_TASKS, Override, PlannedItem, Resources, Section, SpecSource, datasets, items,
};

/// What a set of specs asks for.
#[derive(Default)]
pub struct Plan {
    /// What to compute.
    pub experiments: Vec<Experiment>,
    /// The report's heading.
    pub title: String,
    /// What to show, spec by spec.
    pub sections: Vec<Section>,
    /// What figures and pages call a column or a value.
    pub labels: IndexMap<String, String>,
    /// The specs, overrides and seeds.
    pub provenance: Vec<Fact>,
    /// A sentence for each sweep that an override replaced.
    pub replaced: Vec<String>,
    /// Settings that a spec offers to all its experiments, and that none of them has.
    pub warnings: Vec<String>,
}

/// What is known only while specs are being read.
struct Reading<'a> {
    resources: &'a Resources,
    datasets: Vec<Arc<Dataset>>,
    given: Vec<Given>,
    /// For each section, its spec and the experiments that it was the first to define.
    roots: Vec<(Place, Vec<String>)>,
}

impl SpecSource {
    /// The spec as one text, with what it extends and with these overrides written in.
    pub fn rewritten(&self, overrides: &[Override]) -> Result<String> {
        let mut origin = Origin::default();
        let mut tree = self.load(&mut origin, 0)?;
        apply(&Override::surviving(overrides), &mut tree, &mut origin, &mut Vec::new())?;
        tree.remove("extends");
        Ok(toml::to_string(&tree)?)
    }
}

/// Says of each override whether the spec had anything for it to change.
fn apply(
    overrides: &[&Override],
    tree: &mut Table,
    origin: &mut Origin,
    replaced: &mut Vec<String>,
) -> Result<Vec<bool>> {
    overrides.iter().map(|change| change.apply(Target { tree, origin, replaced })).collect()
}

impl Plan {
    /// Reads and checks specs that run together. They share one set of names, and what several of
    /// them define alike is done once.
    pub fn new(
        sources: &[SpecSource],
        overrides: &[Override],
        resources: &Resources,
    ) -> Result<Self> {
        let (mut plan, overrides) = (Self::default(), Override::surviving(overrides));
        let mut reading = Reading {
            resources,
            datasets: resources.loaded.clone(),
            given: Vec::new(),
            roots: Vec::new(),
        };
        let mut is_used = vec![false; overrides.len()];
        for source in sources {
            let mut origin = Origin::default();
            let mut tree = source.load(&mut origin, 0)?;
            let applied = apply(&overrides, &mut tree, &mut origin, &mut plan.replaced)?;
            is_used.iter_mut().zip(applied).for_each(|(is_used, here)| *is_used |= here);
            let name = source.name();
            let name = name.rsplit(['/', '\\']).next().unwrap_or_default();
            let digests =
                origin.files.last().map(|file| blake3::hash(file.text.as_bytes()).to_hex());
            digests
                .iter()
                .for_each(|digest| plan.note("Spec", format!("{name} (digest {})", &digest[..12])));
            let root = Place::from(origin);
            plan.add(root.parse(&tree.into())?, root, name, &mut reading)?;
        }
        if let Some((unused, _)) =
            overrides.iter().zip(is_used).find(|(change, is_used)| !is_used && !change.is_preset)
        {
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
        plan.refuse_idle(&reading.given)?;
        plan.complete_sections(&reading.roots)?;
        plan.replaced = IndexSet::<_>::from_iter(plan.replaced).into_iter().collect();
        overrides.iter().for_each(|change| plan.note("Override", change.to_string()));
        let seeds = values_of(&plan.experiments).swap_remove("seed");
        seeds.into_iter().for_each(|seeds| plan.note("Seed", Vec::from_iter(seeds).join(", ")));
        plan.note("Version", concat!("linkcast ", env!("CARGO_PKG_VERSION")).into());
        Ok(plan)
    }

    fn note(&mut self, name: &str, value: String) {
        self.provenance.push(Fact { name: name.into(), value });
    }

    fn add(
        &mut self,
        spec: Spec,
        root: Place,
        file_name: &str,
        reading: &mut Reading<'_>,
    ) -> Result<()> {
        let common = Sweep::read_all::<Spec>(&spec.settings, &root)?;
        reading
            .given
            .extend(common.iter().map(|sweep| Given { sweep: sweep.clone(), is_used: false }));
        let mut new_experiments = Vec::new();
        let more_models = MoreModels { entries: &spec.more_models, place: root.at("more_models") };
        for (name, written) in &spec.experiments {
            let place = root.at("experiments").at(name);
            check_name(name, &place)?;
            let (listed, holder) = written
                .datasets
                .as_ref()
                .map_or((&spec.datasets, &root), |listed| (listed, &place));
            let datasets = datasets::read_all(
                listed,
                &holder.at("datasets"),
                &reading.resources.catalog,
                &mut reading.datasets,
            )?;
            let room = MAX_TASKS - self.experiments.iter().map(task_count).sum::<usize>();
            let (experiment, given) =
                Draft::from_spec(written, &common, &more_models, reading.resources, &place)?
                    .expand(name, &datasets, room)?;
            reading.given.extend(given);
            if is_new(
                self.experiments.iter().find(|earlier| earlier.name == *name),
                &experiment,
                &place,
            )? {
                self.experiments.push(experiment);
                new_experiments.push(name.clone());
            }
        }
        let mut items = IndexMap::new();
        for (name, item) in items::read(&spec, &root)? {
            let place = item.place(&root, &name);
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
            if is_new(
                self.sections.iter().find_map(|section| section.claims.get(&name)),
                &claim,
                &root.at("claims").at(&name),
            )? {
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
        self.sections.push(Section { title, description: spec.description, items, claims });
        reading.roots.push((root, new_experiments));
        Ok(())
    }

    /// Refuses settings that would have no effect. One at the top of a spec is only a default for
    /// the experiments that have it, and an override can leave a spec's own setting with nothing to do.
    fn refuse_idle(&mut self, given: &[Given]) -> Result<()> {
        for Given { sweep: Sweep { key, place, is_swept, .. }, .. } in
            given.iter().filter(|given| !given.is_used)
        {
            let is_taken_up = |other: &Given| {
                other.is_used && other.sweep.place.is_top_level() && other.sweep.key == *key
            };
            if place.is_top_level() && (given.iter().any(is_taken_up) || place.is_inherited()) {
                continue;
            }
            let error = place.error(Settings::why_idle(key));
            match place.change() {
                Some(change) if change.is_preset => {}
                None if place.has_changes() || (place.is_top_level() && !is_swept) => {
                    self.warnings.push(error.to_string())
                }
                _ => return Err(error),
            }
        }
        self.warnings =
            IndexSet::<_>::from_iter(std::mem::take(&mut self.warnings)).into_iter().collect();
        Ok(())
    }

    /// Checks what the sections show, fills in their texts, and gives a figure and a table to each
    /// experiment that nothing shows.
    fn complete_sections(&mut self, roots: &[(Place, Vec<String>)]) -> Result<()> {
        let shapes = Shapes::of(&self.experiments)?;
        let items = || self.sections.iter().flat_map(|section| &section.items);
        let shown: Vec<_> = items()
            .flat_map(|(_, item)| item.sources())
            .filter_map(|table| shapes.experiment_of(table))
            .collect();
        let mut taken: IndexSet<String> = items().map(|(name, _)| name.clone()).collect();
        taken.extend(self.experiments.iter().map(|experiment| experiment.name.clone()));
        for (section, (root, defined)) in self.sections.iter_mut().zip(roots) {
            shapes.check(section, root)?;
            fill_in(&mut section.description, &self.experiments);
            for PlannedItem { title, caption, from, .. } in section.items.values_mut() {
                [title, caption]
                    .into_iter()
                    .for_each(|text| fill_in(text, shapes.experiment_of(from)));
            }
            let is_unshown = |experiment: &&Experiment| {
                defined.contains(&experiment.name)
                    && shown.iter().all(|other| other.name != experiment.name)
            };
            for experiment in self.experiments.iter().filter(is_unshown) {
                let (figure, table) = items::usual(experiment);
                let numbered = (2..).map(|number| format!("{}_figure_{number}", experiment.name));
                let free = [format!("{}_figure", experiment.name)]
                    .into_iter()
                    .chain(numbered)
                    .find(|name| taken.insert(name.clone()));
                section
                    .items
                    .extend(free.zip(figure).into_iter().chain([(experiment.name.clone(), table)]));
            }
        }
        self.sections.retain(|section| !section.items.is_empty() || !section.claims.is_empty());
        Ok(())
    }
}

fn is_new<T: PartialEq>(earlier: Option<&T>, this: &T, place: &Place) -> Result<bool> {
    if earlier.is_some_and(|earlier| earlier != this) {
        bail!(place.error("this name is already taken by something else; rename one of them"));
    }
    Ok(earlier.is_none())
}

/// Names become file names.
fn check_name(name: &str, place: &Place) -> Result<()> {
    if name.is_empty()
        || name.len() > 100
        || !name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
    {
        bail!(place.error("a name may hold only letters, digits, _ and -, up to 100 of them"));
    }
    Ok(())
}
