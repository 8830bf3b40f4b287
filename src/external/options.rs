//! The keys that say how to run a solver and how to read it. They are not the solver's parameters.

use regex_lite::{Regex, RegexBuilder};

use super::answer::{Form, KNOWN_COUNTS};
use super::{command, usage};
use crate::search::{Choice, Mistake, Parameter, Setting, Value};
use crate::support::names;

pub const STDIN: &str = "stdin";
pub const OK_EXIT: &str = "ok_exit";
pub const ANSWER: &str = "answer";
pub const READ: &str = "read";
pub const GAVE_UP: &str = "gave_up";
pub const DEPENDS: &str = "depends";
pub const RECORD: &str = "record";
pub const PERSISTENT: &str = "persistent";
/// The names under `read` that stand for the answer itself.
pub const BOARD: &str = "board";
pub const SOLUTIONS: &str = "solutions";

/// Each with its help. In a setting, a list is shell words, and a line break of `stdin` is `\n`.
pub const OPTIONS: [(&str, &str); 8] = [
    (STDIN, "Text for the solver's standard input, with placeholders, and \\n for a line break"),
    (OK_EXIT, "An exit status that is no error; may be repeated [default: 0]"),
    (ANSWER, "The answer's form: any, list, pairs, squares, grid, matrix, dimacs, json or count"),
    (READ, "NAME=PATTERN takes the board or a number out of the output; may be repeated"),
    (GAVE_UP, "A pattern for the words with which the solver says that it found nothing"),
    (DEPENDS, "Another file or folder of the solver; may be repeated"),
    (RECORD, "Measure the solver's memory or cpu_time; may be repeated"),
    (PERSISTENT, "With true, the solver is started once, and is sent a line for each run"),
];

/// Those that have several values.
pub const LISTS: [&str; 4] = [OK_EXIT, READ, DEPENDS, RECORD];

/// Whether a key is one of these. A command that uses the name as a placeholder keeps it as its own.
pub fn is_option(key: &str, placeholders: &[String]) -> bool {
    OPTIONS.iter().any(|(name, _)| *name == key) && !placeholders.iter().any(|name| name == key)
}

pub fn text(setting: &Setting, name: &str) -> Option<String> {
    let value = setting.get(name)?;
    // These keys came after `stdin` and `depends`, whose placeholders had such names first.
    let placeholders = match name {
        GAVE_UP | PERSISTENT => command::used_placeholders(setting),
        _ => command::placeholders(&command::template(setting)),
    };
    is_option(name, &placeholders).then(|| value.to_string())
}

/// Text as the value of `stdin`, on one line.
pub fn escaped(text: &str) -> String {
    let text = text.strip_suffix('\n').unwrap_or(text);
    text.replace('\\', r"\\").replace('\n', r"\n")
}

pub fn words(setting: &Setting, name: &str) -> Result<Vec<String>, Mistake> {
    let refusal = || Mistake::new(name, format!("`{name}` has a quote that never closes\nclose it"));
    shlex::split(&text(setting, name).unwrap_or_default()).ok_or_else(refusal)
}

pub struct Options {
    /// Its placeholders are not yet filled.
    pub stdin: Option<String>,
    pub ok_exit: Vec<i32>,
    pub form: Form,
    pub gave_up: Option<Regex>,
    pub is_persistent: bool,
    patterns: Vec<(String, Regex)>,
}

