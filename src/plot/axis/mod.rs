//! Axes with round ticks. Zero on a logarithmic axis, and infinity on any, get a labelled place.

mod extent;
mod ticks;

use std::ops::Range;

pub use extent::{END, Extent, START};
use ticks::Ticks;

use crate::search::Unit;
use crate::support::names::one_line;

// Each of these gaps is the length of the axis divided by the constant.
/// The gap that sets zero or infinity apart from the other ticks.
const BREAK_DIVISOR: f64 = 7.0;
/// The gap before a parameter's lowest value, and after its highest.
const MARGIN_DIVISOR: f64 = 25.0;
/// The gap above the highest bar, for its label.
const HEADROOM_DIVISOR: f64 = 8.0;

#[derive(Clone)]
pub struct Axis {
    pub title: String,
    pub ticks: Vec<(f64, String)>,
    pub is_categorical: bool,
    pub holds_times: bool,
    is_log: bool,
    /// A value times this is the number that is shown for it.
    scale: f64,
    /// The places of the two ends. A value's place is its logarithm on a logarithmic axis, and else itself.
    span: Range<f64>,
    /// Only a logarithmic axis needs a special place for zero.
    zero_place: f64,
    infinity_place: f64,
}

impl Axis {
    /// Category `i` lies at `i`, in the middle of a slot of width 1.
    pub fn categories(title: &str, names: impl IntoIterator<Item = String>) -> Self {
        let labelled: Vec<(f64, String)> =
            names.into_iter().enumerate().map(|(index, name)| (index as f64, one_line(&name))).collect();
        let slots = labelled.len().max(1) as f64;
        let ticks = Ticks { labelled, span: -0.5..slots - 0.5 };
        Self { is_categorical: true, ..Self::linear(title, ticks) }
    }

    /// An axis for a metric. A linear one starts at zero. The figure's `highest` value picks the unit of time.
    pub fn measured(title: &str, unit: Unit, extent: Extent, highest: f64, is_log: bool) -> Self {
        let (scale, suffix) = shown_unit(unit, highest);
        // A logarithmic axis spans a power of ten at least, which must not take a share past 100%.
        let is_all = unit == Unit::Share && extent.lowest_positive >= 1.0;
        let extent = if is_all { Extent { lowest_positive: 0.1, high: 1.0, ..extent } } else { extent };
        let mut axis = if is_log {
            Self::logarithmic(&format!("{title}{suffix}, log scale"), extent, scale)
        } else {
            let low = extent.low.min(0.0);
            let high = if extent.high > 0.0 || low < 0.0 { extent.high.max(0.0) } else { 1.0 };
            let is_whole = extent.is_whole && unit == Unit::Plain;
            Self::linear(&format!("{title}{suffix}"), ticks::linear(low, high, scale, is_whole))
        };
        axis.scale = scale;
        axis.holds_times = unit == Unit::Microseconds;
        if extent.has_infinity {
            axis.add_infinity();
        }
        axis
    }

    /// An axis for a numeric parameter, with ticks at its own values if they are few.
    pub fn parameter(title: &str, values: &[f64], is_log: bool) -> Self {
        const MOST_OWN_TICKS: usize = 16;
        /// A logarithmic axis with a wider spread than this is easier to read in powers of ten.
        const WIDEST_OWN_SPREAD: f64 = 5000.0;
        /// Ticks need a range to divide, even if there is only one value.
        const NARROWEST_RANGE: f64 = 1e-9;

        let extent = Extent::of(values);
        let mut axis = if is_log {
            Self::logarithmic(title, extent, 1.0)
        } else {
            let low = extent.low.min(extent.high - NARROWEST_RANGE);
            Self::linear(title, ticks::linear(low, extent.high, 1.0, extent.is_whole))
        };
        axis.fit_to(extent);
        let is_too_wide = is_log && extent.spread() >= WIDEST_OWN_SPREAD;
        if values.len() <= MOST_OWN_TICKS && !is_too_wide {
            axis.ticks = values.iter().map(|&value| (value, ticks::label(value))).collect();
        }
        axis.ticks.retain(|(value, _)| (extent.low..=extent.high).contains(value));
        axis
    }

