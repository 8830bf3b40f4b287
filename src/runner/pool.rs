//! Runs batches on a rayon pool, while the calling thread sees finished rows to the disk.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indexmap::IndexMap;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::breaker::{Cause, CircuitBreaker};
use super::load_probe::LoadProbe;
use super::progress::{Listener, Progress, Stage, supervise};
use super::queue::{Batch, Queue};
use super::{Job, MissingRuns, Searcher};
use crate::experiment::{Entry, Seeds};
use crate::external;
use crate::rows::{Row, RowText, Rows};
use crate::search::{Key, Status};
use crate::store::{Journal, Reading, Results};
use crate::support::cancel::Heartbeat;
use crate::support::error::{Error, Result};
use crate::support::numbers::counted;
use crate::support::parallel::locked;
use crate::support::stopwatch::Clock;

/// A setting is stopped if it has only errors, and so many.
const TRIAL_RUNS: usize = 10;
const SYNC_EVERY: Duration = Duration::from_secs(1);
/// A worker writes its own lines once it has this many bytes of them.
const OUTBOX_BYTES: usize = 1 << 18;
/// A run this short is lengthened noticeably by cold buffers and caches.
const SHORT_RUN: Duration = Duration::from_micros(50);

pub fn thread_pool(threads: Option<usize>) -> Result<ThreadPool> {
    let pool = ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build();
    pool.map_err(|error| {
        Error::Failed(format!("cannot start the threads: {error}; ask for fewer with --threads"))
    })
}

/// The runs that were done.
pub struct Work<'a> {
    pub rows: Vec<(&'a Entry, Rows)>,
    /// The entries whose durations hold time that went to other programs.
    pub slowed: Vec<&'a Entry>,
    done: Done,
}

impl Work<'_> {
    pub fn move_into(self, results: &mut Results) -> Done {
        for (entry, rows) in self.rows {
            results.add_new(entry, rows);
        }
        self.done
    }
}

#[derive(Default)]
pub struct Done {
    pub new_runs: u64,
    /// Why some settings were stopped before all their runs were done.
    pub stops: Vec<String>,
    /// What was read from external solvers that had not yet ended with that status.
    pub first_readings: Vec<Reading>,
}

/// A worker's finished lines. Another thread empties it too, as the worker may be deep in a long run.
/// The alignment keeps two workers' outboxes off one cache line.
#[derive(Default)]
#[repr(align(128))]
struct Outbox {
    lines: Vec<u8>,
    done: u64,
}

/// What the workers share of one request.
struct Task<'a> {
    entry: &'a Entry,
    /// Its external solver, if it has one.
    solver: Option<String>,
    line_start: Vec<u8>,
    rows: Mutex<Rows>,
    was_slowed: AtomicBool,
    breaker: CircuitBreaker<'a>,
    /// The repetitions that must not all be errors.
    trials: Vec<u32>,
}

struct Shared<'a, 'r> {
    job: &'a Job<'a>,
    seeds: Seeds,
    keys: Vec<Key>,
    queue: Mutex<Queue<'a>>,
    journal: &'a Journal,
    tasks: Vec<Task<'r>>,
    outboxes: Vec<Mutex<Outbox>>,
    /// For each solver and status that has occurred, its reading if no earlier one is stored.
    readings: Mutex<IndexMap<(String, Status), Option<Reading>>>,
}

/// Does the requested runs until they are done or the job is cancelled.
pub fn execute<'r>(
    job: &Job,
    requests: &[MissingRuns<'r>],
    journal: &Journal,
    listener: Listener,
) -> Result<Work<'r>> {
    let has_timeout = requests.iter().any(|request| request.entry.setting.timeout().is_some());
    let _heartbeat = has_timeout.then(Heartbeat::start);
    let task = |request: &MissingRuns<'r>| Task {
        entry: request.entry,
        solver: external::solver_id(&request.entry.setting),
        line_start: journal.line_start(request.entry),
        rows: Mutex::default(),
        was_slowed: AtomicBool::new(false),
        breaker: CircuitBreaker::new(
            request.entry,
            job.keep_going || request.has_worked || request.repetitions.len() <= TRIAL_RUNS,
        ),
        trials: request.repetitions.iter().take(TRIAL_RUNS).copied().collect(),
    };
    let shared = Shared {
        job,
        seeds: Seeds::new(job.experiment.seed),
        keys: job.experiment.keys(),
        queue: Mutex::new(Queue::new(requests.iter().map(|request| &request.repetitions[..]))),
        journal,
        tasks: requests.iter().map(task).collect(),
        outboxes: (0..job.pool.current_num_threads()).map(|_| Mutex::default()).collect(),
        readings: Mutex::default(),
    };
    let total = requests.iter().map(|request| request.repetitions.len() as u64).sum();
    let mut synced = Instant::now();
    let mut failure = None;
    let work = |worker: usize| shared.work(&shared.outboxes[worker]);
    supervise(job.pool, shared.outboxes.len(), &work, &mut || match shared.flush(&mut synced) {
        Ok(done) => listener(Progress { stage: Stage::Running, done, total }),
        Err(error) => {
            job.cancel.request();
            failure.get_or_insert(error);
        }
    });
    failure.map_or(Ok(()), Err)?;
    let slowed = shared.tasks.iter().filter(|task| task.was_slowed.load(Ordering::Relaxed));
    let rows_of = |task: &Task<'r>| (task.entry, std::mem::take(&mut *locked(&task.rows)));
    let rows: Vec<(&Entry, Rows)> = shared.tasks.iter().map(rows_of).collect();
    let done = Done {
        new_runs: rows.iter().map(|(_, rows)| rows.len()).sum(),
        stops: explain_stops(&shared.tasks),
        first_readings: locked(&shared.readings).values().flatten().cloned().collect(),
    };
    Ok(Work { rows, slowed: slowed.map(|task| task.entry).collect(), done })
}

