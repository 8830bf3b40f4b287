//! A genetic algorithm.

mod breeder;
mod bytes;
mod crossover;
mod draws;
mod large;
mod mutation;
mod pairings;
mod permutations;
pub mod plugged;
mod population;
mod selection;
mod series;
mod small;
mod staged;
#[cfg(test)]
mod tests;
mod wheel;

use self::breeder::Breeder;
use self::crossover::Crossover;
use self::mutation::Mutation;
use self::plugged::OwnOperator;
use self::population::{Population, extremes};
use self::selection::{Scaling, Selection};
use self::staged::Stages;
use super::start::Start;
use crate::queens::pairs;
use crate::search::{
    Algorithm, Conclusion, Detail, Ending, Frame, Halt, Mistake, Parameter, RESTART_AFTER, RESTART_SCHEDULE,
    Run, Search, Setting, choices,
};
use crate::support::numbers::{grouped, rounded};

choices! {
    enum FirstPopulation { Permutation = "permutation", Random = "random" }
}

choices! {
    enum Replacement { Generational = "generational", SteadyState = "steady_state" }
}

const POPULATION: Parameter = Parameter::integer("population", 100, 2..=1_000_000, "Boards in a generation");
const GENERATIONS: Parameter =
    Parameter::integer("generations", 100, 0..=1_000_000_000, "Generations bred after the first population");
const CROSSOVER_PROBABILITY: Parameter =
    Parameter::probability("crossover_probability", 0.8, "The chance that a pair is crossed, not copied");
const MUTATION_PROBABILITY: Parameter =
    Parameter::probability("mutation_probability", 0.2, "The chance that a child is mutated");
const ELITE: Parameter = Parameter::integer("elite", 1, 0..=999_999, "Best boards carried over unchanged")
    .only_with("replacement", &["generational"]);
const REPLACEMENT: Parameter = Parameter::choice::<Replacement>(
    "replacement",
    "Replace the whole population at once, or its worst two boards after each pair of children",
)
.added_later();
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
        REPLACEMENT,
        RESTART_AFTER,
        RESTART_SCHEDULE,
    ],
    series: series::ALL,
    node: Some(
        "a board of the first population, or a child, even an unchanged copy; the elite are not nodes",
    ),
    step: Some("a generation after the first population"),
    check,
    build: &|setting| build(setting, &[]),
    ..Algorithm::BASE
};

/// The search for a setting, which may have chosen some of the user's `operators`.
pub fn build(setting: &Setting, operators: &[OwnOperator]) -> Box<dyn Search> {
    Box::new(Genetic::new(setting, operators))
}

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
    elite: usize,
    start: Start,
    stop_at_solution: bool,
    replacement: Replacement,
    breeder: Breeder,
    stages: Option<Stages>,
    parents: Population,
    children: Population,
}

