//! One setting's figures.

use std::time::Duration;

use crate::experiment::columns::Figure;
use crate::experiment::metric::{Metric, Quantity, Statistic};
use crate::search::{Counter, Status};
use crate::stats::{self, Description, Estimate};
use crate::store::Row;

#[derive(Default)]
pub struct Summary {
    pub runs: u64,
    pub failures: u64,
    pub timeouts: u64,
    pub errors: u64,
    /// Solved runs that went on until their timeout.
    pub solved_and_timed_out: u64,
    /// Successes that proved there is no solution, and successes without a count of nodes.
    pub proofs: u64,
    pub uncounted: u64,
    /// Runs that were solved before their first step.
    pub solved_at_start: u64,
    /// Over the runs that did not fail.
    pub nodes: Option<Description>,
    pub duration: Option<Description>,
    /// The most nodes of any run.
    pub most_nodes: Option<u64>,
    /// The nodes of all runs, if each has a count.
    all_nodes: Option<f64>,
    /// For each counter, its sum and how many runs that is over.
    totals: [(f64, u64); Counter::COUNT],
}

impl Summary {
    pub fn of<'a>(rows: impl Iterator<Item = Row<'a>>, timeout: Option<Duration>) -> Self {
        let mut summary = Self { all_nodes: Some(0.0), ..Self::default() };
        let (mut nodes, mut durations) = (Vec::new(), Vec::new());
        for row in rows {
            let failed = row.status.is_failure();
            summary.runs += 1;
            summary.failures += u64::from(failed);
            summary.timeouts += u64::from(row.status == Status::Timeout);
            summary.solved_and_timed_out +=
                u64::from(!failed && !row.note.is_empty() && row.reached(timeout));
            summary.errors += u64::from(row.status == Status::Error);
            summary.proofs += u64::from(row.status == Status::NoSolution);
            summary.uncounted += u64::from(!failed && row.counts.nodes().is_none());
            summary.solved_at_start += u64::from(!failed && row.counts[Counter::STEPS] == Some(0));
            summary.most_nodes = summary.most_nodes.max(row.counts.nodes());
            summary.all_nodes =
                summary.all_nodes.zip(row.counts.nodes()).map(|(sum, nodes)| sum + nodes as f64);
            for (counter, (sum, count)) in Counter::all().zip(&mut summary.totals) {
                if let Some(value) = row.counted(Quantity::Count(counter)) {
                    *sum += value;
                    *count += 1;
                }
            }
            nodes.extend(row.counted(Quantity::NODES));
            durations.extend(row.counted(Quantity::Duration));
        }
        Self { nodes: Description::of(&mut nodes), duration: Description::of(&mut durations), ..summary }
    }

    pub fn successes(&self) -> u64 {
        self.runs - self.failures
    }

    pub fn described(&self, quantity: Quantity) -> Option<Description> {
        match quantity {
            Quantity::NODES => self.nodes,
            Quantity::Duration => self.duration,
            _ => None,
        }
    }

    /// A metric's value. Rates, and the means of nodes and duration, come with an interval.
    pub fn get(&self, metric: &Metric) -> Option<Estimate> {
        match metric.statistic {
            Statistic::FailureRate => stats::wilson(self.failures, self.runs),
            Statistic::SuccessRate => stats::wilson(self.successes(), self.runs),
            Statistic::Median(quantity) => {
                self.described(quantity).map(|described| Estimate::exact(described.quartiles[1]))
            }
            Statistic::Mean(Quantity::Duration) => Some(self.duration?.mean),
            Statistic::Mean(Quantity::NODES) => Some(self.nodes?.mean),
            Statistic::Mean(Quantity::Count(counter)) => {
                let (sum, count) = self.totals[counter.index()];
                (count > 0).then(|| Estimate::exact(sum / count as f64))
            }
            Statistic::Ert => {
                let per_success = |nodes: f64| {
                    if self.successes() == 0 { f64::INFINITY } else { nodes / self.successes() as f64 }
                };
                self.all_nodes.filter(|_| self.runs > 0).map(|nodes| Estimate::exact(per_success(nodes)))
            }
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
