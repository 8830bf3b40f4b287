//! Tests between groups of settings, by the very figure that a table shows for each.

use super::costs::{CostTable, Trial};
use super::family::Family;
use super::matching::Matching;
use super::{Basis, Pair, Verdict, count_alike};
use crate::analysis::sample::Observation;
use crate::analysis::{MOST_LEFT_OUT, Sample, estimate, none_solved, share_without_value};
use crate::experiment::metric::{Metric, Statistic};
use crate::search::{Key, Measure, Over};

/// Some levels of a factor, held against each other.
pub struct Contest {
    /// The place of the level with the best figure.
    pub leader: usize,
    pub family: Family,
    values: Vec<Option<f64>>,
    is_thin: Vec<bool>,
    /// What turns a pair's effect into a difference of the metric. It is `None` where the effect is a ratio.
    pub difference_unit: Option<f64>,
}

/// Why levels are not held against each other.
#[derive(Clone, Copy, PartialEq)]
pub enum Obstacle {
    NoTest,
    DifferentWork,
    NoValue,
}

impl Contest {
    /// `pivot` is a level that must be tested against all others, beside the leader.
    pub fn new(
        pools: &[&[&Sample]],
        factor: &Key,
        metric: Metric,
        pivot: Option<usize>,
    ) -> Result<Self, Obstacle> {
        let table = table_for(metric, pools.concat())?;
        let is_ratio = table.basis.is_by_cost();
        let difference_unit = (!is_ratio).then_some(if metric.higher_is_better() { 1.0 } else { -1.0 });
        let value_of = |pool: &&[&Sample]| {
            let says_something = match metric {
                Metric::Of(_, measure, over) => {
                    pool.iter().all(|sample| share_without_value(sample, measure, over) <= MOST_LEFT_OUT)
                }
                _ => !none_solved(pool),
            };
            if says_something { estimate(pool, metric).map(|found| found.value) } else { None }
        };
        let values: Vec<Option<f64>> = pools.iter().map(value_of).collect();
        let direction = if metric.higher_is_better() { -1.0 } else { 1.0 };
        let with_value =
            values.iter().enumerate().filter_map(|(place, value)| Some((place, direction * (*value)?)));
        let is_thin: Vec<bool> = pools.iter().map(|pool| is_thin(pool, metric)).collect();
        let order =
            |a: &(usize, f64), b: &(usize, f64)| is_thin[a.0].cmp(&is_thin[b.0]).then(a.1.total_cmp(&b.1));
        let (leader, _) = with_value.min_by(order).ok_or(Obstacle::NoValue)?;
        let mut unused = 0..;
        let levels: Vec<Vec<usize>> =
            pools.iter().map(|pool| unused.by_ref().take(pool.len()).collect()).collect();
        let pivots = Vec::from_iter([leader].into_iter().chain(pivot));
        let family = Family::test(levels.len(), &pivots, |a, b| {
            let matching = match (&levels[a][..], &levels[b][..]) {
                (&[a], &[b]) => Matching::of_two_settings(&table, a, b),
                (a, b) => Matching::new(&table, factor, &[a, b]),
            };
            Pair::of(&table, matching)
        });
        Ok(Self { leader, family, values, is_thin, difference_unit })
    }

    pub fn ties_with_leader(&self, level: usize) -> bool {
        self.values[level] == self.values[self.leader]
    }

    /// Whether no outcome of so few runs could have put the leader ahead of any other.
    pub fn lacks_data(&self) -> bool {
        let verdicts = (0..self.values.len()).map(|level| self.family.verdict(self.leader, level));
        let mut tested = verdicts.filter(|verdict| *verdict != Verdict::NotCompared).peekable();
        tested.peek().is_some() && tested.all(|verdict| verdict == Verdict::TooFewSeeds)
    }

    pub fn deserves_bold(&self, level: usize) -> bool {
        self.is_among_best(level) && !self.is_thin[level]
    }

    /// Whether it is the leader, or was tested and is not clearly behind the leader.
    pub fn is_among_best(&self, level: usize) -> bool {
        let is_close =
            !matches!(self.family.verdict(self.leader, level), Verdict::Ahead | Verdict::NotCompared);
        self.ties_with_leader(level) || (self.values[level].is_some() && is_close)
    }
}

/// Whether the figure rests on one or two solved runs, which may have been lucky.
pub fn is_thin(pool: &[&Sample], metric: Metric) -> bool {
    let solved: u64 = pool.iter().map(|sample| sample.summary.successes()).sum();
    let is_certain = pool.iter().all(|sample| sample.is_certain());
    matches!(metric, Metric::Of(.., Over::Solved) | Metric::Ert(_)) && solved <= 2 && !is_certain
}

fn table_for<'s, 'a>(metric: Metric, samples: Vec<&'s Sample<'a>>) -> Result<CostTable<'s, 'a>, Obstacle> {
    let is_never_negative = |measure: Measure, over: Over| {
        samples
            .iter()
            .all(|sample| sample.value(Metric::Of(Statistic::Min, measure, over)).unwrap_or(0.0) >= 0.0)
    };
    match metric {
        Metric::FailureRate | Metric::SuccessRate => Ok(CostTable::new(samples, Basis::Solved)),
        Metric::Of(Statistic::Mean, measure, _) | Metric::Ert(measure) if !count_alike(&samples, measure) => {
            Err(Obstacle::DifferentWork)
        }
        Metric::Ert(measure) => Ok(CostTable::new(samples, Basis::Cost(measure))),
        // A ratio would mean little for a measure such as the conflicts, which are mostly zero.
        Metric::Of(Statistic::Mean, measure, Over::All) if measure.over == Over::All => {
            Ok(CostTable::new(samples, Basis::Mean(measure)))
        }
        // A mean is a cost too: the total over the runs that count, divided by their number.
        Metric::Of(Statistic::Mean, measure, over)
            if !metric.higher_is_better() && is_never_negative(measure, over) =>
        {
            let trial = |run: Observation| {
                Some(run.counted(over).map_or(Trial::default(), |cost| Trial { score: 1.0, cost }))
            };
            Ok(CostTable::of_trials(samples, Basis::Cost(measure), trial))
        }
        Metric::Of(..) | Metric::Count(_) | Metric::SolvableRate => Err(Obstacle::NoTest),
    }
}
