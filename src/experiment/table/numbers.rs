//! The numbers in a table's cells, with their separators and units.

use super::words::{microseconds_in, undecorated};
use crate::support::spelling::{self, Comma};

pub fn is_blank(cell: &str) -> bool {
    const BLANKS: [&str; 10] = ["", "-", "--", "–", "—", "na", "n/a", "#n/a", "nan", "null"];
    let cell = undecorated(cell);
    BLANKS.iter().any(|blank| blank.eq_ignore_ascii_case(&cell))
}

/// `2,500 µs ± 30` is the number `2,500` and the unit `µs`.
pub fn number_and_unit(cell: &str) -> (String, String) {
    let cell = undecorated(cell).replace("+/-", "±");
    let (value, spread) = cell.split_once('±').unwrap_or((&cell, ""));
    let is_unit = |c: char| c.is_alphabetic() || c == '%';
    let unit_of =
        |text: &str| text.trim_end()[text.trim_end().trim_end_matches(is_unit).len()..].to_lowercase();
    let unit = Some(unit_of(value)).filter(|unit| !unit.is_empty()).unwrap_or_else(|| unit_of(spread));
    (value.trim().trim_end_matches(is_unit).trim().to_owned(), unit)
}

/// What a file's own numbers say of `1,665` and `1.665`.
#[derive(Clone, Copy)]
pub struct Numbers {
    comma: Comma,
    point_is_decimal: bool,
}

/// The marks that some cell is sure to use as its decimal mark.
#[derive(Default)]
pub struct DecimalMarks {
    comma: bool,
    point: bool,
}

impl DecimalMarks {
    pub fn look_at(&mut self, cell: &str) {
        // Most cells of a large table can show nothing new.
        if (self.comma || !cell.contains(',')) && (self.point || !cell.contains('.')) {
            return;
        }
        let (number, _) = number_and_unit(cell);
        let is_decimal = |mark: char| {
            number.chars().all(|c| c.is_ascii_digit() || c == ',' || c == '.')
                && number.matches(mark).count() == 1
                && number.rfind([',', '.']) == number.rfind(mark)
                && !spelling::is_grouped(&number, mark)
        };
        self.comma |= is_decimal(',');
        self.point |= is_decimal('.');
    }

    pub fn numbers(&self, delimiter: u8) -> Numbers {
        // Semicolons are what spreadsheets use where the comma is the decimal mark.
        let comma = match (self.comma, self.point) {
            (true, false) => Comma::Decimal,
            (false, true) => Comma::Thousands,
            (false, false) if delimiter != b';' => Comma::Thousands,
            _ => Comma::Unknown,
        };
        Numbers { comma, point_is_decimal: self.point || (delimiter != b';' && !self.comma) }
    }

    /// The same for a table of single runs, whose times have three decimals as often as thousands.
    pub fn numbers_of_runs(&self, delimiter: u8) -> Numbers {
        let numbers = self.numbers(delimiter);
        let is_open = !self.comma && !self.point && delimiter != b',';
        if is_open { Numbers { comma: Comma::Unknown, ..numbers } } else { numbers }
    }
}

impl Numbers {
    /// For a column that may have been spelled elsewhere than the rest of its file.
    pub fn without_thousands(self) -> Self {
        if self.comma == Comma::Thousands { Self { comma: Comma::Unknown, ..self } } else { self }
    }

    /// `None` if the cell is no finite number.
    pub fn value(self, cell: &str) -> Result<Option<f64>, String> {
        let as_it_stands =
            if self.point_is_decimal || !cell.contains('.') { cell.parse().ok() } else { None };
        let value: Option<f64> = match as_it_stands {
            None => self.plain(&undecorated(cell).replace('−', "-"))?.parse().ok(),
            value => value,
        };
        Ok(value.filter(|value| value.is_finite()))
    }

    /// The same for a cell that holds a count, in which a mark can only set thousands apart.
    pub fn value_of_count(self, cell: &str) -> Result<Option<f64>, String> {
        let mark = if self.comma == Comma::Decimal { '.' } else { ',' };
        if spelling::is_grouped(cell, mark) { self.value(&cell.replace(mark, "")) } else { self.value(cell) }
    }

    /// `None` if the cell is no time. One without a unit has this many microseconds as its unit.
    pub fn microseconds(self, cell: &str, unit: Option<f64>) -> Result<Option<f64>, String> {
        if !cell.ends_with(char::is_alphabetic) {
            return Ok(self.value(cell)?.zip(unit).map(|(value, unit)| value * unit));
        }
        let (number, unit) = number_and_unit(cell);
        Ok(self.value(&number)?.zip(microseconds_in(&unit)).map(|(value, unit)| value * unit))
    }

    pub fn plain(self, cell: &str) -> Result<String, String> {
        if !self.point_is_decimal && cell.matches('.').count() == 1 && spelling::is_grouped(cell, '.') {
            return Err(format!(
                "`{cell}` may mean {} or a fraction; write it without a thousands separator, or with a fourth decimal",
                cell.replace('.', "")
            ));
        }
        spelling::plain(cell, self.comma)
    }
}
