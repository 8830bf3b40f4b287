//! Two-sided tests and intervals for two independent samples, of any sizes.

use statrs::distribution::{ContinuousCDF, Normal};
use statrs::function::factorial::ln_binomial;

use super::intervals::deviation;
use super::{Estimate, average, t_tail, wilson, with_error};

/// How much a sample varies.
#[derive(Clone, Copy)]
pub struct Spread {
    count: f64,
    variance: f64,
}

impl Spread {
    /// The variance of a single value counts as zero.
    pub fn of(values: &[f64]) -> Self {
        // The mean of equal values may be rounded, and they would then seem to vary.
        let varies = values.iter().any(|&value| value != values[0]);
        let variance = if varies { deviation(values, average(values)).unwrap_or(0.0).powi(2) } else { 0.0 };
        Self { count: values.len() as f64, variance }
    }

    fn variance_of_mean(self) -> f64 {
        self.variance / self.count
    }
}

/// The difference of two samples' means.
pub struct Difference {
    pub value: f64,
    pub spreads: [Spread; 2],
}

impl Difference {
    pub fn of(a: &[f64], b: &[f64]) -> Self {
        Self { value: average(a) - average(b), spreads: [a, b].map(Spread::of) }
    }

    pub fn varies(&self) -> bool {
        self.spreads.iter().any(|spread| spread.variance > 0.0)
    }

    /// Its standard error, and Satterthwaite's degrees of freedom.
    fn welch_error(&self) -> (f64, f64) {
        let variance: f64 = self.spreads.iter().map(|spread| spread.variance_of_mean()).sum();
        let part =
            |spread: &Spread| (spread.variance_of_mean() / variance).powi(2) / (spread.count - 1.0).max(1.0);
        (variance.sqrt(), 1.0 / self.spreads.iter().map(part).sum::<f64>())
    }

    /// With Welch's interval.
    pub fn estimate(&self) -> Estimate {
        if !self.varies() {
            return Estimate::new(self.value, Some((self.value, self.value)));
        }
        let (error, freedom) = self.welch_error();
        with_error(self.value, error, freedom + 1.0)
    }

    /// Welch's t test, which allows for unequal variances.
    pub fn welch_test(&self) -> f64 {
        let (error, freedom) = self.welch_error();
        self.tail(error, freedom)
    }

    /// Its standard error with the variance pooled, and the degrees of freedom.
    fn student_error(&self) -> (f64, f64) {
        let [a, b] = self.spreads;
        let freedom = a.count + b.count - 2.0;
        let pooled = ((a.count - 1.0) * a.variance + (b.count - 1.0) * b.variance) / freedom;
        ((pooled * (1.0 / a.count + 1.0 / b.count)).sqrt(), freedom)
    }

    pub fn student_test(&self) -> f64 {
        let (error, freedom) = self.student_error();
        self.tail(error, freedom)
    }

    /// With the wider of Welch's and Student's intervals. A small sample may show no spread at all, where the other does.
    pub fn cautious_estimate(&self) -> Estimate {
        let welch = self.estimate();
        if !self.varies() {
            return welch;
        }
        let (error, freedom) = self.student_error();
        let student = with_error(self.value, error, freedom + 1.0);
        if student.interval < welch.interval { student } else { welch }
    }

    fn tail(&self, error: f64, freedom: f64) -> f64 {
        if self.varies() {
            t_tail(self.value / error, freedom + 1.0)
        } else if self.value == 0.0 {
            1.0
        } else {
            least_p(self.spreads.map(|spread| spread.count as usize))
        }
    }
}

/// The chance that all the values of either sample beat all those of the other, if nothing differs.
pub fn least_p([a, b]: [usize; 2]) -> f64 {
    (2.0 * libm::exp(-ln_binomial((a + b) as u64, a as u64))).min(1.0)
}

/// Mann and Whitney's test by the normal approximation, corrected for ties and for continuity. Returns the
/// p-value, and a number that is positive if the first sample has the higher ranks.
pub fn rank_sum_test(a: &[f64], b: &[f64]) -> (f64, f64) {
    let mut ranks = [a, b].concat();
    super::mean_ranks(&mut ranks, &mut Vec::new());
    let count = ranks.len() as f64;
    let middle = (count + 1.0) / 2.0;
    let balance: f64 = ranks[..a.len()].iter().map(|rank| rank - middle).sum();
    let squares: f64 = ranks.iter().map(|rank| (rank - middle).powi(2)).sum();
    if squares == 0.0 {
        return (1.0, 0.0);
    }
    let variance = squares * a.len() as f64 * b.len() as f64 / (count * (count - 1.0));
    let z = (balance.abs() - 0.5) / variance.sqrt();
    ((2.0 * Normal::standard().sf(z)).min(1.0), balance)
}

/// Fisher's exact test of two shares, each as hits and trials. It adds up the tables that are no likelier than this one.
pub fn fisher_exact_test((hits, trials): (u64, u64), (other_hits, other_trials): (u64, u64)) -> f64 {
    /// Tables that are equally likely may not be so in floating point.
    const TOLERANCE: f64 = 1e-7;
    let all_hits = hits + other_hits;
    let ln_all = ln_binomial(trials + other_trials, all_hits);
    let ln_chance = |own: u64| ln_binomial(trials, own) + ln_binomial(other_trials, all_hits - own) - ln_all;
    let highest = ln_chance(hits) + TOLERANCE;
    let tables = (all_hits.saturating_sub(other_trials)..=trials.min(all_hits)).map(ln_chance);
    tables.filter(|&ln_chance| ln_chance <= highest).map(libm::exp).sum::<f64>().min(1.0)
}

/// The first share less the second, with Newcombe's interval.
pub fn difference_of_shares(first: (u64, u64), second: (u64, u64)) -> Option<Estimate> {
    let a = wilson(first.0, first.1)?;
    let b = wilson(second.0, second.1)?;
    let (a_low, a_high) = a.interval?;
    let (b_low, b_high) = b.interval?;
    let value = a.value - b.value;
    let low = value - libm::hypot(a.value - a_low, b_high - b.value);
    let high = value + libm::hypot(a_high - a.value, b.value - b_low);
    Some(Estimate::new(value, Some((low, high))))
}
