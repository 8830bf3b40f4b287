//! Reads every file of a results folder. It takes no lock, so it may do so while a run is at work.

use std::path::Path;

use super::contents::Contents;
use super::header::Expected;
use super::identify::{self, Spelling};
use super::reader::{self, FileOfRows};
use super::repair::{Repairs, repair};
use super::shards::ShardFile;
use super::sorter::{Sorter, Source};
use super::{Folders, Manifest, Results, Shard};
use crate::experiment::Experiment;
use crate::external::{COMMAND, FINGERPRINT};
use crate::search::key;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::names::listed;
use crate::support::numbers::counted;

/// How often to start again because another process saved the results meanwhile.
const MOST_ATTEMPTS: usize = 50;
const MOST_RESTORED_NAMED: usize = 3;

impl Results {
    /// Reads the results, and refuses a `runs.csv` that gives one run two different rows.
    pub fn load(experiment: &Experiment, folders: &Folders) -> Result<Self> {
        Self::load_as_is(experiment, folders)?.without_contradictions(folders)
    }

    pub fn load_as_is(experiment: &Experiment, folders: &Folders) -> Result<Self> {
        load_steadily(experiment, folders, None)
    }

    /// Reads results that new rows may be added to. For a shard, it reads only what says which of its runs
    /// are missing.
    pub fn load_to_extend(experiment: &Experiment, folders: &Folders, shard: Option<Shard>) -> Result<Self> {
        let results = load_steadily(experiment, folders, shard)?.without_contradictions(folders)?;
        results.check_extendable(experiment, folders)?;
        Ok(results)
    }

    fn without_contradictions(self, folders: &Folders) -> Result<Self> {
        match self.repeats.iter().find(|repeat| repeat.differs) {
            None => Ok(self),
            Some(repeat) => Err(Error::BadInput(format!(
                "{}:{}: an earlier row gives repetition {} of {} other results; remove the wrong one, or both",
                folders.runs().display(),
                repeat.line,
                repeat.repetition,
                repeat.setting
            ))),
        }
    }
}

/// Rows move between files only when `runs.csv` and the manifest are replaced. So a reading is whole
/// if neither changed while it lasted.
fn load_steadily(experiment: &Experiment, folders: &Folders, shard: Option<Shard>) -> Result<Results> {
    let versions = || [folders.runs(), folders.manifest()].map(|path| files::version(&path));
    for _ in 0..MOST_ATTEMPTS {
        let before = versions();
        let loaded = load(experiment, folders, shard);
        if versions() == before {
            return loaded;
        }
    }
    Err(Error::Failed(format!(
        "{} keeps changing while it is read; try again later",
        folders.runs().display()
    )))
}

fn load(experiment: &Experiment, folders: &Folders, shard: Option<Shard>) -> Result<Results> {
    let manifest = Manifest::read(&folders.manifest())?;
    let shards = ShardFile::all_in(folders, shard)?;
    let one_shard = ShardFile::first_manifest(folders)?;
    for described in manifest.iter().chain(&one_shard).chain(shards.iter().map(|shard| &shard.manifest)) {
        described.refuse_rival(experiment, folders)?;
    }
    let mut loader = Loader {
        experiment,
        folders,
        manifest: manifest.as_ref(),
        is_for_shard: shard.is_some(),
        sorter: Sorter::new(experiment, manifest.as_ref()),
    };
    loader.read_runs()?;
    loader.read_spare()?;
    loader.read_journals()?;
    loader.read_shards(shards)?;
    let results = loader.sorter.results;
    Ok(Results { manifest, ..results })
}

struct Loader<'a> {
    experiment: &'a Experiment,
    folders: &'a Folders,
    manifest: Option<&'a Manifest>,
    is_for_shard: bool,
    sorter: Sorter<'a>,
}

