//! The commands that run specs.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use linkcast_engine::{Cache, ListedTask, Outcome, Study};
use linkcast_figures::Look;
use linkcast_spec::{Override, SpecSource};
use linkcast_suite::{Request, Run, TOLERANCE, Workspace};
use linkcast_tables::{Cell, frame};
use serde::Serialize;

use crate::arguments::{self, Reproduce, Task, Verify};
use crate::flags::{Drawing, General};
use crate::print;
use crate::progress::Progress;

/// The folder of committed results, which only a full run may change.
const RESULTS: &str = "results";
const QUICK: [&str; 3] = ["targets=50", "starts=20", "lasso.alpha=0.002"];
/// Shorter tables than this are printed after a run of one spec.
const PRINTED_ROWS: usize = 60;
const WITHOUT_DATA: &str = "Two things need no data. In a checkout, `just figures` (`linkcast figures`) redraws the whole paper \
    from the committed tables.\n`just demo` (`linkcast run experiments/demo.toml`) runs everything on a synthetic network.";

fn is_in_results(folder: &Path) -> bool {
    let resolved = |path: &Path| {
        path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_default()
    };
    resolved(folder).starts_with(resolved(Path::new(RESULTS)))
}

fn request(specs: &[PathBuf], overrides: Vec<Override>) -> Result<Request> {
    Ok(Request { specs: SpecSource::all_at(specs)?, overrides, ..Request::default() })
}

/// Plans the specs and loads their data; fails if there is none at all.
fn prepare(request: &Request, workspace: &Workspace, progress: &Progress) -> Result<Run> {
    let run = Run::prepare(request, workspace, progress)?;
    ensure!(
        run.study.has_data() || run.study.missing().is_empty(),
        "{}\n{WITHOUT_DATA}",
        problems(&run.study.missing(), &[])
    );
    Ok(run)
}

/// Empty if there are none.
fn problems(missing: &[String], failures: &[String]) -> String {
    let lists = [("some data could not be had", missing), ("some tasks failed", failures)];
    let listed = lists.iter().filter(|(_, messages)| !messages.is_empty());
    listed
        .map(|(heading, messages)| format!("{heading}:\n{}", messages.join("\n")))
        .collect::<Vec<_>>()
        .join("\n")
}

pub fn reproduce(
    Reproduce { quick, destination, changes, drawing }: &Reproduce,
    general: &General,
) -> Result<()> {
    let presets = QUICK.iter().filter(|_| *quick).map(|text| text.parse().map(Override::preset));
    let overrides = [presets.collect::<Result<_>>()?, changes.overrides(general)].concat();
    let usual = match () {
        () if *quick => "out/quick",
        () if overrides.is_empty() && drawing.look() == Look::default() => RESULTS,
        () => "out/reproduce",
    };
    let out = destination.out.clone().unwrap_or(usual.into());
    ensure!(
        !quick || !is_in_results(&out),
        "--quick never writes to {RESULTS}/; choose another --out"
    );
    let notice = quick.then(|| "Quick run on few targets.".into());
    execute(
        Request { notice, ..request(&["experiments/paper".into()], overrides)? },
        out,
        destination.dry_run,
        drawing,
        general,
    )
}

pub fn run(
    arguments::Run { specs, destination, changes, drawing }: &arguments::Run,
    general: &General,
) -> Result<()> {
    let name = specs[0].file_stem().filter(|_| specs.len() == 1).unwrap_or("run".as_ref());
    let out = destination.out.clone().unwrap_or_else(|| Path::new("out").join(name));
    execute(request(specs, changes.overrides(general))?, out, destination.dry_run, drawing, general)
}

#[derive(Serialize)]
struct PrintedRun<'a> {
    out: &'a Path,
    computed: usize,
    cached: usize,
    missing: &'a [String],
    failures: &'a [String],
    notes: &'a [String],
}

