//! The settings under comparison, with what each seed cost them.

use indexmap::{IndexMap, IndexSet};

use super::Criterion;
use crate::analysis::{Sample, factors};
use crate::experiment::keys_of;
use crate::experiment::metric::Quantity;
use crate::search::{Key, Role, Value};

use crate::stats;

pub const FAILED: f64 = f64::INFINITY;
const ABSENT: f64 = f64::NAN;

pub struct CostTable<'s, 'a> {
    pub criterion: Criterion,
    pub samples: Vec<&'s Sample<'a>>,
    /// By setting and repetition. Lower is better, so any solved run beats a failed one and two failures tie.
    pub costs: Vec<Vec<f64>>,
    /// By setting: its share of solved runs, or of wins against the others on the same seeds.
    pub scores: Vec<f64>,
    /// For each setting column, a number for each setting's value. Zero means that it does not apply.
    pub codes: IndexMap<Key, Vec<usize>>,
}

impl<'s, 'a> CostTable<'s, 'a> {
    /// Settings without node counts cannot take part where nodes matter.
    pub fn new(all: &[&'s Sample<'a>], criterion: Criterion) -> Self {
        let needs_nodes = |sample: &Sample| criterion == Criterion::Nodes || sample.budget.is_some();
        let mut samples = all.to_vec();
        samples.retain(|sample| sample.summary.uncounted == 0 || !needs_nodes(sample));
        let repetitions = samples.iter().map(|sample| sample.last_repetition()).max().unwrap_or(0);
        let costs = samples.iter().map(|sample| costs_of(sample, criterion, repetitions as usize)).collect();
        let keys = keys_of(samples.iter().map(|sample| sample.entry))
            .into_iter()
            .filter(|key| !matches!(key.role, Role::Label | Role::Provenance));
        let codes = keys.map(|key| {
            let mut seen: IndexSet<Option<Value>> = IndexSet::from([None]);
            let codes =
                samples.iter().map(|sample| seen.insert_full(factors::level(sample, &key)).0).collect();
            (key, codes)
        });
        let mut table = Self { criterion, codes: codes.collect(), samples, costs, scores: Vec::new() };
        table.scores = table.compute_scores();
        table
    }

    pub fn everyone(&self) -> Vec<usize> {
        (0..self.samples.len()).collect()
    }

    pub fn by(&self, settings: &[usize], factor: &Key) -> IndexMap<Value, Vec<usize>> {
        factors::group(settings.iter().copied(), |&index| factors::level(self.samples[index], factor))
    }

    pub fn mean_score(&self, settings: &[usize]) -> f64 {
        settings.iter().map(|&index| self.scores[index]).sum::<f64>() / settings.len() as f64
    }

    /// The repetitions, from 0, that all these settings have.
    pub fn repetitions_of(&self, settings: &[usize]) -> Vec<u32> {
        let fewest = settings.iter().map(|&index| self.costs[index].len()).min().unwrap_or(0);
        let mut repetitions: Vec<u32> = (0..fewest as u32).collect();
        settings.iter().for_each(|&index| {
            repetitions.retain(|&repetition| !self.costs[index][repetition as usize].is_nan())
        });
        repetitions
    }

    /// Whether every seed gives these settings the same cost.
    pub fn are_deterministic(&self, settings: &[usize]) -> bool {
        self.criterion != Criterion::Duration
            && settings.iter().all(|&index| self.samples[index].is_certain())
    }

    fn compute_scores(&self) -> Vec<f64> {
        if self.criterion == Criterion::Success {
            return self
                .samples
                .iter()
                .map(|sample| sample.summary.successes() as f64 / sample.summary.runs as f64)
                .collect();
        }
        let mut totals = vec![(0.0, 0.0); self.costs.len()];
        let (mut remaining, mut present, mut ranks, mut scratch) =
            (self.everyone(), Vec::new(), Vec::new(), Vec::new());
        for repetition in 0.. {
            remaining.retain(|&index| repetition < self.costs[index].len());
            if remaining.len() < 2 {
                break;
            }
            present.clear();
            present
                .extend(remaining.iter().copied().filter(|&index| !self.costs[index][repetition].is_nan()));
            ranks.clear();
            ranks.extend(present.iter().map(|&index| self.costs[index][repetition]));
            stats::mean_ranks(&mut ranks, &mut scratch);
            let rivals = present.len() as f64 - 1.0;
            for (&index, rank) in present.iter().zip(&ranks) {
                totals[index] = (totals[index].0 + rivals + 1.0 - rank, totals[index].1 + rivals);
            }
        }
        totals.into_iter().map(|(wins, games)| if games > 0.0 { wins / games } else { 0.5 }).collect()
    }
}

fn costs_of(sample: &Sample, criterion: Criterion, repetitions: usize) -> Vec<f64> {
    let mut costs = vec![ABSENT; sample.last_repetition() as usize];
    for row in sample.rows() {
        costs[row.repetition as usize - 1] = match criterion {
            _ if row.status.is_failure() => FAILED,
            Criterion::Success => 0.0,
            Criterion::Nodes => row.get(Quantity::NODES).unwrap_or(ABSENT),
            Criterion::Duration => row.get(Quantity::Duration).unwrap_or(ABSENT),
        };
    }
    // A deterministic search's row stands for every seed, unless the clock has had a say.
    if criterion != Criterion::Duration && sample.is_certain() {
        let cost = costs.last().copied().unwrap_or(ABSENT);
        costs = vec![cost; repetitions];
    }
    costs
}
