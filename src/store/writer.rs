//! Rows as CSV.

use std::io::Write;
use std::path::Path;

use super::contents::{Contents, Written};
use super::digest::Digest;
use crate::rows::{PACKED_NUMBERS, Row, columns};
use crate::search::Counter;
use crate::support::error::Result;
use crate::support::files::{self, Draft};
use crate::support::names::joined;
use crate::support::sheet;

/// Lines are gathered until they have this many bytes, and then written at once.
const BUFFER_BYTES: usize = 1 << 18;

/// The columns of one file.
pub struct Columns {
    pub settings: Vec<String>,
    pub has_trace: bool,
    /// The optional counters, each with the name that it has here.
    pub counters: Vec<(Counter, String)>,
    pub own: Vec<String>,
    pub packs_numbers: bool,
}

impl Columns {
    pub fn header(&self) -> Vec<u8> {
        let mut names = self.settings.clone();
        names.extend(columns::of_every_run().map(str::to_owned));
        names.extend(self.has_trace.then(|| columns::TRACE.to_owned()));
        names.extend(self.counters.iter().map(|(_, name)| name.clone()));
        names.extend(self.own.iter().cloned());
        names.extend(self.packs_numbers.then(|| PACKED_NUMBERS.to_owned()));
        sheet::to_csv([names])
    }

    /// The record of a file with these columns and settings.
    pub fn contents(&self, settings: Vec<Written>) -> Contents {
        let plainly_named = self.counters.iter().filter(|(counter, name)| counter.name() == name);
        Contents {
            columns: self.settings.clone(),
            counters: plainly_named.map(|(_, name)| name.clone()).collect(),
            own: self.own.clone(),
            settings,
            ..Contents::default()
        }
    }

    /// Appends one whole line. This runs twice for every run, so it formats by hand.
    #[inline]
    pub fn push_line(&self, line: &mut Vec<u8>, line_start: &[u8], row: &Row) {
        line.extend_from_slice(line_start);
        push_count(line, Some(row.repetition.into()));
        push_count(line, Some(row.seed.into()));
        line.push(b',');
        line.extend_from_slice(row.status.name().as_bytes());
        for counter in Counter::always_stored() {
            push_count(line, row.counts[counter]);
        }
        push_microseconds(line, row.nanoseconds);
        push_text(line, row.board);
        push_text(line, row.note);
        if self.has_trace {
            push_text(line, row.trace);
        }
        for (counter, _) in &self.counters {
            push_count(line, row.counts[*counter]);
        }
        for name in &self.own {
            line.push(b',');
            // The user's formulas stay formulas.
            sheet::push_cell(line, row.own_cell(name).unwrap_or_default());
        }
        if self.packs_numbers {
            push_text(line, &joined(row.own_cells().map(|(name, number)| format!("{name}={number}")), " "));
        }
        line.push(b'\n');
    }
}

/// How each line of the setting with these cells starts.
pub fn line_start(cells: Vec<String>) -> Vec<u8> {
    let mut line = sheet::to_csv([cells]);
    line.pop();
    line
}

#[inline(always)]
fn push_count(line: &mut Vec<u8>, count: Option<u64>) {
    line.push(b',');
    match count {
        Some(digit @ 0..10) => line.push(b'0' + digit as u8),
        Some(count) => line.extend_from_slice(itoa::Buffer::new().format(count).as_bytes()),
        None => {}
    }
}

#[inline(always)]
fn push_microseconds(line: &mut Vec<u8>, nanoseconds: Option<u64>) {
    push_count(line, nanoseconds.map(|nanoseconds| nanoseconds / 1000));
    if let Some(nanoseconds) = nanoseconds {
        line.push(b'.');
        line.extend([100, 10, 1].map(|unit| b'0' + (nanoseconds / unit % 10) as u8));
    }
}

#[inline(always)]
fn push_text(line: &mut Vec<u8>, text: &str) {
    line.push(b',');
    if !text.is_empty() {
        sheet::push_cell(line, &sheet::guarded(text));
    }
}

/// Writes the draft of a file. Each setting comes as its cells, one for each setting column, and its rows.
pub fn draft<'a, R: Iterator<Item = Row<'a>>>(
    path: &Path,
    columns: &Columns,
    settings: impl Iterator<Item = (Vec<String>, R)>,
) -> Result<(Draft, Contents)> {
    let mut written = Vec::new();
    let draft = Draft::write(path, |file| {
        let mut lines = columns.header();
        for (cells, rows) in settings {
            let start = line_start(cells.clone());
            let mut digest = Digest::default();
            for row in rows {
                digest.add(&row);
                columns.push_line(&mut lines, &start, &row);
                if lines.len() >= BUFFER_BYTES {
                    file.write_all(&lines)?;
                    lines.clear();
                }
            }
            if digest.rows > 0 {
                written.push(Written { digest, cells });
            }
        }
        file.write_all(&lines)
    })?;
    let contents = Contents { version: files::version(&draft.path), ..columns.contents(written) };
    Ok((draft, contents))
}
