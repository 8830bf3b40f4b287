//! How much each factor matters, and tables of two factors. These describe the runs, and test nothing.

use super::costs::CostTable;
use super::matching::real_codes;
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
    let mut rows = Vec::new();
    let mut all_cells = Vec::new();
    let mut crossing_rows = 0;
    for (level, settings) in table.levels(down) {
        let cells = table.by(&settings, across);
        if !cells.is_empty() {
            let means = columns.iter().map(|column| Some(mean(values, cells.get(column)?)));
            rows.push((level, means.collect()));
        }
        crossing_rows += usize::from(cells.len() > 1);
        all_cells.extend(cells.into_values());
    }
    let others = table.codes.iter().filter(|(key, _)| ![down, across].contains(key));
    let other_codes: Vec<&[usize]> = others.map(|(_, (_, codes))| codes.as_slice()).collect();
    let is_fair = crossing_rows > 1 && average_alike(&all_cells, &other_codes);
    is_fair.then(|| TwoWay { factors: [down.clone(), across.clone()], columns, rows })
}

/// Whether each cell has the same combinations of all the parameters that vary, which are given by their codes.
fn average_alike(cells: &[Vec<usize>], parameters: &[&[usize]]) -> bool {
    let combinations_in = |cell: &Vec<usize>| {
        // A parameter that has one value in a cell, such as a selection's own, is not averaged over.
        let mut varied = parameters.to_vec();
        varied.retain(|codes| cell.iter().any(|&index| codes[index] != codes[cell[0]]));
        let combination = |&index: &usize| varied.iter().map(|codes| codes[index]).collect();
        let mut combinations: Vec<Vec<usize>> = cell.iter().map(combination).collect();
        combinations.arrange_by(Ord::cmp);
        combinations
    };
    let first = combinations_in(&cells[0]);
    let varied_overall =
        parameters.iter().filter(|codes| real_codes(codes, &cells.concat()).len() > 1).count();
    first[0].len() == varied_overall && cells.iter().all(|cell| combinations_in(cell) == first)
}
