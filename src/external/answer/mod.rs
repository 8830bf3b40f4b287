//! Reads and checks what a solver printed.

mod advice;
mod boards;
mod choice;
mod count;
mod dimacs;
mod drawings;
mod figures;
mod found;
mod json;
mod lists;
mod loose;
mod numbers;
mod patterns;
mod phrases;
mod printed;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;

use self::choice::{Boards, Choice};
pub use self::count::KNOWN as KNOWN_COUNTS;
use self::figures::{DURATION, Figures};
pub use self::found::{Form, from_zero};
use self::found::{Found, Placement};
use self::patterns::Match;
pub use self::printed::Printed;
use super::options::{BOARD, Options, SOLUTIONS};
use crate::queens::has_solution;
use crate::search::{Conclusion, Goal, Run, Status};
use crate::support::names::{joined, shortened};
use crate::support::numbers::{counted, grouped};

const NO_BOARD: Conclusion = Conclusion::failed("The solver gave no board.");
const RIGHTLY_NO_BOARD: Conclusion = Conclusion {
    status: Status::NoSolution,
    reason: "The solver said that it found no solution, and there is none.",
};

const CLAIMS_NO_SOLUTION: Conclusion =
    Conclusion { status: Status::NoSolution, reason: "The solver said that the instance has no solution." };

/// Those that the checker counts on the run's instance.
fn conflicts_in(found: &Found, run: &Run) -> Option<u64> {
    let Placement::Board(board) = &found.placement else { return None };
    Some(found.conflicts()? + run.trespassers(board))
}

pub struct Judge<'a> {
    pub stdout: &'a Printed,
    pub stderr: &'a Printed,
    pub options: &'a Options,
    /// What was read, each with the lines that it was read from.
    pub readings: Vec<String>,
}

impl<'a> Judge<'a> {
    /// Records the answer in the run's outcome. An error is the cause of an `error` row.
    pub fn answer(&mut self, max_nodes: Option<u64>, run: &mut Run) -> Result<Conclusion, String> {
        let mut figures = Figures::default();
        let conclusion = match self.options.form {
            Form::Count => self.count(run)?,
            _ => self.last_board(&mut figures, run)?,
        };
        self.read_patterns(&mut figures, run)?;
        if self.options.pattern(DURATION).is_some() && figures.duration.is_none() {
            run.outcome.add_note(
                "the pattern for `duration_us` matched nothing, so this is the whole program's time",
            );
        }
        let claims_solution = figures.claims_solution;
        figures.record(run);
        let is_over_limit =
            run.outcome.counts.nodes().zip(max_nodes).is_some_and(|(nodes, most)| nodes > most);
        match run.outcome.counts.conflicts() {
            None if claims_solution => Err("the solver claimed a solution, but gave no board".to_owned()),
            Some(count @ 1..) if claims_solution => Err(format!(
                "the solver claimed a solution, but its board has {}",
                counted(count, "conflict")
            )),
            _ if is_over_limit => Ok(Conclusion {
                status: Status::NodeLimit,
                reason: "The solver reported more nodes than max_nodes allows.",
            }),
            _ => Ok(conclusion),
        }
    }

    /// Records the best board of a solver that was stopped. Its output may end anywhere, so nothing is an error.
    pub fn best_so_far(&mut self, run: &mut Run) {
        let mut figures = Figures::default();
        let source = self.source();
        let mut all = self.boards(&source, run.n);
        all.retain(|found| found.has_form(self.options.form));
        if !self.options.is_declared() || all.iter().any(|found| !found.is_loose) {
            all.retain(|found| !found.is_loose);
        }
        let scored = all.iter().rev().filter_map(|found| Some((conflicts_in(found, run)?, found)));
        match scored.min_by_key(|(conflicts, _)| *conflicts) {
            Some((_, best)) => drop(self.take(best, &source, &mut figures, run)),
            None => self
                .readings
                .push("no board; a solver that prints boards as it goes must flush them".to_owned()),
        }
        let _ = self.read_patterns(&mut figures, run);
        figures.record(run);
    }

