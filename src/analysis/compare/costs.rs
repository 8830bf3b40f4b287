//! The settings under comparison, with what each seed gave them.

use std::borrow::Cow;

use foldhash::HashSet;
use indexmap::{IndexMap, IndexSet};

use super::Basis;
use crate::analysis::sample::Observation;
use crate::analysis::{Sample, all_solved, factors};
use crate::experiment::factors_of;
use crate::experiment::metric::{Metric, Statistic};
use crate::search::{Key, Measure, Over, Role, Value};
use crate::stats::{self, ALPHA};
use crate::support::parallel;

/// One run, or the average of several on one seed.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Trial {
    /// 1 for a solved run and 0 for a failed one, a share of wins, or a value on the table's scale. Higher is better.
    pub score: f64,
    pub cost: f64,
}

impl Trial {
    pub fn is_present(self) -> bool {
        !self.score.is_nan()
    }

    pub fn total(trials: &[Self]) -> Self {
        let mut total = Self::default();
        for trial in trials {
            total.score += trial.score;
            total.cost += trial.cost;
        }
        total
    }
}

pub const ABSENT: Trial = Trial { score: f64::NAN, cost: 0.0 };
/// The code of a key that does not apply to a setting.
pub const BLANK: usize = 0;

/// How the scores stand to the figures that people see.
#[derive(Clone, Copy)]
pub struct Scale {
    /// What a score of 1 stands for. It is a power of two, so that scaling loses nothing.
    pub unit: f64,
    /// The largest that a difference of two scores can be, as far as the runs show.
    pub reach: f64,
}

impl Scale {
    const OF_SHARES: Self = Self { unit: 1.0, reach: 1.0 };

    /// A measure's values get scores from −1 to 1, and can then be tested as shares are.
    fn of(measure: Measure, samples: &[&Sample]) -> Self {
        let mut lowest = f64::INFINITY;
        let mut highest = f64::NEG_INFINITY;
        for sample in samples {
            // No run need have reached the end from which the measure is counted, but one might.
            let origin = measure.ceiling(sample.entry.setting.n).unwrap_or(0.0);
            let ends =
                [Statistic::Min, Statistic::Max].map(|end| sample.value(Metric::Of(end, measure, Over::All)));
            for value in ends.into_iter().flatten().chain([origin]) {
                lowest = lowest.min(value);
                highest = highest.max(value);
            }
        }
        let range = if highest > lowest { highest - lowest } else { 1.0 };
        let size = libm::exp2(libm::log2(range.max(highest)).ceil());
        Self { unit: -measure.sign() * size, reach: range / size }
    }
}

pub struct CostTable<'s, 'a> {
    pub basis: Basis,
    pub scale: Scale,
    pub samples: Vec<&'s Sample<'a>>,
    /// By setting and repetition, from 0.
    trials: Vec<Vec<Trial>>,
    /// By setting: whether its one trial stands for every repetition, as a deterministic search's does.
    is_certain: Vec<bool>,
    has_gaps: Vec<bool>,
    /// The pairs of settings between which only success counts, each with its lower place first.
    pub apart_by_success: HashSet<(usize, usize)>,
    /// For each setting column, its values, and each setting's place among them.
    pub codes: IndexMap<Key, (IndexSet<Option<Value>>, Vec<usize>)>,
}

impl<'s, 'a> CostTable<'s, 'a> {
    /// The basis must be able to measure all these settings.
    pub fn new(samples: Vec<&'s Sample<'a>>, basis: Basis) -> Self {
        let scale = match basis {
            Basis::Mean(measure) => Scale::of(measure, &samples),
            _ => Scale::OF_SHARES,
        };
        Self { scale, ..Self::of_trials(samples, basis, |run| trial_of(run, basis, scale)) }
    }

