//! Progress against the budget, over the runs of one or more settings.

use super::{Sample, shared_repetitions, shared_rows};
use crate::experiment::metric::Quantity;
use crate::stats::{Estimate, Moments};

/// A curve has about this many points at most, each of them exact.
const POINTS: usize = 400;

/// The share of all runs that is solved within each cost, up to the highest cost of any run.
/// Failures stay in the denominator.
pub fn solved_by(samples: &[&Sample], cost: Quantity) -> Vec<(f64, f64)> {
    let mut costs = super::values(samples, cost);
    costs.sort_unstable_by(f64::total_cmp);

    let Some(end) = shared_rows(samples).filter_map(|row| row.get(cost)).reduce(f64::max) else {
        return Vec::new();
    };
    let runs = shared_repetitions(samples).count() * samples.len();
    let at = |budget: f64| (budget, costs.partition_point(|&cost| cost <= budget) as f64 / runs as f64);
    let budgets = costs.iter().step_by(costs.len() / POINTS + 1).chain(costs.last()).copied().chain([end]);
    let mut curve: Vec<(f64, f64)> = budgets.map(at).collect();
    curve.dedup();
    curve
}

/// The mean of the best conflicts so far, from the node where every run has a board. A run that has
/// ended keeps its last value.
pub fn convergence(samples: &[&Sample]) -> Vec<(f64, Estimate)> {
    let traced =
        || shared_rows(samples).filter_map(|row| Some((row.improvements().next()?.0, row.counts.nodes()?)));
    let Some((start, end)) = traced().reduce(|a, b| (a.0.max(b.0), a.1.max(b.1))) else { return Vec::new() };
    // Even steps suit a linear axis and geometric ones a logarithmic axis, so take both.
    let span = end.saturating_sub(start) as f64;
    let parts = (0..=POINTS / 4).map(|step| step as f64 / (POINTS / 4) as f64);
    let mut budgets: Vec<u64> = parts
        .flat_map(|part| [span * part, libm::pow(span + 1.0, part) - 1.0])
        .map(|past| start + past.round() as u64)
        .collect();
    budgets.sort_unstable();
    budgets.dedup();
    let mut moments = vec![Moments::default(); budgets.len()];
    let mut sums = vec![0.0; budgets.len()];
    for repetition in shared_repetitions(samples) {
        let mut runs = 0.0;
        sums.fill(0.0);
        for row in samples.iter().filter_map(|sample| sample.row(repetition)) {
            let mut improvements = row.improvements().peekable();
            let Some(&(_, mut best)) = improvements.peek().filter(|_| row.counts.nodes().is_some()) else {
                continue;
            };
            runs += 1.0;
            for (sum, &budget) in sums.iter_mut().zip(&budgets) {
                while let Some((_, conflicts)) = improvements.next_if(|&(nodes, _)| nodes <= budget) {
                    best = conflicts;
                }
                *sum += best as f64;
            }
        }
        moments
            .iter_mut()
            .zip(&sums)
            .filter(|_| runs > 0.0)
            .for_each(|(moments, sum)| moments.add(sum / runs));
    }
    budgets
        .into_iter()
        .zip(moments)
        .filter_map(|(budget, moments)| Some((budget as f64, moments.mean()?)))
        .collect()
}
