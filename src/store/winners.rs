//! The winner of each tuned cell, in a file of its own, so that shards need no lock between them.

use std::path::{Path, PathBuf};

use super::Folders;
use crate::experiment::Experiment;
use crate::experiment::tune::{Tuning, Winner};
use crate::external::Fingerprints;
use crate::support::error::{Error, Result, cannot};
use crate::support::files;

/// Which winners of an external solver will do.
#[derive(Clone, Copy, PartialEq)]
pub enum Solver {
    AsItIsNow,
    /// For a command that runs nothing.
    AnyVersion,
}

/// The start of a cell's file names. It holds all that decides the winner, but for an external solver's files.
fn stem(tuning: &Tuning, seed: u64) -> String {
    format!("{}-seed{seed}-revision{}", tuning.id, tuning.cell.algorithm.revision)
}

pub fn winner_path(tuning: &Tuning, seed: u64, folders: &Folders) -> PathBuf {
    let solver = tuning.solver.as_ref().map(|hash| format!("-{hash}")).unwrap_or_default();
    folders.tuning().join(format!("{}{solver}.toml", stem(tuning, seed)))
}

/// Gives each cell that awaits its tuning the stored winner, if there is one.
pub fn adopt_winners(experiment: &mut Experiment, folders: &Folders, solver: Solver) -> Result<()> {
    let mut fingerprints = Fingerprints::new(experiment.folder());
    for entry in experiment.entries.iter_mut().filter(|entry| entry.awaits_tuning()) {
        let Some(tuning) = &mut entry.tuning else { continue };
        let mut path = winner_path(tuning, experiment.seed, folders);
        // Old results stay readable, but a winner that may be another cell's gets no new runs.
        if !path.exists()
            && solver == Solver::AnyVersion
            && let Some(id) = tuning.former_id.clone()
        {
            let mut former = tuning.clone();
            former.id = id;
            let former_path = winner_path(&former, experiment.seed, folders);
            if former_path.exists() {
                *tuning = former;
                path = former_path;
            }
        }
        if !path.exists() && solver == Solver::AnyVersion && tuning.solver.is_some() {
            path = latest(folders, &stem(tuning, experiment.seed))?.unwrap_or(path);
        }
        if path.exists() {
            let winner = read(&path)?;
            entry.adopt(winner, &mut fingerprints).map_err(|mistake| damaged(&path, &mistake.message))?;
        }
    }
    Ok(())
}

fn latest(folders: &Folders, stem: &str) -> Result<Option<PathBuf>> {
    let mut paths = files::files_in(&folders.tuning(), ".toml")?;
    paths.retain(|path| files::name_of(path).starts_with(&format!("{stem}-")));
    Ok(paths.into_iter().max_by_key(|path| path.metadata().and_then(|data| data.modified()).ok()))
}

fn read(path: &Path) -> Result<Winner> {
    let text = files::read_text(path, u64::MAX).map_err(cannot("read", path))?;
    toml::from_str(&text).map_err(|error| damaged(path, error.message()))
}

fn damaged(path: &Path, cause: &str) -> Error {
    let cause = cause.lines().next().unwrap_or_default();
    Error::BadInput(format!(
        "{} is damaged: {cause}; restore it, or remove it to tune that cell again",
        path.display()
    ))
}

/// A winner that another process has stored meanwhile stays, because rows may have been made with it.
pub fn save_winner(path: &Path, winner: &Winner) -> Result<()> {
    if path.exists() {
        return Ok(());
    }
    files::replace_with(path, toml::to_string(winner).expect("a winner is plain data"))?;
    path.parent().map_or(Ok(()), files::sync_folder)
}
