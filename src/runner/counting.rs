//! Counts and lists solutions outside an experiment.

use std::sync::atomic::{AtomicU64, Ordering};

use super::thread_pool;
use crate::algorithms::complete::{self, BACKTRACKING, Solutions};
use crate::algorithms::count::{self, COUNT, SolutionCounter};
use crate::queens::{Square, symmetry};
use crate::search::{Algorithm, Counter, FIXED, Halt, Run, Setting};
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::parallel;

/// Which solutions are meant.
pub struct Puzzle<'a> {
    pub n: usize,
    /// Queens placed beforehand, as squares.
    pub fixed: &'a str,
    /// Only one for each symmetry class: its first that holds the fixed queens.
    pub fundamental: bool,
}

impl Puzzle<'_> {
    fn setting(&self, algorithm: &'static Algorithm) -> Result<Setting> {
        Ok(Setting::parse(algorithm, &[("n", &self.n.to_string()), (FIXED.name, self.fixed)])?)
    }

    /// `None` if it was cancelled. `progress` hears how many parts are done, and of how many.
    pub fn count(
        &self,
        threads: Option<usize>,
        cancel: &Cancel,
        progress: impl Fn(u64, u64) + Sync,
    ) -> Result<Option<u64>> {
        let setting = self.setting(&COUNT)?;
        let fixed = setting.squares(&FIXED);
        if self.fundamental && !fixed.is_empty() {
            // Fixed queens break the symmetry that Burnside's lemma needs.
            return Ok(self.list(&[], cancel)?.count().ok());
        }
        let pool = thread_pool(threads)?;
        let mut count = pool.install(|| self.count_in_parallel(&setting, cancel, &progress));
        if self.fundamental {
            count = count.and_then(|all| count::classes(all, &mut Run::new(&setting, cancel)));
        }
        Ok(count.ok())
    }

    fn count_in_parallel(
        &self,
        setting: &Setting,
        cancel: &Cancel,
        progress: &(dyn Fn(u64, u64) + Sync),
    ) -> Result<u64, Halt> {
        let tasks: Vec<count::Task> = count::tasks(self.n, &setting.squares(&FIXED)).collect();
        let next = AtomicU64::new(0);
        let work = |_| -> Result<u64, Halt> {
            let mut counter = SolutionCounter::new(self.n);
            let mut run = Run::new(setting, cancel);
            while let index = next.fetch_add(1, Ordering::Relaxed)
                && let Some(task) = tasks.get(index as usize)
            {
                counter.count(task, &mut run)?;
                progress(index + 1, tasks.len() as u64);
            }
            Ok(run.nodes)
        };
        parallel::map(0..rayon::current_num_threads(), work).into_iter().sum()
    }

    /// The solutions in lexicographic order, with the backtracks of each of these complete searches.
    pub fn list(&self, searches: &[&'static Algorithm], cancel: &Cancel) -> Result<Listing> {
        if let Some(other) = searches.iter().find(|algorithm| !algorithm.counters.contains(&Counter::CHECKS))
        {
            return Err(Error::BadInput(format!(
                "the backtracks of {} cannot be listed; choose among backtracking, backjumping, forward_checking, dac and mac",
                other.name
            )));
        }
        let algorithms = if searches.is_empty() { &[&BACKTRACKING][..] } else { searches };
        let settings: Vec<Setting> =
            algorithms.iter().map(|algorithm| self.setting(algorithm)).collect::<Result<_>>()?;
        let start = |setting: &Setting| (complete::tree(setting), Run::new(setting, cancel));
        Ok(Listing {
            class_leaders_with: self.fundamental.then(|| settings[0].squares(&FIXED)),
            searches: settings.iter().map(start).collect(),
            solution: Vec::new(),
        })
    }
}

/// Searches that go from solution to solution in step.
pub struct Listing {
    searches: Vec<(Box<dyn Solutions>, Run)>,
    class_leaders_with: Option<Vec<Square>>,
    solution: Vec<u32>,
}

impl Listing {
    fn count(mut self) -> Result<u64, Halt> {
        let mut count = 0;
        while self.advance()?.is_some() {
            count += 1;
        }
        Ok(count)
    }

    pub fn advance(&mut self) -> Result<Option<&[u32]>, Halt> {
        loop {
            let mut found = false;
            for (tree, run) in &mut self.searches {
                if let Some(solution) = tree.next_solution(run)? {
                    solution.clone_into(&mut self.solution);
                    found = true;
                }
            }
            if !found {
                return Ok(None);
            }
            let fixed = self.class_leaders_with.as_ref();
            if fixed.is_none_or(|fixed| symmetry::leads_its_class(&self.solution, fixed)) {
                return Ok(Some(&self.solution));
            }
        }
    }

    /// Each search's backtracks so far.
    pub fn backtracks(&self) -> impl Iterator<Item = u64> {
        self.searches.iter().map(|(_, run)| run.backtracks)
    }
}
