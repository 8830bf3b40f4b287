//! Other people's tables, as they save or paste them. Published figures and imported runs are both read here.

mod columns;
mod numbers;
mod pasted;
pub mod words;

use std::cmp::Reverse;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::columns::{Column, IGNORE, Meaning, Vocabulary, give_up_rivals, is_same_header};
pub use self::numbers::{DecimalMarks, Numbers, is_blank, number_and_unit};
use crate::support::error::{Error, Result};
use crate::support::sheet::{self, Sheet};

/// A table as delimited text, in which every line has the number that it has in its file.
pub struct Text {
    path: PathBuf,
    pub delimited: Arc<str>,
    header: Vec<String>,
    /// Whether the file has it as Markdown, as LaTeX or lined up with spaces.
    pub is_converted: bool,
}

impl Text {
    /// `None` if no line is a header that `is_header` accepts. `path` is for messages.
    pub fn find(path: &Path, text: &str, is_header: impl Fn(&[String]) -> bool) -> Result<Option<Self>> {
        let with_header = |delimited: &str, is_converted: bool| -> Result<Option<Self>> {
            let delimited: Arc<str> = delimited.into();
            let Some(Sheet { header, .. }) = open(path, &delimited, &is_header)? else { return Ok(None) };
            Ok(Some(Self { path: path.to_owned(), delimited, header, is_converted }))
        };
        let from_markup = pasted::from_markup(text)
            .map_err(|problem| Error::BadInput(format!("{}: {problem}", path.display())))?;
        match with_header(from_markup.as_deref().unwrap_or(text), from_markup.is_some())? {
            None => with_header(&pasted::from_aligned(text), true),
            found => Ok(found),
        }
    }

    /// Finds a table whatever its words.
    pub fn find_by_shape(path: &Path, text: &str) -> Result<Option<Self>> {
        let mut shapes = Vec::new();
        if let Ok(Some(from_markup)) = pasted::from_markup(text) {
            shapes.extend(shape(&from_markup, b'\t'));
        } else {
            shapes.extend(b",;\t|".iter().filter_map(|&delimiter| shape(text, delimiter)));
            shapes.extend(shape(&pasted::from_aligned(text), b'\t'));
        }
        match shapes.into_iter().min_by_key(|(rows, header)| Reverse(rows * header.len())) {
            Some((_, header)) => Self::find(path, text, |cells| cells == header),
            None => Ok(None),
        }
    }

    /// Its rows from the start.
    pub fn rows(&self) -> Result<Sheet> {
        let sheet = open(&self.path, &self.delimited, |cells| cells == self.header)?;
        Ok(sheet.expect("the header was found before"))
    }
}

fn open(path: &Path, delimited: &Arc<str>, is_header: impl Fn(&[String]) -> bool) -> Result<Option<Sheet>> {
    Sheet::new(path, Cursor::new(Arc::<[u8]>::from(delimited.clone())), is_header)
}

/// How many rows with numbers a text has under this delimiter, and their header. That is the row before the
/// first of them, although it may have numbers itself.
fn shape(text: &str, delimiter: u8) -> Option<(usize, Vec<String>)> {
    let records = sheet::reader(delimiter, text.as_bytes()).into_byte_records().map_while(Result::ok);
    let cells = |record: csv::ByteRecord| record.iter().map(|cell| sheet::text(cell).into_owned()).collect();
    let mut rows: Vec<Vec<String>> = records.map(cells).collect();
    rows.retain(|row| row.iter().skip(1).any(|cell| !cell.is_empty()));
    let is_number = |cell: &String| words::undecorated(cell).starts_with(|c: char| c.is_ascii_digit());
    let is_data = |two: &[Vec<String>]| two[0].len() == two[1].len() && two[1][1..].iter().any(is_number);
    let header = &rows[rows.windows(2).position(is_data)?];
    Some((rows.iter().filter(|row| row.len() == header.len()).count(), header.clone()))
}
