//! Does a differ from b, and by how much?

use super::Criterion;
use super::costs::CostTable;
use super::matching::{Matching, denoised};
use crate::search::Counts;
use crate::stats::{self, ALPHA, Estimate};

#[derive(Clone)]
pub struct Pair {
    pub seeds: usize,
    /// Larger favours a: the difference in the share solved, or a's win rate.
    pub effect: Estimate,
    /// 1 if the effect favours a, −1 if it favours b, and 0 if neither.
    pub direction: i8,
    pub test: &'static str,
    /// Deterministic searches are one observation, and get none.
    pub p: Option<f64>,
    pub p_holm: Option<f64>,
    /// Every run gave both the same row, durations aside.
    pub is_identical: bool,
}

impl Pair {
    /// `None` if the two levels have no combination and seed in common.
    pub fn of(table: &CostTable, matching: &Matching) -> Option<Self> {
        let scale = if table.criterion == Criterion::Success { 1.0 } else { 0.5 };
        let mut differences = Vec::with_capacity(matching.repetitions.len());
        matching.each_repetition(table, |scores| differences.push((scores[0] - scores[1]) * scale));
        let settings = matching.settings();
        let is_identical = are_identical(table, matching);
        let mut effect = stats::mean(&differences)?;
        differences.iter_mut().for_each(|difference| *difference = denoised(*difference));
        let varies = differences.iter().any(|&difference| difference != differences[0]);
        let is_deterministic = !varies && table.are_deterministic(&settings);
        let (test, p) = if is_deterministic {
            ("none (deterministic)", None)
        } else {
            test(table, matching, &differences)
        };
        if is_deterministic || differences.len() == 1 {
            effect.interval = None;
        } else if !varies && (!is_identical || table.criterion == Criterion::Duration) {
            // Seeds that all agree have no spread to go by. Wilson's bound says how many others may not.
            let others = stats::wilson(0, differences.len() as u64)?.interval?.1;
            effect.interval = Some((
                effect.value - others * (scale + effect.value),
                effect.value + others * (scale - effect.value),
            ));
        }
        let tidied = |value: f64| if denoised(value) == 0.0 { 0.0 } else { value.clamp(-scale, scale) };
        let direction = tidied(effect.value).total_cmp(&0.0) as i8;
        Some(Self {
            seeds: if is_deterministic { 1 } else { differences.len() },
            effect: effect.map(|value| tidied(value) + table.criterion.even()),
            direction,
            test,
            p,
            p_holm: p,
            is_identical,
        })
    }

    /// Which side is ahead beyond doubt: 1 for a, −1 for b, and 0 if the data do not say.
    pub fn verdict(&self) -> i8 {
        if self.p_holm.is_none_or(|p| p < ALPHA) { self.direction } else { 0 }
    }
}

fn test(table: &CostTable, matching: &Matching, differences: &[f64]) -> (&'static str, Option<f64>) {
    let count = |wanted: fn(&&f64) -> bool| differences.iter().filter(wanted).count() as u64;
    let sign_test = || {
        Some(stats::sign_test(count(|difference| **difference > 0.0), count(|difference| **difference < 0.0)))
    };
    match matching.settings().len() {
        2 if table.criterion == Criterion::Success => ("exact McNemar", sign_test()),
        2 => ("exact sign", sign_test()),
        _ if matching.is_balanced() => ("Wilcoxon", Some(stats::signed_rank_test(differences))),
        _ => {
            stats::t_test(differences).map_or_else(|| ("exact sign", sign_test()), |p| ("paired t", Some(p)))
        }
    }
}

fn are_identical(table: &CostTable, matching: &Matching) -> bool {
    matching.cells.iter().all(|cell| {
        let settings = cell.concat();
        matching.repetitions.iter().all(|repetition| {
            let row = |index: usize| table.samples[index].row(repetition + 1).map(|row| row.repeatable());
            // A bare status, such as two timeouts without a board, is too little to call two runs the same.
            row(settings[0]).is_some_and(|(_, counts, _)| counts != Counts::default())
                && settings[1..].iter().all(|&index| row(index) == row(settings[0]))
        })
    })
}

/// Applies Holm's adjustment to one family of pairs.
pub fn adjust<'p>(family: impl Iterator<Item = &'p mut Pair>) {
    let tested: Vec<&mut Pair> = family.filter(|pair| pair.p.is_some()).collect();
    let adjusted = stats::holm(&tested.iter().filter_map(|pair| pair.p).collect::<Vec<_>>());
    tested.into_iter().zip(adjusted).for_each(|(pair, p)| pair.p_holm = Some(p));
}
