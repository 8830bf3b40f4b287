//! The runs that have no row yet, or only an `error` row.

use std::collections::BTreeSet;

use crate::experiment::Experiment;
use crate::search::Status;
use crate::store::{Results, Shard};

pub struct Missing {
    /// For each entry of the experiment, in ascending order.
    pub repetitions: Vec<Vec<u32>>,
}

impl Missing {
    pub fn find(experiment: &Experiment, results: &Results, shard: Option<Shard>) -> Self {
        let of_entries = experiment.entries.iter().zip(&results.runs).zip(first_run_numbers(experiment));
        let repetitions = of_entries.map(|((entry, runs), first)| {
            let is_own = |repetition: u32| {
                shard.is_none_or(|shard| {
                    Shard::index_of(first + u64::from(repetition - 1), shard.count) == shard.index
                })
            };
            let is_missing =
                |repetition: u32| runs.get(repetition).is_none_or(|row| row.status == Status::Error);
            (1..=entry.repetitions)
                .filter(|&repetition| is_own(repetition) && is_missing(repetition))
                .collect()
        });
        Self { repetitions: repetitions.collect() }
    }

    /// Leaves out the runs that have an `error` row.
    pub fn without_errors(mut self, results: &Results) -> Self {
        self.repetitions
            .iter_mut()
            .zip(&results.runs)
            .for_each(|(missing, runs)| missing.retain(|&repetition| !runs.has(repetition)));
        self
    }

    pub fn total(&self) -> u64 {
        self.repetitions.iter().map(|repetitions| repetitions.len() as u64).sum()
    }

    /// Which of `count` shards have work left.
    pub fn shards(&self, experiment: &Experiment, count: u32) -> BTreeSet<u32> {
        let of_entries = self.repetitions.iter().zip(first_run_numbers(experiment));
        let mut shards = BTreeSet::new();
        for (repetitions, first) in of_entries {
            shards.extend(
                repetitions
                    .iter()
                    .map(|repetition| Shard::index_of(first + u64::from(repetition - 1), count)),
            );
        }
        shards
    }
}

/// Numbers the experiment's runs from 0, entry by entry.
fn first_run_numbers(experiment: &Experiment) -> impl Iterator<Item = u64> {
    experiment
        .entries
        .iter()
        .scan(0, |next, entry| Some(std::mem::replace(next, *next + u64::from(entry.repetitions))))
}
