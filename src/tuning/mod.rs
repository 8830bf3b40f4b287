//! Chooses the parameters that a grid leaves open, on seeds that no repetition has.

mod log;
mod race;
mod trials;

use std::sync::OnceLock;
use std::sync::atomic::Ordering;

use rayon::prelude::*;

use self::trials::{RunCounts, Stop, Trials};
use crate::experiment::Entry;
use crate::experiment::tune::{Tuning, Winner};
use crate::runner::{Job, Listener, Missing, Progress, Stage, supervise};
use crate::search::{Measure, Over};
use crate::store::{Results, Shard, save_winner, winner_path};
use crate::support::error::Result;
use crate::support::files;

/// Enough cells at once to keep each thread busy while another cell waits for its longest run.
const CELLS_A_THREAD: usize = 4;

/// The runs that an entry's tuning will take at most, those of the defaults included.
pub fn runs_to_do(entry: &Entry) -> u64 {
    match entry.tuning.as_deref() {
        Some(tuning) if tuning.winner.is_none() => tuning.cell.runs + tuning.default_runs(),
        _ => 0,
    }
}

/// Tunes the cells that await it, or one shard's share of them, and stores their winners. It returns how
/// many runs were new. If the job is cancelled, the next call goes on where this one stopped.
pub fn tune(job: &Job, shard: Option<Shard>, listener: Listener) -> Result<u64> {
    if !job.experiment.entries.iter().any(Entry::awaits_tuning) {
        return Ok(0);
    }
    // A results folder that cannot be used should say so now, and not after hours of tuning.
    Results::load_to_extend(job.experiment, job.folders, Some(shard.unwrap_or(Shard::WHOLE)))?;
    let share = Missing::find(job.experiment, &Results::default(), shard);
    let own = share.incomplete().map(|request| request.entry);
    let entries: Vec<&Entry> = own.filter(|entry| entry.awaits_tuning()).collect();
    files::create_folder(&job.folders.tuning())?;
    let total = entries.iter().copied().map(runs_to_do).sum();

    let counts = RunCounts::default();
    let stop = OnceLock::new();
    let work = |_| {
        for group in entries.chunks(CELLS_A_THREAD * job.pool.current_num_threads()) {
            if let Err(cause) = group.par_iter().try_for_each(|entry| tune_cell(job, entry, &counts)) {
                stop.get_or_init(|| cause);
                break;
            }
        }
    };
    supervise(job.pool, 1, &work, &mut || {
        listener(Progress { stage: Stage::Tuning, done: counts.done.load(Ordering::Relaxed), total });
    });
    match stop.into_inner() {
        Some(Stop::Error(error)) => Err(error),
        _ => Ok(counts.new.into_inner()),
    }
}

fn tune_cell(job: &Job, entry: &Entry, counts: &RunCounts) -> Result<(), Stop> {
    let Some(tuning) = &entry.tuning else { return Ok(()) };
    let path = winner_path(tuning, job.experiment.seed, job.folders);
    let log_path = path.with_extension("log");
    let mut trials = Trials::new(job, entry, &log_path, counts)?;
    let winner = match find_winner(job, tuning, &trials) {
        Err(Stop::HasNoNodes) => {
            trials = Trials::new(job, entry, &log_path, counts)?.by_time()?;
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
    let best = race::best_of(cell, tuning.place, job.experiment.seed, trials)?;
    if let Some(measure) = cell.objective
        && best.mean_cost().is_nan()
        && (measure.over == Over::All || best.has_solved())
    {
        let lack = measure.what_gives_it();
        return Err(trials.refusal(&format!(
            "its runs lack {lack}, by which the file's `metric` would choose; name another measure there"
        )));
    }
    let sign = cell.objective.map_or(1.0, Measure::sign);
    let counts = trials.counts();
    let mut default_costs = Vec::new();
    if let Some(defaults) = cell.defaults() {
        let ordinary = 1..1 + tuning.default_runs() as u32;
        default_costs = trials
            .run(&defaults, ordinary)?
            .iter()
            .map(|trial| sign * trial.cost.unwrap_or(f64::NAN))
            .collect();
    }
    let mut values = cell.values_at(&best.point);
    values.retain(|key, _| best.setting.get(key).is_some());
    Ok(Winner {
        is_by_time: trials.is_by_time(),
        runs: counts.runs,
        timeouts: counts.timeouts,
        errors: counts.errors,
        score: sign * best.mean_cost(),
        seeds: best.runs,
        default_costs,
        values,
    })
}
