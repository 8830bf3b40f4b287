//! From a TOML file to the settings, seeds and figures that it asks for.

pub mod columns;
mod entry;
mod fields;
mod filter;
mod grid;
pub mod limits;
pub mod metric;
mod plot;
mod product;
mod published;
mod seeds;
mod source;
#[cfg(test)]
mod tests;
mod values;

use std::path::{Path, PathBuf};

pub use entry::{Entry, keys_of};
pub use filter::{Filter, factor};
pub use plot::{PlotKind, PlotSpec};
pub use published::Published;
pub use seeds::Seeds;

use self::fields::Fields;
use self::source::{Diagnostic, Source};
use crate::external::Fingerprints;
use crate::search::{Key, Registry};
use crate::support::error::{Error, Result};

const TOP_KEYS: [&str; 10] =
    ["title", "description", "seed", "published", "grid", "plot", "n", "repetitions", "max_nodes", "timeout"];

/// An experiment file, read and checked.
pub struct Experiment {
    pub(crate) name: String,
    pub(crate) path: PathBuf,
    pub(crate) text: String,
    pub(crate) title: String,
    pub(crate) description: String,
    pub(crate) seed: u64,
    pub(crate) registry: Registry,
    pub(crate) entries: Vec<Entry>,
    pub(crate) plots: Vec<PlotSpec>,
    /// The `published` file, as the experiment names it.
    pub(crate) published: Option<String>,
}

impl Experiment {
    /// Reads `copy` as if it stood at `path`.
    pub(crate) fn load_copy(path: &Path, copy: &Path, registry: &Registry) -> Result<Self> {
        Self::parse(path, source::read(copy)?, registry)
    }

    pub(crate) fn parse(path: &Path, text: String, registry: &Registry) -> Result<Self> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if name.trim_matches('.').is_empty() {
            return Err(Error::BadInput(format!(
                "{}: the file's name cannot name a results folder; rename it",
                path.display()
            )));
        }
        let source = Source::new(path, text);
        let mut experiment =
            Self::from_source(name, &source, registry).map_err(|diagnostic| source.explain(&diagnostic))?;
        let folder = experiment.folder().to_owned();
        if let Some(file) = &experiment.published {
            published::attach(&folder.join(file), &mut experiment.entries, registry)?;
        }
        let mut fingerprints = Fingerprints::default();
        for entry in experiment.entries.iter_mut().filter(|entry| entry.setting.algorithm.runs_program) {
            fingerprints.add_to(&mut entry.setting, &folder);
        }
        Ok(experiment)
    }

    fn from_source(name: String, source: &Source, registry: &Registry) -> Result<Self, Diagnostic> {
        let document = source.document()?;
        let top = Fields::new(&document, 0..0, &source.text)?;
        top.allow_only(&TOP_KEYS, "key")
            .map_err(|diagnostic| grid::with_placement_hint(diagnostic, &source.text, registry))?;
        let mut entries = grid::expand(&top, registry)?;
        mark_baselines(&mut entries);
        let published = top.get("published").map(|field| {
            let file = field.text()?.replace('\\', "/");
            let path = source.path.with_file_name("").join(&file);
            let missing = format!(
                "there is no file {}\ngive its path from the folder of the experiment file",
                path.display()
            );
            if path.is_file() { Ok(file) } else { Err(field.blame(missing)) }
        });
        Ok(Self {
            title: top
                .text("title")?
                .filter(|title| !title.trim().is_empty())
                .unwrap_or_else(|| name.clone()),
            description: top.text("description")?.unwrap_or_default(),
            seed: top.get("seed").map_or(Ok(1), |field| field.integer(0..=i64::MAX))?,
            plots: plot::read_all(&top, &entries)?,
            published: published.transpose()?,
            path: source.path.clone(),
            text: source.text.clone(),
            registry: registry.clone(),
            name,
            entries,
        })
    }

    /// The folder that relative paths in the file start from.
    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    pub(crate) fn total_runs(&self) -> u64 {
        self.entries.iter().map(|entry| u64::from(entry.repetitions)).sum()
    }

    /// The setting columns of `runs.csv` and `summary.csv`.
    pub(crate) fn keys(&self) -> Vec<Key> {
        keys_of(&self.entries)
    }
}

/// Random sampling is a baseline only where there is something to hold against it.
fn mark_baselines(entries: &mut [Entry]) {
    let has_others = entries.iter().any(|entry| !entry.setting.algorithm.is_baseline);
    for entry in entries {
        entry.is_baseline = has_others && entry.setting.algorithm.is_baseline;
    }
}
