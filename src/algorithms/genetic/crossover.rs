//! Making a child of two parents. Every rule ends on any parents, permutations or not.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::population::Gene;
use super::{large, small};
use crate::search::{Rng, choices};
use crate::support::simd;

choices! {
    pub enum Crossover {
        Pmx = "pmx",
        Cycle = "cycle" | "cycle_xo" | "cycle_cross",
        SinglePoint = "single_point" | "single_cross",
        Arithmetic = "arithmetic" | "arithmetic_cross",
        Order = "order",
        Uniform = "uniform",
        CutAndCrossfill = "cut_and_crossfill",
    }
}

const NONE: u16 = u16::MAX;

/// A crossover, with the draws that both children of a pair share.
pub struct Crosser {
    pub(super) crossover: Crossover,
    /// The positions that the child takes from its first parent.
    pub(super) segment: Range<usize>,
    pub(super) alpha: f64,
    pub(super) coins: Vec<u64>,
    /// For each column, the first unused position of the first parent that holds it.
    first: Vec<u16>,
    /// For each position, the next one that holds the same column.
    next: Vec<u16>,
    marks: Vec<u16>,
    differing: Vec<usize>,
    level: Level,
}

impl Crosser {
    pub fn new(crossover: Crossover, n: usize) -> Self {
        let coins = vec![0; n.div_ceil(64)];
        Self {
            crossover,
            segment: 0..0,
            alpha: 0.0,
            coins,
            first: vec![0; n],
            next: vec![0; n],
            marks: Vec::with_capacity(n),
            differing: Vec::new(),
            level: simd::level(),
        }
    }

    /// Makes the draws for one pair. Needs at least two rows.
    #[inline(always)]
    pub fn draw(&mut self, rng: &mut Rng) {
        let n = self.first.len();
        match self.crossover {
            Crossover::Pmx | Crossover::Order => {
                let (start, end) = rng.two_below(n + 1);
                self.segment = start..end;
            }
            Crossover::SinglePoint | Crossover::CutAndCrossfill => self.segment = 0..1 + rng.below(n - 1),
            Crossover::Arithmetic => self.alpha = rng.unit(),
            Crossover::Uniform => {
                for coins in &mut self.coins {
                    *coins = rng.coins();
                }
            }
            Crossover::Cycle => {}
        }
    }

    /// Writes both children of `a` and `b`.
    #[inline(never)]
    pub fn cross_both(
        &mut self,
        a: &small::Board,
        b: &small::Board,
        first: &mut small::Board,
        second: &mut small::Board,
    ) {
        self.cross(a, b, first);
        self.cross(b, a, second);
    }

    /// Writes the child of `a` and `b`. All three have their padding.
    #[inline(always)]
    pub fn cross(&mut self, a: &[Gene], b: &[Gene], child: &mut [Gene]) {
        let (n, segment) = (self.first.len(), self.segment.clone());
        if let (Ok(a), Ok(b), Ok(child)) = (a.try_into(), b.try_into(), (&mut *child).try_into()) {
            match self.crossover {
                Crossover::Pmx => {
                    return dispatch!(self.level, simd => small::pmx(simd, a, b, segment, child));
                }
                Crossover::Cycle => return dispatch!(self.level, simd => small::cycle(simd, a, b, n, child)),
                Crossover::Order => {
                    return dispatch!(self.level, simd => small::order(simd, a, b, n, segment, child));
                }
                Crossover::Uniform => {
                    return dispatch!(self.level, simd => small::blend(simd, a, b, !self.coins[0], child));
                }
                Crossover::SinglePoint | Crossover::Arithmetic | Crossover::CutAndCrossfill => {}
            }
        }
        child.copy_from_slice(a);
        self.cross_copy(&a[..n], &b[..n], &mut child[..n]);
    }

