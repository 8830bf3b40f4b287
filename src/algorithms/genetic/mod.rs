//! A generational genetic algorithm.

mod crossover;
mod mutation;
mod population;
mod selection;
mod series;
mod small;
#[cfg(test)]
mod tests;

use self::crossover::{Crosser, Crossover};
use self::mutation::{Mutation, Repairer};
use self::population::{ConflictCounter, Population};
use self::selection::{Scaling, Selection, Selector};
use super::start::Start;
use crate::queens::pairs;
use crate::search::{
    Algorithm, Conclusion, Detail, Ending, Frame, Halt, Mistake, Parameter, Run, Search, Setting, choices,
};
use crate::support::numbers::{grouped, rounded};

choices! {
    enum FirstPopulation { Permutation = "permutation", Random = "random" }
}

const POPULATION: Parameter = Parameter::integer("population", 100, 2..=1_000_000, "Boards in a generation");
const GENERATIONS: Parameter =
    Parameter::integer("generations", 100, 0..=1_000_000_000, "Generations bred after the first population");
const CROSSOVER_PROBABILITY: Parameter =
    Parameter::probability("crossover_probability", 0.8, "The chance that a pair is crossed, not copied");
const MUTATION_PROBABILITY: Parameter =
    Parameter::probability("mutation_probability", 0.2, "The chance that a child is mutated");
const ELITE: Parameter = Parameter::integer("elite", 1, 0..=999_999, "Best boards carried over unchanged");
const SELECTION: Parameter = Parameter::choice::<Selection>("selection", "How parents are chosen");
const TOURNAMENT_SIZE: Parameter =
    Parameter::integer("tournament_size", 4, 1..=100_000, "Boards drawn for a tournament")
        .only_with("selection", &["tournament"]);
const SCALING: Parameter =
    Parameter::choice::<Scaling>("scaling", "Weigh a board by its fitness, or by fitness − worst + 1")
        .only_with("selection", &["roulette", "sus"]);
const CROSSOVER: Parameter = Parameter::choice::<Crossover>("crossover", "How two parents make two children");
const MUTATION: Parameter = Parameter::choice::<Mutation>("mutation", "How a child is changed");
const START: Parameter = Parameter::choice::<FirstPopulation>("start", "The boards of the first population");
const REPAIR: Parameter =
    Parameter::flag("repair", false, "Replace each later duplicate in a child with a random missing column");
const STOP_AT_SOLUTION: Parameter =
    Parameter::flag("stop_at_solution", true, "Stop at the first solution, not after the last generation");

/// The most queens that a population may hold.
const MAX_GENES: u64 = 50_000_000;
/// Up to this n, scoring a child costs about as much as finding out that it equals its parent.
const SCORED_ANYWAY: usize = 16;

pub static GENETIC: Algorithm = Algorithm {
    name: "genetic",
    about: "A genetic algorithm with a choice of operators",
    method: include_str!("method.md"),
    max_n: 2000,
    parameters: &[
        POPULATION,
        GENERATIONS,
        CROSSOVER_PROBABILITY,
        MUTATION_PROBABILITY,
        ELITE,
        SELECTION,
        TOURNAMENT_SIZE,
        SCALING,
        CROSSOVER,
        MUTATION,
        START,
        REPAIR,
        STOP_AT_SOLUTION,
    ],
    series: series::ALL,
    node: Some(
        "a board of the first population, or a child, even an unchanged copy; the elite are not nodes",
    ),
    step: Some("a generation after the first population"),
    check,
    build: |setting| Box::new(Genetic::new(setting)),
    ..Algorithm::BASE
};

fn check(setting: &Setting) -> Result<(), Mistake> {
    let (population, elite) = (setting.integer(&POPULATION), setting.integer(&ELITE));
    if elite >= population {
        let message = format!(
            "an elite of {elite} leaves no room for children in a population of {population}\nmake `elite` \
             smaller than `population`"
        );
        return Err(Mistake::new(ELITE.name, message));
    }
    if population * setting.n as u64 > MAX_GENES {
        let message = format!(
            "the population is too large for n = {}\npopulation × n may be at most {}",
            setting.n,
            grouped(MAX_GENES)
        );
        return Err(Mistake::new(POPULATION.name, message));
    }
    Ok(())
}

struct Genetic {
    n: usize,
    size: usize,
    generations: u64,
    crossover_probability: f64,
    mutation_probability: f64,
    elite: usize,
    start: Start,
    stop_at_solution: bool,
    selector: Selector,
    crosser: Crosser,
    mutation: Mutation,
    repairer: Option<Repairer>,
    counter: ConflictCounter,
    parents: Population,
    children: Population,
}

impl Search for Genetic {
    fn search(&mut self, run: &mut Run) -> Ending {
        self.evolve(run)?;
        if run.best() == 0 {
            return Ok(Conclusion::SOLVED);
        }
        Ok(Conclusion::failed("The generations were used up."))
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        let Some((best, mean, worst)) = self.fitness() else { return Vec::new() };
        let (made, size) = (self.children.len(), self.size);
        let part = if made < size { format!(" (its first {made} of {size} boards)") } else { String::new() };
        vec![("last generation", format!("best fitness {best}, mean {}, worst {worst}{part}", rounded(mean)))]
    }
}

