//! Works out which runs are missing, and does them.

mod counting;
mod missing;
mod pool;
mod queue;
mod searcher;
pub mod verify;

use std::path::PathBuf;

pub use counting::Puzzle;
pub use missing::Missing;
pub use pool::thread_pool;
pub use searcher::{Searcher, is_searching};

use crate::experiment::Experiment;
use crate::external;
use crate::store::{Folders, Machine, Results, Shard, Store};
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};

/// Hears how the work goes.
pub trait Progress {
    fn start(&mut self, _runs: u64) {}
    fn advance(&mut self, _done: u64) {}
}

impl Progress for () {}

pub struct Job<'a> {
    pub experiment: &'a Experiment,
    pub folders: &'a Folders,
    /// `None` uses every core.
    pub threads: Option<usize>,
    pub cancel: &'a Cancel,
}

/// What a job leaves behind. If it was cancelled, some runs are still missing.
pub struct Done {
    pub results: Results,
    pub new_runs: u64,
    /// Where rows were set aside, or where a shard's rows are.
    pub path: Option<PathBuf>,
}

impl Job<'_> {
    /// Does the missing runs, and writes `runs.csv`.
    pub fn run(&self, fresh: bool, progress: &mut dyn Progress) -> Result<Done> {
        self.check_programs()?;
        let pool = thread_pool(self.threads)?;
        let mut store = Store::open(self.experiment, self.folders, fresh)?;
        let missing = Missing::find(self.experiment, &store.results, None);
        store.prepare((missing.total() > 0).then(|| Machine::this(pool.current_num_threads())))?;
        let mut new_runs = 0;
        if missing.total() > 0 {
            let journal = store.start_journal()?;
            new_runs = pool::execute(self, &pool, missing, &journal, &mut store.results.runs, progress)?;
        }
        store.save()?;
        Ok(Done { results: store.results, new_runs, path: store.retired })
    }

    /// Does one shard's missing runs, in files of its own.
    pub fn run_shard(&self, shard: Shard, progress: &mut dyn Progress) -> Result<Done> {
        self.check_programs()?;
        let pool = thread_pool(self.threads)?;
        let mut results = Results::load(self.experiment, self.folders)?;
        results.check_extendable(self.folders)?;
        let missing = Missing::find(self.experiment, &results, Some(shard));
        if missing.total() == 0 {
            return Ok(Done { results, new_runs: 0, path: None });
        }
        let journal =
            shard.start(self.experiment, self.folders, Machine::this(pool.current_num_threads()))?;
        let new_runs = pool::execute(self, &pool, missing, &journal, &mut results.runs, progress)?;
        Ok(Done { results, new_runs, path: Some(Shard::finish(journal)?) })
    }

    /// Finds a missing program once, before it could fail every run.
    pub fn check_programs(&self) -> Result<()> {
        let solvers = self.experiment.entries.iter().filter(|entry| entry.setting.algorithm.runs_program);
        let programs: std::collections::BTreeSet<String> =
            solvers.map(|entry| external::arguments(&entry.setting, None).remove(0)).collect();
        for program in programs {
            external::find_program(&program, self.experiment.folder()).map_err(|problem| {
                Error::BadInput(format!("{}: {problem}", self.experiment.path.display()))
            })?;
        }
        Ok(())
    }
}
