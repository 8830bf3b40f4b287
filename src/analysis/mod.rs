//! Summaries and comparisons of stored runs.

pub mod compare;
pub mod curves;
pub mod factors;
mod pooled;
mod summary;

use rayon::prelude::*;

pub use self::pooled::{estimate, failure_rate, values};
pub use self::summary::Summary;
use crate::algorithms::BASELINE;
use crate::experiment::{Entry, Experiment};
use crate::search::Status;
use crate::store::{Results, Row, Runs};

/// A setting with its runs.
pub struct Subject<'a> {
    pub entry: &'a Entry,
    pub summary: Summary,
    /// Tells it from the experiment's other settings of the same n.
    pub name: String,
    /// Whether it is random sampling beside other algorithms.
    pub is_baseline: bool,
    runs: &'a Runs,
    budget: Option<u64>,
}

/// An experiment with its stored runs.
pub struct Study<'a> {
    pub experiment: &'a Experiment,
    pub results: &'a Results,
    pub subjects: Vec<Subject<'a>>,
}

impl<'a> Study<'a> {
    /// With a `budget`, every run reads as it would have with that `max_nodes`.
    pub fn new(experiment: &'a Experiment, results: &'a Results, budget: Option<u64>) -> Self {
        let entries = &experiment.entries;
        let has_others = entries.iter().any(|entry| entry.setting.algorithm != BASELINE);
        let subjects = entries.par_iter().zip(&results.runs).zip(factors::names(entries)).map(
            |((entry, runs), name)| Subject {
                summary: Summary::of(runs.iter().map(|row| within(row, budget))),
                is_baseline: has_others && entry.setting.algorithm == BASELINE,
                entry,
                name,
                runs,
                budget,
            },
        );
        Self { experiment, results, subjects: subjects.collect() }
    }

    /// The settings that have runs.
    pub fn measured(&self) -> Vec<&Subject<'a>> {
        self.subjects.iter().filter(|subject| subject.summary.runs > 0).collect()
    }

    pub fn errors(&self) -> u64 {
        self.subjects.iter().map(|subject| subject.summary.errors).sum()
    }
}

impl<'a> Subject<'a> {
    pub fn rows(&self) -> impl Iterator<Item = Row<'a>> + use<'a> {
        let budget = self.budget;
        self.runs.iter().map(move |row| within(row, budget))
    }

    pub fn row(&self, repetition: u32) -> Option<Row<'a>> {
        self.runs.get(repetition).map(|row| within(row, self.budget))
    }

    /// Whether every seed is sure to give the same row, durations aside.
    pub fn is_certain(&self) -> bool {
        self.entry.setting.is_deterministic() && self.summary.timeouts + self.summary.errors == 0
    }

    pub fn last_repetition(&self) -> u32 {
        self.runs.last()
    }
}

/// The repetitions that all these settings have. Pooling only those gives each setting the same weight.
fn shared_repetitions<'s>(subjects: &'s [&Subject]) -> impl Iterator<Item = u32> + 's {
    let last = subjects.iter().map(|subject| subject.last_repetition()).min().unwrap_or(0);
    (1..=last).filter(|&repetition| subjects.iter().all(|subject| subject.runs.has(repetition)))
}

fn shared_rows<'s, 'a>(subjects: &'s [&Subject<'a>]) -> impl Iterator<Item = Row<'a>> + 's {
    shared_repetitions(subjects)
        .flat_map(move |repetition| subjects.iter().filter_map(move |subject| subject.row(repetition)))
}

#[inline]
fn within(row: Row, budget: Option<u64>) -> Row {
    if row.nodes.zip(budget).is_some_and(|(nodes, budget)| nodes > budget) {
        return Row {
            repetition: row.repetition,
            seed: row.seed,
            status: Status::NodeLimit,
            nodes: budget,
            ..Row::default()
        };
    }
    row
}
