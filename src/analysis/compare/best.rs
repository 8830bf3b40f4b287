//! The settings that are tied for best, and how all fare against the baseline.

use rayon::prelude::*;

use super::Criterion;
use super::arena::Arena;
use super::matching::Matching;
use super::pair::{self, Pair};
use crate::analysis::Subject;
use crate::experiment::{SETTING, metric};

pub struct Best<'s, 'a> {
    /// The leader, then each setting that the data cannot tell from it, with their standings.
    pub tied: Vec<(&'s Subject<'a>, f64)>,
}

pub struct Baseline<'s, 'a> {
    pub subject: &'s Subject<'a>,
    /// How many settings did worse, how many of those beyond doubt, and how many better beyond doubt.
    pub worse: usize,
    pub clearly_worse: usize,
    pub clearly_better: usize,
}

/// One setting against each other one, as a family.
fn against_all(arena: &Arena, one: usize) -> Vec<(usize, Option<Pair>)> {
    let others = arena.everyone().into_par_iter().filter(|&other| other != one);
    let mut pairs: Vec<_> = others
        .map(|other| (other, Pair::of(arena, &Matching::new(arena, SETTING, &[&[one], &[other]]))))
        .collect();
    pair::adjust(pairs.iter_mut().filter_map(|(_, pair)| pair.as_mut()));
    pairs
}

/// `None` if there is nothing to choose between, or nothing was solved.
pub fn best<'s, 'a>(arena: &Arena<'s, 'a>) -> Option<Best<'s, 'a>> {
    if arena.subjects.len() < 2 || arena.subjects.iter().all(|subject| subject.summary.successes() == 0) {
        return None;
    }
    // Going by the interval's lower end keeps one lucky run of a half-finished setting from leading.
    let merit = |index: usize| {
        let summary = &arena.subjects[index].summary;
        let assured =
            summary.get(&metric::SUCCESS_RATE).and_then(|rate| rate.interval).map_or(0.0, |(low, _)| low);
        let is_estimated = arena.criterion == Criterion::Success && !arena.subjects[index].is_certain();
        let first = if is_estimated { assured } else { arena.standings[index] };
        (first, summary.value(&metric::ERT).unwrap_or(f64::INFINITY))
    };
    let merits: Vec<(f64, f64)> = arena.everyone().into_iter().map(merit).collect();
    let better_first = |a: &usize, b: &usize| {
        merits[*b].0.total_cmp(&merits[*a].0).then(merits[*a].1.total_cmp(&merits[*b].1))
    };
    let leader = arena.everyone().into_iter().min_by(better_first)?;
    let unbeaten = against_all(arena, leader)
        .into_iter()
        .filter(|(_, pair)| pair.as_ref().is_none_or(|pair| pair.verdict() <= 0));
    let mut tied: Vec<usize> = [leader].into_iter().chain(unbeaten.map(|(other, _)| other)).collect();
    tied.sort_by(better_first);
    Some(Best {
        tied: tied.into_iter().map(|index| (arena.subjects[index], arena.standings[index])).collect(),
    })
}

pub fn baseline<'s, 'a>(arena: &Arena<'s, 'a>) -> Option<Baseline<'s, 'a>> {
    let baselines: Vec<usize> =
        arena.everyone().into_iter().filter(|&index| arena.subjects[index].is_baseline).collect();
    let (&[only], true) = (&baselines[..], arena.subjects.len() > 1) else { return None };
    let pairs: Vec<Pair> = against_all(arena, only).into_iter().filter_map(|(_, pair)| pair).collect();
    let count = |counts: fn(&&Pair) -> bool| pairs.iter().filter(counts).count();
    Some(Baseline {
        subject: arena.subjects[only],
        worse: count(|pair| pair.lean > 0),
        clearly_worse: count(|pair| pair.verdict() > 0),
        clearly_better: count(|pair| pair.verdict() < 0),
    })
}