fn execute(
    request: Request,
    mut out: PathBuf,
    is_dry: bool,
    drawing: &Drawing,
    general: &General,
) -> Result<()> {
    let (workspace, progress) = (general.workspace()?, Progress::new());
    let request = Request { only: drawing.only.clone(), look: drawing.look(), ..request };
    let (run, cache) = (prepare(&request, &workspace, &progress)?, general.cache(&workspace));
    if is_dry {
        return list_tasks(&run.study, &cache, general.json);
    }
    if let count @ 1.. = run.study.missing().len() {
        print::note(format_args!(
            "warning: going on without {count} of the data sets; see the end for how to get them"
        ));
    }
    let results = run.finish(Some(&cache), &progress)?;
    progress.clear();
    let Outcome { computed, cached, ref missing, ref failures, ref notes, .. } = results.outcome;
    if !results.outcome.is_complete() && is_in_results(&out) {
        out = "out/partial".into();
    }
    let publication = results.publish(&progress)?;
    publication.write(&out, &drawing.formats, Vec::new())?;
    if general.json {
        print::json(&PrintedRun { out: &out, computed, cached, missing, failures, notes })?;
    } else if publication.shown_tables().map(|(_, table)| table.height()).sum::<usize>()
        < PRINTED_ROWS
    {
        print::titled(publication.shown_tables())?;
    }
    let (seconds, report) = (progress.elapsed().as_secs_f64(), out.join("report.html"));
    print::note(format_args!(
        "{computed} tasks computed and {cached} cached, in {seconds:.1} s; the report is {}",
        report.display()
    ));
    ensure!(
        results.outcome.is_complete(),
        "the results are partial; {}",
        problems(missing, failures)
    );
    Ok(())
}

fn list_tasks(study: &Study, cache: &Cache, as_json: bool) -> Result<()> {
    let tasks = study.tasks(cache);
    let row = |ListedTask { id, stage, is_cached, seconds, description }: &ListedTask| {
        vec![
            id.as_str().into(),
            (*stage as usize).into(),
            (*is_cached).into(),
            Cell::from(*seconds).rounded(2),
            description.as_str().into(),
        ]
    };
    print::table(
        &frame::from_table(&["id", "stage", "cached", "cost", "task"], tasks.iter().map(row))?,
        &[],
        as_json,
    )?;
    let open: Vec<f64> =
        tasks.iter().filter(|task| !task.is_cached).map(|task| task.seconds).collect();
    let rough = indicatif::HumanDuration(std::time::Duration::from_secs_f64(
        open.iter().sum::<f64>().abs(),
    ));
    print::note(format_args!(
        "{} tasks, {} to compute, very roughly {rough} on one core",
        tasks.len(),
        open.len()
    ));
    let problems = problems(&study.missing(), &study.failures());
    ensure!(problems.is_empty(), "a run would be partial; {problems}");
    Ok(())
}

pub fn task(Task { specs, ids, changes }: &Task, general: &General) -> Result<()> {
    let (workspace, progress) = (general.workspace()?, Progress::new());
    let run = prepare(&request(specs, changes.overrides(general))?, &workspace, &progress)?;
    run.study.run_tasks(ids, &general.cache(&workspace), &progress)
}

#[derive(Serialize)]
struct PrintedVerdict<'a> {
    tables: usize,
    tolerance: f64,
    moved: &'a [String],
}

pub fn verify(Verify { specs, against, changes }: &Verify, general: &General) -> Result<()> {
    let folder = against.display();
    ensure!(
        against.join("tables").is_dir(),
        "{folder} holds no results to compare with; name a folder with --against"
    );
    let (workspace, progress) = (general.workspace()?, Progress::new());
    let run = prepare(&request(specs, changes.overrides(general))?, &workspace, &progress)?;
    ensure!(run.study.missing().is_empty(), problems(&run.study.missing(), &[]));
    let results = run.finish(general.cache.clone().map(Cache).as_ref(), &progress)?;
    progress.clear();
    results.outcome.ensure_complete()?;
    let publication = results.publish(&progress)?;
    let (tables, moved) = (publication.tables.len(), publication.differences_from(against));
    if general.json {
        print::json(&PrintedVerdict { tables, tolerance: TOLERANCE, moved: &moved })?;
    } else if moved.is_empty() {
        print::out(format_args!("all {tables} tables agree with {folder} within {TOLERANCE}\n"))?;
    } else {
        print::out(moved.join("\n") + "\n")?;
    }
    ensure!(moved.is_empty(), "the results differ from those in {folder} by more than {TOLERANCE}");
    Ok(())
}
