//! Counts the ways to fill the remaining rows, many partial boards at a time.
//!
//! Each depth has a stack of partial boards. This file chooses which stack is swept next.

use fearless_simd::{Level, dispatch};

use super::Task;
use super::sweeps::{Ahead, BATCH, LOOKAHEAD, Stack, sweep_halves, sweep_scalars, sweep_vectors};
use crate::search::{Halt, Run};
use crate::support::simd;

pub struct SolutionCounter {
    n: usize,
    stacks: Vec<Stack>,
    level: Level,
}

impl SolutionCounter {
    pub fn new(n: usize) -> Self {
        Self { n, stacks: vec![Stack::EMPTY; n], level: simd::level() }
    }

    /// Adds the task's solutions to the run's nodes.
    pub fn count(&mut self, task: &Task, run: &mut Run) -> Result<(), Halt> {
        let rows = self.free_rows(task);
        if rows.iter().any(|&(_, allowed)| allowed == 0) {
            return run.poll();
        }
        if rows.len() < 2 {
            return run.count(task.weight);
        }
        self.stacks.iter_mut().for_each(|stack| stack.len = 0);
        self.stacks[0].start(rows[0].1);
        // A live board at the last depth has one square left: it is a solution.
        let last = rows.len() - 1;
        // Stacks above `top` are empty for good, so the one at `top` is swept however little it holds.
        let (mut top, mut depth) = (0, 0);
        while top < last {
            if depth == last {
                run.count(std::mem::take(&mut self.stacks[last].len) as u64 * task.weight)?;
                depth -= 1;
            } else if self.stacks[depth + 1].len >= BATCH {
                depth += 1;
            } else if self.stacks[depth].len >= if depth == top { 1 } else { BATCH } {
                run.poll()?;
                self.sweep(depth, &rows);
            } else if depth == top {
                (top, depth) = (top + 1, depth + 1);
            } else {
                depth -= 1;
            }
        }
        run.count(self.stacks[last].len as u64 * task.weight)
    }

    /// Each row without a queen, with its unattacked squares. The outer columns have their queens already, so
    /// bit 0 stands for the second column.
    fn free_rows(&self, task: &Task) -> Vec<(u32, u32)> {
        let all = u32::MAX.unbounded_shr(32 - self.n as u32);
        let allowed = |row: u32| {
            task.queens.iter().fold(all, |allowed, queen| {
                let (bit, distance) = (1 << queen.column, queen.row.abs_diff(row));
                allowed & !(bit | bit << distance | bit >> distance)
            })
        };
        let rows = (0..self.n as u32).filter(|&row| task.queens.iter().all(|queen| queen.row != row));
        rows.map(|row| (row, allowed(row) >> 1)).collect()
    }

    fn sweep(&mut self, depth: usize, rows: &[(u32, u32)]) {
        // Near the end, the last row stands in for those that do not exist.
        let ahead: [Ahead; LOOKAHEAD] = std::array::from_fn(|skipped| {
            let (row, allowed) = rows[(depth + 1 + skipped).min(rows.len() - 1)];
            Ahead { distance: row - rows[depth].0, allowed }
        });
        let [parents, children, ..] = &mut self.stacks[depth..] else {
            unreachable!("the last depth is never swept")
        };
        if !simd::has_wide_vectors(self.level) {
            sweep_scalars(parents, children, ahead);
        } else if self.n - 2 <= u16::BITS as usize {
            dispatch!(self.level, simd => sweep_halves(simd, parents, children, ahead));
        } else {
            dispatch!(self.level, simd => sweep_vectors(simd, parents, children, ahead));
        }
    }
}
