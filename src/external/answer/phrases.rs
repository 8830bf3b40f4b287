//! The words that nqbench knows without a key. `gave_up` and `read` are for all others, so these lists need not grow.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::Printed;

pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// How solvers say that they found nothing. A `.` stands for a space, an underscore or an apostrophe.
static NOTHING_FOUND: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?im)\b(?:no.solutions?|no.valid|solution.not.found|not.solved|not.possible|does.not.exist|doesn.t.exist",
        r"|unsat|unsatisfiable|infeasible|impossible|unsolvable|unsolved|gave.up|giving.up|not.find.solution",
        r"|(?:cannot|can.t|could.not).place|(?:not|couldn.t|failed.to|unable.to).find.a)(?:\b|_)",
        // This zero is a whole count, and not a part of a time.
        r#"|(?:^|[^\d.])0 solutions|solutions(?:.found)?[ \t:="']+0(?:\W?$|[^\w\n]\W| in )"#,
    ))
});
/// How they say it with the very last word.
static EMPTY_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)(?:^|\s)(none|null|nil|nothing|false|\[\]|-1|\[-1\]|fail|failed|failure)[.!]*$")
});
/// A solution under such a label may not be the solver's own.
pub static BORROWED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)(?:\b|_)(?:expected|example|reference|known|correct|tried)(?:\b|_)"));
pub const CLOSING_LINES: usize = 5;

/// Where one of the last lines says that nothing was found.
pub fn denial(printed: &Printed) -> Option<Range<usize>> {
    let end = printed.end(CLOSING_LINES);
    let found = NOTHING_FOUND.find_iter(&printed.text[end.clone()]).last()?;
    let place = end.start + found.start() + usize::from(found.as_str().starts_with('\n'));
    Some(place..place)
}

/// The same, or else a last word such as `None`. After a board, that word means nothing.
pub fn nothing_found(printed: &Printed) -> Option<Range<usize>> {
    let has_empty_value = EMPTY_VALUE.is_match(printed.last_line());
    denial(printed).or(has_empty_value.then(|| printed.end(1)))
}

/// A last line which says that there is no solution. A search that has merely found none does not say so.
pub fn proof(printed: &Printed) -> Option<Range<usize>> {
    static PROOF: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)^(s )?(unsat|unsatisfiable|no solution exists)\.?$"));
    PROOF.is_match(printed.last_line().trim()).then(|| printed.end(1))
}
