//! The levels of one factor, held against each other.

use indexmap::IndexSet;
use rayon::prelude::*;

use super::Criterion;
use super::costs::CostTable;
use super::matching::{Matching, denoised};
use super::pair::{self, Pair};
use crate::search::key::SETTING;
use crate::search::{Key, key};
use crate::stats::{self, Friedman};
use crate::support::names::{listed, one_line};
use crate::support::numbers::{counted, grouped};

/// With more levels than this, only the leader is compared with each.
const MOST_LEVELS_PAIRED: usize = 64;

pub struct Level {
    pub name: String,
    /// The share of solved runs, or of wins against the other levels.
    pub score: f64,
    pub(super) settings: Vec<usize>,
}

pub struct Factor {
    pub name: Key,
    /// In the experiment's order.
    pub levels: Vec<Level>,
    /// Friedman's p, where the grid allows the test.
    pub p: Option<f64>,
    /// Each with the places of its a and b among the levels.
    pub pairs: Vec<(usize, usize, Pair)>,
    pub(super) notes: Vec<String>,
}

impl Factor {
    /// `None` if the factor has fewer than two levels among these settings.
    pub(super) fn study(table: &CostTable, name: &Key, settings: &[usize]) -> Option<Self> {
        let levels = table.by(settings, name).into_iter();
        let levels: Vec<Level> = levels
            .map(|(level, settings)| Level {
                name: one_line(&level.to_string()),
                score: table.mean_score(&settings),
                settings,
            })
            .collect();
        let mut factor =
            Self { name: name.to_owned(), levels, p: None, pairs: Vec::new(), notes: Vec::new() };
        (factor.levels.len() > 1).then(|| {
            factor.test_all_levels(table);
            factor.test_pairs(table);
            factor
        })
    }

    /// The places of the levels, the best first.
    pub fn ranking(&self) -> Vec<usize> {
        let mut places: Vec<usize> = (0..self.levels.len()).collect();
        places.sort_by(|&a, &b| denoised(self.levels[b].score).total_cmp(&denoised(self.levels[a].score)));
        places
    }

    /// 1 if level `a` is ahead of `b` beyond doubt, −1 if behind, 0 if neither, and `None` if untested.
    pub fn verdict(&self, a: usize, b: usize) -> Option<i8> {
        let (first, _, pair) =
            self.pairs.iter().find(|(first, second, _)| [(a, b), (b, a)].contains(&(*first, *second)))?;
        Some(if *first == a { pair.verdict() } else { -pair.verdict() })
    }

    fn test_all_levels(&mut self, table: &CostTable) {
        let matching = Matching::new(
            table,
            &self.name,
            &self.levels.iter().map(|level| &level.settings[..]).collect::<Vec<_>>(),
        );
        if matching.repetitions.is_empty() {
            self.note(
                "no combination and seed has every level, so the levels' figures are over different runs; \
                 go by the pairs"
                    .to_owned(),
            );
            return;
        }
        for (place, level) in self.levels.iter_mut().enumerate() {
            let cells = matching.cells.iter().map(|cell| table.mean_score(&cell[place]));
            level.score = cells.sum::<f64>() / matching.cells.len() as f64;
        }
        let settings = matching.settings();
        // With two levels, the pair's own test answers the same question, and with more power.
        if self.levels.len() > 2
            && matching.is_balanced()
            && matching.repetitions.len() > 1
            && !table.are_deterministic(&settings)
        {
            let mut friedman = Friedman::new(self.levels.len());
            matching.each_repetition(table, |scores| {
                scores.iter_mut().for_each(|score| *score = denoised(*score));
                friedman.add(scores);
            });
            self.p = Some(friedman.p());
        }
        if !matching.is_balanced() {
            self.note(
                "some levels average more settings than others, so rank tests do not apply, and such pairs \
                 use the paired t test"
                    .to_owned(),
            );
        }
        if matching.left_out > 0 {
            self.note(format!(
                "the levels' figures leave out {} without a partner at every level",
                counted(matching.left_out, "setting")
            ));
        }
        let most_seeds = settings.iter().map(|&index| table.samples[index].summary.runs).max().unwrap_or(0);
        if most_seeds > matching.repetitions.len() as u64 {
            let (shared, most) = (counted(matching.repetitions.len(), "seed"), grouped(most_seeds));
            self.note(format!(
                "each test uses only the seeds that its settings share; all share {shared}, of up to {most}"
            ));
        }
    }

    fn note(&mut self, note: String) {
        self.notes.push(format!("{}: {note}", self.name));
    }

    /// By cost, a level's score is its mean win rate against the other levels.
    fn score_by_wins(&mut self) {
        let mut rates = vec![Vec::new(); self.levels.len()];
        for (a, b, pair) in &self.pairs {
            rates[*a].push(pair.effect.value);
            rates[*b].push(1.0 - pair.effect.value);
        }
        for (level, rates) in self.levels.iter_mut().zip(rates) {
            level.score = stats::mean(&rates).map_or(level.score, |mean| mean.value);
        }
    }

    fn test_pairs(&mut self, table: &CostTable) {
        let (count, leader) = (self.levels.len(), self.ranking()[0]);
        let wanted: Vec<(usize, usize)> = if count > MOST_LEVELS_PAIRED {
            self.note(format!(
                "with over {MOST_LEVELS_PAIRED} levels, only the leader is compared with each; narrow with \
                 --where for the rest",
            ));
            (0..count).filter(|&other| other != leader).map(|other| (leader, other)).collect()
        } else {
            (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b))).collect()
        };
        let test = |&(a, b): &(usize, usize)| {
            let matching =
                Matching::new(table, &self.name, &[&self.levels[a].settings, &self.levels[b].settings]);
            (Pair::of(table, &matching).map(|pair| (a, b, pair)), (matching.confounded, matching.left_out))
        };
        let (pairs, (confounded, left_out)): (Vec<_>, (Vec<_>, Vec<usize>)) =
            wanted.par_iter().map(test).unzip();
        let partial =
            pairs.iter().zip(left_out).filter(|(pair, left_out)| pair.is_some() && *left_out > 0).count();
        if partial > 0 {
            self.note(format!(
                "in {}, only the combinations that both levels have are compared",
                counted(partial, "pair")
            ));
        }
        self.pairs = pairs.into_iter().flatten().collect();
        if table.criterion != Criterion::Success && count <= MOST_LEVELS_PAIRED {
            self.score_by_wins();
        }
        pair::adjust(self.pairs.iter_mut().map(|(_, _, pair)| pair));
        if self.pairs.len() < wanted.len() {
            self.note(format!(
                "left out {} with no combination and seed in common",
                counted(wanted.len() - self.pairs.len(), "pair")
            ));
        }
        let confounded: IndexSet<Key> = confounded.into_iter().flatten().collect();
        if !confounded.is_empty()
            && self.name != SETTING
            && !(self.name == key::LABEL && confounded.contains(&key::ALGORITHM))
        {
            self.notes.push(format!(
                "{} changes together with {}, so their effects cannot be told apart",
                self.name,
                listed(confounded)
            ));
        }
    }
}
