//! Reads one file of rows, and groups them by the text of their setting cells. What those cells mean
//! is left to later stages.

use std::fmt::Display;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use csv::ByteRecord;
use foldhash::HashMap;
use indexmap::IndexSet;

use super::cells::{self, Doubt, DurationSpelling, shown};
use super::contents::Cells;
use super::digest::Digest;
use super::header::{Expected, Header};
use crate::rows::{PACKED_NUMBERS, Row, Rows, columns, push_own_cell};
use crate::search::{Counts, key};
use crate::support::error::{Error, Result, cannot};
use crate::support::files;
use crate::support::names;
use crate::support::sheet::{self, Sheet};

#[derive(Default)]
pub struct FileOfRows {
    pub groups: Vec<Group>,
    pub own_columns: Vec<String>,
    /// What it has that no row carries, such as a title above the header.
    pub loose_text: Option<&'static str>,
    pub has_trace_column: bool,
    pub delimiter: u8,
}

/// The rows whose setting cells have the same text.
#[derive(Default)]
pub struct Group {
    /// They do not include the label, which is no part of a setting.
    pub cells: Cells,
    pub labels: IndexSet<String>,
    pub rows: Rows,
    /// Each row's line in the file.
    pub lines: Vec<u32>,
    pub digest: Digest,
    pub durations: DurationSpelling,
    /// The refusal of the first cell that may have been altered.
    pub doubt: Option<Error>,
    /// Whether the manifest says that nqbench wrote exactly these setting cells.
    pub is_confirmed: bool,
}

impl Group {
    pub fn cell(&self, column: &str) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

/// A file that `is_appended` to may end in a torn line, however whole that looks. A file that is
/// gone or empty has no rows.
pub fn read(path: &Path, expected: &Expected, is_appended: bool) -> Result<FileOfRows> {
    match Reader::open(path, expected, is_appended)? {
        Some(reader) => reader.read_all(),
        None => Ok(FileOfRows::default()),
    }
}

struct Reader {
    sheet: Sheet,
    header: Header,
    is_appended: bool,
    loose_text: Option<&'static str>,
}

impl Reader {
    fn open(path: &Path, expected: &Expected, is_appended: bool) -> Result<Option<Self>> {
        let mut text = match files::open_text(path) {
            Err(error) if files::is_absent(&error) => return Ok(None),
            opened => BufReader::new(opened.map_err(cannot("read", path))?),
        };
        let mut first_line = Vec::new();
        text.read_until(b'\n', &mut first_line).map_err(cannot("read", path))?;
        let has_torn_header = is_appended && !first_line.contains(&b'\n') && !first_line.contains(&b'\r');
        if first_line.is_empty() || has_torn_header {
            return Ok(None);
        }
        let refuse = |problem: &str| {
            let remedy = "restore the file, or start again with `nqbench run --fresh`";
            Error::BadInput(format!("{}: {problem}; {remedy}", path.display()))
        };
        let is_header = |cells: &[String]| {
            let has = |name: &str| cells.iter().any(|cell| names::same(cell, name));
            has(&key::ALGORITHM) && has(columns::REPETITION)
        };
        let sheet = Sheet::new(path, std::io::Cursor::new(first_line).chain(text), is_header)?;
        let sheet = sheet.ok_or_else(|| refuse("found no header row with `algorithm` and `repetition` (a file in UTF-16 needs a byte order mark)"))?;
        sheet.check_names(|a, b| a == b)?;
        let header = Header::read(&sheet.header, expected)
            .map_err(|missing| refuse(&format!("the column `{missing}` is missing")))?;
        Ok(Some(Self {
            loose_text: sheet.has_title.then_some("text above the header"),
            sheet,
            header,
            is_appended,
        }))
    }

    fn read_all(mut self) -> Result<FileOfRows> {
        let label_place = self.header.settings.iter().position(|(name, _)| name == key::LABEL.name());
        let label_place = label_place.map(|place| self.header.settings.remove(place).1);
        let mut groups: Vec<Group> = Vec::new();
        let mut group_of: HashMap<Vec<u8>, usize> = HashMap::default();
        let mut record = ByteRecord::new();
        let mut setting_bytes = Vec::new();
        while self.advance(&mut record)? {
            setting_bytes.clear();
            for (_, place) in &self.header.settings {
                setting_bytes.extend_from_slice(cell(&record, *place));
                setting_bytes.push(0);
            }
            let index = group_of.get(&setting_bytes).copied().unwrap_or(groups.len());
            if index == groups.len() {
                group_of.insert(setting_bytes.clone(), index);
                groups.push(Group { cells: self.setting_cells(&record), ..Group::default() });
            }
            let group = &mut groups[index];
            let label = label_place.map(|place| sheet::text(cell(&record, place))).unwrap_or_default();
            if !label.is_empty() && !group.labels.contains(label.as_ref()) {
                group.labels.insert(label.into_owned());
            }
            self.add_row(&record, group)?;
        }
        let has_cell_in = |name: &String| {
            let mut rows = groups.iter().flat_map(|group| group.rows.iter());
            rows.any(|row| row.own_cells().any(|(column, _)| column == name))
        };
        // Spreadsheets may save columns that have neither a name nor a cell.
        let is_used =
            |(name, place): &&(String, usize)| !self.sheet.header[*place].is_empty() || has_cell_in(name);
        let own_columns = self.header.own.iter().filter(is_used).map(|(name, _)| name.clone()).collect();
        Ok(FileOfRows {
            groups,
            own_columns,
            loose_text: self.loose_text,
            has_trace_column: self.header.trace.is_some(),
            delimiter: self.sheet.delimiter,
        })
    }

