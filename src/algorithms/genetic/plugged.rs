//! Operators that a user's program adds. They work on plain slices of `usize`, and all that they
//! return is checked.

use super::genes::Gene;
use crate::search::{Fault, Halt, Rng, Run, Setting};

pub type Select = dyn Fn(&[u32], &mut [usize], &mut Rng, &Setting) + Send + Sync;
pub type Cross = dyn Fn(&[usize], &[usize], &mut [usize], &mut Rng, &Setting) + Send + Sync;
pub type Mutate = dyn Fn(&mut [usize], &mut Rng, &Setting) + Send + Sync;

/// The parameters that choose operators, in the order of [`Slot`].
pub const OPERATOR_KINDS: [&str; 3] = [super::SELECTION.name, super::CROSSOVER.name, super::MUTATION.name];

#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    Selection,
    Crossover,
    Mutation,
}

impl Slot {
    /// The parameter of which the operator is one more value.
    pub fn parameter(self) -> &'static str {
        OPERATOR_KINDS[self as usize]
    }
}

/// An operator in another process. Its results have been checked. It may score boards, and has no results if one of those has ended the run.
pub trait Batched: Send {
    /// The places of this many parents.
    fn select(&self, conflicts: &[u32], count: usize, run: &mut Run) -> Result<Vec<u32>, Halt>;

    /// A child for each board, or for each two boards if it is a crossover.
    fn vary(&self, boards: &[&[Gene]], run: &mut Run) -> Result<Vec<Vec<u32>>, Halt>;
}

#[derive(Clone, Copy)]
pub enum Function {
    Selection(&'static Select),
    Crossover(&'static Cross),
    Mutation(&'static Mutate),
    /// It makes the operator for one setting.
    Batched(Slot, &'static (dyn Fn(&Setting) -> Box<dyn Batched> + Sync)),
}

impl Function {
    /// The parameter of which the operator is one more value.
    pub fn parameter(self) -> &'static str {
        match self {
            Self::Selection(_) => Slot::Selection.parameter(),
            Self::Crossover(_) => Slot::Crossover.parameter(),
            Self::Mutation(_) => Slot::Mutation.parameter(),
            Self::Batched(slot, _) => slot.parameter(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct OwnOperator {
    pub name: &'static str,
    pub function: Function,
}

/// One of the user's functions, ready for one setting.
pub struct Plugged<F: ?Sized + 'static> {
    function: &'static F,
    setting: Setting,
    /// What an error calls it.
    culprit: String,
    boards: [Vec<usize>; 3],
}

/// The user's operators that a setting has chosen.
#[derive(Default)]
pub struct Chosen {
    pub selection: Option<Plugged<Select>>,
    pub crossover: Option<Plugged<Cross>>,
    pub mutation: Option<Plugged<Mutate>>,
    pub batched: Vec<(Slot, Box<dyn Batched>)>,
}

impl Chosen {
    pub fn new(setting: &Setting, operators: &[OwnOperator]) -> Self {
        let mut chosen = Self::default();
        let is_chosen = |own: &&OwnOperator| setting.text(own.function.parameter()) == Some(own.name);
        for own in operators.iter().filter(is_chosen) {
            match own.function {
                Function::Selection(select) => chosen.selection = Some(Plugged::new(select, own, setting)),
                Function::Crossover(cross) => chosen.crossover = Some(Plugged::new(cross, own, setting)),
                Function::Mutation(mutate) => chosen.mutation = Some(Plugged::new(mutate, own, setting)),
                Function::Batched(slot, build) => chosen.batched.push((slot, build(setting))),
            }
        }
        chosen
    }
}

impl<F: ?Sized> Plugged<F> {
    fn new(function: &'static F, operator: &OwnOperator, setting: &Setting) -> Self {
        let culprit = format!("the {} `{}`", operator.function.parameter(), operator.name);
        Self { function, setting: setting.clone(), culprit, boards: Default::default() }
    }

    /// Copies the first of the boards to `child`, if all its queens are on the board.
    fn deliver(&self, child: &mut [Gene]) {
        let n = child.len();
        if let Some(column) = self.boards[0].iter().find(|&&column| column >= n) {
            Fault(format!(
                "{} put a queen in column {column}, but the columns are 0 to {}",
                self.culprit,
                n - 1
            ))
            .raise();
        }
        child.iter_mut().zip(&self.boards[0]).for_each(|(gene, &column)| *gene = column as Gene);
    }
}

fn widen(genes: &[Gene], board: &mut Vec<usize>) {
    board.clear();
    board.extend(genes.iter().copied().map(usize::from));
}

impl Plugged<Select> {
    /// Fills `pool` with this many parents. The one to be used first comes last.
    pub fn select(&self, conflicts: &[u32], count: usize, pool: &mut Vec<usize>, rng: &mut Rng) {
        pool.clear();
        pool.resize(count, 0);
        Fault::blaming(&self.culprit, || (self.function)(conflicts, pool, rng, &self.setting));
        if let Some(place) = pool.iter().find(|&&place| place >= conflicts.len()) {
            Fault(format!(
                "{} chose board {place}, but the boards are 0 to {}",
                self.culprit,
                conflicts.len() - 1
            ))
            .raise();
        }
        pool.reverse();
    }
}

impl Plugged<Cross> {
    /// Both children of a pair get the same `seed`, and so the same cuts, as with the built-in crossovers.
    pub fn cross(&mut self, a: &[Gene], b: &[Gene], child: &mut [Gene], seed: u64) {
        let [made, first, second] = &mut self.boards;
        widen(a, made);
        widen(a, first);
        widen(b, second);
        Fault::blaming(&self.culprit, || {
            (self.function)(first, second, made, &mut Rng::new(seed), &self.setting)
        });
        self.deliver(child);
    }
}

impl Plugged<Mutate> {
    pub fn mutate(&mut self, child: &mut [Gene], rng: &mut Rng) {
        let made = &mut self.boards[0];
        widen(child, made);
        Fault::blaming(&self.culprit, || (self.function)(made, rng, &self.setting));
        self.deliver(child);
    }
}