/// One message for each cause.
fn explain_stops(tasks: &[Task]) -> Vec<String> {
    let mut stopped: IndexMap<&Cause, usize> = IndexMap::new();
    for cause in tasks.iter().filter_map(|task| task.breaker.cause()) {
        *stopped.entry(cause).or_default() += 1;
    }
    let explain = |(cause, settings): (&Cause, usize)| {
        format!("stopped {} because {}", counted(settings, "setting"), cause.explain())
    };
    stopped.into_iter().map(explain).collect()
}

impl Shared<'_, '_> {
    /// Writes every outbox to the journal, and returns how many runs are done.
    fn flush(&self, synced: &mut Instant) -> Result<u64> {
        let mut total = 0;
        for outbox in &self.outboxes {
            let mut outbox = locked(outbox);
            self.journal.append(&outbox.lines)?;
            outbox.lines.clear();
            total += outbox.done;
        }
        if synced.elapsed() > SYNC_EVERY {
            self.journal.sync()?;
            *synced = Instant::now();
        }
        Ok(total)
    }

    /// A worker holds one searcher at a time, so a sweep needs only the memory of its largest setting.
    fn work(&self, outbox: &Mutex<Outbox>) {
        let mut current: Option<(usize, Searcher)> = None;
        let mut probe = LoadProbe::default();
        let mut rows = Rows::default();
        let mut text = RowText::beside(self.keys.clone());
        let mut next = locked(&self.queue).next_batch();
        while let Some(batch) = next
            && !self.job.cancel.requested()
        {
            let task = &self.tasks[batch.request];
            let keeps_lost_time = task.entry.setting.algorithm.executor.clock() == Clock::Wall;
            if keeps_lost_time && probe.is_busy() {
                task.was_slowed.store(true, Ordering::Relaxed);
            }
            current.take_if(|(request, _)| *request != batch.request);
            let (_, searcher) = current.get_or_insert_with(|| (batch.request, self.warm_searcher(&batch)));
            let started = Instant::now();
            let short_run = self.run_batch(&batch, searcher, outbox, &mut rows, &mut text);
            let took = started.elapsed();
            locked(&task.rows).append(&rows);
            let mut queue = locked(&self.queue);
            queue.learn(&batch, took, short_run);
            next = queue.next_batch();
        }
    }

    /// A new searcher first repeats a short run, whose result is dropped, to fill its buffers.
    fn warm_searcher(&self, batch: &Batch) -> Searcher {
        let entry = self.tasks[batch.request].entry;
        let mut searcher = Searcher::new(entry, self.job.experiment.folder(), self.job.cancel);
        if let Some(repetition) = batch.short_run
            && entry.setting.command().is_none()
            && !entry.setting.uses_python()
        {
            searcher.solve(self.seeds.of(repetition).into());
        }
        searcher
    }

    /// Returns the repetition of a short run, if there was one.
    fn run_batch(
        &self,
        batch: &Batch,
        searcher: &mut Searcher,
        outbox: &Mutex<Outbox>,
        rows: &mut Rows,
        text: &mut RowText,
    ) -> Option<u32> {
        let Task { solver, line_start, breaker, trials, .. } = &self.tasks[batch.request];
        let mut short_run = None;
        rows.clear();
        for &repetition in batch.repetitions {
            if breaker.cause().is_some() || !breaker.has_same_solver(false) {
                break;
            }
            let seed = self.seeds.of(repetition);
            let outcome = searcher.solve_repetition(repetition, seed.into())?;
            if !breaker.has_same_solver(true) {
                break;
            }
            if outcome.status == Status::Error && trials.contains(&repetition) {
                breaker.count_error();
                breaker.check_errors(TRIAL_RUNS as u64);
            }
            if outcome.duration < SHORT_RUN {
                short_run = Some(repetition);
            }
            let row = Row::new(repetition, seed, outcome, text);
            rows.push(&row);
            let mut outbox = locked(outbox);
            self.journal.columns.push_line(&mut outbox.lines, line_start, &row);
            outbox.done += 1;
            // The journal remembers a failure, and the next flush reports it.
            if outbox.lines.len() >= OUTBOX_BYTES && self.journal.append(&outbox.lines).is_ok() {
                outbox.lines.clear();
            }
            drop(outbox);
            if let Some(solver) = solver {
                self.keep_reading(solver, searcher);
            }
        }
        short_run
    }

    fn keep_reading(&self, solver: &str, searcher: &Searcher) {
        let status = searcher.outcome().status;
        locked(&self.readings).entry((solver.to_owned(), status)).or_insert_with(|| {
            let reading = searcher.reading();
            reading.save(self.job.folders, solver, status).then_some(reading)
        });
    }
}
