//! Rows from CSV, even after a spreadsheet has saved it again.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::Path;

use csv::ByteRecord;
use rust_decimal::Decimal;

use super::Row;
use crate::algorithms::{self, Setting, Status};
use crate::experiment::{Entry, RESULT_COLUMNS};
use crate::support::error::{Error, Result};
use crate::support::names::{self, shortened};
use crate::support::sheet::{self, Sheet};
use crate::support::spelling::{self, Comma};

pub struct Reader {
    sheet: Sheet,
    record: ByteRecord,
    /// Written by appending, so an unterminated last line is torn however whole it looks.
    is_journal: bool,
    keys: Vec<(String, usize)>,
    results: [usize; RESULT_COLUMNS.len()],
    trace: Option<usize>,
    /// The user's own columns: where each is in this file, and among those of all files.
    own: Vec<(usize, Option<usize>)>,
}

/// Holds the texts of a row that is being read.
#[derive(Default)]
pub struct Texts([String; 4]);

impl Reader {
    /// `keys` are the names of setting columns. A file that is gone or has no rows yet gives `None`.
    pub fn open(path: &Path, keys: &BTreeSet<String>, is_journal: bool) -> Result<Option<Self>> {
        let is_header = |cells: &[String]| {
            ["algorithm", "repetition"].iter().all(|name| cells.iter().any(|cell| names::same(cell, name)))
        };
        let bad = |problem: String| {
            Error::BadInput(format!(
                "{}: {problem}; restore the file, or start again with `nqbench run --fresh`",
                path.display()
            ))
        };
        let sheet = match Sheet::open(path, is_header) {
            Err(_) if !path.exists() => return Ok(None),
            Ok(None) if is_journal || path.metadata().is_ok_and(|file| file.len() == 0) => return Ok(None),
            opened => opened?
                .ok_or_else(|| bad("found no header row with `algorithm` and `repetition`".to_owned()))?,
        };
        let mut results = [0; RESULT_COLUMNS.len()];
        for (place, name) in results.iter_mut().zip(RESULT_COLUMNS) {
            *place = match sheet.column(name) {
                Some(place) => place,
                None if is_journal => return Ok(None),
                None if name == "note" => usize::MAX,
                None => return Err(bad(format!("the column `{name}` is missing"))),
            };
        }
        let keys: Vec<(String, usize)> =
            keys.iter().filter_map(|key| Some((key.clone(), sheet.column(key)?))).collect();
        let trace = sheet.column("trace");
        let is_ours = |place: &usize| {
            results.contains(place) || trace == Some(*place) || keys.iter().any(|(_, key)| key == place)
        };
        let own =
            (0..sheet.header.len()).filter(|place| !is_ours(place)).map(|place| (place, None)).collect();
        Ok(Some(Self { sheet, record: ByteRecord::new(), is_journal, keys, results, trace, own }))
    }

    /// Moves to the next whole row.
    pub fn advance(&mut self) -> Result<bool> {
        if !self.sheet.next(&mut self.record)? {
            return Ok(false);
        }
        let is_short = self.record.len() < self.sheet.header.len();
        if self.sheet.is_unterminated
            && !self.is_journal
            && self.record[self.record.len() - 1].contains(&b'\n')
        {
            return Err(self.error("a quote opens here and never closes; remove it"));
        }
        if self.sheet.is_unterminated && (self.is_journal || is_short) {
            return Ok(false);
        }
        // Spreadsheets may drop empty cells at the end of a row, but a duration is never empty.
        let [.., duration, _board, _note] = self.results;
        if self.record.len() <= duration {
            return Err(self.error("the row ends too early; remove it, and `nqbench run` makes it again"));
        }
        self.sheet.check_width(&self.record).map_err(|problem| self.error(problem)).map(|()| true)
    }

    pub fn line(&self) -> u64 {
        sheet::line(&self.record)
    }

    pub fn error(&self, problem: impl std::fmt::Display) -> Error {
        self.sheet.error(&self.record, problem)
    }

    fn cell(&self, place: usize) -> &[u8] {
        self.record.get(place).unwrap_or_default()
    }

    /// Bytes that are equal for rows whose setting cells are.
    pub fn setting_bytes(&self, bytes: &mut Vec<u8>) {
        bytes.clear();
        for (_, place) in &self.keys {
            bytes.extend_from_slice(self.cell(*place));
            bytes.push(0);
        }
    }

