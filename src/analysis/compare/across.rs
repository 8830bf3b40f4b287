//! Ranks the levels of a factor over all board sizes, or over the values of another key of the problem.
//!
//! On each seed the levels are ranked at each size, and their ranks are averaged. So every size weighs
//! the same, however much its runs cost, and the seed is still the unit of every test. A "size" stands here for any
//! value of that key.

use std::collections::HashSet;

use super::costs::{CostTable, denoised};
use super::interactions::{self, MOST_LEVELS};
use super::matching::Matching;
use super::{
    Basis, Criterion, Factor, Interaction, MOST_LEVELS_PAIRED, Pattern, by_problem, cost_unit, factor,
    only_conflicts_can_tell,
};
use crate::analysis::{Sample, all_solved, factors};
use crate::experiment::Entry;
use crate::search::{Key, Measure, Parameter, Problem, Role, Value, instances, key};
use crate::stats;
use crate::support::names::listed;
use crate::support::numbers::grouped;
use crate::support::order::Arrange;

/// The key of the problem that a ranking is over.
#[derive(Clone)]
pub struct Across(pub Key);

impl Across {
    /// The board size if that varies, and otherwise the first key of instances that does.
    pub fn usual<'e>(entries: impl Iterator<Item = &'e Entry> + Clone) -> Self {
        let mut keys = [key::N.clone()].into_iter().chain(instances::PARAMETERS.iter().map(Parameter::key));
        let varies = |key: &Key| {
            let holders =
                entries.clone().filter(|entry| *key == key::N || entry.setting.instances().is_some());
            holders.filter_map(|entry| entry.level(key)).collect::<HashSet<Value>>().len() > 1
        };
        Self(keys.find(varies).unwrap_or(key::N.clone()))
    }

    fn is_size(&self) -> bool {
        self.0 == key::N
    }

    /// The word that follows "at each".
    pub fn short(&self) -> &'static str {
        if self.is_size() { "size" } else { "value" }
    }

    pub fn plural(&self) -> String {
        if self.is_size() { "board sizes".to_owned() } else { format!("values of {}", self.0) }
    }

    /// `n = 8 and 16`.
    pub fn at<'v>(&self, values: impl IntoIterator<Item = &'v Value>) -> String {
        let shown = |value: &Value| match value {
            Value::Integer(integer) => grouped(*integer),
            other => other.to_string(),
        };
        format!("{} = {}", self.0, listed(values.into_iter().map(shown)))
    }
}

pub struct AcrossRanking {
    pub over: Across,
    /// The part that the ranking is over means nothing in it.
    pub problem: Problem,
    /// It holds the tests. Its `order` is that of the mean ranks.
    pub factor: Factor,
    /// Each level's mean rank, where 1 is the best.
    pub ranks: Vec<f64>,
    /// Each value of `over` that all levels have, with their mean ranks there.
    pub problems: Vec<(Value, Vec<f64>)>,
    pub left_out: Vec<Value>,
    /// Levels that take no part, because they only crashed or lack runs at one of the sizes.
    pub missing: Vec<Value>,
    /// Whether runs are ranked by all that makes a setting best: success, then cost, then conflicts.
    pub is_by_best: bool,
    /// What all the ranked settings have, where others were left out for lack of a partner at each level.
    pub only_with: Vec<(Key, Value)>,
    pub unmatched: usize,
    /// Whether some sets have more files than the ranks over all of them can use.
    pub has_unequal_sets: bool,
    pub leaves_out_baseline: bool,
    /// The pairs that are clearly in one order at some size, and in the other at another. It is `None`
    /// if there are too many levels or sizes to look.
    pub flips: Option<Vec<Interaction>>,
}

/// One ranking for each factor, or only for `by`, as far as its levels share two sizes or more.
/// Without a criterion, it goes by the usual meaning of "best".
pub fn rank_across(
    samples: &[&Sample],
    over: &Across,
    criterion: Option<Criterion>,
    by: Option<&Key>,
) -> Vec<AcrossRanking> {
    let mut rankings = Vec::new();
    for (problem, mut rivals) in by_problem(&super::testable(samples), Some(&over.0)) {
        let baselines = rivals.extract_if(.., |sample| by.is_none() && sample.entry.stands_apart()).count();
        if factors::by(&rivals, &over.0).len() < 2 {
            continue;
        }
        rivals.retain(|sample| factors::level(sample, &over.0).is_some());
        let mut keys = factors::varied(&rivals);
        keys.retain(|key| key.role != Role::Problem);
        if keys.len() > 1 {
            keys.insert(0, key::SETTING.clone());
        }
        for key in by.map_or(&keys[..], std::slice::from_ref) {
            let ranking = AcrossRanking::new(&problem, &rivals, [key, &over.0], criterion);
            rankings.extend(
                ranking.map(|ranking| AcrossRanking { leaves_out_baseline: baselines > 0, ..ranking }),
            );
        }
    }
    rankings
}

