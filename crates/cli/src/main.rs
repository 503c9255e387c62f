//! The `linkcast` command.

fn main() -> std::process::ExitCode {
    linkcast::run(std::env::args_os()).into()
}
