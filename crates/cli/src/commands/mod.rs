mod about;
mod cache;
mod compare;
mod contacts;
mod predictions;
mod specs;

use anyhow::Result;
use clap::CommandFactory;
use linkcast_suite::Workspace;

use crate::arguments::{Arguments, Command, Figures};
use crate::print;

/// What a shell reports for a program that Ctrl-C has stopped.
const INTERRUPTED: i32 = 130;

pub fn run(Arguments { command, general }: Arguments) -> Result<()> {
    if let Some(threads) = general.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.get().min(1024)).build_global()?;
    }
    // This fails where a signal is already ignored or handled, as under nohup, and then that stays so.
    if matches!(
        command,
        Command::Analyze(_)
            | Command::Forecast(_)
            | Command::Score(_)
            | Command::Reproduce(_)
            | Command::Run(_)
            | Command::Task(_)
            | Command::Figures(_)
    ) {
        _ = ctrlc::try_set_handler(|| linkcast_io::abandon_writes(INTERRUPTED));
    }
    match command {
        Command::Inspect(input) => contacts::inspect(&input, &general),
        Command::Analyze(arguments) => contacts::analyze(&arguments, &general),
        Command::Forecast(arguments) => predictions::forecast(arguments, &general),
        Command::Memory(arguments) => contacts::memory(&arguments, &general),
        Command::Evaluate(arguments) => contacts::evaluate(&arguments, &general),
        Command::Rollout(arguments) => contacts::rollout(&arguments, &general),
        Command::Score(arguments) => predictions::score(&arguments, &general),
        Command::Reproduce(arguments) => specs::reproduce(&arguments, &general),
        Command::Run(arguments) => specs::run(&arguments, &general),
        Command::Verify(arguments) => specs::verify(&arguments, &general),
        Command::Compare { a, b, top } => compare::print(&a, &b, top, general.json),
        Command::Task(arguments) => specs::task(&arguments, &general),
        Command::Cache(flags) => cache::show(&flags, &general),
        Command::Models => about::models(general.json),
        Command::Schema => print::out(linkcast_spec::schema()),
        Command::Figures(Figures { out, drawing }) => {
            let files =
                linkcast_suite::redraw(&out, &drawing.formats, &drawing.only, &drawing.look())?;
            print::note(format_args!("drew {files} files in {}", out.display()));
            Ok(())
        }
        Command::Init { folder } => {
            let files = Workspace::init(&folder)?;
            print::note(format_args!(
                "wrote {files} files to {}",
                folder.join("experiments").display()
            ));
            Ok(())
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "linkcast", &mut script);
            print::out(String::from_utf8_lossy(&script))
        }
    }
}
