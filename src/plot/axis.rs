//! Axes with round ticks. Zero on a logarithmic axis, and infinity on any, get a labelled place.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged};

use crate::experiment::metric::Unit;
use crate::support::names::one_line;
use crate::support::numbers::{grouped, rounded};

/// Stand for the two ends of any axis, as for a line across a whole panel.
pub const START: f64 = f64::MIN;
pub const END: f64 = f64::MAX;

#[derive(Clone)]
pub struct Axis {
    pub title: String,
    pub ticks: Vec<(f64, String)>,
    pub is_categorical: bool,
    is_log: bool,
    /// The ends, and the places of zero and of infinity, all after taking any logarithm.
    span: Range<f64>,
    floor: f64,
    ceiling: f64,
}

/// What an axis must hold.
#[derive(Clone, Copy, PartialEq)]
pub struct Extent {
    pub low: f64,
    pub high: f64,
    pub lowest_positive: f64,
    pub has_zero: bool,
    pub has_infinity: bool,
    pub is_whole: bool,
}

impl Extent {
    /// Each number comes with whether it is a measured value.
    pub fn of(numbers: impl IntoIterator<Item = (f64, bool)>) -> Self {
        let mut extent = Self {
            low: f64::INFINITY,
            high: f64::NEG_INFINITY,
            lowest_positive: f64::INFINITY,
            has_zero: false,
            has_infinity: false,
            is_whole: true,
        };
        for (number, is_value) in numbers.into_iter().filter(|(number, _)| ![START, END].contains(number)) {
            extent.has_zero |= is_value && number <= 0.0;
            extent.has_infinity |= number.is_infinite();
            if number.is_finite() {
                (extent.low, extent.high) = (extent.low.min(number), extent.high.max(number));
                extent.is_whole &= number.fract() == 0.0;
                extent.lowest_positive =
                    if number > 0.0 { extent.lowest_positive.min(number) } else { extent.lowest_positive };
            }
        }
        extent
    }

    /// How many times the highest is the lowest above zero.
    pub fn spread(&self) -> f64 {
        if self.lowest_positive.is_finite() { self.high / self.lowest_positive } else { 1.0 }
    }
}

impl Axis {
    /// Category `i` lies at `i`.
    pub fn categories(title: &str, names: impl IntoIterator<Item = String>) -> Self {
        let ticks: Vec<(f64, String)> =
            names.into_iter().enumerate().map(|(index, name)| (index as f64, one_line(&name))).collect();
        let span = -0.5..ticks.len().max(1) as f64 - 0.5;
        Self {
            title: title.to_owned(),
            is_categorical: true,
            is_log: false,
            floor: span.start,
            ceiling: span.end,
            span,
            ticks,
        }
    }

    /// An axis for a metric. A linear one starts at zero. The figure's `highest` value picks the unit of time.
    pub fn measured(title: &str, unit: Unit, extent: Extent, highest: f64, is_log: bool) -> Self {
        let (scale, suffix) = match unit {
            Unit::Share => (100.0, " (%)"),
            Unit::Count => (1.0, ""),
            Unit::Microseconds if highest < 2e3 => (1.0, " (µs)"),
            Unit::Microseconds if highest < 2e6 => (1e-3, " (ms)"),
            Unit::Microseconds => (1e-6, " (s)"),
        };
        let mut axis = if is_log {
            Self::logarithmic(extent, scale)
        } else {
            let high = if extent.high > 0.0 { extent.high } else { 1.0 };
            Self::linear(extent.low.min(0.0), high, scale, extent.is_whole && unit == Unit::Count)
        };
        axis.title = format!("{title}{suffix}{}", if is_log { ", log scale" } else { "" });
        axis.ceiling = axis.span.end;
        if extent.has_infinity {
            axis.span.end += (axis.span.end - axis.span.start) / 7.0;
            axis.ceiling = axis.span.end;
            axis.ticks.push((f64::INFINITY, "∞".to_owned()));
        }
        axis
    }

    /// An axis for a numeric parameter, with ticks at its own values if they are few.
    pub fn parameter(title: &str, values: &[f64], is_log: bool) -> Self {
        let extent = Extent::of(values.iter().map(|&value| (value, true)));
        let mut axis = if is_log {
            Self::logarithmic(extent, 1.0)
        } else {
            Self::linear(extent.low.min(extent.high - 1e-9), extent.high, 1.0, extent.is_whole)
        };
        let (low, high) = (axis.place(extent.low), axis.place(extent.high));
        let margin = if high > low { (high - low) / 25.0 } else { 1.0 };
        (axis.title, axis.span) = (title.to_owned(), low - margin..high + margin);
        (axis.floor, axis.ceiling) =
            (if is_log && extent.has_zero { axis.floor } else { axis.span.start }, axis.span.end);
        if values.len() <= 16 && (!is_log || extent.spread() < 5000.0) {
            axis.ticks = values.iter().map(|&value| (value, exact(value))).collect();
        }
        axis.ticks.retain(|&(value, _)| (extent.low..=extent.high).contains(&value));
        axis
    }

    fn linear(low: f64, high: f64, scale: f64, is_whole: bool) -> Self {
        let rough = ((high - low) * scale / 6.0).max(1e-12);
        let power = libm::exp10(libm::log10(rough).floor());
        let step = [1.0, 2.0, 5.0, 10.0]
            .into_iter()
            .map(|digit| digit * power)
            .find(|&step| step >= rough)
            .unwrap_or(rough);
        let step = if is_whole { step.max(1.0) } else { step };
        let (first, last) = ((low * scale / step + 1e-9).floor(), (high * scale / step - 1e-9).ceil());
        let ticks = (0..=((last - first) as usize).min(12))
            .map(|index| (first + index as f64) * step)
            .map(|shown| (shown / scale, exact(shown)))
            .collect();
        let span = first * step / scale..last.max(first + 1.0) * step / scale;
        Self {
            title: String::new(),
            ticks,
            is_categorical: false,
            is_log: false,
            floor: span.start,
            ceiling: span.end,
            span,
        }
    }

