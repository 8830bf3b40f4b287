//! What each varied parameter does.

use super::best::{Best, level_for_cost};
use crate::analysis::compare::{Basis, Comparison, Factor, Interaction, Pair, Pattern};
use crate::analysis::{factors, those, without_baselines};
use crate::search::{Key, Value, key};
use crate::stats::ALPHA;

const FEWEST_LEVELS_OF_A_TREND: usize = 3;

pub struct Effect<'c> {
    /// The parameter as the deciding criterion sees it. The shape's places are those of its levels.
    pub factor: &'c Factor,
    pub shape: Shape,
    /// The label, algorithm or choice that alone has this parameter, where there are others.
    pub only_for: Option<(Key, Value)>,
    /// Whether the same value is the sole best at each of several problems.
    pub holds_everywhere: bool,
    /// How the effect changes with another parameter, if it does so significantly.
    pub exception: Option<&'c Interaction>,
}

pub enum Shape {
    /// All values gave the same runs.
    Identical,
    NotSignificant,
    TooFewRuns,
    /// The smallest value against the largest. No pair of values differs significantly in the other direction.
    Trend(Pair),
    Best(Best<usize>),
}

impl Effect<'_> {
    /// Whether its values are numbers, of which both the smallest and the largest are beaten.
    pub fn peaks_in_the_middle(&self) -> bool {
        let levels = &self.factor.levels;
        let Shape::Best(best) = &self.shape else { return false };
        let is_ordered = levels.iter().all(|level| level.value.number().is_some());
        is_ordered && best.winners.iter().all(|winner| (1..levels.len() - 1).contains(winner))
    }
}

/// The effects at the `focus`, with the largest first.
pub fn find<'c>(focus: &'c Comparison, all: &[Comparison]) -> Vec<Effect<'c>> {
    let mut effects = Vec::new();
    for leading in focus.leading_factors() {
        let Some((factor, shape)) = shape_of(leading, focus) else { continue };
        let winner = sole_winner(factor, &shape);
        let wins_there = |comparison: &Comparison| {
            let same = comparison.leading_factors().find(|other| other.key == factor.key);
            let found = same.and_then(|same| shape_of(same, comparison));
            found.is_some_and(|(factor, shape)| sole_winner(factor, &shape) == winner)
        };
        let upsets = |found: &&Interaction| {
            let has = |level: usize| found.levels.contains(&factor.levels[level].value);
            let is_relevant = match &shape {
                Shape::Best(Best { winners, runner_up: Some((rival, _)), .. }) => {
                    has(winners[0]) && (found.pattern == Pattern::Flips || has(*rival))
                }
                _ => found.pattern == Pattern::Flips,
            };
            found.factor == factor.key && is_relevant
        };
        effects.push(Effect {
            factor,
            only_for: only_for(factor, focus),
            holds_everywhere: winner.is_some() && all.len() > 1 && all.iter().all(wins_there),
            exception: focus
                .interactions
                .iter()
                .filter(upsets)
                .min_by_key(|found| found.pattern != Pattern::Flips),
            shape,
        });
    }
    effects
}

fn sole_winner<'c>(factor: &'c Factor, shape: &Shape) -> Option<&'c Value> {
    match shape {
        Shape::Best(best) if best.runner_up.is_some() => Some(&factor.levels[best.winners[0]].value),
        _ => None,
    }
}

/// `None` unless all its values can be held against each other, with nothing else changing too.
fn shape_of<'c>(leading: &'c Factor, comparison: &'c Comparison) -> Option<(&'c Factor, Shape)> {
    let pairs = || leading.family.pairs().map(|(.., pair)| pair);
    let is_fair = pairs().all(|pair| pair.scope.confounded.is_empty());
    let is_whole = leading.family.not_compared().next().is_none();
    if !is_fair || !is_whole || leading.levels.iter().all(|level| !level.can_lead) {
        return None;
    }
    if leading.basis.is_repeatable() && pairs().all(|pair| pair.is_identical) {
        return Some((leading, Shape::Identical));
    }
    if let Some(ends) = trend(leading, ALPHA) {
        return Some((leading, Shape::Trend(ends)));
    }
    let mut factor = leading;
    let mut best = Best::among(&leading.order, leading.basis, &leading.family, ALPHA)?;
    if best.winners.len() > 1
        && leading.basis == Basis::Solved
        && let Some(by_cost) = by_cost(leading, comparison)
    {
        let alpha = level_for_cost(&comparison.samples);
        if best.winners.len() == leading.levels.len()
            && let Some(ends) = trend(by_cost, alpha)
        {
            return Some((by_cost, Shape::Trend(ends)));
        }
        let mut order = by_cost.order.clone();
        order.retain(|level| best.winners.contains(level));
        factor = by_cost;
        best = Best::among(&order, by_cost.basis, &by_cost.family, alpha)?;
    }
    let shape = match best.winners.len() == factor.levels.len() {
        true if best.lacks_data => Shape::TooFewRuns,
        true => Shape::NotSignificant,
        false => Shape::Best(best),
    };
    Some((factor, shape))
}

/// The same factor by cost, where the same values have a cost.
fn by_cost<'c>(leading: &Factor, comparison: &'c Comparison) -> Option<&'c Factor> {
    let is_twin = |other: &&Factor| {
        let has_same_levels =
            other.levels.iter().map(|level| &level.value).eq(leading.levels.iter().map(|level| &level.value));
        other.key == leading.key && other.basis.is_by_cost() && has_same_levels
    };
    comparison.factors.iter().find(is_twin)
}

/// Numeric levels are in ascending order.
fn trend(factor: &Factor, alpha: f64) -> Option<Pair> {
    let count = factor.levels.len();
    let is_ordered = factor.levels.iter().all(|level| level.value.number().is_some());
    let has_all_pairs = factor.family.pairs().count() == count * (count - 1) / 2;
    if count < FEWEST_LEVELS_OF_A_TREND || !is_ordered || !has_all_pairs {
        return None;
    }
    let ends = factor.family.pair(0, count - 1)?;
    let direction = ends.verdict_at(alpha);
    let has_reversal = factor.family.pairs().any(|(.., pair)| pair.verdict == direction.reversed());
    (direction.is_clear() && !has_reversal).then_some(ends)
}

fn only_for(factor: &Factor, comparison: &Comparison) -> Option<(Key, Value)> {
    let contenders = without_baselines(&comparison.samples);
    let used = factor.scope.settings.concat();
    let holders = those(&contenders, |sample| used.contains(&sample.index));
    for key in [key::LABEL.clone(), key::ALGORITHM.clone()].into_iter().chain(factors::varied(&contenders)) {
        let Some((level, family)) = factors::by(&holders, &key).into_iter().next() else { continue };
        let is_held = factor.scope.held.iter().any(|(held, _)| *held == key);
        if family.len() == holders.len() && !is_held && factors::by(&contenders, &key).len() > 1 {
            return Some((key, level));
        }
    }
    None
}
