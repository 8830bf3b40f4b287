//! Tuned operators for boards of up to 32 rows. A board is one vector, a set of positions is a bit
//! mask, and one comparison finds all the positions that hold a column.
//!
//! An index that is known to be in range is still taken `% ROWS`, so that the compiler drops its bounds check.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::{i16x32, prelude::*, u16x32};

use super::bytes::{ByteBoards, ByteVector};
use super::crossover::{Crossover, Cut};
use super::population::Gene;

pub const ROWS: usize = 32;
/// Fills the rows past n. It shares a line with no real queen, and fits in a byte.
pub const NO_QUEEN: Gene = 200;

pub type Board = [Gene; ROWS];

/// Each index's distance from the middle of the table. The `ROWS` entries from `ROWS - row` on are
/// therefore the distances of all the rows from `row`.
const DISTANCES: [i16; 2 * ROWS] = {
    let mut distances = [0; 2 * ROWS];
    let mut index = 0;
    while index < 2 * ROWS {
        distances[index] = index.abs_diff(ROWS) as i16;
        index += 1;
    }
    distances
};

/// Counts the pairs of queens that attack each other, by comparing each queen with all rows at once.
#[inline(always)]
pub fn conflicts<S: Simd>(simd: S, board: &Board, n: usize) -> u32 {
    let columns: i16x32<S> = u16x32::from_slice(simd, board).bitcast();
    let mut peaceful = i16x32::splat(simd, 0);
    for (row, &column) in board[..n.min(ROWS)].iter().enumerate() {
        let across = (columns - column as i16).abs();
        let down = i16x32::from_slice(simd, &DISTANCES[ROWS - row..][..ROWS]);
        // `across` is zero on the queen's column, and the exclusive or is zero on her diagonals, where
        // the two distances are equal. So the minimum is 0 for a queen that she attacks, and otherwise 1.
        let off_diagonal = across ^ down;
        peaceful += across.min(off_diagonal).min(1);
    }
    // Each queen was compared with all the other rows, so each conflict was found from both ends.
    let comparisons = ((ROWS - 1) * n) as u32;
    let attacks = comparisons - peaceful.reduce_sum() as u32;
    attacks / 2
}

/// The set of the positions in a range. The difference of two powers of two has just the bits between them.
#[inline(always)]
fn mask_of(positions: Range<usize>) -> u64 {
    (1 << positions.end) - (1 << positions.start)
}

/// The set of the positions at which a board holds `gene`.
#[inline(always)]
fn holders_of<S: Simd, V: ByteVector<S>>(gene: u8, board: V) -> u64 {
    board.simd_eq(gene).to_bitmask()
}

/// The gene at a position that is on the board.
#[inline(always)]
fn gene_at<S: Simd, V: ByteVector<S>>(board: &V, position: usize) -> u8 {
    board[position % V::LEN]
}

/// The lowest position of a set that has one.
#[inline(always)]
fn lowest(positions: u64) -> usize {
    positions.trailing_zeros() as usize % ROWS
}

/// The set of only the lowest position, if there is one. Negation flips every bit above the lowest set bit.
#[inline(always)]
fn only_lowest(positions: u64) -> u64 {
    positions & positions.wrapping_neg()
}

/// Removes the lowest position from a set that has one, and returns it.
#[inline(always)]
fn pop_lowest(positions: &mut u64) -> usize {
    let position = lowest(*positions);
    // Subtracting one clears the lowest set bit, and leaves those above it.
    *positions &= *positions - 1;
    position
}

/// The child of any two parents, permutations or not.
#[inline(always)]
pub fn cross<S: Simd, V: ByteVector<S>>(
    bytes: ByteBoards<S, V>,
    crossover: Crossover,
    cut: Cut,
    a: V,
    b: V,
) -> V {
    match crossover {
        Crossover::SinglePoint => bytes.within(bytes.rows(), 0..cut.segment().end).select(a, b),
        Crossover::Uniform => bytes.blend(b, a, cut.coins()),
        Crossover::Arithmetic => average(a, b, cut.alpha()),
        Crossover::Pmx => pmx(bytes, a, b, cut.segment()),
        Crossover::Cycle => cycle(bytes, a, b),
        Crossover::Order => refill(bytes.n, a, b, cut.segment(), cut.segment().end),
        Crossover::CutAndCrossfill => refill(bytes.n, a, b, cut.segment(), 0),
    }
}

