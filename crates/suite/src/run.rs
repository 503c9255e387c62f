//! From specs to results.

use anyhow::Result;
use linkcast_engine::{Cache, Study, Watch};
use linkcast_figures::Look;
use linkcast_spec::{Override, Plan, SpecSource};

use crate::results::Outline;
use crate::{Results, Workspace};

/// What to run.
#[derive(Default)]
pub struct Request {
    /// The specs.
    pub specs: Vec<SpecSource>,
    /// Changes to them.
    pub overrides: Vec<Override>,
    /// The names, or their starts, of the only tables and figures to make. None means all.
    pub only: Vec<String>,
    /// The size of all figures.
    pub look: Look,
    /// A warning to stamp on every figure and page.
    pub notice: Option<String>,
    /// Whether to fill the result tables that nothing shows, too.
    pub wants_all_tables: bool,
}

/// Specs that are checked, with their data read and their tasks queued.
pub struct Run {
    /// The tasks.
    pub study: Study,
    outline: Outline,
    wants_all_tables: bool,
}

impl Run {
    /// Plans the specs and reads as much of their data as can be had.
    pub fn prepare(request: &Request, workspace: &Workspace, watch: &dyn Watch) -> Result<Self> {
        let mut plan = Plan::new(&request.specs, &request.overrides, &workspace.resources)?;
        plan.warnings.iter().for_each(|warning| watch.warn(warning));
        // Colours follow the whole plan, so that a figure made alone matches the others.
        let mut outline = Outline::of(&plan, &workspace.resources.catalog);
        if !request.only.is_empty() {
            plan.keep_only(&request.only)?;
        }
        outline.show(
            plan.sections,
            &request.look,
            !request.only.is_empty(),
            request.notice.clone(),
        )?;
        let study = Study::load(plan.experiments, Some(&workspace.locations), watch);
        Ok(Self { study, outline, wants_all_tables: request.wants_all_tables })
    }

    /// Runs the tasks. One that fails leaves the others to finish.
    pub fn finish(self, cache: Option<&Cache>, watch: &dyn Watch) -> Result<Results> {
        let Self { study, outline, wants_all_tables } = self;
        let outcome = study.run(cache, &|table| wants_all_tables || outline.uses(table), watch)?;
        outcome.notes.iter().for_each(|note| watch.warn(note));
        Ok(Results::new(outcome, outline))
    }
}
