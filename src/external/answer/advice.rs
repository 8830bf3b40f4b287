//! Why a solver's output cannot be read, and the key that would settle it.

use super::found::{Form, Found, Placement};
use super::phrases::CLOSING_LINES;
use super::{Printed, count, dimacs};
use crate::search::Choice;
use crate::support::names::{joined, shortened};

pub const PASS_THE_SIZE: &str = "if it does not know the size, pass it {n} in `command` or `stdin`";
const ANY_BOARD_KEY: &str = "read = { board = 'Solution: (.*)' }";

pub fn describe(found: &Found, printed: &Printed) -> String {
    format!("{} on {}", found.form.in_words(), printed.lines_of(&found.span))
}

pub fn doubt(solution: &Found, other: &Found, printed: &Printed) -> String {
    let shown = |found: &Found| match &found.placement {
        Placement::Board(board) => {
            format!("{} ({})", describe(found, printed), shortened(&joined(board.iter().take(40), " "), 60))
        }
        _ => describe(found, printed),
    };
    let key = |found: &Found| {
        if solution.form == other.form { board_key(found, printed) } else { Some(form_key(found.form)) }
    };
    let remedy = match (key(solution), key(other)) {
        (Some(first), Some(second)) if first != second => {
            format!("add {first} for the first, or {second} for the second")
        }
        (Some(first), None) => format!("if the first is the answer, add {first}"),
        (None, Some(second)) => format!("if the second is the answer, add {second}"),
        (Some(_), Some(_)) | (None, None)
            if other.form == Form::List && other.span.end > solution.span.end =>
        {
            format!("if the last list is the answer, add {}", form_key(Form::List))
        }
        _ => format!("pick the answer with a pattern, such as {ANY_BOARD_KEY}"),
    };
    let (solution, other) = (shown(solution), shown(other));
    format!("the output can be read in two ways: {solution} is a solution, but {other} is not; {remedy}")
}

pub fn denied(solution: &Found, line: &str, printed: &Printed) -> String {
    format!(
        "the output can be read in two ways: {} is a solution, but `{}` follows; if the board is the answer, add {}",
        describe(solution, printed),
        shortened(line, 80),
        form_key(solution.form)
    )
}

/// `others` are the things that look like a board, but were not taken for one.
pub fn no_board(others: &[Found], printed: &Printed, form: Form, n: usize) -> String {
    let line = shortened(printed.last_line(), 80);
    if let Some(found) = others.iter().rfind(|found| found.is_readable()) {
        let key = form_key(found.form);
        return format!("there may be {}; if that is the answer, use {key}", describe(found, printed));
    }
    if let Some(Placement::Unreadable(cause)) = others.last().map(|found| &found.placement) {
        return cause.clone();
    }
    let counts = count::find(&printed.text).map(|(counts, _)| counts).unwrap_or_default();
    if count::KNOWN.get(n).is_some_and(|known| counts == [*known])
        || printed.text.trim().parse::<u64>().is_ok()
    {
        return format!(
            "the solver printed no board for n = {n}, and ends with `{line}`; if it counts the solutions, add answer = \"count\""
        );
    }
    match printed.last_list_length() {
        _ if dimacs::status(printed).is_some() => {
            "the SAT solver printed no model; let it print its `v` lines".to_owned()
        }
        Some(0) => format!(
            "the solver printed no board for n = {n}; if it prints to standard error, add read = {{ board = '(?s)\\S.*' }}"
        ),
        Some(length @ 2..) if length != n => {
            format!("the solver printed {length} columns for n = {n}; {PASS_THE_SIZE}")
        }
        _ => format!(
            "cannot find {} of {n} queens in the solver's output, which ends with `{line}`; {}, or else pick the board with a key such as {ANY_BOARD_KEY}",
            form.in_words(),
            if_it_gave_up(printed)
        ),
    }
}

/// Its words for failing are likely on the last line that is not about time.
pub fn if_it_gave_up(printed: &Printed) -> String {
    let mut lines = printed.text[printed.end(CLOSING_LINES)].lines().rev();
    let is_sentence = |line: &str| {
        line.matches(char::is_alphabetic).count() > line.matches(char::is_numeric).count().max(2)
    };
    let Some(line) = lines
        .find(|line| !line.trim().is_empty() && !count::ABOUT_TIME.is_match(line))
        .filter(|line| is_sentence(line))
    else {
        return PASS_THE_SIZE.to_owned();
    };
    // A prompt stands in every output, and means failure only if nothing follows it.
    let is_prompt =
        line.trim_end().ends_with([':', '?', '>', '-', '−']) && line.trim() == printed.last_line();
    let end = if is_prompt { r"\s*\z" } else { "" };
    format!(
        "if `{}` means that it gave up, add gave_up = '{}{end}'",
        shortened(line.trim(), 60),
        as_pattern(line)
    )
}

fn form_key(form: Form) -> String {
    format!("answer = \"{}\"", form.name())
}

/// The key that picks a board by the label before it.
fn board_key(found: &Found, printed: &Printed) -> Option<String> {
    let label = printed.label_before(found.span.start);
    let board = match printed.text[found.span.clone()].lines().count() {
        1 if found.form == Form::List && printed.text[found.span.end..].starts_with(']') => {
            r".*?\]".to_owned()
        }
        1 if found.form == Form::List && !printed.text[found.span.clone()].contains(char::is_alphabetic) => {
            r"[^A-Za-z\n]*".to_owned()
        }
        1 => ".*".to_owned(),
        lines => format!(r"(?:.*\n?){{{lines}}}"),
    };
    // Another board may stand before it on its line.
    let label = label.rsplit(']').next().unwrap_or(label);
    let has_words = label.contains(char::is_alphabetic);
    has_words.then(|| format!(r"read = {{ board = '{}\s*({board})' }}", as_pattern(label)))
}

/// A pattern for the start of this text, with any numbers in the place of its own.
fn as_pattern(text: &str) -> String {
    let start: String = text.trim().chars().take(60).collect();
    let escaped = regex_lite::escape(&start).replace(['\'', '\t'], ".");
    super::phrases::pattern(r"\d+(?:\\\.\d+)?").replace_all(&escaped, r"[\d.]+").into_owned()
}
