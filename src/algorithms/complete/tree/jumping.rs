//! Backjumping: going back to the latest queen that has a part in a dead end.

use super::Tree;
use crate::algorithms::complete::checks;
use crate::algorithms::complete::lookahead::Bits;
use crate::search::Run;

impl Tree {
    /// `blamed` are the depths that deeper dead ends have blamed.
    pub(super) fn jump_back(&mut self, mut blamed: Bits, run: &mut Run) -> bool {
        self.list_queens();
        let row = self.decisions[self.depth].row;
        // A fixed queen cannot move, and so takes no blame.
        let depth_of =
            |column: usize| checks::first_attacker(&self.queens, row, column)?.checked_sub(self.fixed.len());
        (0..self.n).filter_map(depth_of).for_each(|depth| blamed |= 1 << depth);
        let Some(target) = blamed.checked_ilog2().map(|depth| depth as usize) else {
            run.backtracks += std::mem::take(&mut self.depth) as u64;
            return false;
        };
        self.notes[target].blamed |= blamed ^ 1 << target;
        let skipped = self.depth - 1 - target;
        run.backtracks += skipped as u64 + 1;
        self.depth = target;
        self.show(
            run,
            target,
            if skipped > 0 {
                "Took back the latest queen that has a part in the dead end, and all those after her"
            } else {
                "Took a queen back"
            },
        );
        true
    }
}
