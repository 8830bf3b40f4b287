//! The claim that one level is ahead of another, or that the data do not say so, with its evidence.

use super::costs::{CostTable, Trial};
use super::evidence::{self, Evidence, MakeUp};
use super::matching::{Matching, Scope};
use super::{Basis, independent, over_groups, share_an_algorithm};
use crate::analysis::groups::FEWEST_SEEDS;
use crate::rows::Row;
use crate::stats::{self, ALPHA, Estimate};

/// How a stands to b.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Ahead,
    Behind,
    NotSeparated,
    /// No outcome of so few seeds could have separated them.
    TooFewSeeds,
    NotCompared,
}

impl Verdict {
    pub fn of(pair: Option<&Pair>) -> Self {
        pair.map_or(Self::NotCompared, |pair| pair.verdict)
    }

    pub fn reversed(self) -> Self {
        match self {
            Self::Ahead => Self::Behind,
            Self::Behind => Self::Ahead,
            other => other,
        }
    }

    pub fn is_clear(self) -> bool {
        matches!(self, Self::Ahead | Self::Behind)
    }
}

#[derive(Clone)]
pub struct Pair {
    pub basis: Basis,
    pub verdict: Verdict,
    /// How many units each side has, and the smaller of the two. They differ only for independent samples.
    pub runs: [usize; 2],
    pub seeds: usize,
    /// How many tunings or files its test has as units, where each has several runs.
    pub groups: Option<usize>,
    /// The figures of a and b, from the very runs that the test used.
    pub values: [f64; 2],
    /// It is zero if neither is ahead, and positive in favour of a.
    pub effect: Estimate,
    pub test: &'static str,
    /// Deterministic searches are compared exactly, and get none.
    pub p: Option<f64>,
    pub p_holm: Option<f64>,
    pub favouring: [usize; 2],
    /// Whether every run gave both the same row, durations aside.
    pub is_identical: bool,
    /// If both sides are the same settings on the same seeds: how many runs differ all the same, and of how many.
    pub differing_runs: Option<(usize, usize)>,
    pub scope: Scope,
    test_side: f64,
    /// Whether a difference in time can only be the machine's doing.
    is_same_work: bool,
}

/// The same counts may come from different code, such as a search with and without a shuffle. Only a small
/// gap between such settings is put down to the machine.
fn are_close_in_time(table: &CostTable, matching: &Matching) -> bool {
    const WIDEST_NOISE: f64 = 1.1;
    let a = time_of_side(table, matching, 0);
    let b = time_of_side(table, matching, 1);
    a.max(b) <= WIDEST_NOISE * a.min(b)
}

/// The time of all the shared seeds, as a mean over one side's settings.
fn time_of_side(table: &CostTable, matching: &Matching, side: usize) -> f64 {
    let settings = matching.settings_of(side);
    let mut total = 0.0;
    for &index in &settings {
        for repetition in &matching.repetitions {
            let row = table.samples[index].stored_row(repetition + 1);
            total += row.and_then(|row| row.microseconds()).unwrap_or(0.0);
        }
    }
    total / settings.len() as f64
}

impl Pair {
    /// `None` if the two levels cannot be compared: they share no combination and seed, one only
    /// crashed, or neither has a solution to put a cost on. [`Self::judge`] gives the verdict.
    pub fn of(table: &CostTable, matching: Matching) -> Option<Self> {
        let settings = matching.settings();

        let only_crashed = |side| {
            matching.settings_of(side).iter().all(|&index| table.samples[index].summary.only_crashed())
        };
        let has_dependent_runs = settings.iter().any(|&index| table.samples[index].is_dependent());
        if matching.repetitions.is_empty() || has_dependent_runs || (0..2).any(only_crashed) {
            return None;
        }
        let basis = table.basis;
        let by_side = matching.trials(table);
        let trials = [&*by_side[0], &*by_side[1]];
        let totals = trials.map(Trial::total);
        let is_independent = matching.scope.is_independent;
        let mut runs = trials.map(<[Trial]>::len);
        for side in (0..2).filter(|&side| table.are_certain(&matching.settings_of(side))) {
            runs[side] = runs[1 - side].max(runs[side]);
        }
        let seeds = runs[0].min(runs[1]);
        let make_up = match settings.len() {
            2 => MakeUp::Single,
            _ if matching.is_balanced() => MakeUp::Balanced,
            _ => MakeUp::Uneven,
        };
        // Runs that agree in all else may still differ in an extra measure.
        let differs_in_extra =
            basis.measure().is_some_and(|measure| measure.is_extra()) && trials[0] != trials[1];
        let is_identical = !is_independent && !differs_in_extra && are_identical(table, &matching);
        let over_seeds = match basis {
            Basis::Cost(_) if totals[0].score + totals[1].score == 0.0 => return None,
            _ if is_independent => independent::evidence(trials, table, make_up == MakeUp::Single),
            Basis::Cost(_) => evidence::of_costs(trials, totals),
            _ => evidence::of_scores(trials, table, make_up, is_identical && basis.is_repeatable()),
        };
        let by_group = matching.by_group(table);
        let Evidence { mut effect, test, p, test_side, favouring } = match &by_group {
            Some(sums) => over_groups::allow_for(sums, table, &matching, over_seeds),
            None => over_seeds,
        };
        let is_exact = table.are_certain(&settings);
        if seeds == 1 {
            effect.interval = None;
        }
        let is_one_search = |settings: Vec<usize>| {
            let samples = table.samples_at(&settings);
            share_an_algorithm(&samples) && samples[0].entry.setting.algorithm.executor.keeps_the_counts()
        };
        let is_same_work = is_identical
            && matching.combinations().all(is_one_search)
            && (!basis.uses_time() || are_close_in_time(table, &matching));
        Some(Self {
            basis,
            verdict: Verdict::NotSeparated,
            runs,
            seeds,
            groups: by_group.map(|sums| sums[0].len()),
            values: [0, 1].map(|side| table.figure(totals[side], trials[side].len())),
            effect,
            test: if is_exact { "none (deterministic)" } else { test },
            p: (!is_exact).then_some(p),
            p_holm: None,
            favouring,
            is_identical,
            differing_runs: differing_runs(table, &matching),
            scope: matching.scope,
            test_side,
            is_same_work,
        })
    }

