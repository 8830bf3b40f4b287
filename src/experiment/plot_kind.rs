//! The kinds of figure, each with its properties. `src/plot/kinds` draws them.

use super::metric::{Metric, Statistic};
use crate::search::{Measure, choices};

choices! {
    pub enum PlotKind {
        Bar = "bar",
        Line = "line" | "interaction",
        Box = "box",
        Heatmap = "heatmap",
        Ranking = "ranking",
        Ranks = "ranks",
        Ecdf = "ecdf",
        Survival = "survival",
        Convergence = "convergence",
        Scatter = "scatter",
    }
}

/// What an axis holds. That decides what the keys `x` and `y` may name.
#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    /// A factor's levels, each in a place of its own.
    Levels,
    /// A factor's levels, placed by their numbers if they have any.
    Numbers,
    /// Every setting, the best first.
    Settings,
    /// The mean ranks of a factor's levels.
    Ranks,
    Metric,
    /// How a metric's measure varies between runs.
    Spread,
    /// One setting's value of a measure in each run.
    Side,
    /// A limit on a metric's measure.
    Budget,
    /// The share of runs that are solved within the budget.
    Solved,
    Unsolved,
    /// The nodes or the steps so far.
    Progress,
    /// The best conflicts so far, or a recorded series.
    Series,
}

pub struct Properties {
    pub x: Holds,
    pub y: Holds,
    pub default_metric: Metric,
    /// Why it cannot show a metric, if it cannot.
    pub objection: fn(Metric) -> Option<&'static str>,
    pub has_coloured_series: bool,
    pub has_baseline_line: bool,
    /// Whether a mark's length is its value, which misleads unless the axis starts at zero.
    pub has_bars: bool,
    /// Whether both axes are logarithmic unless the plot says otherwise.
    pub is_log_log: bool,
}

impl PlotKind {
    pub fn properties(self) -> Properties {
        let usual = |x, y, default_metric| Properties {
            x,
            y,
            default_metric,
            objection: |_| None,
            has_coloured_series: true,
            has_baseline_line: true,
            has_bars: false,
            is_log_log: false,
        };
        match self {
            Self::Bar => {
                Properties { has_bars: true, ..usual(Holds::Levels, Holds::Metric, Metric::FailureRate) }
            }
            Self::Line => usual(Holds::Numbers, Holds::Metric, Metric::FailureRate),
            Self::Box => Properties {
                objection: unless_of_each_run,
                has_baseline_line: false,
                ..usual(Holds::Levels, Holds::Spread, Metric::MEAN_NODES)
            },
            Self::Heatmap => Properties {
                has_coloured_series: false,
                has_baseline_line: false,
                ..usual(Holds::Levels, Holds::Levels, Metric::SuccessRate)
            },
            Self::Ranking => usual(Holds::Metric, Holds::Settings, Metric::SuccessRate),
            Self::Ranks => Properties {
                objection: unless_ranked,
                has_coloured_series: false,
                ..usual(Holds::Ranks, Holds::Levels, Metric::SuccessRate)
            },
            Self::Ecdf => Properties {
                objection: unless_cost,
                ..usual(Holds::Budget, Holds::Solved, Metric::MEAN_NODES)
            },
            Self::Survival => Properties {
                objection: unless_cost,
                is_log_log: true,
                ..usual(Holds::Budget, Holds::Unsolved, Metric::MEAN_NODES)
            },
            Self::Scatter => Properties {
                objection: unless_of_each_run,
                has_coloured_series: false,
                has_baseline_line: false,
                ..usual(Holds::Side, Holds::Side, Metric::MEAN_NODES)
            },
            Self::Convergence => usual(Holds::Progress, Holds::Series, Metric::MEAN_CONFLICTS),
        }
    }

    pub fn x(self) -> Holds {
        self.properties().x
    }

    pub fn y(self) -> Holds {
        self.properties().y
    }
}

fn unless_of_each_run(metric: Metric) -> Option<&'static str> {
    let objection =
        "this kind of plot needs a number for each run\nuse a measure, such as nodes, duration or conflicts";
    metric.measure().is_none().then_some(objection)
}

fn unless_cost(metric: Metric) -> Option<&'static str> {
    let objection = "this kind of plot shows the share solved within a budget\nuse nodes or duration";
    let is_cost = matches!(metric.measure(), Some(Measure::NODES | Measure::DURATION));
    (!is_cost).then_some(objection)
}

fn unless_ranked(metric: Metric) -> Option<&'static str> {
    let objection =
        "ranks go by each run's own result\nuse success_rate, ert, or a measure such as nodes or conflicts";
    let is_ranked = match metric {
        Metric::Of(statistic, ..) => [Statistic::Mean, Statistic::Median].contains(&statistic),
        other => !matches!(other, Metric::Count(_) | Metric::SolvableRate),
    };
    (!is_ranked).then_some(objection)
}