    /// The row's setting. `tidied` reads `0,5` as 0.5 and `TRUE` as true even where any text would do.
    pub fn entry(&self, tidied: bool) -> Result<Entry> {
        let cells = self.keys.iter().map(|(key, place)| (key.as_str(), sheet::text(self.cell(*place))));
        let cells: Vec<(&str, Cow<str>)> =
            cells.filter(|(_, text)| !(text.is_empty() || tidied && is_blank(text))).collect();
        let text_of =
            |name: &str| cells.iter().find(|(key, _)| *key == name).map(|(_, text)| text.to_string());
        let refuse = |message: String| self.error(message.replace('\n', "; "));
        let algorithm = algorithms::find(&text_of("algorithm").unwrap_or_default()).map_err(refuse)?;
        let mut given: Vec<(&str, String)> = Vec::new();
        for (key, text) in cells.iter().filter(|(key, _)| !["algorithm", "label"].contains(key)) {
            let kind = algorithm.parameter(key).map(|parameter| &parameter.kind);
            let is_integer = *key == "n" || matches!(kind, Some(algorithms::Kind::Integer { .. }));
            given.push((
                key,
                match kind {
                    _ if is_integer => self
                        .whole(text)
                        .map_err(|problem| refuse(format!("column `{key}`: {problem}")))?
                        .to_string(),
                    Some(algorithms::Kind::Real { .. }) => tidy(text),
                    None if tidied => tidy(text),
                    _ => text.to_string(),
                },
            ));
        }
        let given: Vec<(&str, &str)> = given.iter().map(|(key, text)| (*key, text.as_str())).collect();
        let setting = Setting::parse(algorithm, &given).map_err(|mistake| refuse(mistake.message))?;
        // A default must not stand in for a value that was lost.
        if let Some((key, _)) = setting.values().find(|(key, _)| text_of(key).is_none()) {
            return Err(refuse(format!("the row has no `{key}`; restore that column")));
        }
        Ok(Entry { label: text_of("label"), ..Entry::new(setting) })
    }

