//! The search's loop: a first population, and then one generation after another.

use super::batches::admit_all;
use super::births::{self, Births};
use super::breeder::Breeder;
use super::plugged::OwnOperator;
use super::population::{Population, extremes};
use super::staged::Stages;
use super::{
    ELITE, FirstPopulation, GENERATIONS, POPULATION, REPLACEMENT, Replacement, START, STOP_AT_SOLUTION,
    series,
};
use crate::algorithms::start::Start;
use crate::queens::pairs;
use crate::search::{Conclusion, Detail, Ending, Frame, Halt, Run, Search, Setting};
use crate::support::numbers::rounded;

pub struct Genetic {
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
    /// Only for `replacement = "plus"`: room for the survivors.
    survivors: Option<Population>,
}

impl Search for Genetic {
    fn search(&mut self, run: &mut Run) -> Ending {
        self.breeder.counter.instance.clone_from(&run.instance);
        self.breeder.births = run.film.as_ref().map(|_| Births::default());
        self.evolve(run).inspect_err(|&halt| {
            let has_child = self.breeder.births.as_ref().is_some_and(|births| births.fittest.is_some());
            if halt != Halt::OutOfPatience && (run.steps == 0 || has_child) {
                self.show_generation(run, Some("The generation is unfinished."));
            }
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
    pub fn new(setting: &Setting, operators: &[OwnOperator]) -> Self {
        let n = setting.n;
        let size = setting.integer(&POPULATION) as usize;
        let start = match setting.choice(&START) {
            FirstPopulation::Random => Start::Random,
            FirstPopulation::Permutation => Start::Permutation,
        };
        let breeder = Breeder::new(setting, operators);
        let replacement = setting.choice(&REPLACEMENT);
        let is_plus = replacement == Replacement::Plus;
        Self {
            n,
            size,
            generations: setting.integer(&GENERATIONS),
            elite: if is_plus { 0 } else { setting.integer(&ELITE) as usize },
            start,
            stop_at_solution: setting.flag(&STOP_AT_SOLUTION),
            replacement,
            survivors: is_plus.then(|| Population::new(n, size)),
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
            run.offer(conflicts.into(), &self.children.next_mut()[..self.n]);
            self.children.admit(conflicts);
        }
        self.show(run);
        while run.steps < self.generations && !self.is_done(run) {
            run.check_patience()?;
            run.steps += 1;
            self.breeder.births.iter_mut().for_each(|births| *births = Births::default());
            match self.replacement {
                Replacement::Generational => self.breed(run)?,
                Replacement::Plus => self.breed_and_compete(run)?,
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
        if self.breeder.needs_batches() {
            let newborn = self.breeder.breed_in_batches(&self.parents, count, run)?;
            return admit_all(&newborn, &mut self.children, &mut self.breeder, self.stop_at_solution, run);
        }
        self.breeder.prepare(self.parents.conflicts(), count.div_ceil(2), &mut run.rng);
        // A generation that a limit cuts short must not use up the draws that a restart would go on with.
        if let Some(stages) = &mut self.stages
            && run.has_room_for(count as u64)
            && run.film.is_none()
            && run.instance.is_none()
        {
            stages.breed(&mut self.breeder, &self.parents, &mut self.children, count, run)?;
            return self.count_children(run);
        }
        while self.wants_more(run) {
            for couple in self.breeder.next_couple(self.parents.conflicts(), &mut run.rng).children() {
                if !self.wants_more(run) {
                    break;
                }
                self.breeder.add_child(couple, &self.parents, &mut self.children, run)?;
            }
        }
        Ok(())
    }

    fn breed_and_compete(&mut self, run: &mut Run) -> Result<(), Halt> {
        self.breed(run)?;
        if let Some(survivors) = &mut self.survivors {
            survivors.start_with_best_of_both([&self.children, &self.parents], self.size);
            std::mem::swap(survivors, &mut self.children);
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
            if u64::from(fewest) >= best {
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

    /// A generation is as many children as the population has boards, rounded up to whole couples.
    fn breed_steadily(&mut self, run: &mut Run) -> Result<(), Halt> {
        let Self { children: population, parents: newborn, breeder, .. } = self;
        let is_done = |run: &Run| self.stop_at_solution && run.best() == 0;
        for _ in 0..self.size.div_ceil(2) {
            newborn.clear();
            if breeder.needs_batches() {
                let children = breeder.breed_in_batches(population, 2, run)?;
                admit_all(&children, newborn, breeder, self.stop_at_solution, run)?;
            } else {
                breeder.prepare(population.conflicts(), 1, &mut run.rng);
                for couple in breeder.next_couple(population.conflicts(), &mut run.rng).children() {
                    if !is_done(run) {
                        breeder.add_child(couple, population, newborn, run)?;
                    }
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
    fn is_done(&self, run: &Run) -> bool {
        self.stop_at_solution && run.best() == 0
    }

    #[inline(always)]
    fn wants_more(&self, run: &Run) -> bool {
        self.children.len() < self.size && !self.is_done(run)
    }

    /// The best, mean and worst fitness of the newest generation.
    fn fitness(&self) -> Option<(u64, f64, u64)> {
        let fitness = || {
            self.children.conflicts().iter().map(|&conflicts| pairs(self.n).saturating_sub(conflicts.into()))
        };
        Some((fitness().max()?, fitness().sum::<u64>() as f64 / self.children.len() as f64, fitness().min()?))
    }

    fn show(&self, run: &mut Run) {
        let generation = run.steps;
        if !run.tracks.is_empty() {
            series::record(run, &self.children, (generation > 0).then_some(&self.parents));
        }
        self.show_generation(run, None);
    }

    fn show_generation(&self, run: &mut Run, remark: Option<&'static str>) {
        if self.children.len() == 0 {
            return;
        }
        let generation = run.steps;
        run.show(|| {
            let (best, mean, worst) = self.fitness().unwrap_or_default();
            let fittest = self.children.fittest();
            let fewest = self.children.conflicts()[fittest];
            let is_elite = self.replacement == Replacement::Generational && fittest < self.elite;
            let newborn = self.breeder.births.as_ref().and_then(|births| births.fittest.as_ref());
            let birth =
                newborn.filter(|(conflicts, _)| *conflicts == fewest && !is_elite).map(|(_, birth)| birth);
            let event = match birth {
                _ if generation == 0 => "The fittest of the random boards",
                None if is_elite => {
                    "The fittest board is one of the elite, carried over unchanged: no child is fitter"
                }
                None => "The fittest board is an older one: no child is as fit",
                Some(birth) => births::caption(birth),
            };
            let frame = match birth {
                Some(birth) => Frame::new(&birth.child, event),
                None => Frame::new(&self.children.board(fittest)[..self.n], event),
            };
            frame.fresh().remarking(remark).with(Detail::Fitness {
                generation,
                best,
                mean,
                worst,
                birth: birth.cloned(),
            })
        });
    }
}
