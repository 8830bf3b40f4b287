//! Squares as people write them: `1A` is the top left one.

use std::fmt;
use std::str::FromStr;

use crate::support::names::shortened;

/// A square, with row and column from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    pub row: u32,
    pub column: u32,
}

impl Square {
    pub fn attacks(self, other: Self) -> bool {
        let (down, across) = (self.row.abs_diff(other.row), self.column.abs_diff(other.column));
        self != other && (down == 0 || across == 0 || down == across)
    }

    /// `row:column`, from 1.
    pub fn numeric(self) -> String {
        format!("{}:{}", self.row + 1, self.column + 1)
    }

    /// Checks that queens on these squares stand on an `n` × `n` board in peace.
    pub fn check_placement(squares: &[Self], n: usize) -> Result<(), String> {
        for (index, &square) in squares.iter().enumerate() {
            if square.row.max(square.column) as usize >= n {
                return Err(format!(
                    "the fixed queen {square} is off the {n} × {n} board; move it or raise n"
                ));
            }
            if let Some(other) = squares[..index].iter().find(|other| other.attacks(square)) {
                return Err(format!(
                    "the fixed queens {other} and {square} attack each other; move or remove one"
                ));
            }
        }
        Ok(())
    }
}

/// A column's name, as in a spreadsheet: A to Z, then AA.
pub fn column_letters(column: u32) -> String {
    let letter = char::from(b'A' + (column % 26) as u8);
    if column < 26 { letter.to_string() } else { format!("{}{letter}", column_letters(column / 26 - 1)) }
}

fn column_number(letters: &str) -> Option<u32> {
    letters.bytes().try_fold(0u32, |number, letter| {
        let digit = letter.is_ascii_alphabetic().then(|| letter.to_ascii_uppercase() - b'A' + 1)?;
        number.checked_mul(26)?.checked_add(digit.into())
    })
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.row + 1, column_letters(self.column))
    }
}

impl FromStr for Square {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let from_one = || -> Option<(u32, u32)> {
            if let Some((row, column)) = text.split_once(':') {
                return Some((row.parse().ok()?, column.parse().ok()?));
            }
            let letters = text.trim_matches(|c: char| c.is_ascii_digit());
            let digits = text.strip_suffix(letters).or(text.strip_prefix(letters))?;
            Some((digits.parse().ok()?, column_number(letters)?))
        };
        from_one()
            .and_then(|(row, column)| Some(Self { row: row.checked_sub(1)?, column: column.checked_sub(1)? }))
            .ok_or_else(|| {
                format!(
                    "`{}` is not a square; write it as 1A, A1 or 1:1 (row:column, from 1)",
                    shortened(text, 30)
                )
            })
    }
}

/// Reads squares with spaces or commas between, into row order.
pub fn parse_squares(text: &str) -> Result<Vec<Square>, String> {
    let words =
        text.split(|c: char| c.is_whitespace() || c == ',' || c == ';').filter(|word| !word.is_empty());
    let mut squares = words.map(str::parse).collect::<Result<Vec<Square>, String>>()?;
    squares.sort_unstable();
    squares.dedup();
    Ok(squares)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn letters_go_on_as_in_a_spreadsheet() {
        assert_eq!([0, 25, 26, 701, 702].map(column_letters), ["A", "Z", "AA", "ZZ", "AAA"]);
        assert_eq!("3:27".parse::<Square>().unwrap().to_string(), "3AA");
        for text in ["", "1", "A", "0A", "1A1", "A1A", "1:0", "1é", "1ZZZZZZZZZ"] {
            assert!(text.parse::<Square>().is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn every_notation_reads_back(row in 0..100_000u32, column in 0..100_000u32) {
            let square = Square { row, column };
            let letter_first = format!("{}{}", column_letters(column), row + 1);
            for text in [square.to_string(), square.to_string().to_lowercase(), square.numeric(), letter_first] {
                prop_assert_eq!(text.parse(), Ok(square));
            }
        }
    }
}
