//! Rechecks stored rows.

use super::{Job, Searcher};
use crate::experiment::Entry;
use crate::rows::{MAX_STORED_BOARD, Row, RowText, Runs, columns};
use crate::search::{Counter, Status};
use crate::store::{Repeat, Results};
use crate::support::error::Result;
use crate::support::numbers::counted;
use crate::support::parallel;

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
    let mut verdict = Verdict::default();
    for Repeat { setting, repetition, line, .. } in &results.repeats {
        verdict
            .faults
            .push(format!("{setting}, repetition {repetition}: doubled at line {line} of runs.csv"));
    }
    if results.newly_spare_rows > 0 {
        let rows = counted(results.newly_spare_rows, "row");
        let fault =
            format!("runs.csv has {rows} with a setting or seed that the experiment does not ask for");
        verdict.faults.push(fault);
    }
    if depth.replay_external {
        job.experiment.check_ready()?;
    }
    let is_as_saved = results.as_saved();
    let verify_one = |entry: &Entry| {
        let runs = results.runs(&entry.setting);
        verify_entry(job, entry, runs, depth, is_as_saved(runs))
    };
    let verdicts: Vec<Verdict> = job.pool.install(|| parallel::map(entries, verify_one));
    for Verdict { checked, replayed, faults } in verdicts {
        verdict.checked += checked;
        verdict.replayed += replayed;
        verdict.faults.extend(faults);
    }
    Ok(verdict)
}

fn verify_entry(job: &Job, entry: &Entry, runs: &Runs, depth: Depth, is_as_saved: bool) -> Verdict {
    // The checksums do not cover a plug-in's measures, so only a replay can find an edited one.
    let has_measures = entry.setting.algorithm.measures.iter().any(|measure| measure.is_repeatable);
    let stride = if depth.replay_all || !is_as_saved || has_measures {
        1
    } else {
        (entry.own_repetitions().len() as u32).div_ceil(SAMPLE)
    };
    let may_replay =
        depth.replay_external || (entry.setting.command().is_none() && !entry.setting.uses_python());
    let mut faults = Vec::from_iter(missing_runs(entry, runs));
    let mut to_replay = Vec::new();
    for row in runs.iter() {
        let is_repeatable = row.status != Status::Error && !row.reached(entry.setting.timeout());
        if let Some(fault) = contradiction(entry, &row) {
            faults.push((row.repetition, fault));
        } else if may_replay
            && is_repeatable
            && ((row.repetition - 1) / entry.tunings()).is_multiple_of(stride)
        {
            to_replay.push(row.repetition);
        }
    }

    // Stored counters are verified even if the file no longer asks for them.
    let mut counting = entry.clone();
    counting.recording.counters = entry.setting.algorithm.counters.to_vec();
    counting.recording.counters.retain(|&counter| runs.iter().any(|row| row.counts[counter].is_some()));
    let mut replayed = 0;
    for replays in parallel::map(to_replay.chunks(CHUNK), |chunk| replay(job, &counting, runs, chunk)) {
        replayed += replays.count;
        faults.extend(replays.faults);
    }

    let describe =
        |(repetition, fault): Fault| format!("{}, repetition {repetition}: {fault}", entry.describe());
    Verdict { checked: runs.len(), replayed, faults: faults.into_iter().map(describe).collect() }
}

/// A repetition, and what is wrong with it.
type Fault = (u32, String);

fn missing_runs(entry: &Entry, runs: &Runs) -> Option<Fault> {
    let mut absent = entry.own_repetitions().filter(|&repetition| !runs.has(repetition));
    let first = absent.next()?;
    let fault = match absent.count() {
        0 => "missing".to_owned(),
        others => format!("missing, with {}", counted(others, "later run")),
    };
    Some((first, fault))
}

#[derive(Default)]
struct Replays {
    count: u64,
    faults: Vec<Fault>,
}

fn replay(job: &Job, entry: &Entry, runs: &Runs, repetitions: &[u32]) -> Replays {
    let mut searcher = Searcher::new(entry, job.experiment.folder(), job.cancel);
    let mut text = RowText::default();
    let mut replays = Replays::default();
    for stored in repetitions.iter().filter_map(|&repetition| runs.get(repetition)) {
        let Some(outcome) = searcher.solve_repetition(stored.repetition, stored.seed.into()) else { break };
        let mut replayed = Row::new(stored.repetition, stored.seed, outcome, &mut text);
        // A slower machine may time out where the first did not. That proves nothing.
        if replayed.reached(entry.setting.timeout()) {
            continue;
        }
        // The first release took neither of these from a solver.
        if !entry.setting.algorithm.executor.keeps_the_counts() {
            replayed.trace = if stored.trace.is_empty() { "" } else { replayed.trace };
            let backtracks = &mut replayed.counts[Counter::BACKTRACKS];
            *backtracks = stored.counts[Counter::BACKTRACKS].and(*backtracks);
        }
        replays.count += 1;
        let fault =
            difference(&stored, &replayed).or_else(|| difference_in_measures(entry, &stored, &replayed));
        replays.faults.extend(fault.map(|fault| (stored.repetition, fault)));
    }
    replays
}

/// What a row says against itself or its setting.
fn contradiction(entry: &Entry, row: &Row) -> Option<String> {
    let setting = &entry.setting;
    let conflicts = row.counts.conflicts();
    if setting.n <= MAX_STORED_BOARD && (conflicts.is_some() || !row.board.is_empty()) {
        let board: Option<Vec<u32>> =
            row.board.split_whitespace().map(|column| column.parse().ok()).collect();
        let checked = entry.instance(row.seed.into()).and_then(|instance| {
            setting.problem().conflicts_of(&board.unwrap_or_default(), instance.as_deref())
        });
        let found = match checked {
            Ok(found) => found,
            Err(fault) => return Some(format!("`{}` {fault}", row.board)),
        };
        if Some(found) != conflicts {
            let found = counted(found, "conflict");
            return Some(format!("the board has {found}, but the row says {}", shown(conflicts)));
        }
    }

    let solutions = row.counts.solutions().unwrap_or(0);
    let has_used = |most: u64| row.counts.nodes().is_none_or(|nodes| nodes >= most);
    let holds = match row.status {
        Status::Solved => conflicts == Some(0) || (conflicts.is_none() && solutions > 0),
        Status::NoSolution => conflicts.is_none() && solutions == 0,
        Status::Failed => conflicts != Some(0),
        Status::NodeLimit => !row.note.is_empty() || setting.max_nodes().is_some_and(has_used),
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

/// A row may be older than a measure, and then has nothing to check.
fn difference_in_measures(entry: &Entry, stored: &Row, replayed: &Row) -> Option<String> {
    /// Spreadsheets keep ten digits or more.
    const ROUNDING: f64 = 1e-9;
    for measure in entry.setting.algorithm.measures.iter().filter(|measure| measure.is_repeatable) {
        let Some(value) = stored.extra_measure(measure.name) else { continue };
        let again = replayed.extra_measure(measure.name);
        if again.is_none_or(|again| (again - value).abs() > ROUNDING * again.abs()) {
            let again = again.map_or("nothing".to_owned(), |again| again.to_string());
            return Some(format!("{} is {value}, but a replay gives {again}", measure.name));
        }
    }
    None
}