impl Options {
    pub fn of(setting: &Setting) -> Result<Self, Mistake> {
        let unescaped =
            |text: String| names::joined(text.split(r"\\").map(|part| part.replace(r"\n", "\n")), "\\");
        let form = text(setting, ANSWER).map_or(Ok(Form::Any), |name| Form::parse(ANSWER, &name));
        let form = form.map_err(|message| Mistake::new(ANSWER, message))?;
        if form == Form::Count && setting.n >= KNOWN_COUNTS.len() {
            let largest = KNOWN_COUNTS.len() - 1;
            return Err(Mistake::new(
                "n",
                format!(
                    "nobody knows the number of solutions for this n\na count can be checked up to n = {largest}"
                ),
            ));
        }
        let mut ok_exit: Vec<i32> =
            words(setting, OK_EXIT)?.iter().map(|word| exit_status(word)).collect::<Result<_, _>>()?;
        if ok_exit.is_empty() {
            ok_exit.push(0);
        }
        words(setting, DEPENDS)?;
        let offered = usage::OFFERED.map(|(name, _)| name);
        if let Some(word) = words(setting, RECORD)?.iter().find(|word| !offered.contains(&word.as_str())) {
            return Err(Mistake::new(RECORD, names::unknown("measure to record", word, &offered)));
        }
        let read = words(setting, READ)?;
        Ok(Self {
            stdin: text(setting, STDIN).map(|text| unescaped(text) + "\n"),
            ok_exit,
            form,
            gave_up: text(setting, GAVE_UP).map(|text| compiled(&text, GAVE_UP, GAVE_UP)).transpose()?,
            is_persistent: is_persistent(setting)?,
            patterns: read.iter().map(|word| pattern(word, form)).collect::<Result<_, _>>()?,
        })
    }

    pub fn pattern(&self, name: &str) -> Option<&Regex> {
        self.patterns.iter().find(|(known, _)| known == name).map(|(_, pattern)| pattern)
    }

    /// The names under `read` that stand for numbers beside the answer.
    pub fn measure_names(&self) -> impl Iterator<Item = &str> {
        self.patterns.iter().map(|(name, _)| name.as_str()).filter(|name| ![BOARD, SOLUTIONS].contains(name))
    }

    /// Whether the user has said where the board is.
    pub fn is_declared(&self) -> bool {
        self.form != Form::Any || self.pattern(BOARD).is_some()
    }
}

pub fn is_persistent(setting: &Setting) -> Result<bool, Mistake> {
    const FLAG: Parameter = Parameter::flag(PERSISTENT, false, "");
    let refuse = |message: String| Mistake::new(PERSISTENT, message);
    let Some(given) = text(setting, PERSISTENT) else { return Ok(false) };
    if FLAG.parse(&given).map_err(refuse)? != Some(Value::Flag(true)) {
        return Ok(false);
    }
    if let Some(name) = [STDIN, OK_EXIT, RECORD].into_iter().find(|name| text(setting, name).is_some()) {
        return Err(refuse(format!(
            "`{name}` needs a process for each run\nremove it, or remove `{PERSISTENT}`"
        )));
    }
    let placeholders = command::placeholders(&command::template(setting));
    match placeholders.iter().find(|name| ["seed", "repetition"].contains(&name.as_str())) {
        Some(name) => Err(refuse(format!(
            "a persistent solver reads its {name} from each request\nremove {{{name}}} from the command"
        ))),
        None => Ok(true),
    }
}

fn exit_status(word: &str) -> Result<i32, Mistake> {
    let refusal = format!("`{OK_EXIT}` cannot be `{word}`\nit takes exit statuses, such as [0, 10]");
    word.parse().map_err(|_| Mistake::new(OK_EXIT, refusal))
}

fn pattern(word: &str, form: Form) -> Result<(String, Regex), Mistake> {
    let refuse = |message: String| Mistake::new(READ, message);
    let example = r"for example read = { nodes = 'steps: (\d+)' }";
    let (name, text) =
        word.split_once('=').ok_or_else(|| refuse(format!("`read` takes names with patterns\n{example}")))?;
    let name = names::canonical(name);
    let is_answer_of_other_kind = name == if form == Form::Count { BOARD } else { SOLUTIONS };
    if is_answer_of_other_kind {
        return Err(refuse(format!(
            "`{name}` cannot be read with this `answer`\nanswer = \"count\" reads `solutions`, and every other form reads `board`"
        )));
    }
    if !names::is_column_name(&name) {
        return Err(refuse(format!("`{name}` cannot name a column\nuse letters, digits and `_`")));
    }
    let pattern = compiled(text, &name, READ)?;
    Ok((name, pattern))
}

fn compiled(text: &str, name: &str, key: &str) -> Result<Regex, Mistake> {
    RegexBuilder::new(text).multi_line(true).size_limit(1 << 16).build().map_err(|error| {
        let remedy =
            r"write \( for a bracket itself; there is no look-around, and there are no back-references";
        Mistake::new(key, format!("the pattern for `{name}` is not a regular expression: {error}\n{remedy}"))
    })
}
