//! Lets a report use the rows of a solver that has since been edited, rebuilt or left behind.

use foldhash::HashMap;

use super::{Folders, Results, identify};
use crate::experiment::Experiment;
use crate::external::{FINGERPRINT, Sources};
use crate::search::{Setting, Value};
use crate::support::error::Result;

/// Gives each external setting that has no rows the fingerprint of stored ones, those of `runs.csv` first.
/// The experiment must not be run afterwards.
pub fn adopt_former_solvers(experiment: &mut Experiment, folders: &Folders) -> Result<()> {
    if !experiment.has_commands() {
        return Ok(());
    }
    let results = Results::load_as_is(experiment, folders)?;
    let mut stored_hashes: HashMap<Setting, Value> = HashMap::default();
    for group in &results.spare {
        if let Some(setting) = identify::as_written(&group.cells, &experiment.registry)
            && let Some(hash) = setting.get(&FINGERPRINT)
        {
            stored_hashes.entry(of_any_version(&setting)).or_insert_with(|| hash.clone());
        }
    }
    for entry in experiment.entries.iter_mut().filter(|entry| results.runs(&entry.setting).len() == 0) {
        let stored = stored_hashes.get(&of_any_version(&entry.setting));
        if let Some(hash) = stored.filter(|hash| entry.setting.get(&FINGERPRINT) != Some(hash)) {
            entry.setting.set(&FINGERPRINT, hash.clone());
            entry.sources = Sources::default();
            entry.has_former_solver = true;
        }
    }
    Ok(())
}

fn of_any_version(setting: &Setting) -> Setting {
    let mut setting = setting.clone();
    setting.set(&FINGERPRINT, Value::Flag(false));
    setting
}
