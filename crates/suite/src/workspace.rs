use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use linkcast_io::{Catalog, Downloader, Locations, OutputFolder, read_text};
use linkcast_spec::{BUILT_IN, Resources};

const CATALOG: &str = "experiments/datasets.toml";

/// Where specs, data and the cache are.
///
/// In a folder with `experiments/datasets.toml`, such as a checkout, all three live in that folder.
/// Elsewhere the specs are the built-in ones, and data and cache go to the platform's folders.
#[derive(Clone)]
pub struct Workspace {
    /// What the names in a spec can refer to.
    pub resources: Resources,
    /// Where the catalog's data sets are looked for.
    pub locations: Locations,
    /// The default folder of the cache.
    pub cache: PathBuf,
}

fn variable(name: &str) -> Option<std::ffi::OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

impl Workspace {
    /// The workspace of the working folder and the environment.
    pub fn find() -> Result<Self> {
        let is_local = Path::new(CATALOG).is_file();
        let built_in = || {
            BUILT_IN
                .get_file("datasets.toml")
                .and_then(|file| file.contents_utf8())
                .unwrap_or_default()
                .into()
        };
        let text = if is_local { read_text(Path::new(CATALOG))? } else { built_in() };
        let catalog: Catalog = toml::from_str(&text).context(CATALOG)?;
        let platform = directories::ProjectDirs::from("", "", "linkcast").filter(|_| !is_local);
        let (data, cache) = match &platform {
            Some(folders) => (folders.data_dir().into(), folders.cache_dir().into()),
            None => ("data".into(), ".cache".into()),
        };
        let extra = variable("LINKCAST_DATA").unwrap_or_default();
        let mirrors =
            platform.map(|_| "data".into()).into_iter().chain(catalog.mirrors.iter().cloned());
        let mirrors = mirrors
            .chain(std::env::split_paths(&extra).filter(|path| *path != PathBuf::new()))
            .collect();
        let downloader = variable("LINKCAST_OFFLINE").is_none().then(Downloader::default);
        let cache = variable("LINKCAST_CACHE").map_or(cache, PathBuf::from);
        let also_at = catalog.also_at.clone();
        let resources = Resources { catalog, ..Resources::default() };
        Ok(Self { resources, locations: Locations { data, mirrors, also_at, downloader }, cache })
    }

    /// Writes the built-in specs and catalog to `folder/experiments`, and returns how many files.
    pub fn init(folder: &Path) -> Result<usize> {
        let files = BUILT_IN.files().chain(BUILT_IN.dirs().flat_map(|folder| folder.files()));
        let files: Vec<_> = files
            .map(|file| (file.path().to_string_lossy().into(), file.contents().into()))
            .collect();
        OutputFolder(folder.join("experiments")).write(&files)?;
        Ok(files.len())
    }
}