    /// Shows how an output ends that held no answer.
    pub fn quote_end(&mut self) {
        if self.readings.is_empty() && !self.stdout.last_line().is_empty() {
            let end = self.stdout.end(phrases::CLOSING_LINES);
            self.readings.push(self.stdout.quote("no answer; the output ends", &end));
        }
    }

    fn matched(&self, name: &str) -> Option<Match<'a>> {
        Match::find(self.options.pattern(name)?, [self.stdout, self.stderr])
    }

    /// The text in which to look for the board.
    fn source(&self) -> Cow<'a, Printed> {
        if self.options.pattern(BOARD).is_none() {
            return dimacs::without_comments(self.stdout).map_or(Cow::Borrowed(self.stdout), Cow::Owned);
        }
        Cow::Owned(self.matched(BOARD).map(|found| found.printed.part(found.span)).unwrap_or_default())
    }

    fn boards(&self, source: &Printed, n: usize) -> Vec<Found> {
        let mut all = boards::all(&source.text, n);
        if !self.options.is_declared() {
            loose::mark_tables(&mut all, &source.text, n);
        }
        all
    }

    /// Whether the solver says that it found nothing, in the words of `gave_up` or else in the usual ones.
    fn has_given_up(&mut self) -> bool {
        let plain = dimacs::without_comments(self.stdout);
        let plain = plain.as_ref().unwrap_or(self.stdout);
        let words = match &self.options.gave_up {
            Some(pattern) => {
                Match::find(pattern, [self.stdout, self.stderr]).map(|found| (found.printed, found.span))
            }
            None => phrases::nothing_found(plain).map(|span| (plain, span)),
        };
        let Some((printed, span)) = words else { return false };
        self.readings.push(printed.quote("that the solver found nothing,", &span));
        true
    }

    fn denial(&self, source: &Printed) -> Option<Range<usize>> {
        match &self.options.gave_up {
            Some(pattern) => pattern.find_iter(&source.text).last().map(|found| found.range()),
            None => phrases::denial(source),
        }
    }

    fn last_board(&mut self, figures: &mut Figures, run: &mut Run) -> Result<Conclusion, String> {
        let Options { form, gave_up, .. } = self.options;
        if self.matched(BOARD).is_some_and(|found| found.splits_digits()) {
            return Err(
                "the pattern for `board` cuts a number short; write \\d+ in the place of \\d".to_owned()
            );
        }
        let source = &*self.source();
        let all = self.boards(source, run.n);
        let is_declared = self.options.is_declared();
        let denial = self.denial(source);
        let boards = Boards { all: &all, printed: source, n: run.n, form: *form, is_declared, denial };
        if run.instance.is_some()
            && let Some(span) = phrases::proof(source)
        {
            self.readings.push(source.quote("that there is no solution,", &span));
            return Ok(CLAIMS_NO_SOLUTION);
        }
        let without_board = if has_solution(run.n) { NO_BOARD } else { RIGHTLY_NO_BOARD };
        let is_picked = self.options.pattern(BOARD).is_some();
        let yields_to_words =
            |found: &Found| (found.is_loose && !is_picked) || (!found.is_readable() && gave_up.is_some());
        match boards.choose() {
            Choice::One(found) if yields_to_words(found) && self.has_given_up() => Ok(without_board),
            Choice::One(found) => {
                if let Some(later) = all.last().filter(|later| later.span.end > found.span.end) {
                    run.outcome.add_note(&format!(
                        "the answer was taken to be {}, although there may be {}",
                        advice::describe(found, source),
                        advice::describe(later, source)
                    ));
                }
                self.take(found, source, figures, run)
            }
            Choice::Doubtful(solution, other) => Err(advice::doubt(solution, other, source)),
            Choice::Denied(solution, line) => Err(advice::denied(solution, line, source)),
            Choice::None if self.has_given_up() => Ok(without_board),
            Choice::None if dimacs::is_undecided(self.stdout) => {
                self.readings.push(self.stdout.quote("that the formula is undecided,", &self.stdout.end(1)));
                Ok(NO_BOARD)
            }
            Choice::None if is_picked && all.is_empty() => Err(format!(
                "the pattern for `board` matches no board of {} queens in the output, which ends with `{}`; {}",
                run.n,
                shortened(self.stdout.last_line(), 80),
                advice::if_it_gave_up(self.stdout)
            )),
            Choice::None => Err(advice::no_board(&all, source, *form, run.n)),
        }
    }

    fn take(
        &mut self,
        found: &Found,
        source: &Printed,
        figures: &mut Figures,
        run: &mut Run,
    ) -> Result<Conclusion, String> {
        self.readings.push(source.quote(found.form.in_words(), &found.span));
        if found.form == Form::Json {
            json::read_figures(&source.text[found.span.clone()], figures)?;
        }
        match &found.placement {
            Placement::Board(board) => {
                let conflicts = conflicts_in(found, run).expect("every queen that was read is on the board");
                run.offer(conflicts, board);
                Ok(if conflicts == 0 {
                    Conclusion::SOLVED
                } else {
                    Conclusion::failed("The solver's board has conflicts.")
                })
            }
            Placement::Absent => Ok(NO_BOARD),
            Placement::Illegal(cause) => {
                run.outcome.add_note(cause);
                Ok(Conclusion::failed("The solver's board does not have one queen in each row."))
            }
            Placement::Unreadable(cause) => Err(cause.clone()),
        }
    }

    fn count(&mut self, run: &mut Run) -> Result<Conclusion, String> {
        const KEY: &str = r"read = { solutions = 'Total: ([\d,]+)' }";
        let found = match self.matched(SOLUTIONS) {
            Some(part) => {
                count::find(&part.number(SOLUTIONS)?).map(|(counts, _)| (counts, part.printed, part.span))
            }
            None if self.options.pattern(SOLUTIONS).is_some() => None,
            None => count::find(&self.stdout.text).map(|(counts, span)| (counts, self.stdout, span)),
        };
        let shown = |counts: &[u64]| shortened(&joined(counts.iter().take(10), " or "), 60);
        let counts = match found {
            Some((mut counts, printed, span)) => {
                counts.dedup();
                self.readings.push(printed.quote(&format!("the count {}", shown(&counts)), &span));
                counts
            }
            None if self.has_given_up() => vec![0],
            None => {
                let line = shortened(self.stdout.last_line(), 80);
                return Err(format!(
                    "cannot find a count in the solver's output, which ends with `{line}`; pick it with a key such as {KEY}"
                ));
            }
        };
        let known = KNOWN_COUNTS[run.n];
        if counts == [known] {
            Ok(Goal::All.conclude(known, run))
        } else if counts.contains(&known) {
            Err(format!("the count may be {}; pick it with a key such as {KEY}", shown(&counts)))
        } else {
            let (counts, known) = (shown(&counts), grouped(known));
            run.outcome
                .add_note(&format!("the solver counted {counts}, but the number of solutions is {known}"));
            Ok(Conclusion::failed("The solver's count is wrong."))
        }
    }

    fn read_patterns(&mut self, figures: &mut Figures, run: &mut Run) -> Result<(), String> {
        for name in self.options.measure_names() {
            let Some(found) = self.matched(name) else {
                self.readings.push(format!("no value for `{name}`, because its pattern matches nothing"));
                continue;
            };
            let number = found.number(name)?;
            if let Some(doubt) = found.doubt(name)? {
                run.outcome.add_note(&doubt);
            }
            self.readings
                .push(found.printed.quote(&format!("{name} = {}", shortened(&number, 40)), &found.span));
            figures.add(name, &number)?;
        }
        Ok(())
    }
}
