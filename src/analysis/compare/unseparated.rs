//! Which levels of a ranking the tests do not separate. A figure joins those with bars.

use indexmap::IndexSet;

use super::costs::denoised;
use super::{AcrossRanking, Verdict};

impl AcrossRanking {
    /// The longest stretches of the order in which no level is separated from another, as first and last places.
    pub fn unseparated_groups(&self) -> Vec<(usize, usize)> {
        let order = &self.factor.order;
        let mut groups: Vec<(usize, usize)> = Vec::new();
        for first in 0..order.len() {
            let joins = |&next: &usize| (first..next).all(|member| self.are_close(member, next));
            let last = (first + 1..order.len()).take_while(joins).last();
            groups.extend(
                last.filter(|&last| groups.last().is_none_or(|group| last > group.1))
                    .map(|last| (first, last)),
            );
        }
        groups
    }

    /// The pairs, as places in the order, that the tests do not separate although no group holds both.
    pub fn unseparated_beyond_groups(&self) -> Vec<(usize, usize)> {
        let groups = self.unseparated_groups();
        let count = self.ranks.len();
        let pairs = (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b)));
        pairs
            .filter(|&(a, b)| {
                self.are_close(a, b) && !groups.iter().any(|&(first, last)| first <= a && b <= last)
            })
            .collect()
    }

    /// The pairs, as places in the order, that differ although a group's ranks take in both, because of a tie.
    pub fn separated_under_bars(&self) -> IndexSet<(usize, usize)> {
        let rank = |place: usize| denoised(self.ranks[self.factor.order[place]]);
        let mut pairs = IndexSet::new();
        for (first, last) in self.unseparated_groups() {
            let is_covered = |&place: &usize| (rank(first)..=rank(last)).contains(&rank(place));
            let covered: Vec<usize> = (0..self.ranks.len()).filter(is_covered).collect();
            for &a in &covered {
                let differs = |&&b: &&usize| {
                    a < b && self.factor.family.verdict(self.factor.order[a], self.factor.order[b]).is_clear()
                };
                pairs.extend(covered.iter().filter(differs).map(|&b| (a, b)));
            }
        }
        pairs
    }

    fn are_close(&self, a: usize, b: usize) -> bool {
        let verdict = self.factor.family.verdict(self.factor.order[a], self.factor.order[b]);
        matches!(verdict, Verdict::NotSeparated | Verdict::TooFewSeeds)
    }
}
