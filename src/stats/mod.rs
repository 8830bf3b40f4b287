//! Intervals and tests. They rest on statrs's distributions, and not on its hypothesis tests, which
//! give wrong p-values on ordinary input.

mod describe;
mod hypothesis;
mod intervals;
#[cfg(test)]
mod tests;

pub use describe::{Description, quantile};
pub use hypothesis::{Friedman, holm, mean_ranks, sign_test, signed_rank_test, t_test};
pub use intervals::{Estimate, Moments, mean, ratio, wilson};

/// The level of every test.
pub const ALPHA: f64 = 0.05;
