//! Tuned operators for boards of up to 32 rows. A board is one vector, a set of positions is a bit
//! mask, and one comparison finds all the positions that hold a column.

use std::ops::Range;

use fearless_simd::{i16x32, prelude::*, u16x32};

use super::population::Gene;

pub const ROWS: usize = 32;
/// Fills the rows past n. It shares a line with no real queen.
pub const NO_QUEEN: Gene = 1000;

pub type Board = [Gene; ROWS];

/// The distances from the middle: any 32 in a row are each row's distance from one of them.
const DISTANCES: [i16; 2 * ROWS] = {
    let (mut distances, mut index) = ([0; 2 * ROWS], 0);
    while index < 2 * ROWS {
        distances[index] = index.abs_diff(ROWS) as i16;
        index += 1;
    }
    distances
};

#[inline(always)]
pub fn conflicts<S: Simd>(simd: S, board: &Board, n: usize) -> u32 {
    let columns: i16x32<S> = u16x32::from_slice(simd, board).bitcast();
    let mut peaceful = i16x32::splat(simd, 0);
    for (row, &column) in board[..n.min(ROWS)].iter().enumerate() {
        let across = (columns - column as i16).abs();
        let down = i16x32::from_slice(simd, &DISTANCES[ROWS - row..][..ROWS]);
        peaceful += across.min(across ^ down).min(1);
    }
    // Each queen meets itself once, and each conflict is met from both ends.
    (((ROWS - 1) * n) as u32 - peaceful.reduce_sum() as u32) / 2
}

#[inline(always)]
fn mask_of(positions: Range<usize>) -> u64 {
    (1 << positions.end) - (1 << positions.start)
}

/// Removes the lowest position from a set that has one.
#[inline(always)]
fn pop(positions: &mut u64) -> usize {
    let lowest = positions.trailing_zeros() as usize % ROWS;
    *positions &= *positions - 1;
    lowest
}

#[inline(always)]
pub fn blend<S: Simd>(simd: S, a: &Board, b: &Board, from_a: u64, child: &mut Board) {
    let from_a: <u16x32<S> as SimdBase<S>>::Mask = SimdMask::from_bitmask(simd, from_a);
    from_a.select(u16x32::from_slice(simd, a), u16x32::from_slice(simd, b)).store_slice(child);
}

#[inline(always)]
pub fn pmx<S: Simd>(simd: S, a: &Board, b: &Board, segment: Range<usize>, child: &mut Board) {
    let (in_a, in_b, segment) = (u16x32::from_slice(simd, a), u16x32::from_slice(simd, b), mask_of(segment));
    blend(simd, a, b, segment, child);
    // Where the parents agree, the mapping leads from a column to itself and changes nothing.
    let mapping = segment & !in_a.simd_eq(in_b).to_bitmask();
    let (mut sources, mut mapped) = (mapping, 0);
    while sources != 0 {
        mapped |= in_b.simd_eq(a[pop(&mut sources)]).to_bitmask() & !segment;
    }
    while mapped != 0 {
        let row = pop(&mut mapped);
        let (mut gene, mut unused) = (b[row], mapping);
        while let holders @ 1.. = in_a.simd_eq(gene).to_bitmask() & unused {
            unused ^= holders & holders.wrapping_neg();
            gene = b[holders.trailing_zeros() as usize % ROWS];
        }
        child[row] = gene;
    }
}

#[inline(always)]
pub fn cycle<S: Simd>(simd: S, a: &Board, b: &Board, n: usize, child: &mut Board) {
    let in_a = u16x32::from_slice(simd, a);
    let mut holders = [0u32; ROWS];
    for (holders, &gene) in holders.iter_mut().zip(b).take(n) {
        *holders = in_a.simd_eq(gene).to_bitmask() as u32;
    }
    // One step visits one position, and no branch depends on where a chain ends.
    let (mut unvisited, mut from_a, mut takes_a) = (mask_of(0..n) as u32, 0, true);
    let (mut start, mut here) = (1u32, 1u32);
    for _ in 0..n {
        unvisited ^= here;
        from_a |= here * u32::from(takes_a);
        let holders = holders[here.trailing_zeros() as usize % ROWS];
        let ends = (holders & start != 0) | (holders & unvisited == 0);
        let choices = std::hint::select_unpredictable(ends, unvisited, holders & unvisited);
        here = choices & choices.wrapping_neg();
        start = std::hint::select_unpredictable(ends, here, start);
        takes_a ^= ends;
    }
    blend(simd, a, b, from_a.into(), child);
}

#[inline(always)]
pub fn order<S: Simd>(simd: S, a: &Board, b: &Board, n: usize, segment: Range<usize>, child: &mut Board) {
    // Bit i stands for the position i past the segment's end, wrapping round.
    let (in_b, end) = (u16x32::from_slice(simd, b), segment.end);
    let wrapped = |step: usize| if end + step < n { end + step } else { end + step - n } % ROWS;
    let mut donors = mask_of(0..n);
    for &gene in &a[segment.clone()] {
        let holders = in_b.simd_eq(gene).to_bitmask();
        let holders = (holders | holders << n) >> end & donors;
        donors ^= holders & holders.wrapping_neg();
    }
    *child = *a;
    for step in 0..n - segment.len() {
        child[wrapped(step)] = b[wrapped(pop(&mut donors))];
    }
}
