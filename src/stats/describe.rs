//! The spread and the quartiles of a sample.

use super::intervals::deviation;

/// The mean alone. It is NaN if there are no values.
pub fn average(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

#[derive(Clone, Copy, Debug)]
pub struct Description {
    pub deviation: Option<f64>,
    pub min: f64,
    pub quartiles: [f64; 3],
    pub max: f64,
}

impl Description {
    /// Reorders `values`.
    pub fn of(values: &mut [f64]) -> Option<Self> {
        if values.is_empty() {
            return None;
        }
        let deviation = deviation(values, average(values));
        let min = values.iter().copied().fold(f64::INFINITY, f64::min);
        let max = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        Some(Self { deviation, min, max, quartiles: [0.25, 0.5, 0.75].map(|share| quantile(values, share)) })
    }
}

/// Interpolates between order statistics, as R and NumPy do by default. Reorders `values`, which
/// must not be empty.
pub fn quantile(values: &mut [f64], share: f64) -> f64 {
    let place = share * (values.len() - 1) as f64;
    let (_, &mut below, higher) = values.select_nth_unstable_by(place as usize, f64::total_cmp);
    let above = higher.iter().copied().reduce(f64::min).unwrap_or(below);
    below + (above - below) * place.fract()
}
