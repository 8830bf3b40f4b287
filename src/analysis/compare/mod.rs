//! Which settings are best, and which choices matter. Every finding is a value here, with its evidence,
//! and the report only puts it into words.
//!
//! Settings share seeds, so the seed is the unit: each gives one number to a test. Taking every run
//! as independent would find differences that are not there. Only imported runs may have other seeds.

mod across;
mod basis;
mod caveats;
mod costs;
mod evidence;
mod factor;
mod family;
mod independent;
#[cfg(test)]
mod independent_tests;
mod interactions;
mod matching;
mod over_groups;
mod pair;
mod pools;
mod power;
mod ranking;
#[cfg(test)]
mod tests;
mod unseparated;
mod variance;
mod wins;

use foldhash::HashMap;
use indexmap::IndexMap;

pub use self::across::{Across, AcrossRanking, rank_across};
pub use self::basis::{Basis, cost_unit, count_alike, ranked_by_cost, share_an_algorithm, sort_by_success};
pub use self::caveats::{Caveat, about_groups, about_times, about_units, given_budget};
use self::costs::CostTable;
pub use self::factor::Factor;
pub use self::family::{Family, MOST_LEVELS_PAIRED};
pub use self::interactions::{Interaction, Pattern};
pub use self::matching::Scope;
pub use self::over_groups::test_of_mean;
pub use self::pair::{Pair, Verdict};
pub use self::pools::{Contest, Obstacle, is_thin};
pub use self::power::Power;
pub use self::ranking::{Place, Ranking};
pub use self::variance::{TwoWay, VarianceShare};
use super::{Sample, factors, none_solved, those};
pub use crate::experiment::metric::Criterion;
use crate::search::{FIXED, GOAL, Goal, Key, Measure, Problem, Role, key};
use crate::support::order::{Arrange, arrange_keys};
use crate::support::parallel;

#[derive(Clone, Copy)]
pub struct Query<'r> {
    /// The question that leads. The settings are also ranked by the other of success and cost.
    pub criterion: Criterion,
    /// Whether the factors are studied by that other question too, and conflicts lead where nothing solves.
    pub seeks_best: bool,
    /// The one factor to study, in place of all that vary.
    pub by: Option<&'r Key>,
}

/// All that is found about the settings of one problem.
pub struct Comparison<'s, 'a> {
    pub problem: Problem,
    /// The part of the problem that is itself being compared, as with `--by n`. Nothing is ranked then.
    pub across: Option<Key>,
    pub criterion: Criterion,
    pub samples: Vec<&'s Sample<'a>>,
    /// The leading question comes first in both.
    pub rankings: Vec<Ranking<'s, 'a>>,
    pub factors: Vec<Factor>,
    pub interactions: Vec<Interaction>,
    pub variance: Vec<VarianceShare>,
    pub two_way: Vec<TwoWay>,
    pub caveats: Vec<Caveat<'s, 'a>>,
}

pub fn compare<'s, 'a>(samples: &[&'s Sample<'a>], query: Query) -> Vec<Comparison<'s, 'a>> {
    let across = query.by.filter(|key| key.role == Role::Problem);
    parallel::map(by_problem(&testable(samples), across), |(problem, samples)| {
        Comparison::new(problem, across, samples, query)
    })
}

/// A note names the settings that this leaves out.
fn testable<'s, 'a>(samples: &[&'s Sample<'a>]) -> Vec<&'s Sample<'a>> {
    those(samples, |sample| !sample.is_dependent())
}

/// Groups settings by their problem, in ascending order of n. The part `across` tells none apart.
pub fn by_problem<'s, 'a>(
    samples: &[&'s Sample<'a>],
    across: Option<&Key>,
) -> IndexMap<Problem, Vec<&'s Sample<'a>>> {
    let mut problems: IndexMap<Problem, Vec<&Sample>> = IndexMap::new();
    for &sample in samples {
        let mut problem = sample.entry.problem();
        match across.map(Key::name) {
            Some(name) if name == key::N.name() => {
                problem.n = 0;
                problem.instances = sample.entry.instances_by_formula().or(problem.instances);
            }
            Some(name) if name == FIXED.name => problem.fixed.clear(),
            Some(name) if name == GOAL.name => problem.goal = Goal::First,
            Some(name) if sample.entry.setting.get(name).is_some() => {
                problem.instances = problem.instances.map(|instances| instances.without(name));
            }
            _ => {}
        }
        problems.entry(problem).or_default().push(sample);
    }
    arrange_keys(&mut problems, |a, b| a.n.cmp(&b.n));
    problems
}

