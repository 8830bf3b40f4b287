//! The experiment that a manifest holds. It says whose results these are, and is enough to run them again.

use std::cmp::Reverse;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Folders, Manifest};
use crate::experiment::{Experiment, ExperimentFile, PublishedText};
use crate::plugins::python::Description;
use crate::search::Registry;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::order::Arrange;

#[derive(Clone, Serialize, Deserialize)]
pub struct Origin {
    /// The first release wrote no name. It is then the file's stem.
    name: Option<String>,
    /// The path from the results folder, so that a project can move.
    file: String,
    pub text: String,
    /// The text of its table of published figures.
    published: Option<String>,
    /// What its Python files declare, and the version of Python.
    plugins: Option<Description>,
}

impl Origin {
    pub fn of(experiment: &Experiment, folders: &Folders) -> Self {
        let file = real_path(&experiment.origin);
        let file = pathdiff::diff_paths(&file, real_path(&folders.results)).unwrap_or(file);
        Self {
            name: Some(experiment.name.clone()),
            file: file.to_string_lossy().into_owned(),
            text: experiment.text.clone(),
            published: experiment.published.clone(),
            plugins: experiment.plugins.map(|plugins| plugins.description.clone()),
        }
    }

    fn name(&self) -> String {
        let stem = || Path::new(&self.file).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        self.name.clone().unwrap_or_else(stem)
    }

    /// The experiment's name and the place of its file, seen from a manifest at `path`. A manifest that
    /// was sent on its own takes the file's place, so that a solver is looked for beside it.
    fn locate(&self, path: &Path) -> (String, PathBuf) {
        let beside = path.with_file_name(files::name_of(Path::new(&self.file)));
        let manifest = real_path(path);
        let is_results_folder =
            |folder: &&Path| folder.parent().is_some_and(|parent| parent.ends_with("results"));
        let mut folders = manifest.ancestors().skip(1).take(3);
        let Some(folder) = folders.find(is_results_folder) else { return (self.name(), beside) };
        // Results that were copied under a new name belong to that name.
        let name = files::name_of(folder);
        let mut file = folder.join(&self.file);
        if name != self.name() {
            file.set_file_name(format!("{name}.toml"));
        }
        let file = real_path(&file);
        (name, if file.parent().is_some_and(Path::is_dir) { file } else { beside })
    }
}

impl Manifest {
    /// Refuses results that belong to another file, which has the same name but other contents.
    /// Results that were copied under a new name belong to that name.
    pub fn refuse_rival(&self, experiment: &Experiment, folders: &Folders) -> Result<()> {
        let origin = &self.experiment;
        if origin.text == experiment.text || origin.name() != experiment.name {
            return Ok(());
        }
        match real_path(&folders.results).join(&origin.file).canonicalize() {
            Ok(owner) if owner != real_path(&experiment.origin) => Err(Error::BadInput(format!(
                "{} holds the results of another experiment with the same name, {}; rename one of the \
                 files, use another --out, or set those results aside with `nqbench run --fresh`",
                folders.results.display(),
                owner.display()
            ))),
            _ => Ok(()),
        }
    }
}

/// Reads an experiment file, or the experiment in a manifest. A `frozen` copy stands in for its text.
pub fn load_experiment(path: &Path, frozen: Option<&Path>, registry: &Registry) -> Result<Experiment> {
    Experiment::parse(read_file(path, frozen)?, registry)
}

/// The same for a command that only reads the results under `out`. The plug-ins are taken as their newest manifest
/// describes them, so this needs no Python, and works whatever has become of their files.
pub fn load_for_reading(
    path: &Path,
    frozen: Option<&Path>,
    out: &Path,
    registry: &Registry,
) -> Result<Experiment> {
    let file = ExperimentFile { is_for_reading: true, ..read_file(path, frozen)? };
    let folders = Folders::new(out, &file.name);
    let mut manifests = files::files_in(&folders.shards(), ".toml").unwrap_or_default();
    manifests.push(folders.manifest());
    manifests.arrange_by_key(|path| Reverse(path.metadata().and_then(|data| data.modified()).ok()));
    let described = |path: &PathBuf| Manifest::read(path).ok()??.experiment.plugins;
    // Most files have no plug-ins, and need not read a large manifest twice.
    let stored_plugins = if file.text.to_lowercase().contains("plugins") {
        manifests.iter().find_map(described)
    } else {
        None
    };
    if stored_plugins.is_none() {
        return Experiment::parse(file, registry);
    }
    // The file may have come to use a part that is newer than the manifest.
    Experiment::parse(ExperimentFile { stored_plugins, ..file.clone() }, registry)
        .or_else(|error| Experiment::parse(file, registry).map_err(|_| error))
}

/// The experiment with its plug-ins as they are now, for a plan. It starts no program that the file names.
pub fn load_for_planning(path: &Path, frozen: Option<&Path>, registry: &Registry) -> Result<Experiment> {
    Experiment::parse(ExperimentFile { is_for_reading: true, ..read_file(path, frozen)? }, registry)
}

fn read_file(path: &Path, frozen: Option<&Path>) -> Result<ExperimentFile> {
    let manifest = if is_manifest(path) { Manifest::read(path)? } else { None };
    let Some(Manifest { experiment: origin, .. }) = manifest else {
        return ExperimentFile::read(path, frozen.unwrap_or(path));
    };
    let (name, place) = origin.locate(path);
    Ok(ExperimentFile {
        name,
        path: path.to_owned(),
        origin: place,
        published: PublishedText::Stored(origin.published),
        stored_plugins: None,
        is_for_reading: false,
        text: match frozen {
            Some(copy) => ExperimentFile::read(path, copy)?.text,
            None => origin.text,
        },
    })
}

/// A manifest starts with its format, which is no key of an experiment file.
fn is_manifest(path: &Path) -> bool {
    let mut first_line = String::new();
    let is_read = path.is_file()
        && files::open_text(path)
            .and_then(|file| BufReader::new(file.take(100)).read_line(&mut first_line))
            .is_ok();
    is_read && first_line.strip_prefix("format = ").is_some_and(|format| format.trim().parse::<u32>().is_ok())
}

/// The path without links and dots, even if its last part does not exist.
fn real_path(path: &Path) -> PathBuf {
    let by_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(by_folder).unwrap_or_else(|| path.to_owned())
}
