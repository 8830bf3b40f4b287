//! Shares of an experiment that run apart. Each attempt at one writes a manifest and a journal under
//! a name of its own, so shards need no lock between them.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::PathBuf;
use std::str::FromStr;

use super::{Folders, Journal, Machine, Manifest, stamp};
use crate::experiment::Experiment;
use crate::support::error::{Result, cannot};
use crate::support::files;

const FINISHED: &str = "csv";
const UNFINISHED: &str = "part";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Shard {
    pub const MAX_COUNT: u32 = 100_000;

    /// The shard of `count` that does the experiment's run number `run`. Runs are dealt out in turn,
    /// so each shard gets an equal part of every setting, whenever it starts.
    pub fn index_of(run: u64, count: u32) -> u32 {
        (run % u64::from(count)) as u32
    }

    pub fn start(self, experiment: &Experiment, folders: &Folders, machine: Machine) -> Result<Journal> {
        files::create_folder(&folders.shards())?;
        let path = folders.shards().join(format!("{}-shard-{}-of-{}", stamp(), self.index, self.count));
        let mut manifest = Manifest::new(experiment, folders, None);
        manifest.shards = Some(self.count);
        manifest.add_machine(machine);
        manifest.write(&path.with_extension("toml"))?;
        Journal::create(path.with_extension(UNFINISHED), experiment)
    }

    pub fn finish(journal: Journal) -> Result<PathBuf> {
        journal.sync()?;
        let finished = journal.path.with_extension(FINISHED);
        match fs::rename(&journal.path, &finished) {
            // A merge removes an unfinished file only when it has every run already.
            Err(error) if error.kind() != ErrorKind::NotFound => Err(cannot("write", &finished)(error)),
            _ => Ok(finished),
        }
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| index.trim().parse().ok().zip(count.trim().parse().ok()));
        numbers
            .filter(|&(index, count)| index < count && count <= Self::MAX_COUNT)
            .map(|(index, count)| Self { index, count })
            .ok_or_else(|| {
                format!("write I/K with I from 0 to K − 1, such as 0/8; K may be at most {}", Self::MAX_COUNT)
            })
    }
}

/// The files of one attempt.
pub struct ShardFile {
    pub path: PathBuf,
    pub manifest: Manifest,
    /// Rows that the experiment does not ask for, and rows of another revision.
    pub foreign: u64,
    pub outdated: u64,
}

impl ShardFile {
    pub(super) fn all_in(folders: &Folders) -> Result<Vec<Self>> {
        let mut found = Vec::new();
        for described in files::files_in(&folders.shards(), ".toml")? {
            let Some(manifest) = Manifest::read(&described)? else { continue };
            let finished = described.with_extension(FINISHED);
            let path = if finished.exists() { finished } else { described.with_extension(UNFINISHED) };
            found.push(Self { path, manifest, foreign: 0, outdated: 0 });
        }
        Ok(found)
    }

    /// Removes the files once their rows are saved, unless the shard may still add one that is needed.
    pub(super) fn remove(self, is_complete: bool) -> Result<()> {
        let is_finished = self.path.extension().is_some_and(|extension| extension == FINISHED);
        let is_at_work = || {
            File::open(&self.path)
                .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
        };
        if is_finished || (is_complete && !is_at_work()) {
            [FINISHED, UNFINISHED, "toml"]
                .iter()
                .try_for_each(|extension| files::remove(&self.path.with_extension(extension)))?;
        }
        Ok(())
    }
}
