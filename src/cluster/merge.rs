//! Joins shards into the ordinary results.

use crate::experiment::{Entry, Experiment};
use crate::runner::{Missing, MissingRuns, add_missing_counts};
use crate::store::{Claim, Folders, Results, Saved, Store};
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::numbers::{counted, grouped};

/// Settings that a message names before it counts the rest.
const MOST_NAMED: usize = 5;

pub fn merge(experiment: &Experiment, folders: &Folders) -> Result<Saved> {
    let nothing = || {
        Error::Failed(format!(
            "{} has no shards or runs; make some with `nqbench run --shard I/K` or `nqbench submit`",
            folders.results.display()
        ))
    };
    if !folders.results.is_dir() {
        return Err(nothing());
    }
    let mut store = Store::open(experiment, folders, Claim::take(folders, false)?)?;
    if let Some(shard) = store.results.shards.iter().find(|shard| shard.foreign + shard.outdated > 0) {
        let cause = match shard.outdated {
            // Shards of version 0.1.0 do not carry their winners.
            0 if experiment.entries.iter().any(Entry::awaits_tuning) => format!(
                "has {} that this experiment does not ask for, or whose winners are missing from {}",
                counted(shard.foreign, "run"),
                folders.tuning().display()
            ),
            0 => format!(
                "is of another experiment: this one does not ask for {} in it",
                counted(shard.foreign, "run")
            ),
            _ => "was made by another revision of an algorithm".to_owned(),
        };
        let remedy = "restore the experiment and solver that made it, move the shard away, or let `nqbench \
                      run` set its rows aside";
        return Err(Error::BadInput(format!("the shard {} {cause}; {remedy}", shard.path.display())));
    }
    if store.results.stored() == 0 && store.results.shards.is_empty() {
        return Err(nothing());
    }
    add_missing_counts(experiment, &mut store.results, &Cancel::default());
    store.save()
}

/// Names the runs that have no row, if there are any.
pub fn gap(experiment: &Experiment, results: &Results) -> Option<String> {
    let missing = Missing::find(experiment, results, None).without_errors(results);
    if missing.total() == 0 {
        return None;
    }
    let mut message =
        format!("missing {} of the {}", grouped(missing.total()), counted(experiment.total_runs(), "run"));
    if let Some(count) = results.manifest.as_ref().and_then(|manifest| manifest.shards) {
        let shards = missing.shards(count);
        let noun = if shards.len() > 1 { "shards" } else { "shard" };
        message += &format!(", from {noun} {} of {count}", super::ranges(&shards));
    }
    let lacking: Vec<&MissingRuns> = missing.incomplete().collect();
    for MissingRuns { entry, repetitions, .. } in lacking.iter().take(MOST_NAMED) {
        let runs = counted(repetitions.len(), "run");
        message += &format!("\n  {}: {runs}, from repetition {}", entry.describe(), repetitions[0]);
    }
    if lacking.len() > MOST_NAMED {
        message += &format!("\n  and {}", counted(lacking.len() - MOST_NAMED, "more setting"));
    }
    message +=
        "\nrun those shards or `nqbench submit` again, and merge; or let `nqbench run` do the rest here";
    Some(message)
}
