//! The results folder.
//!
//! A row is always in at least one file: new files are renamed into place before old ones are removed,
//! and reading drops repeats. So the process may be killed at any moment.

mod cells;
mod folders;
mod journal;
mod manifest;
mod packing;
mod reader;
mod results;
mod row;
mod rows;
mod shards;
#[cfg(test)]
mod tests;
mod writer;

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

pub use folders::{Folders, stamp};
pub use journal::Journal;
pub use manifest::{Machine, Manifest};
pub use results::Results;
pub use row::{MAX_STORED_BOARD, Row, RowText, checksum};
pub use rows::{Rows, Runs};
pub use shards::Shard;
pub use writer::Columns;

use self::manifest::Durations;
use self::results::Group;
use crate::experiment::{Entry, Experiment};
use crate::support::error::{Error, Result, cannot};
use crate::support::files;

/// The results of one experiment, locked for writing.
pub struct Store<'a> {
    experiment: &'a Experiment,
    folders: &'a Folders,
    manifest: Manifest,
    pub results: Results,
    /// Where this opening set rows aside, if it did.
    pub retired: Option<PathBuf>,
    _lock: File,
}

impl<'a> Store<'a> {
    /// Locks and reads the results. With `fresh`, first sets all that is stored aside.
    pub fn open(experiment: &'a Experiment, folders: &'a Folders, fresh: bool) -> Result<Self> {
        files::prepare_folder(&folders.results)?;
        let lock = lock(folders)?;
        let retired = if fresh { retire_everything(folders)? } else { None };
        [folders.results.clone(), folders.spare()]
            .iter()
            .try_for_each(|folder| files::remove_drafts(folder))?;
        let results = Results::load(experiment, folders)?;
        results.check_extendable(folders)?;
        let manifest = Manifest::new(experiment, folders, results.manifest.as_ref());
        Ok(Self { experiment, folders, manifest, results, retired, _lock: lock })
    }

    /// Makes the folder ready for new rows, which `machine` will make.
    pub fn prepare(&mut self, machine: Option<Machine>) -> Result<()> {
        // Outdated rows must be gone before the manifest names the new revisions.
        if !self.results.outdated.is_empty() {
            let folder = self.folders.retired().join(stamp());
            self.write_groups(&folder.join("runs.csv"), &self.results.outdated)?;
            self.results.manifest.iter().try_for_each(|old| old.write(&folder.join("manifest.toml")))?;
            self.write_rows()?;
            self.results.outdated.clear();
            self.retired = Some(folder);
        }
        self.results
            .shards
            .iter()
            .for_each(|shard| self.manifest.absorb(&shard.manifest, &self.experiment.registry));
        machine.into_iter().for_each(|machine| self.manifest.add_machine(machine));
        self.manifest.write(&self.folders.manifest())
    }

    pub fn start_journal(&mut self) -> Result<Journal> {
        let path = self.folders.journals().join(format!("{}.csv", stamp()));
        self.results.journals.push(path.clone());
        Journal::create(path, self.experiment)
    }

    /// Writes `runs.csv`, and removes the files that it has taken in.
    pub fn save(&mut self) -> Result<()> {
        self.write_rows()?;
        let mut durations = Durations::default();
        let checksum = |runs: &Runs| checksum(runs.iter().inspect(|row| durations.add(row)));
        self.manifest.checksums = self.results.runs.iter().map(checksum).collect();
        self.manifest.durations = Some(durations);
        self.manifest.write(&self.folders.manifest())?;
        self.results.manifest = Some(self.manifest.clone());
        let is_complete = self.results.stored() == self.experiment.total_runs();
        self.results.shards.drain(..).try_for_each(|shard| shard.remove(is_complete))?;
        for folder in [self.folders.journals(), self.folders.spare(), self.folders.shards()] {
            // This fails, as it should, on a folder that still holds something.
            let _ = fs::remove_dir(folder);
        }
        Ok(())
    }

    fn write_rows(&mut self) -> Result<()> {
        let mut obsolete = std::mem::take(&mut self.results.journals);
        if std::mem::take(&mut self.results.spare_changed) {
            obsolete.append(&mut self.results.spare_files);
            if !self.results.spare.is_empty() {
                let path = self.folders.spare().join(format!("{}.csv", stamp()));
                self.write_groups(&path, &self.results.spare)?;
                self.results.spare_files.push(path);
            }
        }
        let entries = &self.experiment.entries;
        let columns = Columns::new(entries, &self.results.own_columns);
        writer::write(
            &self.folders.runs(),
            &columns,
            entries.iter().zip(self.results.runs.iter().map(Runs::iter)),
        )?;
        obsolete.iter().try_for_each(|path| files::remove(path))
    }

    fn write_groups(&self, path: &Path, groups: &[Group]) -> Result<()> {
        files::create_folder(path.parent().unwrap_or(&self.folders.results))?;
        let entries: Vec<Entry> = groups.iter().map(|group| group.entry.clone()).collect();
        let columns = Columns::new(&entries, &self.results.own_columns);
        writer::write(path, &columns, groups.iter().map(|group| (&group.entry, group.rows.iter())))
    }
}

/// The operating system frees the lock when the process ends, however it ends.
fn lock(folders: &Folders) -> Result<File> {
    let path = folders.results.join(".lock");
    let file = File::options().create(true).append(true).open(&path).map_err(cannot("write", &path))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(Error::Failed(format!(
            "another nqbench is already writing to {}; wait for it to end, or use another --out",
            folders.results.display()
        ))),
        // Some cluster file systems have no locks at all.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}

fn retire_everything(folders: &Folders) -> Result<Option<PathBuf>> {
    Manifest::check_format(&folders.manifest())?;
    let folder = folders.retired().join(stamp());
    // The manifest goes last, so that no row is ever left without it.
    let stored = [
        folders.runs(),
        folders.summary(),
        folders.journals(),
        folders.spare(),
        folders.shards(),
        folders.manifest(),
    ];
    for path in stored.iter().filter(|path| path.exists()) {
        files::create_folder(&folder)?;
        fs::rename(path, folder.join(path.file_name().unwrap_or_default())).map_err(cannot("move", path))?;
    }
    Ok(folder.exists().then_some(folder))
}
