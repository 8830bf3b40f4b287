//! Breeds a whole generation of small boards in stages: draw, copy, cross, mutate, score.
//!
//! Unless children are repaired, or an operator is the user's, no draw depends on a child. The draws can
//! then all be made first, in their usual order, and each later stage is a short loop without surprises.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u8x32};

use super::breeder::Breeder;
use super::bytes::{ByteBoards, ByteVector, Rotation};
use super::crossover::Crossover;
use super::mutation::{Change, Mutation};
use super::population::Population;
use super::selection::{Selection, Selector, tournament};
use super::small::{Board, ROWS};
use crate::algorithms::start::Start;
use crate::search::{Halt, Rng, Run};
use crate::support::simd;

/// Stands for the conflicts of a child that is no copy of a parent, until they are counted.
const UNSCORED: u32 = u32::MAX;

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
    unscored: Vec<usize>,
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
            unscored: Vec::new(),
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
        // Each arm gets a loop of its own from the compiler, which then need not ask for the selection at each pick.
        let conflicts = parents.conflicts();
        match breeder.selector.selection {
            Selection::Tournament => {
                let size = breeder.selector.tournament_size;
                self.draw(breeder, count, run, |_, rng| tournament(size, conflicts, rng) as u64)
            }
            Selection::Roulette | Selection::Rank => {
                let total = breeder.selector.total_weight();
                self.draw(breeder, count, run, |_, rng| rng.below_u64(total))
            }
            Selection::Sus | Selection::BestTwoOfFive => {
                self.draw(breeder, count, run, |selector, rng| selector.ticket(conflicts, rng))
            }
        }?;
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

    #[inline(never)]
    fn draw(
        &mut self,
        breeder: &mut Breeder,
        count: usize,
        run: &mut Run,
        ticket: impl Fn(&mut Selector, &mut Rng) -> u64,
    ) -> Result<(), Halt> {
        // A local generator stays in registers.
        let mut rng = std::mem::replace(&mut run.rng, Rng::new(0));
        self.parents.resize(count.next_multiple_of(2), 0);
        self.crossings.clear();
        self.changes.clear();
        for (couple, tickets) in self.parents.as_chunks_mut::<2>().0.iter_mut().enumerate() {
            run.poll()?;
            let child = 2 * couple;
            for place in tickets {
                *place = ticket(&mut breeder.selector, &mut rng);
            }
            if rng.beats(breeder.crossover_odds) {
                let crosser = &mut breeder.crosser;
                crosser.draw(&mut rng);
                self.crossings.push(Crossing {
                    child,
                    segment: crosser.segment.clone(),
                    alpha: crosser.alpha,
                    coins: crosser.coins[0],
                });
            }
            if rng.beats(breeder.mutation_odds) {
                breeder.mutation.draw(self.n, &mut rng, |change| self.changes.push((child, change)));
            }
            if child + 1 < count && rng.beats(breeder.mutation_odds) {
                breeder.mutation.draw(self.n, &mut rng, |change| self.changes.push((child + 1, change)));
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
            // Crossing like parents often gives one of them again.
            let known = places.map(|child| conflicts[child]);
            for child in places {
                let genes = bytes.load(&children[child]);
                let if_not_a =
                    select_unpredictable(genes.simd_eq(bytes.load(b)).all_true(), known[1], UNSCORED);
                conflicts[child] =
                    select_unpredictable(genes.simd_eq(bytes.load(a)).all_true(), known[0], if_not_a);
            }
        }
        for &(child, change) in &self.changes {
            change.apply(&mut children[child]);
            conflicts[child] = UNSCORED;
        }
        // Every child is written to the list, but only an unscored one stays there. That takes no branch.
        self.unscored.resize(conflicts.len(), 0);
        let mut listed = 0;
        for (child, &known) in conflicts.iter().enumerate() {
            self.unscored[listed] = child;
            listed += usize::from(known == UNSCORED);
        }
        for &child in &self.unscored[..listed] {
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
