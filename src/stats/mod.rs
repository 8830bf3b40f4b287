//! Intervals and tests. They rest on statrs's distributions, and not on its hypothesis tests, which give
//! wrong p-values: its Fisher test gives 0.475 for 900 of 1,000 against 800 of 1,000, where 4e-10 is right.

mod describe;
mod hypothesis;
mod intervals;
mod sign_flip;
mod skewed;
#[cfg(test)]
mod tests;
mod two_samples;

pub use describe::{Description, average, quantile};
pub use hypothesis::{
    Friedman, binomial_test, fisher_test, holm, mean_ranks, sign_test, signed_rank_test, t_tail, t_test,
};
pub use intervals::{Estimate, Moments, mean, normal_quantile, ratio, t_critical, wilson, wilson_of};
pub use sign_flip::sign_flip_test;
pub use skewed::{LogRatio, with_error};
pub use two_samples::{Difference, Spread, difference_of_shares, fisher_exact_test, least_p, rank_sum_test};

/// The level of every test.
pub const ALPHA: f64 = 0.05;
