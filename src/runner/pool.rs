//! Runs batches on a rayon pool, while the calling thread sees finished rows to the disk.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use foldhash::HashMap;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::queue::{Batch, Queue};
use super::{Job, Missing, Progress, Searcher};
use crate::experiment::Seeds;
use crate::store::{Journal, Row, RowText, Rows, Runs};
use crate::support::cancel::Heartbeat;
use crate::support::error::{Error, Result};

const FLUSH_EVERY: Duration = Duration::from_millis(100);
const SYNC_EVERY: Duration = Duration::from_secs(1);
/// A worker writes its own lines once it has this many bytes of them.
const OUTBOX_BYTES: usize = 1 << 18;
/// A searcher whose batch was this quick holds little memory, and is kept so that its buffers stay warm.
const QUICK_BATCH: Duration = Duration::from_millis(5);
const MOST_SOLVERS_KEPT: usize = 256;

pub fn thread_pool(threads: Option<usize>) -> Result<ThreadPool> {
    let pool = ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build();
    pool.map_err(|error| {
        Error::Failed(format!("cannot start the threads: {error}; ask for fewer with --threads"))
    })
}

/// A worker's finished lines. Another thread empties it too, as the worker may be deep in a long run.
/// The alignment keeps two workers' outboxes off one cache line.
#[derive(Default)]
#[repr(align(128))]
struct Outbox(Mutex<(Vec<u8>, u64)>);

struct Shared<'a> {
    job: &'a Job<'a>,
    seeds: Seeds,
    queue: Mutex<Queue<'a>>,
    journal: &'a Journal,
    runs: Vec<Mutex<&'a mut Runs>>,
    outboxes: Vec<Outbox>,
}

/// Does the missing runs until they are done or the job is cancelled. Returns how many were done.
pub fn execute(
    job: &Job,
    pool: &ThreadPool,
    missing: Missing,
    journal: &Journal,
    runs: &mut [Runs],
    progress: &mut dyn Progress,
) -> Result<u64> {
    let _heartbeat =
        job.experiment.entries.iter().any(|entry| entry.setting.timeout().is_some()).then(Heartbeat::start);
    let shared = Shared {
        job,
        seeds: Seeds::new(job.experiment.seed),
        queue: Mutex::new(Queue::new(&missing.repetitions)),
        journal,
        runs: runs.iter_mut().map(Mutex::new).collect(),
        outboxes: (0..pool.current_num_threads()).map(|_| Outbox::default()).collect(),
    };
    progress.start(missing.total());
    let (at_work, workers) = mpsc::channel::<()>();
    pool.in_place_scope(|scope| {
        for outbox in &shared.outboxes {
            let (shared, at_work) = (&shared, at_work.clone());
            scope.spawn(move |_| {
                shared.work(outbox);
                drop(at_work);
            });
        }
        drop(at_work);
        let mut synced = Instant::now();
        loop {
            let all_ended = workers.recv_timeout(FLUSH_EVERY) == Err(RecvTimeoutError::Disconnected);
            let done = shared.flush().inspect_err(|_| job.cancel.request())?;
            progress.advance(done);
            if all_ended {
                return Ok(done);
            }
            if synced.elapsed() > SYNC_EVERY {
                journal.sync().inspect_err(|_| job.cancel.request())?;
                synced = Instant::now();
            }
        }
    })
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shared<'_> {
    /// Writes every outbox to the journal, and returns how many runs are done.
    fn flush(&self) -> Result<u64> {
        let mut total = 0;
        for outbox in &self.outboxes {
            let (lines, done) = &mut *locked(&outbox.0);
            self.journal.append(lines)?;
            lines.clear();
            total += *done;
        }
        Ok(total)
    }

    fn work(&self, outbox: &Outbox) {
        let experiment = self.job.experiment;
        let mut kept: HashMap<usize, (Searcher, Vec<u8>)> = HashMap::default();
        let mut rows = Rows::default();
        let mut next = locked(&self.queue).next_batch();
        while let Some(batch) = next.filter(|_| !self.job.cancel.requested()) {
            let entry = &experiment.entries[batch.entry];
            let (mut searcher, setting_cells) = kept.remove(&batch.entry).unwrap_or_else(|| {
                (
                    Searcher::new(entry, experiment.folder(), self.job.cancel),
                    self.journal.columns.setting_cells(entry),
                )
            });
            let started = Instant::now();
            self.run_batch(&batch, &mut searcher, &setting_cells, outbox, &mut rows);
            let took = started.elapsed();
            if took < QUICK_BATCH && kept.len() < MOST_SOLVERS_KEPT {
                kept.insert(batch.entry, (searcher, setting_cells));
            }
            locked(&self.runs[batch.entry]).put_all(&rows);
            let mut queue = locked(&self.queue);
            queue.learn(&batch, took);
            next = queue.next_batch();
        }
    }

    fn run_batch(
        &self,
        batch: &Batch,
        searcher: &mut Searcher,
        setting_cells: &[u8],
        outbox: &Outbox,
        rows: &mut Rows,
    ) {
        let mut text = RowText::default();
        rows.clear();
        for &repetition in batch.repetitions {
            let seed = self.seeds.of(repetition);
            let Some(outcome) = searcher.solve(seed.into()) else { return };
            let row = Row::new(repetition, seed, outcome, &mut text);
            rows.push(&row);
            let (lines, done) = &mut *locked(&outbox.0);
            self.journal.columns.push_line(lines, setting_cells, &row);
            *done += 1;
            // The journal remembers a failure, and the next flush reports it.
            if lines.len() >= OUTBOX_BYTES && self.journal.append(lines).is_ok() {
                lines.clear();
            }
        }
    }
}
