//! How factors act together.

use rayon::prelude::*;

use super::Factor;
use super::costs::CostTable;
use super::matching::Matching;
use super::pair::{self, Pair};
use crate::search::{Key, Value};
use crate::support::names::{listed, one_line};

/// Factors with more levels get no two-way table, and no search for reversals.
const MOST_LEVELS: usize = 12;
const MOST_FACTORS_IN_TABLES: usize = 3;

/// The part of the variance between settings that one factor explains, or two beyond their own parts.
pub struct VarianceShare {
    pub factors: Vec<Key>,
    pub share: f64,
}

pub struct TwoWay {
    pub factors: [Key; 2],
    pub columns: Vec<String>,
    /// Each row's level, and the mean score of each cell's settings.
    pub rows: Vec<(String, Vec<Option<f64>>)>,
}

/// Empty unless the settings are a full product of the factors: only then do the parts add up.
pub fn variance_shares(table: &CostTable, settings: &[usize], varied: &[Key]) -> Vec<VarianceShare> {
    let groups: Vec<Vec<Vec<usize>>> =
        varied.iter().map(|factor| table.by(settings, factor).into_values().collect()).collect();
    let combinations = groups.iter().try_fold(1usize, |product, levels| product.checked_mul(levels.len()));
    let apply_to_all =
        groups.iter().all(|levels| levels.iter().map(Vec::len).sum::<usize>() == settings.len());
    if varied.len() < 2 || combinations != Some(settings.len()) || !apply_to_all {
        return Vec::new();
    }
    let mean = table.mean_score(settings);
    let squares = |cell: &[usize]| cell.len() as f64 * (table.mean_score(cell) - mean).powi(2);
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
    for (a, b) in (0..varied.len()).flat_map(|a| (a + 1..varied.len()).map(move |b| (a, b))) {
        let cells = groups[a].iter().flat_map(|level| table.by(level, &varied[b]).into_values());
        let joint = cells.map(|cell| squares(&cell)).sum::<f64>() / total;
        shares.push(VarianceShare {
            factors: vec![varied[a].clone(), varied[b].clone()],
            share: (joint - own[a] - own[b]).max(0.0),
        });
    }
    shares.sort_by(|a, b| b.share.total_cmp(&a.share));
    shares
}

pub fn two_way_tables(table: &CostTable, settings: &[usize], factors: &[Factor]) -> Vec<TwoWay> {
    let shown: Vec<&Factor> = factors
        .iter()
        .filter(|factor| factor.levels.len() <= MOST_LEVELS)
        .take(MOST_FACTORS_IN_TABLES)
        .collect();
    let pairs = (0..shown.len()).flat_map(|a| (a + 1..shown.len()).map(move |b| (a, b)));
    let table = |(down, across): (&Factor, &Factor)| {
        let columns: Vec<Value> = table.by(settings, &across.name).into_keys().collect();
        let rows = down.levels.iter().map(|level| {
            let cells = table.by(&level.settings, &across.name);
            (
                level.name.clone(),
                columns
                    .iter()
                    .map(|column| cells.get(column).map(|cell| table.mean_score(cell)))
                    .collect::<Vec<_>>(),
            )
        });
        let rows: Vec<_> = rows.filter(|(_, cells)| cells.iter().any(Option::is_some)).collect();
        let is_crossed = rows.iter().filter(|(_, cells)| cells.iter().flatten().count() > 1).count() > 1;
        let columns = columns.iter().map(|column| one_line(&column.to_string())).collect();
        is_crossed.then(|| TwoWay { factors: [down.name.clone(), across.name.clone()], columns, rows })
    };
    pairs.filter_map(|(a, b)| table((shown[a], shown[b]))).collect()
}

/// One pair of levels, tested apart at each level of another factor.
struct Split<'f> {
    levels: [&'f str; 2],
    other: &'f Key,
    parts: Vec<(String, Pair)>,
}

/// Says where the order of two levels flips with another factor. All these tests are one Holm family.
pub fn reversals(table: &CostTable, factors: &[Factor], varied: &[Key]) -> Vec<String> {
    let others: Vec<&Key> =
        varied.iter().filter(|other| table.by(&table.everyone(), other).len() <= MOST_LEVELS).collect();
    let mut questions = Vec::new();
    for factor in factors.iter().filter(|factor| factor.levels.len() <= MOST_LEVELS) {
        for &(a, b, _) in &factor.pairs {
            questions.extend(
                others.iter().filter(|other| ***other != factor.name).map(|other| (factor, [a, b], *other)),
            );
        }
    }
    let split = |&(factor, pair, other): &(&'_ Factor, [usize; 2], &'_ Key)| {
        let [of_a, of_b] = pair.map(|level| table.by(&factor.levels[level].settings, other));
        let parts = of_a.iter().filter_map(|(level, settings)| {
            let pair = Pair::of(table, &Matching::new(table, &factor.name, &[settings, of_b.get(level)?]))?;
            Some((one_line(&level.to_string()), pair))
        });
        parts.collect::<Vec<_>>()
    };
    let answers: Vec<_> = questions.par_iter().map(split).collect();
    let mut splits: Vec<(&Factor, Split)> = (questions.into_iter().zip(answers))
        .filter(|(_, parts)| parts.len() > 1)
        .map(|((factor, pair, other), parts)| {
            (factor, Split { levels: pair.map(|level| &*factor.levels[level].name), other, parts })
        })
        .collect();
    pair::adjust(splits.iter_mut().flat_map(|(_, split)| &mut split.parts).map(|(_, pair)| pair));
    splits
        .iter()
        .filter_map(|(factor, split)| Some(format!("{}: {}", factor.name, split.finding()?)))
        .collect()
}

impl Split<'_> {
    fn finding(&self) -> Option<String> {
        let with = |verdict: i8| {
            self.parts
                .iter()
                .filter(|(_, pair)| pair.verdict() == verdict)
                .map(|(level, _)| level)
                .collect::<Vec<_>>()
        };
        let ([a, b], other, ahead, behind) = (self.levels, self.other, with(1), with(-1));
        if !ahead.is_empty() && !behind.is_empty() {
            return Some(format!(
                "the order flips: {a} beats {b} with {other} = {}, but loses with {}",
                listed(ahead),
                listed(behind)
            ));
        }
        // A lone clear lead is news only if the other levels' intervals rule out one as large.
        let mut decided = self.parts.iter().filter(|(_, pair)| pair.verdict() != 0);
        let ((level, lone), None) = (decided.next()?, decided.next()) else { return None };
        let (low, high) = lone.effect.interval?;
        let is_apart = |pair: &Pair| {
            pair.effect
                .interval
                .is_some_and(|other| if lone.direction > 0 { other.1 < low } else { other.0 > high })
        };
        let (winner, loser) = if lone.direction > 0 { (a, b) } else { (b, a) };
        let stands_alone = self.parts.iter().all(|(_, pair)| pair.verdict() != 0 || is_apart(pair));
        stands_alone.then(|| format!("{winner} clearly beats {loser} only with {other} = {level}"))
    }
}
