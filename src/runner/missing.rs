//! The runs that have no row yet, or only an `error` row.

use std::collections::BTreeSet;

use crate::experiment::{Entry, Experiment};
use crate::search::Status;
use crate::store::{Results, Shard};

/// The runs that one setting lacks.
pub struct MissingRuns<'a> {
    pub entry: &'a Entry,
    pub repetitions: Vec<u32>,
    /// Whether the setting has a row that is no error.
    pub has_worked: bool,
}

pub struct Missing<'a> {
    /// One for each entry of the experiment, with its repetitions in ascending order.
    pub requests: Vec<MissingRuns<'a>>,
}

impl<'a> Missing<'a> {
    pub fn find(experiment: &'a Experiment, results: &Results, shard: Option<Shard>) -> Self {
        let shard = shard.unwrap_or(Shard::WHOLE);
        let mut requests = Vec::new();
        for (entry, deal) in experiment.entries.iter().zip(deals(&experiment.entries)) {
            let runs = results.runs(&entry.setting);
            let unread = results.unread_repetitions(&entry.setting);
            let is_missing = |&repetition: &u32| {
                repetition > unread && runs.get(repetition).is_none_or(|row| row.status == Status::Error)
            };
            let repetitions = match deal {
                Deal::InTurn { first_run } => {
                    shard.repetitions(first_run, entry.repetitions).filter(is_missing).collect()
                }
                Deal::Whole { tuning } if shard.has(tuning) => {
                    entry.own_repetitions().filter(is_missing).collect()
                }
                Deal::Whole { .. } => Vec::new(),
            };
            let has_worked = unread > 0 || runs.iter().any(|row| row.status != Status::Error);
            requests.push(MissingRuns { entry, repetitions, has_worked });
        }
        Self { requests }
    }

    /// Leaves out the runs that have an `error` row.
    pub fn without_errors(mut self, results: &Results) -> Self {
        for request in &mut self.requests {
            let runs = results.runs(&request.entry.setting);
            request.repetitions.retain(|&repetition| !runs.has(repetition));
        }
        self
    }

    /// The settings that lack any run.
    pub fn incomplete(&self) -> impl Iterator<Item = &MissingRuns<'a>> {
        self.requests.iter().filter(|request| !request.repetitions.is_empty())
    }

    pub fn total(&self) -> u64 {
        self.requests.iter().map(|request| request.repetitions.len() as u64).sum()
    }

    /// Which of `count` shards have work left.
    pub fn shards(&self, count: u32) -> BTreeSet<u32> {
        let mut shards = BTreeSet::new();
        let entries = self.requests.iter().map(|request| request.entry);
        for (request, deal) in self.requests.iter().zip(deals(entries)) {
            let number_of = |repetition: &u32| match deal {
                Deal::InTurn { first_run } => first_run + u64::from(repetition - 1),
                Deal::Whole { tuning } => tuning,
            };
            shards.extend(
                request.repetitions.iter().map(|repetition| Shard::index_of(number_of(repetition), count)),
            );
        }
        shards
    }
}

/// How an entry's runs are shared out among shards.
#[derive(Clone, Copy)]
enum Deal {
    /// The experiment's runs are numbered from 0, entry by entry.
    InTurn { first_run: u64 },
    /// Tunings are numbered from 0 too. One shard does a tuning and all the runs of its winner, so that no
    /// shard has to wait for another.
    Whole { tuning: u64 },
}

fn deals<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Vec<Deal> {
    let mut deals = Vec::new();
    let mut first_run = 0;
    let mut tuning = 0;
    for entry in entries {
        if entry.tuning.is_some() {
            deals.push(Deal::Whole { tuning });
            tuning += 1;
        } else {
            deals.push(Deal::InTurn { first_run });
            first_run += u64::from(entry.repetitions);
        }
    }
    deals
}
