//! The settings of one problem from best to worst, and what the tests say of each.

use super::basis::{ranked_by_cost, sort_by_cost, sort_by_success};
use super::costs::CostTable;
use super::family::Family;
use super::matching::Matching;
use super::{Basis, Criterion, Pair, Power, Verdict, wins};
use crate::analysis::Sample;
use crate::support::order::Arrange;

/// A problem may have more baselines, but only this many are held against every setting.
const MOST_BASELINES: usize = 4;

pub struct Ranking<'s, 'a> {
    pub basis: Basis,
    /// The leader is first.
    pub places: Vec<Place<'s, 'a>>,
    /// The places of the baselines.
    pub baselines: Vec<usize>,
    /// Settings whose runs lack the numbers that the basis needs.
    pub unmeasured: Vec<&'s Sample<'a>>,
    /// Baselines that stay out, because their nodes are not the others' nodes.
    pub other_baselines: Vec<&'s Sample<'a>>,
    /// The tests know each setting by its place among the members.
    pub tests: Family,
    pub members: Vec<&'s Sample<'a>>,
    pub power: Option<Power>,
}

pub struct Place<'s, 'a> {
    pub sample: &'s Sample<'a>,
    pub member: usize,
    /// It cannot if the basis needs a solution, and it has none.
    pub can_lead: bool,
    /// Its figure over all its runs.
    pub value: f64,
    /// The leader is side a. The leader itself has none.
    pub against_leader: Option<Pair>,
    /// The places of the settings that are clearly ahead of it, in ascending order.
    pub behind: Vec<usize>,
    /// How it stands to each baseline.
    pub to_baselines: Vec<Verdict>,
}

impl Place<'_, '_> {
    /// How the leader stands to it.
    pub fn leaders_verdict(&self) -> Verdict {
        Verdict::of(self.against_leader.as_ref())
    }
}

impl<'s, 'a> Ranking<'s, 'a> {
    pub fn new(all: &[&'s Sample<'a>], criterion: Criterion) -> Self {
        let candidates = if criterion == Criterion::Ert { ranked_by_cost(all) } else { all.to_vec() };
        let is_left_out = |sample: &&Sample| sample.entry.stands_apart() && candidates.len() < all.len();
        let other_baselines = all.iter().copied().filter(is_left_out).collect();
        let basis = Basis::of(criterion, &candidates);
        let (mut samples, mut unmeasured): (Vec<&Sample>, Vec<&Sample>) =
            candidates.iter().partition(|sample| basis.can_measure(sample));
        // Runs that a budget has cut lack a duration, and ranking the rest would favour the slow ones' rivals.
        if basis.uses_time() && unmeasured.iter().any(|sample| sample.budget.is_some()) {
            unmeasured.append(&mut samples);
        }
        match basis {
            Basis::Cost(unit) => sort_by_cost(&mut samples, unit),
            _ => sort_by_success(&mut samples),
        }
        let table = CostTable::new(samples, basis);
        let values = values_of_each(&table);
        let mut order = table.everyone();
        order.arrange_by(|&a, &b| basis.better_first(values[a], values[b]));
        let baselines: Vec<usize> = order
            .iter()
            .copied()
            .filter(|&index| table.samples[index].entry.is_baseline())
            .take(MOST_BASELINES)
            .collect();
        let pivots: Vec<usize> = order.iter().take(1).chain(&baselines).copied().collect();
        let family = Family::test(order.len(), &pivots, |a, b| {
            Pair::of(&table, Matching::of_two_settings(&table, a, b))
        });
        let ahead = family.ahead_of_each(order.len());
        // Wins need not be transitive, and a setting must not lead one that clearly beats it.
        if basis.is_by_wins() {
            order.arrange_by_key(|&index| (!basis.can_lead(table.samples[index]), ahead[index].len()));
        }
        let mut place_of = vec![0; order.len()];
        for (place, &index) in order.iter().enumerate() {
            place_of[index] = place;
        }
        let place = |&index: &usize| {
            let mut behind: Vec<usize> = ahead[index].iter().map(|&other| place_of[other]).collect();
            behind.sort_unstable();
            Place {
                sample: table.samples[index],
                member: index,
                can_lead: basis.can_lead(table.samples[index]),
                value: values[index],
                against_leader: family.pair(order[0], index),
                behind,
                to_baselines: baselines.iter().map(|&baseline| family.verdict(index, baseline)).collect(),
            }
        };
        let places: Vec<Place> = order.iter().map(place).collect();
        let leaders_pairs = places.iter().filter_map(|place| place.against_leader.as_ref());
        Self {
            basis,
            power: Power::of(&table, leaders_pairs, family.size),
            places,
            baselines: baselines.iter().map(|&index| place_of[index]).collect(),
            unmeasured,
            other_baselines,
            tests: family,
            members: table.samples.clone(),
        }
    }

    /// The leader, and the settings that were tested against it and that nothing is clearly ahead of.
    pub fn among_best(&self) -> impl Iterator<Item = &Place<'s, 'a>> {
        let is_tested = |(place, found): &(usize, &Place)| {
            *place == 0 || matches!(found.leaders_verdict(), Verdict::NotSeparated | Verdict::Behind)
        };
        self.places
            .iter()
            .enumerate()
            .filter(is_tested)
            .map(|(_, found)| found)
            .filter(|found| found.can_lead && found.behind.is_empty())
    }

    /// Whether the tests over all settings put one of these two clearly ahead of the other.
    pub fn separates(&self, a: usize, b: usize) -> Option<bool> {
        let place = |index: usize| self.places.iter().position(|place| place.sample.index == index);
        let (a, b) = (place(a)?, place(b)?);
        Some(self.places[a].behind.contains(&b) || self.places[b].behind.contains(&a))
    }
}

/// Each setting's own figure: its share of solved runs, its cost, its mean, or its share of wins against the others.
pub fn values_of_each(table: &CostTable) -> Vec<f64> {
    if table.basis.is_by_wins() {
        return wins::of_each_setting(table);
    }
    table.samples.iter().map(|sample| sample.value(table.basis.metric()).unwrap_or(f64::INFINITY)).collect()
}
