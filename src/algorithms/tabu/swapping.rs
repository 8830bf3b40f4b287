//! The usual form of tabu search, where a move exchanges the columns of two rows.

use super::TENURE;
use crate::algorithms::moves::{HEURISTIC, Heuristic};
use crate::algorithms::start::{RANDOM_BOARD, Start};
use crate::algorithms::swaps::{self, Swap};
use crate::queens::{Lines, pairs};
use crate::search::{Conclusion, Detail, Ending, Frame, Run, Search, Setting};

pub struct TabuSwaps {
    tenure: u64,
    heuristic: Heuristic,
    lines: Lines,
    /// For each square, row by row, the last step in which no queen may go there.
    forbidden_until: Vec<u64>,
    tied: Vec<Swap>,
}

impl Search for TabuSwaps {
    fn search(&mut self, run: &mut Run) -> Ending {
        let n = run.n;
        Start::Permutation.draw_onto(&mut self.lines, run);
        self.forbidden_until.fill(0);
        run.note_held(1);
        self.arrive(run, RANDOM_BOARD);
        let mut best = self.lines.conflicts();
        while self.lines.conflicts() > 0 {
            run.check_patience()?;
            run.count(pairs(n))?;
            run.steps += 1;
            let mut tied = std::mem::take(&mut self.tied);
            swaps::best(n, &mut tied, |swap| self.score(swap, run.steps, best));
            self.tied = tied;
            if self.tied.is_empty() {
                return Ok(Conclusion::failed("Every move was forbidden."));
            }
            let (first, second) = self.tied[run.rng.below(self.tied.len())];
            let event = if self.is_forbidden((first, second), run.steps) {
                "Made a forbidden swap, because it gives the best board so far"
            } else {
                "Made the best swap that is not forbidden"
            };
            for row in [first, second] {
                self.forbidden_until[row * n + self.lines.board()[row] as usize] = run.steps + self.tenure;
            }
            self.lines.swap(first, second);
            best = best.min(self.lines.conflicts());
            self.arrive(run, event);
        }
        Ok(Conclusion::SOLVED)
    }
}

impl TabuSwaps {
    pub fn new(setting: &Setting) -> Self {
        Self {
            tenure: setting.integer(&TENURE),
            heuristic: setting.choice(&HEURISTIC),
            lines: Lines::default(),
            forbidden_until: vec![0; setting.n * setting.n],
            tied: Vec::new(),
        }
    }

    #[inline]
    fn is_forbidden(&self, (first, second): Swap, step: u64) -> bool {
        let board = self.lines.board();
        let until =
            |row: usize, other: usize| self.forbidden_until[row * board.len() + board[other] as usize];
        until(first, second).max(until(second, first)) >= step
    }

    /// `None` for a forbidden swap, unless it would beat the `best` board so far.
    #[inline]
    fn score(&mut self, (first, second): Swap, step: u64, best: u64) -> Option<u64> {
        let conflicts = self.lines.conflicts_after_swap(first, second);
        if conflicts >= best && self.is_forbidden((first, second), step) {
            return None;
        }
        if self.heuristic != Heuristic::Moved {
            return Some(conflicts);
        }
        self.lines.swap(first, second);
        let threats = [first, second].map(|row| self.lines.threats(row, self.lines.board()[row]));
        self.lines.swap(first, second);
        Some((threats[0] + threats[1]).into())
    }

    fn arrive(&self, run: &mut Run, event: &'static str) {
        let (n, step) = (run.n, run.steps);
        run.offer(self.lines.conflicts(), self.lines.board());
        run.record_conflicts(|| self.lines.conflicts());
        run.show(|| {
            let forbidden = (0..n * n).filter(|&square| self.forbidden_until[square] > step);
            let squares = forbidden.map(|square| [(square / n) as u32, (square % n) as u32]).collect();
            Frame::new(self.lines.board(), event).with(Detail::Forbidden { squares })
        });
    }
}
