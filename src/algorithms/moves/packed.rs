//! Boards in the narrowest integers that hold them.

use std::hash::Hash;

use fearless_simd::{Simd, prelude::*, u8x64, u16x32};
use num_traits::{AsPrimitive, FromPrimitive, PrimInt, WrappingAdd, WrappingSub};

/// Puts one row's queen in a column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move {
    pub row: u16,
    pub column: u16,
}

impl Move {
    #[inline(always)]
    pub fn new(row: usize, column: usize) -> Self {
        Self { row: row as u16, column: column as u16 }
    }
}

/// An integer that holds a column, a line's queens, or a move's score relative to its board's.
pub trait Cell:
    PrimInt + WrappingAdd + WrappingSub + FromPrimitive + AsPrimitive<usize> + Into<u32> + Send
{
    fn truncated(value: usize) -> Self;

    /// One bit for each cell under `limit`.
    fn under<S: Simd>(simd: S, cells: &[Self; 64], limit: Self) -> u64;
}

impl Cell for u8 {
    #[inline(always)]
    fn truncated(value: usize) -> Self {
        value as u8
    }

    #[inline(always)]
    fn under<S: Simd>(simd: S, cells: &[Self; 64], limit: Self) -> u64 {
        u8x64::from_slice(simd, cells).simd_lt(limit).to_bitmask()
    }
}

impl Cell for u16 {
    #[inline(always)]
    fn truncated(value: usize) -> Self {
        value as u16
    }

    #[inline(always)]
    fn under<S: Simd>(simd: S, cells: &[Self; 64], limit: Self) -> u64 {
        let low = u16x32::from_slice(simd, &cells[..32]).simd_lt(limit).to_bitmask();
        let high = u16x32::from_slice(simd, &cells[32..]).simd_lt(limit).to_bitmask();
        low | high << 32
    }
}

/// A board. An array's cells past row n stay zero.
pub trait Packed: Clone + Eq + Hash + Send + AsRef<[Self::Cell]> + AsMut<[Self::Cell]> + 'static {
    type Cell: Cell;

    fn blank(n: usize) -> Self;

    fn pack(columns: &[u32]) -> Self {
        let mut board = Self::blank(columns.len());
        board
            .as_mut()
            .iter_mut()
            .zip(columns)
            .for_each(|(cell, &column)| *cell = Cell::truncated(column as usize));
        board
    }

    #[inline(always)]
    fn rows(&self, n: usize) -> &[Self::Cell] {
        &self.as_ref()[..n]
    }

    /// The move that puts a row's queen where this board has it.
    #[inline(always)]
    fn queen(&self, row: usize) -> Move {
        Move::new(row, self.as_ref()[row].as_())
    }

    #[inline(always)]
    fn after(&self, step: Move) -> Self {
        let mut board = self.clone();
        board.as_mut()[usize::from(step.row)] = Cell::truncated(step.column.into());
        board
    }

    /// The one move that turns this board into `other`, if there is one.
    #[inline(always)]
    fn move_to(&self, other: &Self) -> Option<Move> {
        let differences = || self.as_ref().iter().zip(other.as_ref()).map(|(own, its)| own != its);
        let count: u16 = differences().map(u16::from).sum();
        if count == 1 { differences().position(|differs| differs).map(|row| other.queen(row)) } else { None }
    }
}

/// Bytes serve up to 128 rows, where a move changes the conflicts by at most 127 either way.
impl<const ROWS: usize> Packed for [u8; ROWS] {
    type Cell = u8;

    fn blank(_: usize) -> Self {
        [0; ROWS]
    }
}

impl Packed for Vec<u16> {
    type Cell = u16;

    fn blank(n: usize) -> Self {
        vec![0; n]
    }
}
