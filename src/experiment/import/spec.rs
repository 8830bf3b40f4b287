//! What one `[[import]]` table says, and what it needs to know of its experiment.

use std::fmt::Display;
use std::path::PathBuf;

use indexmap::IndexSet;

use super::uses::Use;
use crate::experiment::fields::{Field, Fields};
use crate::experiment::source::Diagnostic;
use crate::experiment::{Entry, ExperimentFile, Seeds, keys_of, limits};
use crate::search::key::Key;
use crate::search::{Algorithm, Parameter, Registry, Setting};
use crate::support::error::Error;
use crate::support::{files, names};

const RUNS_FILE: &str = "runs.csv";

/// The experiment that imports.
pub struct Host<'a> {
    pub entries: &'a [Entry],
    pub seeds: Seeds,
    pub registry: &'a Registry,
}

impl Host<'_> {
    /// All that its settings or any algorithm may have.
    pub fn parameters(&self) -> Vec<Key> {
        let declared = self.registry.iter().flat_map(Algorithm::parameters_and_limits).map(Parameter::key);
        let keys: IndexSet<Key> = keys_of(self.entries).into_iter().chain(declared).collect();
        keys.into_iter().collect()
    }
}

pub struct Spec<'a> {
    /// The value of `file`, where messages point.
    pub field: Field<'a>,
    /// The file or folder as the user wrote it, and the file that is read.
    pub name: String,
    pub path: PathBuf,
    pub label: String,
    /// The board size of a table that has no column for it.
    pub n: Option<usize>,
    pub has_given_n: bool,
    /// Whether the user says that every run was solved.
    pub is_all_solved: bool,
    pub has_given_label: bool,
    pub is_baseline: bool,
    /// The headers under `columns`, each with what it holds.
    pub given: Vec<(String, Use)>,
}

impl<'a> Spec<'a> {
    pub fn read(table: &Fields<'a>, file: &ExperimentFile, own: &[Entry]) -> Result<Self, Diagnostic> {
        table.allow_only(&["file", "label", "columns", "n", "solved", "baseline"], "import key")?;
        let Some(field) = table.get("file") else {
            let remedy =
                "add the path of a table of runs or of a results folder, as in file = \"theirs.csv\"";
            return Err(table.blame(format!("this import has no `file`\n{remedy}")));
        };
        let name = field.text()?;
        let place = file.path_of(&name);
        let path = if place.is_dir() { place.join(RUNS_FILE) } else { place.clone() };
        if !path.is_file() {
            let remedy = "give its path from the folder of the experiment file; if another experiment makes it, run that one first";
            return Err(field.blame(format!("there is no file {}\n{remedy}", path.display())));
        }
        let stem = place.file_stem().map(|stem| stem.to_string_lossy().into_owned());
        let plain_name = if place.is_dir() { Some(files::name_of(&place)) } else { stem };
        let label = table.text("label")?.or(plain_name).map(|label| names::one_line(label.trim()));
        let Some(label) = label.filter(|label| (1..=limits::VALUE_LENGTH).contains(&label.len())) else {
            return Err(field.blame("these runs have no usable name\ngive the import a short `label`"));
        };

        let mut given = Vec::new();
        for column in table.tables("columns")?.iter().flat_map(|names| &names.all) {
            given.push((column.key.to_owned(), column.read(|ours| Use::given(column.key, ours))?));
        }
        let given_n = table.read("n", Setting::parse_n)?;
        let first_size = own.first().map(|entry| entry.setting.n);
        let has_one_size = own.iter().all(|entry| Some(entry.setting.n) == first_size);
        Ok(Self {
            field: field.clone(),
            name,
            path,
            label,
            n: given_n.or(if has_one_size { first_size } else { None }),
            has_given_n: given_n.is_some(),
            has_given_label: table.get("label").is_some(),
            is_all_solved: table.flag("solved")?.unwrap_or(false),
            is_baseline: table.flag("baseline")?.unwrap_or(false),
            given,
        })
    }

    pub fn error(&self, problem: impl Display) -> Error {
        Error::BadInput(format!("{}: {problem}", self.path.display()))
    }
}
