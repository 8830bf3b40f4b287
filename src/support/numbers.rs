//! Numbers for people to read. Files hold them unrounded.

/// `1,234,567`.
pub fn grouped(number: impl itoa::Integer) -> String {
    group_digits(itoa::Buffer::new().format(number))
}

pub fn group_digits(number: &str) -> String {
    let mut text = number.to_owned();
    let first_digit = usize::from(number.starts_with('-'));
    let mut end = number.find('.').unwrap_or(number.len());
    while end > first_digit + 3 {
        end -= 3;
        text.insert(end, ',');
    }
    text
}

/// `1 run`, `2,000 runs`.
pub fn counted(count: impl itoa::Integer, noun: &str) -> String {
    let count = grouped(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// At least three significant digits, and every digit before the point.
pub fn rounded(value: f64) -> String {
    if value.is_infinite() {
        return if value > 0.0 { "∞" } else { "-∞" }.to_owned();
    }
    let decimals = if value.fract() == 0.0 { 0.0 } else { 2.0 - value.abs().log10().floor() };
    with_decimals(value, decimals.clamp(0.0, 12.0) as usize)
}

pub fn with_decimals(value: f64, decimals: usize) -> String {
    group_digits(&format!("{value:.decimals$}"))
}

/// A share from 0 to 1 in percent. Only none reads as 0 and only all as 100.
pub fn percent(share: f64) -> String {
    let distance = (100.0 * share).abs().min((100.0 - 100.0 * share).abs());
    let decimals = if distance < 1e-9 { 1.0 } else { (-distance.log10() - 1e-6).ceil().max(1.0) };
    // Without the noise of floating point, a half goes to the even digit, so that a share and its rest add up to 100.
    let scale = 10f64.powi(decimals as i32);
    let last_digits = ((100.0 * share * scale * 1e6).round() / 1e6).round_ties_even();
    let text = format!("{:.*}", decimals as usize, last_digits / scale);
    if text == "-0.0" { "0.0".to_owned() } else { text }
}

/// `20 runs` if all the counts are the same, and otherwise `5 to 20 runs`.
pub fn counted_range(counts: impl Iterator<Item = u64> + Clone, noun: &str) -> String {
    let fewest = counts.clone().min().unwrap_or(0);
    let most = counts.max().unwrap_or(0);
    let from = if fewest < most { format!("{} to ", grouped(fewest)) } else { String::new() };
    from + &counted(most, noun)
}

/// Microseconds in the unit that suits them.
pub fn duration(microseconds: f64) -> String {
    match microseconds.abs() {
        ..999.5 => format!("{} µs", rounded(microseconds)),
        ..999_500.0 => format!("{} ms", rounded(microseconds / 1e3)),
        _ => format!("{} s", rounded(microseconds / 1e6)),
    }
}

pub fn p_value(p: f64) -> String {
    match p {
        ..1e-300 => "<1e-300".to_owned(),
        ..0.001 => format!("{p:.1e}"),
        // Rounding must not hide which side of 5% a value lies on.
        0.04999..0.05 => "0.04999".to_owned(),
        0.0495..0.0505 => format!("{p:.5}"),
        _ => format!("{p:.3}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_keeps_what_matters() {
        assert_eq!(
            [0.0, 0.012345, 12.345, 1665.4, -1234567.0].map(rounded),
            ["0", "0.0123", "12.3", "1,665", "-1,234,567"]
        );
        assert_eq!(
            [0.0, 0.0001, 0.3563, 0.9999, 1.0].map(percent),
            ["0.0", "0.01", "35.6", "99.99", "100.0"]
        );
        assert_eq!([51.0 / 80.0, 29.0 / 80.0, 0.0035, 0.9965].map(percent), ["63.8", "36.2", "0.4", "99.6"]);
        assert_eq!([f64::NEG_INFINITY, f64::INFINITY].map(rounded), ["-∞", "∞"]);
        assert_eq!([0.5, 999.9, 2.5e6].map(duration), ["0.500 µs", "1.000 ms", "2.50 s"]);
        assert_eq!([0.049997, 0.05].map(p_value), ["0.04999", "0.05000"]);
        assert_eq!([0.0, 4e-10, 0.0499, 1.0].map(p_value), ["<1e-300", "4.0e-10", "0.04990", "1.000"]);
    }
}
