//! Single cells of `runs.csv`. What nqbench wrote takes a fast path, and a spreadsheet's spellings a slow one.
//! An error is the remedy for a cell that cannot be read.

use std::borrow::Cow;

use rust_decimal::Decimal;

use crate::search::Status;
use crate::support::names::shortened;
use crate::support::spelling::{self, Comma};
use crate::support::{files, names, sheet};

/// Why a cell that could be read may still not hold what nqbench wrote. Only a checksum can clear it.
pub type Doubt = Option<&'static str>;

const ROUNDED: &str = "a spreadsheet has rounded it; save it with all its digits";
const TURNED_INTO_DATE: &str =
    "a spreadsheet has turned it into a date or a time; import that column as text";
const UNDO: &str = "if a spreadsheet has changed it, import that column as text";

pub fn status(cell: &[u8]) -> Result<Status, String> {
    let exact = Status::ALL.into_iter().find(|status| status.name().as_bytes() == cell);
    let typed = || Status::ALL.into_iter().find(|status| names::same(status.name(), &sheet::text(cell)));
    exact.or_else(typed).ok_or_else(|| format!("it takes {}", Status::ALL.map(Status::name).join(", ")))
}

#[inline(always)]
pub fn count(cell: &[u8], delimiter: u8, doubt: &mut Doubt) -> Result<Option<u64>, String> {
    match digits(cell) {
        None if !cell.is_empty() => respelled_count(cell, delimiter, doubt),
        count => Ok(count),
    }
}

#[cold]
fn respelled_count(cell: &[u8], delimiter: u8, doubt: &mut Doubt) -> Result<Option<u64>, String> {
    let text = sheet::text(cell);
    if is_blank(&text) {
        return Ok(None);
    }
    let count = whole(&text, delimiter)?;
    // 1.23457E+11 may have lost digits, where 1.234E+03 has them all.
    let kept = text.split_once(['e', 'E']).map(|(kept, _)| kept.bytes().filter(u8::is_ascii_digit).count());
    if kept.is_some_and(|kept| kept < count.to_string().len()) {
        *doubt = Some(ROUNDED);
    }
    Ok(Some(count))
}

pub fn whole(text: &str, delimiter: u8) -> Result<u64, String> {
    let plain = match [',', '.'].into_iter().find(|&mark| spelling::is_grouped(text, mark)) {
        // Only 8.000 could be either a whole number with decimals or one with a separator.
        Some(mark) if text.len() <= 7 && text.ends_with("000") && (mark, delimiter) != (',', b',') => {
            return Err("that is ambiguous; save numbers without thousands separators".to_owned());
        }
        Some(mark) => text.replace(mark, ""),
        None => spelling::plain(text, Comma::Decimal)?,
    };
    let count = spelling::whole(&plain).and_then(|count| count.try_into().ok());
    count.ok_or_else(|| format!("it takes a whole number, 0 or more; {UNDO}"))
}

/// What the spelling of one setting's durations shows.
#[derive(Default)]
pub struct DurationSpelling {
    /// The place value of the last digit of the most exact one, in nanoseconds.
    pub finest_step: Option<f64>,
    /// Whether one may have a thousands separator in place of its three decimals.
    pub may_be_grouped: bool,
}

/// Reads microseconds.
#[inline]
pub fn nanoseconds(cell: &[u8], delimiter: u8, seen: &mut DurationSpelling) -> Result<Option<u64>, String> {
    if delimiter == b','
        && let [microseconds @ .., b'.', _, _, _] = cell
        && let Some(whole @ ..10_000_000_000_000_000) = digits(microseconds)
        && let Some(part) = digits(&cell[microseconds.len() + 1..])
    {
        seen.finest_step = Some(1.0);
        return Ok(Some(whole * 1000 + part));
    }
    let text = sheet::text(cell);
    if is_blank(&text) {
        return Ok(None);
    }
    let microseconds = spelling::decimal(&tidy(&text));
    let scaled = microseconds.and_then(|number| number.checked_mul(Decimal::ONE_THOUSAND));
    let nanoseconds = scaled.and_then(|scaled| u64::try_from(scaled.round().normalize().mantissa()).ok());
    let nanoseconds = nanoseconds.ok_or_else(|| format!("it takes microseconds, as a number; {UNDO}"))?;
    let step = 1000.0 * spelling::last_digit_value(&text);
    seen.finest_step = Some(seen.finest_step.map_or(step, |finest| finest.min(step)));
    seen.may_be_grouped |= spelling::is_grouped(&text, ',') || spelling::is_grouped(&text, '.');
    Ok(Some(nanoseconds))
}

