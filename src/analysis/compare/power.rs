//! How small a difference a comparison's seeds would find.
//!
//! The figures are for a rival that is worse than the leader by that much, and whose luck is independent
//! of the leader's. Shared seeds usually do better than that, and Holm's adjustment is taken at its
//! strictest. So the figures err on the safe side.

use super::costs::CostTable;
use super::{Basis, Pair};
use crate::analysis::groups::{FEWEST_TUNINGS, SamplingUnit};
use crate::experiment::metric::Metric;
use crate::stats::{self, ALPHA, LogRatio, average};

/// The share of studies in which the difference is to be found. The promise is 80%, and the formulas fall up to three
/// points short of their aim.
const POWER: f64 = 0.85;
/// Wilcoxon's test needs this many times the seeds of a t test, on normal data.
const RANK_TEST_LOSS: f64 = std::f64::consts::PI / 3.0;
const MOST_SEEDS: u64 = 1 << 40;
/// The logarithm of the largest ratio of costs that is worth naming.
const LARGEST_LOG_RATIO: f64 = 7.0;

pub struct Power {
    pub basis: Basis,
    pub seeds: u64,
    pub groups: Option<Groups>,
    pub unit: SamplingUnit,
    /// Whether the leader's runs are too few to show how much they vary.
    pub is_rough: bool,
    /// The number of tests that the p-values are adjusted for.
    tests: usize,
    luck: Luck,
}

/// The units of the tests, where each has several runs.
pub struct Groups {
    pub count: u64,
    /// The variance of one group's effect, as the leader's pairs show it.
    variance: f64,
}

/// How much the leader's results vary from seed to seed.
enum Luck {
    /// Each of the leader's settings solves this share. Settings that are lucky on the same seeds make
    /// their average vary `inflation` times as much as independent ones would.
    Solved { shares: Vec<f64>, inflation: f64 },
    /// The variance that one seed adds to the logarithm of the leader's cost, at the most.
    Cost { variance: f64 },
    /// The variance of one seed's share of wins, over this many contests.
    Wins { variance: f64, contests: usize },
}

