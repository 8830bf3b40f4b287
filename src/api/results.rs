//! Stored rows, summaries and comparisons, as typed values.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use super::Outcome;
use crate::analysis::groups::SamplingUnit;
use crate::analysis::{Sample, Study, compare};
use crate::experiment::metric::Metric;
use crate::experiment::{Experiment, joint_factor};
use crate::pipeline::Project;
use crate::report::summary::FigureColumns;
use crate::search::{Key, Measure, Value};
use crate::store::Results;
use crate::support::error::{Error, Result};

/// One row of `runs.csv`. [`Experiment::rows`] has an example.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The setting columns that apply, as text.
    pub setting: BTreeMap<String, String>,
    /// It counts from 1.
    pub repetition: u32,
    /// With the setting, it gives the run again.
    pub seed: u64,
    /// Its board is empty above n = 64, where boards are not stored.
    pub outcome: Outcome,
    /// The cells of the columns that you or a solver have added, as text.
    pub extra_columns: BTreeMap<String, String>,
}

/// One row of `summary.csv`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The setting columns that apply, as text: `algorithm`, `n`, the parameters and the limits.
    pub setting: BTreeMap<String, String>,
    /// The runs that are stored.
    pub runs: u64,
    /// The runs that ended without an answer.
    pub failures: u64,
    /// The mean nodes of the runs that did not fail.
    pub mean_nodes: Option<f64>,
    /// Their mean duration, in microseconds.
    pub mean_duration_us: Option<f64>,
    /// Every number of the row, by the name of its column, such as `ert` or `failure_rate_low`. An empty cell is left out.
    pub figures: BTreeMap<String, f64>,
    /// The figures whose intervals rest on too little data to be trusted.
    pub rough_intervals: Vec<String>,
}

/// What makes one setting better than another, as `nqbench compare --metric` takes it.
/// [`Experiment::comparisons`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Criterion {
    /// Solving more often. The effect is a's share of solved runs less b's.
    Success,
    /// A lower expected cost of a solution. The effect is the natural logarithm of b's cost over a's.
    Cost,
    /// Winning seed by seed on nodes. The effect is a's share of the wins.
    Nodes,
    /// Winning seed by seed on time. The effect is a's share of the wins.
    Duration,
    /// Any measure, by its name. If failed runs have it too, as they have `conflicts`, the effect is how much better
    /// a's mean is than b's. Otherwise it is a's share of the wins.
    Measure(&'static str),
}

/// How a stands to b. [`Experiment::comparisons`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// It is clearly better.
    Ahead,
    /// It is clearly worse.
    Behind,
    /// The data show no clear difference, which does not make them equal.
    NotSeparated,
    /// No outcome of so few seeds could have separated them.
    TooFewSeeds,
}

/// Two values of a factor on one problem: a row of `nqbench compare --format csv`, with its verdict.
/// [`Experiment::comparisons`] has an example.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The board size. It is `None` if sizes are what is compared.
    pub n: Option<usize>,
    /// The fixed queens and the goal, in words. It is empty for the usual problem.
    pub problem: String,
    /// The parameter, or `algorithm`, `label` or `setting`.
    pub factor: String,
    /// The first value.
    pub a: String,
    /// The second value.
    pub b: String,
    /// How many seeds the test used.
    pub seeds: usize,
    /// How many tunings the test allows for, if a side is tuned. With 1, the verdict is only about the chosen values.
    pub tunings: Option<usize>,
    /// A larger effect favours a. Its meaning depends on the [`Criterion`].
    pub effect: f64,
    /// The effect's 95% interval.
    pub interval: Option<(f64, f64)>,
    /// The p-value after Holm's adjustment. Deterministic searches have none.
    pub p_holm: Option<f64>,
    /// What the test and the interval say together.
    pub verdict: Verdict,
}

impl Experiment {
    /// The rows that are stored under `out`, in the order of `runs.csv`. It runs nothing and writes nothing.
    ///
    /// ```no_run
    /// for row in nqbench::Experiment::load("experiments/beam.toml")?.rows(".")? {
    ///     println!("width {}, seed {}: {}", row.setting["width"], row.seed, row.outcome.status);
    /// }
    /// # Ok::<(), nqbench::Error>(())
    /// ```
    pub fn rows(&self, out: impl AsRef<Path>) -> Result<Vec<Row>> {
        let (experiment, results) = self.stored(out.as_ref())?;
        let keys = experiment.keys();
        let mut rows = Vec::new();
        for entry in &experiment.entries {
            let setting = setting_of(&keys, |key| entry.get(key));
            for row in results.runs(&entry.setting).iter() {
                rows.push(Row {
                    setting: setting.clone(),
                    repetition: row.repetition,
                    seed: row.seed.into(),
                    outcome: Outcome::of(&row),
                    extra_columns: row
                        .own_cells()
                        .map(|(column, cell)| (column.to_owned(), cell.to_owned()))
                        .collect(),
                });
            }
        }
        Ok(rows)
    }

