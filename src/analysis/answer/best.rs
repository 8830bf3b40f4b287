//! The one meaning of "best": solves more often; where that does not separate them, costs less; where
//! nothing solves, ends with fewer conflicts.

use crate::analysis::compare::{
    Across, Basis, Comparison, Criterion, Family, Pair, Ranking, Verdict, rank_across,
};
use crate::analysis::{Sample, all_solved, without_baselines};
use crate::search::key::SETTING;
use crate::stats::ALPHA;

/// Success has had its 5% of false alarms already. Cost may add only this, which makes 7% at most.
const ALPHA_OF_SECOND_TEST: f64 = 0.02;

/// The level of a test by cost, among settings that success has not separated.
pub fn level_for_cost(samples: &[&Sample]) -> f64 {
    if all_solved(samples) { ALPHA } else { ALPHA_OF_SECOND_TEST }
}

/// The best of some rivals.
pub struct Best<T> {
    /// The criterion that had the last word.
    pub basis: Basis,
    /// More than one is a tie. The one with the best figure is first.
    pub winners: Vec<T>,
    /// A sole winner's closest rival, with the test between the two.
    pub runner_up: Option<(T, Pair)>,
    /// Whether the runs or the tunings are so few that no test could have broken the tie.
    pub lacks_data: bool,
}

impl Best<usize> {
    /// `order` has the rivals' places in the `family`, the best first. It is `None` if there are no rivals.
    pub fn among(order: &[usize], basis: Basis, family: &Family, alpha: f64) -> Option<Self> {
        let mut winners = family.unbeaten(order, alpha);
        // Wins can go round in a circle.
        if winners.is_empty() {
            winners = order.to_vec();
        }
        let first = *winners.first()?;
        let mut runner_up = None;
        if winners.len() == 1
            && let Some(&next) = order.iter().find(|&&rival| rival != first)
        {
            match family.pair(first, next).filter(|pair| pair.verdict_at(alpha) == Verdict::Ahead) {
                Some(pair) => runner_up = Some((next, pair)),
                None => winners.push(next),
            }
        }
        let lacks_data =
            winners[1..].iter().any(|&other| family.verdict(first, other) == Verdict::TooFewSeeds);
        Some(Self { basis, winners, runner_up, lacks_data })
    }
}

/// The best settings of one problem.
pub struct BestSettings<'c, 'a> {
    pub comparison: &'c Comparison<'c, 'a>,
    pub best: Best<&'c Sample<'a>>,
}

impl<'c, 'a> BestSettings<'c, 'a> {
    pub(super) fn of(comparison: &'c Comparison<'c, 'a>) -> Option<Self> {
        let [leading, other] = &comparison.rankings[..] else { return None };
        let mut best = best_in(leading, ALPHA)?;
        if leading.basis == Basis::Solved && best.winners.len() > 1 {
            // Fewer settings may share an algorithm, and can then be compared by nodes.
            let narrowed = (best.winners.len() < comparison.samples.len())
                .then(|| Ranking::new(&best.winners, Criterion::Ert));
            let by_cost = narrowed.as_ref().unwrap_or(other);
            if by_cost.unmeasured.is_empty() {
                best = best_in(by_cost, level_for_cost(&best.winners)).unwrap_or(best);
            }
        }
        Some(Self { comparison, best })
    }

    /// The winner, if it has beaten a rival.
    pub fn sole_winner(&self) -> Option<&'c Sample<'a>> {
        self.best.runner_up.as_ref().map(|_| self.best.winners[0])
    }

    pub fn is_tie(&self) -> bool {
        self.best.winners.len() > 1
    }
}

/// The setting whose mean rank over all the problems is significantly better than that of every other, baselines
/// aside. All the problems together may separate settings that no single one does.
pub fn overall<'c, 'a>(samples: &[&'c Sample<'a>], criterion: Criterion) -> Option<&'c Sample<'a>> {
    let over = Across::usual(samples.iter().map(|sample| sample.entry));
    let contenders = without_baselines(samples);
    let [ranking] = &rank_across(&contenders, &over, criterion.unless_usual(), Some(&SETTING))[..] else {
        return None;
    };
    let factor = &ranking.factor;
    let (&leader, others) = factor.order.split_first()?;
    let has_all = factor.scope.settings.concat().len() == contenders.len();
    let is_steady = ranking.flips.as_ref().is_some_and(Vec::is_empty);
    let is_ahead = others.iter().all(|&other| factor.family.verdict(leader, other) == Verdict::Ahead);
    if !has_all || !is_steady || !is_ahead || ranking.is_exact() {
        return None;
    }
    contenders.into_iter().find(|sample| factor.scope.settings[leader].contains(&sample.index))
}

/// `None` if no setting has anything to lead with.
fn best_in<'c, 'a>(ranking: &Ranking<'c, 'a>, alpha: f64) -> Option<Best<&'c Sample<'a>>> {
    let best = best_of_members(ranking, alpha);
    if ranking.other_baselines.is_empty() {
        return best;
    }
    // A baseline of another algorithm is not ranked by nodes. The best of the rest must still beat it, in time.
    let leader = best.iter().map(|best| best.winners[0]);
    let rivals: Vec<&Sample> = leader.chain(ranking.other_baselines.iter().copied()).collect();
    let by_time = best_of_members(&Ranking::new(&rivals, Criterion::Ert), alpha);
    by_time.filter(|found| found.winners.iter().any(|winner| winner.entry.stands_apart())).or(best)
}

fn best_of_members<'c, 'a>(ranking: &Ranking<'c, 'a>, alpha: f64) -> Option<Best<&'c Sample<'a>>> {
    ranking.places.iter().find(|place| place.can_lead)?;
    let working = ranking.places.iter().filter(|place| !place.sample.summary.only_crashed());
    let order: Vec<usize> = working.map(|place| place.member).collect();
    let best = Best::among(&order, ranking.basis, &ranking.tests, alpha)?;
    let sample = |member: usize| ranking.members[member];
    Some(Best {
        basis: best.basis,
        winners: best.winners.into_iter().map(sample).collect(),
        runner_up: best.runner_up.map(|(member, pair)| (sample(member), pair)),
        lacks_data: best.lacks_data,
    })
}
