//! The rows of a results folder, by setting.

use std::path::PathBuf;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::contents::Cells;
use super::digest::Digest;
use super::shards::ShardFile;
use super::{Folders, Machine, Manifest, Readings, Recorded};
use crate::experiment::{Entry, Experiment};
use crate::rows::{Rows, Runs};
use crate::search::Setting;
use crate::support::error::{Error, Result};

/// The rows of a setting that are kept, but not used.
pub struct SetAside {
    pub cells: Cells,
    pub rows: Rows,
}

/// A row of `runs.csv` that repeats an earlier one's run.
pub struct Repeat {
    pub line: u32,
    /// The setting, in words.
    pub setting: String,
    pub repetition: u32,
    pub differs: bool,
}

#[derive(Default)]
pub struct Results {
    pub(super) runs: IndexMap<Setting, Runs, foldhash::fast::RandomState>,
    /// For a shard: how many of a setting's first repetitions are in `runs.csv`, which was not read.
    pub(super) unread: HashMap<Setting, u32>,
    pub manifest: Option<Manifest>,
    /// This is empty until the runner has brought the series up to date.
    pub recorded: Recorded,
    /// This is empty until the report is made.
    pub readings: Readings,
    pub repeats: Vec<Repeat>,
    pub shards: Vec<ShardFile>,
    /// What a reader should know about the files, such as a value that was restored.
    pub notes: Vec<String>,
    /// Rows that the experiment does not ask for.
    pub(super) spare: Vec<SetAside>,
    /// How many of those are still in `runs.csv`.
    pub newly_spare_rows: u64,
    /// Rows of algorithms that this program does not know, outside the spare files. They are spare too.
    pub unknown_rows: u64,
    /// Rows of another revision of their algorithm.
    pub(super) outdated: Vec<SetAside>,
    /// The user's columns that `runs.csv` has or needs, each with the file that it came from.
    pub(super) own_columns: IndexMap<String, PathBuf>,
    pub(super) sources: Sources,
}

/// The files that the rows were read from.
#[derive(Default)]
pub(super) struct Sources {
    pub runs_version: Option<String>,
    pub journals: Vec<PathBuf>,
    pub spare_files: Vec<PathBuf>,
    pub must_rewrite_spare: bool,
    /// Files that hold something which no row carries, with what that is. A copy is kept when they are replaced or removed.
    pub worth_keeping: IndexMap<PathBuf, &'static str>,
}

impl Results {
    pub fn runs(&self, setting: &Setting) -> &Runs {
        static NONE: Runs = Runs::new();
        self.runs.get(setting).unwrap_or(&NONE)
    }

    pub fn runs_mut(&mut self, setting: &Setting) -> &mut Runs {
        self.runs.entry(setting.clone()).or_default()
    }

    /// Adds rows that were just made.
    pub fn add_new(&mut self, entry: &Entry, rows: Rows) {
        if entry.setting.algorithm.may_report_measures() {
            for (column, _) in rows.iter().flat_map(|row| row.own_cells()) {
                self.own_columns.entry(column.to_owned()).or_default();
            }
        }
        self.runs_mut(&entry.setting).put_all(rows);
    }

    /// Forgets each added column whose cells have all been set aside with their rows.
    pub(super) fn drop_vacated_columns(&mut self) {
        let set_aside = self.spare.iter().chain(&self.outdated).flat_map(|group| group.rows.iter());
        let columns: HashSet<&str> =
            set_aside.flat_map(|row| row.own_cells()).map(|(column, _)| column).collect();
        for column in columns {
            let mut kept = self.runs.values().flat_map(Runs::iter);
            if kept.all(|row| row.own_cell(column).is_none()) {
                self.own_columns.shift_remove(column);
            }
        }
    }

    /// How many of the setting's first repetitions are known to be stored, though they were not read.
    pub fn unread_repetitions(&self, setting: &Setting) -> u32 {
        self.unread.get(setting).copied().unwrap_or(0)
    }

    /// How many of the experiment's runs have a row.
    pub fn stored(&self) -> u64 {
        self.runs.values().map(Runs::len).sum()
    }

    pub fn outdated_rows(&self) -> u64 {
        self.outdated.iter().map(|group| group.rows.len()).sum()
    }

    pub fn spare_rows(&self) -> u64 {
        self.spare.iter().map(|group| group.rows.len()).sum()
    }

    fn manifests(&self) -> impl Iterator<Item = &Manifest> {
        self.manifest.iter().chain(self.shards.iter().map(|shard| &shard.manifest))
    }

    /// The versions of nqbench that may have made the rows.
    pub fn versions(&self) -> std::collections::BTreeSet<&str> {
        self.manifests().flat_map(Manifest::versions).map(String::as_str).collect()
    }

    /// The machines that made the rows.
    pub fn machines(&self) -> impl Iterator<Item = &Machine> {
        self.manifests().flat_map(|manifest| &manifest.machines)
    }

    /// Whether other work lengthened some of the entry's durations.
    pub fn was_busy(&self, entry: &Entry) -> bool {
        self.manifests().any(|manifest| manifest.was_busy(entry))
    }

    /// A test of whether some runs have the results that they had when `runs.csv` was last saved.
    pub fn as_saved(&self) -> impl Fn(&Runs) -> bool + Sync + use<> {
        let contents = self.manifest.as_ref().and_then(|manifest| manifest.runs.as_ref());
        let settings = contents.into_iter().flat_map(|contents| &contents.settings);
        let checksums: HashSet<u64> = settings.map(|written| written.digest.checksum).collect();
        move |runs| checksums.contains(&Digest::of(runs.iter()).checksum)
    }

    /// Refuses to add to rows of unknown origin, or to take over a column of the user's.
    pub(super) fn check_extendable(&self, experiment: &Experiment, folders: &Folders) -> Result<()> {
        if self.manifest.is_none() && self.sources.runs_version.is_some() {
            return Err(Error::BadInput(format!(
                "{} is missing, so nothing says which revision made the stored rows; restore it, or set \
                 them aside with `nqbench run --fresh`",
                folders.manifest().display()
            )));
        }
        for key in experiment.keys() {
            if let Some(file) = self.own_columns.get(key.name()) {
                return Err(Error::BadInput(format!(
                    "{}: the experiment now needs the name of your own column `{key}`; rename that column",
                    file.display()
                )));
            }
        }
        Ok(())
    }
}
