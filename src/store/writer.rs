//! Rows as CSV.

use std::io::Write;
use std::path::Path;

use super::Row;
use crate::experiment::{Entry, columns, keys_of};
use crate::search::{Counter, Key};
use crate::support::error::Result;
use crate::support::{files, sheet};

/// The columns of one file.
pub struct Columns {
    keys: Vec<Key>,
    has_trace: bool,
    own: Vec<String>,
}

impl Columns {
    pub fn new(entries: &[Entry], own: &[String]) -> Self {
        Self { keys: keys_of(entries), has_trace: entries.iter().any(|entry| entry.trace), own: own.to_vec() }
    }

    pub fn header(&self) -> Vec<u8> {
        let keys = self.keys.iter().map(Key::name);
        let names = keys
            .chain(columns::of_every_run())
            .chain(self.has_trace.then_some(columns::TRACE))
            .chain(self.own.iter().map(String::as_str));
        sheet::to_csv([names.map(str::to_owned).collect()])
    }

    /// The start of each of an entry's lines.
    pub fn setting_cells(&self, entry: &Entry) -> Vec<u8> {
        let mut cells = sheet::to_csv([entry.cells(&self.keys).collect()]);
        cells.pop();
        cells
    }

    /// Appends one whole line. This runs twice for every run, so it formats by hand.
    #[inline]
    pub fn push_line(&self, line: &mut Vec<u8>, setting_cells: &[u8], row: &Row) {
        let push_count = |line: &mut Vec<u8>, count: Option<u64>| {
            line.push(b',');
            if let Some(count) = count {
                line.extend_from_slice(itoa::Buffer::new().format(count).as_bytes());
            }
        };
        let push_text = |line: &mut Vec<u8>, text: &str| {
            line.push(b',');
            if !text.is_empty() {
                sheet::push_cell(line, &sheet::guarded(text));
            }
        };
        line.extend_from_slice(setting_cells);
        [row.repetition, row.seed].into_iter().for_each(|count| push_count(line, Some(count.into())));
        line.push(b',');
        line.extend_from_slice(row.status.name().as_bytes());
        for counter in Counter::always_stored() {
            push_count(line, row.counts[counter]);
        }
        push_count(line, row.nanoseconds.map(|nanoseconds| nanoseconds / 1000));
        if let Some(nanoseconds) = row.nanoseconds {
            line.push(b'.');
            line.extend([100, 10, 1].map(|unit| b'0' + (nanoseconds / unit % 10) as u8));
        }
        push_text(line, row.board);
        push_text(line, row.note);
        if self.has_trace {
            push_text(line, row.trace);
        }
        if !self.own.is_empty() {
            for cell in row.own.split(Row::OWN_END).chain(std::iter::repeat("")).take(self.own.len()) {
                line.push(b',');
                sheet::push_cell(line, cell);
            }
        }
        line.push(b'\n');
    }
}

pub fn write<'a, R: Iterator<Item = Row<'a>>>(
    path: &Path,
    columns: &Columns,
    groups: impl Iterator<Item = (&'a Entry, R)>,
) -> Result<()> {
    files::replace(path, |file| {
        let mut lines = columns.header();
        for (entry, rows) in groups {
            let setting_cells = columns.setting_cells(entry);
            for row in rows {
                columns.push_line(&mut lines, &setting_cells, &row);
                if lines.len() >= 1 << 18 {
                    file.write_all(&lines)?;
                    lines.clear();
                }
            }
        }
        file.write_all(&lines)
    })
}
