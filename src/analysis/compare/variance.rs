//! How much each factor matters, and tables of two factors. These describe the runs, and test nothing.

use indexmap::IndexSet;

use super::costs::CostTable;
use crate::search::{Key, Value};
use crate::support::order::Arrange;

const MOST_LEVELS: usize = 12;
const MOST_FACTORS_IN_TABLES: usize = 3;

/// The part of the variance between settings that one factor explains, or two beyond their own parts.
pub struct VarianceShare {
    pub factors: Vec<Key>,
    pub share: f64,
}

pub struct TwoWay {
    pub factors: [Key; 2],
    pub columns: Vec<Value>,
    /// Each row's level, and the mean figure of each cell's settings.
    pub rows: Vec<(Value, Vec<Option<f64>>)>,
}

fn mean(values: &[f64], settings: &[usize]) -> f64 {
    settings.iter().map(|&index| values[index]).sum::<f64>() / settings.len() as f64
}

/// Empty unless the settings are a full product of the factors, because only then do the parts add up.
pub fn variance_shares(table: &CostTable, values: &[f64], varied: &[Key]) -> Vec<VarianceShare> {
    let settings = table.everyone();
    let groups: Vec<Vec<Vec<usize>>> =
        varied.iter().map(|factor| table.by(&settings, factor).into_values().collect()).collect();
    let combinations = groups.iter().try_fold(1usize, |product, levels| product.checked_mul(levels.len()));
    let apply_to_all =
        groups.iter().all(|levels| levels.iter().map(Vec::len).sum::<usize>() == settings.len());
    if varied.len() < 2 || combinations != Some(settings.len()) || !apply_to_all {
        return Vec::new();
    }
    let overall = mean(values, &settings);
    let squares = |cell: &[usize]| cell.len() as f64 * (mean(values, cell) - overall).powi(2);
    let total: f64 = settings.chunks(1).map(squares).sum();
    if total < 1e-18 {
        return Vec::new();
    }
    let own: Vec<f64> =
        groups.iter().map(|levels| levels.iter().map(|level| squares(level)).sum::<f64>() / total).collect();
    let mut shares: Vec<VarianceShare> = varied
        .iter()
        .zip(&own)
        .map(|(factor, &share)| VarianceShare { factors: vec![factor.clone()], share })
        .collect();
    for (a, b) in pairs_below(varied.len()) {
        let cells = groups[a].iter().flat_map(|level| table.by(level, &varied[b]).into_values());
        let joint = cells.map(|cell| squares(&cell)).sum::<f64>() / total;
        shares.push(VarianceShare {
            factors: vec![varied[a].clone(), varied[b].clone()],
            share: (joint - own[a] - own[b]).max(0.0),
        });
    }
    shares.arrange_by(|a, b| b.share.total_cmp(&a.share));
    shares
}

fn pairs_below(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(move |a| (a + 1..count).map(move |b| (a, b)))
}

pub fn two_way_tables(table: &CostTable, values: &[f64], factors: &[&Key]) -> Vec<TwoWay> {
    let has_few_levels = |key: &&Key| table.levels(key).len() <= MOST_LEVELS;
    let shown: Vec<&Key> =
        factors.iter().copied().filter(has_few_levels).take(MOST_FACTORS_IN_TABLES).collect();
    pairs_below(shown.len()).filter_map(|(a, b)| two_way(table, values, shown[a], shown[b])).collect()
}

/// `None` unless the factors cross, and every cell averages over the same values of all other parameters.
fn two_way(table: &CostTable, values: &[f64], down: &Key, across: &Key) -> Option<TwoWay> {
    let columns: Vec<Value> = table.levels(across).into_keys().collect();
    let other_codes: Vec<&Vec<usize>> = table
        .codes
        .iter()
        .filter(|(key, _)| ![down, across].contains(key))
        .map(|(_, (_, codes))| codes)
        .collect();
    let mut make_ups: IndexSet<Vec<Vec<usize>>> = IndexSet::new();
    let mut rows = Vec::new();
    for (level, settings) in table.levels(down) {
        let cells = table.by(&settings, across);
        for cell in cells.values() {
            // A parameter that has one value in a cell, such as a selection's own, is not averaged over.
            let varied = || {
                other_codes.iter().filter(|codes| cell.iter().any(|&index| codes[index] != codes[cell[0]]))
            };
            let mut make_up: Vec<Vec<usize>> =
                cell.iter().map(|&index| varied().map(|codes| codes[index]).collect()).collect();
            make_up.arrange_by(Ord::cmp);
            make_ups.insert(make_up);
        }
        if !cells.is_empty() {
            rows.push((
                level,
                columns
                    .iter()
                    .map(|column| cells.get(column).map(|cell| mean(values, cell)))
                    .collect::<Vec<_>>(),
            ));
        }
    }
    let is_crossed = rows.iter().filter(|(_, cells)| cells.iter().flatten().count() > 1).count() > 1;
    let in_table: Vec<usize> = table
        .levels(down)
        .into_values()
        .flat_map(|level| table.by(&level, across).into_values().flatten())
        .collect();
    let real_values = |codes: &[usize]| {
        in_table
            .iter()
            .map(|&index| codes[index])
            .filter(|&code| code != super::costs::BLANK)
            .collect::<IndexSet<_>>()
            .len()
    };
    let varied_overall = other_codes.iter().filter(|codes| real_values(codes) > 1).count();
    let is_even = make_ups.len() == 1 && make_ups[0][0].len() == varied_overall;
    (is_crossed && is_even).then(|| TwoWay { factors: [down.clone(), across.clone()], columns, rows })
}
