//! What the user's patterns, under `read` and `gave_up`, match in a solver's output.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::Printed;
use super::phrases::pattern;
use crate::search::Counter;
use crate::support::names::shortened;
use crate::support::spelling::{self, Comma};

/// Between groups of three digits, these can only set thousands apart.
pub const GROUP_MARKS: &str = ",_'’\u{a0}\u{202f}";

static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(r"(?:\B-)?(?:\d{{1,3}}(?:[{GROUP_MARKS}]\d{{3}})+\b|\d+)(?:\.\d+)?(?:[eE][+-]?\d+)?"))
});
/// `1 234` may be two numbers, and the end of `12M` may be a unit.
static POSSIBLE_NUMBER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b\d{1,3}(?: \d{3})+\b|\d[\d,.]*[kKMG]\b"));

pub struct Match<'a> {
    pub printed: &'a Printed,
    /// The first group that took part, or else the whole match.
    pub span: Range<usize>,
    whole: Range<usize>,
}

impl<'a> Match<'a> {
    /// The last one in the first stream that has any.
    pub fn find(pattern: &Regex, streams: [&'a Printed; 2]) -> Option<Self> {
        streams.into_iter().find_map(|printed| {
            let groups = pattern.captures_iter(&printed.text).last()?;
            let whole = groups.get(0)?.range();
            let span = groups.iter().skip(1).flatten().next().map_or(whole.clone(), |group| group.range());
            Some(Self { printed, span, whole })
        })
    }

    pub fn splits_digits(&self) -> bool {
        let is_digit = |c: char| c.is_ascii_digit();
        let splits_at = |place: usize| {
            let (before, after) = self.printed.text.split_at(place);
            before.ends_with(is_digit) && after.starts_with(is_digit)
        };
        splits_at(self.span.start) || splits_at(self.span.end)
    }

    /// The text, with a number in plain notation. It is an error if the pattern has cut a number short.
    pub fn number(&self, name: &str) -> Result<String, String> {
        let taken = self.printed.text[self.span.clone()].trim();
        let plain = spelling::plain(&taken.replace('_', ""), Comma::Thousands)?;
        let Some(number) = self.enclosing(&NUMBER) else { return Ok(plain) };
        let digits = number.replace(|c| GROUP_MARKS.contains(c), "");
        if spelling::decimal(&digits) == spelling::decimal(&plain) {
            return Ok(plain);
        }
        Err(format!(
            r"the pattern for `{name}` takes only {} of the number {}; let its group be (-?[\d,.]*\d(?:[eE][+-]?\d+)?), with no .* before it",
            shortened(taken, 40),
            shortened(number, 40)
        ))
    }

    /// A note, if the pattern may have cut a number short. A count has no unit, so there `12k` is an error.
    pub fn doubt(&self, name: &str) -> Result<Option<String>, String> {
        let taken = self.printed.text[self.span.clone()].trim();
        let Some(number) = self.enclosing(&POSSIBLE_NUMBER).filter(|number| *number != taken) else {
            return Ok(None);
        };
        let doubt = format!(
            "the pattern for `{name}` takes only {} of `{}`; if that is one number, let the solver print it in plain digits, and if not, let the pattern match the rest outside its group",
            shortened(taken, 40),
            shortened(number, 40)
        );
        let is_count = Counter::all().any(|counter| counter.name() == name);
        if is_count && number.ends_with(char::is_alphabetic) { Err(doubt) } else { Ok(Some(doubt)) }
    }

    /// The match of `numbers` that holds all that was taken.
    fn enclosing(&self, numbers: &Regex) -> Option<&'a str> {
        let Self { printed: Printed { text, .. }, span, whole } = self;
        let mut start = text[..span.start].rfind('\n').map_or(0, |place| place + 1);
        let mut end = text[span.end..].find('\n').map_or(text.len(), |length| span.end + length);
        // What the pattern matches beside its group is a separator, as the comma in `^(\d+),` is.
        if whole.start < span.start && !self.splits_digits() {
            start = span.start;
        }
        if whole.end > span.end && !self.splits_digits() {
            end = span.end;
        }
        let holds_it = |number: &regex_lite::Match| {
            start + number.start() <= span.start && start + number.end() >= span.end
        };
        numbers.find_iter(&text[start..end]).find(holds_it).map(|number| number.as_str())
    }
}
