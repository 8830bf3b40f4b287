//! What a tuning was worth, on the seeds that it never saw.

use indexmap::IndexMap;

use super::{Sample, Study, compare, groups, intervals, those};
use crate::experiment::Entry;
use crate::experiment::tune::{Dimension, PENALTY, Tuning, Winner};
use crate::rows::Row;
use crate::search::{Measure, Setting, Value};
use crate::stats::{self, ALPHA, Estimate};
use crate::support::names::capitalised;
use crate::support::numbers::counted_range;

/// A clause that goes with every verdict from a single tuning.
pub const TUNED_ONCE: &str = "each cell was tuned only once, so this compares the values that the tuner chose, and not the operators or algorithms; set tunings = 10 to allow for the tuner's luck";

#[derive(Clone, Copy, PartialEq)]
pub enum Gain {
    Clear,
    /// The tuned values cost less than the defaults, but by no more than chance could give.
    Unclear,
    Nothing,
    /// They are clearly worse than the defaults.
    Worse,
}

/// One tuning of a cell, or all of them together.
pub struct Tuned<'s, 'a> {
    pub sample: &'s Sample<'a>,
    /// The entries that have a winner, and the tuning of the first.
    pub entries: Vec<&'a Entry>,
    pub tuning: &'a Tuning,
    pub winners: Vec<&'a Winner>,
    /// The winners' mean cost over their repetitions, and how many those are.
    pub fresh: Option<Estimate>,
    pub fresh_runs: u64,
    /// The defaults' mean cost over the repetitions that both have, and how many those are.
    pub default_score: Option<f64>,
    pub default_runs: usize,
    /// The winners' mean cost over those same repetitions.
    pub paired_score: Option<f64>,
    pub gain: Option<Gain>,
}

/// The cells that have a winner.
pub fn cells<'s, 'a>(study: &'s Study<'a>) -> Vec<Tuned<'s, 'a>> {
    let cells = count_cells(study);
    study.samples.iter().filter_map(|sample| Tuned::of(sample, sample.parts, cells)).collect()
}

/// Each of their tunings apart.
pub fn each_tuning<'s, 'a>(study: &'s Study<'a>) -> Vec<Tuned<'s, 'a>> {
    let cells = count_cells(study);
    let of_cell =
        |sample: &'s Sample<'a>| sample.parts.chunks(1).filter_map(move |one| Tuned::of(sample, one, cells));
    study.samples.iter().flat_map(of_cell).collect()
}

fn count_cells(study: &Study) -> usize {
    study.samples.iter().filter(|sample| sample.entry.tuning.is_some()).count()
}

fn winner_of(entry: &Entry) -> Option<&Winner> {
    entry.tuning.as_ref()?.winner.as_ref()
}

impl<'s, 'a> Tuned<'s, 'a> {
    fn of(sample: &'s Sample<'a>, parts: &'a [Entry], cells: usize) -> Option<Self> {
        let (entries, winners): (Vec<&Entry>, Vec<&Winner>) =
            parts.iter().filter_map(|entry| Some((entry, winner_of(entry)?))).unzip();
        let tuning = entries.first()?.tuning.as_deref()?;
        let setting = sample.least_predictable();
        let objective = tuning.cell.objective;
        let default_costs = winner_of(sample.entry).map_or(&[][..], |first| &first.default_costs);
        let mut costs = Vec::new();
        let mut by_tuning = Vec::new();
        let mut pairs = Vec::new();
        let mut paired_repetitions = Vec::new();
        let mut fresh_runs = 0;
        for (entry, winner) in entries.iter().zip(&winners) {
            let earlier = costs.len();
            // The stored rows count, because the defaults' costs cannot be cut at a smaller budget.
            for row in entry.own_repetitions().filter_map(|repetition| sample.stored_row(repetition)) {
                let cost = match objective {
                    Some(measure) => sample.observe(&row, &measure).counted(measure.over),
                    None => cost_of(&row, setting, winner),
                };
                costs.extend(cost);
                fresh_runs += 1;
                if let Some(&default_cost) = default_costs.get(row.repetition as usize - 1) {
                    pairs.push([cost, Some(default_cost).filter(|cost| !cost.is_nan())]);
                    paired_repetitions.push(row.repetition - 1);
                }
            }
            let own = &costs[earlier..];
            by_tuning.extend((!own.is_empty()).then(|| (own.iter().sum::<f64>(), own.len() as f64)));
        }

        let ceiling = objective.and_then(|measure| measure.ceiling(setting.n));
        let penalty = failure_cost(setting, winners[0]);
        let mut fresh = match objective {
            Some(_) => intervals::mean(&costs, ceiling, setting),
            None => intervals::penalised_mean(&costs, penalty, setting),
        };
        let savings = savings(&pairs, objective.map_or(1.0, Measure::sign));
        let mut p = stats::sign_flip_test(&savings);
        if parts.len() > 1 {
            let most = if objective.is_none() { penalty } else { f64::INFINITY };
            let over_tunings = intervals::pooled_mean(by_tuning.iter().copied(), ceiling);
            let over_tunings = over_tunings.map(|found| found.map(|cost| cost.min(most)));
            fresh = fresh.map(|over_runs| groups::widened(over_runs, over_tunings, by_tuning.len()));
            p = p.max(compare::test_of_mean(&paired_repetitions, &savings, parts.len()));
        }
        let mean_of = |side: usize| {
            let costs: Vec<f64> = pairs.iter().filter_map(|pair| pair[side]).collect();
            stats::mean(&costs).map(|mean| mean.value)
        };
        // The defaults' seeds are shared out among the tunings, and may leave one too few for any verdict.
        let fewest_pairs = if sample.parts.len() > 1 { groups::FEWEST_SEEDS } else { 1 };
        Some(Self {
            sample,
            entries,
            tuning,
            winners,
            fresh,
            fresh_runs,
            default_score: mean_of(1),
            default_runs: pairs.len(),
            paired_score: mean_of(0),
            gain: (pairs.len() >= fewest_pairs).then(|| gain(savings.iter().sum(), p, cells)),
        })
    }