    /// A run that gives no trial counts as missing.
    pub fn of_trials(
        samples: Vec<&'s Sample<'a>>,
        basis: Basis,
        trial: impl Fn(Observation) -> Option<Trial> + Sync,
    ) -> Self {
        let measure = basis.measure().unwrap_or(Measure::NODES);
        let trials_of = |sample: &&Sample| {
            let mut trials = vec![ABSENT; sample.last_repetition() as usize];
            for run in sample.observations(measure) {
                trials[run.repetition as usize - 1] = trial(run).unwrap_or(ABSENT);
            }
            trials
        };
        let trials: Vec<Vec<Trial>> = parallel::map(&samples, trials_of);
        let mut codes = IndexMap::new();
        for key in factors_of(samples.iter().map(|sample| sample.entry)) {
            if !matches!(key.role, Role::Label | Role::Provenance) {
                let mut values: IndexSet<Option<Value>> = IndexSet::from([None]);
                let places =
                    samples.iter().map(|sample| values.insert_full(factors::level(sample, &key)).0).collect();
                codes.insert(key, (values, places));
            }
        }
        Self {
            basis,
            scale: Scale::OF_SHARES,
            is_certain: samples.iter().map(|sample| sample.is_certain() && basis.is_repeatable()).collect(),
            has_gaps: trials.iter().map(|trials| trials.iter().any(|trial| !trial.is_present())).collect(),
            apart_by_success: HashSet::default(),
            samples,
            trials,
            codes,
        }
    }

    /// Makes wins follow the usual meaning of "best". Of two failed runs, that with fewer conflicts wins. Two solved
    /// runs tie if one of their settings solves significantly more often, so that speed cannot make up for failures.
    /// `over` tells the problems apart.
    pub fn with_success_first(mut self, over: &Key) -> Self {
        // This is above any cost, and leaves room to add any count of conflicts exactly.
        const FAILURE: f64 = 1e15;
        for (sample, trials) in self.samples.iter().zip(&mut self.trials) {
            for run in sample.observations(Measure::CONFLICTS).filter(|run| !run.is_solved) {
                trials[run.repetition as usize - 1].cost = FAILURE + run.value.unwrap_or(f64::INFINITY);
            }
        }
        if all_solved(&self.samples) {
            return self;
        }
        for rivals in self.levels(over).into_values() {
            let pairs: Vec<(usize, usize)> = rivals
                .iter()
                .flat_map(|&a| rivals.iter().filter(move |&&b| a < b).map(move |&b| (a, b)))
                .collect();
            let are_apart =
                parallel::map(&pairs, |&(a, b)| self.p_of_success(a, b) * (pairs.len() as f64) < ALPHA);
            self.apart_by_success
                .extend(pairs.iter().zip(are_apart).filter(|(_, is_so)| *is_so).map(|(pair, _)| pair));
        }
        self
    }

    /// McNemar's test.
    fn p_of_success(&self, a: usize, b: usize) -> f64 {
        let mut only_solved_by = [0, 0];
        for repetition in self.repetitions_of(&[a, b]) {
            let gap = self.trial(a, repetition).score - self.trial(b, repetition).score;
            only_solved_by[0] += u64::from(gap > 0.0);
            only_solved_by[1] += u64::from(gap < 0.0);
        }
        stats::sign_test(only_solved_by[0], only_solved_by[1])
    }

    /// Whether this is the table of just these settings, in this order, on this basis.
    pub fn is_of(&self, samples: &[&Sample], basis: Basis) -> bool {
        self.basis == basis
            && self.samples.iter().map(|own| own.index).eq(samples.iter().map(|sample| sample.index))
    }

    pub fn everyone(&self) -> Vec<usize> {
        (0..self.samples.len()).collect()
    }

    pub fn samples_at(&self, settings: &[usize]) -> Vec<&'s Sample<'a>> {
        settings.iter().map(|&index| self.samples[index]).collect()
    }

    /// The settings at each level of a factor.
    pub fn levels(&self, factor: &Key) -> IndexMap<Value, Vec<usize>> {
        self.by(&self.everyone(), factor)
    }

