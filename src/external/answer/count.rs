//! Finds the number of solutions in the output of a program that counts them.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::{Match, Regex};

use super::patterns::GROUP_MARKS;
use super::phrases::pattern;
use crate::support::order::Arrange;

/// The number of solutions for each n from 0, which is sequence A000170 of the OEIS.
pub const KNOWN: [u64; 28] = [
    1,
    1,
    0,
    0,
    2,
    10,
    4,
    40,
    92,
    352,
    724,
    2_680,
    14_200,
    73_712,
    365_596,
    2_279_184,
    14_772_512,
    95_815_104,
    666_090_624,
    4_968_057_848,
    39_029_188_884,
    314_666_222_712,
    2_691_008_701_644,
    24_233_937_684_440,
    227_514_171_973_736,
    2_207_893_435_808_352,
    22_317_699_616_364_044,
    234_907_967_154_122_528,
];

static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"\d{{1,3}}(?:[{GROUP_MARKS}]\d{{3}})+\b|\d+(?:\.\d+)?")));
/// Board sizes, durations and the like, which may share the count's line.
static OTHER_FIGURE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i)\d+ ?[x×] ?\d+|\d+(?::\d+)+|\w\(\d+\)",
        r#"|\b(?:n|size|time|nodes|steps|threads|unique|fundamental)\b["' ]*(?:solutions)?[ :=]*[\d.]+"#,
        r"|\d[\d.]*[ -]*(?:[mnuµ]?s|m?secs?|[a-z]*seconds?|queens?|nodes|steps|threads|unique|fundamental)\b"
    ))
});
static ABOUT_COUNT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)solution|count|\bways\b|total|found"));
pub static ABOUT_TIME: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(?:time|took|elapsed)\b"));
/// The count stands near the end, after any boards.
const LINES_READ: usize = 200;

struct Line {
    numbers: Vec<u64>,
    span: Range<usize>,
    /// Whether it speaks of solutions or a total.
    is_named: bool,
    is_about_time: bool,
}

/// The numbers that may be the count, and the bytes of their lines.
pub fn find(text: &str) -> Option<(Vec<u64>, Range<usize>)> {
    let mut lines = Vec::new();
    let mut end = text.len();
    for line in text.rsplit('\n').take(LINES_READ) {
        let span = end - line.len()..end;
        end = span.start.saturating_sub(1);
        let rest = OTHER_FIGURE.replace_all(line, " ");
        let whole = |number: Match| number.as_str().replace(|c| GROUP_MARKS.contains(c), "").parse().ok();
        let numbers: Vec<u64> = NUMBER.find_iter(&rest).filter_map(whole).collect();
        // What a self-test expects is not what the solver counted.
        let is_expectation = line.trim_start().to_lowercase().starts_with("expected") && numbers.len() == 1;
        if !numbers.is_empty() && !is_expectation {
            let is_named = ABOUT_COUNT.is_match(&rest);
            lines.push(Line { numbers, span, is_named, is_about_time: ABOUT_TIME.is_match(&rest) });
        }
    }
    // The sort is stable, so the last of the likeliest lines comes first.
    lines.arrange_by_key(|line| (!line.is_named, line.is_about_time));
    let mut lines = lines.into_iter();
    let likeliest = lines.next()?;
    // Nothing tells two bare numbers apart, such as a count and its milliseconds.
    let rival =
        lines.next().filter(|line| !likeliest.is_named && !line.is_about_time && line.numbers.len() == 1);
    Some(match rival {
        Some(earlier) => {
            ([earlier.numbers, likeliest.numbers].concat(), earlier.span.start..likeliest.span.end)
        }
        None => (likeliest.numbers, likeliest.span),
    })
}