/// Whether the criterion needs a solution, which no run has, while some have a board.
pub fn only_conflicts_can_tell(samples: &[&Sample], criterion: Criterion) -> bool {
    none_solved(samples)
        && Basis::of(criterion, &[]).needs_a_solution()
        && samples.iter().any(|sample| sample.has(Measure::CONFLICTS))
}

impl<'s, 'a> Comparison<'s, 'a> {
    fn new(problem: Problem, across: Option<&Key>, samples: Vec<&'s Sample<'a>>, mut query: Query) -> Self {
        if query.seeks_best && only_conflicts_can_tell(&samples, query.criterion) {
            query.criterion = Criterion::By(Measure::CONFLICTS);
        }
        let other = if query.criterion == Criterion::Success { Criterion::Ert } else { Criterion::Success };
        let criteria = [query.criterion, other];
        let rankings = match across {
            Some(_) => Vec::new(),
            None => criteria.map(|criterion| Ranking::new(&samples, criterion)).into(),
        };
        let mut comparison = Self {
            problem,
            across: across.cloned(),
            criterion: query.criterion,
            samples,
            rankings,
            factors: Vec::new(),
            interactions: Vec::new(),
            variance: Vec::new(),
            two_way: Vec::new(),
            caveats: Vec::new(),
        };
        // A baseline is a setting to hold the others against, not a level to average with them.
        let mut contenders = comparison.samples.clone();
        contenders.retain(|sample| query.by.is_some() || !sample.entry.stands_apart());
        let varied = factors::varied(&contenders);
        let mut studied = query.by.map_or(varied.clone(), |key| vec![key.clone()]);
        if query.by.is_none() {
            comparison.describe_factors(&contenders, &mut studied);
        }
        for (place, &criterion) in criteria.iter().enumerate().take(1 + usize::from(query.seeks_best)) {
            // Most factors apply to the same settings, so their table is read from the rows only once.
            let mut last_table: Option<CostTable> = None;
            for key in &studied {
                let (holders, basis) =
                    factor::holders(&contenders, key, |holders| Basis::of(criterion, holders));
                last_table.take_if(|table| !table.is_of(&holders, basis));
                let table = last_table.get_or_insert_with(|| CostTable::new(holders, basis));
                comparison.study(table, key, criterion, if place == 0 { &varied } else { &[] });
            }
        }
        let of_factors = comparison.factors.iter().map(|factor| factor.basis);
        let bases: Vec<Basis> =
            comparison.rankings.iter().map(|ranking| ranking.basis).chain(of_factors).collect();
        comparison.caveats = caveats::find(&comparison.samples, &comparison.rankings, &bases);
        comparison
    }

    /// Finds the shares of the variance, sorts the factors by them, and makes the two-way tables.
    fn describe_factors(&mut self, contenders: &[&Sample], factors: &mut [Key]) {
        let basis = Basis::of(self.criterion, contenders);
        // A mean of expected costs is no expected cost, and may be infinite.
        if basis.is_by_cost() || factors.len() < 2 {
            return;
        }
        let table = CostTable::new(those(contenders, |sample| basis.can_measure(sample)), basis);
        let values = ranking::values_of_each(&table);
        self.variance = variance::variance_shares(&table, &values, factors);
        factors
            .arrange_by(|a, b| self.share_of(b).unwrap_or(0.0).total_cmp(&self.share_of(a).unwrap_or(0.0)));
        self.two_way = variance::two_way_tables(&table, &values, &Vec::from_iter(factors.iter()));
    }

    /// Studies one factor, and how it interacts with these `others`.
    fn study(&mut self, table: &CostTable, key: &Key, criterion: Criterion, others: &[Key]) {
        let ranking = self.rankings.iter().find(|ranking| ranking.basis.criterion() == criterion);
        let ranked = ranking.into_iter().flat_map(|ranking| &ranking.places);
        let places: HashMap<usize, usize> = ranked.map(|place| place.sample.index).zip(0..).collect();

        let place_of = |sample: &Sample| places.get(&sample.index).copied().unwrap_or(places.len());
        if let Some(factor) = Factor::study(table, key, place_of) {
            self.interactions.extend(interactions::find(table, &factor, others));
            self.factors.push(factor);
        }
    }

    /// The factor's share of the variance between settings.
    pub fn share_of(&self, factor: &Key) -> Option<f64> {
        self.variance.iter().find(|part| part.factors == std::slice::from_ref(factor)).map(|part| part.share)
    }

    /// The board size, unless sizes are being compared.
    pub fn n(&self) -> Option<usize> {
        (self.across.as_ref() != Some(&key::N)).then_some(self.problem.n)
    }

    /// The factors as the leading question sees them.
    pub fn leading_factors(&self) -> impl Iterator<Item = &Factor> {
        self.factors.iter().filter(|factor| factor.basis.criterion() == self.criterion)
    }
}
