//! Headers and values in ordinary words.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

/// Footnote marks, emphasis and tags.
static DECORATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"<sup>[^<]*</sup>|</?[a-z]+ ?/?>|\[\^?\d{1,2}\]|\[\^?[a-f]\]|\^\w\b|[*†‡§`\\⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜ]")
        .expect("the pattern is valid")
});

static POWER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:([\d.]+) *[x×·] *)?(2|10)(?:\^(-?\d+)|([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+))").expect("the pattern is valid")
});

/// Powers of ten are written out, and powers of two become no number, so that neither passes for a footnote.
fn without_power(cell: &str) -> Cow<'_, str> {
    POWER.replace(cell.trim(), |parts: &Captures| {
        let digits = || "⁰¹²³⁴⁵⁶⁷⁸⁹⁻".chars().zip("0123456789-".chars());
        let lowered = |c: char| digits().find(|(raised, _)| *raised == c).map_or(c, |(_, plain)| plain);
        let exponent: String =
            parts.get(3).or(parts.get(4)).map_or("", |part| part.as_str()).chars().map(lowered).collect();
        let factor = parts.get(1).map_or("1", |part| part.as_str());
        if &parts[2] == "10" { format!("{factor}e{exponent}") } else { format!("2 to the power {exponent}") }
    })
}

pub fn undecorated(cell: &str) -> Cow<'_, str> {
    // The patterns are too slow for a million rows.
    if cell.is_ascii() && !cell.contains(['<', '[', '^', '*', '`', '\\']) {
        return Cow::Borrowed(cell.trim());
    }
    Cow::Owned(DECORATION.replace_all(&without_power(cell), " ").trim().to_owned())
}

/// In lower case. A percent sign is a word too.
pub fn words(text: &str) -> Vec<String> {
    let text = undecorated(text).to_lowercase().replace('%', " % ");
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '%');
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// How many microseconds a unit of time has.
pub fn microseconds_in(unit: &str) -> Option<f64> {
    match unit {
        "ns" | "nsec" | "nanos" | "nanosecs" | "nanoseconds" => Some(1e-3),
        "us" | "µs" | "μs" | "usec" | "usecs" | "micros" | "microsecs" | "microseconds" => Some(1.0),
        "ms" | "msec" | "msecs" | "millis" | "millisecs" | "milliseconds" => Some(1e3),
        "s" | "sec" | "secs" | "seconds" => Some(1e6),
        "mins" | "minutes" => Some(6e7),
        _ => None,
    }
}

/// What a number in this unit is multiplied by, to give a share or microseconds.
pub fn scale_of(unit: &str) -> Option<f64> {
    if ["%", "percent", "percentage"].contains(&unit) { Some(0.01) } else { microseconds_in(unit) }
}

/// `Local threats` is `local`, and `Simulated annealing (SA)` is `annealing`. Only words that change no
/// meaning are dropped, so `hill climbing with restarts` is not `hill_climbing`.
pub fn plain_choice(cell: &str) -> String {
    const IDLE: [&str; 14] = [
        "threats",
        "heuristic",
        "search",
        "algorithm",
        "simulated",
        "selection",
        "crossover",
        "mutation",
        "ascent",
        "wheel",
        "method",
        "strategy",
        "operator",
        "based",
    ];
    let is_abbreviation = |rest: &str| rest.trim_end_matches(')').chars().all(|c| c.is_ascii_uppercase());
    let name = cell.split_once('(').filter(|(_, rest)| is_abbreviation(rest)).map_or(cell, |(name, _)| name);
    let mut words = words(name);
    words.retain(|word| !IDLE.contains(&word.as_str()));
    words.join("_")
}

/// `8 x 8`, `8-queens` and `N = 8` are all 8.
pub fn plain_size(cell: &str) -> String {
    let text = undecorated(cell).to_lowercase();
    let text =
        text.trim_start_matches(['n', '=', ' ']).trim_end_matches("queens").trim_end_matches(['-', ' ', ':']);
    match text.split_once(['x', '×']) {
        Some((rows, columns)) if rows.trim() == columns.trim() => rows.trim().to_owned(),
        _ => text.to_owned(),
    }
}
