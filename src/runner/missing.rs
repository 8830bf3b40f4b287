//! The runs that have no row yet, or only an `error` row.

use std::collections::BTreeSet;

use super::Request;
use crate::experiment::Experiment;
use crate::search::Status;
use crate::store::{Results, Shard};

pub struct Missing<'a> {
    /// One for each entry of the experiment, with its repetitions in ascending order.
    pub requests: Vec<Request<'a>>,
}

impl<'a> Missing<'a> {
    pub fn find(experiment: &'a Experiment, results: &Results, shard: Option<Shard>) -> Self {
        let shard = shard.unwrap_or(Shard::WHOLE);
        let mut requests = Vec::new();
        // The experiment's runs are numbered from 0, entry by entry.
        let mut first_run = 0;
        for entry in &experiment.entries {
            let runs = results.runs(&entry.setting);
            let unread = results.unread_repetitions(&entry.setting);
            let is_missing = |&repetition: &u32| {
                repetition > unread && runs.get(repetition).is_none_or(|row| row.status == Status::Error)
            };
            let repetitions = shard.repetitions(first_run, entry.repetitions).filter(is_missing).collect();
            let has_worked = unread > 0 || runs.iter().any(|row| row.status != Status::Error);
            requests.push(Request { entry, repetitions, has_worked });
            first_run += u64::from(entry.repetitions);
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

    pub fn total(&self) -> u64 {
        Request::total(&self.requests)
    }

    /// Which of `count` shards have work left.
    pub fn shards(&self, count: u32) -> BTreeSet<u32> {
        let mut shards = BTreeSet::new();
        let mut first_run = 0;
        for request in &self.requests {
            let runs = request.repetitions.iter().map(|repetition| first_run + u64::from(repetition - 1));
            shards.extend(runs.map(|run| Shard::index_of(run, count)));
            first_run += u64::from(request.entry.repetitions);
        }
        shards
    }
}