impl Power {
    /// The leader is side a of each pair. `None` if nothing was tested, or the leader never solved.
    pub fn of<'p>(table: &CostTable, pairs: impl Iterator<Item = &'p Pair>, tests: usize) -> Option<Self> {
        let tested: Vec<&Pair> = pairs.filter(|pair| pair.p.is_some()).collect();
        // The formulas are those of paired tests.
        if tested.iter().any(|pair| pair.scope.is_independent) {
            return None;
        }
        let weakest = tested.iter().min_by_key(|pair| (pair.seeds, pair.scope.settings[0].len()))?;
        let is_leaders = |index: &usize| weakest.scope.settings[0].contains(&table.samples[*index].index);
        let settings: Vec<usize> = table.everyone().into_iter().filter(is_leaders).collect();
        if settings.iter().all(|&index| !table.basis.can_lead(table.samples[index])) {
            return None;
        }
        let most_observed = |is_over_groups: bool| {
            let pairs = tested.iter().filter(|pair| pair.groups.is_some() == is_over_groups);
            pairs.filter_map(|pair| variance_of(pair)).reduce(f64::max)
        };
        let groups = tested.iter().filter_map(|pair| pair.groups).min();
        let groups =
            groups.map(|count| Groups { count: count as u64, variance: most_observed(true).unwrap_or(0.0) });
        let mut is_rough = false;
        let luck = match table.basis {
            // A measure may have any spread, and no rule is known to hold for them all.
            Basis::Mean(_) => return None,
            Basis::Solved => luck_in_solving(table, &settings),
            Basis::Cost(unit) => {
                let cost_of = |index: usize| table.samples[index].get(Metric::Ert(unit));
                is_rough = settings.iter().any(|&index| cost_of(index).is_some_and(|cost| cost.is_rough));
                // A deterministic leader has no spread, and then its rivals' must do.
                let own = most_variance(&seed_totals(table, &settings))?;
                Luck::Cost {
                    variance: if own > 0.0 {
                        own
                    } else {
                        most_observed(false).or(most_observed(true))? / 2.0
                    },
                }
            }
            Basis::Wins(_) => {
                let observed = most_observed(false).unwrap_or(0.0);
                let of_fair_coins = 0.25 / settings.len() as f64;
                Luck::Wins { variance: observed.max(of_fair_coins), contests: settings.len() }
            }
        };
        Some(Self {
            basis: table.basis,
            seeds: weakest.seeds as u64,
            groups,
            unit: tested.iter().map(|pair| pair.scope.unit).max()?,
            is_rough,
            tests,
            luck,
        })
    }

    /// How many units the tests have. They are groups where there are several, and otherwise seeds.
    fn units(&self) -> u64 {
        self.groups.as_ref().map_or(self.seeds, |groups| groups.count)
    }

    /// The smallest difference that the seeds would find: a share, or the logarithm of a ratio of costs.
    /// `None` if they might miss even the largest.
    pub fn detectable(&self) -> Option<f64> {
        let mut too_small = 0.0;
        let mut enough = self.largest();
        if !self.finds(enough, self.units()) {
            return None;
        }
        for _ in 0..40 {
            let middle = (too_small + enough) / 2.0;
            if self.finds(middle, self.units()) { enough = middle } else { too_small = middle }
        }
        Some(enough)
    }

    /// The units that would find a difference of this many points, or for a cost of this many percent.
    /// `None` if no rival can be that far behind.
    pub fn units_for(&self, points: f64) -> Option<u64> {
        let share = points / 100.0;
        let difference = if matches!(self.luck, Luck::Cost { .. }) { libm::log1p(share) } else { share };
        if difference > self.largest() || !self.finds(difference, MOST_SEEDS) {
            return None;
        }
        let mut too_few = 1;
        let mut enough = MOST_SEEDS;
        while enough - too_few > 1 {
            let middle = too_few + (enough - too_few) / 2;
            if self.finds(difference, middle) { enough = middle } else { too_few = middle }
        }
        Some(enough)
    }

    fn largest(&self) -> f64 {
        match &self.luck {
            Luck::Solved { shares, .. } => average(shares),
            Luck::Cost { .. } => LARGEST_LOG_RATIO,
            Luck::Wins { .. } => 0.5,
        }
    }

    /// Further groups are taken to have as many seeds each as these have.
    fn finds(&self, difference: f64, units: u64) -> bool {
        let level = ALPHA / self.tests as f64;
        let Some(Groups { count, variance }) = self.groups else {
            return self.seeds_find(difference, units as f64, level);
        };
        if units < FEWEST_TUNINGS as u64 || self.unit.least_p(units as usize) >= level {
            return false;
        }
        let units = units as f64;
        let seeds_each = self.seeds as f64 / count as f64;
        // A worse rival's runs may vary more than the pairs show, so their own variance is added.
        let variance = variance + self.variance_of_seed(difference).0 / seeds_each;
        let to_spare = stats::t_critical(2.0 * (1.0 - POWER), count.max(2) as f64);
        let errors = stats::t_critical(level, units) + to_spare;
        self.seeds_find(difference, units * seeds_each, level)
            && difference * units.sqrt() >= errors * variance.sqrt()
    }

    /// The variance of one seed's effect against a rival that is this much worse, and the contests that it is a mean of.
    fn variance_of_seed(&self, difference: f64) -> (f64, usize) {
        match &self.luck {
            Luck::Cost { variance } => (2.0 * variance, 1),
            Luck::Solved { shares, inflation } => {
                let kept = 1.0 - difference / average(shares);
                let of_rival: Vec<f64> = shares.iter().map(|share| share * kept).collect();
                (inflation * (independent_variance(shares) + independent_variance(&of_rival)), shares.len())
            }
            Luck::Wins { variance, contests: 1 } => (variance.min(0.25 - difference.powi(2)), 1),
            Luck::Wins { variance, contests } => (*variance, *contests),
        }
    }

    /// Connor's formula for paired tests, which judge a mean by the spread around zero.
    fn seeds_find(&self, mut difference: f64, mut seeds: f64, level: f64) -> bool {
        // Even complete agreement of so few seeds would not pass the adjusted level.
        if libm::exp2(1.0 - seeds) >= level {
            return false;
        }
        let (mut variance, contests) = self.variance_of_seed(difference);
        // An exact test counts whole seeds, and so loses a part of one.
        let mut step = if contests == 1 { 0.5 / seeds } else { 0.0 };
        // The permutation test sees the costs themselves, and the dearer side's vary more. The leader's cost is the unit.
        if let Luck::Cost { .. } = self.luck {
            let ratio = libm::exp(difference);
            variance *= (1.0 + ratio * ratio) / 2.0;
            difference = ratio - 1.0;
            step = 0.0;
        }
        if contests > 1 {
            seeds /= RANK_TEST_LOSS;
        }
        let to_pass = stats::normal_quantile(1.0 - level / 2.0) * (variance + difference.powi(2)).sqrt();
        let to_spare = stats::normal_quantile(POWER) * variance.max(0.0).sqrt();

        (difference - step) * seeds.sqrt() >= to_pass + to_spare
    }
}

