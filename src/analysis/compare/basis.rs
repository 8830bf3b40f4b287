//! What makes one setting better than another, and the one order that follows from it.

use std::cmp::Ordering;

use crate::analysis::{MOST_LEFT_OUT, Sample, share_without_value, without_baselines};
use crate::experiment::Entry;
use crate::experiment::metric::{Criterion, Metric};
use crate::search::{Better, Measure, Over, Unit};
use crate::support::order::Arrange;

/// A criterion with its unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Basis {
    /// The share of the runs that are solved.
    Solved,
    /// The expected cost of a solution, failures included.
    Cost(Measure),
    /// The share of the seeds on which a setting wins by the better value. If the measure is over solved
    /// runs, any of those beats a failed one.
    Wins(Measure),
    /// The mean of a measure that failed runs have too.
    Mean(Measure),
}

impl Basis {
    pub fn of(criterion: Criterion, samples: &[&Sample]) -> Self {
        match criterion {
            Criterion::Success => Self::Solved,
            Criterion::Ert => Self::Cost(cost_unit(samples)),
            Criterion::By(measure) if measure.over == Over::All => Self::Mean(measure),
            Criterion::By(measure) => Self::Wins(measure),
        }
    }

    /// The basis that ranks single runs in the same spirit.
    pub fn for_single_runs(self) -> Self {
        self.measure().map_or(self, Self::Wins)
    }

    pub fn criterion(self) -> Criterion {
        match self {
            Self::Solved => Criterion::Success,
            Self::Cost(_) => Criterion::Ert,
            Self::Wins(measure) | Self::Mean(measure) => Criterion::By(measure),
        }
    }

    pub fn measure(self) -> Option<Measure> {
        match self {
            Self::Solved => None,
            Self::Cost(measure) | Self::Wins(measure) | Self::Mean(measure) => Some(measure),
        }
    }

    /// The metric that shows a setting's own figure. A share of wins is none, so the mean stands for it.
    pub fn metric(self) -> Metric {
        match self {
            Self::Solved => Metric::SuccessRate,
            Self::Cost(unit) => Metric::Ert(unit),
            Self::Wins(measure) | Self::Mean(measure) => Metric::mean(measure),
        }
    }

    pub fn is_by_wins(self) -> bool {
        matches!(self, Self::Wins(_))
    }

    pub fn is_by_cost(self) -> bool {
        matches!(self, Self::Cost(_))
    }

    pub fn uses_time(self) -> bool {
        self.measure().is_some_and(|measure| measure.unit == Unit::Microseconds)
    }

    pub fn is_repeatable(self) -> bool {
        self.measure().is_none_or(|measure| measure.is_repeatable)
    }

    /// Whether only a solved run can put a setting ahead.
    pub fn needs_a_solution(self) -> bool {
        self.measure().is_none_or(|measure| measure.over == Over::Solved)
    }

    /// Whether the setting has anything to be ahead with.
    pub fn can_lead(self, sample: &Sample) -> bool {
        !self.needs_a_solution() || sample.summary.successes() > 0
    }

    /// Whether the setting's runs have the numbers that this basis needs.
    pub fn can_measure(self, sample: &Sample) -> bool {
        match self {
            Self::Solved => true,
            Self::Cost(measure) => sample.get(Metric::Ert(measure)).is_some(),
            Self::Wins(measure) | Self::Mean(measure) => {
                // A crash leaves no value, and a few of them need not cost a setting its place.
                let tolerated = if measure.over == Over::All { MOST_LEFT_OUT } else { 0.0 };
                share_without_value(sample, measure, measure.over) <= tolerated
            }
        }
    }

    /// `Less` if the first value is the better one.
    pub fn better_first(self, a: f64, b: f64) -> Ordering {
        match self {
            Self::Cost(_) | Self::Mean(Measure { better: Better::Lower, .. }) => a.total_cmp(&b),
            _ => b.total_cmp(&a),
        }
    }
}

/// Each external program is an algorithm of its own.
pub fn share_an_algorithm(samples: &[&Sample]) -> bool {
    let share_a_name =
        samples.windows(2).all(|two| two[0].entry.setting.algorithm == two[1].entry.setting.algorithm);
    share_a_name && samples.windows(2).all(|two| two[0].entry.program() == two[1].entry.program())
}

/// The built-in searches and the plug-ins in Rust are one program, and Python is another.
pub fn share_a_program(samples: &[&Sample]) -> bool {
    let are_alike = |a: &Entry, b: &Entry| {
        a.program() == b.program() && a.setting.uses_python() == b.setting.uses_python()
    };
    samples.windows(2).all(|two| are_alike(two[0].entry, two[1].entry))
}

/// Whether one of this measure is the same work in all these settings.
pub fn count_alike(samples: &[&Sample], measure: Measure) -> bool {
    let is_declared =
        measure.source == Measure::NODES.source && samples.iter().all(|sample| sample.has_common_node);
    !measure.is_own_work || is_declared || share_an_algorithm(samples)
}

/// Nodes where they are the same work, and otherwise time.
pub fn cost_unit(samples: &[&Sample]) -> Measure {
    let have_nodes = samples.iter().all(|sample| Basis::Cost(Measure::NODES).can_measure(sample));
    if have_nodes && count_alike(samples, Measure::NODES) { Measure::NODES } else { Measure::DURATION }
}

/// The settings of one problem whose costs are ranked. A baseline of another algorithm stays out if it
/// alone would force several others to be compared by time, which is far less exact than nodes.
pub fn ranked_by_cost<'s, 'a>(samples: &[&'s Sample<'a>]) -> Vec<&'s Sample<'a>> {
    let others = without_baselines(samples);
    if others.len() > 1 && cost_unit(&others) != cost_unit(samples) { others } else { samples.to_vec() }
}

fn cost(sample: &Sample, unit: Measure) -> f64 {
    sample.value(Metric::Ert(unit)).unwrap_or(f64::INFINITY)
}

/// Sorts the settings of one problem by how often they solve, and those that solve equally often by cost.
pub fn sort_by_success(samples: &mut [&Sample]) {
    let usual_unit = cost_unit(&ranked_by_cost(samples));
    samples.arrange_by(|a, b| b.summary.success_rate().total_cmp(&a.summary.success_rate()));
    for equals in samples.chunk_by_mut(|a, b| a.summary.success_rate() == b.summary.success_rate()) {
        let unit = if usual_unit == Measure::NODES { cost_unit(equals) } else { usual_unit };
        equals.arrange_by(|a, b| cost(a, unit).total_cmp(&cost(b, unit)));
    }
}

/// Sorts settings by the cost of a solution, and those that cost the same by how often they solve.
pub fn sort_by_cost(samples: &mut [&Sample], unit: Measure) {
    sort_by_success(samples);
    samples.arrange_by(|a, b| cost(a, unit).total_cmp(&cost(b, unit)));
}
