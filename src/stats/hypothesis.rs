//! Two-sided tests for paired data. Small p-values come from tails, never from 1 − cdf.

use statrs::distribution::{Binomial, ChiSquared, ContinuousCDF, Discrete, DiscreteCDF, Normal, StudentsT};
use statrs::function::factorial::ln_binomial;

use super::intervals::deviation;
use crate::support::order::Arrange;

/// The most non-zero differences for which the signed-rank test is exact.
const EXACT_UP_TO: usize = 50;

/// The exact sign test. On two settings' successes it is the exact McNemar test.
pub fn sign_test(wins: u64, losses: u64) -> f64 {
    if wins.abs_diff(losses) <= 1 {
        return 1.0;
    }
    let fair = Binomial::new(0.5, wins + losses).expect("a valid probability");
    let fewer = wins.min(losses);
    let ln_largest = fair.ln_pmf(fewer);
    let terms = (0..=fewer).rev().map(|count| (fair.ln_pmf(count) - ln_largest).exp());
    let tail: f64 = terms.take_while(|&term| term > 1e-18).sum();
    (2.0 * (ln_largest + tail.ln()).exp()).min(1.0)
}

/// Wilcoxon's signed-rank test. Zeros are dropped, and ties share their mean rank. Returns the p-value,
/// and a number that is positive if the ranks favour the positive differences.
pub fn signed_rank_test(differences: &[f64]) -> (f64, f64) {
    let mut sorted: Vec<f64> = differences.iter().copied().filter(|&difference| difference != 0.0).collect();
    sorted.sort_unstable_by(|a, b| a.abs().total_cmp(&b.abs()));
    // Ranks are doubled, which makes mean ranks whole.
    let (mut ranks, mut balance, mut squares, mut below) = (Vec::new(), 0.0, 0.0, 0);
    for tied in sorted.chunk_by(|a, b| a.abs() == b.abs()) {
        let rank = 2 * below + tied.len() + 1;
        balance += rank as f64 * tied.iter().map(|difference| difference.signum()).sum::<f64>();
        squares += (rank as f64).powi(2) * tied.len() as f64;
        below += tied.len();
        if sorted.len() <= EXACT_UP_TO {
            ranks.extend(tied.iter().map(|_| rank));
        }
    }
    if sorted.len() > EXACT_UP_TO {
        return ((2.0 * Normal::standard().sf(balance.abs() / squares.sqrt())).min(1.0), balance);
    }
    let smaller_sum = (ranks.iter().sum::<usize>() - balance.abs() as usize) / 2;
    let mut ways = vec![0.0; smaller_sum + 1];
    ways[0] = 1.0;
    for &rank in &ranks {
        (rank..=smaller_sum).rev().for_each(|sum| ways[sum] += ways[sum - rank]);
    }
    ((2.0 * ways.iter().sum::<f64>() / 2f64.powi(ranks.len() as i32)).min(1.0), balance)
}

/// Student's paired t test. `None` if the differences do not vary.
pub fn t_test(differences: &[f64]) -> Option<f64> {
    let count = differences.len() as f64;
    let mean = differences.iter().sum::<f64>() / count;
    let deviation = deviation(differences, mean).filter(|&deviation| deviation > 1e-12)?;
    Some(t_tail(mean * count.sqrt() / deviation, count))
}

/// The two-sided p-value of a t statistic from this many units, which are two or more.
pub fn t_tail(t: f64, units: f64) -> f64 {
    let student = StudentsT::new(0.0, 1.0, units - 1.0).expect("two units or more");
    (2.0 * student.sf(t.abs())).min(1.0)
}

/// Fisher's exact test of two shares, each as hits and trials, with the smaller tail doubled.
pub fn fisher_test((hits, trials): (u64, u64), (other_hits, other_trials): (u64, u64)) -> f64 {
    let all_hits = hits + other_hits;
    let ln_all = ln_binomial(trials + other_trials, all_hits);
    let chance =
        |own: u64| (ln_binomial(trials, own) + ln_binomial(other_trials, all_hits - own) - ln_all).exp();
    let is_low = hits as f64 * other_trials as f64 <= other_hits as f64 * trials as f64;
    // The terms shrink away from the middle, so the sum may stop at the first that is zero.
    let add_up = |counts: &mut dyn Iterator<Item = u64>| {
        counts.map(chance).take_while(|&term| term > 0.0).sum::<f64>()
    };
    let tail =
        if is_low { add_up(&mut (0..=hits).rev()) } else { add_up(&mut (hits..=trials.min(all_hits))) };
    (2.0 * tail).abs().min(1.0)
}

/// The exact test of a share against a known chance, with the smaller tail doubled.
pub fn binomial_test(hits: u64, trials: u64, chance: f64) -> f64 {
    let binomial = Binomial::new(chance, trials).expect("a valid probability");
    let at_least = if hits == 0 { 1.0 } else { binomial.sf(hits - 1) };
    (2.0 * binomial.cdf(hits).min(at_least)).min(1.0)
}

/// Replaces each value with its rank, from 1 for the lowest. Ties share their mean rank.
pub fn mean_ranks(values: &mut [f64], scratch: &mut Vec<(f64, usize)>) {
    scratch.clear();
    scratch.extend(values.iter().copied().zip(0..));
    scratch.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut below = 0;
    for tied in scratch.chunk_by(|a, b| a.0 == b.0) {
        tied.iter().for_each(|&(_, index)| values[index] = below as f64 + (tied.len() + 1) as f64 / 2.0);
        below += tied.len();
    }
}

/// Friedman's test with the correction for ties, fed one block at a time.
pub struct Friedman {
    /// Each treatment's ranks less the mean rank, added up.
    sums: Vec<f64>,
    squares: f64,
    scratch: Vec<(f64, usize)>,
}

impl Friedman {
    /// Needs two treatments or more.
    pub fn new(treatments: usize) -> Self {
        Self { sums: vec![0.0; treatments], squares: 0.0, scratch: Vec::new() }
    }

    /// Adds one value for each treatment, and overwrites them.
    pub fn add(&mut self, block: &mut [f64]) {
        mean_ranks(block, &mut self.scratch);
        let middle = (block.len() + 1) as f64 / 2.0;
        for (sum, rank) in self.sums.iter_mut().zip(block) {
            *sum += *rank - middle;
            self.squares += (*rank - middle).powi(2);
        }
    }

    pub fn p(&self) -> f64 {
        let freedom = (self.sums.len() - 1) as f64;
        let statistic = freedom * self.sums.iter().map(|sum| sum * sum).sum::<f64>() / self.squares;
        if statistic > 0.0 {
            ChiSquared::new(freedom).expect("two treatments or more").sf(statistic)
        } else {
            1.0
        }
    }
}

/// Holm's adjustment of p-values, in their own order. They may be only some of a family of `size`
/// tests, and are then taken to be its smallest.
pub fn holm(p_values: &[f64], size: usize) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.arrange_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut adjusted = vec![0.0; p_values.len()];
    let mut floor = 0.0f64;
    for (smaller, index) in order.into_iter().enumerate() {
        floor = floor.max(p_values[index] * (size - smaller) as f64);
        adjusted[index] = floor.min(1.0);
    }
    adjusted
}