/// The nearest that single runs can come to the usual meaning of "best".
fn basis_for_best(samples: &[&Sample], over: &Key) -> Basis {
    if only_conflicts_can_tell(samples, Criterion::Success) {
        return Basis::Wins(Measure::CONFLICTS);
    }
    let by_cost = Basis::Wins(cost_unit(samples));

    // Cost may decide only between settings that a test by success has not separated.
    let can_test_each_pair = samples.iter().all(|sample| !sample.entry.is_independent())
        && factors::by(samples, over).values().all(|rivals| rivals.len() <= MOST_LEVELS_PAIRED);
    let have_costs = samples.iter().all(|sample| by_cost.can_measure(sample));
    if have_costs && (all_solved(samples) || can_test_each_pair) { by_cost } else { Basis::Solved }
}

/// Takes out the levels that lack a size at which others meet, if that leaves two. Returns the names of all
/// the levels that are then absent.
fn take_out_incomplete(holders: &mut Vec<&Sample>, all: &[&Sample], [key, over]: [&Key; 2]) -> Vec<Value> {
    let mut contested = factors::by(holders, over);
    contested.retain(|_, rivals| factors::by(rivals, key).len() > 1);
    let mut complete = factors::by(holders, key);
    complete.retain(|_, own| {
        let sizes = factors::by(own, over);
        contested.keys().all(|n| sizes.contains_key(n))
    });
    if complete.len() > 1 {
        holders
            .retain(|sample| factors::level(sample, key).is_some_and(|level| complete.contains_key(&level)));
    }
    let present = factors::by(holders, key);
    factors::by(all, key).into_keys().filter(|level| !present.contains_key(level)).collect()
}

impl AcrossRanking {
    fn new(
        problem: &Problem,
        samples: &[&Sample],
        [key, over]: [&Key; 2],
        criterion: Option<Criterion>,
    ) -> Option<Self> {
        let (mut holders, basis) = factor::holders(samples, key, |holders| match criterion {
            Some(criterion) => Basis::of(criterion, holders).for_single_runs(),
            None => basis_for_best(holders, over),
        });
        let missing = take_out_incomplete(&mut holders, samples, [key, over]);
        let is_by_best = criterion.is_none() && basis != Basis::Solved && basis.needs_a_solution();
        let table_of = |samples| {
            let table = CostTable::new(samples, basis);
            if is_by_best { table.with_success_first(over) } else { table }
        };
        let table = table_of(holders);
        let all_sizes: Vec<Value> = factors::by(&table.samples, over).into_keys().collect();
        let ranks_at = |size: &Value| Some((size.clone(), mean_ranks(&table, key, Some((over, size)))?));
        let sizes: Vec<(Value, Vec<f64>)> = all_sizes.iter().filter_map(ranks_at).collect();
        if sizes.len() < 2 {
            return None;
        }
        let is_shared = |size: &Value| sizes.iter().any(|(shared, _)| shared == size);
        // The ranks and every pair's test must rest on the same settings: those that all levels have. They
        // are taken level by level, so that the levels keep their order.
        let levels: Vec<Vec<usize>> = table.levels(key).into_values().collect();
        let common = Matching::new(&table, key, &Vec::from_iter(levels.iter().map(Vec::as_slice)));
        let ranked: HashSet<usize> = common.settings().into_iter().collect();
        let mut candidates = levels.concat();
        candidates
            .retain(|&index| factors::level(table.samples[index], over).is_some_and(|size| is_shared(&size)));
        let kept: Vec<&Sample> = candidates
            .iter()
            .filter(|index| ranked.contains(index))
            .map(|&index| table.samples[index])
            .collect();
        let unmatched = candidates.len() - kept.len();
        let lone_level = |other: Key| {
            let levels = factors::by(&kept, &other);
            if levels.len() != 1 || unmatched == 0 {
                return None;
            }
            Some((other, levels.into_keys().next()?))
        };
        let only_with = factors::varied(&table.samples).into_iter().filter_map(lone_level).collect();
        // From here on, only those settings count.
        let table = table_of(kept);
        let ranks = mean_ranks(&table, key, None)?;
        let mut factor = Factor::study(&table, key, |_| 0)?;
        factor.order.arrange_by(|&a, &b| denoised(ranks[a]).total_cmp(&denoised(ranks[b])));
        let mut flips = interactions::find(&table, &factor, std::slice::from_ref(over));
        flips.retain(|found| found.pattern == Pattern::Flips);
        Some(Self {
            over: Across(over.clone()),
            problem: problem.clone(),
            flips: (ranks.len().max(sizes.len()) <= MOST_LEVELS).then_some(flips),
            left_out: all_sizes.into_iter().filter(|size| !is_shared(size)).collect(),
            missing,
            is_by_best,
            only_with,
            unmatched,
            has_unequal_sets: table.samples.iter().any(|sample| {
                sample.entry.file.is_some() && sample.parts.len() != table.samples[0].parts.len()
            }),
            leaves_out_baseline: false,
            factor,
            ranks,
            problems: sizes,
        })
    }

