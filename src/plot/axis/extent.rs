//! The range of the numbers that an axis has to show.

/// These stand for the two ends of any axis, as for a line across a whole panel.
pub const START: f64 = f64::MIN;
pub const END: f64 = f64::MAX;

/// What an axis must hold.
#[derive(Clone, Copy, PartialEq)]
pub struct Extent {
    pub low: f64,
    pub high: f64,
    pub lowest_positive: f64,
    /// Whether a measured value is zero or less, which a logarithmic axis must make a place for.
    pub has_zero: bool,
    pub has_infinity: bool,
    pub is_whole: bool,
}

impl Extent {
    pub const EMPTY: Self = Self {
        low: f64::INFINITY,
        high: f64::NEG_INFINITY,
        lowest_positive: f64::INFINITY,
        has_zero: false,
        has_infinity: false,
        is_whole: true,
    };

    pub fn of(values: &[f64]) -> Self {
        let mut extent = Self::EMPTY;
        values.iter().for_each(|&value| extent.include(value, true));
        extent
    }

    /// `is_value` tells a measured value from the reach of an interval or the foot of a bar.
    pub fn include(&mut self, number: f64, is_value: bool) {
        if number == START || number == END {
            return;
        }
        self.has_zero |= is_value && number <= 0.0;
        self.has_infinity |= number.is_infinite();
        if !number.is_finite() {
            return;
        }
        self.low = self.low.min(number);
        self.high = self.high.max(number);
        self.is_whole &= number.fract() == 0.0;
        if number > 0.0 {
            self.lowest_positive = self.lowest_positive.min(number);
        }
    }

    /// The ratio of the highest number to the lowest one above zero.
    pub fn spread(&self) -> f64 {
        if self.lowest_positive.is_finite() { self.high / self.lowest_positive } else { 1.0 }
    }
}
