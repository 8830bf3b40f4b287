//! The command line: one file for each command. Only this folder prints, draws progress or handles signals.

mod algorithms;
mod chessboard;
mod compare;
mod count;
mod init;
mod instance;
mod merge;
mod options;
mod output;
mod plugin;
mod python;
mod report;
mod run;
mod signals;
mod solutions;
mod solve;
mod submit;
mod verify;

use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use self::output::say;
use crate::external::meter;
use crate::plugins::python::first_traceback;
use crate::search::Registry;
use crate::support::error::Error;
use crate::support::simd;

/// Runs N-Queens experiments, and turns them into tables, figures and statistics.
#[derive(Parser)]
#[command(name = "nqbench", version, max_term_width = 110)]
#[command(after_help = "Example:\n  nqbench init beam\n  nqbench run experiments/beam.toml")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Report(report::Args),
    Compare(compare::Args),
    Verify(verify::Args),
    Solve(solve::Args),
    Instance(instance::Args),
    Count(count::Args),
    Solutions(solutions::Args),
    Algorithms(algorithms::Args),
    Init(init::Args),
    Submit(submit::Args),
    Merge(merge::Args),
    /// Print a script that completes nqbench's commands in a shell
    #[command(after_help = "Example:\n  nqbench completions bash > nqbench.bash")]
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

/// Why a command ends early.
enum Stop {
    Error(Error),
    /// With what to tell the user.
    Interrupted(String),
    ClosedPipe,
}

type Exit<T = ()> = Result<T, Stop>;

impl<E: Into<Error>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

/// The whole of the `nqbench` program.
pub fn main(registry: Result<&Registry, Error>) -> ExitCode {
    if let Some(status) = meter::serve() {
        return status;
    }
    let mut arguments = solve::with_long_flags(std::env::args_os().collect());
    let with_plug_ins = registry.cloned().and_then(|mut registry| {
        python::take_options(&mut arguments, &mut registry).map_err(Error::BadInput)?;
        Ok(registry)
    });
    let registry = match &with_plug_ins {
        Ok(registry) => registry,
        Err(error) => {
            say(format_args!("error: {error}"));
            return ExitCode::from(2);
        }
    };
    let report_panic = std::panic::take_hook();
    // A search's panic becomes an `error` row, and need not be printed once for every run.
    std::panic::set_hook(Box::new(move |panic| {
        if !crate::runner::is_searching() {
            report_panic(panic)
        }
    }));
    let matches = command_line(registry).get_matches_from(arguments);
    let exit = dispatch(&matches, registry);
    first_traceback().into_iter().for_each(say);
    let (message, status) = match exit {
        Ok(()) | Err(Stop::ClosedPipe) => return ExitCode::SUCCESS,
        Err(Stop::Interrupted(advice)) => (advice, signals::INTERRUPTED),
        Err(Stop::Error(Error::BadInput(problem))) => (format!("error: {problem}"), 2),
        Err(Stop::Error(error)) => (format!("error: {error}"), 1),
    };
    // A remedy must name the program that knows these algorithms.
    say(message.replace("`nqbench ", &format!("`{} ", registry.program)));
    ExitCode::from(status)
}

/// The commands, with a subcommand of `solve` for each algorithm.
fn command_line(registry: &Registry) -> clap::Command {
    Cli::command()
        .name(registry.program.to_string())
        .mut_subcommand("solve", |command| solve::add_algorithms(command, registry).before_help(python::HELP))
        .mut_subcommand("algorithms", |command| command.before_help(python::HELP))
}

fn dispatch(matches: &ArgMatches, registry: &Registry) -> Exit {
    let Cli { command } = Cli::from_arg_matches(matches).unwrap_or_else(|error| error.exit());
    simd::name().map_err(Error::BadInput)?;
    match command {
        Command::Run(args) => args.execute(registry),
        Command::Report(args) => args.execute(registry),
        Command::Compare(args) => args.execute(registry),
        Command::Verify(args) => args.execute(registry),
        Command::Solve(args) => {
            args.execute(matches.subcommand_matches("solve").expect("it was chosen"), registry)
        }
        Command::Instance(args) => args.execute(),
        Command::Count(args) => args.execute(),
        Command::Solutions(args) => args.execute(registry),
        Command::Algorithms(args) => args.execute(registry),
        Command::Init(args) => args.execute(&registry.program),
        Command::Submit(args) => args.execute(registry),
        Command::Merge(args) => args.execute(registry),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut command_line(registry), &*registry.program, &mut script);
            output::print(script)
        }
    }
}

/// A new option of `solve` could hide a plug-in's parameter, so it must give way to one.
#[test]
fn the_options_of_solve_are_reserved() {
    let command = Cli::command();
    for option in command.find_subcommand("solve").unwrap().get_arguments() {
        let mut flags = option.get_all_aliases().unwrap_or_default();
        flags.extend(option.get_long());
        assert!(flags.iter().all(|flag| crate::search::user_names::is_reserved(flag)), "{flags:?}");
    }
}
