//! Finds Python, and starts one of nqbench's own modules in it.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Serialize;
use serde_json::json;

use super::Description;
use crate::external::{Channel, Trouble, which_in};
use crate::support::cancel::Cancel;

macro_rules! source {
    ($file:literal) => {
        include_str!(concat!("../../../python/nqbench/", $file, ".py"))
    };
}

/// The binary carries the package, so `import nqbench` always works in a plug-in, and is of this very version.
const SOURCES: [(&str, &str); 6] = [
    ("nqbench", source!("__init__")),
    ("nqbench._decorators", source!("_decorators")),
    ("nqbench._describe", source!("_describe")),
    ("nqbench._problem", source!("_problem")),
    ("nqbench._results", source!("_results")),
    ("nqbench._worker", source!("_worker")),
];

#[derive(Clone, Debug)]
pub struct Interpreter {
    /// The program as the user named it, if they did.
    pub chosen: Option<String>,
    /// Where it is started, and where paths start from.
    pub folder: PathBuf,
}

impl Interpreter {
    fn find(&self) -> Result<PathBuf, String> {
        let on_path = |name: &str| which_in(name, &self.folder);
        if let Some(chosen) = &self.chosen {
            return on_path(chosen).ok_or(format!(
                "cannot find the Python `{chosen}`; name the program itself, such as venv/bin/python, by its path from {}",
                self.folder.display()
            ));
        }
        // On Windows, `python3` is mostly a mere link to a shop.
        let names = if cfg!(windows) { ["python", "python3"] } else { ["python3", "python"] };
        let found = of_own_environment().or_else(|| names.into_iter().find_map(on_path));
        found.ok_or("cannot find Python; install it, or name it with python = \"PATH\"".to_owned())
    }

    /// Calls `main(argument)` of one of the package's modules.
    pub fn start(&self, module: &str, argument: impl Serialize) -> Result<Channel, String> {
        let program = self.find()?;
        let mut command = Command::new(&program);
        command.args(["-B", "-c", source!("_boot")]).current_dir(&self.folder);
        // Without it, the order of a set of strings would differ from worker to worker.
        command.env("PYTHONHASHSEED", "0");
        let mut channel = Channel::start(&mut command)
            .map_err(|error| format!("cannot start {}: {error}", program.display()))?;
        let sources = serde_json::Map::from_iter(SOURCES.map(|(name, text)| (name.to_owned(), json!(text))));
        let job = json!({ "sources": sources, "module": module, "argument": argument });
        channel.send(job.to_string().into_bytes());
        Ok(channel)
    }

    /// Reads the files' declarations, and executes none of their code.
    pub fn describe(&self, files: &[String]) -> Result<Description, String> {
        let remedy = "nqbench needs Python 3.9 or later, which python = \"PATH\" can name";
        match self.start("nqbench._describe", files)?.first_line(&Cancel::default()) {
            Ok(line) => serde_json::from_slice(&line).unwrap_or_else(|error| {
                Err(format!("cannot read what Python says of the plug-ins: {error}"))
            }),
            Err(Trouble::Fault(fault)) => Err(format!("Python {fault}; {remedy}")),
            Err(Trouble::Halted(_)) => unreachable!("nothing cancels it"),
        }
    }
}

/// An nqbench that pip has put into a virtual environment uses its Python, even if it is not activated.
fn of_own_environment() -> Option<PathBuf> {
    let executable = std::env::current_exe().ok()?;
    let scripts: &Path = executable.parent()?;
    let is_environment = scripts.parent()?.join("pyvenv.cfg").is_file();
    if is_environment { which::which_in("python", Some(scripts), scripts).ok() } else { None }
}
