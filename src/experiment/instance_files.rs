//! The files that `instance` names. Each is a setting of its own, and those of one pattern and size form a set.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use sha2::{Digest, Sha256};

use super::limits;
use crate::queens::instances::csplib::{self, Malformed};
use crate::queens::instances::{Diagonal, Instance};
use crate::support::numbers::{counted, grouped};
use crate::support::order::Arrange;
use crate::support::{files, parallel};

#[derive(Debug)]
pub struct InstanceFile {
    /// From the experiment's folder.
    pub path: String,
    /// It is that of the instance, so saving the file in another layout changes nothing.
    pub hash: String,
    pub instance: Arc<Instance>,
    /// The pattern that matched it, and its place among that pattern's files of its size.
    pub set: String,
    pub place: usize,
}

impl InstanceFile {
    /// Reads it as a set of one.
    pub fn read(folder: &Path, path: &str) -> Result<Self, String> {
        let text = files::read_text(&folder.join(path), limits::INSTANCE_BYTES)
            .map_err(|error| format!("cannot read {path}: {error}"))?;
        let instance = csplib::parse(&text)
            .map_err(|Malformed { line, problem }| format!("{path}, line {line}: {problem}"))?;
        let hash = format!("h{:.12x}", Sha256::digest(csplib::text(&instance)));
        Ok(Self { path: path.to_owned(), hash, instance: Arc::new(instance), set: path.to_owned(), place: 0 })
    }

    /// See [`crate::search::Run::stream`].
    pub fn stream(&self) -> u64 {
        u64::from_str_radix(&self.hash[1..], 16).expect("a hash is hexadecimal")
    }

    /// The instance with only its first so many diagonals, or else the whole of it.
    pub fn with_first(&self, diagonals: Option<usize>) -> Result<Arc<Instance>, String> {
        let Some(count) = diagonals else { return Ok(self.instance.clone()) };
        let first = &self.check_diagonals(count)?[..count];
        Ok(Arc::new(Instance::with_diagonals(self.instance.n, first)))
    }

    pub fn check_diagonals(&self, count: usize) -> Result<&[Diagonal], String> {
        match self.instance.diagonals() {
            Some(all) if all.len() >= count => Ok(all),
            Some(all) => Err(format!(
                "{} has only {}\nask for fewer, or give each size a grid of its own",
                self.path,
                counted(all.len(), "diagonal")
            )),
            None => Err(format!("{} is no file of diagonals\nremove `diagonals`", self.path)),
        }
    }
}

/// Reads each pattern's files once.
#[derive(Default)]
pub struct Sets {
    folder: PathBuf,
    by_pattern: IndexMap<String, Vec<Arc<InstanceFile>>>,
    pattern_of: foldhash::HashMap<String, String>,
    squares: u64,
}

impl Sets {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), ..Self::default() }
    }

    /// In the order of their sizes, and then of their paths.
    pub fn files(&mut self, pattern: &str) -> Result<&[Arc<InstanceFile>], String> {
        if !self.by_pattern.contains_key(pattern) {
            let files = self.read(pattern)?;
            self.by_pattern.insert(pattern.to_owned(), files);
        }
        Ok(&self.by_pattern[pattern])
    }

    fn read(&mut self, pattern: &str) -> Result<Vec<Arc<InstanceFile>>, String> {
        let paths = self.paths(pattern)?;
        let mut files = Vec::new();
        for batch in paths.chunks(256) {
            for file in parallel::map(batch, |path| InstanceFile::read(&self.folder, path)) {
                let file = file?;
                self.squares += file.instance.n.pow(2) as u64;
                files.push(file);
            }
            if self.squares > limits::INSTANCE_SQUARES {
                let most = grouped(limits::INSTANCE_SQUARES);
                return Err(format!(
                    "the instances have more than {most} squares in all\nsplit the experiment"
                ));
            }
        }
        files.arrange_by(|a, b| (a.instance.n, &a.path).cmp(&(b.instance.n, &b.path)));
        for of_one_size in files.chunk_by_mut(|a, b| a.instance.n == b.instance.n) {
            for (place, file) in of_one_size.iter_mut().enumerate() {
                file.set = pattern.to_owned();
                file.place = place;
            }
        }
        Ok(files.into_iter().map(Arc::new).collect())
    }

    fn paths(&mut self, pattern: &str) -> Result<Vec<String>, String> {
        let mut paths = Vec::new();
        for path in files::matching(&self.folder.join(pattern)).iter().filter(|path| path.is_file()) {
            let from_folder = if Path::new(pattern).is_absolute() {
                None
            } else {
                pathdiff::diff_paths(path, &self.folder)
            };
            let path = from_folder.as_ref().unwrap_or(path);
            let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            // Settings are compared file by file, so two sets must not share only some of their files.
            if let Some(other) = self.pattern_of.insert(path.clone(), pattern.to_owned()) {
                return Err(format!(
                    "both `{other}` and `{pattern}` match {path}\ngive each file to one pattern"
                ));
            }
            paths.push(path);
        }
        if paths.is_empty() && self.folder.join(pattern).is_dir() {
            return Err(format!(
                "`{pattern}` is a folder\nname its files, as in \"{}/*.param\"",
                pattern.trim_end_matches('/')
            ));
        }
        if paths.is_empty() {
            return Err(format!(
                "no file matches `{pattern}`\ngive its path from the folder of the experiment file"
            ));
        }
        if self.pattern_of.len() > limits::INSTANCE_FILES {
            let most = grouped(limits::INSTANCE_FILES);
            return Err(format!("the experiment has more than {most} instance files\nsplit it"));
        }
        Ok(paths)
    }
}
