//! The whole study of one file, as a spec that is sized to finish quickly.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use linkcast_engine::{Cache, Data, Description, Origin, Outcome, Quiet, Watch};
use linkcast_forecast::{Calendar, Past};
use linkcast_io::{Duration, ReadOptions};
use linkcast_spec::{Override, Plan, SpecSource};
use serde::Serialize;

use super::Contacts;
use crate::{Publication, Request, Run, Workspace};

const BY_THE_CLOCK: &str = include_str!("analyze/by-the-clock.toml");
const WEEK: &str = include_str!("analyze/week.toml");
const GROUPS: &str = include_str!("analyze/groups.toml");
const NEXT_STEP: &str = include_str!("analyze/next-step.toml");
const LONG_TERM: &str = include_str!("analyze/long-term.toml");
const SPEC_NAME: &str = "spec.toml";
/// Beyond these sizes the learned model and spreading take minutes.
const LARGE_CONTACTS: usize = 3_000_000;
const LARGE_LINKS: usize = 200_000;
const LARGE_PEOPLE: usize = 20_000;
/// The default horizon, a tenth of the steps, needs this many.
const STEPS_FOR_ROLLOUTS: usize = 10;

/// What [`Contacts::analyze`] did.
pub struct Analysis {
    /// The contacts, in the first binning that was studied.
    pub contacts: Contacts,
    /// The result tables.
    pub outcome: Outcome,
    /// What the report shows.
    pub publication: Publication,
    /// What was left out, and how to add it.
    pub left_out: String,
}

/// How much of the template suits the data.
#[derive(Clone, Copy)]
struct Extent {
    is_large: bool,
    has_rollouts: bool,
    /// Whether it covers more than a day, in steps that tell hours apart.
    has_days: bool,
    has_weeks: bool,
    has_groups: bool,
}

/// What goes before the template.
#[derive(Serialize)]
struct Header<'a> {
    format: u32,
    title: String,
    description: String,
    protocol: [&'static str; 2],
    datasets: [DatasetKeys<'a>; 1],
}

#[derive(Serialize)]
struct DatasetKeys<'a> {
    name: &'a str,
    path: Option<&'a PathBuf>,
    #[serde(flatten)]
    options: Option<&'a ReadOptions>,
    bin: Option<&'a Duration>,
    align_bins: bool,
    keep_empty: bool,
}

impl Extent {
    fn of(binnings: &[Arc<Data>]) -> Self {
        let networks = || binnings.iter().map(|data| &data.network);
        Self {
            is_large: networks().any(|network| {
                network.snapshots().contact_count() > LARGE_CONTACTS
                    || network.link_count() > LARGE_LINKS
                    || network.node_count() > LARGE_PEOPLE
            }),
            has_weeks: binnings.iter().all(|data| {
                Calendar::of(&Past::whole(&data.network, &data.zones)).knows_the_week()
            }),
            has_groups: binnings.iter().all(|data| !data.groups.is_empty()),
            has_rollouts: networks().all(|network| network.step_count() >= STEPS_FOR_ROLLOUTS),
            has_days: networks().all(|network| {
                network.clock().day().is_some_and(|day| {
                    2 * network.resolution() <= day
                        && network.times()[network.step_count() - 1] - network.times()[0] > day
                })
            }),
        }
    }

    fn left_out(self) -> String {
        let mut omitted = vec![
            r#"the Lasso (add "lasso" to `models`), recursive rollouts (add "recursive" to `strategies`) and most starts (set `starts = 1000`)"#,
        ];
        omitted.extend(self.is_large.then_some(r#"the multiscale model and spreading (add "multiscale" to `models`; set `spread = "si"`)"#));
        omitted.extend((!self.has_rollouts).then_some("all rollouts, which need ten steps"));
        format!(
            "Left out for cost: {}. Make the change in {SPEC_NAME} and pass that file to `linkcast run`.",
            omitted.join("; ")
        )
    }

    fn spec(self, Description { name, origin, binning, .. }: &Description) -> Result<SpecSource> {
        let (path, options) =
            if let Origin::File { path, options } = origin { Some((path, options)) } else { None }
                .unzip();
        let dataset = DatasetKeys {
            name,
            path,
            options,
            bin: binning.bin.as_ref(),
            align_bins: binning.aligned,
            keep_empty: binning.keep_empty,
        };
        let title = format!("Analysis of {name}");
        let mut text = toml::to_string(&Header {
            format: 1,
            title,
            description: self.left_out(),
            protocol: ["paper", "past-only"],
            datasets: [dataset],
        })?;
        let parts = [
            (BY_THE_CLOCK, self.has_days),
            (WEEK, self.has_days && self.has_weeks),
            (GROUPS, self.has_groups),
            (NEXT_STEP, true),
            (LONG_TERM, self.has_rollouts),
        ];
        for line in parts.into_iter().filter(|&(_, suits)| suits).flat_map(|(part, _)| part.lines())
        {
            if !(self.is_large && line.ends_with(" #costly")) {
                text.extend([line, "\n"]);
            }
        }
        Ok(SpecSource::text(SPEC_NAME, &text))
    }
}

impl Contacts {
    /// Studies the contacts, and writes tables, figures and the report to `out`, along with a spec
    /// that gives the same study.
    pub fn analyze(
        &self,
        overrides: &[Override],
        out: &Path,
        mut workspace: Workspace,
        cache: &Cache,
        watch: &dyn Watch,
    ) -> Result<Analysis> {
        workspace.resources.loaded.push(self.dataset.clone());
        let plan = |spec: &SpecSource| {
            Plan::new(std::slice::from_ref(spec), overrides, &workspace.resources)
        };
        // Overrides can change the binning, and with it what the data allows.
        let whole = Extent {
            is_large: false,
            has_rollouts: true,
            has_days: true,
            has_weeks: true,
            has_groups: !self.data.groups.is_empty(),
        }
        .spec(&self.dataset.description)?;
        let cases = plan(&whole)?.experiments.into_iter().flat_map(|experiment| experiment.cases);
        let binned = cases
            .map(|case| case.dataset.binned(&case.binning, Some(&workspace.locations), &Quiet));
        let binned: Vec<_> = binned.collect::<Result<_>>()?;
        let extent = Extent::of(&binned);
        let spec = extent.spec(&self.dataset.description)?;
        // Written into the spec, an override that has no effect would no longer be refused.
        plan(&spec)?;
        let text = spec.rewritten(overrides)?;

        let request = Request {
            specs: vec![SpecSource::text(SPEC_NAME, &text)],
            wants_all_tables: true,
            ..Request::default()
        };
        let run = Run::prepare(&request, &workspace, watch)?;
        if let Some(failure) = run.study.failures().first() {
            bail!("{failure}");
        }
        let results = run.finish(Some(cache), watch)?;
        let publication = results.publish(watch)?;
        publication.write(out, &[], vec![(SPEC_NAME.into(), text.into())])?;
        let contacts = Self { data: binned[0].clone(), ..self.clone() };
        Ok(Analysis {
            contacts,
            outcome: results.outcome,
            publication,
            left_out: extent.left_out(),
        })
    }
}
