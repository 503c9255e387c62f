//! The `linkcast` command line, as a library so that the Python package can offer it too.
//!
//! Results go to standard output; progress, notes and errors go to standard error.
//!
//! ```
//! assert_eq!(linkcast::run(["linkcast", "models"]), 0);
//! assert_eq!(linkcast::run(["linkcast", "inspect", "no such file"]), 1);
//! ```

mod arguments;
mod commands;
mod flags;
mod output;
mod print;
mod progress;

use std::ffi::OsString;
use std::io::ErrorKind;

use clap::Parser;
use linkcast_spec::LoadPython;

/// What a shell reports for a program that a closed pipe has stopped.
const CLOSED_PIPE: u8 = 141;

/// Runs a command line, the program's name first, and returns its exit code.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    run_with(arguments, None)
}

/// The same, with a way to load Python models.
pub fn run_with(
    arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>,
    python: Option<LoadPython>,
) -> u8 {
    let mut arguments = match arguments::Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments,
        Err(error) => {
            _ = error.print();
            return error.exit_code() as u8;
        }
    };
    arguments.general.python = python;
    match commands::run(arguments) {
        Ok(()) => 0,
        Err(error)
            if error
                .downcast_ref::<std::io::Error>()
                .is_some_and(|e| e.kind() == ErrorKind::BrokenPipe) =>
        {
            CLOSED_PIPE
        }
        Err(error) => {
            print::note(format_args!("error: {error:#}"));
            1
        }
    }
}
