//! The cells of one line of an imported table, as a row whose claim has been checked.

use csv::ByteRecord;

use super::columns::{Column, Columns};
use super::groups::Group;
use super::uses::Use;
use crate::experiment::table::words::words;
use crate::experiment::table::{Numbers, is_blank};
use crate::external::from_zero;
use crate::queens;
use crate::rows::{MAX_STORED_BOARD, Row, push_own_cell};
use crate::search::{Counter, Counts, Problem, Status};
use crate::support::names::{self, shortened};
use crate::support::numbers::counted;
use crate::support::{sheet, spelling};

/// A spreadsheet saves truth values in its own language.
const YES: &[&str] =
    &["true", "yes", "t", "y", "success", "ok", "found", "sat", "wahr", "vrai", "verdadero", "vero"];
const NO: &[&str] = &[
    "false",
    "no",
    "f",
    "n",
    "failure",
    "fail",
    "unsolved",
    "not solved",
    "not found",
    "falsch",
    "faux",
    "falso",
];
/// The words with which spreadsheets and pandas name the rows below the data.
const SUMS: &[&str] = &[
    "grand",
    "overall",
    "total",
    "totals",
    "sum",
    "count",
    "mean",
    "average",
    "avg",
    "median",
    "min",
    "max",
    "standard",
    "std",
    "stdev",
    "sd",
    "dev",
    "deviation",
];

pub struct RowReader<'c> {
    pub columns: &'c Columns,
    pub numbers: Numbers,
    pub is_all_solved: bool,
}

/// What the cells of a line say so far.
#[derive(Default)]
struct Line {
    seed: String,
    status: Option<Status>,
    counts: Counts,
    nanoseconds: Option<u64>,
    board: Vec<u32>,
    note: String,
    trace: String,
    own: String,
}

impl RowReader<'_> {
    /// An error has the cause, and the remedy on a line of its own.
    pub fn add(&self, record: &ByteRecord, group: &mut Group) -> Result<(), String> {
        let mut line = Line::default();
        let names_the_row = matches!(self.columns.all[0].holds, Use::Ignored | Use::Seed | Use::Unknown(_));
        if names_the_row && is_sum(&record[0]) {
            return Err("this row sums up other rows, and is no run\nremove it".to_owned());
        }
        for (Column { header, holds, .. }, cell) in self.columns.all.iter().zip(record) {
            if matches!(holds, Use::Setting(_) | Use::Ignored | Use::Unknown(_)) {
                continue;
            }
            let cell = sheet::text(cell);
            if *holds == Use::Board || !is_blank(&cell) {
                self.read(&cell, holds, &group.problem, &mut line).map_err(|problem| {
                    format!("column `{header}`: {problem}\nmend the cell, or say what the column is under `columns`")
                })?;
            }
        }
        let status = self.checked_status(&mut line, &group.problem)?;
        let mut board = String::new();
        if line.board.len() <= MAX_STORED_BOARD {
            queens::push_columns(&mut board, &line.board);
        }
        let Line { counts, nanoseconds, note, trace, own, .. } = &line;
        let row = Row {
            status,
            counts: *counts,
            nanoseconds: *nanoseconds,
            board: &board,
            note,
            trace,
            own,
            ..Row::default()
        };
        group.unverified += u64::from(row.speaks_of_a_board() && line.board.is_empty());
        group.add(&row, &line.seed, sheet::line(record));
        Ok(())
    }

    fn read(&self, cell: &str, holds: &Use, problem: &Problem, line: &mut Line) -> Result<(), String> {
        let refuse = |wanted: &str| format!("cannot use `{}`; it takes {wanted}", shortened(cell, 40));
        match holds {
            Use::Seed => cell.clone_into(&mut line.seed),
            Use::Note => cell.clone_into(&mut line.note),
            Use::Trace => cell.clone_into(&mut line.trace),
            Use::Solved | Use::Failed => {
                let status = status_in(cell, *holds == Use::Solved, problem);
                let status =
                    status.ok_or_else(|| refuse("true or false, 1 or 0, or a status such as `timeout`"))?;
                if line.status.is_some_and(|other| other.is_failure() != status.is_failure()) {
                    return Err("another column says the opposite of whether this run was solved".to_owned());
                }
                // `timeout` says more than `false` does.
                if line.status.is_none_or(|other| other == Status::Failed) {
                    line.status = Some(status);
                }
            }
            Use::Board => {
                let wanted = || refuse(&format!("the columns of {}", counted(problem.n, "queen")));
                line.board = board_in(cell, problem.n).ok_or_else(wanted)?;
            }
            Use::Count(counter) => {
                let count = whole(self.numbers.value_of_count(cell)?);
                line.counts[*counter] = Some(count.ok_or_else(|| refuse("a whole number, 0 or more"))?);
            }
            Use::Fitness => {
                let pairs = queens::pairs(problem.n);
                let conflicts =
                    whole(self.numbers.value_of_count(cell)?).and_then(|fitness| pairs.checked_sub(fitness));
                let wanted =
                    || refuse(&format!("the pairs of queens that do not attack each other, 0 to {pairs}"));
                line.counts[Counter::CONFLICTS] = Some(conflicts.ok_or_else(wanted)?);
            }
            Use::Duration(unit) => {
                let nanoseconds = self
                    .numbers
                    .microseconds(cell, *unit)?
                    .and_then(|time| whole(Some((time * 1e3).round())));
                let wanted = || {
                    refuse(
                        "a time, 0 or more, with its unit (ns, µs, ms, s or minutes) in the cell, in a header without numbers or multipliers, or under `columns` as in \"duration_ms\"",
                    )
                };
                line.nanoseconds = Some(nanoseconds.ok_or_else(wanted)?);
            }
            Use::Measure(name) => {
                // A `runs.csv` may have kept a decimal comma from an earlier save.
                let numbers =
                    if self.columns.are_ours { self.numbers.without_thousands() } else { self.numbers };
                let value = numbers.value(cell)?.ok_or_else(|| refuse("a number"))?;
                push_own_cell(&mut line.own, name, &value.to_string());
            }
            Use::Usage(measure, scale) => {
                let value = self
                    .numbers
                    .value(cell)?
                    .ok_or_else(|| refuse("a number, with its unit in the header"))?;
                push_own_cell(&mut line.own, measure.name, &(scale * value).to_string());
            }
            Use::Setting(_) | Use::Ignored | Use::Unknown(_) => {}
        }
        Ok(())
    }

    /// A false claim is an error, as it is for an external solver.
    fn checked_status(&self, line: &mut Line, problem: &Problem) -> Result<Status, String> {
        if !line.board.is_empty() && line.status != Some(Status::Error) {
            let conflicts = problem.conflicts_of(&line.board, None);
            let conflicts =
                conflicts.map_err(|fault| format!("the board {fault}\nmend it, or leave the row out"))?;
            line.counts[Counter::CONFLICTS] = Some(conflicts);
        }
        let conflicts = line.counts.conflicts();
        let by_conflicts = conflicts.map(|count| if count == 0 { Status::Solved } else { Status::Failed });
        let columns = self.columns;
        let has_only_boards =
            || columns.has(&Use::Board) && !columns.has(&Use::Solved) && !columns.has(&Use::Failed);
        let status = line.status.or(self.is_all_solved.then_some(Status::Solved)).or(by_conflicts);
        let status = status.or_else(|| has_only_boards().then_some(Status::Failed));
        let status = status
            .ok_or("nothing says whether this run was solved\nfill in its cell, or leave the row out")?;
        if status != Status::Solved || line.counts.solutions().is_some() {
            return Ok(status);
        }
        line.note = match conflicts {
            Some(count @ 1..) => {
                format!("it is called solved, but its board has {}", counted(count, "conflict"))
            }
            _ if !queens::has_solution(problem.n) => {
                "it is called solved, but this size has no solution".to_owned()
            }
            _ => {
                line.counts[Counter::CONFLICTS] = conflicts.or((!self.columns.are_ours).then_some(0));
                return Ok(status);
            }
        };
        Ok(Status::Error)
    }
}

