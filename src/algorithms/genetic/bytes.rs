//! A board of up to 32 rows as one vector of bytes. Following a link from every row at once is then one
//! shuffle, and following it again from the result doubles the distance covered.

use std::marker::PhantomData;
use std::ops::Range;

use fearless_simd::prelude::*;

use super::population::Gene;
use super::small::{Board, ROWS};
use crate::queens::pairs;

/// `u8x16` or `u8x32`.
pub trait ByteVector<S: Simd>: SimdInt<S, Element = u8, ByteVector = Self> {}
impl<S: Simd, V: SimdInt<S, Element = u8, ByteVector = V>> ByteVector<S> for V {}

/// Pairs each row with the one that lies a fixed number of rows further on, round the end of the board.
pub struct Rotation {
    partners: [u8; ROWS],
    distances: [u8; ROWS],
    /// 1 for each row that counts. Half a turn meets each pair from both ends, so only half of them do.
    counted: [u8; ROWS],
}

impl Rotation {
    /// The rotations that pair every two rows exactly once.
    pub fn all(n: usize) -> Vec<Self> {
        let rotation = |turn: usize| {
            let partner = |row: usize| (row + turn) % n;
            let counted_rows = if 2 * turn == n { turn } else { n };
            Self {
                partners: std::array::from_fn(|row| partner(row) as u8),
                distances: std::array::from_fn(|row| partner(row).abs_diff(row) as u8),
                counted: std::array::from_fn(|row| u8::from(row < counted_rows)),
            }
        };
        (1..=n / 2).map(rotation).collect()
    }
}

/// The operators for one size of board and of vector.
#[derive(Clone, Copy)]
pub struct ByteBoards<S: Simd, V: ByteVector<S>> {
    simd: S,
    n: usize,
    vector: PhantomData<V>,
}

impl<S: Simd, V: ByteVector<S>> ByteBoards<S, V> {
    #[inline(always)]
    pub fn new(simd: S, n: usize) -> Self {
        Self { simd, n, vector: PhantomData }
    }

    #[inline(always)]
    fn vector(self, bytes: &[u8; ROWS]) -> V {
        V::from_slice(self.simd, &bytes[..V::LEN])
    }

    #[inline(always)]
    pub fn load(self, board: &Board) -> V {
        let mut bytes = [0; ROWS];
        for row in 0..V::LEN {
            bytes[row] = board[row] as u8;
        }
        self.vector(&bytes)
    }

    #[inline(always)]
    pub fn store(self, genes: V, board: &mut Board) {
        for row in 0..V::LEN {
            board[row] = genes[row].into();
        }
    }

    /// Each row's own number.
    #[inline(always)]
    fn rows(self) -> V {
        self.vector(&std::array::from_fn(|row| row as u8))
    }

    #[inline(always)]
    fn within(self, rows: V, range: Range<usize>) -> V::Mask {
        (rows - range.start as u8).simd_lt(range.len() as u8)
    }

    #[inline(always)]
    pub fn conflicts(self, board: &Board, rotations: &[Rotation]) -> u32 {
        let columns = self.load(board);
        let mut peaceful = V::splat(self.simd, 0);
        for rotation in rotations {
            let partners = columns.swizzle_dyn(self.vector(&rotation.partners));
            // One difference wraps round, and the other is the distance.
            let across = (columns - partners).min(partners - columns);
            // `across` is zero on a column, and the exclusive or is zero on a diagonal.
            let apart = across.min(across ^ self.vector(&rotation.distances));
            peaceful += apart.min(self.vector(&rotation.counted));
        }
        let peaceful_pairs: u32 = peaceful.as_slice().iter().map(|&count| u32::from(count)).sum();
        pairs(self.n) as u32 - peaceful_pairs
    }

    /// The child takes the rows in the set `from_a` from `a`, and the others from `b`.
    #[inline(always)]
    pub fn blend(self, a: V, b: V, from_a: u64) -> V {
        V::Mask::from_bitmask(self.simd, from_a).select(a, b)
    }

    /// For each row, the row in which `a` holds the gene that `b` has there. Both are permutations.
    #[inline(always)]
    pub fn links(self, a: &Board, b: V) -> V {
        let mut links = V::splat(self.simd, 0);
        let mut row = links;
        for &gene in &a[..self.n.min(ROWS)] {
            links = b.simd_eq(gene as u8).select(row, links);
            row += V::splat(self.simd, 1);
        }
        self.within(self.rows(), 0..self.n).select(links, self.rows())
    }

    /// Partially mapped crossover of two permutations: each row follows its links while they lead into the segment.
    #[inline(always)]
    pub fn pmx(self, a: V, b: V, links: V, segment: Range<usize>) -> V {
        let mut ends = self.within(links, segment.clone()).select(links, self.rows());
        for _ in 0..V::LEN.ilog2() {
            ends = ends.swizzle_dyn(ends);
        }
        self.within(self.rows(), segment).select(a, b.swizzle_dyn(ends))
    }

    /// The set of the rows that cycle crossover takes from the first parent. Both children have the same cycles.
    #[inline(always)]
    pub fn odd_cycles(self, mut links: V) -> u64 {
        let mut first_of_cycle = self.rows();
        for _ in 0..V::LEN.ilog2() {
            first_of_cycle = first_of_cycle.min(first_of_cycle.swizzle_dyn(links));
            links = links.swizzle_dyn(links);
        }
        // After the shifts, a row's bit tells whether an odd number of cycles have begun by that row.
        let mut is_odd = first_of_cycle.simd_eq(self.rows()).to_bitmask();
        for doubling in 0..V::LEN.ilog2() {
            is_odd ^= is_odd << (1 << doubling);
        }
        let flags = self.blend(V::splat(self.simd, 1), V::splat(self.simd, 0), is_odd);
        flags.swizzle_dyn(first_of_cycle).simd_eq(1).to_bitmask()
    }

    /// Arithmetic crossover.
    #[inline(always)]
    pub fn average(self, a: &Board, b: &Board, alpha: f64, child: &mut Board) {
        /// Adding this leaves a whole number in the lowest bits. A cast would not become vector code.
        const UNITS: f64 = (1u64 << 52) as f64;
        for row in 0..V::LEN {
            let mean = alpha * f64::from(a[row]) + (1.0 - alpha) * f64::from(b[row]);
            child[row] = ((mean + 0.5).floor() + UNITS).to_bits() as Gene;
        }
    }
}
