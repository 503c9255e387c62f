use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use include_dir::{Dir, File, include_dir};
use linkcast_io::{Catalog, Downloader, Locations, OutputFolder, read_text};

use crate::SpecSource;

pub(crate) static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../experiments");
const CATALOG: &str = "experiments/datasets.toml";

/// Where specs, data and the cache are.
///
/// In a folder with `experiments/datasets.toml`, such as a checkout, all three live in that folder.
/// Elsewhere the specs are the built-in ones, and data and cache go to the platform's folders.
pub struct Workspace {
    /// The catalog of public data sets.
    pub catalog: Catalog,
    /// Where its data sets are looked for.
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
                .and_then(File::contents_utf8)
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
        Ok(Self { catalog, locations: Locations { data, mirrors, downloader }, cache })
    }

    /// The specs at these paths; a folder stands for those in it, in order of name. Where nothing
    /// is there, a path is looked up among the built-in `experiments`.
    pub fn specs(paths: &[PathBuf]) -> Result<Vec<SpecSource>> {
        Ok(paths.iter().map(|path| Self::specs_at(path)).collect::<Result<Vec<_>>>()?.concat())
    }

    fn specs_at(path: &Path) -> Result<Vec<SpecSource>> {
        let built_in =
            path.strip_prefix("experiments").ok().and_then(|inner| BUILT_IN.get_dir(inner));
        let mut paths: Vec<PathBuf> = match built_in {
            _ if path.is_dir() => {
                std::fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?
            }
            Some(folder) => {
                folder.files().map(|file| Path::new("experiments").join(file.path())).collect()
            }
            None => return Ok(vec![SpecSource::at(path.into())]),
        };
        let is_hidden = |path: &Path| {
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        };
        paths.retain(|path| {
            path.extension().is_some_and(|extension| extension == "toml") && !is_hidden(path)
        });
        paths.sort();
        ensure!(!paths.is_empty(), "{} holds no .toml spec", path.display());
        Ok(paths.into_iter().map(SpecSource::at).collect())
    }

    /// Writes the built-in specs and catalog to `folder/experiments`, and returns how many files.
    pub fn init(folder: &Path) -> Result<usize> {
        let files = BUILT_IN.files().chain(BUILT_IN.dirs().flat_map(Dir::files));
        let files: Vec<_> = files
            .map(|file| (file.path().to_string_lossy().into(), file.contents().into()))
            .collect();
        OutputFolder(folder.join("experiments")).write(&files)?;
        Ok(files.len())
    }
}
