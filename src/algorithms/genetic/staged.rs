//! Breeds a whole generation of small boards in stages: draw, copy, cross, mutate, score.
//!
//! Unless children are repaired, or an operator is the user's, no draw depends on a child. The draws can
//! then all be made first, in their usual order, and each later stage is a short loop without surprises.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u8x32};

use super::breeder::Breeder;
use super::bytes::{ByteBoards, ByteVector, Rotation};
use super::crossover::Crossover;
use super::mutation::{Change, Mutation};
use super::population::Population;
use super::small::{Board, ROWS};
use crate::algorithms::start::Start;
use crate::search::{Halt, Rng, Run};
use crate::support::simd;

/// The draws for a couple that is crossed.
struct Crossing {
    /// The place of its first child among the children.
    child: usize,
    segment: Range<usize>,
    alpha: f64,
    coins: u64,
}

pub struct Stages {
    n: usize,
    level: Level,
    rotations: Vec<Rotation>,
    has_only_permutations: bool,
    /// For each child, the ticket of its first parent, and later that parent's place.
    parents: Vec<u64>,
    crossings: Vec<Crossing>,
    changes: Vec<(usize, Change)>,
    /// The children that may differ from their first parent, and so need scoring.
    altered: Vec<usize>,
}

impl Stages {
    /// `None` if this setting's children must be made one at a time.
    pub fn new(n: usize, start: Start, breeder: &Breeder) -> Option<Self> {
        let applies = (2..=ROWS).contains(&n) && breeder.draws_blindly();
        applies.then(|| Self {
            n,
            level: simd::level(),
            rotations: Rotation::all(n),
            has_only_permutations: start == Start::Permutation && breeder.mutation != Mutation::RandomReset,
            parents: Vec::new(),
            crossings: Vec::new(),
            changes: Vec::new(),
            altered: Vec::new(),
        })
    }

    /// Adds `count` children to `children`. It counts no nodes.
    pub fn breed(
        &mut self,
        breeder: &mut Breeder,
        parents: &Population,
        children: &mut Population,
        count: usize,
        run: &mut Run,
    ) -> Result<(), Halt> {
        self.draw(breeder, parents.conflicts(), count, run)?;
        breeder.selector.redeem(&mut self.parents);
        let (boards, conflicts) = children.add_copies(parents, &self.parents);
        let (parents, boards) = (parents.small_boards(), boards.as_chunks_mut().0);
        let n = self.n;
        if n <= 16 {
            dispatch!(self.level, simd => self.alter(ByteBoards::<_, u8x16<_>>::new(simd, n), breeder, parents, boards, conflicts));
        } else {
            dispatch!(self.level, simd => self.alter(ByteBoards::<_, u8x32<_>>::new(simd, n), breeder, parents, boards, conflicts));
        }
        // The second child of the last couple may be one too many.
        children.truncate(children.len() - count % 2);
        Ok(())
    }

    fn draw(
        &mut self,
        breeder: &mut Breeder,
        conflicts: &[u32],
        count: usize,
        run: &mut Run,
    ) -> Result<(), Halt> {
        // A local generator stays in registers.
        let mut rng = std::mem::replace(&mut run.rng, Rng::new(0));
        self.parents.resize(count.next_multiple_of(2), 0);
        self.crossings.clear();
        self.changes.clear();
        for (couple, tickets) in self.parents.as_chunks_mut::<2>().0.iter_mut().enumerate() {
            run.poll()?;
            let child = 2 * couple;
            tickets[0] = breeder.selector.ticket(conflicts, &mut rng);
            tickets[1] = breeder.selector.ticket(conflicts, &mut rng);
            if rng.chance(breeder.crossover_probability) {
                let crosser = &mut breeder.crosser;
                crosser.draw(&mut rng);
                self.crossings.push(Crossing {
                    child,
                    segment: crosser.segment.clone(),
                    alpha: crosser.alpha,
                    coins: crosser.coins[0],
                });
            }
            for child in [child, child + 1] {
                if child < count && rng.chance(breeder.mutation_probability) {
                    breeder.mutation.draw(self.n, &mut rng, |change| self.changes.push((child, change)));
                }
            }
        }
        run.rng = rng;
        Ok(())
    }

    /// Turns the children, which are copies of their first parents so far, into what the draws say.
    #[inline(always)]
    fn alter<S: Simd, V: ByteVector<S>>(
        &mut self,
        bytes: ByteBoards<S, V>,
        breeder: &mut Breeder,
        parents: &[Board],
        children: &mut [Board],
        conflicts: &mut [u32],
    ) {
        self.altered.clear();
        for crossing in &self.crossings {
            let places = [crossing.child, crossing.child + 1];
            let (a, b) =
                (&parents[self.parents[places[0]] as usize], &parents[self.parents[places[1]] as usize]);
            // Equal parents are common once a population has converged. Only order crossover can change them.
            if bytes.load(a).simd_eq(bytes.load(b)).all_true()
                && breeder.crosser.crossover != Crossover::Order
            {
                continue;
            }
            let [first, second, ..] = &mut children[crossing.child..] else {
                unreachable!("children come in pairs")
            };
            self.cross(bytes, breeder, crossing, [a, b], [first, second]);
            self.altered.extend(places);
        }
        for &(child, change) in &self.changes {
            change.apply(&mut children[child]);
            self.altered.push(child);
        }
        // A scramble makes many changes to one child.
        if breeder.mutation == Mutation::Scramble {
            self.altered.dedup();
        }
        for &child in &self.altered {
            conflicts[child] = bytes.conflicts(&children[child], &self.rotations);
        }
    }

    #[inline(always)]
    fn cross<S: Simd, V: ByteVector<S>>(
        &self,
        bytes: ByteBoards<S, V>,
        breeder: &mut Breeder,
        crossing: &Crossing,
        [a, b]: [&Board; 2],
        [first, second]: [&mut Board; 2],
    ) {
        let (genes_a, genes_b) = (bytes.load(a), bytes.load(b));
        let segment = &crossing.segment;
        let from_first_parent = match breeder.crosser.crossover {
            Crossover::SinglePoint => (1 << segment.end) - 1,
            Crossover::Uniform => !crossing.coins,
            Crossover::Cycle if self.has_only_permutations => bytes.odd_cycles(bytes.links(a, genes_b)),
            Crossover::Pmx if self.has_only_permutations => {
                bytes.store(bytes.pmx(genes_a, genes_b, bytes.links(a, genes_b), segment.clone()), first);
                bytes.store(bytes.pmx(genes_b, genes_a, bytes.links(b, genes_a), segment.clone()), second);
                return;
            }
            Crossover::Arithmetic => {
                bytes.average(a, b, crossing.alpha, first);
                bytes.average(b, a, crossing.alpha, second);
                return;
            }
            Crossover::Cycle | Crossover::Pmx | Crossover::Order | Crossover::CutAndCrossfill => {
                breeder.crosser.segment = segment.clone();
                breeder.crosser.cross_both(a, b, first, second);
                return;
            }
        };
        bytes.store(bytes.blend(genes_a, genes_b, from_first_parent), first);
        bytes.store(bytes.blend(genes_b, genes_a, from_first_parent), second);
    }
}
