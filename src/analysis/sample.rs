//! One setting with its runs.

use std::sync::{Mutex, OnceLock, PoisonError};

use super::budget::within;
use super::dealt::Dealt;
use super::independence::Repetitions;
use super::pooled;
use super::solvable::Solvability;
use super::summary::{Statistics, Summary};
use crate::experiment::Entry;
use crate::experiment::metric::{Counted, Figure, Metric};
use crate::external::options::is_persistent;
use crate::rows::Row;
use crate::search::instances::INSTANCE;
use crate::search::series::Point;
use crate::search::{Key, Measure, Name, Over, Problem, Setting, Source, Value};
use crate::stats::{self, Estimate};
use crate::store::{Digest, Recorded, Results};
use crate::support::numbers::grouped;

/// A setting with its runs.
pub struct Sample<'a> {
    /// The first of its `parts`. They all have the same levels, and differ only in their tuned values or their file.
    pub entry: &'a Entry,
    /// An entry for each tuning of a cell or each file of a set, and otherwise just one.
    pub parts: &'a [Entry],
    /// Its place among the study's settings, and that of its first part among the experiment's entries.
    pub index: usize,
    pub first_entry: usize,
    pub summary: Summary,
    /// Tells it from the experiment's other settings of the same n.
    pub name: Name,
    /// Tells it from the other settings of the same problem.
    pub short_name: Name,
    pub(super) runs: Dealt<'a>,
    recorded: &'a Recorded,
    checksum: OnceLock<Option<u64>>,
    /// The statistics that have been asked for, beyond those of the summary.
    statistics: Mutex<Vec<(Measure, Over, Statistics)>>,
    /// Its runs read as they would have with this `max_nodes`.
    pub budget: Option<u64>,
    /// Whether the file declares that all its algorithms count the same kind of node.
    pub has_common_node: bool,
    pub repetitions: Repetitions,
    pub solvability: Solvability,
}

/// One run's value of a measure.
#[derive(Clone, Copy)]
pub struct Observation {
    pub repetition: u32,
    pub is_solved: bool,
    pub value: Option<f64>,
}

impl Observation {
    /// The value, if the run is among these.
    #[inline]
    pub fn counted(self, over: Over) -> Option<f64> {
        if self.is_solved || over == Over::All { self.value } else { None }
    }
}

