//! Numbers as people and spreadsheets spell them.

use rust_decimal::Decimal;

/// An exact number in plain or scientific notation: `8`, `8.0`, `1e4`, `10_000`.
pub fn decimal(text: &str) -> Option<Decimal> {
    let text = text.trim().replace('_', "").replace('−', "-");
    let (digits, exponent) = match text.split_once(['e', 'E']) {
        Some((digits, exponent)) => (digits, exponent.parse::<i8>().ok()?),
        None => (text.as_str(), 0),
    };
    let factor = if exponent < 0 { Decimal::new(1, 1) } else { Decimal::TEN };
    let digits = Decimal::from_str_exact(digits).ok()?;
    let scaled = (0..exponent.unsigned_abs()).try_fold(digits, |value, _| value.checked_mul(factor))?;
    (scaled.is_zero() == digits.is_zero()).then(|| scaled.normalize())
}

pub fn whole(text: &str) -> Option<i128> {
    decimal(text).filter(|value| value.scale() == 0).map(|value| value.mantissa())
}

/// What one comma before exactly three digits means: `1,665` is 1665 or 1.665.
#[derive(Clone, Copy, PartialEq)]
pub enum Comma {
    Decimal,
    Thousands,
    Unknown,
}

/// A spreadsheet's number in plain notation, with a decimal point and no grouping. Text that is no
/// number comes back as it is.
pub fn plain(cell: &str, comma: Comma) -> Result<String, String> {
    let is_spacer = |c: char| c.is_whitespace() || c == '\'' || c == '’';
    let text: String = cell.chars().filter(|c| !is_spacer(*c)).collect();
    if !text.chars().all(|c| c.is_ascii_digit() || ".,+-eE".contains(c)) {
        return Ok(cell.to_owned());
    }
    let decimal_mark = match (text.rfind(','), text.rfind('.')) {
        (Some(last_comma), Some(last_point)) if last_comma > last_point => ',',
        (Some(_), Some(_)) => '.',
        (Some(_), None) if text.matches(',').count() > 1 => '.',
        (Some(_), None) if is_grouped(&text, ',') => match comma {
            Comma::Decimal => ',',
            Comma::Thousands => '.',
            Comma::Unknown => {
                let (thousands, fraction) = (text.replace(',', ""), text.replace(',', "."));
                return Err(format!("`{cell}` may mean {thousands} or {fraction}; write it as one of these"));
            }
        },
        (Some(_), None) => ',',
        (None, _) if text.matches('.').count() > 1 => ',',
        (None, _) => '.',
    };
    let group_mark = if decimal_mark == ',' { '.' } else { ',' };
    let before_mark = text.split(decimal_mark).next().unwrap_or_default();
    let spaced = cell.trim().split(decimal_mark).next().unwrap_or_default().replace(is_spacer, " ");
    if (text.contains(group_mark) && !is_grouped(before_mark, group_mark))
        || (spaced.contains(' ') && !is_grouped(&spaced, ' '))
    {
        return Ok(cell.to_owned());
    }
    Ok(text.replace(group_mark, "").replace(decimal_mark, "."))
}

/// What the last digit of a number is worth: 0.01 in `3.25`, and 100 in `1.2E+03`.
pub fn last_digit_value(number: &str) -> f64 {
    let (digits, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let decimals = digits.rfind(['.', ',']).map_or(0, |mark| digits.len() - mark - 1);
    10f64.powi(exponent.parse::<i32>().unwrap_or(0).saturating_sub(decimals as i32))
}

/// Whether `mark` splits the digits as a thousands separator would.
pub fn is_grouped(text: &str, mark: char) -> bool {
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    text.trim_start_matches(['-', '+']).split_once(mark).is_some_and(|(first, rest)| {
        (1..=3).contains(&first.len())
            && digits(first)
            && !first.starts_with('0')
            && rest.split(mark).all(|group| group.len() == 3 && digits(group))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_are_exact() {
        for text in ["10000", "1e4", "1E+04", "10_000", "10000.0", " 0.1e5 "] {
            assert_eq!(whole(text), Some(10_000), "{text}");
        }
        for text in ["8.5", "nan", "inf", "", "1e99", "1e-99", "1,5"] {
            assert_eq!(whole(text), None, "{text}");
        }
    }

    #[test]
    fn separators_are_read_or_named() {
        for (cell, expected) in [
            ("0,5", "0.5"),
            ("1.234,5", "1234.5"),
            ("1,234.5", "1234.5"),
            ("1 234", "1234"),
            ("1,234,567", "1234567"),
            ("1 2", "1 2"),
        ] {
            assert_eq!(plain(cell, Comma::Unknown).unwrap(), expected);
        }
        assert_eq!(plain("1,665", Comma::Decimal).unwrap(), "1.665");
        assert_eq!(plain("1,665", Comma::Thousands).unwrap(), "1665");
        assert!(plain("1,665", Comma::Unknown).unwrap_err().contains("1665 or 1.665"));
    }
}
