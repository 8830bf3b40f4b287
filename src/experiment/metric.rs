//! What can be measured of a setting. Tables, axes and published files share these declarations.

use crate::support::{names, numbers};

/// A number in each run's row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quantity {
    Nodes,
    Duration,
    Conflicts,
    Steps,
    Backtracks,
    Solutions,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Statistic {
    FailureRate,
    SuccessRate,
    Mean(Quantity),
    Median(Quantity),
    /// The expected running time: the nodes of all runs, divided by the successes.
    Ert,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    /// From 0 to 1, shown in percent.
    Share,
    Count,
    Microseconds,
}

#[derive(Debug, PartialEq)]
pub struct Metric {
    /// Its name, then other spellings.
    pub names: &'static [&'static str],
    pub title: &'static str,
    pub statistic: Statistic,
}

const fn metric(names: &'static [&'static str], title: &'static str, statistic: Statistic) -> Metric {
    Metric { names, title, statistic }
}

pub static FAILURE_RATE: Metric = metric(&["failure_rate"], "Failure rate", Statistic::FailureRate);
pub static SUCCESS_RATE: Metric =
    metric(&["success_rate", "success", "solved"], "Success rate", Statistic::SuccessRate);
pub static MEAN_NODES: Metric =
    metric(&["mean_nodes", "nodes"], "Mean nodes", Statistic::Mean(Quantity::Nodes));
pub static MEAN_DURATION: Metric = metric(
    &["mean_duration_us", "duration", "duration_us", "mean_duration", "time"],
    "Mean duration",
    Statistic::Mean(Quantity::Duration),
);
pub static MEAN_CONFLICTS: Metric =
    metric(&["mean_conflicts", "conflicts"], "Mean best conflicts", Statistic::Mean(Quantity::Conflicts));
pub static MEAN_BACKTRACKS: Metric =
    metric(&["mean_backtracks", "backtracks"], "Mean backtracks", Statistic::Mean(Quantity::Backtracks));
pub static SOLUTIONS: Metric = metric(&["solutions"], "Solutions", Statistic::Mean(Quantity::Solutions));
pub static ERT: Metric = metric(&["ert"], "Expected nodes to a solution (ERT)", Statistic::Ert);

pub static ALL: [&Metric; 11] = [
    &FAILURE_RATE,
    &SUCCESS_RATE,
    &MEAN_NODES,
    &metric(&["median_nodes"], "Median nodes", Statistic::Median(Quantity::Nodes)),
    &MEAN_DURATION,
    &metric(
        &["median_duration_us", "median_duration"],
        "Median duration",
        Statistic::Median(Quantity::Duration),
    ),
    &MEAN_CONFLICTS,
    &metric(&["mean_steps", "steps"], "Mean steps", Statistic::Mean(Quantity::Steps)),
    &MEAN_BACKTRACKS,
    &SOLUTIONS,
    &ERT,
];

/// The columns of `summary.csv` that follow a setting.
pub const SUMMARY_COLUMNS: [&str; 26] = [
    "runs",
    "failures",
    "failure_rate",
    "mean_nodes",
    "mean_duration_us",
    "failure_rate_low",
    "failure_rate_high",
    "mean_nodes_low",
    "mean_nodes_high",
    "sd_nodes",
    "q1_nodes",
    "median_nodes",
    "q3_nodes",
    "mean_duration_us_low",
    "mean_duration_us_high",
    "sd_duration_us",
    "q1_duration_us",
    "median_duration_us",
    "q3_duration_us",
    "mean_conflicts",
    "ert",
    "mean_steps",
    "mean_backtracks",
    "solutions",
    "timeouts",
    "errors",
];

pub fn find(name: &str) -> Result<&'static Metric, String> {
    let found = ALL.into_iter().find(|metric| metric.names.iter().any(|known| names::same(known, name)));
    found.ok_or_else(|| names::unknown("metric", name, &ALL.map(Metric::name)))
}

impl Quantity {
    pub const COUNT: usize = 6;

    pub fn name(self) -> &'static str {
        ["nodes", "duration", "best conflicts", "steps", "backtracks", "solutions"][self as usize]
    }

    /// Conflicts say how near the failures came. All else describes only the runs that did not fail.
    pub fn includes_failures(self) -> bool {
        self == Self::Conflicts
    }
}

impl Metric {
    pub fn name(&self) -> &'static str {
        self.names[0]
    }

    pub fn quantity(&self) -> Option<Quantity> {
        match self.statistic {
            Statistic::Mean(quantity) | Statistic::Median(quantity) => Some(quantity),
            Statistic::FailureRate | Statistic::SuccessRate | Statistic::Ert => None,
        }
    }

    pub fn unit(&self) -> Unit {
        match self.statistic {
            Statistic::FailureRate | Statistic::SuccessRate => Unit::Share,
            _ if self.quantity() == Some(Quantity::Duration) => Unit::Microseconds,
            _ => Unit::Count,
        }
    }

    pub fn higher_is_better(&self) -> bool {
        self.statistic == Statistic::SuccessRate || self.quantity() == Some(Quantity::Solutions)
    }

    /// Whether it leaves failed runs out, and so flatters an unreliable setting.
    pub fn ignores_failures(&self) -> bool {
        self.quantity().is_some_and(|quantity| !quantity.includes_failures())
    }

    /// A value for people to read; a share comes without its percent sign.
    pub fn show(&self, value: f64) -> String {
        match self.unit() {
            Unit::Share => numbers::percent(value),
            Unit::Count => numbers::rounded(value),
            Unit::Microseconds => numbers::duration(value),
        }
    }
}
