//! A metric is a figure of a setting's runs. Most are a statistic of a measure.

use crate::search::{Better, Choice, Counter, Measure, Over, Unit, choices};
use crate::stats::Estimate;
use crate::support::names;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Metric {
    Count(Counted),
    FailureRate,
    SuccessRate,
    /// The share of the decided instances that have a solution.
    SolvableRate,
    /// The expected running time: the nodes or the duration of all runs, divided by the successes.
    Ert(Measure),
    Of(Statistic, Measure, Over),
}

choices! {
    /// A kind of run, or the instances that no run has decided.
    pub enum Counted { Runs = "runs", Failures = "failures", Timeouts = "timeouts", Errors = "errors", Undecided = "undecided" }
}

choices! {
    pub enum Statistic {
        Mean = "mean",
        Median = "median",
        Deviation = "sd",
        Min = "min",
        Max = "max",
        FirstQuartile = "q1",
        ThirdQuartile = "q3",
    }
}

/// A metric's value, or one end of its interval. Each column of `summary.csv` holds one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    pub metric: Metric,
    pub end: Option<End>,
}

choices! {
    pub enum End { Low = "low", High = "high" }
}

impl Metric {
    pub const MEAN_NODES: Self = Self::mean(Measure::NODES);
    pub const MEDIAN_NODES: Self = Self::of(Statistic::Median, Measure::NODES);
    pub const MEAN_DURATION: Self = Self::mean(Measure::DURATION);
    pub const MEDIAN_DURATION: Self = Self::of(Statistic::Median, Measure::DURATION);
    pub const MEAN_CONFLICTS: Self = Self::mean(Measure::CONFLICTS);
    pub const MEAN_STEPS: Self = Self::mean(Counter::STEPS.measure());
    pub const MEAN_BACKTRACKS: Self = Self::mean(Counter::BACKTRACKS.measure());
    pub const SOLUTIONS: Self = Self::mean(Counter::SOLUTIONS.measure());
    pub const ERT: Self = Self::Ert(Measure::NODES);
    pub const ERT_TIME: Self = Self::Ert(Measure::DURATION);

    pub const fn of(statistic: Statistic, measure: Measure) -> Self {
        Self::Of(statistic, measure, measure.over)
    }

    pub const fn mean(measure: Measure) -> Self {
        Self::of(Statistic::Mean, measure)
    }

    /// The metrics that a published table may give.
    pub fn publishable() -> impl Iterator<Item = Self> {
        let of_every_run = [
            Self::FailureRate,
            Self::SuccessRate,
            Self::MEAN_NODES,
            Self::MEDIAN_NODES,
            Self::MEAN_DURATION,
            Self::MEDIAN_DURATION,
            Self::MEAN_CONFLICTS,
            Self::MEAN_STEPS,
            Self::MEAN_BACKTRACKS,
            Self::SOLUTIONS,
            Self::ERT,
            Self::ERT_TIME,
            Self::SolvableRate,
        ];
        of_every_run.into_iter().chain(Counter::optional().map(|counter| Self::mean(counter.measure())))
    }

    pub fn name(self) -> String {
        match self {
            Self::Count(counted) => counted.name().to_owned(),
            Self::FailureRate => "failure_rate".to_owned(),
            Self::SuccessRate => "success_rate".to_owned(),
            Self::SolvableRate => "solvable_rate".to_owned(),
            Self::ERT_TIME => "ert_us".to_owned(),
            Self::Ert(_) => "ert".to_owned(),
            Self::SOLUTIONS => Counter::SOLUTIONS.name().to_owned(),
            Self::Of(statistic, measure, _) => format!("{}_{}", statistic.name(), measure.name),
        }
    }

