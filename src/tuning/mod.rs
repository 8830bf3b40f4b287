//! Chooses the parameters that a grid leaves open, on seeds that no repetition has.

mod log;
mod race;
mod trials;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use rayon::prelude::*;

use self::trials::{Stop, Trials};
use crate::experiment::tune::{Tuning, Winner};
use crate::experiment::{Entry, Seeds};
use crate::runner::{Job, Missing, Progress, thread_pool};
use crate::store::{Results, Shard, save_winner, winner_path};
use crate::support::error::Result;
use crate::support::files;

const SHOW_EVERY: Duration = Duration::from_millis(100);
/// Enough cells at once to keep each thread busy while another cell waits for its longest run.
const CELLS_A_THREAD: usize = 4;

/// The runs that an entry's tuning will take at most, those of the defaults included.
pub fn runs_to_do(entry: &Entry) -> u64 {
    let tuning = entry.tuning.as_ref().filter(|_| entry.awaits_tuning());
    tuning.map_or(0, |tuning| tuning.cell.runs + tuning.cell.default_runs())
}

/// Tunes the cells that await it, or one shard's share of them, and stores their winners. It returns how
/// many runs were new. If the job is cancelled, the next call goes on where this one stopped.
pub fn tune(job: &Job, shard: Option<Shard>, progress: &mut dyn Progress) -> Result<u64> {
    if !job.experiment.entries.iter().any(Entry::awaits_tuning) {
        return Ok(0);
    }
    // A results folder that cannot be used should say so now, and not after hours of tuning.
    let results = Results::load_for_shard(job.experiment, job.folders, shard.unwrap_or(Shard::WHOLE))?;
    results.check_extendable(job.experiment, job.folders)?;
    let requests = Missing::find(job.experiment, &Results::default(), shard).requests;
    let own = requests.iter().filter(|request| !request.repetitions.is_empty()).map(|request| request.entry);
    let entries: Vec<&Entry> = own.filter(|entry| entry.awaits_tuning()).collect();
    files::create_folder(&job.folders.tuning())?;
    progress.start(entries.iter().copied().map(runs_to_do).sum());

    let pool = thread_pool(job.threads)?;
    let tally = Tally::default();
    let mut outcome = Ok(());
    // Nothing is ever sent. The channel closes when the work ends.
    let (at_work, worker) = mpsc::channel::<()>();
    pool.in_place_scope(|scope| {
        scope.spawn(|_| {
            let mut groups = entries.chunks(CELLS_A_THREAD * pool.current_num_threads());
            outcome = groups
                .try_for_each(|group| group.par_iter().try_for_each(|entry| tune_cell(job, entry, &tally)));
            drop(at_work);
        });
        while worker.recv_timeout(SHOW_EVERY) == Err(RecvTimeoutError::Timeout) {
            progress.advance(tally.done.load(Ordering::Relaxed));
        }
    });
    match outcome {
        Err(Stop::Error(error)) => Err(error),
        _ => Ok(tally.new.into_inner()),
    }
}

/// The runs so far: all of them, and those that no log had.
#[derive(Default)]
struct Tally {
    done: AtomicU64,
    new: AtomicU64,
}

fn tune_cell(job: &Job, entry: &Entry, tally: &Tally) -> Result<(), Stop> {
    let Some(tuning) = &entry.tuning else { return Ok(()) };
    let path = winner_path(tuning, job.experiment.seed, job.folders);
    let log_path = path.with_extension("log");
    let mut trials = Trials::new(job, entry, &log_path, tally)?;
    let winner = match find_winner(job, tuning, &trials) {
        Err(Stop::HasNoNodes) => {
            trials = Trials::new(job, entry, &log_path, tally)?.by_time()?;
            find_winner(job, tuning, &trials)?
        }
        found => found?,
    };
    drop(trials);
    save_winner(&path, &winner)?;
    Ok(files::remove(&log_path)?)
}

fn find_winner(job: &Job, tuning: &Tuning, trials: &Trials) -> Result<Winner, Stop> {
    let cell = &tuning.cell;
    let seeds = Seeds::new(job.experiment.seed);
    let best = race::best_of(cell, job.experiment.seed, trials)?;
    let counts = trials.counts();
    let mut default_costs = Vec::new();
    if let Some(defaults) = cell.defaults() {
        let ordinary: Vec<u32> =
            (1..=cell.default_runs() as u32).map(|repetition| seeds.of(repetition)).collect();
        default_costs = trials.run(&defaults, &ordinary)?.iter().map(|trial| trial.cost).collect();
    }
    let mut values = cell.values_at(&best.point);
    values.retain(|key, _| best.setting.get(key).is_some());
    Ok(Winner {
        is_by_time: trials.is_by_time(),
        runs: counts.runs,
        timeouts: counts.timeouts,
        errors: counts.errors,
        score: best.mean_cost(),
        seeds: best.runs,
        default_costs,
        values,
    })
}