    fn logarithmic(extent: Extent, scale: f64) -> Self {
        let (low, high) = if extent.lowest_positive.is_finite() {
            (extent.lowest_positive * scale, extent.high * scale)
        } else {
            (1.0, 10.0)
        };
        let (first, last) =
            ((libm::log10(low) + 1e-9).floor() as i32, (libm::log10(high) - 1e-9).ceil() as i32);
        let last = last.max(first + 1);
        let digits: &[f64] = if last - first <= 2 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let stride = (last - first + 9) / 10;
        let exponents = (first / stride * stride - stride..last + stride).step_by(stride as usize);
        let candidates: Vec<(f64, i32)> = exponents
            .flat_map(|exponent| {
                digits.iter().map(move |digit| (digit * libm::exp10(exponent.into()), exponent))
            })
            .collect();
        let start = candidates.iter().rposition(|&(shown, _)| shown <= low * (1.0 + 1e-9)).unwrap_or(0);
        let end = candidates
            .iter()
            .position(|&(shown, _)| shown >= high * (1.0 - 1e-9))
            .unwrap_or(candidates.len() - 1)
            .max(start + 1);
        let as_powers = digits.len() == 1 && (last > 5 || first < -4);
        let shown = &candidates[start.min(candidates.len() - 2)..=end.min(candidates.len() - 1)];
        let mut ticks: Vec<(f64, String)> = shown
            .iter()
            .map(|&(value, exponent)| {
                (value / scale, if as_powers { power_of_ten(exponent) } else { exact(value) })
            })
            .collect();
        let mut span = libm::log10(ticks[0].0)..libm::log10(ticks[ticks.len() - 1].0);
        // Data that only just pass a power of ten do not need the whole next decade.
        if ticks.len() > 3 && ticks[ticks.len() - 1].0 > 3.0 * high / scale {
            ticks.pop();
            span.end = libm::log10(1.2 * high / scale);
        }
        if extent.has_zero {
            span.start -= (span.end - span.start) / 7.0;
            ticks.insert(0, (0.0, "0".to_owned()));
        }
        Self {
            title: String::new(),
            ticks,
            is_categorical: false,
            is_log: true,
            floor: span.start,
            ceiling: span.end,
            span,
        }
    }

    /// Leaves room past the last tick, for labels above bars.
    pub fn with_headroom(mut self, highest: f64) -> Self {
        self.span.end = self.span.end.max(self.place(highest) + (self.span.end - self.span.start) / 13.0);
        self
    }

    fn place(&self, value: f64) -> f64 {
        match value {
            START => self.span.start,
            END => self.span.end,
            f64::INFINITY => self.ceiling,
            ..=0.0 if self.is_log => self.floor,
            _ if self.is_log => libm::log10(value),
            _ => value,
        }
    }

    /// How far along the axis a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        ((self.place(value) - self.span.start) / (self.span.end - self.span.start)).clamp(0.0, 1.0)
    }
}

/// A tick's number with the digits that it has, and no floating-point dust.
fn exact(value: f64) -> String {
    let value: f64 = format!("{value:.11e}").parse().unwrap_or(value);
    match value.abs() {
        0.0 => "0".to_owned(),
        ..1e-5 | 1e13.. => format!("{value:e}"),
        _ if value.fract() == 0.0 => grouped(value as i64),
        1000.0.. => rounded(value),
        _ => value.to_string(),
    }
}

fn power_of_ten(exponent: i32) -> String {
    let raised =
        |c: char| c.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize)).unwrap_or('⁻');
    format!("10{}", exponent.to_string().chars().map(raised).collect::<String>())
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        from + (self.share(*value) * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.ticks.iter().map(|(value, _)| *value).collect()
    }

    fn range(&self) -> Range<f64> {
        START..END
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn labels(values: &[f64], unit: Unit, is_log: bool) -> Vec<String> {
        let axis =
            Axis::measured("", unit, Extent::of(values.iter().map(|&value| (value, true))), 0.0, is_log);
        axis.ticks.into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn ticks_are_round() {
        assert_eq!(labels(&[0.356], Unit::Share, false), ["0", "10", "20", "30", "40"]);
        assert_eq!(labels(&[0.0, 30.0, 2e4], Unit::Count, true), ["0", "10", "100", "1,000", "10,000"]);
        assert_eq!(labels(&[2.0, f64::INFINITY], Unit::Count, false), ["0", "1", "2", "∞"]);
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn an_axis_keeps_any_values_in_order(exponents in prop::collection::vec(prop::option::of(-9.0..18.0f64), 0..5), is_log: bool) {
            let mut values: Vec<f64> = exponents.iter().map(|exponent| exponent.map_or(0.0, libm::exp10)).collect();
            values.sort_by(f64::total_cmp);
            values.dedup();
            let measured = Axis::measured("", Unit::Count, Extent::of(values.iter().map(|&value| (value, true))), 0.0, is_log);
            prop_assert!((2..=14).contains(&measured.ticks.len()));
            for axis in [measured, Axis::parameter("", &values, is_log)] {
                prop_assert!(values.iter().all(|&value| (0.0..=1.0).contains(&axis.share(value))));
                prop_assert!(values.windows(2).all(|pair| axis.share(pair[0]) <= axis.share(pair[1])));
                prop_assert!(!is_log || values.windows(2).all(|pair| axis.share(pair[0]) < axis.share(pair[1])));
            }
        }
    }
}
