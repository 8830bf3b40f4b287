//! One setting's figures.

use crate::experiment::metric::{Metric, Quantity, Statistic};
use crate::search::Status;
use crate::stats::{self, Description, Estimate};
use crate::store::Row;

#[derive(Default)]
pub struct Summary {
    pub runs: u64,
    pub failures: u64,
    pub timeouts: u64,
    pub errors: u64,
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
    /// For each quantity, its sum and how many runs that is over.
    totals: [(f64, u64); Quantity::COUNT],
}

impl Summary {
    pub fn of<'a>(rows: impl Iterator<Item = Row<'a>>) -> Self {
        let mut summary = Self { all_nodes: Some(0.0), ..Self::default() };
        let (mut nodes, mut durations) = (Vec::new(), Vec::new());
        for row in rows {
            let failed = row.status.is_failure();
            summary.runs += 1;
            summary.failures += u64::from(failed);
            summary.timeouts += u64::from(row.status == Status::Timeout);
            summary.errors += u64::from(row.status == Status::Error);
            summary.proofs += u64::from(row.status == Status::NoSolution);
            summary.uncounted += u64::from(!failed && row.nodes.is_none());
            summary.solved_at_start += u64::from(!failed && row.steps == Some(0));
            summary.most_nodes = summary.most_nodes.max(row.nodes);
            summary.all_nodes = summary.all_nodes.zip(row.nodes).map(|(sum, nodes)| sum + nodes as f64);
            for quantity in [Quantity::Conflicts, Quantity::Steps, Quantity::Backtracks, Quantity::Solutions]
            {
                if let Some(value) = row.counted(quantity) {
                    let (sum, count) = &mut summary.totals[quantity as usize];
                    (*sum, *count) = (*sum + value, *count + 1);
                }
            }
            nodes.extend(row.counted(Quantity::Nodes));
            durations.extend(row.counted(Quantity::Duration));
        }
        Self { nodes: Description::of(&mut nodes), duration: Description::of(&mut durations), ..summary }
    }

    pub fn successes(&self) -> u64 {
        self.runs - self.failures
    }

    pub fn described(&self, quantity: Quantity) -> Option<Description> {
        match quantity {
            Quantity::Nodes => self.nodes,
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
            Statistic::Mean(quantity) => {
                let (sum, count) = self.totals[quantity as usize];
                self.described(quantity)
                    .map(|described| described.mean)
                    .or((count > 0).then(|| Estimate::exact(sum / count as f64)))
            }
            Statistic::Ert => {
                let per_success = |nodes: f64| {
                    if self.successes() == 0 { f64::INFINITY } else { nodes / self.successes() as f64 }
                };
                self.all_nodes.filter(|_| self.runs > 0).map(|nodes| Estimate::exact(per_success(nodes)))
            }
        }
    }

    pub fn value(&self, metric: &Metric) -> Option<f64> {
        self.get(metric).map(|estimate| estimate.value)
    }
}