    /// The winners' mean score while they were tuned.
    pub fn score(&self) -> f64 {
        self.winners.iter().map(|winner| winner.score).sum::<f64>() / self.winners.len() as f64
    }

    /// The values that the winners have of a tuned parameter.
    pub fn chosen(&self, dimension: &Dimension) -> Vec<&'a Value> {
        self.entries.iter().filter_map(|entry| entry.setting.get(&dimension.key)).collect()
    }

    /// The parameters that half the winners or more have at one end of their range, where it could have gone further.
    pub fn at_edge(&self) -> Vec<(&'a Dimension, f64)> {
        let mut found = Vec::new();
        for dimension in &self.tuning.cell.dimensions {
            let ends: Vec<f64> =
                self.entries.iter().filter_map(|entry| open_edge(dimension, &entry.setting)).collect();
            let is_common =
                |end: &&f64| 2 * ends.iter().filter(|other| other == end).count() >= self.entries.len();
            found.extend(ends.iter().find(is_common).map(|&end| (dimension, end)));
        }
        found
    }

    /// The value that most winners have, with their number.
    pub fn commonest(&self, dimension: &Dimension) -> Option<(&'a Value, usize)> {
        let mut counts: IndexMap<&Value, usize> = IndexMap::new();
        for value in self.chosen(dimension) {
            *counts.entry(value).or_default() += 1;
        }
        counts.into_iter().rev().max_by_key(|(_, count)| *count)
    }

    /// What its scores are in.
    pub fn measure(&self) -> Measure {
        let usual = if self.winners[0].is_by_time { Measure::DURATION } else { Measure::NODES };
        self.tuning.cell.objective.unwrap_or(usual)
    }
}

fn failure_cost(setting: &Setting, winner: &Winner) -> f64 {
    let timeout = setting.timeout().unwrap_or_default().as_micros() as f64;
    PENALTY * if winner.is_by_time { timeout } else { setting.max_nodes().unwrap_or(0) as f64 }
}

fn cost_of(row: &Row, setting: &Setting, winner: &Winner) -> Option<f64> {
    if row.status.is_failure() {
        return Some(failure_cost(setting, winner));
    }
    row.get(if winner.is_by_time { &Measure::DURATION } else { &Measure::NODES }, setting.n)
}

/// What the winner saved against the defaults on each seed. A run without a cost is worse than any with one, but
/// by no known amount. Where there are such runs, only the signs count.
fn savings(pairs: &[[Option<f64>; 2]], sign: f64) -> Vec<f64> {
    let are_whole = pairs.iter().flatten().all(Option::is_some);
    let saving = |pair: &[Option<f64>; 2]| {
        let [tuned, default] = pair.map(|cost| cost.map_or(f64::INFINITY, |cost| sign * cost));
        if are_whole { default - tuned } else { f64::from(tuned < default) - f64::from(tuned > default) }
    };
    pairs.iter().map(saving).collect()
}

/// Among many cells, some would seem harmed by chance, so that alarm has Bonferroni's adjustment.
fn gain(saving: f64, p: f64, cells: usize) -> Gain {
    match (saving > 0.0, p < ALPHA) {
        (true, true) => Gain::Clear,
        (true, false) => Gain::Unclear,
        (false, _) if saving < 0.0 && p * (cells as f64) < ALPHA => Gain::Worse,
        (false, _) => Gain::Nothing,
    }
}

/// A probability of 1 is at the edge too, but no wider range could do better.
fn open_edge(dimension: &Dimension, setting: &Setting) -> Option<f64> {
    let (end, beyond) = dimension.edge_at(setting.get(&dimension.key)?)?;
    let parameter = setting.algorithm.parameter(&dimension.key);
    parameter.is_none_or(|known| known.parse(&beyond.to_string()).is_ok()).then_some(end)
}

/// A sentence for the caption of a figure or table that shows these settings, if any of them was tuned.
pub fn note(samples: &[&Sample]) -> Option<String> {
    let tuned = those(samples, |sample| sample.entry.tuning.is_some());
    let subject = match tuned.len() {
        0 => return None,
        count if count == samples.len() => "Each setting has its own tuned parameters",
        _ => "Some settings have tuned parameters",
    };
    if groups::any_is_tuned_once(&tuned) {
        return Some(format!("{subject}. {}.", capitalised(TUNED_ONCE)));
    }
    let with_runs = |sample: &&Sample| sample.runs.parts_with_runs() as u64;
    let counts = counted_range(tuned.iter().map(with_runs), "tuning");
    if tuned.iter().any(|sample| with_runs(sample) < sample.parts.len() as u64) {
        return Some(format!("{subject}, from only {counts} so far."));
    }
    Some(format!("{subject}, from {counts}, which are the units of any test or interval."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn harm_needs_stronger_evidence_among_more_cells() {
        assert!(gain(-1.0, 0.03, 1) == Gain::Worse);
        assert!(gain(-1.0, 0.03, 24) == Gain::Nothing);
        assert!(gain(-1.0, 0.001, 24) == Gain::Worse);
    }
}
