//! An external solver's argument list and its placeholders.

use super::FINGERPRINT;
use super::instance::{self, Files};
use super::options::{self, DEPENDS, Options, STDIN};
use crate::search::key::TUNING_ID;
use crate::search::{Key, Kind, Mistake, Parameter, Role, Run, Setting, Value};
use crate::support::names;

pub const COMMAND: Parameter = Parameter::new(
    "command",
    Kind::Text,
    "The program and its arguments, with {n}, {seed}, {repetition} and {key} placeholders",
);

const REPETITION: &str = "repetition";
/// The placeholders that need no key.
pub const ALWAYS_FILLED: [&str; 3] = ["n", "seed", REPETITION];

/// Whether a solver is told its repetition, so that a replay needs that too.
pub fn uses_repetition(setting: &Setting) -> bool {
    is_told(setting, REPETITION)
}

/// Whether anything tells a solver one run from the next.
pub fn gets_seed(setting: &Setting) -> bool {
    is_told(setting, "seed") || uses_repetition(setting)
}

fn is_told(setting: &Setting, placeholder: &str) -> bool {
    is_named(setting, placeholder) || options::is_persistent(setting).unwrap_or(false)
}

/// Whether the solver's keys use this placeholder.
pub(super) fn is_named(setting: &Setting, placeholder: &str) -> bool {
    used_placeholders(setting).iter().any(|name| name == placeholder)
}

/// Those in `command`, `stdin` and `depends`.
pub(super) fn used_placeholders(setting: &Setting) -> Vec<String> {
    let mut texts = template(setting);
    texts.extend([STDIN, DEPENDS].iter().filter_map(|name| options::text(setting, name)));
    placeholders(&texts)
}

/// What to call a solver in a sentence: its label, or else its command.
pub fn solver_name(label: Option<&str>, setting: &Setting) -> String {
    label.map_or_else(|| names::shortened(&join(&arguments(setting, None)), 60), str::to_owned)
}

/// An argument list as one text, quoted as for a shell. No shell ever runs it.
pub fn join(arguments: &[String]) -> String {
    names::joined(arguments.iter().map(|argument| names::shell_word(argument)), " ")
}

pub(super) fn template(setting: &Setting) -> Vec<String> {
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

/// The arguments of one run. Without a run, the placeholders of its seed and its repetition stay.
pub fn arguments(setting: &Setting, run: Option<&Run>) -> Vec<String> {
    template(setting).iter().map(|argument| filled(argument, setting, run, &Files::new())).collect()
}

/// The placeholder of an instance stays, unless it has one of these `files`.
pub(super) fn filled(text: &str, setting: &Setting, run: Option<&Run>, files: &Files) -> String {
    let value_of = |name: &str| match (name, setting.get(name)) {
        _ if instance::stands_for_file(setting, name) => {
            files.get(name).map_or(format!("{{{name}}}"), |path| path.to_string_lossy().into_owned())
        }
        ("n", _) => setting.n.to_string(),
        ("seed", _) => run.map_or("{seed}".to_owned(), |run| run.seed.to_string()),
        (REPETITION, _) => run.map_or("{repetition}".to_owned(), |run| run.repetition.to_string()),
        (_, Some(Value::Time(time))) => time.as_secs_f64().to_string(),
        (_, value) => value.map(Value::to_string).unwrap_or_default(),
    };
    substitute(text, value_of)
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
    Options::of(setting)?;
    let in_command = placeholders(&template);
    let used = used_placeholders(setting);
    let is_own = |key: &str| {
        let is_tuning_id = key == TUNING_ID.name() && !used.iter().any(|name| name == key);
        ![COMMAND.name, FINGERPRINT.name()].contains(&key)
            && !is_tuning_id
            && !options::is_option(key, &in_command)
    };
    let is_of_instances = |key: &Key| matches!(key.role, Role::Problem | Role::Provenance);
    let keys = || setting.values().filter(|(key, _)| is_own(key) && !is_of_instances(key));
    let mut allowed = [&ALWAYS_FILLED[..], &instance::PLACEHOLDERS].concat();
    allowed.extend(keys().map(|(key, _)| key.name()));
    if let Some(name) = used.iter().find(|name| !allowed.contains(&name.as_str())) {
        let remedy = format!("add a key `{name}`, or write {{{{{name}}}}} for the text itself");
        return Err(Mistake::new(
            COMMAND.name,
            format!("{}\n{remedy}", names::unknown("placeholder", name, &allowed)),
        ));
    }
    for (key, value) in keys().filter(|(key, _)| key.role != Role::Limit) {
        if !used.iter().any(|name| name == key.name()) {
            let near = options::OPTIONS.iter().find(|(name, _)| strsim::damerau_levenshtein(name, key) == 1);
            let other = near
                .map_or("remove the key".to_owned(), |(name, _)| format!("write `{name}` if you meant that"));
            return Err(Mistake::new(
                key,
                format!("no placeholder uses `{key}`\nput {{{key}}} in the command, or {other}"),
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