impl Search for Genetic {
    fn search(&mut self, run: &mut Run) -> Ending {
        self.evolve(run).inspect_err(|_| {
            self.show_generation(run, "The fittest board so far of the unfinished generation")
        })?;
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
    fn new(setting: &Setting, operators: &[OwnOperator]) -> Self {
        let n = setting.n;
        let size = setting.integer(&POPULATION) as usize;
        let start = match setting.choice(&START) {
            FirstPopulation::Random => Start::Random,
            FirstPopulation::Permutation => Start::Permutation,
        };
        let breeder = Breeder::new(setting, operators);
        Self {
            n,
            size,
            generations: setting.integer(&GENERATIONS),
            elite: setting.integer(&ELITE) as usize,
            start,
            stop_at_solution: setting.flag(&STOP_AT_SOLUTION),
            replacement: setting.choice(&REPLACEMENT),
            stages: Stages::new(start, &breeder),
            breeder,
            parents: Population::new(n, size),
            children: Population::new(n, size),
        }
    }

    fn evolve(&mut self, run: &mut Run) -> Result<(), Halt> {
        self.children.clear();
        while self.wants_more(run) {
            run.count(1)?;
            self.start.draw(&mut run.rng, &mut self.children.next_mut()[..self.n]);
            let conflicts = self.breeder.counter.conflicts(self.children.next_mut());
            self.admit(conflicts, run);
        }
        self.show(run);
        while run.steps < self.generations && !self.is_done(run) {
            run.steps += 1;
            match self.replacement {
                Replacement::Generational => self.breed(run)?,
                Replacement::SteadyState => self.breed_steadily(run)?,
            }
            self.show(run);
        }
        Ok(())
    }

    fn breed(&mut self, run: &mut Run) -> Result<(), Halt> {
        std::mem::swap(&mut self.parents, &mut self.children);
        self.children.start_with_best_of(&self.parents, self.elite);
        let count = self.size - self.elite;
        self.breeder.prepare(self.parents.conflicts(), count.div_ceil(2), &mut run.rng);
        // A generation that a limit cuts short must not use up the draws that a restart would go on with.
        if let Some(stages) = self.stages.as_mut().filter(|_| run.has_room_for(count as u64)) {
            stages.breed(&mut self.breeder, &self.parents, &mut self.children, count, run)?;
            return self.count_children(run);
        }
        while self.wants_more(run) {
            for couple in self.breeder.next_couple(self.parents.conflicts(), &mut run.rng).children() {
                if !self.wants_more(run) {
                    break;
                }
                run.count(1)?;
                let conflicts =
                    self.breeder.make_child(couple, &self.parents, self.children.next_mut(), &mut run.rng);
                self.admit(conflicts, run);
            }
        }
        Ok(())
    }

    /// Counts and offers the children of a finished generation as if they had come one at a time.
    fn count_children(&mut self, run: &mut Run) -> Result<(), Halt> {
        let mut counted = self.elite;
        while !self.is_done(run) {
            let best = run.best();
            let uncounted = &self.children.conflicts()[counted..];
            let (fewest, _) = extremes(uncounted);
            if uncounted.is_empty() || u64::from(fewest) >= best {
                return run.count(uncounted.len() as u64);
            }
            let skipped = uncounted.iter().take_while(|&&conflicts| u64::from(conflicts) >= best).count();
            run.count(skipped as u64 + 1)?;
            run.offer(uncounted[skipped].into(), &self.children.board(counted + skipped)[..self.n]);
            counted += skipped + 1;
        }
        self.children.truncate(counted);
        Ok(())
    }

    /// A generation is as many children as the population has boards, so that both kinds get the same nodes.
    fn breed_steadily(&mut self, run: &mut Run) -> Result<(), Halt> {
        let Self { children: population, parents: newborn, breeder, .. } = self;
        let is_done = |run: &Run| self.stop_at_solution && run.best() == 0;
        for _ in 0..self.size.div_ceil(2) {
            breeder.prepare(population.conflicts(), 1, &mut run.rng);
            newborn.clear();
            for couple in breeder.next_couple(population.conflicts(), &mut run.rng).children() {
                if !is_done(run) {
                    run.count(1)?;
                    let conflicts = breeder.make_child(couple, population, newborn.next_mut(), &mut run.rng);
                    run.offer(conflicts.into(), &newborn.next_mut()[..self.n]);
                    newborn.admit(conflicts);
                }
            }
            newborn.members().for_each(|(board, conflicts)| population.replace_worst(board, conflicts));
            if is_done(run) {
                break;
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
        self.show_generation(run, "The fittest board of the generation");
    }

    fn show_generation(&self, run: &mut Run, event: &'static str) {
        if self.children.len() == 0 {
            return;
        }
        let generation = run.steps;
        run.show(|| {
            let (best, mean, worst) = self.fitness().unwrap_or_default();
            let board = &self.children.board(self.children.fittest())[..self.n];
            Frame::new(board, event).with(Detail::Fitness { generation, best, mean, worst })
        });
    }
}