    /// A linear axis that only encloses the values, for a measure whose zero means nothing.
    pub fn spanning(title: &str, values: &[f64]) -> Self {
        let extent = Extent::of(values);
        let margin = (extent.high - extent.low).max(0.1) / MARGIN_DIVISOR;
        let mut axis =
            Self::linear(title, ticks::linear(extent.low - margin, extent.high + margin, 1.0, false));
        axis.span = extent.low - margin..extent.high + margin;
        axis.ticks.retain(|(value, _)| axis.span.contains(value));
        axis
    }

    fn linear(title: &str, ticks: Ticks) -> Self {
        Self {
            title: title.to_owned(),
            ticks: ticks.labelled,
            is_categorical: false,
            holds_times: false,
            is_log: false,
            scale: 1.0,
            zero_place: ticks.span.start,
            infinity_place: ticks.span.end,
            span: ticks.span,
        }
    }

    fn logarithmic(title: &str, extent: Extent, scale: f64) -> Self {
        let ticks = ticks::logarithmic(extent, scale);
        let mut axis = Self { is_log: true, ..Self::linear(title, ticks) };
        if extent.has_zero {
            axis.add_zero();
        }
        axis
    }

    fn add_zero(&mut self) {
        self.span.start -= self.length() / BREAK_DIVISOR;
        self.zero_place = self.span.start;
        self.ticks.insert(0, (0.0, "0".to_owned()));
    }

    fn add_infinity(&mut self) {
        self.span.end += self.length() / BREAK_DIVISOR;
        self.infinity_place = self.span.end;
        self.ticks.push((f64::INFINITY, "∞".to_owned()));
    }

    /// Moves the ends from round numbers to just outside the extent.
    fn fit_to(&mut self, extent: Extent) {
        let low = self.place(extent.low);
        let high = self.place(extent.high);
        let margin = if high > low { (high - low) / MARGIN_DIVISOR } else { 1.0 };
        self.span = low - margin..high + margin;
        self.infinity_place = self.span.end;
        // A zero among the values keeps its place, so that it too has a margin.
        if !extent.has_zero {
            self.zero_place = self.span.start;
        }
    }

    /// Leaves room past the last tick, for labels above bars.
    pub fn with_headroom(mut self, highest: f64) -> Self {
        let headroom = self.length() / HEADROOM_DIVISOR;
        self.span.end = self.span.end.max(self.place(highest) + headroom);
        self
    }

    fn length(&self) -> f64 {
        self.span.end - self.span.start
    }

    fn place(&self, value: f64) -> f64 {
        match value {
            START => self.span.start,
            END => self.span.end,
            f64::INFINITY => self.infinity_place,
            ..=0.0 if self.is_log => self.zero_place,
            _ if self.is_log => libm::log10(value),
            _ => value,
        }
    }

    /// How far along the axis a value lies. It is from 0 to 1, unless the value is beyond the user's limits.
    pub fn share(&self, value: f64) -> f64 {
        let from_start = self.place(value) - self.span.start;
        from_start / self.length()
    }

    /// The value that lies this share of the axis's length further along.
    pub fn moved(&self, value: f64, share: f64) -> f64 {
        let place = self.place(value) + share * self.length();
        if self.is_log { libm::exp10(place) } else { place }
    }

