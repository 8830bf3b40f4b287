//! The effect, its interval and the test for two levels.

use super::Basis;
use super::costs::{CostTable, Trial, denoised};
use crate::stats::{self, Estimate, LogRatio};

pub struct Evidence {
    /// It is zero if neither side is ahead, and positive in favour of the first.
    pub effect: Estimate,
    pub test: &'static str,
    pub p: f64,
    /// Positive if the test favours the first side. A rank test may disagree with the mean.
    pub test_side: f64,
    /// How many seeds favour each side.
    pub favouring: [usize; 2],
}

/// How many settings the two sides have.
#[derive(Clone, Copy, PartialEq)]
pub enum MakeUp {
    Single,
    /// Equally many in each combination.
    Balanced,
    Uneven,
}

/// The trials of the two sides, seed by seed.
pub type Trials<'t> = [&'t [Trial]; 2];

/// Each seed's difference in the scores. For wins it is halved, which gives the win rate less ½.
pub fn differences([a, b]: Trials, basis: Basis) -> Vec<f64> {
    let factor = share_of_difference(basis);
    a.iter().zip(b).map(|(a, b)| (a.score - b.score) * factor).collect()
}

pub fn share_of_difference(basis: Basis) -> f64 {
    if basis.is_by_wins() { 0.5 } else { 1.0 }
}

fn count_signs(differences: &[f64]) -> [usize; 2] {
    let mut counts = [0, 0];
    for &difference in differences {
        counts[0] += usize::from(difference > 0.0);
        counts[1] += usize::from(difference < 0.0);
    }
    counts
}

/// `are_same_runs` says that the two sides are known to agree on every seed, even an untried one.
pub fn of_scores(trials: Trials, table: &CostTable, make_up: MakeUp, are_same_runs: bool) -> Evidence {
    let basis = table.basis;
    let mut differences = differences(trials, basis);
    let effect = stats::mean(&differences).expect("there is a shared seed");
    if make_up != MakeUp::Single {
        differences.iter_mut().for_each(|difference| *difference = denoised(*difference));
    }
    let varies = differences.iter().any(|&difference| difference != differences[0]);
    let lacks_spread = differences.len() > 1 && !varies && !are_same_runs;
    let effect = within_reach(effect, table, lacks_spread.then_some(differences.len()));
    let favouring = count_signs(&differences);
    let sign_test = |name| {
        (
            name,
            stats::sign_test(favouring[0] as u64, favouring[1] as u64),
            favouring[0] as f64 - favouring[1] as f64,
        )
    };
    let (test, p, test_side) = if make_up == MakeUp::Single {
        sign_test(if basis == Basis::Solved { "exact McNemar" } else { "exact sign" })
    } else if make_up == MakeUp::Balanced {
        let (p, side) = stats::signed_rank_test(&differences);
        ("Wilcoxon", p, side)
    } else {
        stats::t_test(&differences).map_or_else(|| sign_test("exact sign"), |p| ("paired t", p, effect.value))
    };
    Evidence { effect, test, p, test_side, favouring }
}

/// Turns a difference of scores into one of figures, and keeps its interval to what is possible.
pub fn within_reach(mut effect: Estimate, table: &CostTable, runs_without_spread: Option<usize>) -> Estimate {
    let reach = table.scale.reach * share_of_difference(table.basis);
    if let Some(runs) = runs_without_spread {
        // Runs that all agree have no spread to go by. Wilson's bound says how many others may not.
        let others = upper_share_of_none(runs);
        // A mean has no bounds, so those others are taken to differ by twice as much, either way.
        let gap = denoised(effect.value).abs();
        let (least, most) = match table.basis {
            Basis::Mean(_) if gap > 0.0 => (effect.value - 2.0 * gap, effect.value + 2.0 * gap),
            _ => (-reach, reach),
        };
        effect.interval = Some((
            effect.value - others * (effect.value - least),
            effect.value + others * (most - effect.value),
        ));
    }
    let effect = effect.map(|value| if denoised(value) == 0.0 { 0.0 } else { value.clamp(-reach, reach) });
    effect.map(|score| score * table.scale.unit.abs())
}

/// The most that a share can be, if none of this many trials had it.
fn upper_share_of_none(trials: usize) -> f64 {
    stats::wilson(0, trials as u64).and_then(|share| share.interval).map_or(1.0, |(_, high)| high)
}

/// The effect is the logarithm of the second side's cost over the first's. One side must have a solution.
///
/// Two tests must agree. The permutation test is exact for settings that are alike, however long their
/// tails. The t test holds for settings that cost the same in unlike ways, such as by failing often but fast.
pub fn of_costs(trials: Trials, totals: [Trial; 2]) -> Evidence {
    let [a, b] = totals;
    let pairs = || trials[0].iter().zip(trials[1]);
    let pooled = (a.cost + b.cost) / (a.score + b.score);
    let excess = |trial: &Trial| trial.cost - pooled * trial.score;
    let differences: Vec<f64> = pairs().map(|(a, b)| excess(b) - excess(a)).collect();
    let mut p = stats::sign_flip_test(&differences);
    let seeds = differences.len() as f64;
    let effect = without_a_ratio(trials).unwrap_or_else(|| {
        let value = libm::log((b.cost / b.score) / (a.cost / a.score));
        let influence = |trial: &Trial, total: Trial| trial.cost / total.cost - trial.score / total.score;
        let squares: f64 =
            pairs().map(|(of_a, of_b)| (influence(of_b, b) - influence(of_a, a)).powi(2)).sum();
        let error = (squares * seeds / (seeds - 1.0)).sqrt();
        if error > 0.0 && error.is_finite() {
            p = p.max(stats::t_tail(value / error, seeds));
        }
        if seeds > 1.0 { stats::with_error(value, error, seeds) } else { Estimate::exact(value) }
    });
    Evidence {
        effect,
        test: "paired permutation and t",
        p,
        test_side: effect.value,
        favouring: count_signs(&differences),
    }
}

/// The effect where one side has no solution or no cost.
pub fn without_a_ratio([of_a, of_b]: Trials) -> Option<Estimate> {
    let [a, b] = [of_a, of_b].map(Trial::total);
    if a.score == 0.0 {
        Some(against_none_solved(of_b, of_a).map(|value| -value))
    } else if b.score == 0.0 {
        Some(against_none_solved(of_a, of_b))
    } else if a.cost == 0.0 || b.cost == 0.0 {
        let value = if a.cost == b.cost { 0.0 } else { f64::INFINITY.copysign(b.cost - a.cost) };
        Some(Estimate::new(value, Some((value, value))))
    } else {
        None
    }
}

/// The effect in favour of the side that solved, where the other never did. That one might still solve
/// as often as Wilson's bound allows, which gives the least that its solutions can cost.
fn against_none_solved(trials: &[Trial], others: &[Trial]) -> Estimate {
    let least_of_other =
        Trial::total(others).cost / (others.len() as f64 * upper_share_of_none(others.len()));
    let own = LogRatio::of(trials.iter().map(|trial| (trial.cost, trial.score)));
    let most_of_own = own.and_then(|ratio| ratio.estimate().interval).map(|(_, high)| high);
    let low = most_of_own.map(|most| libm::log(least_of_other / most)).filter(|low| !low.is_nan());
    Estimate::new(f64::INFINITY, low.map(|low| (low, f64::INFINITY)))
}
