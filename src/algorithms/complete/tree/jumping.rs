//! Backjumping: going back to the latest queen that has a part in a dead end.

use super::Tree;
use crate::algorithms::complete::bits::Bits;
use crate::algorithms::complete::checks;
use crate::search::Run;

impl<B: Bits> Tree<B> {
    /// `blamed` are the depths that deeper dead ends have blamed.
    pub(super) fn jump_back(&mut self, mut blamed: B, run: &mut Run) -> bool {
        self.list_queens();
        let row = self.decisions[self.depth].row;
        // A fixed queen cannot move, and so takes no blame.
        let depth_of = |column: usize| {
            checks::first_attacker(&self.queens, row, column)?.checked_sub(self.start.fixed.len())
        };
        self.start.allowed[row].members().filter_map(depth_of).for_each(|depth| blamed |= B::only(depth));
        let backtracks = run.backtracks;
        let Some(target) = blamed.highest() else {
            let event = "No queen that can move has a part in the dead end, so the search ends";
            self.show(run, self.depth, event);
            run.backtracks += std::mem::take(&mut self.depth) as u64;
            return false;
        };
        self.notes[target].blamed |= blamed ^ B::only(target);
        run.show(|| self.frame_of_blame(target, backtracks));
        let skipped = self.depth - 1 - target;
        run.backtracks += skipped as u64 + 1;
        self.depth = target;
        let event = match skipped {
            0 => "Took back the blamed queen",
            _ => "Took back the blamed queen, and all those after her",
        };
        self.show(run, target, event);
        true
    }

    fn list_queens(&mut self) {
        let fixed = self.start.fixed.iter().map(|square| (square.row as usize, square.column as usize));
        let rows = self.decisions[..self.depth].iter().map(|decision| decision.row);
        self.queens.clear();
        self.queens.extend(fixed);
        self.queens.extend(rows.map(|row| (row, self.board[row] as usize)));
    }
}
