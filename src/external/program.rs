//! Finds a solver's program, and the likely cause if it does not start or crashes at once.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::support::names::shell_word;

const SHELL_SYNTAX: [&str; 9] = ["<", ">", ">>", "|", "||", "&&", ";", "2>", "2>&1"];
const NO_SHELL: &str =
    r#"no shell runs the command; give input with stdin = "…", or write ["sh", "-c", "…"]"#;
const WINDOWS_LINE_ENDS: &str = "has Windows line ends; save it with Unix line ends";

/// Finds a program as a shell in `folder` would.
pub fn which_in(program: &str, folder: &Path) -> Option<PathBuf> {
    let absolute = std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
    which::which_in(program, std::env::var_os("PATH"), &absolute).ok()
}

pub fn find_program(program: &str, folder: &Path) -> Result<PathBuf, String> {
    which_in(program, folder).ok_or_else(|| {
        let remedy = match folder.join(program).is_file() {
            true if program.contains('/') => format!(
                "make it executable with `chmod +x {}`, or put its interpreter first in `command`",
                shell_word(program)
            ),
            true => format!("write ./{program} for a program beside the experiment file"),
            false if program.contains(' ') => {
                "give each argument as an item of its own, because no shell splits them".to_owned()
            }
            false if program.contains('=') => {
                r#"no shell runs the command, so set variables with ["env", "NAME=value", …]"#.to_owned()
            }
            false if program == "cd" || program.starts_with(['~', '$']) => NO_SHELL.to_owned(),
            false => format!("install it, or give its path from {}", folder.display()),
        };
        format!("cannot find the solver's program `{program}`; {remedy}")
    })
}

fn first_line(path: &Path) -> Option<String> {
    let mut start = Vec::new();
    path.is_file().then(|| File::open(path))?.ok()?.take(512).read_to_end(&mut start).ok()?;
    let line = start.split(|&byte| byte == b'\n').next()?;
    (!line.contains(&0)).then(|| String::from_utf8_lossy(line).into_owned())
}

/// Why the system may have refused to start a program that is there.
pub fn why_not_started(program: &Path) -> Option<String> {
    let Some(line) = first_line(program) else {
        return Some("it may have been built for another system; build it here".to_owned());
    };
    let Some(interpreter) = line.strip_prefix("#!").and_then(|rest| rest.split_whitespace().next()) else {
        return Some(
            "it does not start with a #! line; add one, or put its interpreter first in `command`".to_owned(),
        );
    };
    if line.ends_with('\r') {
        return Some(format!("it {WINDOWS_LINE_ENDS}"));
    }
    let is_missing = !Path::new(interpreter).exists();
    is_missing
        .then(|| format!("its interpreter, {interpreter}, is not installed; install it, or mend the #! line"))
}

/// What may be wrong with the command of a run that gave no answer.
pub fn hint(arguments: &[String], folder: &Path) -> Option<String> {
    if let Some(word) = arguments.iter().find(|word| SHELL_SYNTAX.contains(&word.as_str())) {
        return Some(format!("`{word}` was passed as an argument, because {NO_SHELL}"));
    }
    // Most interpreters take Windows line ends, but shells and #! lines do not.
    let is_shell = ["sh", "bash", "dash", "zsh"].contains(&arguments[0].as_str());
    let script = arguments.get(usize::from(is_shell))?;
    first_line(&folder.join(script))?.ends_with('\r').then(|| format!("`{script}` {WINDOWS_LINE_ENDS}"))
}
