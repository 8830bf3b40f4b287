//! The file that rows are appended to as they finish.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use super::Columns;
use crate::experiment::Experiment;
use crate::support::error::{Error, Result, cannot};
use crate::support::files;

pub struct Journal {
    pub columns: Columns,
    pub(super) path: PathBuf,
    file: File,
    /// The first write that failed. Nothing may follow it, so that a torn line is always the last.
    failure: Mutex<Option<String>>,
}

impl Journal {
    pub(super) fn create(path: PathBuf, experiment: &Experiment) -> Result<Self> {
        path.parent().into_iter().try_for_each(files::create_folder)?;
        let file = File::create_new(&path).map_err(cannot("write", &path))?;
        // Where the file system has locks, this tells `merge` that a shard is still at work.
        let _ = file.try_lock();
        let journal =
            Self { columns: Columns::new(&experiment.entries, &[]), path, file, failure: Mutex::new(None) };
        journal.append(&journal.columns.header())?;
        Ok(journal)
    }

    /// Appends whole lines.
    pub fn append(&self, lines: &[u8]) -> Result<()> {
        let mut failure = self.failure.lock().unwrap_or_else(PoisonError::into_inner);
        if failure.is_none() {
            *failure = (&self.file)
                .write_all(lines)
                .err()
                .map(|error| cannot("write", &self.path)(error).to_string());
        }
        failure.clone().map_or(Ok(()), |message| Err(Error::Failed(message)))
    }

    /// Makes the lines so far outlast a power cut.
    pub fn sync(&self) -> Result<()> {
        self.file.sync_data().map_err(cannot("write", &self.path))?;
        // They are read again only after a crash, so they need not fill the system's cache.
        #[cfg(target_os = "linux")]
        let _ = rustix::fs::fadvise(&self.file, 0, None, rustix::fs::Advice::DontNeed);
        Ok(())
    }
}
