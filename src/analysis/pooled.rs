//! Figures over several settings at once. They share seeds, so the seed is the unit of each interval.

use super::{Subject, shared_repetitions, shared_rows};
use crate::experiment::metric::{Metric, Quantity, Statistic, Unit};
use crate::stats::{self, Estimate};
use crate::store::Row;

/// The values that a quantity's mean is over.
pub fn values(subjects: &[&Subject], quantity: Quantity) -> Vec<f64> {
    shared_rows(subjects).filter_map(|row| row.counted(quantity)).collect()
}

/// A metric over these settings' runs, on the seeds that they share.
pub fn estimate(subjects: &[&Subject], metric: &Metric) -> Option<Estimate> {
    shared_repetitions(subjects).next()?;
    let found = match (subjects, metric.statistic) {
        ([only], _) if metric.unit() == Unit::Share => only.summary.get(metric),
        ([only], Statistic::Mean(Quantity::Nodes | Quantity::Duration) | Statistic::Median(_)) => {
            only.summary.get(metric)
        }
        ([_], Statistic::Mean(quantity)) => stats::mean(&values(subjects, quantity)),
        (_, Statistic::Median(quantity)) => {
            let mut values = values(subjects, quantity);
            (!values.is_empty()).then(|| Estimate::exact(stats::quantile(&mut values, 0.5)))
        }
        (_, Statistic::Ert) if subjects.iter().any(|subject| subject.summary.get(metric).is_none()) => None,
        (_, Statistic::Ert) => {
            over_seeds(subjects, metric.statistic).or(Some(Estimate::exact(f64::INFINITY)))
        }
        _ => over_seeds(subjects, metric.statistic),
    }?;
    // Repeats of a deterministic search are one observation.
    if metric.unit() != Unit::Microseconds && subjects.iter().all(|subject| subject.is_certain()) {
        return Some(Estimate::exact(found.value));
    }
    let highest = if metric.unit() == Unit::Share { 1.0 } else { f64::INFINITY };
    Some(found.map(|value| value.clamp(0.0, highest)))
}

fn over_seeds(subjects: &[&Subject], statistic: Statistic) -> Option<Estimate> {
    let share = |row: &Row| {
        let failed = f64::from(row.status.is_failure());
        match statistic {
            Statistic::FailureRate => (failed, 1.0),
            Statistic::SuccessRate => (1.0 - failed, 1.0),
            Statistic::Ert => (row.get(Quantity::Nodes).unwrap_or(0.0), 1.0 - failed),
            Statistic::Mean(quantity) | Statistic::Median(quantity) => {
                row.counted(quantity).map_or((0.0, 0.0), |value| (value, 1.0))
            }
        }
    };
    let seeds = subjects.iter().map(|subject| subject.last_repetition()).min()?;
    let mut units = vec![(0.0, 0.0); seeds as usize];
    for row in shared_rows(subjects) {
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
pub fn failure_rate(subjects: &[&Subject]) -> f64 {
    let total = |count: fn(&&Subject) -> u64| subjects.iter().map(count).sum::<u64>() as f64;
    total(|subject| subject.summary.failures) / total(|subject| subject.summary.runs).max(1.0)
}
