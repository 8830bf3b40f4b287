//! Other people's solvers, run as programs.

mod answer;
mod command;
mod process;

use std::path::{Path, PathBuf};

pub use self::command::{COMMAND, FINGERPRINT, Fingerprints, arguments, find_program, join, placeholders};
use crate::search::{Algorithm, Conclusion, Ending, Run, Search, Setting, Status};

pub static EXTERNAL: Algorithm = Algorithm {
    name: "external",
    about: "Your own solver, as a program",
    method: "Runs `command` once for each run, and checks the board that it prints. Any other key is a \
             parameter that the command uses as `{key}`. The solver reports its own nodes and steps, if it \
             has any.",
    max_n: 10_000_000,
    parameters: &[COMMAND],
    takes_any_key: true,
    runs_program: true,
    keeps_trace: false,
    shows_frames: false,
    check: command::check,
    build: |setting| Box::new(External { setting: setting.clone(), folder: PathBuf::from(".") }),
    ..Algorithm::BASE
};

struct External {
    setting: Setting,
    folder: PathBuf,
}

impl Search for External {
    fn search(&mut self, run: &mut Run) -> Ending {
        let arguments = arguments(&self.setting, Some(run.seed));
        let (cause, stderr) = match process::execute(&arguments, &self.folder, run)? {
            Err(cause) => (cause, String::new()),
            Ok(output) if !output.status.success() => {
                (format!("the solver ended with {}", output.status), output.stderr)
            }
            Ok(output) => {
                run.reported_duration = Some(output.duration);
                match answer::judge(output.last_line.as_deref(), self.setting.max_nodes(), run) {
                    Ok(conclusion) => return Ok(conclusion),
                    Err(cause) => (cause, output.stderr),
                }
            }
        };
        run.outcome.note = if stderr.is_empty() { cause } else { format!("{cause}; stderr: {stderr}") };
        Ok(Conclusion { status: Status::Error, reason: "The solver gave no answer that could be used." })
    }

    fn work_in(&mut self, folder: &Path) {
        self.folder = folder.to_owned();
    }
}
