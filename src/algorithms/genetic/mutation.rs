//! Changing one child.

use super::population::Gene;
use crate::search::{Rng, choices};

choices! {
    pub enum Mutation {
        Swap = "swap" | "swap_mutation",
        Inversion = "inversion" | "inversion_mutation",
        RandomReset = "random_reset",
        Scramble = "scramble",
    }
}

impl Mutation {
    /// Needs at least two rows.
    #[inline]
    pub fn apply(self, child: &mut [Gene], rng: &mut Rng) {
        let n = child.len();
        match self {
            Self::Swap => {
                let (first, second) = rng.two_below(n);
                child.swap(first, second);
            }
            Self::Inversion => {
                let (first, last) = rng.two_below(n);
                child[first..=last].reverse();
            }
            Self::Scramble => {
                let (first, last) = rng.two_below(n);
                rng.shuffle(&mut child[first..=last]);
            }
            Self::RandomReset => {
                let row = rng.below(n);
                child[row] = rng.below(n) as Gene;
            }
        }
    }
}

#[derive(Default)]
pub struct Repairer {
    present: Vec<bool>,
    duplicates: Vec<usize>,
    missing: Vec<Gene>,
}

impl Repairer {
    /// Makes a permutation: each later duplicate becomes a random missing column.
    pub fn repair(&mut self, child: &mut [Gene], rng: &mut Rng) {
        self.present.clear();
        self.present.resize(child.len(), false);
        self.duplicates.clear();
        self.duplicates.extend(
            (0..child.len())
                .filter(|&row| std::mem::replace(&mut self.present[usize::from(child[row])], true)),
        );
        if self.duplicates.is_empty() {
            return;
        }
        self.missing.clear();
        self.missing.extend((0..child.len() as Gene).filter(|&column| !self.present[usize::from(column)]));
        for &row in &self.duplicates {
            child[row] = self.missing.swap_remove(rng.below(self.missing.len()));
        }
    }
}
