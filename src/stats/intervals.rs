//! Estimates with 95% intervals.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::{ALPHA, average};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub interval: Option<(f64, f64)>,
    /// Whether the data are too few for the interval to be trusted.
    pub is_rough: bool,
}

impl Estimate {
    pub fn exact(value: f64) -> Self {
        Self::new(value, None)
    }

    pub fn new(value: f64, interval: Option<(f64, f64)>) -> Self {
        Self { value, interval, is_rough: false }
    }

    /// The estimate of `f` of the same quantity. `f` must be monotonic.
    pub fn map(self, f: impl Fn(f64) -> f64) -> Self {
        let interval = self.interval.map(|(low, high)| (f(low).min(f(high)), f(low).max(f(high))));
        Self { value: f(self.value), interval, ..self }
    }
}

pub fn normal_quantile(share: f64) -> f64 {
    Normal::standard().inverse_cdf(share)
}

pub(super) fn t_quantile(freedom: f64) -> f64 {
    t_critical(ALPHA, freedom + 1.0)
}

/// The size that a t statistic from this many units must pass in a two-sided test at this level.
pub fn t_critical(level: f64, units: f64) -> f64 {
    let freedom = units - 1.0;
    if freedom < 1000.0 {
        return StudentsT::new(0.0, 1.0, freedom).expect("positive freedom").inverse_cdf(1.0 - level / 2.0);
    }
    // The Cornish-Fisher expansion is good to nine digits here, where the inverse beta function loses some.
    let z = normal_quantile(1.0 - level / 2.0);
    z + (z.powi(3) + z) / (4.0 * freedom)
        + (5.0 * z.powi(5) + 16.0 * z.powi(3) + 3.0 * z) / (96.0 * freedom * freedom)
}

/// A share, with Wilson's score interval.
pub fn wilson(hits: u64, trials: u64) -> Option<Estimate> {
    wilson_of(hits as f64, trials as f64)
}

/// The same for counts that need not be whole.
pub fn wilson_of(k: f64, n: f64) -> Option<Estimate> {
    let z = normal_quantile(1.0 - ALPHA / 2.0);
    let centre = (k + z * z / 2.0) / (n + z * z);
    let reach = z * (k * (n - k) / n + z * z / 4.0).sqrt() / (n + z * z);
    let low = if k <= 0.0 { 0.0 } else { centre - reach };
    let high = if k >= n { 1.0 } else { centre + reach };
    (n > 0.0).then_some(Estimate::new(k / n, Some((low, high))))
}

/// The sample standard deviation about `mean`.
pub(super) fn deviation(values: &[f64], mean: f64) -> Option<f64> {
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (values.len() > 1).then(|| (squares / (values.len() - 1) as f64).sqrt())
}

fn t_interval(centre: f64, deviation: f64, count: usize) -> (f64, f64) {
    let reach = t_quantile(count as f64 - 1.0) * deviation / (count as f64).sqrt();
    (centre - reach, centre + reach)
}

/// The mean, with Student's t interval.
pub fn mean(values: &[f64]) -> Option<Estimate> {
    let value = average(values);
    let interval = deviation(values, value).map(|deviation| t_interval(value, deviation, values.len()));
    (!values.is_empty()).then_some(Estimate::new(value, interval))
}

/// A mean of values that are not kept. Its t interval is lengthened on the side of their long tail.
#[derive(Clone, Copy, Default)]
pub struct Moments {
    count: usize,
    mean: f64,
    squares: f64,
    cubes: f64,
}

impl Moments {
    /// Welford's update.
    pub fn add(&mut self, value: f64) {
        self.count += 1;
        let surprise = value - self.mean;
        let count = self.count as f64;
        let step = surprise / count;
        let square = surprise * step * (count - 1.0);
        self.mean += step;
        self.cubes += square * step * (count - 2.0) - 3.0 * step * self.squares;
        self.squares += square;
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn mean(&self) -> Option<Estimate> {
        if self.count < 2 {
            return (self.count == 1).then_some(Estimate::exact(self.mean));
        }
        let count = self.count as f64;
        let error = (self.squares / (count - 1.0) / count).sqrt();
        let skew = if self.squares > 1e-20 { self.cubes / (self.squares * self.squares.sqrt()) } else { 0.0 };
        let (down, up) = reaches(count, skew);
        Some(Estimate::new(self.mean, Some((self.mean - down * error, self.mean + up * error))))
    }
}

/// How many standard errors an interval reaches down and up, for an estimate with this skewness. The side of the
/// long tail is lengthened by the first term of the Cornish-Fisher expansion, and the other is that of a t interval.
pub(super) fn reaches(units: f64, skew: f64) -> (f64, f64) {
    /// A sample shows less skew than its source has, so the correction for it is made this much larger.
    const SKEW_ALLOWANCE: f64 = 1.5;
    let t = t_quantile(units - 1.0);
    let shift = SKEW_ALLOWANCE * skew * (2.0 * t * t + 1.0) / 6.0;
    (t + (-shift).max(0.0), t + shift.max(0.0))
}

/// Σy / Σx over independent units `(y, x)`, with a t interval by the delta method.
pub fn ratio(units: &[(f64, f64)]) -> Option<Estimate> {
    let (y, x) = units.iter().fold((0.0, 0.0), |(y, x), unit| (y + unit.0, x + unit.1));
    if x == 0.0 {
        return None;
    }
    let (value, mean_x) = (y / x, x / units.len() as f64);
    let residuals: Vec<f64> = units.iter().map(|(y, x)| (y - value * x) / mean_x).collect();
    // One unit with a denominator fits the ratio exactly, and says nothing of its spread.
    if units.iter().filter(|unit| unit.1 > 0.0).count() < 2 {
        return Some(Estimate::exact(value));
    }
    let interval = deviation(&residuals, 0.0).map(|deviation| t_interval(value, deviation, units.len()));
    Some(Estimate::new(value, interval))
}