impl<'a> Sample<'a> {
    pub(super) fn new(
        parts: &'a [Entry],
        [index, first_entry]: [usize; 2],
        [name, short_name]: [Name; 2],
        results: &'a Results,
        budget: Option<u64>,
    ) -> Self {
        let runs_of = |entry: &'a Entry| {
            entry.imported.as_ref().map_or_else(|| results.runs(&entry.setting), |imported| &imported.runs)
        };
        let runs = Dealt::new(parts.iter().map(runs_of).collect(), parts[0].file.is_some());
        Self {
            entry: &parts[0],
            parts,
            index,
            first_entry,
            summary: Summary::of(runs.iter().map(|row| within(row, budget)), least_predictable(parts)),
            name,
            short_name,
            runs,
            recorded: &results.recorded,
            checksum: OnceLock::new(),
            statistics: Mutex::default(),
            budget,
            has_common_node: false,
            repetitions: Repetitions::Independent,
            solvability: Solvability::default(),
        }
    }

    /// The setting that decides how far its intervals can be trusted.
    pub(super) fn least_predictable(&self) -> &'a Setting {
        least_predictable(self.parts)
    }

    /// What its name leaves out, as in `n = 14, with 12 excluded diagonals`.
    pub fn size_and_instances(&self) -> String {
        let Problem { n, instances, .. } = self.entry.problem();
        let instances = instances.map(|instances| format!(", {}", instances.describe()));
        format!("n = {}{}", grouped(n), instances.unwrap_or_default())
    }

    /// The entry that has this repetition.
    pub fn entry_of(&self, repetition: u32) -> &'a Entry {
        &self.parts[self.runs.place_of(repetition)]
    }

    /// The number that this repetition has in `runs.csv`.
    pub fn stored_as(&self, repetition: u32) -> u32 {
        self.runs.stored_as(repetition)
    }

    /// The value in a setting column, if all its parts have the same. A set of files goes by its pattern.
    pub fn cell(&self, key: &Key) -> Option<Value> {
        if self.entry.file.is_some() && *key == INSTANCE.key() {
            return self.entry.level(key);
        }
        let value = self.entry.get(key);
        if self.parts[1..].iter().all(|part| part.get(key) == value) { value } else { None }
    }

    pub(super) fn series(&self, name: &'static str, repetition: u32) -> Option<&'a [Point]> {
        let entry = self.first_entry + self.runs.place_of(repetition);
        self.recorded.points.get(&(entry, name, self.runs.stored_as(repetition))).map(Vec::as_slice)
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'a>> + use<'a> {
        let budget = self.budget;
        self.runs.iter().map(move |row| within(row, budget))
    }

    /// A deterministic search's row stands for every seed.
    #[inline(always)]
    pub fn row(&self, repetition: u32) -> Option<Row<'a>> {
        let row = match self.runs.get(repetition) {
            None if self.is_certain() => Row { repetition, ..self.runs.iter().next()? },
            stored => stored?,
        };
        Some(within(row, self.budget))
    }

    /// The row as it is stored, whatever the budget.
    pub fn stored_row(&self, repetition: u32) -> Option<Row<'a>> {
        self.runs.get(repetition)
    }

    /// Settings with the same checksum have the same stored rows, durations aside. It is `None` if some row
    /// tells too little for that.
    pub fn checksum(&self) -> Option<u64> {
        *self.checksum.get_or_init(|| {
            let mut digest = Digest::default();
            for row in self.runs.iter() {
                if !row.tells_runs_apart() {
                    return None;
                }
                digest.add(&row);
            }
            Some(digest.checksum)
        })
    }

    /// Whether every seed is sure to give the same row, durations aside.
    pub fn is_certain(&self) -> bool {
        let setting = &self.entry.setting;
        let repeats_one_file = self.entry.file.is_some() && (setting.algorithm.is_deterministic)(setting);
        self.parts.len() == 1
            && (setting.is_deterministic() || repeats_one_file || self.repetitions == Repetitions::Identical)
            && self.summary.timeouts + self.summary.errors == 0
    }

    /// An imported setting may name a command too, but that is never run.
    pub fn runs_a_solver(&self) -> bool {
        self.entry.imported.is_none() && self.entry.setting.command().is_some()
    }

    pub fn starts_a_solver_for_each_run(&self) -> bool {
        self.entry.setting.command().is_some() && !is_persistent(&self.entry.setting).unwrap_or(false)
    }

    /// Whether its runs allow no interval and no test.
    pub fn is_dependent(&self) -> bool {
        self.repetitions == Repetitions::Dependent
    }

    pub fn last_repetition(&self) -> u32 {
        self.runs.last()
    }

    #[inline]
    pub fn observe(&self, row: &Row, measure: &Measure) -> Observation {
        Observation {
            repetition: row.repetition,
            is_solved: !row.status.is_failure(),
            value: row.get(measure, self.entry.setting.n),
        }
    }

    pub fn observations(&self, measure: Measure) -> impl Iterator<Item = Observation> {
        self.rows().map(move |row| self.observe(&row, &measure))
    }

    /// Rates, expected costs and means come with an interval.
    pub fn get(&self, metric: Metric) -> Option<Estimate> {
        Some(pooled::for_true_units(self.over_runs(metric)?, &[self], metric))
    }

    /// As if all its runs were independent.
    pub(super) fn over_runs(&self, metric: Metric) -> Option<Estimate> {
        let summary = &self.summary;
        match metric {
            Metric::Count(counted) => Some(Estimate::exact(match counted {
                Counted::Runs => summary.runs,
                Counted::Failures => summary.failures,
                Counted::Timeouts => summary.timeouts,
                Counted::Errors => summary.errors,
                Counted::Undecided if self.solvability.total() == 0 => return None,
                Counted::Undecided => self.solvability.undecided,
            } as f64)),
            Metric::FailureRate => stats::wilson(summary.failures, summary.runs),
            Metric::SuccessRate => stats::wilson(summary.successes(), summary.runs),
            Metric::SolvableRate => self.solvability.rate(),
            Metric::Ert(measure) => summary.expected_cost(measure),
            Metric::Of(statistic, measure, over) => self.statistics(measure, over).get(statistic),
        }
    }

    pub fn value(&self, metric: Metric) -> Option<f64> {
        match metric.measure().map(|measure| measure.source) {
            // This spares the usual columns a pass over the rows.
            Some(Source::Count(counter)) if metric == Metric::mean(counter.measure()) => {
                self.summary.mean_of(counter)
            }
            _ => self.over_runs(metric).map(|estimate| estimate.value),
        }
    }

    pub fn figure(&self, figure: Figure) -> Option<f64> {
        match figure.end {
            None => self.value(figure.metric),
            Some(_) => Some(figure.part_of(self.get(figure.metric)?)?.value),
        }
    }

    /// Whether some run has a value of the measure.
    pub fn has(&self, measure: Measure) -> bool {
        self.statistics(measure, Over::All).runs > 0
    }

    pub(super) fn statistics(&self, measure: Measure, over: Over) -> Statistics {
        if let Some(statistics) = self.summary.statistics(measure, over) {
            return statistics;
        }
        let mut known = self.statistics.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., statistics)) = known.iter().find(|known| (known.0, known.1) == (measure, over)) {
            return *statistics;
        }
        let values = self.observations(measure).filter_map(|run| run.counted(over));
        let setting = self.least_predictable();
        let statistics = Statistics::of(values.collect(), measure.ceiling(setting.n), setting);
        known.push((measure, over, statistics));
        statistics
    }
}

fn least_predictable(parts: &[Entry]) -> &Setting {
    let wildness =
        |setting: &&Setting| ((setting.algorithm.has_heavy_tail)(setting), !setting.is_deterministic());
    parts.iter().map(|part| &part.setting).max_by_key(wildness).expect("a setting has an entry")
}

/// The settings that are wanted, in their order.
pub fn those<'s, 'a>(samples: &[&'s Sample<'a>], is_wanted: impl Fn(&Sample) -> bool) -> Vec<&'s Sample<'a>> {
    samples.iter().copied().filter(|sample| is_wanted(sample)).collect()
}

pub fn without_baselines<'s, 'a>(samples: &[&'s Sample<'a>]) -> Vec<&'s Sample<'a>> {
    those(samples, |sample| !sample.entry.stands_apart())
}

pub fn all_solved(samples: &[&Sample]) -> bool {
    samples.iter().all(|sample| sample.summary.failures == 0)
}

pub fn none_solved(samples: &[&Sample]) -> bool {
    samples.iter().all(|sample| sample.summary.successes() == 0)
}
