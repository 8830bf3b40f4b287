//! Lines up the levels of a factor, so that like is compared with like.

use std::borrow::Cow;

use indexmap::{IndexMap, IndexSet};

use super::costs::{BLANK, CostTable, Trial};
use super::over_groups::Sum;
use super::{Basis, independent, wins};
use crate::analysis::groups::{self, SamplingUnit};
use crate::search::{Key, Role, Value, key};

/// The settings that each level has in one combination, by their place in the table.
type Cell = Vec<Vec<usize>>;

/// The combinations of the other parameters that every level has.
pub struct Matching {
    /// A level has several settings in one cell only where it varies a parameter that the others lack.
    cells: Vec<Cell>,
    /// The repetitions, from 0, that all those settings have.
    pub repetitions: Vec<u32>,
    pub scope: Scope,
}

/// What a comparison of levels rests on, beyond the factor itself.
#[derive(Clone, Default, PartialEq)]
pub struct Scope {
    /// For each level, the settings that were used, by their place in the experiment.
    pub settings: Vec<Vec<usize>>,
    /// How many settings have no partner at the other levels.
    pub unmatched: usize,
    /// The parameters that the figures are averages over.
    pub averaged: Vec<Key>,
    /// Parameters that only some of the levels have, with the value that they are held at.
    pub held: Vec<(Key, Value)>,
    /// Parameters that change together with the factor, so that a difference may be theirs.
    pub confounded: Vec<Key>,
    /// Whether the levels share no seeds, so that all their runs count and none has a partner.
    pub is_independent: bool,
    pub unit: SamplingUnit,
    /// How many groups the repetitions fall into, where a unit has several.
    pub groups: Option<usize>,
    pub is_tuned_once: bool,
}

impl Scope {
    /// Notes where the luck of these settings comes from.
    fn with_units(self, table: &CostTable, settings: &[usize]) -> Self {
        let samples = table.samples_at(settings);
        Self {
            is_independent: table.are_independent(settings),
            groups: groups::count(&samples),
            is_tuned_once: groups::any_is_tuned_once(&samples),
            unit: SamplingUnit::of(&samples),
            ..self
        }
    }

    /// What gives one pair of runs.
    pub fn paired_by(&self) -> &'static str {
        match (self.unit, self.groups) {
            (SamplingUnit::File, None) => "file",
            (SamplingUnit::File, Some(_)) => "run",
            _ => "seed",
        }
    }
}

impl Matching {
    pub fn of_two_settings(table: &CostTable, a: usize, b: usize) -> Self {
        let settings = [a, b].map(|index| vec![table.samples[index].index]).to_vec();
        Self {
            cells: vec![vec![vec![a], vec![b]]],
            repetitions: table.repetitions_of(&[a, b]),
            scope: Scope { settings, ..Scope::default() }.with_units(table, &[a, b]),
        }
    }

    pub fn new(table: &CostTable, factor: &Key, levels: &[&[usize]]) -> Self {
        let OtherKeys { matched, unshared, confounded } = OtherKeys::new(table, factor, levels);
        let mut scope = Scope { confounded, ..Scope::default() };
        let mut cells = complete_cells(&matched, levels);
        // Two algorithms differ in far more than one parameter.
        if scope.confounded.contains(&key::ALGORITHM) {
            cells.clear();
        }
        let partnered = cells.concat().concat().len();
        scope.unmatched = levels.iter().map(|level| level.len()).sum::<usize>() - partnered;
        let restricted: Vec<&Key> =
            unshared.iter().copied().filter(|key| hold_at_default(table, key, &mut cells)).collect();
        let used: Vec<Vec<usize>> = (0..levels.len()).map(|level| settings_at(&cells, level)).collect();
        let all_used = used.concat();
        if !all_used.is_empty() {
            // Only the settings that were left without a partner may have had such a parameter.
            scope.confounded.retain(|key| !real_codes(&table.codes[key].1, &all_used).is_empty());
        }

        scope.settings = used
            .iter()
            .map(|level| level.iter().map(|&index| table.samples[index].index).collect())
            .collect();
        for key in other_keys(table, factor) {
            let (values, codes) = &table.codes[key];
            if used.iter().any(|level| real_codes(codes, level).len() > 1) {
                scope.averaged.push(key.clone());
            } else if unshared.contains(&key)
                && let Some(&code) = real_codes(codes, &all_used).first()
            {
                let is_worth_saying =
                    restricted.contains(&key) || default_code(table, key, &all_used) != Some(code);
                if is_worth_saying && let Some(value) = &values[code] {
                    scope.held.push((key.clone(), value.clone()));
                }
            }
        }
        let scope = scope.with_units(table, &all_used);
        let repetitions = if cells.is_empty() { Vec::new() } else { table.repetitions_of(&all_used) };
        Self { repetitions, cells, scope }
    }

