//! Rechecks stored rows.

use super::{Job, Searcher, thread_pool};
use crate::experiment::{Entry, columns};
use crate::support::parallel;

use crate::search::{Counter, Status};
use crate::store::{MAX_STORED_BOARD, Results, Row, RowText, Runs};
use crate::support::error::Result;
use crate::support::numbers::counted;

/// Runs of each setting that are replayed when its checksum holds.
const SAMPLE: u32 = 20;
/// Runs that one searcher replays in turn.
const CHUNK: usize = 256;

#[derive(Clone, Copy)]
pub struct Depth {
    pub replay_all: bool,
    /// Whether external solvers' commands may be executed.
    pub replay_external: bool,
}

#[derive(Default)]
pub struct Verdict {
    pub checked: u64,
    pub replayed: u64,
    pub faults: Vec<String>,
}

pub fn verify(job: &Job, results: &Results, depth: Depth) -> Result<Verdict> {
    let entries = &job.experiment.entries;
    let mut verdict = Verdict { checked: results.stored(), ..Verdict::default() };
    for repeat in &results.repeats {
        let setting = &repeat.setting;
        verdict.faults.push(format!(
            "{setting}, repetition {}: doubled at line {} of runs.csv",
            repeat.repetition, repeat.line
        ));
    }
    if results.newly_spare_rows > 0 {
        let rows = counted(results.newly_spare_rows, "row");
        verdict
            .faults
            .push(format!("runs.csv has {rows} with a setting or seed that the experiment does not ask for"));
    }
    if depth.replay_external {
        job.check_programs()?;
    }
    let is_as_saved = results.as_saved();
    let pool = thread_pool(job.threads)?;
    let verify_one = |entry: &Entry| {
        let runs = results.runs(&entry.setting);
        verify_entry(job, entry, runs, depth, is_as_saved(runs))
    };
    let verdicts: Vec<Verdict> = pool.install(|| parallel::map(entries, verify_one));
    for Verdict { replayed, faults, .. } in verdicts {
        verdict.replayed += replayed;
        verdict.faults.extend(faults);
    }
    Ok(verdict)
}

fn verify_entry(job: &Job, entry: &Entry, runs: &Runs, depth: Depth, is_as_saved: bool) -> Verdict {
    let at = |repetition: u32, fault: &str| format!("{}, repetition {repetition}: {fault}", entry.describe());
    let mut faults = Vec::new();
    let mut absent = (1..=entry.repetitions).filter(|&repetition| !runs.has(repetition));
    if let Some(first) = absent.next() {
        let others = absent.count();
        faults.push(at(
            first,
            &if others == 0 {
                "missing".to_owned()
            } else {
                format!("missing, with {}", counted(others, "later run"))
            },
        ));
    }
    let stride = if depth.replay_all || !is_as_saved { 1 } else { entry.repetitions.div_ceil(SAMPLE) };
    let may_replay = depth.replay_external || !entry.setting.algorithm.runs_program;
    let mut to_replay = Vec::new();
    for row in runs.iter() {
        match contradiction(entry, &row) {
            Some(fault) => faults.push(at(row.repetition, &fault)),
            None if may_replay
                && (row.repetition - 1) % stride == 0
                && row.status != Status::Error
                && !row.reached(entry.setting.timeout()) =>
            {
                to_replay.push(row.repetition);
            }
            None => {}
        }
    }
    // Stored checks are verified even if the file no longer asks for them.
    let mut counting = entry.clone();
    counting.recording.has_checks =
        entry.setting.algorithm.counts_checks && runs.iter().any(|row| row.counts[Counter::CHECKS].is_some());
    let replay_chunk = |chunk: &[u32]| {
        let (mut searcher, mut text) =
            (Searcher::new(&counting, job.experiment.folder(), job.cancel), RowText::default());
        let mut replay = |stored: Row| {
            let mut replayed =
                Row::new(stored.repetition, stored.seed, searcher.solve(stored.seed.into())?, &mut text);
            // The first release took neither of these from a solver.
            if entry.setting.algorithm.runs_program {
                replayed.trace = if stored.trace.is_empty() { "" } else { replayed.trace };
                let backtracks = &mut replayed.counts[Counter::BACKTRACKS];
                *backtracks = stored.counts[Counter::BACKTRACKS].and(*backtracks);
            }
            // A slower machine may time out where the first did not. That proves nothing.
            (!replayed.reached(entry.setting.timeout()))
                .then(|| difference(&stored, &replayed).map(|fault| at(stored.repetition, &fault)))
        };
        chunk.iter().filter_map(|&repetition| replay(runs.get(repetition)?)).collect::<Vec<_>>()
    };
    let replays: Vec<Option<String>> = parallel::map(to_replay.chunks(CHUNK), replay_chunk).concat();
    let replayed = replays.len() as u64;
    faults.extend(replays.into_iter().flatten());
    Verdict { checked: runs.len(), replayed, faults }
}

/// What a row says against itself or its setting.
fn contradiction(entry: &Entry, row: &Row) -> Option<String> {
    let setting = &entry.setting;
    if setting.n <= MAX_STORED_BOARD && (row.counts.conflicts().is_some() || !row.board.is_empty()) {
        let board: Option<Vec<u32>> =
            row.board.split_whitespace().map(|column| column.parse().ok()).collect();
        let conflicts = match setting.problem().conflicts_of(&board.unwrap_or_default()) {
            Ok(conflicts) => conflicts,
            Err(fault) => return Some(format!("`{}` {fault}", row.board)),
        };
        if Some(conflicts) != row.counts.conflicts() {
            let found = counted(conflicts, "conflict");
            return Some(format!(
                "the board has {found}, but the row says {}",
                shown(row.counts.conflicts())
            ));
        }
    }

    let holds = match row.status {
        Status::Solved => {
            row.counts.conflicts() == Some(0)
                || (row.counts.conflicts().is_none() && row.counts.solutions() > Some(0))
        }
        Status::NoSolution => row.counts.conflicts().is_none() && row.counts.solutions().unwrap_or(0) == 0,
        Status::Failed => row.counts.conflicts() != Some(0),
        Status::NodeLimit => {
            !row.note.is_empty()
                || setting
                    .max_nodes()
                    .is_some_and(|most| row.counts.nodes().is_none_or(|nodes| nodes >= most))
        }
        Status::Timeout => row.reached(setting.timeout()),
        Status::Error => !row.note.is_empty(),
    };
    (!holds).then(|| format!("the status `{}` does not fit the rest of the row", row.status))
}

fn shown(count: Option<u64>) -> String {
    count.map_or("nothing".to_owned(), |count| count.to_string())
}

fn difference(stored: &Row, replayed: &Row) -> Option<String> {
    let differs = |column: &str, stored: &str, replayed: &str| {
        (stored != replayed).then(|| format!("{column} is {stored}, but a replay gives {replayed}"))
    };
    let counts = replayed.counts.as_recorded_in(&stored.counts);
    let in_counts = || {
        let counter = Counter::all().find(|&counter| stored.counts[counter] != counts[counter])?;
        differs(counter.name(), &shown(stored.counts[counter]), &shown(counts[counter]))
    };
    differs(columns::STATUS, stored.status.name(), replayed.status.name())
        .or_else(in_counts)
        .or_else(|| differs(columns::BOARD, stored.board, replayed.board))
        .or_else(|| differs(columns::TRACE, stored.trace, replayed.trace))
}
