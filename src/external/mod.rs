//! Other people's solvers, run as programs.

mod answer;
mod channel;
mod child;
mod command;
mod fingerprint;
mod instance;
#[cfg(unix)]
pub mod meter;
/// Other systems have no meter.
#[cfg(not(unix))]
pub mod meter {
    pub fn serve() -> Option<std::process::ExitCode> {
        None
    }

    pub fn take_report(_stderr: &mut Vec<u8>) -> Option<super::usage::Usage> {
        None
    }
}
mod named_files;
pub mod options;
mod persistent;
mod process;
mod program;
pub mod usage;
mod watch;

use std::path::{Path, PathBuf};

pub use self::answer::from_zero;
use self::answer::{Form, Judge};
pub use self::channel::{Channel, Trouble};
pub use self::command::{
    ALWAYS_FILLED, COMMAND, arguments, gets_seed, join, placeholders, solver_name, uses_repetition,
};
pub use self::fingerprint::{FINGERPRINT, Fingerprints, set_options_apart, solver_id};
use self::options::Options;
use self::process::{Launch, Output};
use self::program::find_program;
pub use self::program::which_in;
use self::usage::Usage;
pub use self::watch::Sources;
use crate::search::instances::{INSTANCE, INSTANCE_HASH};
use crate::search::{
    Algorithm, Choice, Conclusion, Ending, Executor, Fault, Goal, Halt, Measure, Run, Search, Setting,
    Status, user_names,
};
use crate::support::names::{joined, one_line, shortened};
use crate::support::stopwatch::Clock;

const STDERR_SHOWN: usize = 400;

pub static EXTERNAL: Algorithm = Algorithm {
    name: "external",
    about: "Your own solver, as a program",
    method: "nqbench starts `command` once for each run, and checks the board that it prints. You may add \
             keys of your own, and the command can use their values as `{key}`. The solver may report its \
             own nodes and steps.",
    max_n: 10_000_000,
    parameters: &[COMMAND],
    takes_any_key: true,
    executor: &Process,
    goal: |setting| {
        let counts = options::text(setting, options::ANSWER)
            .is_some_and(|form| Form::parse("", &form) == Ok(Form::Count));
        if counts { Goal::All } else { Goal::First }
    },
    shows_frames: false,
    caution: instance::caution,
    check: |setting| command::check(setting).and_then(|()| instance::check(setting)),
    build: &|setting| {
        Box::new(External {
            setting: setting.clone(),
            options: Options::of(setting).expect("the setting was checked"),
            folder: PathBuf::from("."),
            readings: Vec::new(),
            recorded: usage::recorded_by(setting).into_iter().map(|(_, measure)| measure).collect(),
        })
    },
    ..Algorithm::BASE
};

/// Starts a program for each run.
struct Process;

impl Executor for Process {
    fn clock(&self) -> Clock {
        Clock::Wall
    }

    fn keeps_the_counts(&self) -> bool {
        false
    }

    fn command(&self, setting: &Setting) -> Option<Vec<String>> {
        Some(arguments(setting, None))
    }

    /// A key that the solver has as a placeholder is the user's own. Only a file that we have read has a hash.
    fn adopts(&self, setting: &Setting, key: &str) -> bool {
        let witness = if key == INSTANCE.name { INSTANCE_HASH.name } else { key };
        setting.get(witness).is_some() && !command::is_named(setting, witness)
    }

    fn check_ready(&self, settings: &[&Setting], folder: &Path) -> Result<(), String> {
        let mut programs = foldhash::HashSet::default();
        for setting in settings {
            let program = arguments(setting, None).remove(0);
            if programs.insert(program.clone()) {
                find_program(&program, folder)?;
            }
            if !usage::recorded_by(setting).is_empty() {
                usage::find_meter()?;
            }
            fingerprint::check_dependencies(setting, folder)?;
        }
        Ok(())
    }
}

struct External {
    setting: Setting,
    options: Options,
    folder: PathBuf,
    /// What was read from the last run's output.
    readings: Vec<String>,
    recorded: Vec<Measure>,
}

