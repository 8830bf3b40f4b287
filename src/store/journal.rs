//! The file that rows are appended to as they finish.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use super::writer::{self, Columns};
use crate::experiment::{Entry, Experiment};
use crate::search::user_names;
use crate::search::{Counter, Key};
use crate::support::error::{Error, Result, cannot};
use crate::support::files;
use crate::support::parallel::locked;

pub struct Journal {
    pub columns: Columns,
    keys: Vec<Key>,
    pub(super) path: PathBuf,
    file: File,
    /// The first write that failed. Nothing may follow it, so that a torn line is always the last.
    failure: Mutex<Option<String>>,
    has_synced_folders: AtomicBool,
}

impl Journal {
    pub(super) fn create(path: PathBuf, experiment: &Experiment) -> Result<Self> {
        files::create_folder(path.parent().expect("a journal lies in a folder"))?;
        let file = File::create_new(&path).map_err(cannot("write", &path))?;

        let entries = &experiment.entries;
        let keys = experiment.keys();
        let columns = Columns {
            settings: keys.iter().map(Key::to_string).collect(),
            has_trace: entries.iter().any(|entry| entry.trace),
            // Nothing says yet which counters the runs will record.
            counters: Counter::optional()
                .map(|counter| (counter, user_names::prefixed(counter.name())))
                .collect(),
            own: Vec::new(),
            packs_numbers: entries.iter().any(|entry| entry.setting.algorithm.may_report_measures()),
        };
        let journal = Self {
            columns,
            keys,
            path,
            file,
            failure: Mutex::new(None),
            has_synced_folders: AtomicBool::new(false),
        };
        journal.append(&journal.columns.header())?;
        Ok(journal)
    }

    /// An entry's cell in each of the setting columns.
    pub fn cells(&self, entry: &Entry) -> Vec<String> {
        entry.cells(&self.keys).collect()
    }

    /// How each of an entry's lines starts.
    pub fn line_start(&self, entry: &Entry) -> Vec<u8> {
        writer::line_start(self.cells(entry))
    }

    /// Appends whole lines.
    pub fn append(&self, lines: &[u8]) -> Result<()> {
        let mut failure = locked(&self.failure);
        if failure.is_none()
            && let Err(error) = (&self.file).write_all(lines)
        {
            *failure = Some(cannot("write", &self.path)(error).to_string());
        }
        failure.clone().map_or(Ok(()), |message| Err(Error::Failed(message)))
    }

    /// Makes the lines so far outlast a power cut.
    pub fn sync(&self) -> Result<()> {
        files::sync(&self.file).map_err(cannot("write", &self.path))?;
        // The file is new, and its folder may be too.
        if !self.has_synced_folders.swap(true, Ordering::Relaxed) {
            let folders = self.path.ancestors().skip(1).take(2);
            folders.filter(|folder| folder.is_dir()).try_for_each(files::sync_folder)?;
        }
        // They are read again only after a crash, so they need not fill the system's cache.
        #[cfg(target_os = "linux")]
        let _ = rustix::fs::fadvise(&self.file, 0, None, rustix::fs::Advice::DontNeed);
        Ok(())
    }
}
