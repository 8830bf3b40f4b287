//! One run: timed, shielded from panics, and checked.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};

use crate::experiment::Entry;
use crate::queens::check;
use crate::search::{Counter, Film, Halt, Outcome, Run, Search, Setting, Status};
use crate::support::cancel::Cancel;
use crate::support::names::shortened;

thread_local! {
    static SEARCHING: Cell<bool> = const { Cell::new(false) };
}

/// Whether a panic on this thread would become an `error` row.
pub fn is_searching() -> bool {
    SEARCHING.get()
}

pub struct Searcher {
    setting: Setting,
    folder: PathBuf,
    search: Box<dyn Search>,
    run: Run,
}

impl Searcher {
    /// An external solver is started in `folder`.
    pub fn new(entry: &Entry, folder: &Path, cancel: &Cancel) -> Self {
        let mut run = Run::new(&entry.setting, cancel);
        run.tracing = entry.trace;
        Self {
            setting: entry.setting.clone(),
            folder: folder.to_owned(),
            search: build(&entry.setting, folder),
            run,
        }
    }

    /// Returns `None` if the run was cancelled, which is no result.
    pub fn solve(&mut self, seed: u64) -> Option<&Outcome> {
        let run = &mut self.run;
        SEARCHING.set(true);
        run.start(seed);
        let ending = panic::catch_unwind(AssertUnwindSafe(|| self.search.search(run)));
        if run.outcome.duration.is_zero() {
            run.outcome.duration = run.elapsed();
        }
        SEARCHING.set(false);

        let (algorithm, outcome) = (self.setting.algorithm, &mut run.outcome);
        outcome.counts[Counter::NODES] = algorithm.node.map(|_| run.nodes).or(outcome.counts.nodes());
        outcome.counts[Counter::STEPS] = algorithm.step.map(|_| run.steps).or(outcome.counts[Counter::STEPS]);
        outcome.counts[Counter::BACKTRACKS] = algorithm.backtrack.map(|_| run.backtracks);
        outcome.status = match ending {
            Ok(Ok(status)) => status,
            Ok(Err(Halt::Cancelled)) => return None,
            Ok(Err(Halt::Timeout)) => Status::Timeout,
            Ok(Err(Halt::NodeLimit)) => Status::NodeLimit,
            Ok(Err(Halt::MemoryLimit)) => {
                outcome.note = "stopped at the limit on the boards that a search may hold".to_owned();
                Status::NodeLimit
            }
            Err(panic) => {
                let message = panic
                    .downcast_ref::<String>()
                    .map(String::as_str)
                    .or(panic.downcast_ref::<&str>().copied());
                outcome.note = format!("panic: {}", shortened(message.unwrap_or_default(), 300));
                self.search = build(&self.setting, &self.folder);
                Status::Error
            }
        };
        if let Some(false_claim) = false_claim(outcome, self.setting.n) {
            let nodes = outcome.counts.nodes();
            *outcome = Outcome {
                status: Status::Error,
                note: false_claim,
                duration: outcome.duration,
                ..Outcome::default()
            };
            outcome.counts[Counter::NODES] = nodes;
        }
        Some(outcome)
    }

    /// The last run's outcome.
    pub fn outcome(&self) -> &Outcome {
        &self.run.outcome
    }

    /// Named facts about the last run.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        self.search.facts()
    }

    /// Replays a run for the viewer. It stops after `nodes`, where a timeout ended the first time.
    pub fn film(mut self, seed: u64, nodes: Option<u64>) -> Option<Film> {
        self.run.film = Some(Film::default());
        self.run.replace_timeout(nodes);
        self.solve(seed)?;
        self.run.film
    }
}

fn build(setting: &Setting, folder: &Path) -> Box<dyn Search> {
    let mut search = (setting.algorithm.build)(setting);
    search.work_in(folder);
    search
}

/// Holds what a search says against the independent checker.
fn false_claim(outcome: &Outcome, n: usize) -> Option<String> {
    let checked = outcome
        .counts
        .conflicts()
        .and_then(|_| check::conflicts(&outcome.board))
        .filter(|_| outcome.board.len() == n);
    let is_bare_count = outcome.counts.solutions().is_some() && outcome.counts.conflicts().is_none();
    if checked != outcome.counts.conflicts() {
        Some("false claim: the checker counts other conflicts on the search's board".to_owned())
    } else if outcome.status == Status::Solved && checked != Some(0) && !is_bare_count {
        Some("false claim: the search's board is no solution".to_owned())
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{Algorithm, Ending};

    struct Faulty;

    impl Search for Faulty {
        fn search(&mut self, run: &mut Run) -> Ending {
            match run.seed {
                0 => panic!("lost a queen"),
                1 => run.offer(0, &[0u32, 1, 2, 3]),
                2 => run.offer(6, &[0u32, 1, 2, 3]),
                _ => run.offer(0, &[1u32, 3, 0, 2]),
            }
            Ok(Status::Solved)
        }
    }

    #[test]
    fn a_panic_or_a_false_claim_is_one_error_and_the_next_run_goes_on() {
        static FAULTY: Algorithm =
            Algorithm { name: "faulty", max_n: 4, build: |_| Box::new(Faulty), ..Algorithm::BASE };
        let entry = Entry::new(Setting::parse(&FAULTY, &[("n", "4")]).unwrap());
        let mut searcher = Searcher::new(&entry, Path::new("."), &Cancel::default());
        let outcomes = [0, 1, 2, 3].map(|seed| searcher.solve(seed).unwrap().clone());
        assert_eq!(
            outcomes.each_ref().map(|outcome| outcome.status),
            [Status::Error, Status::Error, Status::Error, Status::Solved]
        );
        assert_eq!(outcomes[0].note, "panic: lost a queen");
        assert!(outcomes[1].note.contains("other conflicts") && outcomes[2].note.contains("no solution"));
    }
}
