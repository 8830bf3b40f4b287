//! The paired permutation test of a sum. If nothing differs, each difference is as likely to have had
//! the other sign. That holds however long the tails of the differences are.

use statrs::distribution::{Continuous, ContinuousCDF, Normal};

/// Up to this many non-zero differences, every way of giving them signs is tried.
const EXACT_UP_TO: usize = 12;
/// The sum is close to normal once this many differences carry its variance.
const NORMAL_FROM: f64 = 200.0;

/// The two-sided p-value.
pub fn sign_flip_test(differences: &[f64]) -> f64 {
    let spread = differences.iter().map(|difference| difference * difference).sum::<f64>().sqrt();
    let non_zero = differences.iter().filter(|difference| **difference != 0.0);
    let sizes: Vec<f64> = non_zero.map(|difference| difference.abs() / spread).collect();
    if sizes.is_empty() {
        return 1.0;
    }
    let observed = differences.iter().sum::<f64>().abs() / spread;
    let carriers = 1.0 / sizes.iter().map(|size| size.powi(4)).sum::<f64>();
    let least = 0.5f64.powi(sizes.len() as i32);
    let tail = if sizes.len() <= EXACT_UP_TO {
        exact_tail(&sizes, observed)
    } else if carriers >= NORMAL_FROM {
        Normal::standard().sf(observed)
    } else {
        saddlepoint_tail(&sizes, observed)
    };
    (2.0 * tail.max(least)).min(1.0)
}

fn exact_tail(sizes: &[f64], observed: f64) -> f64 {
    let mut sums = vec![0.0];
    for size in sizes {
        sums = sums.iter().flat_map(|sum| [sum + size, sum - size]).collect();
    }
    sums.iter().filter(|&&sum| sum >= observed - 1e-12).count() as f64 / sums.len() as f64
}

/// Lugannani and Rice's approximation, which stays close far into the tail.
fn saddlepoint_tail(sizes: &[f64], observed: f64) -> f64 {
    let normal = Normal::standard();
    // The formula divides by zero in the middle, where the normal tail is as good.
    if observed < 0.1 {
        return normal.sf(observed);
    }
    // At the very end, only the signs that were observed give so large a sum.
    if observed > sizes.iter().sum::<f64>() - 1e-9 {
        return 0.0;
    }
    // The slope of the cumulant function is concave, so Newton's method climbs to its root from below.
    let mut tilt = 0.0;
    let mut curvature = 1.0;
    for _ in 0..200 {
        let mut slope = 0.0;
        curvature = 0.0;
        for size in sizes {
            let pull = libm::tanh(tilt * size);
            slope += size * pull;
            curvature += size * size * (1.0 - pull * pull);
        }
        if observed - slope < 1e-11 {
            break;
        }
        tilt += (observed - slope) / curvature;
    }
    let log_cosh = |x: f64| x + libm::log1p(libm::exp(-2.0 * x)) - std::f64::consts::LN_2;
    let exponent = tilt * observed - sizes.iter().map(|size| log_cosh(tilt * size)).sum::<f64>();
    let w = (2.0 * exponent).sqrt();
    let u = tilt * curvature.sqrt();
    // Chernoff's bound always holds.
    (normal.sf(w) + normal.pdf(w) * (1.0 / u - 1.0 / w)).min(libm::exp(-exponent))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_approximation_is_close_to_trying_every_sign() {
        for power in [0.5, 1.0, 2.0] {
            for negative in 1..6 {
                let signed = |index: i32| {
                    f64::from(index).powf(power)
                        * if index % 3 == 0 && index <= 3 * negative { -1.0 } else { 1.0 }
                };
                let differences: Vec<f64> = (1..=18).map(signed).collect();
                let sizes: Vec<f64> = differences.iter().map(|difference| difference.abs()).collect();
                let exact = 2.0 * exact_tail(&sizes, differences.iter().sum());
                let ratio = sign_flip_test(&differences) / exact;
                assert!((0.7..1.5).contains(&ratio), "{differences:?}: {ratio}");
            }
        }
        assert_eq!(sign_flip_test(&[1.0, 2.0, 0.0, 400.0]), 0.25);
        assert_eq!(sign_flip_test(&[1.0; 30]), 0.5f64.powi(29));
    }
}