    /// Turns `child`, a copy of `a`, into the child of `a` and `b`.
    #[inline]
    fn cross_copy(&mut self, a: &[Gene], b: &[Gene], child: &mut [Gene]) {
        match self.crossover {
            Crossover::Pmx => self.pmx(a, b, child),
            Crossover::Cycle => self.cycle(a, b, child),
            Crossover::Order => self.order(a, b, child),
            Crossover::CutAndCrossfill => self.crossfill(a, b, child),
            Crossover::SinglePoint => child[self.segment.end..].copy_from_slice(&b[self.segment.end..]),
            Crossover::Arithmetic => {
                for (gene, &other) in child.iter_mut().zip(b) {
                    *gene =
                        (self.alpha * f64::from(*gene) + (1.0 - self.alpha) * f64::from(other) + 0.5) as Gene;
                }
            }
            Crossover::Uniform => {
                for (row, (gene, &other)) in child.iter_mut().zip(b).enumerate() {
                    *gene = if self.coins[row / 64] >> (row % 64) & 1 == 1 { other } else { *gene };
                }
            }
        }
    }

    /// Lists, for each column, the `positions` of `parent` that hold it.
    #[inline(always)]
    fn index(&mut self, parent: &[Gene], positions: impl DoubleEndedIterator<Item = usize>) {
        self.first.fill(NONE);
        for position in positions.rev() {
            self.next[position] =
                std::mem::replace(&mut self.first[usize::from(parent[position])], position as u16);
        }
    }

    /// Uses up the first unused position that holds `column`.
    #[inline(always)]
    fn use_up(&mut self, column: Gene) -> Option<usize> {
        let first = &mut self.first[usize::from(column)];
        let position = usize::from(*first);
        *first = *self.next.get(position)?;
        Some(position)
    }

    fn pmx(&mut self, a: &[Gene], b: &[Gene], child: &mut [Gene]) {
        let Range { start, end } = self.segment;
        child[..start].copy_from_slice(&b[..start]);
        child[end..].copy_from_slice(&b[end..]);
        // Where the parents agree, the mapping leads from a column to itself and changes nothing.
        let mut mapping = std::mem::take(&mut self.differing);
        dispatch!(self.level, simd => large::differences(simd, [a, b], start..end, usize::MAX, &mut mapping));
        if !mapping.is_empty() {
            self.index(a, mapping.iter().copied());
            self.map_genes(a, b, 0..start, child);
            self.map_genes(a, b, end..a.len(), child);
        }
        self.differing = mapping;
    }

    #[inline(always)]
    fn map_genes(&mut self, a: &[Gene], b: &[Gene], rows: Range<usize>, child: &mut [Gene]) {
        for row in rows {
            let mut gene = b[row];
            if self.first[usize::from(gene)] == NONE {
                continue;
            }
            while let Some(position) = self.use_up(gene) {
                self.marks.push(position as u16);
                gene = b[position];
            }
            child[row] = gene;
            while let Some(position) = self.marks.pop() {
                self.first[usize::from(a[usize::from(position)])] = position;
            }
        }
    }

    fn cycle(&mut self, a: &[Gene], b: &[Gene], child: &mut [Gene]) {
        self.index(a, 0..a.len());
        let mut source = [a, b];
        for (start, &home) in a.iter().enumerate() {
            // All earlier positions are visited, so an unvisited one is the first to hold its column.
            if usize::from(self.first[usize::from(home)]) != start {
                continue;
            }
            let mut wanted = home;
            while let Some(position) = self.use_up(wanted) {
                child[position] = source[0][position];
                wanted = b[position];
                if wanted == home {
                    break;
                }
            }
            source.reverse();
        }
    }

    fn crossfill(&mut self, a: &[Gene], b: &[Gene], child: &mut [Gene]) {
        let cut = self.segment.end;
        self.index(a, 0..cut);
        let donors = b.iter().filter(|&&gene| self.use_up(gene).is_none());
        child[cut..].iter_mut().zip(donors).for_each(|(place, &gene)| *place = gene);
    }

    fn order(&mut self, a: &[Gene], b: &[Gene], child: &mut [Gene]) {
        let Range { start, end } = self.segment;
        self.index(a, start..end);
        let donors = b[end..].iter().chain(&b[..end]).filter(|&&gene| self.use_up(gene).is_none());
        (end..a.len()).chain(0..start).zip(donors).for_each(|(row, &gene)| child[row] = gene);
    }
}
