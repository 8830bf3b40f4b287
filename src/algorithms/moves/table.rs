//! The scores of all moves from one board.
//!
//! With the queens of each line counted, the scores of one row's moves are the sum of three
//! contiguous slices and a constant: a few vector adds.

use fearless_simd::{Level, dispatch};
use num_traits::{AsPrimitive, Bounded, One, WrappingAdd, WrappingSub, Zero};

use super::packed::{Cell, Move, Packed};
use crate::support::simd;

const LANES: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    /// The conflicts of the board after the move.
    Conflicts,
    /// The threats on the moved queen, on its new square.
    Threats,
}

pub struct Table<B: Packed> {
    n: usize,
    /// Rows start this power of two apart.
    row_shift: u32,
    /// Scores less `base`. The largest value marks padding and forbidden moves.
    cells: Vec<B::Cell>,
    base: i64,
    /// Queens per column, rising diagonal and falling diagonal, each in a third of the vector.
    lines: Vec<B::Cell>,
    /// Zero for each real column, and all ones past it.
    padding: Vec<B::Cell>,
    level: Level,
}

impl<B: Packed> Table<B> {
    pub fn new(n: usize) -> Self {
        let stride = n.next_power_of_two().max(8);
        let (zero, max) = (B::Cell::zero(), B::Cell::max_value());
        let width = n.next_multiple_of(LANES);
        Self {
            n,
            row_shift: stride.ilog2(),
            // The last row's vector may reach past its end.
            cells: vec![max; (n * stride).next_multiple_of(64) + LANES],
            base: 0,
            lines: vec![zero; 6 * width],
            padding: (0..width).map(|column| if column < n { zero } else { max }).collect(),
            level: simd::level(),
        }
    }

    /// Scores every move from `board`, the n that change nothing too, and returns its conflicts.
    #[inline]
    pub fn fill(&mut self, board: &B, measure: Measure) -> u32 {
        let (n, width) = (self.n, self.padding.len());
        let board = board.rows(n);
        self.lines.fill(B::Cell::zero());
        let (columns, diagonals) = self.lines.split_at_mut(2 * width);
        let (rising, falling) = diagonals.split_at_mut(2 * width);
        for (row, column) in board.iter().map(|column| column.as_()).enumerate() {
            for queens in [&mut columns[column], &mut rising[column + row], &mut falling[column + n - row]] {
                *queens = queens.wrapping_add(&B::Cell::one());
            }
        }
        let bias = n.saturating_sub(1);
        let mut all_threats = 0;
        for (row, column) in board.iter().map(|column| column.as_()).enumerate() {
            let (rising, falling) = (&rising[row..][..width], &falling[n - row..][..width]);
            let threats = columns[column].as_() + rising[column].as_() + falling[column].as_() - 3;
            all_threats += threats;
            let offset = B::Cell::truncated(if measure == Measure::Conflicts { bias - threats } else { 0 });
            let cells = &mut self.cells[row << self.row_shift..][..width];
            for start in (0..width).step_by(LANES) {
                let [a, b, c, padding] =
                    [&*columns, rising, falling, &self.padding].map(|line| &line[start..][..LANES]);
                let scores: [B::Cell; LANES] = std::array::from_fn(|i| {
                    a[i].wrapping_add(&b[i]).wrapping_add(&c[i]).wrapping_add(&offset) | padding[i]
                });
                cells[start..][..LANES].copy_from_slice(&scores);
            }
            // A queen is no threat to itself, on any of its three lines.
            cells[column] = cells[column].wrapping_sub(&B::Cell::truncated(3));
        }
        let conflicts = all_threats / 2;
        self.base = if measure == Measure::Conflicts { conflicts as i64 - bias as i64 } else { 0 };
        conflicts as u32
    }

    /// Hides a move until the next [`Self::fill`].
    #[inline]
    pub fn forbid(&mut self, step: Move) {
        self.cells[(usize::from(step.row) << self.row_shift) + usize::from(step.column)] =
            B::Cell::max_value();
    }

    /// Visits the moves that score under `limit`, rows in order and columns in order. Each visit
    /// returns the limit from there on, which must not rise.
    #[inline(always)]
    pub fn scan(&self, mut limit: u32, mut visit: impl FnMut(Move, u32) -> u32) {
        let highest: usize = B::Cell::max_value().as_();
        dispatch!(self.level, simd => {
            for (block_index, block) in self.cells.as_chunks::<64>().0.iter().enumerate() {
                let mut unvisited = u64::MAX;
                loop {
                    let cell_limit = B::Cell::truncated((i64::from(limit) - self.base).clamp(0, highest as i64) as usize);
                    let under = Cell::under(simd, block, cell_limit) & unvisited;
                    if under == 0 {
                        break;
                    }
                    let lane = under.trailing_zeros() as usize;
                    unvisited = under & (under - 1);
                    let index = block_index * 64 + lane;
                    let step = Move::new(index >> self.row_shift, index & ((1 << self.row_shift) - 1));
                    limit = visit(step, (block[lane].as_() as i64 + self.base) as u32);
                }
            }
        });
    }

    /// The earliest of the best moves, if it scores under `limit`.
    #[inline(always)]
    pub fn best_under(&self, limit: u64) -> Option<(Move, u32)> {
        let mut best = None;
        self.scan(limit.min(u32::MAX.into()) as u32, |step, score| {
            best = Some((step, score));
            score
        });
        best
    }

    /// Fills `tied` with the best moves in order, and returns their score.
    #[inline]
    pub fn all_best(&self, tied: &mut Vec<Move>) -> Option<u32> {
        let (_, best) = self.best_under(u64::MAX)?;
        tied.clear();
        self.scan(best + 1, |step, _| {
            tied.push(step);
            best + 1
        });
        Some(best)
    }
}