    pub fn row<'a>(&mut self, texts: &'a mut Texts, own_columns: &mut Vec<String>) -> Result<Row<'a>> {
        let [repetition, seed, status, conflicts, nodes, steps, backtracks, solutions, duration, board, note] =
            self.results;
        let Texts([board_text, note_text, trace_text, own]) = texts;
        for (text, place) in [
            (&mut *board_text, board),
            (&mut *note_text, note),
            (&mut *trace_text, self.trace.unwrap_or(usize::MAX)),
        ] {
            text.clear();
            if !self.cell(place).is_empty() {
                text.push_str(&sheet::text(self.cell(place)));
            }
        }
        self.read_own(own, own_columns);
        let required = |place: usize, least: u32| {
            let count = self
                .count(place)?
                .and_then(|count| u32::try_from(count).ok())
                .filter(|&count| count >= least);
            count.ok_or_else(|| {
                self.bad_cell(place, format!("it takes a whole number from {least} to {}", u32::MAX))
            })
        };
        Ok(Row {
            repetition: required(repetition, 1)?,
            seed: required(seed, 0)?,
            status: self.status(status)?,
            conflicts: self.count(conflicts)?,
            nodes: self.count(nodes)?,
            steps: self.count(steps)?,
            backtracks: self.count(backtracks)?,
            solutions: self.count(solutions)?,
            nanoseconds: self.nanoseconds(duration)?,
            board: board_text,
            note: note_text,
            trace: trace_text,
            own,
        })
    }

    fn read_own(&mut self, own: &mut String, own_columns: &mut Vec<String>) {
        own.clear();
        if self.own.is_empty() {
            return;
        }
        let mut cells = Vec::new();
        for (place, index) in &mut self.own {
            let (name, cell) = (&self.sheet.header[*place], self.record.get(*place).unwrap_or_default());
            if name.is_empty() && cell.is_empty() {
                continue;
            }
            let index = *index.get_or_insert_with(|| {
                let name = if name.is_empty() { format!("column_{}", *place + 1) } else { name.clone() };
                own_columns.iter().position(|known| names::same(known, &name)).unwrap_or_else(|| {
                    own_columns.push(name);
                    own_columns.len() - 1
                })
            });
            cells.resize(cells.len().max(index + 1), String::new());
            cells[index] = sheet::verbatim(cell).replace(Row::OWN_END, " ");
        }
        cells.iter().for_each(|cell| own.extend(cell.chars().chain([Row::OWN_END])));
    }

    fn bad_cell(&self, place: usize, remedy: impl std::fmt::Display) -> Error {
        self.error(format!(
            "column `{}` cannot be `{}`; {remedy}",
            self.sheet.header[place],
            shortened(&sheet::text(self.cell(place)), 40)
        ))
    }

    fn status(&self, place: usize) -> Result<Status> {
        let exact = Status::ALL.into_iter().find(|status| status.name().as_bytes() == self.cell(place));
        let typed = || {
            Status::ALL.into_iter().find(|status| names::same(status.name(), &sheet::text(self.cell(place))))
        };
        exact.or_else(typed).ok_or_else(|| {
            self.bad_cell(place, format!("it takes {}", Status::ALL.map(Status::name).join(", ")))
        })
    }

    #[inline]
    fn count(&self, place: usize) -> Result<Option<u64>> {
        let cell = self.cell(place);
        if cell.is_empty() || digits(cell).is_some() {
            return Ok(digits(cell));
        }
        let text = sheet::text(cell);
        if is_blank(&text) {
            return Ok(None);
        }
        // 1.23457E+11 has lost digits, where 1.234E+03 has them all.
        let has_lost_digits = |count: u64| {
            text.split_once(['e', 'E']).is_some_and(|(kept, _)| {
                count > 0 && kept.matches(|c: char| c.is_ascii_digit()).count() <= count.ilog10() as usize
            })
        };
        match self.whole(&text) {
            Ok(count) if has_lost_digits(count) => {
                Err(self.bad_cell(place, "a spreadsheet has rounded it; save it with all its digits"))
            }
            read => read.map(Some).map_err(|problem| self.bad_cell(place, problem)),
        }
    }

    fn whole(&self, text: &str) -> Result<u64, String> {
        let mark = [',', '.'].into_iter().find(|&mark| spelling::is_grouped(text, mark));
        let plain = match mark {
            // Only 8.000 could be either a whole number with decimals or one with a separator.
            Some(mark)
                if text.len() <= 7
                    && text.ends_with("000")
                    && (mark, self.sheet.delimiter) != (',', b',') =>
            {
                return Err(format!("`{text}` is ambiguous; save numbers without thousands separators"));
            }
            Some(mark) => text.replace(mark, ""),
            None => spelling::plain(text, Comma::Decimal)?,
        };
        spelling::whole(&plain)
            .and_then(|count| count.try_into().ok())
            .ok_or_else(|| "it takes a whole number, 0 or more".to_owned())
    }

    #[inline]
    fn nanoseconds(&self, place: usize) -> Result<Option<u64>> {
        if let [microseconds @ .., b'.', _, _, _] = self.cell(place)
            && let (Some(whole @ ..10_000_000_000_000_000), Some(part)) =
                (digits(microseconds), digits(&self.cell(place)[microseconds.len() + 1..]))
        {
            return Ok(Some(whole * 1000 + part));
        }
        let text = sheet::text(self.cell(place));
        let nanoseconds = spelling::decimal(&tidy(&text))
            .and_then(|microseconds| microseconds.checked_mul(Decimal::ONE_THOUSAND));
        match nanoseconds
            .and_then(|nanoseconds| u64::try_from(nanoseconds.round().normalize().mantissa()).ok())
        {
            None if !is_blank(&text) => Err(self.bad_cell(place, "it takes microseconds, as a number")),
            nanoseconds => Ok(nanoseconds),
        }
    }
}

/// Whether a cell is empty, as R and pandas write that too.
fn is_blank(text: &str) -> bool {
    ["", "NA", "NaN", "nan"].contains(&text)
}

#[inline]
fn digits(cell: &[u8]) -> Option<u64> {
    let is_plain = (1..=19).contains(&cell.len()) && cell.iter().all(u8::is_ascii_digit);
    is_plain.then(|| cell.iter().fold(0, |number, digit| number * 10 + u64::from(digit - b'0')))
}

/// Undoes what a spreadsheet does to a fraction or a truth value.
fn tidy(text: &str) -> String {
    let plain = spelling::plain(text, Comma::Decimal).unwrap_or_default();
    match spelling::decimal(&plain) {
        Some(number) => number.to_string(),
        None if ["TRUE", "FALSE", "True", "False"].contains(&text) => text.to_lowercase(),
        None => plain,
    }
}
