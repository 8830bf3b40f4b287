//! Works out which runs are missing, and does them.

mod breaker;
mod counting;
mod load_probe;
mod missing;
mod pool;
mod progress;
mod queue;
mod recounts;
mod searcher;
mod series;
pub mod verify;

use std::path::PathBuf;

use rayon::ThreadPool;

pub use breaker::CircuitBreaker;
pub use counting::Puzzle;
pub use missing::{Missing, MissingRuns};
pub use pool::{Done, thread_pool};
pub use progress::{Listener, Progress, Stage, supervise};
pub use recounts::add_missing_counts;
pub use searcher::{Searcher, is_searching};
pub use series::update_series;

use crate::experiment::{Entry, Experiment};
use crate::store::{Claim, Digest, Folders, Machine, Results, Saved, Shard, Store};
use crate::support::cancel::Cancel;
use crate::support::error::Result;

pub struct Job<'a> {
    pub experiment: &'a Experiment,
    pub folders: &'a Folders,
    pub pool: &'a ThreadPool,
    pub cancel: &'a Cancel,
    /// Whether a setting goes on although all its first runs end in an error.
    pub keep_going: bool,
}

/// What a shard leaves behind.
#[derive(Default)]
pub struct ShardDone {
    pub done: Done,
    /// How many of its runs have an `error` row, or none.
    pub unfinished: u64,
    /// Its file, unless it had nothing to do.
    pub path: Option<PathBuf>,
}

impl Job<'_> {
    /// Does the experiment's missing runs, unless it is cancelled, and writes `runs.csv`.
    pub fn run(&self, claim: Claim, listener: Listener) -> Result<(Saved, Done)> {
        let mut store = Store::open(self.experiment, self.folders, claim)?;
        let missing = Missing::find(self.experiment, &store.results, None);
        let mut done = Done::default();
        if missing.total() > 0 {
            let journal = store.start_journal(self.machine())?;
            let work = pool::execute(self, &missing.requests, &journal, listener)?;
            work.slowed.iter().for_each(|entry| store.manifest.mark_busy(entry));
            done = work.move_into(&mut store.results);
        }
        drop(missing);
        // The counts that old rows gain are in no journal, so a later reload would lose them.
        store.reload_if_changed()?;
        self.pool.install(|| add_missing_counts(self.experiment, &mut store.results, self.cancel));
        Ok((store.save()?, done))
    }

    /// Does one shard's missing runs, in files of its own.
    pub fn run_shard(&self, shard: Shard, listener: Listener) -> Result<ShardDone> {
        let mut results = Results::load_to_extend(self.experiment, self.folders, Some(shard))?;
        let missing = Missing::find(self.experiment, &results, Some(shard));
        if missing.total() == 0 {
            return Ok(ShardDone::default());
        }
        let to_run: Vec<&Entry> = missing.incomplete().map(|request| request.entry).collect();
        let mut attempt = shard.start(self.experiment, self.folders, &to_run, self.machine())?;
        let work = pool::execute(self, &missing.requests, &attempt.journal, listener)?;
        work.slowed.iter().for_each(|entry| attempt.manifest.mark_busy(entry));
        let path = attempt.finish(work.rows.iter().map(|(entry, rows)| (*entry, Digest::of(rows.iter()))))?;
        let done = work.move_into(&mut results);
        let unfinished = Missing::find(self.experiment, &results, Some(shard)).total();
        Ok(ShardDone { done, unfinished, path: Some(path) })
    }

    fn machine(&self) -> Machine {
        Machine::this(self.pool.current_num_threads())
    }
}
