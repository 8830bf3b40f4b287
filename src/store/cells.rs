//! Single cells of `runs.csv`. What nqbench wrote takes a fast path, and a spreadsheet's spellings a slow one.
//! An error is the remedy for a cell that cannot be read.

use rust_decimal::Decimal;

use crate::search::Status;
use crate::support::spelling::{self, Comma};
use crate::support::{names, sheet};

pub fn status(cell: &[u8]) -> Result<Status, String> {
    let exact = Status::ALL.into_iter().find(|status| status.name().as_bytes() == cell);
    let typed = || Status::ALL.into_iter().find(|status| names::same(status.name(), &sheet::text(cell)));
    exact.or_else(typed).ok_or_else(|| format!("it takes {}", Status::ALL.map(Status::name).join(", ")))
}

#[inline]
pub fn count(cell: &[u8], delimiter: u8) -> Result<Option<u64>, String> {
    if let count @ Some(_) = digits(cell) {
        return Ok(count);
    }
    if cell.is_empty() {
        return Ok(None);
    }
    let text = sheet::text(cell);
    if is_blank(&text) {
        return Ok(None);
    }
    let count = whole(&text, delimiter)?;
    // 1.23457E+11 has lost digits, where 1.234E+03 has them all.
    let kept = text.split_once(['e', 'E']).map(|(kept, _)| kept.bytes().filter(u8::is_ascii_digit).count());
    if kept.is_some_and(|kept| kept < count.to_string().len()) {
        return Err("a spreadsheet has rounded it; save it with all its digits".to_owned());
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
    count.ok_or_else(|| "it takes a whole number, 0 or more".to_owned())
}

/// Reads microseconds.
#[inline]
pub fn nanoseconds(cell: &[u8]) -> Result<Option<u64>, String> {
    if let [microseconds @ .., b'.', _, _, _] = cell
        && let Some(whole @ ..10_000_000_000_000_000) = digits(microseconds)
        && let Some(part) = digits(&cell[microseconds.len() + 1..])
    {
        return Ok(Some(whole * 1000 + part));
    }
    let text = sheet::text(cell);
    let scaled = spelling::decimal(&tidy(&text)).and_then(|number| number.checked_mul(Decimal::ONE_THOUSAND));
    match scaled.and_then(|scaled| u64::try_from(scaled.round().normalize().mantissa()).ok()) {
        None if !is_blank(&text) => Err("it takes microseconds, as a number".to_owned()),
        nanoseconds => Ok(nanoseconds),
    }
}

pub fn is_trace(text: &str) -> bool {
    text.is_empty()
        || (text.contains(':') && text.bytes().all(|byte| byte.is_ascii_digit() || b": ".contains(&byte)))
}

/// Whether a cell is empty, as R and pandas write that too.
pub fn is_blank(text: &str) -> bool {
    ["", "NA", "NaN", "nan"].contains(&text)
}

#[inline]
fn digits(cell: &[u8]) -> Option<u64> {
    let is_plain = (1..=19).contains(&cell.len()) && cell.iter().all(u8::is_ascii_digit);
    is_plain.then(|| cell.iter().fold(0, |number, digit| number * 10 + u64::from(digit - b'0')))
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