fn is_sum(name: &[u8]) -> bool {
    let has_letter = name.iter().any(u8::is_ascii_alphabetic);
    has_letter && words(&sheet::text(name)).iter().all(|word| SUMS.contains(&word.as_str()))
}

fn whole(value: Option<f64>) -> Option<u64> {
    value.filter(|value| (0.0..1.8e19).contains(value) && value.fract() == 0.0).map(|value| value as u64)
}

/// `yes_is_solved` says whether the column is about solving, and not about failing.
fn status_in(cell: &str, yes_is_solved: bool, problem: &Problem) -> Option<Status> {
    let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
    let truth = match cell {
        "1" | "0" => Some(cell == "1"),
        _ if is_among(YES) => Some(true),
        _ if is_among(NO) => Some(false),
        _ => None,
    };
    let named = || Status::ALL.into_iter().find(|status| names::same(status.name(), cell));
    let as_number = || spelling::whole(&cell.replace(',', ".")).filter(|number| (0..=1).contains(number));
    let of_truth = |is_yes: bool| if is_yes == yes_is_solved { Status::Solved } else { Status::Failed };
    let status =
        truth.map(of_truth).or_else(named).or_else(|| as_number().map(|number| of_truth(number == 1)))?;
    // A search that gives up may well print "no solution".
    let is_solvable = problem.fixed.is_empty() && queens::has_solution(problem.n);
    Some(if status == Status::NoSolution && is_solvable { Status::Failed } else { status })
}

/// Columns from 0 or from 1, with any marks between them. A cell such as `[]` or `None` is no board, and no fault.
fn board_in(cell: &str, n: usize) -> Option<Vec<u32>> {
    let numbers = cell.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let columns: Vec<i64> = numbers.map(|digits| digits.parse().ok()).collect::<Option<_>>()?;
    // Some searches mark a row without a queen by −1.
    let has_gap = cell.split([' ', ',', ';', '[', ']', '(', ')']).any(|word| word == "-1");
    if columns.is_empty() || has_gap {
        return Some(Vec::new());
    }
    from_zero(&columns, n).filter(|board| board.len() == n)
}