    /// The settings that are used, by their place in the table.
    pub fn settings(&self) -> Vec<usize> {
        self.cells.concat().concat()
    }

    /// The same for one level.
    pub fn settings_of(&self, level: usize) -> Vec<usize> {
        settings_at(&self.cells, level)
    }

    pub fn combinations(&self) -> impl Iterator<Item = Vec<usize>> {
        self.cells.iter().map(|cell| cell.concat())
    }

    /// Whether the levels have equally many settings in each combination. Rank tests need that: an
    /// average of many runs is not distributed as one run is, even when nothing differs.
    pub fn is_balanced(&self) -> bool {
        self.cells.iter().all(|cell| cell.iter().all(|level| level.len() == cell[0].len()))
    }

    /// Each level's trial at each repetition, as an average in which every combination weighs the same.
    /// Independent levels each have their own number of them.
    pub fn trials<'t>(&self, table: &'t CostTable) -> Vec<Cow<'t, [Trial]>> {
        if self.scope.is_independent {
            return independent::trials(table, &self.cells)
                .iter()
                .map(|trials| independent::present(trials).into())
                .collect();
        }
        let levels = 0..self.scope.settings.len();
        let sums = match (table.basis, &self.cells[..]) {
            (Basis::Wins(_), _) => wins::sums(table, &self.cells, &self.repetitions),
            // Ranking many settings spends most of its time here, and has nothing to average.
            (_, [cell]) if cell.iter().all(|level| level.len() == 1) => {
                return cell.iter().map(|level| table.trials(level[0], &self.repetitions)).collect();
            }
            _ => levels.map(|level| self.sums_of(level, table)).collect(),
        };
        let count = self.cells.len() as f64;
        let mean = |sum: Trial| Trial { score: sum.score / count, cost: sum.cost / count };
        sums.into_iter().map(|sums| sums.into_iter().map(mean).collect()).collect()
    }

    /// Each level's sums for the groups that have runs, if there are several.
    pub fn by_group(&self, table: &CostTable) -> Option<Vec<Vec<Sum>>> {
        let groups = self.scope.groups?;
        let with_repetitions: Vec<Vec<(u32, Trial)>> = if self.scope.is_independent {
            independent::trials(table, &self.cells)
                .into_iter()
                .map(|trials| (0..).zip(trials).collect())
                .collect()
        } else {
            let numbered = |trials: &Cow<[Trial]>| {
                self.repetitions.iter().copied().zip(trials.iter().copied()).collect()
            };
            self.trials(table).iter().map(numbered).collect()
        };
        let mut levels = vec![vec![Sum::default(); groups]; with_repetitions.len()];
        for (sums, trials) in levels.iter_mut().zip(with_repetitions) {
            for (repetition, trial) in trials.into_iter().filter(|(_, trial)| trial.is_present()) {
                let sum = &mut sums[repetition as usize % groups];
                sum.total = Trial::total(&[sum.total, trial]);
                sum.count += 1.0;
            }
        }
        // A group without runs is no unit.
        let is_used = |&group: &usize| levels.iter().any(|sums| sums[group].count > 0.0);
        let used: Vec<usize> = (0..groups).filter(is_used).collect();
        Some(levels.iter().map(|sums| used.iter().map(|&group| sums[group]).collect()).collect())
    }

    fn sums_of(&self, level: usize, table: &CostTable) -> Vec<Trial> {
        let mut sums = vec![Trial::default(); self.repetitions.len()];
        for cell in &self.cells {
            let weight = 1.0 / cell[level].len() as f64;
            for &index in &cell[level] {
                for (sum, trial) in sums.iter_mut().zip(&*table.trials(index, &self.repetitions)) {
                    sum.score += weight * trial.score;
                    sum.cost += weight * trial.cost;
                }
            }
        }
        sums
    }

    /// Each level's figure over all the repetitions.
    pub fn values(&self, table: &CostTable) -> Vec<f64> {
        self.trials(table).iter().map(|trials| table.figure(Trial::total(trials), trials.len())).collect()
    }
}