impl Loader<'_> {
    fn read_runs(&mut self) -> Result<()> {
        let path = self.folders.runs();
        self.sorter.results.sources.runs_version = files::version(&path);
        let recorded = self.manifest.and_then(|manifest| manifest.runs.as_ref());
        if self.is_for_shard && recorded.is_some_and(|contents| self.take_on_trust(contents)) {
            return Ok(());
        }
        let inferred = if recorded.is_none() { self.infer_contents()? } else { None };
        let file = self.read_checked(&path, recorded.or(inferred.as_ref()))?;
        if let Some(manifest) = self.manifest {
            manifest.check_old_durations(&path, &file)?;
        }
        let unused = self.sorter.sort(&path, file, Source::Runs, self.manifest)?;
        self.sorter.results.newly_spare_rows = unused.unwanted;
        Ok(())
    }

    /// Counts the rows of an untouched `runs.csv` from the manifest alone. Otherwise K shards would
    /// read it K times. Returns false if the manifest does not tell enough.
    fn take_on_trust(&mut self, contents: &Contents) -> bool {
        let is_untouched =
            contents.version.is_some() && contents.version == self.sorter.results.sources.runs_version;
        let has_no_gap = contents.settings.iter().all(|written| written.digest.has_no_gap());
        let has_same_seed = contents.seed == Some(self.experiment.seed);
        if !(is_untouched && has_no_gap && has_same_seed && contents.own.is_empty()) {
            return false;
        }
        for written in &contents.settings {
            let digest = written.digest;
            if let Some(entry) = self.sorter.entry_with(&contents.cells(written))
                && entry.accepts_trace(digest.has_traces())
                && self.sorter.is_current(entry.setting.algorithm.name, self.manifest)
            {
                self.sorter.results.unread.insert(entry.setting.clone(), digest.last_repetition);
            }
        }
        true
    }

    /// The first release's manifest holds the experiment that `runs.csv` was written for, unless its
    /// last run was killed.
    fn infer_contents(&self) -> Result<Option<Contents>> {
        let was_killed = !files::files_in(&self.folders.journals(), "")?.is_empty()
            || files::has_drafts(&self.folders.results)?;
        let manifest = self.manifest.filter(|manifest| !was_killed && manifest.is_of_first_release());
        let entries = manifest.and_then(|manifest| {
            Experiment::entries_in(&manifest.experiment.text, &self.experiment.registry)
        });
        Ok(entries.map(|entries| Contents::inferred(&entries)))
    }

    fn read_spare(&mut self) -> Result<()> {
        for path in files::files_in(&self.folders.spare(), ".csv")? {
            let contents = self.manifest.and_then(|manifest| manifest.spare.get(&files::name_of(&path)));
            if self.is_for_shard && contents.is_some_and(|contents| !self.has_wanted_setting(contents)) {
                continue;
            }
            let file = self.read_checked(&path, contents)?;
            self.sorter.sort(&path, file, Source::Spare, self.manifest)?;
            self.sorter.results.sources.spare_files.push(path);
        }
        Ok(())
    }

    fn has_wanted_setting(&self, contents: &Contents) -> bool {
        contents.settings.iter().any(|written| self.sorter.entry_with(&contents.cells(written)).is_some())
    }

    fn read_journals(&mut self) -> Result<()> {
        for path in files::files_in(&self.folders.journals(), ".csv")? {
            let file = reader::read(&path, &self.any_columns(self.manifest), true)?;
            self.sorter.sort(&path, file, Source::Journal, self.manifest)?;
            self.sorter.results.sources.journals.push(path);
        }
        Ok(())
    }

    fn read_shards(&mut self, shards: Vec<ShardFile>) -> Result<()> {
        for mut shard in shards {
            let mut file = shard.read(&self.any_columns(Some(&shard.manifest)))?;
            if let Some(contents) = &shard.manifest.runs {
                let repairs = repair(&shard.path, &mut file, contents)?;
                self.note(&shard.path, &repairs);
            }
            let unused = self.sorter.sort(&shard.path, file, Source::Journal, Some(&shard.manifest))?;
            shard.foreign = unused.unwanted;
            shard.outdated = unused.outdated;
            self.sorter.results.shards.push(shard);
        }
        Ok(())
    }

    /// Reads a file that the user may have saved again, and repairs it by its `contents`.
    fn read_checked(&mut self, path: &Path, contents: Option<&Contents>) -> Result<FileOfRows> {
        let any_columns = self.any_columns(self.manifest);
        let Some(contents) = contents else { return reader::read(path, &any_columns, false) };
        let mut expected = Expected {
            settings: contents.columns.clone(),
            counters: contents.counters.clone(),
            own: contents.own.clone(),
        };
        // Contents that were only inferred lack the hash that goes with an external solver's command.
        if contents.is_inferred && contents.columns.iter().any(|name| name == COMMAND.name) {
            expected.settings.push(FINGERPRINT.to_string());
        }
        let mut file = reader::read(path, &expected, false)?;
        let was_ours = |name: &String| {
            any_columns.settings.contains(name) && !contents.own.contains(name) && name != key::LABEL.name()
        };
        let has_former_column = file.own_columns.iter().any(was_ours);
        let repairs = repair(path, &mut file, contents);
        // A column that nqbench once had is the user's own, unless this is an older copy of the file.
        if has_former_column && !repairs.as_ref().is_ok_and(|repairs| repairs.found_intact) {
            let mut older = reader::read(path, &any_columns, false)?;
            if self.has_sound_settings(&older) {
                older.loose_text = Some("columns of an earlier version of the experiment");
                return Ok(older);
            }
        }
        self.note(path, &repairs?);
        Ok(file)
    }

    fn has_sound_settings(&self, file: &FileOfRows) -> bool {
        file.groups.iter().all(|group| {
            let algorithm = self.sorter.algorithm_of(&group.cells);
            algorithm.is_none_or(|known| {
                identify::setting(known, &group.cells, Spelling::Tidied, file.delimiter).is_ok()
            })
        })
    }

    /// Every setting column that a file under this manifest can have.
    fn any_columns(&self, manifest: Option<&Manifest>) -> Expected {
        let settings = match manifest {
            Some(manifest) => manifest.columns.iter().cloned().collect(),
            None => {
                let declared = self.experiment.registry.stated_parameters().map(|known| known.key());
                declared.chain(self.experiment.keys()).map(|key| key.to_string()).collect()
            }
        };
        Expected { settings, ..Expected::default() }
    }

    fn note(&mut self, path: &Path, repairs: &Repairs) {
        let notes = &mut self.sorter.results.notes;
        if !repairs.restored.is_empty() {
            let named = listed(repairs.restored.iter().take(MOST_RESTORED_NAMED));
            notes.push(format!(
                "{} was altered, and its checksums tell what it held: {named}",
                path.display()
            ));
        }
        if repairs.edited_settings > 0 {
            notes.push(format!(
                "the results of {} in {} have changed since nqbench wrote them; `nqbench verify` finds the rows that are wrong",
                counted(repairs.edited_settings, "setting"), path.display()
            ));
        }
    }
}