    /// What the ranked problems have in common, after these words if there are any.
    pub fn described_after(&self, words: Option<String>) -> String {
        let mut parts = Vec::from_iter(words);
        if self.over.is_size() {
            parts.extend(self.problem.conditions());
        } else {
            parts.push(format!("at {}", self.problem));
        }
        parts.join(", ")
    }

    /// What follows "ranked by".
    pub fn rule(&self) -> String {
        let basis = self.factor.basis;
        let Some(measure) = basis.measure() else { return "success alone".to_owned() };
        match (basis.needs_a_solution(), self.is_by_best) {
            (false, _) => format!("{}, whether solved or not", measure.best_words()),
            (true, false) => format!("success, then by {}", measure.best_words()),
            (true, true) => format!("success, then by {}, then by fewest conflicts", measure.best_words()),
        }
    }

    pub fn about_sets(&self) -> Option<String> {
        self.has_unequal_sets.then(|| {
            let size = self.over.short();
            format!("The sets differ in their numbers of files. So that each weighs the same, the rank over all {size}s uses only as many of each as the smallest has, from the first by name. A rank at one {size} uses all its files.")
        })
    }

    /// Why its order may differ from the one that opens a report.
    pub fn caution(&self) -> Option<&'static str> {
        let is_by_cost = self.factor.basis != Basis::Solved && self.factor.basis.needs_a_solution();
        (is_by_cost && !self.is_exact()).then_some(
            "Ranks count who wins more often, and not by how much, so the mean cost may give another order.",
        )
    }

    /// Whether the searches are deterministic, so that nothing was left to chance or tested.
    pub fn is_exact(&self) -> bool {
        self.factor.family.pairs().all(|(.., pair)| pair.p.is_none())
    }

    /// Whether runs met seed by seed. Independent ones meet each of their rivals' runs.
    pub fn is_by_seed(&self) -> bool {
        !self.is_exact() && !self.factor.scope.is_independent
    }

    /// The levels that have the best mean rank at one size.
    pub fn leaders(ranks: &[f64]) -> Vec<usize> {
        let best = ranks.iter().copied().map(denoised).fold(f64::INFINITY, f64::min);
        (0..ranks.len()).filter(|&level| denoised(ranks[level]) == best).collect()
    }
}

/// `None` unless there are two levels or more, and all have like settings at that size.
fn mean_ranks(table: &CostTable, key: &Key, size: Option<(&Key, &Value)>) -> Option<Vec<f64>> {
    let mut levels: Vec<Vec<usize>> = table.levels(key).into_values().collect();
    for level in &mut levels {
        level.retain(|&index| {
            size.is_none_or(|(over, size)| factors::level(table.samples[index], over).as_ref() == Some(size))
        });
    }
    if levels.len() < 2 || levels.iter().any(Vec::is_empty) {
        return None;
    }
    let matching = Matching::new(table, key, &Vec::from_iter(levels.iter().map(Vec::as_slice)));
    if matching.repetitions.is_empty() {
        return None;
    }
    // A rank is one more than the rivals that did better, with ties counting half.
    let scores = matching.values(table);
    let count = scores.len() as f64;
    let average = stats::average(&scores);
    let rank = |&score: &f64| match table.basis {
        Basis::Solved => (count + 1.0) / 2.0 - count * (score - average) / 2.0,
        _ => 1.0 + (count - 1.0) * (1.0 - score),
    };
    Some(scores.iter().map(rank).collect())
}