fn settings_at(cells: &[Cell], level: usize) -> Vec<usize> {
    cells.iter().flat_map(|cell| cell[level].iter().copied()).collect()
}

fn other_keys<'t>(table: &'t CostTable, factor: &Key) -> impl Iterator<Item = &'t Key> {
    table.codes.keys().filter(|key| !factor.covers(key) && key.role != Role::Protocol)
}

/// How the keys other than the factor stand to its levels.
#[derive(Default)]
struct OtherKeys<'t> {
    /// For each key of which the levels share a value, every setting's code.
    matched: Vec<&'t [usize]>,
    /// Some level does not have these at all.
    unshared: Vec<&'t Key>,
    /// Every level has these, but no value is common to all.
    confounded: Vec<Key>,
}

impl<'t> OtherKeys<'t> {
    fn new(table: &'t CostTable, factor: &Key, levels: &[&[usize]]) -> Self {
        // An algorithm or a label stands for all the parameters that come with it.
        let stands_for_the_rest = factor.parts().iter().any(Key::is_naming);
        let mut keys = Self::default();
        for key in other_keys(table, factor) {
            let (_, codes) = &table.codes[key];
            // A parameter is matched only where the levels share a real value of it, not a mere blank.
            let values: Vec<IndexSet<usize>> = levels.iter().map(|level| real_codes(codes, level)).collect();
            if values[0].iter().any(|code| values.iter().all(|of_level| of_level.contains(code))) {
                keys.matched.push(codes);
            } else if stands_for_the_rest {
                continue;
            } else if values.iter().any(IndexSet::is_empty) {
                keys.unshared.push(key);
            } else {
                keys.confounded.push(key.clone());
            }
        }
        keys
    }
}

/// The combinations of the matched keys in which every level has a setting.
fn complete_cells(matched: &[&[usize]], levels: &[&[usize]]) -> Vec<Cell> {
    let mut cells: IndexMap<Vec<usize>, Cell> = IndexMap::new();
    for (level, settings) in levels.iter().enumerate() {
        for &index in *settings {
            let combination = matched.iter().map(|codes| codes[index]).collect();
            cells.entry(combination).or_insert_with(|| vec![Vec::new(); levels.len()])[level].push(index);
        }
    }
    cells.into_values().filter(|cell| cell.iter().all(|level| !level.is_empty())).collect()
}

pub fn real_codes(codes: &[usize], settings: &[usize]) -> IndexSet<usize> {
    settings.iter().map(|&index| codes[index]).filter(|&code| code != BLANK).collect()
}

fn default_code(table: &CostTable, key: &Key, settings: &[usize]) -> Option<usize> {
    let (values, codes) = &table.codes[key];
    let holder = settings.iter().find(|&&index| codes[index] != BLANK)?;
    let default = table.samples[*holder].entry.setting.algorithm.parameter(key)?.default()?;
    values.get_index_of(&Some(default))
}

/// Only steepest ascent has sideways moves, and what they gain is not the variant's doing. So a parameter
/// that some levels lack is held at its default, if the grid has that. Returns whether this left anything out.
fn hold_at_default(table: &CostTable, key: &Key, cells: &mut [Cell]) -> bool {
    let codes = &table.codes[key].1;
    let Some(default) = default_code(table, key, &cells.concat().concat()) else { return false };
    let mut has_left_out = false;
    for level in cells.iter_mut().flatten().filter(|level| level.iter().any(|&index| codes[index] == default))
    {
        let before = level.len();
        level.retain(|&index| [BLANK, default].contains(&codes[index]));
        has_left_out |= level.len() < before;
    }
    has_left_out
}