    /// Summarises the runs that are stored under `out`. It runs nothing and writes nothing.
    pub fn summaries(&self, out: impl AsRef<Path>) -> Result<Vec<Summary>> {
        let (experiment, results) = self.stored(out.as_ref())?;
        Ok(summaries(&Study::new(&experiment, &results, None)))
    }

    /// Compares the values of the factor that `by` names, on the runs that are stored under `out`. Several
    /// names are one factor, and none stands for each parameter that varies.
    ///
    /// ```no_run
    /// use nqbench::{Criterion, Experiment, Verdict};
    ///
    /// for pair in Experiment::load("experiments/beam.toml")?.comparisons(".", Criterion::Success, &["width"])? {
    ///     if pair.verdict == Verdict::Behind {
    ///         println!("{} solves less often than {}", pair.a, pair.b);
    ///     }
    /// }
    /// # Ok::<(), nqbench::Error>(())
    /// ```
    pub fn comparisons(
        &self,
        out: impl AsRef<Path>,
        criterion: Criterion,
        by: &[&str],
    ) -> Result<Vec<Comparison>> {
        let (experiment, results) = self.stored(out.as_ref())?;
        let by = (!by.is_empty())
            .then(|| joint_factor(by, &Vec::from_iter(experiment.all_entries().cloned())))
            .transpose()
            .map_err(Error::BadInput)?;
        let criterion = match criterion {
            Criterion::Success => compare::Criterion::Success,
            Criterion::Cost => compare::Criterion::Ert,
            Criterion::Nodes => compare::Criterion::By(Measure::NODES),
            Criterion::Duration => compare::Criterion::By(Measure::DURATION),
            Criterion::Measure(name) => experiment.measures.criterion(name).map_err(Error::BadInput)?,
        };
        let study = Study::new(&experiment, &results, None);
        let mut pairs = Vec::new();
        for found in compare::compare(
            &study.measured(),
            compare::Query { criterion, seeks_best: false, by: by.as_ref() },
        ) {
            for factor in found.leading_factors() {
                pairs.extend(factor.family.pairs().map(|(a, b, pair)| Comparison {
                    n: found.n(),
                    problem: found.problem.conditions().join(", "),
                    factor: factor.key.to_string(),
                    a: factor.levels[a].value.to_string(),
                    b: factor.levels[b].value.to_string(),
                    seeds: pair.seeds,
                    tunings: match pair.scope.unit {
                        _ if pair.scope.is_tuned_once => Some(1),
                        SamplingUnit::Tuning => pair.groups,
                        SamplingUnit::Seed | SamplingUnit::File => None,
                    },
                    effect: pair.reported_effect().value,
                    interval: pair.reported_effect().interval,
                    p_holm: pair.p_holm,
                    verdict: verdict(pair.verdict),
                }));
            }
        }
        Ok(pairs)
    }

    /// The experiment as its stored runs have it, whatever has become of its solvers, and those runs.
    fn stored(&self, out: &Path) -> Result<(Self, Results)> {
        let project = Project::as_stored(self.clone(), out).map_err(Error::without_source)?;
        let results = project.results().map_err(Error::without_source)?;
        Ok((project.experiment, results))
    }
}

fn setting_of(keys: &[Key], value_of: impl Fn(&Key) -> Option<Value>) -> BTreeMap<String, String> {
    keys.iter().filter_map(|key| Some((key.to_string(), value_of(key)?.to_string()))).collect()
}

pub(super) fn summaries(study: &Study) -> Vec<Summary> {
    let keys = study.experiment.all_keys();
    let columns = FigureColumns::of(study);
    let summarise = |sample: &Sample| {
        let summary = &sample.summary;
        let figures =
            columns.all.iter().filter_map(|(name, figure)| Some((name.clone(), sample.figure(*figure)?)));
        Summary {
            setting: setting_of(&keys, |key| sample.cell(key)),
            runs: summary.runs,
            failures: summary.failures,
            mean_nodes: sample.value(Metric::MEAN_NODES),
            mean_duration_us: sample.value(Metric::MEAN_DURATION),
            figures: figures.collect(),
            rough_intervals: columns.rough_intervals(sample),
        }
    };
    study.samples.iter().map(summarise).collect()
}

fn verdict(verdict: compare::Verdict) -> Verdict {
    match verdict {
        compare::Verdict::Ahead => Verdict::Ahead,
        compare::Verdict::Behind => Verdict::Behind,
        compare::Verdict::TooFewSeeds => Verdict::TooFewSeeds,
        compare::Verdict::NotSeparated | compare::Verdict::NotCompared => Verdict::NotSeparated,
    }
}
