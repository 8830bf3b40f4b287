//! Allows for the tuner's luck. The runs of one tuning share their winner, so they are one unit.
//!
//! A few tunings may agree more closely than their runs allow. So what the runs alone say is never overruled: an
//! interval is only widened, and a p-value only raised.

use super::Sample;
use crate::stats::Estimate;

/// With fewer tunings than these there is no verdict, and an interval is rough.
pub const FEWEST_FOR_A_VERDICT: usize = 3;
pub const FEWEST_FOR_AN_INTERVAL: usize = 8;

/// Into how many groups the repetitions can be dealt, so that each tuning lies within one. That is the number of tunings,
/// if all the cells have the same. `None` if no cell has several.
pub fn count(samples: &[&Sample]) -> Option<usize> {
    // A file that is run once is one unit already. One that is run more often is a group, as a tuning is.
    let has_groups = |sample: &&&Sample| sample.entry.file.is_none() || sample.entry.repetitions > 1;
    let counts =
        samples.iter().filter(has_groups).map(|sample| sample.parts.len()).filter(|&count| count > 1);
    counts.reduce(greatest_common_divisor)
}

fn greatest_common_divisor(a: usize, b: usize) -> usize {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

/// Whether the figures of some of these settings rest on the luck of a single tuning.
pub fn any_is_tuned_once(samples: &[&Sample]) -> bool {
    samples.iter().any(|sample| sample.entry.tuning.is_some() && sample.parts.len() == 1)
}

/// `over_groups` is the same figure, with this many groups as its units.
pub fn widened(over_runs: Estimate, over_groups: Option<Estimate>, groups: usize) -> Estimate {
    let both = over_runs.interval.zip(over_groups.and_then(|found| found.interval));
    let interval =
        both.map(|((low, high), (other_low, other_high))| (low.min(other_low), high.max(other_high)));
    let is_rough = interval.is_some() && (over_runs.is_rough || groups < FEWEST_FOR_AN_INTERVAL);
    Estimate { value: over_runs.value, interval, is_rough }
}

/// The p-value of a sign test in which this many files all agree. No number of repetitions can show more.
pub fn p_when_all_agree(files: usize) -> f64 {
    libm::exp2(1.0 - files as f64).min(1.0)
}
