//! Changes a results folder, in an order that is safe to break off at any point.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::contents::Contents;
use super::locks::{Ticket, lock_rows};
use super::manifest::Replaced;
use super::writer::{self, Columns};
use super::{Folders, Journal, Machine, Manifest, Results, set_aside, stamp};
use crate::experiment::Experiment;
use crate::search::Counter;
use crate::search::user_names;
use crate::support::error::{Result, cannot};
use crate::support::files::{self, Draft};
use crate::support::numbers::counted;

/// The results of one experiment, locked for writing.
pub struct Store<'a> {
    experiment: &'a Experiment,
    folders: &'a Folders,
    pub manifest: Manifest,
    pub results: Results,
    claim: Claim,
}

/// The sole right to change a results folder. It lasts until it is dropped.
pub struct Claim {
    notices: Vec<String>,
    _lock: File,
}

impl Claim {
    /// With `fresh`, it first sets all that is stored aside.
    pub fn take(folders: &Folders, fresh: bool) -> Result<Self> {
        files::prepare_folder(&folders.results)?;
        let lock = lock_rows(folders)?;
        let retired = if fresh { retire_everything(folders)? } else { None };
        let notice = retired.map(|folder| format!("set the earlier results aside in {}", folder.display()));
        Ok(Self { notices: Vec::from_iter(notice), _lock: lock })
    }
}

pub struct Saved {
    pub results: Results,
    pub ticket: Ticket,
    /// What was moved where, for the user to hear.
    pub notices: Vec<String>,
}

impl<'a> Store<'a> {
    pub fn open(experiment: &'a Experiment, folders: &'a Folders, claim: Claim) -> Result<Self> {
        let results = Results::load_to_extend(experiment, folders, None)?;
        let manifest = Manifest::new(experiment, folders, results.manifest.as_ref());
        Ok(Self { experiment, folders, manifest, results, claim })
    }

    /// Starts a journal for the rows that `machine` will make.
    pub fn start_journal(&mut self, machine: Machine) -> Result<Journal> {
        self.retire_outdated()?;
        self.manifest.add_machine(machine);
        self.manifest.write(&self.folders.manifest())?;
        let path = self.folders.journals().join(format!("{}.csv", stamp()));
        self.results.sources.journals.push(path.clone());
        Journal::create(path, self.experiment)
    }

    /// The user may have saved `runs.csv` during a long run. The journal has all the new rows.
    pub fn reload_if_changed(&mut self) -> Result<()> {
        if files::version(&self.folders.runs()) != self.results.sources.runs_version {
            self.results = Results::load_to_extend(self.experiment, self.folders, None)?;
        }
        Ok(())
    }

    /// Writes `runs.csv`, and removes the files that it has taken in.
    pub fn save(mut self) -> Result<Saved> {
        self.reload_if_changed()?;
        self.retire_outdated()?;
        for shard in &self.results.shards {
            self.manifest.absorb(&shard.manifest, &self.experiment.registry);
        }
        self.results.refute_false_claims(self.experiment);
        self.write_rows()?;
        let is_complete = self.results.stored() == self.experiment.total_runs();
        for shard in std::mem::take(&mut self.results.shards) {
            if shard.is_spent(is_complete) {
                self.keep_copy_if_needed(&shard.path)?;
                shard.remove()?;
            }
        }
        self.tidy_up()?;
        self.announce_spare_rows();
        self.results.manifest = Some(self.manifest);
        Ok(Saved { results: self.results, ticket: Ticket::take(self.folders)?, notices: self.claim.notices })
    }

    /// Outdated rows must be gone before the manifest names the new revisions.
    fn retire_outdated(&mut self) -> Result<()> {
        let rows = self.results.outdated_rows();
        if rows == 0 {
            return Ok(());
        }
        let folder = self.folders.retired().join(stamp());
        for (draft, _) in set_aside::draft(&folder, "runs", &std::mem::take(&mut self.results.outdated))? {
            draft.commit()?;
        }
        let new_revisions = self.manifest.revisions.clone();
        if let Some(earlier) = &self.results.manifest {
            earlier.write(&folder.join("manifest.toml"))?;
            self.manifest.revisions.clone_from(&earlier.revisions);
        }
        // The series of those rows must not pass for series of the new ones.
        if self.folders.series().exists() {
            fs::rename(self.folders.series(), folder.join("series.csv"))
                .map_err(cannot("move", &self.folders.series()))?;
        }
        self.sync_retired(&folder)?;
        self.write_rows()?;
        self.manifest.revisions = new_revisions;
        self.claim.notices.push(format!(
            "set {} of another revision aside in {}",
            counted(rows, "row"),
            folder.display()
        ));
        Ok(())
    }

