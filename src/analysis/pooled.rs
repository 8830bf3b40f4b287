//! Figures over several settings at once. They share seeds, so the seed is the unit of each interval.

use super::{Sample, shared_repetitions, shared_rows};
use crate::experiment::metric::{Metric, Quantity, Statistic, Unit};
use crate::stats::{self, Estimate};
use crate::store::Row;

/// The values that a quantity's mean is over.
pub fn values(samples: &[&Sample], quantity: Quantity) -> Vec<f64> {
    shared_rows(samples).filter_map(|row| row.counted(quantity)).collect()
}

/// A metric over these settings' runs, on the seeds that they share.
pub fn estimate(samples: &[&Sample], metric: &Metric) -> Option<Estimate> {
    shared_repetitions(samples).next()?;
    let found = match (samples, metric.statistic) {
        ([only], _) if metric.unit() == Unit::Share => only.summary.get(metric),
        ([only], Statistic::Mean(Quantity::NODES | Quantity::Duration) | Statistic::Median(_)) => {
            only.summary.get(metric)
        }
        ([_], Statistic::Mean(quantity)) => stats::mean(&values(samples, quantity)),
        (_, Statistic::Median(quantity)) => {
            let mut values = values(samples, quantity);
            (!values.is_empty()).then(|| Estimate::exact(stats::quantile(&mut values, 0.5)))
        }
        (_, Statistic::Ert) if samples.iter().any(|sample| sample.summary.get(metric).is_none()) => None,
        (_, Statistic::Ert) => over_seeds(samples, metric.statistic).or(Some(Estimate::exact(f64::INFINITY))),
        _ => over_seeds(samples, metric.statistic),
    }?;
    // Repeats of a deterministic search are one observation.
    if metric.unit() != Unit::Microseconds && samples.iter().all(|sample| sample.is_certain()) {
        return Some(Estimate::exact(found.value));
    }
    let highest = if metric.unit() == Unit::Share { 1.0 } else { f64::INFINITY };
    Some(found.map(|value| value.clamp(0.0, highest)))
}

fn over_seeds(samples: &[&Sample], statistic: Statistic) -> Option<Estimate> {
    let share = |row: &Row| {
        let failed = f64::from(row.status.is_failure());
        match statistic {
            Statistic::FailureRate => (failed, 1.0),
            Statistic::SuccessRate => (1.0 - failed, 1.0),
            Statistic::Ert => (row.get(Quantity::NODES).unwrap_or(0.0), 1.0 - failed),
            Statistic::Mean(quantity) | Statistic::Median(quantity) => {
                row.counted(quantity).map_or((0.0, 0.0), |value| (value, 1.0))
            }
        }
    };
    let seeds = samples.iter().map(|sample| sample.last_repetition()).min()?;
    let mut units = vec![(0.0, 0.0); seeds as usize];
    for row in shared_rows(samples) {
        let (unit, (above, below)) = (&mut units[row.repetition as usize - 1], share(&row));
        *unit = (unit.0 + above, unit.1 + below);
    }
    units.retain(|&unit| unit != (0.0, 0.0));
    let found = stats::ratio(&units)?;
    // A rate of none or all has no spread to go by. Wilson's bound over the seeds stands in.
    if matches!(statistic, Statistic::FailureRate | Statistic::SuccessRate) && found.value.fract() == 0.0 {
        return stats::wilson(found.value as u64 * units.len() as u64, units.len() as u64);
    }
    Some(found)
}

/// The share of all these settings' runs that failed.
pub fn failure_rate(samples: &[&Sample]) -> f64 {
    let total = |count: fn(&&Sample) -> u64| samples.iter().map(count).sum::<u64>() as f64;
    total(|sample| sample.summary.failures) / total(|sample| sample.summary.runs).max(1.0)
}
