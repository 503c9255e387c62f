//! The whole study of one file, as a spec that is sized to finish quickly.

use std::path::Path;

use anyhow::Result;
use linkcast_figures::Format;
use linkcast_io::{Catalog, Source, Table};
use serde_json::json;

use super::{Contacts, Options, with};
use crate::{Cache, Outcome, Override, Plan, SpecSource, Study, Watch};

const TEMPLATE: &str = include_str!("analyze.toml");
const SPEC_NAME: &str = "spec.toml";
/// Beyond these sizes the learned model and spreading take minutes.
const LARGE_CONTACTS: usize = 3_000_000;
const LARGE_LINKS: usize = 200_000;
/// The default horizon, a tenth of the steps, needs this many.
const STEPS_FOR_ROLLOUTS: usize = 10;

/// What [`Contacts::analyze`] did.
pub struct Analysis {
    /// The results.
    pub outcome: Outcome,
    /// The tables that the report shows, by heading.
    pub tables: Vec<(String, Table)>,
    /// What was left out, and how to add it.
    pub left_out: String,
}

fn toml_lines(keys: Options) -> Result<String> {
    let given = keys.into_iter().filter(|entry| !entry.1.is_null());
    given.map(|(key, value)| Ok(format!("{key} = {}\n", toml::Value::try_from(value)?))).collect()
}

impl Contacts {
    /// Studies the file and writes tables, figures, the report and the spec to `out`. `settings`
    /// apply to every experiment.
    pub fn analyze(
        &self,
        settings: Options,
        overrides: &[Override],
        out: &Path,
        cache: Option<&Cache>,
        watch: &dyn Watch,
    ) -> Result<Analysis> {
        let network = &self.data.network;
        let mut checked = settings.clone();
        checked.insert("models".into(), json!(["scd"]));
        self.plan("short-term", checked)?
            .jobs()
            .try_for_each(|job| job.works(network).map(drop))?;

        let is_large = network.snapshots().contact_count() > LARGE_CONTACTS
            || network.link_count() > LARGE_LINKS;
        let has_rollouts = network.step_count() >= STEPS_FOR_ROLLOUTS;
        let omissions = [
            (
                true,
                r#"the Lasso (add "lasso" to `models`), recursive rollouts (add "recursive" to `strategies`) and most starts (set `starts = 1000`)"#,
            ),
            (
                is_large,
                r#"the multiscale model and spreading (add "multiscale" to `models`; set `spread = "si"`)"#,
            ),
            (!has_rollouts, "all rollouts, which need ten steps"),
        ];
        let omitted: Vec<_> =
            omissions.iter().filter(|omission| omission.0).map(|omission| omission.1).collect();
        let left_out = format!(
            "Left out for cost: {}. Make the change in {SPEC_NAME} and pass that file to `linkcast run`.",
            omitted.join("; ")
        );

        let path = match &self.source {
            Source::Path(path) => std::path::absolute(path)?.to_string_lossy().into_owned(),
            Source::Bytes { .. } => "-".into(),
        };
        let (binning, head) =
            (&self.binning, with(Options::new(), json!({ "name": self.data.name, "path": path })));
        let dataset = with(
            with(head, json!(self.options)),
            json!({ "bin": binning.bin, "align_bins": binning.aligned, "keep_empty": binning.keep_empty }),
        );
        let header = with(
            Options::new(),
            json!({ "format": 1, "title": format!("Analysis of {}", self.data.name), "description": left_out }),
        );
        let protocols = with(Options::new(), json!({ "protocol": ["paper", "past-only"] }));
        let mut text = toml_lines(with(with(header, protocols.into()), settings.into()))?
            + "\n[[datasets]]\n"
            + &toml_lines(dataset)?;
        for line in
            TEMPLATE.split("\n#long-term").take(1 + usize::from(has_rollouts)).flat_map(str::lines)
        {
            match line.strip_suffix(" #costly") {
                Some(_) if is_large => {}
                kept => text.extend([kept.unwrap_or(line), "\n"]),
            }
        }

        let plan =
            Plan::new(&[SpecSource::text(SPEC_NAME, &text)], overrides, &Catalog::default())?;
        let outcome = Study::on(plan, &self.data).run(cache, watch)?;
        let tables =
            outcome.write(out, &[Format::Svg], vec![(SPEC_NAME.into(), text.into())], watch)?;
        Ok(Analysis { outcome, tables, left_out })
    }
}