/// The variance of the mean of one run of each of some independent settings.
fn independent_variance(shares: &[f64]) -> f64 {
    shares.iter().map(|share| share * (1.0 - share)).sum::<f64>() / (shares.len() as f64).powi(2)
}

/// Each seed's cost and successes, over these settings.
fn seed_totals(table: &CostTable, settings: &[usize]) -> Vec<(f64, f64)> {
    let totals = |repetition: u32| {
        let trials = || settings.iter().map(|&index| table.trial(index, repetition));
        (trials().map(|trial| trial.cost).sum(), trials().map(|trial| trial.score).sum())
    };
    table.repetitions_of(settings).into_iter().map(totals).collect()
}

/// A sample of costs mostly shows less spread than their source has, so this goes by the long side of their interval.
fn most_variance(seeds: &[(f64, f64)]) -> Option<f64> {
    let cost = LogRatio::of(seeds.iter().copied())?.estimate();
    let high = match cost.interval {
        Some((_, high)) if cost.value > 0.0 => high,
        _ => return Some(0.0),
    };
    let count = seeds.len() as f64;
    Some((libm::log(high / cost.value) / stats::t_critical(ALPHA, count)).powi(2) * count)
}

fn luck_in_solving(table: &CostTable, settings: &[usize]) -> Luck {
    let shares: Vec<f64> =
        settings.iter().map(|&index| table.samples[index].summary.success_rate()).collect();
    let count = settings.len() as f64;
    let by_seed: Vec<f64> = seed_totals(table, settings).iter().map(|(_, solved)| solved / count).collect();
    let overall = average(&by_seed);
    let squares: Vec<f64> = by_seed.iter().map(|share| (share - overall).powi(2)).collect();
    // Settings that always solve do not show whether they would fail together, so the worst is assumed.
    let inflation = match independent_variance(&shares) {
        0.0 => count,
        independent => (average(&squares) / independent).clamp(1.0, count),
    };
    Luck::Solved { shares, inflation }
}

/// The variance of one unit's effect, as the pair's interval shows it.
fn variance_of(pair: &Pair) -> Option<f64> {
    let (low, high) = pair.effect.interval?;
    let units = pair.groups.unwrap_or(pair.seeds) as f64;
    let error = (high - low) / 2.0 / stats::t_critical(ALPHA, units);
    Some(error.powi(2) * units).filter(|variance| variance.is_finite())
}
