//! Counts the ways to fill the remaining rows, many partial boards at a time.
//!
//! Each depth has a stack of partial boards, one to a vector lane. A sweep gives each its next queen,
//! keeps the boards that have squares left to try, and passes the live children down. No branch
//! depends on a board, so the processor mispredicts almost nothing.

use fearless_simd::{Level, Simd, dispatch, prelude::*};

use super::Task;
use crate::search::{Halt, Run};
use crate::support::simd;

/// Boards swept at once.
const BATCH: usize = 256;
/// A stack holds less than a batch before it is handed a batch of children.
const CAPACITY: usize = 2 * BATCH;
const MAX_LANES: usize = 16;
/// A child is dropped if it leaves no square in one of this many rows.
const LOOKAHEAD: usize = 3;

/// Partial boards, as bit masks over the columns of the row to fill.
#[derive(Clone)]
struct Stack {
    columns: [u32; CAPACITY + MAX_LANES],
    rising: [u32; CAPACITY + MAX_LANES],
    falling: [u32; CAPACITY + MAX_LANES],
    untried: [u32; CAPACITY + MAX_LANES],
    len: usize,
}

/// A row to come: how far below the row being filled it lies, and what the task's queens leave of it.
#[derive(Clone, Copy)]
struct Ahead {
    distance: u32,
    allowed: u32,
}

pub struct SolutionCounter {
    n: usize,
    stacks: Vec<Stack>,
    level: Level,
}

impl SolutionCounter {
    pub fn new(n: usize) -> Self {
        let empty = [0; CAPACITY + MAX_LANES];
        let stack = Stack { columns: empty, rising: empty, falling: empty, untried: empty, len: 0 };
        Self { n, stacks: vec![stack; n], level: simd::level() }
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
        let root = &mut self.stacks[0];
        (root.columns[0], root.rising[0], root.falling[0], root.untried[0], root.len) =
            (0, 0, 0, rows[0].1, 1);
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

    /// Each row without a queen, with its unattacked squares.
    fn free_rows(&self, task: &Task) -> Vec<(u32, u32)> {
        let all = u32::MAX.unbounded_shr(32 - self.n as u32);
        let allowed = |row: u32| {
            task.queens.iter().fold(all, |allowed, queen| {
                let (bit, distance) = (1 << queen.column, queen.row.abs_diff(row));
                allowed & !(bit | bit << distance | bit >> distance)
            })
        };
        let rows = (0..self.n as u32).filter(|&row| task.queens.iter().all(|queen| queen.row != row));
        rows.map(|row| (row, allowed(row))).collect()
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
        if simd::has_wide_vectors(self.level) {
            dispatch!(self.level, simd => sweep_vectors(simd, parents, children, ahead));
        } else {
            sweep_scalars(parents, children, ahead);
        }
    }
}

#[inline(always)]
fn sweep_vectors<S: Simd>(simd: S, parents: &mut Stack, children: &mut Stack, ahead: [Ahead; LOOKAHEAD]) {
    let lanes = S::u32s::LEN;
    let (start, end) = (parents.len.saturating_sub(BATCH), parents.len);
    // Lanes past the end have nothing to try, so they stay dead.
    parents.untried[end..end + lanes].fill(0);
    let (mut kept, mut born) = (start, children.len);
    for index in (start..end).step_by(lanes) {
        let board @ [columns, rising, falling, untried] = parents.load(simd, index);
        let rest = untried & (untried - 1);
        let queen = untried ^ rest;
        kept += parents.store::<S>(kept, [board[0], board[1], board[2], rest], !rest.simd_eq(0));

        let (columns, rising, falling) = (columns | queen, rising | queen, falling | queen);
        let mut fewest = untried;
        for Ahead { distance, allowed } in ahead {
            fewest = fewest.min(!(columns | rising >> distance | falling << distance) & allowed);
        }
        let (rising, falling) = (rising >> ahead[0].distance, falling << ahead[0].distance);
        let untried = !(columns | rising | falling) & ahead[0].allowed;
        born += children.store::<S>(born, [columns, rising, falling, untried], !fewest.simd_eq(0));
    }
    (parents.len, children.len) = (kept, born);
}

/// The same sweep, for processors that cannot pack a vector's lanes quickly.
fn sweep_scalars(parents: &mut Stack, children: &mut Stack, ahead: [Ahead; LOOKAHEAD]) {
    let start = parents.len.saturating_sub(BATCH);
    let (mut kept, mut born) = (start, children.len);
    for index in start..parents.len {
        let [columns, rising, falling, untried] = parents.fields().map(|field| field[index % CAPACITY]);
        let rest = untried & (untried - 1);
        let queen = untried ^ rest;
        parents.put(kept, [columns, rising, falling, rest]);
        kept += usize::from(rest != 0);

        let (columns, rising, falling) = (columns | queen, rising | queen, falling | queen);
        let open = ahead.map(|Ahead { distance, allowed }| {
            !(columns | rising >> distance | falling << distance) & allowed
        });
        children.put(born, [columns, rising >> ahead[0].distance, falling << ahead[0].distance, open[0]]);
        born += usize::from(open.into_iter().min() != Some(0));
    }
    (parents.len, children.len) = (kept, born);
}

// Every index is below CAPACITY already. The remainders only let the compiler drop its bounds checks.
impl Stack {
    #[inline(always)]
    fn fields(&mut self) -> [&mut [u32; CAPACITY + MAX_LANES]; 4] {
        [&mut self.columns, &mut self.rising, &mut self.falling, &mut self.untried]
    }

    #[inline(always)]
    fn put(&mut self, index: usize, board: [u32; 4]) {
        self.fields().into_iter().zip(board).for_each(|(field, value)| field[index % CAPACITY] = value);
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, index: usize) -> [S::u32s; 4] {
        let lanes = index % CAPACITY..index % CAPACITY + S::u32s::LEN;
        [
            S::u32s::from_slice(simd, &self.columns[lanes.clone()]),
            S::u32s::from_slice(simd, &self.rising[lanes.clone()]),
            S::u32s::from_slice(simd, &self.falling[lanes.clone()]),
            S::u32s::from_slice(simd, &self.untried[lanes]),
        ]
    }

    /// Stores the chosen lanes side by side from `index`, and returns how many they are.
    #[inline(always)]
    fn store<S: Simd>(&mut self, index: usize, boards: [S::u32s; 4], chosen: S::mask32s) -> usize {
        for (field, values) in self.fields().into_iter().zip(boards) {
            values.compress(chosen).store_slice(&mut field[index % CAPACITY..][..S::u32s::LEN]);
        }
        chosen.to_bitmask().count_ones() as usize
    }
}
