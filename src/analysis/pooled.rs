//! Figures over several settings at once. They share seeds, so the seed is the unit of each interval.

use super::{Sample, intervals, shared_repetitions, shared_rows};
use crate::experiment::metric::{Metric, Quantity, Statistic, Unit};
use crate::stats::{self, Estimate, LogRatio};
use crate::store::Row;

/// The values that a quantity's mean is over.
pub fn values(samples: &[&Sample], quantity: Quantity) -> Vec<f64> {
    shared_rows(samples).filter_map(|row| row.counted(quantity)).collect()
}

/// A metric over these settings' runs, on the seeds that they share.
pub fn estimate(samples: &[&Sample], metric: &Metric) -> Option<Estimate> {
    shared_repetitions(samples).next()?;
    let found = match (samples, metric.statistic) {
        ([only], Statistic::Mean(quantity)) if ![Quantity::NODES, Quantity::Duration].contains(&quantity) => {
            intervals::mean(&values(samples, quantity), &only.entry.setting)
        }
        ([only], _) => only.summary.get(metric),
        (_, Statistic::Median(quantity)) => {
            let mut values = values(samples, quantity);
            (!values.is_empty()).then(|| Estimate::exact(stats::quantile(&mut values, 0.5)))
        }
        (_, Statistic::FailureRate | Statistic::SuccessRate) => {
            pooled_rate(&units(samples, metric.statistic))
        }
        (_, Statistic::Ert(_)) if samples.iter().any(|sample| sample.summary.get(metric).is_none()) => None,
        (_, Statistic::Ert(_)) => pooled_cost(samples, metric).or(Some(Estimate::exact(f64::INFINITY))),
        (_, Statistic::Mean(_)) => pooled_cost(samples, metric),
    }?;
    // Repeats of a deterministic search are one observation.
    let is_certain = metric.unit() != Unit::Microseconds && samples.iter().all(|sample| sample.is_certain());
    Some(if is_certain { Estimate::exact(found.value) } else { found })
}

/// Every statistic but the median is one sum divided by another. These are each repetition's parts of the two.
pub(super) fn units(samples: &[&Sample], statistic: Statistic) -> Vec<(f64, f64)> {
    let parts = |row: &Row| {
        let failed = f64::from(row.status.is_failure());
        match statistic {
            Statistic::FailureRate => (failed, 1.0),
            Statistic::SuccessRate => (1.0 - failed, 1.0),
            Statistic::Ert(quantity) => (row.get(quantity).unwrap_or(0.0), 1.0 - failed),
            Statistic::Mean(quantity) | Statistic::Median(quantity) => {
                row.counted(quantity).map_or((0.0, 0.0), |value| (value, 1.0))
            }
        }
    };
    let repetitions = samples.iter().map(|sample| sample.last_repetition()).max().unwrap_or(0);
    let mut units = vec![(0.0, 0.0); repetitions as usize];
    for row in shared_rows(samples) {
        let (above, below) = parts(&row);
        let unit = &mut units[row.repetition as usize - 1];
        unit.0 += above;
        unit.1 += below;
    }
    units.retain(|&unit| unit != (0.0, 0.0));
    units
}

/// Wilson's interval, for as many independent runs as would vary as much as these seeds do.
fn pooled_rate(units: &[(f64, f64)]) -> Option<Estimate> {
    let found = stats::ratio(units)?;
    let runs: f64 = units.iter().map(|(_, runs)| runs).sum();
    let seeds = units.len() as f64;
    let reach = found.interval.map(|(low, high)| (high - low) / 2.0).filter(|&reach| reach > 1e-12);
    // Seeds that all agree have no spread to go by, and then each counts as one run.
    let effective = reach.map_or(seeds, |reach| {
        found.value * (1.0 - found.value) * (stats::normal_quantile(0.975) / reach).powi(2)
    });
    let effective = effective.clamp(seeds, runs);
    let interval = stats::wilson_of(found.value * effective, effective)?.interval;
    Some(Estimate::new(found.value, interval))
}

fn pooled_cost(samples: &[&Sample], metric: &Metric) -> Option<Estimate> {
    let units = units(samples, metric.statistic);
    let estimate = LogRatio::of(units.iter().copied())?.estimate();
    let is_few = samples.iter().any(|sample| units.len() < intervals::fewest_runs(&sample.entry.setting));
    let is_rough = match metric.statistic {
        Statistic::Ert(_) => {
            samples.iter().any(|sample| sample.summary.get(metric).is_some_and(|part| part.is_rough))
        }
        _ => intervals::is_nearly_all_zeros(units.iter().map(|&(sum, _)| sum)),
    };
    Some(intervals::marked(estimate, is_few || is_rough))
}

/// The share of all these settings' runs that failed.
pub fn failure_rate(samples: &[&Sample]) -> f64 {
    let total = |count: fn(&&Sample) -> u64| samples.iter().map(count).sum::<u64>() as f64;
    total(|sample| sample.summary.failures) / total(|sample| sample.summary.runs).max(1.0)
}
