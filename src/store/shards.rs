//! Shares of an experiment that run apart. Each attempt at one writes a manifest and a journal under
//! a name of its own, so shards need no lock between them.

use std::fs::{self};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::contents::Written;
use super::digest::Digest;
use super::header::Expected;
use super::locks::BusyMark;
use super::reader::{self, FileOfRows};
use super::winners::{save_winner, winner_path};
use super::{Folders, Journal, Machine, Manifest, stamp};
use crate::experiment::{Entry, Experiment};
use crate::support::error::{Result, cannot};
use crate::support::files;

const FINISHED: &str = "csv";
const UNFINISHED: &str = "part";
const MANIFEST: &str = "toml";
const SEPARATOR: &str = "-shard-";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Shard {
    pub const MAX_COUNT: u32 = 100_000;
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// The shard of `count` that does the experiment's run number `run`. Runs are dealt out in turn,
    /// so each shard gets an equal part of every setting, whenever it starts.
    pub fn index_of(run: u64, count: u32) -> u32 {
        (run % u64::from(count)) as u32
    }

    pub fn has(self, run: u64) -> bool {
        Self::index_of(run, self.count) == self.index
    }

    /// This shard's part of a setting's repetitions, the first of which is run number `first_run`.
    pub fn repetitions(self, first_run: u64, repetitions: u32) -> impl Iterator<Item = u32> {
        let skipped = (self.index + self.count - Self::index_of(first_run, self.count)) % self.count;
        (1 + skipped..=repetitions).step_by(self.count as usize)
    }

    /// `to_run` are the entries that this shard has runs of.
    pub fn start(
        self,
        experiment: &Experiment,
        folders: &Folders,
        to_run: &[&Entry],
        machine: Machine,
    ) -> Result<ShardAttempt> {
        files::create_folder(&folders.shards())?;
        let path = folders.shards().join(format!("{}{SEPARATOR}{}-of-{}", stamp(), self.index, self.count));
        let mut manifest = Manifest::new(experiment, folders, None);
        manifest.shards = Some(self.count);
        manifest.add_machine(machine);
        for tuning in to_run.iter().filter_map(|entry| entry.tuning.as_ref()) {
            let name = files::name_of(&winner_path(tuning, experiment.seed, folders));
            manifest.winners.extend(tuning.winner.clone().map(|winner| (name, winner)));
        }
        manifest.write(&path.with_extension(MANIFEST))?;
        Ok(ShardAttempt {
            manifest,
            _busy: BusyMark::put_on(&path)?,
            journal: Journal::create(path.with_extension(UNFINISHED), experiment)?,
        })
    }

    /// The shard that a file's name says it belongs to.
    fn of_file(path: &Path) -> Option<Self> {
        let (_, numbers) = path.file_stem()?.to_str()?.rsplit_once(SEPARATOR)?;
        numbers.replace("-of-", "/").parse().ok()
    }
}

/// A shard at work.
pub struct ShardAttempt {
    _busy: BusyMark,
    pub manifest: Manifest,
    pub journal: Journal,
}

impl ShardAttempt {
    /// Marks the file as finished, and returns its path. `written` has each entry with its new rows.
    pub fn finish<'a>(mut self, written: impl Iterator<Item = (&'a Entry, Digest)>) -> Result<PathBuf> {
        let journal = &self.journal;
        journal.sync()?;
        let settings = written
            .filter(|(_, digest)| digest.rows > 0)
            .map(|(entry, digest)| Written { digest, cells: journal.cells(entry) });
        self.manifest.runs = Some(journal.columns.contents(settings.collect()));
        let finished = journal.path.with_extension(FINISHED);
        // A merge removes an unfinished file only when it has every run already.
        if journal.path.exists() {
            self.manifest.write(&journal.path.with_extension(MANIFEST))?;
            fs::rename(&journal.path, &finished).map_err(cannot("write", &finished))?;
        }
        Ok(finished)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some((index, count)) = text.split_once('/')
            && let (Ok(index), Ok(count)) = (index.trim().parse::<u32>(), count.trim().parse::<u32>())
            && index < count
            && count <= Self::MAX_COUNT
        {
            return Ok(Self { index, count });
        }
        Err(format!("write I/K with I from 0 to K − 1, such as 0/8; K may be at most {}", Self::MAX_COUNT))
    }
}

/// The files that one attempt has left.
pub struct ShardFile {
    pub path: PathBuf,
    pub manifest: Manifest,
    /// Rows that the experiment does not ask for, and rows of another revision.
    pub foreign: u64,
    pub outdated: u64,
    /// The version of the file that was read.
    version: Option<String>,
}

impl ShardFile {
    /// With `only`, this leaves out the other shards of the same split, which hold none of its runs.
    pub(super) fn all_in(folders: &Folders, only: Option<Shard>) -> Result<Vec<Self>> {
        let mut found = Vec::new();
        for described in manifests_in(folders)? {
            let both = only.zip(Shard::of_file(&described));
            if both.is_some_and(|(own, other)| own.count == other.count && own.index != other.index) {
                continue;
            }
            let Some(manifest) = Manifest::read(&described)? else { continue };
            found.push(Self { path: described, manifest, foreign: 0, outdated: 0, version: None });
        }
        Ok(found)
    }

    /// Any one shard's manifest tells whose shards these are.
    pub(super) fn first_manifest(folders: &Folders) -> Result<Option<Manifest>> {
        manifests_in(folders)?.first().map_or(Ok(None), |path| Manifest::read(path))
    }

    pub(super) fn read(&mut self, expected: &Expected) -> Result<FileOfRows> {
        // A shard may finish at any moment, so its file is looked for under the earlier name first.
        self.path.set_extension(UNFINISHED);
        self.version = files::version(&self.path);
        let unfinished = reader::read(&self.path, expected, true)?;
        let finished = self.path.with_extension(FINISHED);
        if self.path.exists() || !finished.exists() {
            return Ok(unfinished);
        }
        self.path = finished;
        self.version = files::version(&self.path);
        reader::read(&self.path, expected, false)
    }

    /// Whether every row of the file has been read, and the shard will add none that is needed.
    pub(super) fn is_spent(&self, experiment_is_complete: bool) -> bool {
        let is_finished = self.path.extension().is_some_and(|extension| extension == FINISHED);
        let has_ended = is_finished || (experiment_is_complete && !BusyMark::is_on(&self.path));
        has_ended && files::version(&self.path) == self.version
    }

    pub(super) fn remove(&self) -> Result<()> {
        files::remove(&self.path)?;
        let has_rows_left = [FINISHED, UNFINISHED].iter().any(|kind| self.path.with_extension(kind).exists());
        if has_rows_left {
            return Ok(());
        }
        BusyMark::clear(&self.path)?;
        files::remove(&self.path.with_extension(MANIFEST))
    }
}

/// Stores the winners that shards have brought along from other machines.
pub fn collect_winners(folders: &Folders) -> Result<()> {
    for shard in ShardFile::all_in(folders, None)? {
        for (name, winner) in &shard.manifest.winners {
            files::create_folder(&folders.tuning())?;
            save_winner(&folders.tuning().join(files::name_of(Path::new(name))), winner)?;
        }
    }
    Ok(())
}

fn manifests_in(folders: &Folders) -> Result<Vec<PathBuf>> {
    files::files_in(&folders.shards(), &format!(".{MANIFEST}"))
}
