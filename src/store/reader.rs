//! Rows from CSV, even after a spreadsheet has saved it again.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::Path;

use csv::ByteRecord;

use super::Row;
use super::cells::{self, is_blank, tidy};
use crate::experiment::{Entry, columns};
use crate::search::{Counter, Counts, Kind, Registry, Setting};
use crate::support::error::{Error, Result};
use crate::support::names::{self, shortened};
use crate::support::sheet::{self, Sheet};
use crate::support::spelling::is_grouped;

pub struct Reader {
    sheet: Sheet,
    record: ByteRecord,
    /// Written by appending, so an unterminated last line is torn however whole it looks.
    is_journal: bool,
    keys: Vec<(String, usize)>,
    results: [usize; 11],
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
        let mut results = [0; 11];
        for (place, name) in results.iter_mut().zip(columns::of_every_run()) {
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

    /// The name of a column of the user's own that is also one of `keys`.
    pub fn own_column_among(&self, keys: &BTreeSet<String>) -> Option<&str> {
        let mut own = self.own.iter().map(|(place, _)| self.sheet.header[*place].as_str());
        own.find(|name| keys.iter().any(|key| names::same(key, name)))
    }

    /// Whether the row's duration could have a thousands separator in place of its three decimals.
    pub fn has_ambiguous_duration(&self) -> bool {
        let [.., duration, _board, _note] = self.results;
        let marks: &[char] = if self.sheet.delimiter == b',' { &[','] } else { &[',', '.'] };
        marks.iter().any(|&mark| {
            self.cell(duration).contains(&(mark as u8)) && is_grouped(&sheet::text(self.cell(duration)), mark)
        })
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
    pub fn entry(&self, tidied: bool, registry: &Registry) -> Result<Entry> {
        let cells = self.keys.iter().map(|(key, place)| (key.as_str(), sheet::text(self.cell(*place))));
        let cells: Vec<(&str, Cow<str>)> =
            cells.filter(|(_, text)| !(text.is_empty() || tidied && is_blank(text))).collect();
        let text_of =
            |name: &str| cells.iter().find(|(key, _)| *key == name).map(|(_, text)| text.to_string());
        let refuse = |message: String| self.error(message.replace('\n', "; "));
        let algorithm = registry.find(&text_of("algorithm").unwrap_or_default()).map_err(refuse)?;
        let mut given: Vec<(&str, String)> = Vec::new();
        for (key, text) in cells.iter().filter(|(key, _)| !["algorithm", "label"].contains(key)) {
            let kind = algorithm.parameter(key).map(|parameter| &parameter.kind);
            let is_integer = *key == "n" || matches!(kind, Some(Kind::Integer { .. }));
            given.push((
                key,
                match kind {
                    _ if is_integer => cells::whole(text, self.sheet.delimiter)
                        .map_err(|remedy| refuse(format!("column `{key}` cannot be `{text}`; {remedy}")))?
                        .to_string(),
                    Some(Kind::Real { .. }) => tidy(text),
                    None if tidied => tidy(text),
                    _ => text.to_string(),
                },
            ));
        }
        let given: Vec<(&str, &str)> = given.iter().map(|(key, text)| (*key, text.as_str())).collect();
        let setting = Setting::parse(algorithm, &given).map_err(|mistake| refuse(mistake.message))?;
        // A default must not stand in for a value that was lost.
        if let Some((key, _)) = setting.stated_values().find(|(key, _)| text_of(key).is_none()) {
            return Err(refuse(format!("the row has no `{key}`; restore that column")));
        }
        Ok(Entry { label: text_of("label"), ..Entry::new(setting) })
    }

    pub fn row<'a>(&mut self, texts: &'a mut Texts, own_columns: &mut Vec<String>) -> Result<Row<'a>> {
        let [repetition, seed, status, counters @ .., duration, board, note] = self.results;
        let Texts([board_text, note_text, trace_text, own]) = texts;
        for (text, place) in [
            (&mut *board_text, board),
            (&mut *note_text, note),
            (&mut *trace_text, self.trace.unwrap_or(usize::MAX)),
        ] {
            text.clear();
            if !self.cell(place).is_empty() {
                text.push_str(
                    Some(&*sheet::text(self.cell(place))).filter(|text| !is_blank(text)).unwrap_or_default(),
                );
            }
        }
        if let Some(place) = self.trace.filter(|_| !cells::is_trace(trace_text)) {
            return Err(self
                .bad_cell(place, "it takes nodes:conflicts pairs; give a column of your own another name"));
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
        let mut counts = Counts::default();
        for (counter, place) in Counter::always_stored().zip(counters) {
            counts[counter] = self.count(place)?;
        }
        Ok(Row {
            repetition: required(repetition, 1)?,
            seed: required(seed, 0)?,
            status: self.parse(status, cells::status)?,
            counts,
            nanoseconds: self.parse(duration, cells::nanoseconds)?,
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

    #[inline]
    fn parse<T>(&self, place: usize, read: impl Fn(&[u8]) -> Result<T, String>) -> Result<T> {
        read(self.cell(place)).map_err(|remedy| self.bad_cell(place, remedy))
    }

    #[inline]
    fn count(&self, place: usize) -> Result<Option<u64>> {
        self.parse(place, |cell| cells::count(cell, self.sheet.delimiter))
    }
}
