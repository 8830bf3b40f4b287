//! Makes the contents of a solver's files part of its setting. An edited solver is then another
//! setting, whose rows cannot mix with the old ones.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use sha2::{Digest, Sha256};

use super::instance::Files;
use super::options::{self, DEPENDS, OPTIONS};
use super::watch::{Sources, Watched};
use super::{COMMAND, command, find_program, named_files};
use crate::search::{Key, Role, Setting, Value};

/// The column that tells the versions of a solver apart.
pub static FINGERPRINT: Key = Key::new("solver_hash", Role::Provenance);

/// Hashes solvers' files, each once.
#[derive(Default)]
pub struct Fingerprints {
    folder: PathBuf,
    programs: HashMap<String, Option<PathBuf>>,
    contents: HashMap<String, Vec<PathBuf>>,
    files: HashMap<PathBuf, Option<Arc<Watched>>>,
}

impl Fingerprints {
    /// `folder` is where the solvers are started.
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), ..Self::default() }
    }

    pub fn add_to(&mut self, setting: &mut Setting) -> Sources {
        let Some(arguments) = setting.command() else { return Sources::default() };
        let (depends, left_out) = dependencies(setting);
        let left_out: Vec<PathBuf> = left_out.iter().map(|path| self.folder.join(path)).collect();
        let is_covered = |path: &PathBuf| !left_out.iter().any(|start| path.starts_with(start));

        // Format 1 began by hashing only these files, and a solver that has no others keeps that hash.
        let plain: Vec<PathBuf> =
            self.program_and_arguments(&arguments).into_iter().filter(is_covered).collect();
        let plain_files: Vec<Arc<Watched>> = plain.iter().filter_map(|path| self.file(path)).collect();
        let mut of_plain_files = Sha256::new();
        plain_files.iter().for_each(|file| of_plain_files.update(file.hash));
        // The program and its script are not what it writes.
        plain_files.iter().take(2).for_each(|file| file.mark_as_input());

        let mut with_named_files = |names_output: fn(&str) -> bool| {
            let (mut hash, mut files) = (of_plain_files.clone(), plain_files.clone());
            let words = named_files::words(&arguments[1..], names_output);
            let named = self.named_files(&depends, words).into_iter();
            for (path, is_declared) in named.filter(|(path, _)| is_covered(path) && !plain.contains(path)) {
                let Some(file) = self.file(&path) else { continue };
                if is_declared {
                    file.mark_as_input();
                }
                hash.update(path.file_name().unwrap_or_default().as_encoded_bytes());
                hash.update(file.hash);
                files.push(file);
            }
            (hash, files)
        };
        let (by_former_rule, _) = with_named_files(named_files::was_output_option);
        let (hash, files) = with_named_files(named_files::is_output_option);

        set_options_apart(setting);
        let stamped = |hash: Sha256| {
            let mut stamped = setting.clone();
            stamped.set(&FINGERPRINT, text_of(hash));
            stamped
        };
        let mut narrower = vec![stamped(of_plain_files), stamped(by_former_rule)];
        *setting = stamped(hash);
        narrower.retain(|former| former != setting);
        Sources { files, narrower }
    }

    /// The program's path, and each whole argument as if it were a path.
    fn program_and_arguments(&mut self, arguments: &[String]) -> Vec<PathBuf> {
        let program = self
            .programs
            .entry(arguments[0].clone())
            .or_insert_with_key(|name| find_program(name, &self.folder).ok());
        program.iter().cloned().chain(arguments[1..].iter().map(|word| self.folder.join(word))).collect()
    }

    /// The files under `depends` and those that the arguments name, each with whether `depends` declares it.
    fn named_files(&mut self, depends: &[String], words: Vec<String>) -> IndexMap<PathBuf, bool> {
        let mut named = IndexMap::new();
        let declared = depends.len();
        for (place, word) in depends.iter().cloned().chain(words).enumerate() {
            let paths =
                self.contents.entry(word).or_insert_with_key(|word| named_files::under(word, &self.folder));
            for path in paths.iter() {
                named.entry(path.clone()).or_insert(place < declared);
            }
        }
        named
    }

    fn file(&mut self, path: &Path) -> Option<Arc<Watched>> {
        self.files.entry(path.to_owned()).or_insert_with(|| Watched::new(path).map(Arc::new)).clone()
    }
}

/// The prefix keeps a spreadsheet from reading the digits as a number.
fn text_of(hash: Sha256) -> Value {
    Value::Text(format!("h{:.12x}", hash.finalize()).into())
}

/// Tells one version of a solver, and one way of reading it, from all others. `None` unless the setting has a command.
pub fn solver_id(setting: &Setting) -> Option<String> {
    let mut hash = Sha256::new_with_prefix(setting.text(COMMAND.name)?);
    for name in OPTIONS.map(|(name, _)| name) {
        hash.update(format!("\n{}", options::text(setting, name).unwrap_or_default()));
    }
    hash.update(setting.text(FINGERPRINT.name())?);
    Some(text_of(hash).to_string())
}

/// The paths under `depends`, and those that a `!` leaves out.
fn dependencies(setting: &Setting) -> (Vec<String>, Vec<String>) {
    let words = options::words(setting, DEPENDS).unwrap_or_default();
    let (mut depends, mut left_out) = (Vec::new(), Vec::new());
    for word in words {
        let path = command::filled(&word, setting, None, &Files::new());
        match path.strip_prefix('!') {
            Some(path) => left_out.push(path.to_owned()),
            None => depends.push(path),
        }
    }
    (depends, left_out)
}

/// A misspelt dependency would leave its file unwatched.
pub fn check_dependencies(setting: &Setting, folder: &Path) -> Result<(), String> {
    let (depends, _) = dependencies(setting);
    let Some(path) = depends.iter().find(|path| !folder.join(path).exists()) else { return Ok(()) };
    Err(format!("`depends` names `{path}`, which does not exist; give its path from {}", folder.display()))
}

/// Nobody compares solvers by how their output is read, so those keys are no factors.
pub fn set_options_apart(setting: &mut Setting) {
    for (name, _) in OPTIONS {
        if let Some(value) = options::text(setting, name).and(setting.get(name).cloned()) {
            setting.set(&Key::new(name, Role::Protocol), value);
        }
    }
}
