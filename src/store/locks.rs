//! Keeps processes that share a results folder out of each other's way.
//!
//! The operating system frees a lock when its process ends, however it ends. Some cluster file systems
//! have no locks at all, and the work then goes on without them.

use std::fs::{File, TryLockError};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::Folders;
use crate::support::error::{Error, Result, cannot};
use crate::support::files;

fn open(path: &Path) -> Result<File> {
    let opened = File::options().read(true).write(true).create(true).truncate(false).open(path);
    opened.map_err(cannot("write", path))
}

/// Only one process at a time may change the stored rows.
pub fn lock_rows(folders: &Folders) -> Result<File> {
    let file = open(&folders.results.join(".lock"))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(Error::Failed(format!(
            "another nqbench is already writing to {}; wait for it to end, or use another --out",
            folders.results.display()
        ))),
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}

/// Tells `merge` that a shard is still at work. It locks a file of its own, because on Windows and on SMB
/// shares a lock also keeps readers out.
pub struct BusyMark {
    path: PathBuf,
    _lock: File,
}

impl BusyMark {
    fn path_for(rows: &Path) -> PathBuf {
        rows.with_extension("lock")
    }

    pub fn put_on(rows: &Path) -> Result<Self> {
        let path = Self::path_for(rows);
        let file = open(&path)?;
        let _ = file.try_lock();
        Ok(Self { path, _lock: file })
    }

    pub fn is_on(rows: &Path) -> bool {
        File::open(Self::path_for(rows))
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// Removes the file that a killed shard has left.
    pub fn clear(rows: &Path) -> Result<()> {
        files::remove(&Self::path_for(rows))
    }
}

impl Drop for BusyMark {
    fn drop(&mut self) {
        let _ = files::remove(&self.path);
    }
}

/// What is made from the stored rows.
#[derive(Clone, Copy)]
pub enum Output {
    Summary,
    Report,
}

/// A number that says how recent a reading of the results is. It is taken before they are read, or
/// just after they are saved. Clocks would not do, because the machines of a cluster disagree.
pub struct Ticket {
    path: PathBuf,
    number: u64,
}

/// The contents of the lock file.
#[derive(Default)]
struct TicketNumbers {
    issued: u64,
    /// For each kind of [`Output`], the ticket that it was last written with.
    written: [u64; 2],
}

impl Ticket {
    pub fn take(folders: &Folders) -> Result<Self> {
        // An experiment that only imports runs can be reported before anything has made its folder.
        files::create_folder(&folders.results)?;
        let path = folders.results.join(".report-lock");
        let number = with_numbers(&path, |numbers| {
            numbers.issued += 1;
            Ok(numbers.issued)
        })?;
        Ok(Self { path, number })
    }

    /// Calls `write` while no other process writes any output, unless a newer reading has been written.
    pub fn publish(&self, output: Output, write: impl FnOnce() -> Result<()>) -> Result<()> {
        with_numbers(&self.path, |numbers| {
            let latest = &mut numbers.written[output as usize];
            if *latest > self.number {
                return Ok(());
            }
            *latest = self.number;
            write()
        })
    }
}

/// Waits for the lock, and holds it while `change` runs.
fn with_numbers<T>(path: &Path, change: impl FnOnce(&mut TicketNumbers) -> Result<T>) -> Result<T> {
    let mut file = open(path)?;
    let _ = file.lock();
    let mut text = String::new();
    // A new or damaged file starts the count again.
    let _ = file.read_to_string(&mut text);
    let stored: Vec<u64> =
        text.split_whitespace().map_while(|word| word.parse::<u32>().ok().map(u64::from)).collect();
    let mut numbers = match stored[..] {
        [issued, summary, report] if summary.max(report) <= issued => {
            TicketNumbers { issued, written: [summary, report] }
        }
        _ => TicketNumbers::default(),
    };
    let answer = change(&mut numbers)?;
    let line = format!("{} {} {}\n", numbers.issued, numbers.written[0], numbers.written[1]);
    let saved = file
        .rewind()
        .and_then(|()| file.write_all(line.as_bytes()))
        .and_then(|()| file.set_len(line.len() as u64));
    saved.map_err(cannot("write", path))?;
    Ok(answer)
}
