//! The commands that run specs.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use linkcast_io::Value;
use linkcast_suite::{Cache, Override, Plan, Study, TOLERANCE, Workspace};
use serde_json::json;

use crate::arguments::{Destination, Reproduce, Run, Task, Verify};
use crate::flags::General;
use crate::print;
use crate::progress::Progress;

/// The folder of committed results, which only a full run may change.
const RESULTS: &str = "results";
const QUICK: [&str; 3] = ["targets=50", "starts=20", "lasso.alpha=0.002"];
/// Shorter tables than this are printed after a run of one spec.
const PRINTED_ROWS: usize = 60;

fn is_in_results(folder: &Path) -> bool {
    let resolved = |path: &Path| {
        path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_default()
    };
    resolved(folder).starts_with(resolved(Path::new(RESULTS)))
}

/// Plans the specs and loads their data; fails if there is none at all.
fn study(
    specs: &[PathBuf],
    overrides: &[Override],
    notice: Option<&str>,
    workspace: &Workspace,
    progress: &Progress,
) -> Result<Study> {
    let mut plan = Plan::new(&Workspace::specs(specs)?, overrides, &workspace.catalog)?;
    plan.notice = notice.map(String::from);
    let study = Study::load(plan, &workspace.locations, progress);
    ensure!(
        study.has_data(),
        "{}\nWithout any data, `linkcast run experiments/demo.toml` (`just demo`) runs everything on a synthetic network.",
        missing(study.missing())
    );
    Ok(study)
}

fn missing(messages: &[String]) -> String {
    format!("some data could not be had:\n{}", messages.join("\n"))
}

pub fn reproduce(
    Reproduce { quick, destination, changes }: &Reproduce,
    general: &General,
) -> Result<()> {
    let presets =
        QUICK.iter().filter(|_| *quick).map(|text| text.parse().map_err(anyhow::Error::msg));
    let overrides = [presets.collect::<Result<_>>()?, changes.overrides(general)?].concat();
    let usual = if *quick {
        "out/quick"
    } else if overrides.is_empty() {
        RESULTS
    } else {
        "out/reproduce"
    };
    let out = destination.out.clone().unwrap_or(usual.into());
    ensure!(
        !quick || !is_in_results(&out),
        "--quick never writes to {RESULTS}/; choose another --out"
    );
    let notice = quick.then_some("Quick run on few targets.");
    execute(&["experiments/paper".into()], &overrides, notice, out, destination, general)
}

pub fn run(Run { specs, destination, changes }: &Run, general: &General) -> Result<()> {
    let name = specs[0].file_stem().filter(|_| specs.len() == 1).unwrap_or("run".as_ref());
    let out = destination.out.clone().unwrap_or_else(|| Path::new("out").join(name));
    execute(specs, &changes.overrides(general)?, None, out, destination, general)
}

fn execute(
    specs: &[PathBuf],
    overrides: &[Override],
    notice: Option<&str>,
    mut out: PathBuf,
    destination: &Destination,
    general: &General,
) -> Result<()> {
    let (workspace, progress) = (Workspace::find()?, Progress::new());
    let (study, cache) =
        (study(specs, overrides, notice, &workspace, &progress)?, general.cache(&workspace));
    if destination.dry_run {
        return list_tasks(&study, &cache, general.json);
    }
    if !study.missing().is_empty() {
        print::note(format_args!(
            "warning: going on without {} of the data sets; see the end for how to get them",
            study.missing().len()
        ));
    }
    let outcome = study.run(Some(&cache), &progress)?;
    progress.clear();
    if !outcome.is_complete() && is_in_results(&out) {
        out = "out/partial".into();
    }
    let tables = outcome.write(&out, &destination.formats, Vec::new(), &progress)?;
    if general.json {
        let (computed, cached) = (outcome.computed, outcome.cached);
        print::out(format_args!(
            "{:#}\n",
            json!({ "out": out, "computed": computed, "cached": cached, "missing": outcome.missing, "failures": outcome.failures })
        ))?;
    } else if tables.iter().map(|table| table.1.rows().len()).sum::<usize>() < PRINTED_ROWS {
        tables.iter().try_for_each(|(title, table)| {
            print::out(format_args!("{title}\n{}\n", print::readable(table, &[])?))
        })?;
    }
    print::note(format_args!(
        "{} tasks computed and {} cached, in {:.1} s; the report is {}",
        outcome.computed,
        outcome.cached,
        progress.elapsed().as_secs_f64(),
        out.join("report.html").display()
    ));
    let problems = [
        (!outcome.missing.is_empty()).then(|| missing(&outcome.missing)),
        (!outcome.failures.is_empty())
            .then(|| format!("some tasks failed:\n{}", outcome.failures.join("\n"))),
    ];
    ensure!(
        outcome.is_complete(),
        "the results are partial; {}",
        problems.into_iter().flatten().collect::<Vec<_>>().join("\n")
    );
    Ok(())
}

fn list_tasks(study: &Study, cache: &Cache, as_json: bool) -> Result<()> {
    let tasks = study.tasks(cache);
    print::table(&tasks, &[], as_json)?;
    let open =
        (0..tasks.rows().len()).filter(|&row| *tasks.get(row, "cached") == Value::Flag(false));
    let seconds: f64 = open.clone().filter_map(|row| tasks.get(row, "cost").number()).sum();
    let rough = indicatif::HumanDuration(std::time::Duration::from_secs_f64(seconds.abs()));
    print::note(format_args!(
        "{} tasks, {} to compute, very roughly {rough} on one core",
        tasks.rows().len(),
        open.count()
    ));
    ensure!(study.missing().is_empty(), missing(study.missing()));
    Ok(())
}

pub fn task(Task { specs, ids, changes }: &Task, general: &General) -> Result<()> {
    let (workspace, progress) = (Workspace::find()?, Progress::new());
    study(specs, &changes.overrides(general)?, None, &workspace, &progress)?.run_tasks(
        ids,
        &general.cache(&workspace),
        &progress,
    )
}

pub fn verify(Verify { specs, against, changes }: &Verify, general: &General) -> Result<()> {
    ensure!(
        against.join("tables").is_dir(),
        "{} holds no results to compare with; name a folder with --against",
        against.display()
    );
    let (workspace, progress) = (Workspace::find()?, Progress::new());
    let study = study(specs, &changes.overrides(general)?, None, &workspace, &progress)?;
    ensure!(study.missing().is_empty(), missing(study.missing()));
    let outcome = study.run(general.cache.clone().map(Cache).as_ref(), &progress)?;
    progress.clear();
    outcome.ensure_complete()?;
    let (tables, moved) = linkcast_suite::differences(&outcome, against)?;
    if general.json {
        print::out(format_args!(
            "{:#}\n",
            json!({ "tables": tables, "tolerance": TOLERANCE, "moved": moved })
        ))?;
    } else if moved.is_empty() {
        print::out(format_args!(
            "all {tables} tables agree with {} within {TOLERANCE}\n",
            against.display()
        ))?;
    } else {
        print::out(moved.join("\n") + "\n")?;
    }
    if !moved.is_empty() {
        bail!("the results differ from those in {} by more than {TOLERANCE}", against.display());
    }
    Ok(())
}
