//! What the viewer shows of the search.

use super::{Decision, Tree};
use crate::algorithms::complete::lookahead::Bits;
use crate::search::{Detail, Frame, Run};

impl Tree {
    #[inline(always)]
    pub(super) fn show(&self, run: &mut Run, depth: usize, event: &'static str) {
        let backtracks = run.backtracks;
        run.show(|| self.frame(depth, event, backtracks));
    }

    pub(super) fn frame(&self, depth: usize, event: &'static str, backtracks: u64) -> Frame {
        let open_at = |depth: usize, row: usize| {
            let Decision { row: current, columns, rising, falling, .. } = self.decisions[depth];
            match self.keeps_no_domains() {
                false => self.open[depth * self.n + row],
                true if row == current => self.open[row] & !(columns | rising | falling),
                true => Bits::MAX >> (Bits::BITS as usize - self.n),
            }
        };
        let mut tried = vec![0; self.n];
        for (depth, decision) in
            self.decisions[..=depth].iter().enumerate().filter(|(_, decision)| decision.unfilled != 0)
        {
            tried[decision.row] = open_at(depth, decision.row) & !decision.untried;
        }
        let is_filled = |row: usize| self.decisions[depth].unfilled >> row & 1 == 0;
        let board = (0..self.n).map(|row| is_filled(row).then(|| self.board[row])).collect();
        let open = (0..self.n).map(|row| format!("{:x}", open_at(depth, row))).collect();
        let tried = tried.iter().map(|squares| format!("{squares:x}")).collect();
        Frame::partial(board, event).with(Detail::Domains { open, tried, backtracks })
    }
}
