//! Writing one file so that it is never seen half done.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::{Error, Result};

/// The temporary files that are being written.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// How much a file matters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Durability {
    /// It is flushed to the disk, which brings out errors that only closing it would meet.
    Kept,
    /// Its reader checks it, and can do without it.
    Disposable,
}

/// Removes the files that are half written, and ends the program before another is begun.
pub fn abandon_writes(exit_code: i32) -> ! {
    let paths = unfinished();
    paths.iter().for_each(|path| _ = std::fs::remove_file(path));
    std::process::exit(exit_code)
}

/// Writes a file so that a crash leaves either the old content or the new. A link to it stays a
/// link, and its permissions stay as they are.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    write_with(Durability::Kept, path, write)
}

/// The same, for a file that may matter less.
pub fn write_with(
    durability: Durability,
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let attempt = || {
        // A link may lead to a file that is yet to be made.
        let dangling = || path.read_link().map(|target| path.with_file_name("").join(target));
        let path = &path.canonicalize().or_else(|_| dangling()).unwrap_or_else(|_| path.into());
        let folder = path.parent().filter(|p| !p.as_os_str().is_empty()).unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        // `File::create_new` gives the usual permissions, where a temporary file is private.
        let mut file =
            tempfile::Builder::new().prefix(".linkcast-tmp").make_in(folder, |temporary| {
                let mut paths = unfinished();
                std::fs::File::create_new(temporary).inspect(|_| paths.push(temporary.into()))
            })?;
        let temporary = file.path().to_owned();
        let finish = || {
            if let Ok(earlier) = path.metadata() {
                file.as_file().set_permissions(earlier.permissions())?;
            }
            write(&mut file)?;
            if durability == Durability::Kept {
                file.as_file().sync_data()?;
            }
            file.persist(path).map(drop).map_err(io::Error::from)
        };
        let outcome = finish();
        unfinished().retain(|other| *other != temporary);
        outcome
    };
    attempt().map_err(|error: io::Error| {
        Error::at(format_args!("cannot write {}", path.display()), error)
    })
}
