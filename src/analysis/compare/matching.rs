//! Lines up the levels of a factor, so that like is compared with like.

use foldhash::HashSet;
use indexmap::IndexMap;

use super::Criterion;
use super::costs::{CostTable, FAILED};
use crate::search::Key;
use crate::stats;

/// The combinations of the other parameters that every level has.
pub struct Matching {
    /// For each combination and level, its settings. There are several only where a level has a
    /// parameter of its own, as `tournament` has `tournament_size`.
    pub cells: Vec<Vec<Vec<usize>>>,
    /// The repetitions, from 0, that all those settings have.
    pub repetitions: Vec<u32>,
    /// Settings that have no partner.
    pub left_out: usize,
    /// Other parameters that change together with the factor.
    pub confounded: Vec<Key>,
}

impl Matching {
    pub fn new(table: &CostTable, factor: &Key, levels: &[&[usize]]) -> Self {
        let (mut held, mut confounded) = (Vec::new(), Vec::new());
        for (key, codes) in table.codes.iter().filter(|(key, _)| *key != factor) {
            // A parameter is held equal only where the levels share a real value of it, not a mere blank.
            let values: Vec<HashSet<usize>> = levels
                .iter()
                .map(|level| level.iter().map(|&index| codes[index]).filter(|&code| code != 0).collect())
                .collect();
            if values[0].iter().any(|code| values.iter().all(|of_level| of_level.contains(code))) {
                held.push(codes);
            } else if values.iter().all(|of_level| !of_level.is_empty()) {
                confounded.push(key.clone());
            }
        }
        let mut cells: IndexMap<Vec<usize>, Vec<Vec<usize>>> = IndexMap::new();
        for (level, settings) in levels.iter().enumerate() {
            for &index in *settings {
                let combination = held.iter().map(|codes| codes[index]).collect();
                cells.entry(combination).or_insert_with(|| vec![Vec::new(); levels.len()])[level].push(index);
            }
        }
        let cells: Vec<Vec<Vec<usize>>> =
            cells.into_values().filter(|cell| cell.iter().all(|level| !level.is_empty())).collect();
        let used = cells.concat().concat();
        let left_out = levels.iter().map(|level| level.len()).sum::<usize>() - used.len();
        Self { repetitions: table.repetitions_of(&used), cells, left_out, confounded }
    }

    pub fn settings(&self) -> Vec<usize> {
        self.cells.concat().concat()
    }

    /// Whether the levels have equally many settings in each combination. Rank tests need that: an
    /// average of many runs is not distributed as one run is, even when nothing differs.
    pub fn is_balanced(&self) -> bool {
        self.cells.iter().all(|cell| cell.iter().all(|level| level.len() == cell[0].len()))
    }

    /// Gives `visit` each seed's score for each level: its share of solved runs, or of wins against
    /// the other levels.
    pub fn each_repetition(&self, table: &CostTable, mut visit: impl FnMut(&mut [f64])) {
        let mut scores = vec![0.0; self.cells.first().map_or(0, Vec::len)];
        let (mut ranks, mut scratch) = (Vec::new(), Vec::new());
        for &repetition in &self.repetitions {
            let cost = |index: &usize| table.costs[*index][repetition as usize];
            scores.fill(0.0);
            for cell in &self.cells {
                if table.criterion == Criterion::Success {
                    for (score, level) in scores.iter_mut().zip(cell) {
                        *score += level.iter().filter(|index| cost(index) != FAILED).count() as f64
                            / level.len() as f64;
                    }
                    continue;
                }
                ranks.clear();
                ranks.extend(cell.iter().flatten().map(cost));
                stats::mean_ranks(&mut ranks, &mut scratch);
                let mut unread = ranks.iter();
                for (score, level) in scores.iter_mut().zip(cell) {
                    let (own, rivals) = (level.len() as f64, (ranks.len() - level.len()) as f64);
                    let losses = unread.by_ref().take(level.len()).sum::<f64>() - own * (own + 1.0) / 2.0;
                    *score += 1.0 - losses / (own * rivals);
                }
            }
            scores.iter_mut().for_each(|score| *score /= self.cells.len() as f64);
            visit(&mut scores);
        }
    }
}

/// Rounds off the noise of floating point, so that equal fractions tie in a rank test.
pub fn denoised(value: f64) -> f64 {
    const GRAIN: f64 = (1u64 << 36) as f64;
    (value * GRAIN).round() / GRAIN
}
