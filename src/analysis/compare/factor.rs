//! The levels of one factor, held against each other.

use std::cmp::Reverse;

use super::costs::{CostTable, denoised};
use super::family::Family;
use super::matching::{Matching, Scope};
use super::over_groups::Sum;
use super::{Basis, Pair, Power};
use crate::analysis::{Sample, factors, those};
use crate::search::{Key, Value};
use crate::stats::Friedman;
use crate::support::order::Arrange;

pub struct Level {
    pub value: Value,
    /// Its figure over the combinations and seeds that all levels have, if there are any.
    pub score: Option<f64>,
    /// How many settings it has in all.
    pub size: usize,
    /// It cannot if the basis needs a solution, and it has none.
    pub can_lead: bool,
}

pub struct Factor {
    pub key: Key,
    pub basis: Basis,
    /// In the experiment's order.
    pub levels: Vec<Level>,
    /// The places of the levels, the best first.
    pub order: Vec<usize>,
    /// What the levels' scores rest on, and over how many seeds.
    pub scope: Scope,
    pub seeds: usize,
    /// Friedman's p, where the grid allows the test.
    pub p: Option<f64>,
    pub family: Family,
    pub power: Option<Power>,
}

/// The settings that have this factor and can be measured, and the basis on which they are.
pub fn holders<'s, 'a>(
    samples: &[&'s Sample<'a>],
    key: &Key,
    basis_for: impl Fn(&[&Sample]) -> Basis,
) -> (Vec<&'s Sample<'a>>, Basis) {
    let mut holders = those(samples, |sample| factors::level(sample, key).is_some());
    holders.retain(|sample| !sample.summary.only_crashed());
    let basis = basis_for(&holders);
    holders.retain(|sample| basis.can_measure(sample));
    (holders, basis)
}

impl Factor {
    /// `None` if the factor has fewer than two levels. `place_of` is a setting's place in the ranking,
    /// which orders levels that have equal figures.
    pub(super) fn study(table: &CostTable, key: &Key, place_of: impl Fn(&Sample) -> usize) -> Option<Self> {
        let groups = table.levels(key);
        if groups.len() < 2 {
            return None;
        }
        let settings: Vec<&[usize]> = groups.values().map(Vec::as_slice).collect();
        let common = Matching::new(table, key, &settings);
        let scores = (!common.repetitions.is_empty()).then(|| common.values(table));
        let level = |(place, (value, settings)): (usize, (&Value, &Vec<usize>))| Level {
            value: value.clone(),
            score: scores.as_ref().map(|scores| scores[place]),
            size: settings.len(),
            can_lead: settings.iter().any(|&index| table.basis.can_lead(table.samples[index])),
        };
        let mut levels: Vec<Level> = groups.iter().enumerate().map(level).collect();

        let mean_place = |level: usize| {
            settings[level].iter().map(|&index| place_of(table.samples[index]) as f64).sum::<f64>()
                / settings[level].len() as f64
        };
        let mean_places: Vec<f64> = (0..levels.len()).map(mean_place).collect();
        let mut order: Vec<usize> = (0..levels.len()).collect();
        order.arrange_by(|&a, &b| mean_places[a].total_cmp(&mean_places[b]));
        if let Some(scores) = &scores {
            order.arrange_by(|&a, &b| table.basis.better_first(denoised(scores[a]), denoised(scores[b])));
        }
        let family = Family::test(levels.len(), &order[..1], |a, b| {
            Pair::of(table, Matching::new(table, key, &[settings[a], settings[b]]))
        });
        // A figure that the tests did not use would contradict them.
        let rests_on_same_runs = |(a, b, pair): (usize, usize, &Pair)| {
            [a, b]
                .into_iter()
                .zip(pair.values)
                .all(|(level, value)| levels[level].score.map(denoised) == Some(denoised(value)))
        };
        let is_by_wins = table.basis.is_by_wins();
        let has_scores = scores.is_some() && (is_by_wins || family.pairs().all(rests_on_same_runs));
        if !has_scores {
            levels.iter_mut().for_each(|level| level.score = None);
        }
        // Without figures that can be held against each other, only the tests can order the levels.
        if !has_scores || is_by_wins {
            let ahead = family.ahead_of_each(levels.len());
            let beaten = |level: usize| ahead.iter().filter(|better| better.contains(&level)).count();
            order.arrange_by_key(|&level| {
                (!levels[level].can_lead, ahead[level].len(), Reverse(beaten(level)))
            });
        }
        let leaders_pairs: Vec<Pair> =
            order[1..].iter().filter_map(|&other| family.pair(order[0], other)).collect();
        Some(Self {
            key: key.clone(),
            power: Power::of(table, leaders_pairs.iter(), family.size),
            basis: table.basis,
            p: friedman(table, &common),
            seeds: common.repetitions.len(),
            scope: common.scope,
            levels,
            order,
            family,
        })
    }
}

/// With two levels, the pair's own test answers the same question. A single seed has no expected cost to rank.
fn friedman(table: &CostTable, common: &Matching) -> Option<f64> {
    let levels = common.scope.settings.len();
    let applies = levels > 2
        && common.is_balanced()
        && !common.scope.is_independent
        && common.repetitions.len() > 1
        && !table.basis.is_by_cost();
    if !applies {
        return None;
    }
    let mean_scores = |sums: Vec<Sum>| sums.iter().map(|sum| sum.total.score / sum.count).collect();
    let by_level: Vec<Vec<f64>> = match common.by_group(table) {
        Some(levels) => levels.into_iter().map(mean_scores).collect(),
        None => common
            .trials(table)
            .iter()
            .map(|trials| trials.iter().map(|trial| trial.score).collect())
            .collect(),
    };
    let units = by_level[0].len();
    let mut friedman = Friedman::new(levels);
    let mut scores = Vec::new();
    for unit in 0..units {
        scores.clear();
        scores.extend(by_level.iter().map(|of_level| denoised(of_level[unit])));
        friedman.add(&mut scores);
    }
    (units > 1).then(|| friedman.p())
}