    /// Moves to the next whole row.
    fn advance(&mut self, record: &mut ByteRecord) -> Result<bool> {
        if !self.sheet.next(record)? {
            return Ok(false);
        }
        let width = self.sheet.header.len();
        if self.sheet.is_unterminated {
            // A label may have line breaks too, but it has fewer delimiters than a row.
            let last_cell = &record[record.len() - 1];
            let delimiters = last_cell.iter().filter(|&&byte| byte == self.sheet.delimiter).count();
            if last_cell.contains(&b'\n') && (!self.is_appended || delimiters >= width) {
                return Err(self.sheet.error(record, "a quote opens here and never closes; remove it"));
            }
            if self.is_appended {
                return Ok(false);
            }
            if record.len() < width {
                self.loose_text = Some("a last line that is no whole row");
                return Ok(false);
            }
        }
        // Spreadsheets may drop empty cells at the end of a row, but a duration is never empty.
        if record.len() <= self.header.duration {
            let problem = "the row ends too early; remove it, and `nqbench run` makes it again";
            return Err(self.sheet.error(record, problem));
        }
        self.sheet.check_width(record).map_err(|problem| self.sheet.error(record, problem))?;
        Ok(true)
    }

    fn setting_cells(&self, record: &ByteRecord) -> Cells {
        let text_at = |place: usize| sheet::text(cell(record, place)).into_owned();
        let texts = self.header.settings.iter().map(|(name, place)| (name.clone(), text_at(*place)));
        texts.filter(|(_, text)| !text.is_empty()).collect()
    }

    fn add_row(&self, record: &ByteRecord, group: &mut Group) -> Result<()> {
        let header = &self.header;
        let delimiter = self.sheet.delimiter;
        let mut line = Line { sheet: &self.sheet, record, first_doubt: &mut group.doubt };
        let repetition = line.required(header.repetition, 1)?;
        let seed = line.required(header.seed, 0)?;
        let status = line.read(header.status, |cell, _| cells::status(cell))?;
        let mut counts = Counts::default();
        for &(counter, place) in &header.counters {
            counts[counter] = line.read(place, |cell, doubt| cells::count(cell, delimiter, doubt))?;
        }
        let nanoseconds =
            line.read(header.duration, |cell, _| cells::nanoseconds(cell, delimiter, &mut group.durations))?;
        let board = line.read(header.board, |cell, doubt| Ok(cells::board(cell, doubt)))?;
        let note = header.note.map(|place| cells::text(cell(record, place))).unwrap_or_default();
        let trace = header.trace.map(|place| line.read(place, cells::trace)).transpose()?.unwrap_or_default();
        let mut own = String::new();
        for (name, place) in header.own.iter().filter(|(_, place)| !cell(record, *place).is_empty()) {
            let text = cells::added(cell(record, *place), delimiter, cell(record, header.duration));
            if cells::is_blank(&text) {
                continue;
            }
            if name == PACKED_NUMBERS {
                for (name, number) in text.split(' ').filter_map(|word| word.split_once('=')) {
                    push_own_cell(&mut own, name, number);
                }
            } else {
                push_own_cell(&mut own, name, &text);
            }
        }
        let row = Row {
            repetition,
            seed,
            status,
            counts,
            nanoseconds,
            board: &board,
            note: &note,
            trace: &trace,
            own: &own,
        };
        group.rows.push(&row);
        group.lines.push(sheet::line(record) as u32);
        group.digest.add(&row);
        Ok(())
    }
}

#[inline]
fn cell(record: &ByteRecord, place: usize) -> &[u8] {
    record.get(place).unwrap_or_default()
}

/// One line of the file, whose cells are being read.
struct Line<'a> {
    sheet: &'a Sheet,
    record: &'a ByteRecord,
    first_doubt: &'a mut Option<Error>,
}

impl<'a> Line<'a> {
    #[inline]
    fn read<T>(
        &mut self,
        place: usize,
        parse: impl FnOnce(&'a [u8], &mut Doubt) -> Result<T, String>,
    ) -> Result<T> {
        let mut doubt = None;
        let value =
            parse(cell(self.record, place), &mut doubt).map_err(|remedy| self.refuse(place, remedy))?;
        if let Some(cause) = doubt
            && self.first_doubt.is_none()
        {
            *self.first_doubt = Some(self.refuse(place, cause));
        }
        Ok(value)
    }

    #[inline]
    fn required(&mut self, place: usize, least: u32) -> Result<u32> {
        let delimiter = self.sheet.delimiter;
        let count = self.read(place, |cell, doubt| cells::count(cell, delimiter, doubt))?;
        let count = count.and_then(|count| u32::try_from(count).ok()).filter(|&count| count >= least);
        count.ok_or_else(|| {
            self.refuse(place, format!("it takes a whole number from {least} to {}", u32::MAX))
        })
    }

    #[cold]
    fn refuse(&self, place: usize, remedy: impl Display) -> Error {
        let column = &self.sheet.header[place];
        let text = shown(&sheet::text(cell(self.record, place)));
        self.sheet.error(self.record, format!("column `{column}` cannot be {text}; {remedy}"))
    }
}