    /// Makes the axis run from one limit exactly to the other.
    pub fn limit(&mut self, [low, high]: [f64; 2]) {
        let extent = Extent::of(&[low, high]);
        let mut ticks = if self.is_log {
            ticks::logarithmic(extent, self.scale)
        } else {
            ticks::linear(low, high, self.scale, false)
        };
        self.span = self.place(low)..self.place(high);
        self.zero_place = self.span.start - self.length();
        self.infinity_place = self.span.end + self.length();
        ticks.labelled.retain(|(value, _)| self.shows(*value));
        self.ticks = ticks.labelled;
        if self.ticks.len() < 2 {
            self.ticks = [low, high].map(|end| (end, ticks::label(end * self.scale))).to_vec();
        }
    }

    pub fn shows(&self, value: f64) -> bool {
        const TOLERANCE: f64 = 1e-9;
        (-TOLERANCE..=1.0 + TOLERANCE).contains(&self.share(value))
    }
}

/// The user's title for an axis of times, and a highest value that picks its unit. If the title names a
/// unit, the numbers follow it. Otherwise the title gets the unit that the numbers have.
pub fn titled_time(title: &str, highest: f64) -> (String, f64) {
    let words: Vec<&str> = title.split(|c: char| !c.is_alphanumeric() && c != '\'').collect();
    let units = [
        (["µs", "us", "microseconds"], 1.0),
        (["ms", "msec", "milliseconds"], 1e4),
        (["s", "sec", "seconds"], 1e7),
    ];
    match units.iter().find(|(names, _)| names.iter().any(|name| words.contains(name))) {
        Some((_, in_that_unit)) => (title.to_owned(), *in_that_unit),
        None => (format!("{title}{}", shown_unit(Unit::Microseconds, highest).1), highest),
    }
}

/// The factor that turns a value into the number shown for it, and the title's suffix that names the unit.
fn shown_unit(unit: Unit, highest: f64) -> (f64, String) {
    // These are in microseconds. A larger unit takes over once the highest value is two of it.
    const MILLISECONDS_FROM: f64 = 2e3;
    const SECONDS_FROM: f64 = 2e6;

    let (scale, sign) = match unit {
        Unit::Share => (100.0, unit.sign()),
        Unit::Microseconds if highest < MILLISECONDS_FROM => (1.0, Some("µs")),
        Unit::Microseconds if highest < SECONDS_FROM => (1e-3, Some("ms")),
        Unit::Microseconds => (1e-6, Some("s")),
        _ => (1.0, unit.sign()),
    };
    (scale, sign.map(|sign| format!(" ({sign})")).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn labels(values: &[f64], unit: Unit, is_log: bool) -> Vec<String> {
        let axis = Axis::measured("", unit, Extent::of(values), 0.0, is_log);
        axis.ticks.into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn ticks_are_round() {
        assert_eq!(labels(&[0.356], Unit::Share, false), ["0", "10", "20", "30", "40"]);
        assert_eq!(labels(&[0.0, 30.0, 2e4], Unit::Plain, true), ["0", "10", "100", "1,000", "10,000"]);
        assert_eq!(labels(&[2.0, f64::INFINITY], Unit::Plain, false), ["0", "1", "2", "∞"]);
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn an_axis_keeps_any_values_in_order(exponents in prop::collection::vec(prop::option::of(-9.0..18.0f64), 0..5), is_log: bool) {
            let mut values: Vec<f64> = exponents.iter().map(|exponent| exponent.map_or(0.0, libm::exp10)).collect();
            values.sort_unstable_by(f64::total_cmp);
            values.dedup();
            let measured = Axis::measured("", Unit::Plain, Extent::of(&values), 0.0, is_log);
            prop_assert!((2..=14).contains(&measured.ticks.len()));
            for axis in [measured, Axis::parameter("", &values, is_log)] {
                prop_assert!(values.iter().all(|&value| axis.shows(value)));
                prop_assert!(values.windows(2).all(|pair| axis.share(pair[0]) <= axis.share(pair[1])));
                prop_assert!(!is_log || values.windows(2).all(|pair| axis.share(pair[0]) < axis.share(pair[1])));
            }
        }
    }
}
