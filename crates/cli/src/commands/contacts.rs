//! The commands that measure one contact file.

use std::path::Path;

use anyhow::Result;
use indexmap::IndexMap;
use linkcast_engine::kinds::{Breakdown, LONG_TERM, MEMORY, SHORT_TERM};
use linkcast_engine::{Contender, Settings};
use linkcast_io::RowCounts;
use linkcast_spec::{Draft, Override};

use linkcast_suite::contacts::{Analysis, Contacts, Gap, Inspection, Measured, StepSizes};
use linkcast_tables::frame::Records;
use serde::Serialize;

use crate::arguments::{Analyze, Evaluate, Memory, Rollout};
use crate::flags::{General, Input};
use crate::print;
use crate::progress::Progress;

fn advice(bin: &str) -> String {
    format!("the times are probably too fine to be steps; try --bin {bin}")
}

pub fn advise_bin(contacts: &Contacts) {
    if let Some(bin) = contacts.suggested_bin() {
        print::note(format_args!("note: {}", advice(&bin)));
    }
}

pub fn inspect(input: &Input, general: &General) -> Result<()> {
    let report = input.load()?.inspect()?;
    if general.json {
        return print::json(&report);
    }
    let Inspection {
        nodes,
        links,
        steps,
        contacts,
        columns,
        delimiter,
        first,
        last,
        resolution_text,
        ..
    } = report;
    let (RowCounts { read, kept, merged, loops, filtered }, StepSizes { mean, median, max }) =
        (report.rows, report.contacts_per_step);
    let gaps =
        report.longest_gaps.iter().map(|Gap { text, after, .. }| format!("{text} after {after}"));
    let lines = [
        (
            "layout",
            if delimiter.is_empty() {
                columns
            } else {
                format!("{columns}, separated by {delimiter}")
            },
        ),
        (
            "rows",
            format!(
                "{read} read = {kept} kept + {merged} merged + {loops} loops + {filtered} filtered"
            ),
        ),
        ("nodes (N)", nodes.to_string()),
        ("links (M)", links.to_string()),
        ("steps (T)", format!("{steps}, from {first} to {last}")),
        ("contacts", contacts.to_string()),
        ("per step", format!("mean {mean:.2}, median {median}, most {max}")),
        ("resolution", resolution_text),
        ("longest gaps", gaps.reduce(|all, gap| format!("{all}; {gap}")).unwrap_or("none".into())),
    ];
    let lines =
        lines.into_iter().chain(report.suggested_bin.map(|bin| ("suggestion", advice(&bin))));
    print::out(print::aligned(
        &lines.map(|(name, value)| vec![name.into(), value]).collect::<Vec<_>>(),
    ))
}

/// Runs one experiment and prints its table. If some models fail, the others are still printed.
fn measure(input: &Input, draft: &Draft, by: Option<Breakdown>, general: &General) -> Result<()> {
    let contacts = input.load()?;
    advise_bin(&contacts);
    let Measured { table, shown, outcome } = contacts.measure(draft, by, &Progress::new())?;
    if table.height() > 0 {
        print::table(&table, &shown, general.json)?;
    }
    outcome.ensure_complete()
}

pub fn memory(
    &Memory { max_lag, all_lags, shuffled, ref input }: &Memory,
    general: &General,
) -> Result<()> {
    let settings = Settings {
        max_lag: Some(max_lag),
        all_lags: Some(all_lags),
        shuffled: Some(shuffled),
        ..general.settings(&[])
    };
    measure(input, &Draft::new(&MEMORY, Vec::new(), settings), None, general)
}

pub fn evaluate(
    Evaluate { models, by, input, protocol, targets }: &Evaluate,
    general: &General,
) -> Result<()> {
    let contenders = models.iter().map(|model| general.contender(model)).collect::<Result<_>>()?;
    measure(
        input,
        &Draft::new(
            &SHORT_TERM,
            contenders,
            general.settings(&[protocol.settings(), targets.settings()]),
        ),
        *by,
        general,
    )
}

pub fn rollout(
    Rollout { models, strategies, input, protocol, rollouts }: &Rollout,
    general: &General,
) -> Result<()> {
    let contender = |model: &String| {
        Ok(Contender { strategies: strategies.clone(), ..general.contender(model)? })
    };
    let contenders = models.iter().map(contender).collect::<Result<_>>()?;
    measure(
        input,
        &Draft::new(
            &LONG_TERM,
            contenders,
            general.settings(&[protocol.settings(), rollouts.settings()]),
        ),
        None,
        general,
    )
}

#[derive(Serialize)]
struct PrintedAnalysis<'a> {
    out: &'a Path,
    data: Inspection,
    tables: IndexMap<&'a str, Records<'a>>,
    left_out: &'a str,
}

pub fn analyze(
    Analyze { groups, out, overrides, input, protocol, targets }: &Analyze,
    general: &General,
) -> Result<()> {
    let (contacts, workspace, progress) =
        (input.load_with_groups(groups.as_deref())?, general.workspace()?, Progress::new());
    let flags = Override::of(&general.settings(&[protocol.settings(), targets.settings()]));
    let (overrides, cache) = ([&flags[..], overrides].concat(), general.cache(&workspace));
    let Analysis { contacts, outcome, publication, left_out } =
        contacts.analyze(&overrides, out, workspace, &cache, &progress)?;
    progress.clear();
    advise_bin(&contacts);
    if general.json {
        let tables = ["short", "long"]
            .into_iter()
            .filter_map(|name| Some((name, Records(&outcome.tables.get(name)?.frame))));
        print::json(&PrintedAnalysis {
            out,
            data: contacts.inspect()?,
            tables: tables.collect(),
            left_out: &left_out,
        })?;
    } else {
        print::titled(publication.shown_tables())?;
    }
    print::note(format_args!("{left_out}\nThe report is {}", out.join("report.html").display()));
    outcome.ensure_complete()
}
