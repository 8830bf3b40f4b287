//! One setting's figures.

use super::intervals;
use crate::experiment::columns::Figure;
use crate::experiment::metric::{Metric, Quantity, Statistic};
use crate::search::{Counter, Setting, Status};
use crate::stats::{self, Description, Estimate};
use crate::store::Row;

#[derive(Default)]
pub struct Summary {
    pub runs: u64,
    pub failures: u64,
    pub timeouts: u64,
    pub errors: u64,
    /// Runs that were cut at `max_nodes`.
    pub at_node_limit: u64,
    /// Solved runs that went on until their timeout.
    pub solved_and_timed_out: u64,
    /// Successes that proved there is no solution, and successes without a count of nodes.
    pub proofs: u64,
    pub uncounted: u64,
    /// Runs that were solved before their first step.
    pub solved_at_start: u64,
    /// The most nodes of any run, and of any that the algorithm's own rule ended as a failure.
    pub most_nodes: Option<u64>,
    pub most_nodes_given_up: Option<u64>,
    nodes: Cost,
    duration: Cost,
    /// For each counter, its sum and how many runs that is over.
    totals: [(f64, u64); Counter::COUNT],
}

/// The figures of one kind of cost. Only the expected cost includes the failed runs.
#[derive(Default)]
struct Cost {
    mean: Option<Estimate>,
    description: Option<Description>,
    expected: Option<Estimate>,
}

/// One kind of cost, run by run.
#[derive(Default)]
struct Costs {
    solved: Vec<f64>,
    failed: Vec<f64>,
    has_gap: bool,
}

impl Costs {
    #[inline]
    fn add(&mut self, row: &Row, quantity: Quantity) {
        match row.get(quantity) {
            Some(cost) if row.status.is_failure() => self.failed.push(cost),
            Some(cost) => self.solved.push(cost),
            None => self.has_gap = true,
        }
    }

    fn total(&self) -> f64 {
        self.solved.iter().chain(&self.failed).sum()
    }

    fn figures(mut self, limit: Option<f64>, setting: &Setting) -> Cost {
        let is_whole = !self.has_gap && self.solved.len() + self.failed.len() > 0;
        Cost {
            mean: intervals::mean(&self.solved, setting),
            expected: is_whole.then(|| intervals::expected_cost(&self.solved, &self.failed, limit, setting)),
            description: Description::of(&mut self.solved),
        }
    }
}

