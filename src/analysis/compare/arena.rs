//! The settings under comparison, with what each seed cost them.

use indexmap::{IndexMap, IndexSet};

use super::Criterion;
use crate::analysis::{Subject, factors};
use crate::experiment::keys_of;
use crate::experiment::metric::Quantity;
use crate::external::FINGERPRINT;
use crate::search::Value;
use crate::stats;

pub const FAILED: f64 = f64::INFINITY;
const ABSENT: f64 = f64::NAN;

pub struct Arena<'s, 'a> {
    pub criterion: Criterion,
    pub subjects: Vec<&'s Subject<'a>>,
    /// By setting and seed. Lower is better, so any solved run beats a failed one and two failures tie.
    pub costs: Vec<Vec<f64>>,
    /// By setting: its share of solved runs, or of wins against the others on the same seeds.
    pub standings: Vec<f64>,
    /// For each setting column, a number for each setting's value. Zero means that it does not apply.
    pub codes: IndexMap<String, Vec<usize>>,
}

impl<'s, 'a> Arena<'s, 'a> {
    /// Settings without node counts cannot take part where nodes matter.
    pub fn new(all: &[&'s Subject<'a>], criterion: Criterion) -> Self {
        let needs_nodes = |subject: &Subject| criterion == Criterion::Nodes || subject.budget.is_some();
        let mut subjects = all.to_vec();
        subjects.retain(|subject| subject.summary.uncounted == 0 || !needs_nodes(subject));
        let seeds = subjects.iter().map(|subject| subject.last_repetition()).max().unwrap_or(0);
        let costs = subjects.iter().map(|subject| costs_of(subject, criterion, seeds as usize)).collect();
        let keys = keys_of(subjects.iter().map(|subject| subject.entry))
            .into_iter()
            .filter(|key| !["label", FINGERPRINT].contains(&key.as_str()));
        let codes = keys.map(|key| {
            let mut seen: IndexSet<Option<Value>> = IndexSet::from([None]);
            let codes =
                subjects.iter().map(|subject| seen.insert_full(factors::level(subject, &key)).0).collect();
            (key, codes)
        });
        let mut arena = Self { criterion, codes: codes.collect(), subjects, costs, standings: Vec::new() };
        arena.standings = arena.compute_standings();
        arena
    }

    pub fn everyone(&self) -> Vec<usize> {
        (0..self.subjects.len()).collect()
    }

    pub fn by(&self, settings: &[usize], factor: &str) -> IndexMap<Value, Vec<usize>> {
        factors::group(settings.iter().copied(), |&index| factors::level(self.subjects[index], factor))
    }

    pub fn mean_standing(&self, settings: &[usize]) -> f64 {
        settings.iter().map(|&index| self.standings[index]).sum::<f64>() / settings.len() as f64
    }

    /// The seeds, from 0, that all these settings have.
    pub fn seeds_of(&self, settings: &[usize]) -> Vec<u32> {
        let fewest = settings.iter().map(|&index| self.costs[index].len()).min().unwrap_or(0);
        let mut seeds: Vec<u32> = (0..fewest as u32).collect();
        settings.iter().for_each(|&index| seeds.retain(|&seed| !self.costs[index][seed as usize].is_nan()));
        seeds
    }

    /// Whether every seed gives these settings the same cost.
    pub fn are_deterministic(&self, settings: &[usize]) -> bool {
        self.criterion != Criterion::Duration
            && settings.iter().all(|&index| self.subjects[index].is_certain())
    }

    fn compute_standings(&self) -> Vec<f64> {
        if self.criterion == Criterion::Success {
            return self
                .subjects
                .iter()
                .map(|subject| subject.summary.successes() as f64 / subject.summary.runs as f64)
                .collect();
        }
        let mut totals = vec![(0.0, 0.0); self.costs.len()];
        let (mut remaining, mut present, mut ranks, mut scratch) =
            (self.everyone(), Vec::new(), Vec::new(), Vec::new());
        for seed in 0.. {
            remaining.retain(|&index| seed < self.costs[index].len());
            if remaining.len() < 2 {
                break;
            }
            present.clear();
            present.extend(remaining.iter().copied().filter(|&index| !self.costs[index][seed].is_nan()));
            ranks.clear();
            ranks.extend(present.iter().map(|&index| self.costs[index][seed]));
            stats::mean_ranks(&mut ranks, &mut scratch);
            let rivals = present.len() as f64 - 1.0;
            for (&index, rank) in present.iter().zip(&ranks) {
                totals[index] = (totals[index].0 + rivals + 1.0 - rank, totals[index].1 + rivals);
            }
        }
        totals.into_iter().map(|(wins, games)| if games > 0.0 { wins / games } else { 0.5 }).collect()
    }
}

fn costs_of(subject: &Subject, criterion: Criterion, seeds: usize) -> Vec<f64> {
    let mut costs = vec![ABSENT; subject.last_repetition() as usize];
    for row in subject.rows() {
        costs[row.repetition as usize - 1] = match criterion {
            _ if row.status.is_failure() => FAILED,
            Criterion::Success => 0.0,
            Criterion::Nodes => row.get(Quantity::Nodes).unwrap_or(ABSENT),
            Criterion::Duration => row.get(Quantity::Duration).unwrap_or(ABSENT),
        };
    }
    // A deterministic search's row stands for every seed, unless the clock has had a say.
    if criterion != Criterion::Duration && subject.is_certain() {
        let cost = costs.last().copied().unwrap_or(ABSENT);
        costs = vec![cost; seeds];
    }
    costs
}
