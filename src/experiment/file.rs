//! The texts that an experiment is read from, and where they stand.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::fields::Field;
use super::limits;
use super::source::Diagnostic;
use crate::support::error::{Error, Result};
use crate::support::numbers::grouped;
use crate::support::{files, sheet};

pub struct ExperimentFile {
    pub name: String,
    /// The file that messages name.
    pub path: PathBuf,
    /// The place that the relative paths in the text start from.
    pub origin: PathBuf,
    pub text: String,
    pub published: PublishedText,
}

/// Where the table of published figures comes from.
pub enum PublishedText {
    InItsFile,
    /// From a manifest. The first release stored none, and then the file is used if it is still there.
    Stored(Option<String>),
}

impl ExperimentFile {
    /// Reads `copy` as if it stood at `path`.
    pub fn read(path: &Path, copy: &Path) -> Result<Self> {
        let text = read_text(copy, limits::FILE_BYTES).map_err(|fault| {
            let problem = match fault {
                Some(error) => {
                    format!("{error}; give the path of an experiment file, or make one with `nqbench init`")
                }
                None => format!(
                    "an experiment file may have at most {} bytes; use lists and ranges",
                    grouped(limits::FILE_BYTES)
                ),
            };
            Error::BadInput(format!("{}: {problem}", copy.display()))
        })?;
        Ok(Self::new(path, text))
    }

    pub fn new(path: &Path, text: String) -> Self {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Self {
            name,
            path: path.to_owned(),
            origin: path.to_owned(),
            text,
            published: PublishedText::InItsFile,
        }
    }

    /// The name becomes a folder. One from a manifest could be any text, and must not lead elsewhere.
    pub(super) fn check_name(&self) -> Result<()> {
        if self.name.trim_matches('.').is_empty() || files::name_of(Path::new(&self.name)) != self.name {
            let problem = "the file's name cannot name a results folder; rename it";
            return Err(Error::BadInput(format!("{}: {problem}", self.path.display())));
        }
        Ok(())
    }

    pub(super) fn published_path(&self, field: &Field) -> Result<PathBuf, Diagnostic> {
        let path = self.origin.with_file_name("").join(field.text()?.replace('\\', "/"));
        if matches!(self.published, PublishedText::InItsFile) && !path.is_file() {
            let remedy = "give its path from the folder of the experiment file";
            return Err(field.blame(format!("there is no file {}\n{remedy}", path.display())));
        }
        Ok(path)
    }
}

impl PublishedText {
    pub(super) fn read(self, path: &Path) -> Result<Option<String>> {
        match self {
            Self::Stored(Some(text)) => return Ok(Some(text)),
            Self::Stored(None) if !path.is_file() => return Ok(None),
            _ => {}
        }
        let text = read_text(path, limits::PUBLISHED_BYTES).map_err(|fault| {
            let problem = match fault {
                Some(error) => error.to_string(),
                None => format!(
                    "a published file may have at most {} bytes; keep only the rows you need",
                    grouped(limits::PUBLISHED_BYTES)
                ),
            };
            Error::BadInput(format!("{}: {problem}", path.display()))
        })?;
        Ok(Some(text))
    }
}

/// A file's text with plain line ends. The error is `None` if the file has more than `most` bytes.
fn read_text(path: &Path, most: u64) -> Result<String, Option<std::io::Error>> {
    let mut bytes = Vec::new();
    files::open_text(path)?.take(most + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > most {
        return Err(None);
    }
    Ok(sheet::verbatim(&bytes).replace("\r\n", "\n").replace('\r', "\n"))
}