    pub fn by(&self, settings: &[usize], factor: &Key) -> IndexMap<Value, Vec<usize>> {
        factors::group(settings.iter().copied(), |&index| factors::level(self.samples[index], factor))
    }

    #[inline]
    pub fn trial(&self, setting: usize, repetition: u32) -> Trial {
        let trials = &self.trials[setting];
        if self.is_certain[setting] {
            trials[trials.len() - 1]
        } else {
            trials.get(repetition as usize).copied().unwrap_or(ABSENT)
        }
    }

    /// By repetition, from 0. Some may be absent.
    pub fn all_trials(&self, setting: usize) -> &[Trial] {
        let trials = &self.trials[setting];
        if self.is_certain[setting] { &trials[trials.len() - 1..] } else { trials }
    }

    /// Whether these settings' runs cannot be paired by their seeds. A certain trial pairs with any run.
    pub fn are_independent(&self, settings: &[usize]) -> bool {
        let mut sampled = settings.iter().filter(|&&index| !self.is_certain[index]);
        sampled.clone().count() > 1 && sampled.any(|&index| self.samples[index].entry.is_independent())
    }

    /// A setting's trials at these repetitions, which are in ascending order.
    pub fn trials(&self, setting: usize, repetitions: &[u32]) -> Cow<'_, [Trial]> {
        let are_the_first = repetitions.last().is_some_and(|&last| last as usize == repetitions.len() - 1);
        if are_the_first && !self.is_certain[setting] {
            Cow::Borrowed(&self.trials[setting][..repetitions.len()])
        } else {
            repetitions.iter().map(|&repetition| self.trial(setting, repetition)).collect()
        }
    }

    /// The figure that a sum of this many trials gives.
    pub fn figure(&self, total: Trial, count: usize) -> f64 {
        match self.basis {
            Basis::Cost(_) if total.score == 0.0 => f64::INFINITY,
            Basis::Cost(_) => total.cost / total.score,
            // Adding zero turns a negative zero into a plain one.
            _ => self.scale.unit * total.score / count as f64 + 0.0,
        }
    }

    /// Whether every seed gives these settings the same trials.
    pub fn are_certain(&self, settings: &[usize]) -> bool {
        settings.iter().all(|&index| self.is_certain[index])
    }

    /// The repetitions, from 0, that all these settings have. Certain settings alone are one observation.
    pub fn repetitions_of(&self, settings: &[usize]) -> Vec<u32> {
        let sampled = || settings.iter().copied().filter(|&index| !self.is_certain[index]);
        let fewest = sampled().map(|index| self.trials[index].len()).min();
        let count = fewest.unwrap_or(usize::from(!settings.is_empty()));
        let mut repetitions: Vec<u32> = (0..count as u32).collect();
        for index in sampled().filter(|&index| self.has_gaps[index]) {
            repetitions.retain(|&repetition| self.trial(index, repetition).is_present());
        }
        repetitions
    }
}

#[inline]
fn trial_of(Observation { is_solved, value, .. }: Observation, basis: Basis, scale: Scale) -> Option<Trial> {
    let cost = match basis {
        Basis::Mean(_) => return Some(Trial { score: value? / scale.unit, cost: 0.0 }),
        Basis::Solved => 0.0,
        // So any solved run beats a failed one, and two failures tie.
        Basis::Wins(measure) if !is_solved && measure.over == Over::Solved => f64::INFINITY,
        Basis::Wins(measure) => measure.sign() * value?,
        Basis::Cost(_) => value?,
    };
    Some(Trial { score: is_solved.into(), cost })
}

/// Rounds off the noise of floating point, so that equal fractions tie in a rank test.
#[inline]
pub fn denoised(value: f64) -> f64 {
    const GRAIN: f64 = (1u64 << 36) as f64;
    (value * GRAIN).round() / GRAIN
}