impl Summary {
    pub fn of<'a>(rows: impl Iterator<Item = Row<'a>>, setting: &Setting) -> Self {
        let mut summary = Self::default();
        let mut nodes = Costs::default();
        let mut durations = Costs::default();
        let timeout = setting.timeout();
        for row in rows {
            summary.count(&row);
            let is_cut_after_solving =
                !row.status.is_failure() && !row.note.is_empty() && row.reached(timeout);
            summary.solved_and_timed_out += u64::from(is_cut_after_solving);
            nodes.add(&row, Quantity::NODES);
            durations.add(&row, Quantity::Duration);
        }
        let (node_limit, time_limit) = limits(setting, nodes.total(), durations.total());
        summary.nodes = nodes.figures(node_limit, setting);
        summary.duration = durations.figures(time_limit, setting);
        // Every run of a deterministic search has the same nodes, so there is nothing to estimate.
        if setting.is_deterministic() && summary.timeouts + summary.errors == 0 {
            for estimate in [&mut summary.nodes.mean, &mut summary.nodes.expected].into_iter().flatten() {
                *estimate = Estimate::new(
                    estimate.value,
                    estimate.interval.map(|_| (estimate.value, estimate.value)),
                );
            }
        }
        summary
    }

    #[inline]
    fn count(&mut self, row: &Row) {
        let failed = row.status.is_failure();
        self.runs += 1;
        self.failures += u64::from(failed);
        match row.status {
            Status::Timeout => self.timeouts += 1,
            Status::Error => self.errors += 1,
            Status::NodeLimit => self.at_node_limit += 1,
            Status::NoSolution => self.proofs += 1,
            Status::Failed => self.most_nodes_given_up = self.most_nodes_given_up.max(row.counts.nodes()),
            Status::Solved => {}
        }
        self.uncounted += u64::from(!failed && row.counts.nodes().is_none());
        self.solved_at_start += u64::from(!failed && row.counts[Counter::STEPS] == Some(0));
        self.most_nodes = self.most_nodes.max(row.counts.nodes());
        for (counter, (sum, count)) in Counter::all().zip(&mut self.totals) {
            if let Some(value) = row.counted(Quantity::Count(counter)) {
                *sum += value;
                *count += 1;
            }
        }
    }

    pub fn successes(&self) -> u64 {
        self.runs - self.failures
    }

    pub fn success_rate(&self) -> f64 {
        self.successes() as f64 / self.runs as f64
    }

    /// Whether every run ended in an error, so that the runs say nothing of the algorithm.
    pub fn only_crashed(&self) -> bool {
        self.errors == self.runs
    }

    fn cost(&self, quantity: Quantity) -> Option<&Cost> {
        match quantity {
            Quantity::NODES => Some(&self.nodes),
            Quantity::Duration => Some(&self.duration),
            Quantity::Count(_) => None,
        }
    }

    fn described(&self, quantity: Quantity) -> Option<Description> {
        self.cost(quantity)?.description
    }

    /// A metric's value. Rates, expected costs, and the means of nodes and duration come with an interval.
    pub fn get(&self, metric: &Metric) -> Option<Estimate> {
        match metric.statistic {
            Statistic::FailureRate => stats::wilson(self.failures, self.runs),
            Statistic::SuccessRate => stats::wilson(self.successes(), self.runs),
            Statistic::Median(quantity) => Some(Estimate::exact(self.described(quantity)?.quartiles[1])),
            Statistic::Mean(quantity @ (Quantity::NODES | Quantity::Duration)) => self.cost(quantity)?.mean,
            Statistic::Mean(Quantity::Count(counter)) => {
                let (sum, count) = self.totals[counter.index()];
                (count > 0).then(|| Estimate::exact(sum / count as f64))
            }
            Statistic::Ert(quantity) => self.cost(quantity)?.expected,
        }
    }

    /// The value in one column of `summary.csv`.
    pub fn figure(&self, figure: Figure) -> Option<f64> {
        match figure {
            Figure::Runs => Some(self.runs as f64),
            Figure::Failures => Some(self.failures as f64),
            Figure::Timeouts => Some(self.timeouts as f64),
            Figure::Errors => Some(self.errors as f64),
            Figure::Value(metric) => self.value(metric),
            Figure::Low(metric) => Some(self.get(metric)?.interval?.0),
            Figure::High(metric) => Some(self.get(metric)?.interval?.1),
            Figure::Deviation(quantity) => self.described(quantity)?.deviation,
            Figure::FirstQuartile(quantity) => Some(self.described(quantity)?.quartiles[0]),
            Figure::ThirdQuartile(quantity) => Some(self.described(quantity)?.quartiles[2]),
        }
    }

    pub fn value(&self, metric: &Metric) -> Option<f64> {
        self.get(metric).map(|estimate| estimate.value)
    }
}

/// The most that a run can cost in nodes and in microseconds. The runs' pace turns one limit into the other.
fn limits(setting: &Setting, all_nodes: f64, all_time: f64) -> (Option<f64>, Option<f64>) {
    let max_nodes = setting.max_nodes().map(|nodes| nodes as f64);
    let timeout = setting.timeout().map(|timeout| timeout.as_secs_f64() * 1e6);
    let pace = (all_nodes > 0.0 && all_time > 0.0).then(|| all_time / all_nodes);
    let lower = |own: Option<f64>, other: Option<f64>| own.into_iter().chain(other).reduce(f64::min);
    (
        lower(max_nodes, timeout.zip(pace).map(|(time, pace)| time / pace)),
        lower(timeout, max_nodes.zip(pace).map(|(nodes, pace)| nodes * pace)),
    )
}