impl External {
    /// An error is the cause of an `error` row.
    fn judge(&mut self, output: &Output, run: &mut Run) -> Result<Conclusion, String> {
        let mut judge = Judge {
            stdout: &output.stdout,
            stderr: &output.stderr,
            options: &self.options,
            readings: Vec::new(),
        };
        run.reported_duration = Some(output.duration);
        let conclusion = match output.status {
            None => {
                judge.best_so_far(run);
                // The solver's own clock may have stopped at its last board.
                run.reported_duration = Some(output.duration);
                Ok(Halt::Timeout.conclusion(false).expect("a timeout is a result"))
            }
            Some(status) if status.code().is_some_and(|code| self.options.ok_exit.contains(&code)) => {
                judge.answer(self.setting.max_nodes(), run)
            }
            Some(status) if matches!(status.code(), Some(10 | 20)) => {
                Err(format!("the solver ended with {status}; for a SAT solver, add ok_exit = [0, 10, 20]"))
            }
            Some(status) => Err(match status.code() {
                // A program that crashes says why.
                Some(code) if output.stderr.last_line().is_empty() => {
                    format!("the solver ended with {status}; if that is no error, add ok_exit = [0, {code}]")
                }
                _ => format!("the solver ended with {status}"),
            }),
        };
        judge.quote_end();
        self.readings = judge.readings;
        if let Some(usage) = &output.usage {
            self.record(usage, run);
        }
        conclusion
    }

    fn record(&self, usage: &Usage, run: &mut Run) {
        let numbers = &mut run.outcome.numbers;
        for &measure in &self.recorded {
            // The solver's own figure gives way, as it does for any other column.
            for (name, _) in numbers.iter_mut().filter(|(name, _)| name == measure.name) {
                *name = user_names::reported(name);
            }
            numbers.push((measure.name.to_owned(), usage.get(measure)));
        }
    }
}

fn end_of_stderr(text: &str) -> Option<String> {
    // Node and Java print their stack after the cause.
    let is_frame = |line: &str| line.starts_with([' ', '\t']) && line.trim_start().starts_with("at ");
    let rest = joined(text.lines().filter(|line| !is_frame(line)), "\n");
    let end = one_line(&rest[rest.ceil_char_boundary(rest.len().saturating_sub(STDERR_SHOWN))..]);
    let cause = python_exception(text).unwrap_or(end);
    (!cause.trim().is_empty()).then(|| format!("stderr: {}", cause.trim()))
}

/// The exception that ends a traceback, and the place where it was raised.
fn python_exception(text: &str) -> Option<String> {
    let (_, last_frame) = text.rsplit_once("\n  File ")?;
    let mut lines = last_frame.lines();
    let place = lines.next()?;
    let exception = joined(lines.skip_while(|line| line.starts_with(' ')), " ");
    Some(format!("{} (in {})", shortened(&exception, STDERR_SHOWN), shortened(place, STDERR_SHOWN)))
}

impl Search for External {
    fn search(&mut self, run: &mut Run) -> Ending {
        self.readings.clear();
        let files = run.off_the_clock(|run| instance::write_files(&self.setting, run));
        let files = files.unwrap_or_else(|error| {
            Fault(format!("cannot write the instance to a temporary file: {error}")).raise()
        });
        let filled = |text: &String| command::filled(text, &self.setting, Some(run), &files);
        let arguments: Vec<String> = command::template(&self.setting).iter().map(filled).collect();
        let stdin = self.options.stdin.as_ref().map(filled);
        let launch = Launch {
            arguments: &arguments,
            stdin,
            folder: &self.folder,
            is_metered: !self.recorded.is_empty(),
        };
        let output = if self.options.is_persistent {
            persistent::execute(&self.setting, &self.folder, run)
        } else {
            process::execute(launch, run)
        };
        let note = match output {
            Err(Trouble::Halted(halt)) => return Err(halt),
            Err(Trouble::Fault(cause)) => cause,
            Ok(output) => match self.judge(&output, run) {
                Ok(conclusion) => return Ok(conclusion),
                Err(cause) => {
                    let hint = program::hint(&arguments, &self.folder);
                    let stderr = end_of_stderr(&output.stderr.text);
                    joined([cause].into_iter().chain(hint).chain(stderr), "; ")
                }
            },
        };
        run.outcome.note = note;
        Ok(Conclusion { status: Status::Error, reason: "The solver gave no answer that could be used." })
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        vec![("read", self.readings.join("\n"))]
    }

    fn work_in(&mut self, folder: &Path) {
        self.folder = folder.to_owned();
    }
}
