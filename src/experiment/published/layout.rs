//! A published table's text, as a header and rows.

use std::collections::HashSet;

use csv::ByteRecord;

use super::Reference;
use crate::experiment::table::{Meaning, Text, Vocabulary, is_same_header, words};
use crate::support::error::{Error, Result};
use crate::support::sheet;

const MOST_COLUMNS: usize = 500;

#[derive(Clone)]
pub struct Row {
    pub line: u64,
    pub cells: Vec<String>,
    /// The last line above it that spans the table, such as `Local heuristic`.
    pub heading: Option<String>,
    /// Why its cells cannot be told apart.
    pub fault: Option<String>,
}

impl Row {
    /// Whether it has more than a first cell, which alone may be a heading or a remark.
    pub fn is_full(&self) -> bool {
        self.cells[1..].iter().any(|cell| !cell.is_empty())
    }
}

pub struct Layout {
    pub header: Vec<String>,
    pub rows: Vec<Row>,
    pub delimiter: u8,
    /// Whether the file has it as Markdown, as LaTeX or lined up with spaces.
    pub is_converted: bool,
    /// Captions, footnotes and the other lines with words that are neither the header nor a row.
    pub loose_lines: Vec<String>,
}

impl Layout {
    pub fn read(reference: &Reference, text: &str, vocabulary: &Vocabulary) -> Result<Self> {
        let meaning = |name: &String| {
            let declared = reference.columns.iter().find(|(theirs, _)| is_same_header(theirs, name));
            let given = declared.and_then(|(_, declared)| vocabulary.given_meaning(&declared.meaning).ok());
            given.unwrap_or_else(|| vocabulary.column(name, false).meaning)
        };
        let has_figure = |names: &[String]| names.iter().any(|name| meaning(name).is_figure());
        let has_known_words = |names: &[String]| {
            names.iter().any(|name| matches!(meaning(name), Meaning::Key(_))) && has_figure(names)
        };
        let path = &reference.path;
        let read = match Text::find(path, text, has_known_words)? {
            Some(read) => read,
            None => Text::find_by_shape(path, text)?.ok_or_else(|| {
                let remedy =
                    "it needs a header, and rows of numbers with the same separator between their cells";
                Error::BadInput(format!("{}: found no table; {remedy}", path.display()))
            })?,
        };
        let mut sheet = read.rows()?;
        if sheet.header.len() > MOST_COLUMNS {
            let problem =
                format!("a table may have at most {MOST_COLUMNS} columns; keep only those you need");
            return Err(Error::BadInput(format!("{}: {problem}", path.display())));
        }
        let mut rows = Vec::new();
        let mut record = ByteRecord::new();
        while sheet.next(&mut record)? {
            let mut cells: Vec<String> = record.iter().map(|cell| sheet::text(cell).into_owned()).collect();
            cells.resize(sheet.header.len(), String::new());
            let fault = sheet.check_width(&record).err();
            rows.push(Row { line: sheet::line(&record), cells, heading: None, fault });
        }
        let mut layout = Self {
            loose_lines: loose_lines(text, &read.delimited, &sheet.header, &rows),
            header: sheet.header,
            rows,
            delimiter: sheet.delimiter,
            is_converted: read.is_converted,
        };
        let first_cells: Vec<String> = layout.full_rows().map(|row| row.cells[0].clone()).collect();
        if !has_figure(&layout.header[1..]) && has_figure(&first_cells) {
            layout.transpose();
        }
        layout.header = numbered_apart(&layout.header);
        Ok(layout)
    }

    fn full_rows(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| row.is_full())
    }

    /// For a table with a row for each kind of figure.
    fn transpose(&mut self) {
        let column = |place: usize| -> Vec<String> {
            let below = self.full_rows().map(|row| words::undecorated(&row.cells[place]).into_owned());
            [self.header[place].clone()].into_iter().chain(below).collect()
        };
        let fault = self.rows.iter().find_map(|row| row.fault.clone());
        let as_row =
            |place: usize| Row { cells: column(place), fault: fault.clone(), ..self.rows[0].clone() };
        (self.header, self.rows) = (column(0), (1..self.header.len()).map(as_row).collect());
    }
}

/// Under a header of two rows, several columns may have one name.
fn numbered_apart(header: &[String]) -> Vec<String> {
    let numbered = |(place, name): (usize, &String)| {
        let count_in = |names: &[String]| names.iter().filter(|other| is_same_header(other, name)).count();
        let is_shared = !name.is_empty() && count_in(header) > 1;
        if is_shared { format!("{name} #{}", count_in(&header[..=place])) } else { name.clone() }
    };
    header.iter().enumerate().map(numbered).collect()
}

/// `read` has the same lines as `text`.
fn loose_lines(text: &str, read: &str, header: &[String], rows: &[Row]) -> Vec<String> {
    let used: HashSet<u64> = rows.iter().filter(|row| row.is_full()).map(|row| row.line).collect();
    let is_loose = |(number, (line, as_read)): &(u64, (&str, &str))| {
        let is_header = header.iter().all(|name| as_read.contains(name.as_str()));
        let is_command =
            line.trim_start().starts_with('\\') && !line.contains("caption") && as_read.trim().is_empty();
        line.contains(char::is_alphanumeric) && !used.contains(number) && !is_header && !is_command
    };
    (1..)
        .zip(text.lines().zip(read.lines()))
        .filter(is_loose)
        .map(|(_, (line, _))| line.trim_matches(['|', ' ', '\t']).to_owned())
        .collect()
}
