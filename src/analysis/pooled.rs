//! Figures over several settings at once. They share seeds, so the seed is the unit of each interval.

use std::rc::Rc;

use super::groups::SamplingUnit;
use super::sample::{Observation, Sample};
use super::summary::Statistics;
use super::{Solvability, compare, groups, intervals};
use crate::experiment::metric::{Counted, Metric, Statistic};
use crate::search::Measure;
use crate::stats::{self, Description, Estimate, LogRatio};

/// The repetitions that all these settings have. Pooling only those gives each setting the same weight.
/// Beside random settings, a deterministic one has them all.
pub fn shared_repetitions<'s>(samples: &'s [&Sample]) -> impl Iterator<Item = u32> + 's {
    let all_certain = samples.iter().all(|sample| sample.is_certain());
    let limiting = move || {
        samples.iter().filter(move |sample| all_certain || !sample.is_certain() || sample.summary.runs == 0)
    };
    let last = limiting().map(|sample| sample.last_repetition()).min().unwrap_or(0);
    (1..=last).filter(move |&repetition| limiting().all(|sample| sample.runs.has(repetition)))
}

/// Their runs on those repetitions.
pub(super) fn shared_runs(samples: &[&Sample], measure: Measure) -> impl Iterator<Item = Observation> {
    let repetitions: Rc<[u32]> = shared_repetitions(samples).collect();
    // One setting's rows lie together in memory, so they are read setting by setting.
    samples.iter().flat_map(move |sample| {
        let repetitions = repetitions.clone();
        (0..repetitions.len())
            .filter_map(move |place| Some(sample.observe(&sample.row(repetitions[place])?, &measure)))
    })
}

/// The values that a metric is a statistic of.
pub fn values(samples: &[&Sample], metric: Metric) -> Vec<f64> {
    let Metric::Of(_, measure, over) = metric else { return Vec::new() };
    shared_runs(samples, measure).filter_map(|run| run.counted(over)).collect()
}

/// A metric over these settings' runs, on the seeds that they share.
pub fn estimate(samples: &[&Sample], metric: Metric) -> Option<Estimate> {
    shared_repetitions(samples).next()?;
    let found = match (samples, metric) {
        ([only], _) => only.over_runs(metric),
        // Instances that were drawn from the same seeds are alike, so several problems give no interval.
        (_, Metric::SolvableRate) => Solvability::of(samples).rate().map(|rate| {
            if compare::by_problem(samples, None).len() > 1 { Estimate::exact(rate.value) } else { rate }
        }),
        (_, Metric::Count(Counted::Undecided)) => {
            Some(Estimate::exact(Solvability::of(samples).undecided as f64))
        }
        (_, Metric::Count(_)) => {
            Some(Estimate::exact(samples.iter().filter_map(|sample| sample.value(metric)).sum()))
        }
        (_, Metric::FailureRate | Metric::SuccessRate) => pooled_rate(&units(samples, metric)),
        (_, Metric::Ert(_)) if samples.iter().any(|sample| sample.value(metric).is_none()) => None,
        (_, Metric::Ert(_)) => pooled_cost(samples, metric).or(Some(Estimate::exact(f64::INFINITY))),
        (_, Metric::Of(Statistic::Mean, ..)) => pooled_cost(samples, metric),
        (_, Metric::Of(statistic, ..)) => {
            let description = Description::of(&mut values(samples, metric));
            Statistics { description, ..Statistics::default() }.get(statistic)
        }
    }?;
    // Repeats of a deterministic search are one observation.
    let is_certain = metric.is_repeatable() && samples.iter().all(|sample| sample.is_certain());
    Some(if is_certain { Estimate::exact(found.value) } else { for_true_units(found, samples, metric) })
}

/// Runs are not always the independent units. Dependent ones give no interval, and groups a wider one.
pub(super) fn for_true_units(over_runs: Estimate, samples: &[&Sample], metric: Metric) -> Estimate {
    if metric == Metric::SolvableRate || over_runs.interval.is_none() {
        return over_runs;
    }
    if samples.iter().any(|sample| sample.is_dependent()) {
        return Estimate::exact(over_runs.value);
    }
    let Some(groups) = groups::count(samples) else { return over_runs };
    let units = units_in_groups(samples, metric, groups);
    let is_rate = matches!(metric, Metric::FailureRate | Metric::SuccessRate);
    let over_groups = match (SamplingUnit::of(samples), metric) {
        (SamplingUnit::Tuning, _) if is_rate => return rate_over_tunings(over_runs, &units),
        (SamplingUnit::File, _) if is_rate => pooled_rate(&units),
        (SamplingUnit::File, Metric::Ert(_)) => intervals::expected_cost_over_files(&units),
        _ => intervals::pooled_mean(units.iter().copied(), ceiling(samples, metric)),
    };
    groups::widened(over_runs, over_groups, units.len())
}

