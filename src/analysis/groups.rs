//! The runs of one tuning share their winner, and those of one file their instance. So such a group is one unit.
//!
//! A few groups may agree more closely than their runs allow. So what the runs alone say is never overruled: an
//! interval is only widened, and a p-value only raised.

use super::Sample;
use crate::stats::Estimate;

/// With fewer seeds than this, even complete agreement happens by chance over 5% of the time.
pub const FEWEST_SEEDS: usize = 6;
pub const FEWEST_TUNINGS: usize = 3;
/// An interval from fewer groups than these is rough.
pub const FEWEST_FOR_AN_INTERVAL: usize = 8;

/// What a test counts as independent. Where settings differ in it, the later one holds for all.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum SamplingUnit {
    #[default]
    Seed,
    Tuning,
    File,
}

impl SamplingUnit {
    pub fn of(samples: &[&Sample]) -> Self {
        let of_sample = |sample: &&Sample| match sample.parts {
            [_] => Self::Seed,
            _ if sample.entry.file.is_some() => Self::File,
            _ => Self::Tuning,
        };
        samples.iter().map(of_sample).max().unwrap_or_default()
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Seed => "seed",
            Self::Tuning => "tuning",
            Self::File => "file",
        }
    }

    pub fn test_name(self) -> &'static str {
        if self == Self::File { "t over files" } else { "t over tunings" }
    }

    pub fn fewest_for_a_verdict(self) -> usize {
        if self == Self::Tuning { FEWEST_TUNINGS } else { FEWEST_SEEDS }
    }

    /// The least p-value that this many groups can give, however often they are run. A file may decide the outcome of
    /// all its runs, so files can show no more than a sign test in which they all agree.
    pub fn least_p(self, groups: usize) -> f64 {
        if self == Self::File { libm::exp2(1.0 - groups as f64).min(1.0) } else { 0.0 }
    }
}

/// Into how many groups the repetitions can be dealt, so that each tuning or file lies within one. That is their
/// number, if all the settings have the same. `None` if no setting has several.
pub fn count(samples: &[&Sample]) -> Option<usize> {
    // A file that is run once is one unit already.
    let has_groups = |sample: &&&Sample| sample.entry.file.is_none() || sample.entry.repetitions > 1;
    let counts = samples.iter().filter(has_groups).map(|sample| sample.parts.len());
    counts.filter(|&count| count > 1).reduce(greatest_common_divisor)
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