/// A board's text. Whether it is a board of its problem is for `verify` to say.
pub fn board<'a>(cell: &'a [u8], doubt: &mut Doubt) -> Cow<'a, str> {
    if cell.iter().all(|&byte| byte.is_ascii_digit() || byte == b' ')
        && let Ok(text) = str::from_utf8(cell.trim_ascii())
    {
        return Cow::Borrowed(text);
    }
    let text = text(cell);
    // pandas takes the board of one queen, `0`, for a number, and writes `0.0`.
    if spelling::whole(&text) == Some(0) {
        return Cow::Borrowed("0");
    }
    if looks_like_date(&text) {
        *doubt = Some(TURNED_INTO_DATE);
    }
    text
}

pub fn trace<'a>(cell: &'a [u8], doubt: &mut Doubt) -> Result<Cow<'a, str>, String> {
    let text = text(cell);
    let is_plain =
        |number: &str| digits(number.as_bytes()).is_some() && (number == "0" || !number.starts_with('0'));
    let is_pair = |pair: &str| {
        pair.split_once(':').is_some_and(|(nodes, conflicts)| is_plain(nodes) && is_plain(conflicts))
    };
    if text.split_ascii_whitespace().all(is_pair) {
        return Ok(text);
    }
    // A spreadsheet takes a trace of one pair, such as `12:0`, for a time, and saves `12:00:00`.
    let mut parts = text.split([':', ' ']).map(|part| digits(part.as_bytes()));
    match (parts.next(), parts.next()) {
        (Some(Some(nodes)), Some(Some(conflicts))) if text.contains(':') => {
            *doubt = Some(TURNED_INTO_DATE);
            Ok(Cow::Owned(format!("{nodes}:{conflicts}")))
        }
        _ => {
            Err(format!("it takes nodes:conflicts pairs; give a column of your own another name, or, {UNDO}"))
        }
    }
}

/// A cell's text, which is empty if R or pandas have marked it as missing.
#[inline]
pub fn text(cell: &[u8]) -> Cow<'_, str> {
    if cell.is_empty() {
        return Cow::Borrowed("");
    }
    Some(sheet::text(cell)).filter(|text| !is_blank(text)).unwrap_or_default()
}

/// A cell of an added column. In a file with decimal commas, a number gets the point that the next file needs.
/// The row's `duration` shows which mark the file has, unless it is a whole number.
pub fn added(cell: &[u8], delimiter: u8, duration: &[u8]) -> String {
    let text = files::decode(cell).into_owned();
    let last_mark = duration.iter().rfind(|byte| b".,".contains(byte));
    let has_decimal_commas = last_mark.map_or(delimiter != b',', |mark| *mark == b',');
    if !has_decimal_commas || !text.contains(',') {
        return text;
    }
    let plain = spelling::plain(&text, Comma::Decimal).unwrap_or_default();
    if plain.parse::<f64>().is_ok() { plain } else { text }
}

/// Whether a cell is empty, as R and pandas write that too.
pub fn is_blank(text: &str) -> bool {
    ["", "NA", "NaN", "nan"].contains(&text)
}

/// Undoes what a spreadsheet does to a fraction or a truth value.
pub fn tidy(text: &str) -> String {
    let plain = spelling::plain(text, Comma::Decimal).unwrap_or_default();
    match spelling::decimal(&plain) {
        Some(number) => number.to_string(),
        None if ["TRUE", "FALSE", "True", "False"].contains(&text) => text.to_lowercase(),
        None => plain,
    }
}

/// One spelling for all the ways of writing a value.
pub fn respelled(text: &str) -> String {
    if is_blank(text) { String::new() } else { tidy(text).to_lowercase() }
}

/// Dates and times differ with the language, but all have digits beside one of a few marks.
pub fn looks_like_date(text: &str) -> bool {
    let has_mark = text.trim_start_matches('-').contains(['/', ':', '-'])
        || text.contains(". ")
        || text.matches('.').count() == 2;
    // A spreadsheet's error, such as `#DIV/0!`, is no date.
    has_mark
        && !text.starts_with('#')
        && text.contains(|c: char| c.is_ascii_digit())
        && spelling::decimal(text).is_none()
}

#[inline]
fn digits(cell: &[u8]) -> Option<u64> {
    // Nineteen digits always fit in 64 bits.
    if !(1..=19).contains(&cell.len()) {
        return None;
    }
    cell.iter()
        .try_fold(0, |number, byte| byte.is_ascii_digit().then(|| number * 10 + u64::from(byte - b'0')))
}

/// A cell as a message quotes it.
pub fn shown(text: &str) -> String {
    if text.is_empty() { "blank".to_owned() } else { format!("`{}`", shortened(text, 40)) }
}
