//! `linkcast cache`.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use indicatif::DecimalBytes;
use linkcast_engine::Usage;
use serde::Serialize;

use crate::arguments::CacheFlags;
use crate::flags::General;
use crate::print;

#[derive(Serialize)]
struct Printed<'a> {
    path: &'a Path,
    #[serde(flatten)]
    usage: Usage,
    removed: Option<Usage>,
}

pub fn show(CacheFlags { prune, clear }: &CacheFlags, general: &General) -> Result<()> {
    let cache = general.cache(&general.workspace()?);
    let age = prune
        .as_ref()
        .map(|age| Duration::try_from_secs_f64(age.seconds()))
        .transpose()?
        .or(clear.then_some(Duration::ZERO));
    let removed = age.map(|age| cache.prune(age)).transpose()?;
    let (path, usage) = (std::path::absolute(&cache.0)?, cache.usage());
    if general.json {
        return print::json(&Printed { path: &path, usage, removed });
    }
    let spelled = |Usage { entries, bytes }| format!("{entries} results, {}", DecimalBytes(bytes));
    let removed =
        removed.map(|removed| format!("removed {}\n", spelled(removed))).unwrap_or_default();
    print::out(format_args!("{removed}{} holds {}\n", path.display(), spelled(usage)))
}