    fn write_rows(&mut self) -> Result<()> {
        let mut obsolete = std::mem::take(&mut self.results.sources.journals);
        let mut spare_drafts = Vec::new();
        if std::mem::take(&mut self.results.sources.must_rewrite_spare) {
            obsolete.append(&mut self.results.sources.spare_files);
            for (draft, contents) in set_aside::draft(&self.folders.spare(), &stamp(), &self.results.spare)? {
                self.manifest.spare.insert(files::name_of(&draft.target), contents);
                self.results.sources.spare_files.push(draft.target.clone());
                spare_drafts.push(draft);
            }
        }
        let (runs_draft, contents) = self.draft_runs()?;
        self.keep_copy_if_needed(&self.folders.runs())?;
        self.results.sources.runs_version.clone_from(&contents.version);
        let old_contents = self.manifest.runs.replace(contents);
        let replaces_a_file = self.folders.runs().exists();
        self.manifest.replaced = replaces_a_file
            .then(|| Replaced { draft: files::name_of(&runs_draft.path), contents: old_contents });
        self.manifest.write(&self.folders.manifest())?;

        // Rows that leave `runs.csv` must be safe in their spare file before it is replaced.
        if !spare_drafts.is_empty() {
            spare_drafts.into_iter().try_for_each(Draft::commit)?;
            files::sync_folder(&self.folders.spare())?;
            files::sync_folder(&self.folders.results)?;
        }
        runs_draft.commit()?;
        files::sync_folder(&self.folders.results)?;
        for path in obsolete {
            self.keep_copy_if_needed(&path)?;
            files::remove(&path)?;
        }
        Ok(())
    }

    fn draft_runs(&self) -> Result<(Draft, Contents)> {
        let entries = &self.experiment.entries;
        let keys = self.experiment.keys();
        let mut layout = Columns {
            settings: keys.iter().map(ToString::to_string).collect(),
            has_trace: entries.iter().any(|entry| entry.trace),
            counters: Vec::new(),
            own: self.results.own_columns.keys().cloned().collect(),
            packs_numbers: false,
        };
        let taken = [&layout.settings[..], &layout.own[..]].concat();
        for counter in Counter::optional() {
            let mut rows = self.results.runs.values().flat_map(|runs| runs.iter());
            if rows.any(|row| row.counts[counter].is_some()) {
                layout.counters.push((counter, user_names::our_column(counter.name(), &taken)));
            }
        }
        let settings = entries
            .iter()
            .map(|entry| (entry.cells(&keys).collect(), self.results.runs(&entry.setting).iter()));
        let (draft, contents) = writer::draft(&self.folders.runs(), &layout, settings)?;
        Ok((draft, Contents { seed: Some(self.experiment.seed), ..contents }))
    }

    /// Copies a file to `retired/` if it holds something that would otherwise be lost with it.
    fn keep_copy_if_needed(&mut self, path: &Path) -> Result<()> {
        let Some(what) = self.results.sources.worth_keeping.shift_remove(path) else { return Ok(()) };
        let folder = self.folders.retired().join(stamp());
        let copy = folder.join(files::name_of(path));
        files::create_folder(&folder)?;
        Draft::write(&copy, |file| std::io::copy(&mut File::open(path)?, file).map(drop))?.commit()?;
        self.sync_retired(&folder)?;
        self.claim.notices.push(format!(
            "kept a copy of {} as {}, because it has {what}; only that copy has it now",
            path.display(),
            copy.display()
        ));
        Ok(())
    }

    fn sync_retired(&self, folder: &Path) -> Result<()> {
        [folder, &self.folders.retired(), &self.folders.results].into_iter().try_for_each(files::sync_folder)
    }

    /// Forgets the files that are gone, and removes what killed processes left.
    fn tidy_up(&mut self) -> Result<()> {
        let described = self.manifest.spare.len();
        self.manifest.spare.retain(|name, _| self.folders.spare().join(name).exists());
        if self.manifest.replaced.take().is_some() || self.manifest.spare.len() < described {
            self.manifest.write(&self.folders.manifest())?;
        }
        for file in [self.folders.runs(), self.folders.manifest()] {
            files::remove_drafts(&self.folders.results, &files::name_of(&file))?;
        }
        files::remove_drafts(&self.folders.spare(), "")?;
        for folder in [self.folders.journals(), self.folders.spare(), self.folders.shards()] {
            // This fails, as it should, on a folder that still holds something.
            let _ = fs::remove_dir(folder);
        }
        Ok(())
    }

    fn announce_spare_rows(&mut self) {
        let folder = self.folders.spare();
        let folder = folder.display();
        if self.results.newly_spare_rows > 0 {
            let rows = counted(self.results.newly_spare_rows, "row");
            self.claim.notices.push(format!(
                "kept {rows} that the experiment no longer asks for in {folder}; they are restored when it asks for them again"
            ));
        }
        if self.results.unknown_rows > 0 {
            let rows = counted(std::mem::take(&mut self.results.unknown_rows), "row");
            self.claim.notices.push(format!("kept {rows} of algorithms that this nqbench does not know in {folder}; one that knows them can use them again"));
        }
    }
}

fn retire_everything(folders: &Folders) -> Result<Option<PathBuf>> {
    Manifest::check_format(&folders.manifest())?;
    let folder = folders.retired().join(stamp());
    // The manifest goes last, so that no row is ever left without it.
    let stored = [
        folders.runs(),
        folders.summary(),
        folders.series(),
        folders.readings(),
        folders.journals(),
        folders.spare(),
        folders.shards(),
        folders.tuning(),
        folders.tuning_table(),
        folders.manifest(),
    ];
    for path in stored.iter().filter(|path| path.exists()) {
        files::create_folder(&folder)?;
        fs::rename(path, folder.join(files::name_of(path))).map_err(cannot("move", path))?;
    }
    Ok(folder.exists().then_some(folder))
}
