//! The checks that a plain program would make at each step of the search.

use super::{Decision, Tree};
use crate::algorithms::complete::bits::Bits;
use crate::algorithms::complete::lookahead::Lookahead;
use crate::algorithms::complete::{Values, checks};

impl<B: Bits> Tree<B> {
    /// The checks that go with placing a queen in this column of the current row, or with finding that no column is left.
    pub(super) fn checks_for(&mut self, column: Option<usize>) -> u64 {
        let Decision { row, unfilled, .. } = self.decisions[self.depth];
        if self.lookahead != Lookahead::None {
            let open = &self.open[self.depth * self.n..][..self.n];
            return column.map_or(0, |column| {
                checks::of_lookahead(self.lookahead, open, unfilled ^ B::only(row), (row, column))
            });
        }
        // From the left, squares are tested only as far as needed. Any other order needs them all at once.
        let end = match column {
            Some(column) if self.values == Values::Ascending => column + 1,
            _ => self.n,
        };
        let start = std::mem::replace(&mut self.notes[self.depth].tested, end);
        let attackers = &mut self.attackers;
        for square in self.start.fixed.iter().skip(attackers.len()) {
            attackers.push((square.row as usize, square.column as usize));
        }
        attackers.truncate(self.start.fixed.len() + self.depth);
        let checks = match self.start.allowed[row] {
            allowed if allowed == B::first(self.n) => attackers.checks_of(row, start..end),
            // A forbidden square is never tested.
            allowed => {
                let tested = allowed.members().filter(|column| (start..end).contains(column));
                tested.map(|column| attackers.checks_of(row, column..column + 1)).sum()
            }
        };
        if let Some(column) = column {
            attackers.push((row, column));
        }
        checks
    }
}
