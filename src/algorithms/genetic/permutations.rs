//! Partially mapped and cycle crossover of two small permutations. Following a link from every row at once is
//! one shuffle, and following it again from the result doubles the distance covered.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::bytes::{ByteBoards, ByteVector};
use super::small::mask_of;

/// For each row, the row in which `a` holds the gene that `b` has there. The padding leads to itself.
#[inline(always)]
fn links<S: Simd, V: ByteVector<S>>(bytes: ByteBoards<S, V>, a: V, b: V) -> V {
    let mut row_of_gene = bytes.splat(0);
    for row in 0..bytes.n {
        row_of_gene[usize::from(a[row]) % V::LEN] = row as u8;
    }
    bytes.within(bytes.rows(), 0..bytes.n).select(row_of_gene.swizzle_dyn(b), bytes.rows())
}

/// Both children of partially mapped crossover.
#[inline(always)]
pub fn pmx<S: Simd, V: ByteVector<S>>(bytes: ByteBoards<S, V>, a: V, b: V, segment: Range<usize>) -> [V; 2] {
    // Once a population has converged, the parents often differ on only one side of the cuts.
    let differing = a.simd_ne(b).to_bitmask();
    let inside = differing & mask_of(segment.clone());
    if inside == 0 {
        [b, a]
    } else if inside == differing {
        [a, b]
    } else {
        [pmx_child(bytes, a, b, segment.clone()), pmx_child(bytes, b, a, segment)]
    }
}

/// Outside the segment, each row follows its links for as long as they lead into the segment.
#[inline(always)]
fn pmx_child<S: Simd, V: ByteVector<S>>(bytes: ByteBoards<S, V>, a: V, b: V, segment: Range<usize>) -> V {
    let links = links(bytes, a, b);
    let mut ends = bytes.within(links, segment.clone()).select(links, bytes.rows());
    for _ in 0..V::LEN.ilog2() {
        ends = ends.swizzle_dyn(ends);
    }
    bytes.within(bytes.rows(), segment).select(a, b.swizzle_dyn(ends))
}

/// The rows that a child takes from its first parent. Both children have the same cycles.
#[inline(always)]
pub fn odd_cycles<S: Simd, V: ByteVector<S>>(bytes: ByteBoards<S, V>, a: V, b: V) -> V::Mask {
    let mut links = links(bytes, a, b);
    let mut first_of_cycle = bytes.rows();
    for _ in 0..V::LEN.ilog2() {
        first_of_cycle = first_of_cycle.min(first_of_cycle.swizzle_dyn(links));
        links = links.swizzle_dyn(links);
    }
    // After the shifts, a row's bit tells whether an odd number of cycles have begun by that row.
    let mut is_odd = first_of_cycle.simd_eq(bytes.rows()).to_bitmask();
    for doubling in 0..V::LEN.ilog2() {
        is_odd ^= is_odd << (1 << doubling);
    }
    let flags = bytes.blend(bytes.splat(1), bytes.splat(0), is_odd);
    flags.swizzle_dyn(first_of_cycle).simd_eq(1)
}
