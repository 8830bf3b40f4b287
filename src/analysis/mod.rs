//! Summaries and comparisons of stored runs.

pub mod answer;
mod budget;
pub mod compare;
pub mod curves;
mod dealt;
pub mod factors;
pub mod groups;
pub mod growth;
mod independence;
mod intervals;
mod notes;
mod pooled;
pub mod reproduction;
pub mod restarts;
mod runs_counted;
mod sample;
mod solvable;
mod summary;
pub mod tuned;

pub use self::budget::{Budget, check_budget};
pub use self::independence::by_solver;
pub use self::notes::{about_measure, about_origins, about_runs, about_study};
pub use self::pooled::{estimate, failure_rate, shared_repetitions, values};
pub use self::runs_counted::{
    MOST_LEFT_OUT, about_runs_counted, failed_with_value, left_out_share, share_without_value,
};
pub use self::sample::{Sample, all_solved, none_solved, those, without_baselines};
pub use self::solvable::Solvability;
use crate::experiment::{Entry, Experiment};
use crate::search::{Measure, Role, instances};
use crate::store::Results;
use crate::support::parallel;

/// An experiment with its stored runs.
pub struct Study<'a> {
    pub experiment: &'a Experiment,
    pub results: &'a Results,
    pub samples: Vec<Sample<'a>>,
}

impl<'a> Study<'a> {
    /// With a `budget`, every run reads as it would have with that `max_nodes`.
    pub fn new(experiment: &'a Experiment, results: &'a Results, budget: Option<&Budget>) -> Self {
        let own = experiment.entries.chunk_by(|_, next| next.continues_a_set());
        let mut settings: Vec<(&[Entry], usize)> = Vec::new();
        let mut first_entry = 0;
        for parts in own.chain(experiment.imported.chunks(1)) {
            settings.push((parts, first_entry));
            first_entry += parts.len();
        }
        let entries: Vec<&Entry> = settings.iter().map(|(parts, _)| &parts[0]).collect();
        // Like n, the keys of instances get an axis or a column of their own.
        let names =
            factors::names(&entries, |key| key.role != Role::Problem || instances::parameter(key).is_none());
        let short_names = factors::names(&entries, |key| key.role != Role::Problem);
        let named = settings.into_iter().zip(names).zip(short_names).enumerate();
        let mut samples = parallel::map(named, |(index, (((parts, first_entry), name), short_name))| {
            let budget = budget.map(|budget| budget.at(parts[0].setting.n));
            let mut sample = Sample::new(parts, [index, first_entry], [name, short_name], results, budget);
            sample.has_common_node = experiment.has_common_node;
            sample
        });
        independence::assess(&mut samples);
        solvable::assess(&mut samples);
        Self { experiment, results, samples }
    }

    /// The settings that have runs.
    pub fn measured(&self) -> Vec<&Sample<'a>> {
        self.samples.iter().filter(|sample| sample.summary.runs > 0).collect()
    }

    /// The measures in the extra columns that a solver or an import fills, or that are declared.
    pub fn extra_measures(&self) -> Vec<Measure> {
        let measures = &self.experiment.measures;
        let mut found: Vec<Measure> = Vec::new();
        for sample in &self.samples {
            for measure in sample.summary.extra_columns.iter().map(|column| measures.of_column(column)) {
                let is_wanted = sample.entry.has_others_counts()
                    || measures.declared().any(|declared| declared == measure);
                if is_wanted && !found.contains(&measure) && sample.has(measure) {
                    found.push(measure);
                }
            }
        }
        found
    }

    /// The settings that the experiment runs itself, and those that it imports.
    pub fn own(&self) -> &[Sample<'a>] {
        &self.samples[..self.samples.len() - self.experiment.imported.len()]
    }

    pub fn imported(&self) -> &[Sample<'a>] {
        &self.samples[self.own().len()..]
    }

    pub fn errors(&self) -> u64 {
        self.own().iter().map(|sample| sample.summary.errors).sum()
    }
}