impl Genetic {
    fn new(setting: &Setting) -> Self {
        let (n, size) = (setting.n, setting.integer(&POPULATION) as usize);
        let tournament_size = setting.integer(&TOURNAMENT_SIZE) as usize;
        Self {
            n,
            size,
            generations: setting.integer(&GENERATIONS),
            crossover_probability: setting.real(&CROSSOVER_PROBABILITY),
            mutation_probability: setting.real(&MUTATION_PROBABILITY),
            elite: setting.integer(&ELITE) as usize,
            start: if setting.choice::<FirstPopulation>(&START) == FirstPopulation::Random {
                Start::Random
            } else {
                Start::Permutation
            },
            stop_at_solution: setting.flag(&STOP_AT_SOLUTION),
            selector: Selector::new(
                setting.choice(&SELECTION),
                setting.choice(&SCALING),
                tournament_size,
                pairs(n),
            ),
            crosser: Crosser::new(setting.choice(&CROSSOVER), n),
            mutation: setting.choice(&MUTATION),
            repairer: setting.flag(&REPAIR).then(Repairer::default),
            counter: ConflictCounter::new(n),
            parents: Population::new(n, size),
            children: Population::new(n, size),
        }
    }

    fn evolve(&mut self, run: &mut Run) -> Result<(), Halt> {
        self.children.clear();
        while self.wants_more(run) {
            run.count(1)?;
            self.start.draw(&mut run.rng, &mut self.children.next_mut()[..self.n]);
            let conflicts = self.counter.conflicts(self.children.next_mut());
            self.admit(conflicts, run);
        }
        self.show(run);
        while run.steps < self.generations && !self.is_done(run) {
            std::mem::swap(&mut self.parents, &mut self.children);
            run.steps += 1;
            self.breed(run)?;
            self.show(run);
        }
        Ok(())
    }

    fn breed(&mut self, run: &mut Run) -> Result<(), Halt> {
        self.children.start_with_best_of(&self.parents, self.elite);
        let parents_needed = (self.size - self.elite).next_multiple_of(2);
        self.selector.prepare(self.parents.conflicts(), parents_needed, &mut run.rng);
        // With fewer than two rows there is nothing to cut or swap.
        let can_vary = self.n >= 2;
        while self.wants_more(run) {
            let a = self.selector.pick(self.parents.conflicts(), &mut run.rng);
            let b = self.selector.pick(self.parents.conflicts(), &mut run.rng);
            let crossed = can_vary && run.rng.chance(self.crossover_probability);
            if crossed {
                self.crosser.draw(&mut run.rng);
            }
            for (first, second) in [(a, b), (b, a)] {
                if !self.wants_more(run) {
                    break;
                }
                run.count(1)?;
                let (parent, child) = (self.parents.board(first), self.children.next_mut());
                if crossed {
                    self.crosser.cross(parent, self.parents.board(second), child);
                } else {
                    child.copy_from_slice(parent);
                }
                if can_vary && run.rng.chance(self.mutation_probability) {
                    self.mutation.apply(&mut child[..self.n], &mut run.rng);
                }
                if let Some(repairer) = &mut self.repairer {
                    repairer.repair(&mut child[..self.n], &mut run.rng);
                }
                let is_copy = self.n > SCORED_ANYWAY && child == parent;
                let conflicts =
                    if is_copy { self.parents.conflicts()[first] } else { self.counter.conflicts(child) };
                self.admit(conflicts, run);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn admit(&mut self, conflicts: u32, run: &mut Run) {
        run.offer(conflicts.into(), &self.children.next_mut()[..self.n]);
        self.children.admit(conflicts);
    }

    #[inline(always)]
    fn is_done(&self, run: &Run) -> bool {
        self.stop_at_solution && run.best() == 0
    }

    #[inline(always)]
    fn wants_more(&self, run: &Run) -> bool {
        self.children.len() < self.size && !self.is_done(run)
    }

    /// The best, mean and worst fitness of the newest generation.
    fn fitness(&self) -> Option<(u64, f64, u64)> {
        let fitness =
            || self.children.conflicts().iter().map(|&conflicts| pairs(self.n) - u64::from(conflicts));
        Some((fitness().max()?, fitness().sum::<u64>() as f64 / self.children.len() as f64, fitness().min()?))
    }

    fn show(&self, run: &mut Run) {
        let generation = run.steps;
        if !run.tracks.is_empty() {
            series::record(run, &self.children, (generation > 0).then_some(&self.parents));
        }
        run.show(|| {
            let (best, mean, worst) = self.fitness().unwrap_or_default();
            let board = &self.children.board(self.children.fittest())[..self.n];
            Frame::new(board, "The fittest board of the generation").with(Detail::Fitness {
                generation,
                best,
                mean,
                worst,
            })
        });
    }
}