/// Arithmetic crossover.
#[inline(always)]
fn average<S: Simd, V: ByteVector<S>>(a: V, b: V, alpha: f64) -> V {
    /// Adding this leaves a whole number in the lowest bits. A cast would not become vector code.
    const UNITS: f64 = (1u64 << 52) as f64;
    let mut child = a;
    for row in 0..V::LEN {
        let mean = alpha * f64::from(a[row]) + (1.0 - alpha) * f64::from(b[row]);
        child[row] = ((mean + 0.5).floor() + UNITS).to_bits() as u8;
    }
    child
}

/// Partially mapped crossover. The child takes the segment from `a`, and the rest from `b`. A gene of `b`
/// that the segment already holds is mapped to the gene that `b` has at that position, as often as needed.
#[inline(always)]
fn pmx<S: Simd, V: ByteVector<S>>(bytes: ByteBoards<S, V>, a: V, b: V, segment: Range<usize>) -> V {
    let mut child = bytes.within(bytes.rows(), segment.clone()).select(a, b);
    let segment = mask_of(segment);

    // Where the parents agree, the mapping leads from a column to itself and changes nothing.
    let agreeing = a.simd_eq(b).to_bitmask();
    let mapping = segment & !agreeing;

    // A clash is a position outside the segment whose gene must be mapped.
    let mut clashes = 0;
    let mut unchecked = mapping;
    while unchecked != 0 {
        let gene = gene_at(&a, pop_lowest(&mut unchecked));
        clashes |= holders_of(gene, b) & !segment;
    }

    while clashes != 0 {
        let row = pop_lowest(&mut clashes);
        let mut gene = gene_at(&b, row);
        // A chain uses each position once, so it ends even if the parents are not permutations.
        let mut unused = mapping;
        while let holders @ 1.. = holders_of(gene, a) & unused {
            unused ^= only_lowest(holders);
            gene = gene_at(&b, lowest(holders));
        }
        child[row % V::LEN] = gene;
    }
    child
}

/// Cycle crossover. A cycle leads from a position to the one where `a` holds the gene that `b` has there.
/// The child takes whole cycles from `a` and `b` in turn.
#[inline(always)]
fn cycle<S: Simd, V: ByteVector<S>>(bytes: ByteBoards<S, V>, a: V, b: V) -> V {
    let n = bytes.n;
    let mut successors_of = [0u32; ROWS];
    for (successors, &gene) in successors_of.iter_mut().zip(b.as_slice()).take(n) {
        *successors = holders_of(gene, a) as u32;
    }

    let mut unvisited = mask_of(0..n) as u32;
    let mut from_a = 0;
    let mut takes_a = true;
    // These two are sets of one position each, and both begin at position 0.
    let mut cycle_start = 1u32;
    let mut here = 1u32;
    // Each step visits one position. The end of a cycle cannot be predicted, so no branch depends on it.
    for _ in 0..n {
        unvisited ^= here;
        // Multiplying by 0 or 1 adds the position only if this cycle comes from `a`.
        from_a |= here * u32::from(takes_a);

        let successors = successors_of[here.trailing_zeros() as usize % ROWS];
        let unvisited_successors = successors & unvisited;
        let is_closed = successors & cycle_start != 0;
        let is_dead_end = unvisited_successors == 0;
        let cycle_ends = is_closed | is_dead_end;

        let choices = select_unpredictable(cycle_ends, unvisited, unvisited_successors);
        // This is `only_lowest` in 32 bits.
        here = choices & choices.wrapping_neg();
        cycle_start = select_unpredictable(cycle_ends, here, cycle_start);
        // The exclusive or changes parent when a cycle ends.
        takes_a ^= cycle_ends;
    }
    bytes.blend(a, b, from_a.into())
}

/// Order crossover, and cut-and-crossfill. The child takes the segment from `a`. It is then filled from the
/// segment's end with the remaining genes, in the order that `b` has them from `first_read` on. Both wrap round.
#[inline(always)]
fn refill<S: Simd, V: ByteVector<S>>(n: usize, a: V, b: V, segment: Range<usize>, first_read: usize) -> V {
    let wrapped = |position: usize| if position < n { position } else { position - n };

    // The donors are the genes of `b` that the child will take. Bit 0 stands for `first_read`.
    let mut donors = mask_of(0..n);
    for &gene in &a.as_slice()[segment.clone()] {
        let holders = holders_of(gene, b);
        // Shifting two copies of the n bits rotates them, so that they are numbered like the donors.
        let rotated = (holders | (holders << n)) >> first_read;
        // Each gene of the segment rules out the first donor that holds it.
        donors ^= only_lowest(rotated & donors);
    }

    let mut child = a;
    for step in 0..n - segment.len() {
        let donor = wrapped(first_read + pop_lowest(&mut donors));
        child[wrapped(segment.end + step) % V::LEN] = gene_at(&b, donor);
    }
    child
}