    /// What a sentence calls it.
    pub fn words(self) -> String {
        match self {
            Self::Count(counted) => counted.name().to_owned(),
            Self::FailureRate => "failure rate".to_owned(),
            Self::SuccessRate => "success rate".to_owned(),
            Self::SolvableRate => "share of solvable instances".to_owned(),
            Self::ERT_TIME => "expected time to a solution".to_owned(),
            Self::Ert(_) => "expected nodes to a solution (ERT)".to_owned(),
            Self::SOLUTIONS => "solutions".to_owned(),
            Self::Of(statistic, measure, _) => format!("{} {}", statistic.words(), measure.words),
        }
    }

    pub fn title(self) -> String {
        names::capitalised(&self.words())
    }

    /// Its words with its unit, for a heading above values that lack it.
    pub fn words_with_unit(self) -> String {
        self.words() + &self.unit().sign().map(|sign| format!(" ({sign})")).unwrap_or_default()
    }

    /// The measure that it is a statistic of.
    pub fn measure(self) -> Option<Measure> {
        if let Self::Of(_, measure, _) = self { Some(measure) } else { None }
    }

    pub fn unit(self) -> Unit {
        match self {
            Self::Count(_) => Unit::Plain,
            Self::FailureRate | Self::SuccessRate | Self::SolvableRate => Unit::Share,
            Self::Ert(measure) | Self::Of(_, measure, _) => measure.unit,
        }
    }

    pub fn higher_is_better(self) -> bool {
        match self {
            Self::SuccessRate | Self::SolvableRate | Self::Count(Counted::Runs) => true,
            Self::Of(statistic, measure, _) => {
                measure.better == Better::Higher && statistic != Statistic::Deviation
            }
            Self::Count(_) | Self::FailureRate | Self::Ert(_) => false,
        }
    }

    /// Whether the same seeds give the same value every time.
    pub fn is_repeatable(self) -> bool {
        match self {
            Self::Ert(measure) | Self::Of(_, measure, _) => measure.is_repeatable,
            _ => true,
        }
    }

    /// Whether it leaves failed runs out, and so flatters an unreliable setting.
    pub fn ignores_failures(self) -> bool {
        matches!(self, Self::Of(.., Over::Solved))
    }

    pub fn show(self, value: f64) -> String {
        self.unit().show(value)
    }
}

impl Statistic {
    fn words(self) -> &'static str {
        match self {
            Self::Mean => "mean",
            Self::Median => "median",
            Self::Deviation => "standard deviation of the",
            Self::Min => "minimum",
            Self::Max => "maximum",
            Self::FirstQuartile => "lower quartile of the",
            Self::ThirdQuartile => "upper quartile of the",
        }
    }
}

impl Figure {
    /// The standard deviation that goes with a mean.
    pub fn deviation(self) -> Option<Metric> {
        match self {
            Self { metric: Metric::Of(Statistic::Mean, measure, over), end: None } => {
                Some(Metric::Of(Statistic::Deviation, measure, over))
            }
            _ => None,
        }
    }

    /// Its part of the metric's estimate.
    pub fn part_of(self, estimate: Estimate) -> Option<Estimate> {
        match self.end {
            None => Some(estimate),
            Some(End::Low) => Some(Estimate::exact(estimate.interval?.0)),
            Some(End::High) => Some(Estimate::exact(estimate.interval?.1)),
        }
    }

    pub fn name(self) -> String {
        match self.end {
            Some(end) => format!("{}_{}", self.metric.name(), end.name()),
            None => self.metric.name(),
        }
    }
}

impl From<Metric> for Figure {
    fn from(metric: Metric) -> Self {
        Self { metric, end: None }
    }
}

/// What makes one setting better than another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Criterion {
    Success,
    /// The expected cost of a solution.
    Ert,
    By(Measure),
}

impl Criterion {
    /// `None` for success, after which the usual meaning of "best" goes on to cost and conflicts.
    pub fn unless_usual(self) -> Option<Self> {
        (self != Self::Success).then_some(self)
    }

    pub fn measure(self) -> Option<Measure> {
        if let Self::By(measure) = self { Some(measure) } else { None }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Success => "success",
            Self::Ert => "ert",
            Self::By(measure) => measure.short_name(),
        }
    }
}
