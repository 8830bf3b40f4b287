//! Which choices matter, and which settings are best.
//!
//! Settings share seeds, so the seed is the unit: each gives one number to a test. Taking every run
//! as independent would find differences that are not there.

mod best;
mod costs;
mod factor;
mod interactions;
mod matching;
mod pair;
#[cfg(test)]
mod tests;
mod warnings;

use rayon::prelude::*;

pub use self::best::{Baseline, Best};
use self::costs::CostTable;
pub use self::factor::Factor;
pub use self::interactions::{TwoWay, VarianceShare};
pub use self::pair::Pair;
pub use self::warnings::about_study;
use super::{Sample, factors};
use crate::search::{Key, choices, key};

choices! {
    /// What makes one run better than another.
    pub enum Criterion { Success = "success", Nodes = "nodes", Duration = "duration" }
}

/// The comparison of the settings of one board size, or of all if n is the factor.
pub struct Comparison<'s, 'a> {
    pub n: Option<usize>,
    pub criterion: Criterion,
    pub samples: Vec<&'s Sample<'a>>,
    /// Settings that could not take part, for lack of node counts.
    pub left_out: usize,
    /// The seeds that every setting has.
    pub shared_seeds: usize,
    pub factors: Vec<Factor>,
    pub best: Option<Best<'s, 'a>>,
    pub baseline: Option<Baseline<'s, 'a>>,
    pub variance: Vec<VarianceShare>,
    pub two_way: Vec<TwoWay>,
    pub notes: Vec<String>,
}

/// Compares by one factor, or by all that vary. `criterion` chooses for each board size.
pub fn compare<'s, 'a>(
    samples: &[&'s Sample<'a>],
    by: Option<&Key>,
    criterion: impl Fn(&[&Sample]) -> Criterion + Sync,
) -> Vec<Comparison<'s, 'a>> {
    if by == Some(&key::N) {
        return vec![compare_group(None, samples, by, criterion(samples))];
    }
    let sizes: Vec<_> = factors::by(samples, &key::N).into_values().collect();
    sizes
        .par_iter()
        .map(|group| compare_group(Some(group[0].entry.setting.n), group, by, criterion(group)))
        .collect()
}

fn compare_group<'s, 'a>(
    n: Option<usize>,
    samples: &[&'s Sample<'a>],
    by: Option<&Key>,
    criterion: Criterion,
) -> Comparison<'s, 'a> {
    let table = CostTable::new(samples, criterion);
    // A baseline is one setting to hold the others against, not a level to average with them.
    let baseline = best::baseline(&table);
    let contenders: Vec<usize> = table
        .everyone()
        .into_iter()
        .filter(|&index| baseline.is_none() || !table.samples[index].entry.is_baseline)
        .collect();
    let varied = factors::varied(&contenders.iter().map(|&index| table.samples[index]).collect::<Vec<_>>());
    let mut factors: Vec<Factor> = match by {
        Some(name) => Factor::study(&table, name, &table.everyone()).into_iter().collect(),
        None => varied.iter().filter_map(|name| Factor::study(&table, name, &contenders)).collect(),
    };
    let variance =
        if n.is_some() { interactions::variance_shares(&table, &contenders, &varied) } else { Vec::new() };
    let share = |factor: &Factor| {
        variance.iter().find(|share| share.factors == [factor.name.clone()]).map_or(0.0, |share| share.share)
    };
    factors.sort_by(|a, b| share(b).total_cmp(&share(a)));
    let mut notes: Vec<String> = factors.iter().flat_map(|factor| factor.notes.clone()).collect();
    notes.extend(interactions::reversals(&table, &factors, &varied));
    notes.extend(warnings::about_settings(&table));
    Comparison {
        n,
        criterion,
        samples: table.samples.clone(),
        left_out: samples.len() - table.samples.len(),
        shared_seeds: table.repetitions_of(&table.everyone()).len(),
        two_way: if by.is_none() {
            interactions::two_way_tables(&table, &contenders, &factors)
        } else {
            Vec::new()
        },
        best: n.and_then(|_| best::best(&table)),
        baseline,
        factors,
        variance,
        notes,
    }
}

impl Criterion {
    /// The effect when neither side is ahead: a difference of 0, or a win rate of one half.
    pub fn even(self) -> f64 {
        if self == Self::Success { 0.0 } else { 0.5 }
    }
}
