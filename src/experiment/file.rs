//! The texts that an experiment is read from, and where they stand.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::fields::Field;
use super::limits;
use super::source::Diagnostic;
use crate::plugins::python::Description;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::numbers::grouped;

#[derive(Clone)]
pub struct ExperimentFile {
    pub name: String,
    /// The file that messages name.
    pub path: PathBuf,
    /// The place that the relative paths in the text start from.
    pub origin: PathBuf,
    pub text: String,
    pub published: PublishedText,
    /// What its plug-ins declared when its stored runs were made. Without it, Python reads the files as they are now.
    pub stored_plugins: Option<Description>,
    /// Whether the command only reads, and so must start no program that the file names.
    pub is_for_reading: bool,
}

/// Where the table of published figures comes from.
#[derive(Clone)]
pub enum PublishedText {
    InItsFile,
    /// From a manifest. The first release stored none, and then the file is used if it is still there.
    Stored(Option<String>),
}

impl ExperimentFile {
    /// Reads `copy` as if it stood at `path`.
    pub fn read(path: &Path, copy: &Path) -> Result<Self> {
        let text = files::read_text(copy, limits::FILE_BYTES).map_err(|error| {
            let problem = match error.kind() {
                ErrorKind::FileTooLarge => format!(
                    "an experiment file may have at most {} bytes; use lists and ranges",
                    grouped(limits::FILE_BYTES)
                ),
                _ => format!("{error}; give the path of an experiment file, or make one with `nqbench init`"),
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
            stored_plugins: None,
            is_for_reading: false,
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

    /// Where a path in the text leads.
    pub(super) fn path_of(&self, written: &str) -> PathBuf {
        self.origin.with_file_name("").join(written.replace('\\', "/"))
    }

    /// The file that a field names, which must be there.
    pub(super) fn existing_path(&self, field: &Field) -> Result<PathBuf, Diagnostic> {
        let path = self.path_of(&field.text()?);
        if !path.is_file() {
            let remedy = "give its path from the folder of the experiment file";
            return Err(field.blame(format!("there is no file {}\n{remedy}", path.display())));
        }
        Ok(path)
    }
}

pub(super) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

impl PublishedText {
    pub(super) fn read(self, path: &Path) -> Result<Option<String>> {
        match self {
            Self::Stored(Some(text)) => return Ok(Some(text)),
            Self::Stored(None) if !path.is_file() => return Ok(None),
            _ => {}
        }
        let text = files::read_text(path, limits::PUBLISHED_BYTES).map_err(|error| {
            let problem = match error.kind() {
                ErrorKind::FileTooLarge => format!(
                    "a published file may have at most {} bytes; keep only the rows you need",
                    grouped(limits::PUBLISHED_BYTES)
                ),
                _ => error.to_string(),
            };
            Error::BadInput(format!("{}: {problem}", path.display()))
        })?;
        Ok(Some(text))
    }
}