    /// `p_holm` is its p-value, adjusted for a family of this many tests.
    pub fn judge(&mut self, p_holm: Option<f64>, family: usize) {
        self.p_holm = p_holm;
        let side = if self.effect.value > 0.0 { Verdict::Ahead } else { Verdict::Behind };
        // Complete agreement of the seeds is the strongest result that there can be.
        let is_independent = self.scope.is_independent && self.seeds >= FEWEST_SEEDS;
        let least_p =
            if is_independent { stats::least_p(self.runs) } else { 0.5f64.powi(self.seeds as i32 - 1) };
        self.verdict = match p_holm {
            None if self.effect.value == 0.0 => Verdict::NotSeparated,
            None => side,
            _ if self.is_significant() && self.interval_agrees() && !self.is_same_work => side,
            _ if least_p * family as f64 >= ALPHA || self.has_too_few_groups() => Verdict::TooFewSeeds,
            _ => Verdict::NotSeparated,
        };
    }

    /// The verdict at a level of significance that may be stricter than the usual one.
    pub fn verdict_at(&self, alpha: f64) -> Verdict {
        let is_too_weak = self.verdict.is_clear() && self.p_holm.is_some_and(|p| p >= alpha);
        if is_too_weak { Verdict::NotSeparated } else { self.verdict }
    }

    /// Whether a gap in time that passes the test is put down to the machine.
    pub fn is_noise_of_machine(&self) -> bool {
        self.is_same_work && self.is_significant()
    }

    fn has_too_few_groups(&self) -> bool {
        self.groups.is_some_and(|count| count < self.scope.unit.fewest_for_a_verdict())
    }

    fn is_significant(&self) -> bool {
        self.seeds >= FEWEST_SEEDS && !self.has_too_few_groups() && self.p_holm.is_some_and(|p| p < ALPHA)
    }

    /// Whether the interval excludes zero on the side that the test favours.
    fn interval_agrees(&self) -> bool {
        self.effect.interval.is_some_and(|(low, high)| {
            (self.test_side > 0.0 && low > 0.0) || (self.test_side < 0.0 && high < 0.0)
        })
    }

    /// The side that the ranks clearly favour, as 0 or 1, where the mean does not bear them out.
    pub fn contested_side(&self) -> Option<usize> {
        let uses_ranks = !self.basis.is_by_cost();
        (uses_ranks && self.is_significant() && !self.interval_agrees())
            .then_some(usize::from(self.test_side < 0.0))
    }

    /// The effect as tables give it. That of a share of wins is a's share, so that ½ is even.
    pub fn reported_effect(&self) -> Estimate {
        let even = if self.basis.is_by_wins() { 0.5 } else { 0.0 };
        self.effect.map(|value| value + even)
    }

    /// The same pair, with a and b exchanged.
    pub fn reversed(mut self) -> Self {
        self.verdict = self.verdict.reversed();
        self.effect = self.effect.map(|value| 0.0 - value);
        self.test_side = -self.test_side;
        self.values.reverse();
        self.runs.reverse();
        self.favouring.reverse();
        self.scope.settings.reverse();
        self
    }
}

fn differing_runs(table: &CostTable, matching: &Matching) -> Option<(usize, usize)> {
    let (mut differing, mut all) = (0, 0);
    for settings in matching.combinations() {
        let [a, b] = <[usize; 2]>::try_from(settings).ok()?.map(|index| table.samples[index]);
        if a.entry.setting != b.entry.setting
            || matching.scope.groups.is_some()
            || a.entry.is_foreign()
            || matching.scope.is_independent
        {
            return None;
        }
        let differs = |repetition: &&u32| {
            let rows = a.stored_row(*repetition + 1).zip(b.stored_row(*repetition + 1));
            rows.is_some_and(|(a, b)| a.repeatable() != b.repeatable())
        };
        differing += matching.repetitions.iter().filter(differs).count();
        all += matching.repetitions.len();
    }
    Some((differing, all))
}

/// It goes by the stored rows, because runs that a budget has cut all look alike.
fn are_identical(table: &CostTable, matching: &Matching) -> bool {
    matching.combinations().all(|settings| {
        let (first, others) = (table.samples[settings[0]], &settings[1..]);
        let agree_at = |repetition: &u32| {
            let Some(row) = first.stored_row(repetition + 1).filter(Row::tells_runs_apart) else {
                return false;
            };
            let row_of = |index: usize| table.samples[index].stored_row(repetition + 1);
            others
                .iter()
                .all(|&index| row_of(index).is_some_and(|other| other.repeatable() == row.repeatable()))
        };
        // Reading every row again for each pair would take most of the time of a large report.
        let agree_throughout = || {
            first.checksum().is_some()
                && others.iter().all(|&index| table.samples[index].checksum() == first.checksum())
        };
        agree_at(&matching.repetitions[0])
            && (agree_throughout() || matching.repetitions.iter().all(agree_at))
    })
}