fn rate_over_tunings(over_runs: Estimate, units: &[(f64, f64)]) -> Estimate {
    if units.len() < 2 {
        return Estimate::exact(over_runs.value);
    }
    // Tunings that all agree have no spread to go by, and then the runs decide.
    let widened = groups::widened(over_runs, rate_by_spread(units).or(Some(over_runs)), units.len());
    // Rare failures come from a few poor winners. Unless two tunings show them, nothing says how poor those are.
    let with_some = units.iter().filter(|(count, _)| *count > 0.0).count();
    let without_all = units.iter().filter(|(count, runs)| count < runs).count();
    intervals::marked(widened, widened.is_rough || with_some.min(without_all) < 2)
}

fn ceiling(samples: &[&Sample], metric: Metric) -> Option<f64> {
    samples.iter().filter_map(|sample| metric.measure()?.ceiling(sample.entry.setting.n)).reduce(f64::max)
}

/// A rate, an expected cost or a mean is one sum divided by another. These are each repetition's parts of the two.
fn units(samples: &[&Sample], metric: Metric) -> Vec<(f64, f64)> {
    let repetitions = samples.iter().map(|sample| sample.last_repetition()).max().unwrap_or(0);
    units_in_groups(samples, metric, repetitions as usize)
}

/// The same, with the repetitions dealt out in turn into this many groups.
pub(super) fn units_in_groups(samples: &[&Sample], metric: Metric, groups: usize) -> Vec<(f64, f64)> {
    let parts = |run: Observation| {
        let solved = f64::from(run.is_solved);
        match metric {
            Metric::Of(.., over) => run.counted(over).map_or((0.0, 0.0), |value| (value, 1.0)),
            Metric::Ert(_) => (run.value.unwrap_or(0.0), solved),
            Metric::SuccessRate => (solved, 1.0),
            _ => (1.0 - solved, 1.0),
        }
    };
    let measure = match metric {
        Metric::Of(_, measure, _) | Metric::Ert(measure) => measure,
        _ => Measure::NODES,
    };
    let mut units = vec![(0.0, 0.0); groups];
    for run in shared_runs(samples, measure) {
        let (above, below) = parts(run);
        let unit = &mut units[(run.repetition as usize - 1) % groups];
        unit.0 += above;
        unit.1 += below;
    }
    units.retain(|&unit| unit != (0.0, 0.0));
    units
}

fn pooled_rate(units: &[(f64, f64)]) -> Option<Estimate> {
    // Seeds that all agree have no spread to go by, and then each counts as one run.
    rate_by_spread(units).or_else(|| rate_of(stats::ratio(units)?.value, units.len() as f64))
}

/// Wilson's interval, for as many independent runs as would vary as much as these units do. `None` if they do not vary.
fn rate_by_spread(units: &[(f64, f64)]) -> Option<Estimate> {
    let found = stats::ratio(units)?;
    let runs: f64 = units.iter().map(|(_, runs)| runs).sum();
    let reach = found.interval.map(|(low, high)| (high - low) / 2.0).filter(|&reach| reach > 1e-12)?;
    let effective = found.value * (1.0 - found.value) * (stats::normal_quantile(0.975) / reach).powi(2);
    rate_of(found.value, effective.clamp(units.len() as f64, runs))
}

fn rate_of(share: f64, runs: f64) -> Option<Estimate> {
    Some(Estimate::new(share, stats::wilson_of(share * runs, runs)?.interval))
}

fn pooled_cost(samples: &[&Sample], metric: Metric) -> Option<Estimate> {
    let units = units(samples, metric);
    let is_few =
        samples.iter().any(|sample| units.len() < intervals::fewest_runs(sample.least_predictable()));
    if metric.measure().is_some() {
        let mean = intervals::pooled_mean(units.into_iter(), ceiling(samples, metric))?;
        return Some(intervals::marked(mean, is_few || mean.is_rough));
    }
    let is_rough = samples.iter().any(|sample| sample.over_runs(metric).is_some_and(|part| part.is_rough));
    Some(intervals::marked(LogRatio::of(units.iter().copied())?.estimate(), is_few || is_rough))
}

/// The share of all these settings' runs that failed.
pub fn failure_rate(samples: &[&Sample]) -> f64 {
    let total = |count: fn(&&Sample) -> u64| samples.iter().map(count).sum::<u64>() as f64;
    total(|sample| sample.summary.failures) / total(|sample| sample.summary.runs).max(1.0)
}
