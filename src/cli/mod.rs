//! The command line. Each command has a module with its arguments and a `run`.

mod bench;
mod check;
mod compare;
mod completions;
pub(crate) mod interrupt;
mod learn;
mod list;
mod merge;
mod new;
mod output;
mod pack;
mod perft;
mod play;
mod playtest;
mod print;
mod progress;
mod replay;
mod review;
mod schema;
#[cfg(feature = "serve")]
mod serve;
mod shared;
mod show;
mod study;
mod suggest;
mod test;
mod tune;
mod worth;

use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::diagnostic::Diagnostic;
use crate::diagnostic::limits::STACK_BYTES;
use shared::Failure;

/// The status of any Rust program that panics, which no refusal has.
const PANICKED: u8 = 101;

/// Play, vary and playtest tabletop games whose rules are data.
#[derive(Parser)]
#[command(name = "rulebox", version, arg_required_else_help = true, max_term_width = 100)]
#[command(after_help = "Examples:
  rulebox list
  rulebox serve dragon-crossing --bot red=medium
  rulebox play dragon-crossing --bot red=medium
  rulebox new my-game
  rulebox playtest dragon-crossing --bots greedy

`rulebox COMMAND --help` says more about each.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Play(play::Args),
    #[cfg(feature = "serve")]
    Serve(serve::Args),
    Replay(replay::Args),

    List(list::Args),
    New(new::Args),
    Show(show::Args),
    Check(check::Args),
    Test(test::Args),
    Pack(pack::Args),
    Print(print::Args),
    Schema(schema::Args),

    Playtest(playtest::Args),
    Compare(compare::Args),
    Worth(worth::Args),
    Tune(tune::Args),
    Merge(merge::Args),
    Review(review::Args),
    Suggest(suggest::Args),
    Learn(learn::Args),

    Perft(perft::Perft),
    Bench(bench::Bench),
    Completions(completions::Args),
}

impl Command {
    fn run(self) -> Result<(), Failure> {
        match self {
            Self::Play(args) => args.run(),
            #[cfg(feature = "serve")]
            Self::Serve(args) => args.run(),
            Self::Replay(args) => args.run(),

            Self::List(args) => args.run(),
            Self::New(args) => args.run(),
            Self::Show(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Test(args) => args.run(),
            Self::Pack(args) => args.run(),
            Self::Print(args) => args.run(),
            Self::Schema(args) => args.run(),

            Self::Playtest(args) => args.run(),
            Self::Compare(args) => args.run(),
            Self::Worth(args) => args.run(),
            Self::Tune(args) => args.run(),
            Self::Merge(args) => args.run(),
            Self::Review(args) => args.run(),
            Self::Suggest(args) => args.run(),
            Self::Learn(args) => args.run(),

            Self::Perft(args) => args.run(),
            Self::Bench(args) => args.run(),
            Self::Completions(args) => args.run(),
        }
    }
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    learn::settle_in();
    let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| command.run());
    let Ok(result) = worker.map_or_else(|error| Ok(Err(error.into())), |worker| worker.join()) else {
        let fault = Diagnostic::error("rulebox has stopped on a fault of its own")
            .help("please report the lines above, with the ruleset");
        _ = writeln!(anstream::stderr(), "{}", fault.styled());
        return ExitCode::from(PANICKED);
    };
    let message = match result {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Output(error)) if error.kind() == std::io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Err(Failure::Output(error)) => Diagnostic::error(format!("cannot write: {error}")).styled(),
        Err(Failure::Refused(error)) => error.styled(),
        Err(Failure::Reported) => return ExitCode::FAILURE,
    };
    let _ = writeln!(anstream::stderr(), "{message}");
    ExitCode::FAILURE
}
