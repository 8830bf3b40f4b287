//! The settings that are tied for best, and how all fare against the baseline.

use rayon::prelude::*;

use super::Criterion;
use super::costs::CostTable;
use super::matching::Matching;
use super::pair::{self, Pair};
use crate::analysis::Sample;
use crate::experiment::metric;
use crate::search::key::SETTING;

pub struct Best<'s, 'a> {
    /// The leader, then each setting that the data cannot tell from it, with their scores.
    pub tied: Vec<(&'s Sample<'a>, f64)>,
}

pub struct Baseline<'s, 'a> {
    pub sample: &'s Sample<'a>,
    /// How many settings did worse, how many of those beyond doubt, and how many better beyond doubt.
    pub worse: usize,
    pub clearly_worse: usize,
    pub clearly_better: usize,
}

/// One setting against each other one, as a family.
fn against_all(table: &CostTable, one: usize) -> Vec<(usize, Option<Pair>)> {
    let others = table.everyone().into_par_iter().filter(|&other| other != one);
    let mut pairs: Vec<_> = others
        .map(|other| (other, Pair::of(table, &Matching::new(table, &SETTING, &[&[one], &[other]]))))
        .collect();
    pair::adjust(pairs.iter_mut().filter_map(|(_, pair)| pair.as_mut()));
    pairs
}

/// `None` if there is nothing to choose between, or nothing was solved.
pub fn best<'s, 'a>(table: &CostTable<'s, 'a>) -> Option<Best<'s, 'a>> {
    if table.samples.len() < 2 || table.samples.iter().all(|sample| sample.summary.successes() == 0) {
        return None;
    }
    // Going by the interval's lower end keeps one lucky run of a half-finished setting from leading.
    let merit = |index: usize| {
        let summary = &table.samples[index].summary;
        let assured =
            summary.get(&metric::SUCCESS_RATE).and_then(|rate| rate.interval).map_or(0.0, |(low, _)| low);
        let is_estimated = table.criterion == Criterion::Success && !table.samples[index].is_certain();
        let first = if is_estimated { assured } else { table.scores[index] };
        (first, summary.value(&metric::ERT).unwrap_or(f64::INFINITY))
    };
    let merits: Vec<(f64, f64)> = table.everyone().into_iter().map(merit).collect();
    let better_first = |a: &usize, b: &usize| {
        merits[*b].0.total_cmp(&merits[*a].0).then(merits[*a].1.total_cmp(&merits[*b].1))
    };
    let leader = table.everyone().into_iter().min_by(better_first)?;
    let unbeaten = against_all(table, leader)
        .into_iter()
        .filter(|(_, pair)| pair.as_ref().is_none_or(|pair| pair.verdict() <= 0));
    let mut tied: Vec<usize> = [leader].into_iter().chain(unbeaten.map(|(other, _)| other)).collect();
    tied.sort_by(better_first);
    Some(Best { tied: tied.into_iter().map(|index| (table.samples[index], table.scores[index])).collect() })
}

pub fn baseline<'s, 'a>(table: &CostTable<'s, 'a>) -> Option<Baseline<'s, 'a>> {
    let baselines: Vec<usize> =
        table.everyone().into_iter().filter(|&index| table.samples[index].entry.is_baseline).collect();
    let (&[only], true) = (&baselines[..], table.samples.len() > 1) else { return None };
    let pairs: Vec<Pair> = against_all(table, only).into_iter().filter_map(|(_, pair)| pair).collect();
    let count = |counts: fn(&&Pair) -> bool| pairs.iter().filter(counts).count();
    Some(Baseline {
        sample: table.samples[only],
        worse: count(|pair| pair.direction > 0),
        clearly_worse: count(|pair| pair.verdict() > 0),
        clearly_better: count(|pair| pair.verdict() < 0),
    })
}
