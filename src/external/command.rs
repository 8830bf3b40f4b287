//! An external solver's argument list: its placeholders, its program and its files.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::search::{Key, Kind, Mistake, Parameter, Role, Setting, Value};
use crate::support::names;

pub const COMMAND: Parameter = Parameter::new(
    "command",
    Kind::Text,
    "The program and its arguments, with {n}, {seed} and {key} placeholders",
);
/// The column that tells the versions of a solver apart.
pub static FINGERPRINT: Key = Key::new("solver_hash", Role::Provenance);

/// An argument list as one text, quoted as for a shell. No shell ever runs it.
pub fn join(arguments: &[String]) -> String {
    arguments.iter().map(|argument| names::shell_word(argument)).collect::<Vec<_>>().join(" ")
}

fn template(setting: &Setting) -> Vec<String> {
    setting.text(COMMAND.name).and_then(shlex::split).unwrap_or_default()
}

/// Replaces each `{name}`. `{{name}}` stands for the text `{name}`, and other braces are plain text.
fn substitute(argument: &str, mut value_of: impl FnMut(&str) -> String) -> String {
    let is_name = |text: &str| {
        text.starts_with(char::is_alphabetic)
            && text.chars().all(|c| c.is_alphanumeric() || "_- ".contains(c))
            && !text.ends_with(' ')
    };
    let mut pieces = argument.split('{');
    let mut result = pieces.next().unwrap_or_default().to_owned();
    let mut follows_brace = false;
    for piece in pieces {
        match piece.split_once('}').filter(|(name, _)| is_name(name)) {
            Some((name, rest)) if follows_brace && rest.starts_with('}') => result.extend([name, rest]),
            Some((name, rest)) => result.extend([&value_of(&names::canonical(name)), rest]),
            None => result.extend(["{", piece]),
        }
        follows_brace = piece.is_empty();
    }
    result
}

/// The arguments of one run. Without a seed, its placeholder stays.
pub fn arguments(setting: &Setting, seed: Option<u64>) -> Vec<String> {
    let value_of = |name: &str| match (name, setting.get(name)) {
        ("n", _) => setting.n.to_string(),
        ("seed", _) => seed.map_or("{seed}".to_owned(), |seed| seed.to_string()),
        (_, Some(Value::Time(time))) => time.as_secs_f64().to_string(),
        (_, value) => value.map(Value::to_string).unwrap_or_default(),
    };
    template(setting).iter().map(|argument| substitute(argument, value_of)).collect()
}

/// The names that these arguments use as placeholders.
pub fn placeholders(arguments: &[String]) -> Vec<String> {
    let mut used = Vec::new();
    for argument in arguments {
        substitute(argument, |name| {
            used.push(name.to_owned());
            String::new()
        });
    }
    used
}

pub(super) fn check(setting: &Setting) -> Result<(), Mistake> {
    let template = template(setting);
    if template.first().is_none_or(String::is_empty)
        || template.iter().any(|argument| argument.contains('\0'))
    {
        let example = r#"command = ["python3", "solver.py", "{n}", "{seed}"]"#;
        return Err(Mistake::new(
            COMMAND.name,
            format!("an external solver needs a command\nfor example {example}"),
        ));
    }
    let used = placeholders(&template);
    let keys =
        || setting.values().filter(|(key, _)| ![COMMAND.name, FINGERPRINT.name()].contains(&key.name()));
    let allowed: Vec<&str> = ["n", "seed"].into_iter().chain(keys().map(|(key, _)| key.name())).collect();
    if let Some(name) = used.iter().find(|name| !allowed.contains(&name.as_str())) {
        let remedy = format!("add a key `{name}`, or write {{{{{name}}}}} for the text itself");
        return Err(Mistake::new(
            COMMAND.name,
            format!("{}\n{remedy}", names::unknown("placeholder", name, &allowed)),
        ));
    }
    for (key, value) in keys().filter(|(key, _)| key.role != Role::Limit) {
        if !used.iter().any(|name| name == key.name()) {
            return Err(Mistake::new(
                key,
                format!("no placeholder uses `{key}`\nput {{{key}}} in the command, or remove the key"),
            ));
        }
        if value.to_string().is_empty() || value.to_string().contains('\0') {
            return Err(Mistake::new(
                key,
                format!("`{key}` is empty or not text\ngive it a value, such as \"none\""),
            ));
        }
    }
    Ok(())
}

/// Finds a program as a shell in `folder` would.
pub fn find_program(program: &str, folder: &Path) -> Result<PathBuf, String> {
    let absolute = std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
    which::which_in(program, std::env::var_os("PATH"), &absolute).map_err(|_| {
        let remedy = match folder.join(program).is_file() {
            true if program.contains('/') => {
                "make it executable, or put its interpreter first in `command`".to_owned()
            }
            true => format!("write ./{program} for a program beside the experiment file"),
            false => format!("install it, or give its path from {}", folder.display()),
        };
        format!("cannot find the solver's program `{program}`; {remedy}")
    })
}

/// Hashes solvers' files, each once.
#[derive(Default)]
pub struct Fingerprints {
    of_word: HashMap<(bool, String), Option<[u8; 32]>>,
}

impl Fingerprints {
    /// Makes the contents of the program, and of every file among its arguments, part of the setting.
    /// An edited solver is then another setting, whose rows cannot mix with the old ones.
    pub fn add_to(&mut self, setting: &mut Setting, folder: &Path) {
        let mut all = Sha256::new();
        for (index, word) in arguments(setting, None).into_iter().enumerate() {
            let hash = self.of_word.entry((index == 0, word)).or_insert_with_key(|(is_program, word)| {
                let path = if *is_program { find_program(word, folder).ok()? } else { folder.join(word) };
                let mut file = path.is_file().then(|| File::open(path))?.ok()?;
                let mut hash = Sha256::new();
                std::io::copy(&mut file, &mut hash).ok()?;
                Some(hash.finalize().into())
            });
            hash.iter().for_each(|hash| all.update(hash));
        }
        // The prefix keeps a spreadsheet from reading the digits as a number.
        setting.set(&FINGERPRINT, Value::Text(format!("h{:.12x}", all.finalize()).into()));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_names_in_single_braces_are_placeholders() {
        let filled = |argument| super::substitute(argument, |name| format!("<{name}>"));
        assert_eq!(filled("--size={n}x{Cooling-Rate}"), "--size=<n>x<cooling_rate>");
        assert_eq!(filled("${{HOME}}"), "${HOME}");
        assert_eq!(filled(r#"{"a": {"n": {n}}} {} {1} {"#), r#"{"a": {"n": <n>}} {} {1} {"#);
    }
}
