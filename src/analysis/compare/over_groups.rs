//! A pair's test with the tuning as the unit, or the file where each is run several times.

use super::Basis;
use super::costs::{CostTable, Trial};
use super::evidence::{self, Evidence};
use super::matching::Matching;
use crate::analysis::groups::{self, SamplingUnit};
use crate::stats::{self, Estimate};

/// The sum of one level's trials in one group, and their number.
#[derive(Clone, Copy, Default)]
pub struct Sum {
    pub total: Trial,
    pub count: f64,
}

/// Raises the p-value of a test over seeds, and widens its interval, as far as the groups differ. `sums` are those
/// of the two sides.
pub fn allow_for(
    sums: &[Vec<Sum>],
    table: &CostTable,
    matching: &Matching,
    over_seeds: Evidence,
) -> Evidence {
    let units = sums[0].len();
    let unit = matching.scope.unit;
    let test = unit.test_name();
    if units < 2 {
        return Evidence { effect: Estimate::exact(over_seeds.effect.value), test, p: 1.0, ..over_seeds };
    }
    // Where one side has no solution, the costs have no ratio. The groups must then agree on who solves.
    let is_ratio = table.basis.is_by_cost() && over_seeds.effect.value.is_finite();
    let [(a, of_a), (b, of_b)] =
        [&sums[0], &sums[1]].map(|side| if is_ratio { cheapness(side) } else { mean_score(side) });
    let squares: f64 = of_a.iter().zip(&of_b).map(|(a, b)| (a - b).powi(2)).sum();
    let share = evidence::share_of_difference(table.basis);
    let value = (a - b) * share;
    // Paired shares of wins mirror each other, and independent ones do not.
    let error = (squares * units as f64 / (units - 1) as f64).sqrt()
        * if matching.scope.is_independent { 1.0 } else { share };

    if error.is_nan() || error < 1e-12 {
        // Tunings that all agree have no spread to go by, and then the runs decide.
        if unit == SamplingUnit::Tuning {
            return over_seeds;
        }
        let effect = match table.basis {
            Basis::Cost(_) => Estimate::exact(over_seeds.effect.value),
            _ => evidence::within_reach(Estimate::exact(value), table, Some(units)),
        };
        return Evidence { effect, test, p: over_seeds.p.max(unit.least_p(units)), ..over_seeds };
    }
    let estimate = stats::with_error(value, error, units as f64);
    let estimate = match table.basis {
        Basis::Cost(_) if is_ratio => estimate,
        Basis::Cost(_) => over_seeds.effect,
        _ => evidence::within_reach(estimate, table, None),
    };
    let effect = groups::widened(over_seeds.effect, Some(estimate), units);
    let mut p = stats::t_tail(value / error, units as f64);
    if !is_ratio {
        let mean = |sum: &Sum| sum.total.score / sum.count;
        let untied = sums[0].iter().zip(&sums[1]).filter(|(a, b)| mean(a) != mean(b)).count();
        p = p.max(unit.least_p(untied));
    }
    if p >= over_seeds.p {
        Evidence { effect, test, p, ..over_seeds }
    } else {
        Evidence { effect, ..over_seeds }
    }
}

/// The p-value of a mean of these values, which have these repetitions from 0, against zero.
pub fn test_of_mean(repetitions: &[u32], values: &[f64], groups: usize) -> f64 {
    let mut by_group = vec![Vec::new(); groups];
    for (&repetition, &value) in repetitions.iter().zip(values) {
        by_group[repetition as usize % groups].push(value);
    }
    let means: Vec<f64> = by_group.iter().filter_map(|values| Some(stats::mean(values)?.value)).collect();
    if means.len() < groups::FEWEST_TUNINGS { 1.0 } else { stats::t_test(&means).unwrap_or(0.0) }
}

/// A side's figure, and how far each group moves it.
type Moved = (f64, Vec<f64>);

fn mean_score(sums: &[Sum]) -> Moved {
    let runs: f64 = sums.iter().map(|sum| sum.count).sum();
    let mean = sums.iter().map(|sum| sum.total.score).sum::<f64>() / runs;
    (mean, sums.iter().map(|sum| (sum.total.score - mean * sum.count) / runs).collect())
}

/// The logarithm of the solutions per cost, by the delta method.
fn cheapness(sums: &[Sum]) -> Moved {
    let all = Trial::total(&Vec::from_iter(sums.iter().map(|sum| sum.total)));
    let influence = |sum: &Sum| sum.total.score / all.score - sum.total.cost / all.cost;
    (libm::log(all.score / all.cost), sums.iter().map(influence).collect())
}
