//! Where the lead of one level over another depends on a second factor.

use super::costs::CostTable;
use super::family::judge_together;
use super::matching::Matching;
use super::{Factor, Pair, Verdict, evidence, over_groups};
use crate::analysis::groups;
use crate::search::{Key, Value};
use crate::stats::{self, ALPHA};
use crate::support::order::Arrange;
use crate::support::parallel;

/// Factors with more levels are not searched.
pub const MOST_LEVELS: usize = 12;

/// One pair of levels, tested apart at each level of another factor.
pub struct Interaction {
    pub factor: Key,
    /// Side a is the one that is clearly ahead somewhere.
    pub levels: [Value; 2],
    pub other: Key,
    pub parts: Vec<(Value, Pair)>,
    pub pattern: Pattern,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pattern {
    /// Each side is clearly ahead somewhere.
    Flips,
    /// The lead is clear in one part alone, and a test shows it to be larger there than in each other part.
    LargerInOne,
}

struct Split {
    levels: [Value; 2],
    other: Key,
    /// Each level of the other factor, with the settings of a and of b there.
    parts: Vec<(Value, [Vec<usize>; 2], Pair)>,
}

/// The tests of one factor's parts are one Holm family, which is widened to allow for all `varied` factors.
pub fn find(table: &CostTable, factor: &Factor, varied: &[Key]) -> Vec<Interaction> {
    let groups = table.levels(&factor.key);
    let is_small = |key: &Key| table.levels(key).len() <= MOST_LEVELS;
    let others: Vec<&Key> = varied
        .iter()
        .filter(|other| !factor.key.covers(other) && is_small(other) && groups.len() <= MOST_LEVELS)
        .collect();
    let questions: Vec<(usize, usize, &Key)> =
        factor.family.pairs().flat_map(|(a, b, _)| others.iter().map(move |other| (a, b, *other))).collect();
    let split = |&(a, b, other): &(usize, usize, &Key)| {
        let of_b = table.by(&groups[b], other);
        let part = |(level, of_a): (Value, Vec<usize>)| {
            let sides = [of_a, of_b.get(&level)?.clone()];
            let pair = Pair::of(table, Matching::new(table, &factor.key, &[&sides[0], &sides[1]]))?;
            Some((level, sides, pair))
        };
        let parts: Vec<_> = table.by(&groups[a], other).into_iter().filter_map(part).collect();
        Split { levels: [a, b].map(|level| factor.levels[level].value.clone()), other: other.clone(), parts }
    };
    let mut splits: Vec<Split> = parallel::map(&questions, split);
    splits.retain(|split| split.parts.len() > 1);
    let pairs: Vec<&mut Pair> =
        splits.iter_mut().flat_map(|split| &mut split.parts).map(|(.., pair)| pair).collect();
    let for_other_factors = pairs.len() * varied.len().saturating_sub(1);
    let family = judge_together(pairs, for_other_factors);
    splits.into_iter().filter_map(|split| split.interaction(table, &factor.key, family)).collect()
}

impl Split {
    fn interaction(self, table: &CostTable, factor: &Key, family: usize) -> Option<Interaction> {
        let with = |verdict: Verdict| -> Vec<usize> {
            (0..self.parts.len()).filter(|&part| self.parts[part].2.verdict == verdict).collect()
        };
        let (pattern, is_reversed) = match (&with(Verdict::Ahead)[..], &with(Verdict::Behind)[..]) {
            ([_, ..], [_, ..]) => (Pattern::Flips, false),
            (&[lone], []) if self.stands_out(table, factor, lone, family) => (Pattern::LargerInOne, false),
            ([], &[lone]) if self.stands_out(table, factor, lone, family) => (Pattern::LargerInOne, true),
            _ => return None,
        };
        let mut levels = self.levels;
        if is_reversed {
            levels.reverse();
        }
        let oriented =
            |(level, _, pair): (Value, _, Pair)| (level, if is_reversed { pair.reversed() } else { pair });
        Some(Interaction {
            factor: factor.clone(),
            levels,
            other: self.other,
            parts: self.parts.into_iter().map(oriented).collect(),
            pattern,
        })
    }

    /// A larger p-value elsewhere is no evidence, so the difference between the leads is tested itself.
    fn stands_out(&self, table: &CostTable, factor: &Key, lone: usize, family: usize) -> bool {
        if table.basis.is_by_cost() || self.parts.iter().any(|(.., pair)| pair.scope.is_independent) {
            return false;
        }
        let leads = |part: usize| -> foldhash::HashMap<u32, f64> {
            let sides = &self.parts[part].1;
            let matching = Matching::new(table, factor, &[&sides[0], &sides[1]]);
            let trials = matching.trials(table);
            let differences = evidence::differences([&trials[0], &trials[1]], table.basis);
            matching.repetitions.into_iter().zip(differences).collect()
        };
        let mut here: Vec<(u32, f64)> = leads(lone).into_iter().collect();
        here.arrange_by_key(|(repetition, _)| *repetition);
        let settings = self.parts.iter().flat_map(|(_, sides, _)| sides.concat());
        let groups = groups::count(&Vec::from_iter(settings.map(|index| table.samples[index])));
        let direction = self.parts[lone].2.effect.value.signum();
        (0..self.parts.len()).filter(|&part| part != lone).all(|part| {
            let there = leads(part);
            let gap_of = |&(repetition, lead): &(u32, f64)| {
                Some((repetition, direction * (lead - there.get(&repetition)?)))
            };
            let (repetitions, gaps): (Vec<u32>, Vec<f64>) = here.iter().filter_map(gap_of).unzip();
            let p = stats::sign_flip_test(&gaps)
                .max(groups.map_or(0.0, |groups| over_groups::test_of_mean(&repetitions, &gaps, groups)));
            gaps.iter().sum::<f64>() > 0.0 && p * (family as f64) < ALPHA
        })
    }
}
