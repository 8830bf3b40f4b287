//! Best-first search over whole boards.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::IndexSet;

use super::start::{RANDOM_BOARD, START, Start};
use crate::queens::Lines;
use crate::search::{
    Algorithm, Conclusion, Counter, Ending, Frame, Goal, Halt, Kind, Outcome, Parameter, RESTART_AFTER,
    RESTART_SCHEDULE, Run, Search, Series,
};
use crate::support::names::kept;
use crate::support::numbers::{counted, rounded};

const WEIGHT: Parameter = Parameter::new(
    "weight",
    Kind::Real { default: Some(0.0), min: 0.0, max: 1e6, open: false },
    "What each move made adds to a board's score: 0 is greedy search, and 1 is A*",
);

pub static BEST_FIRST: Algorithm = Algorithm {
    name: "best_first",
    about: "Greedy search or A* over whole boards",
    method: "The search starts from a random board. It takes the waiting board with the lowest score, and \
             adds the n(n−1) boards that are one move away from it. A board's score is its conflicts, plus \
             `weight` times the moves that led to it. Ties go to the fewer conflicts, and then to the \
             earlier board. No board is expanded twice, and the search ends as soon as it has made a \
             solution.\n\n\
             With `weight = 1`, this is what courses call A*. But the heuristic is not admissible, because \
             one move can remove several conflicts. So the solution need not be the one that is the fewest \
             moves away. The search holds the boards that it has expanded, and those that wait. A \
             board that several moves lead to waits once for each.",
    max_n: 1024,
    parameters: &[WEIGHT, START, RESTART_AFTER, RESTART_SCHEDULE],
    series: &[Series::CURRENT_CONFLICTS],
    counters: &[Counter::HELD],
    node: Some("a board made by one move"),
    step: Some("a board expanded"),
    build: &|setting| {
        Box::new(BestFirst {
            weight: setting.real(&WEIGHT),
            start: setting.choice(&START),
            lines: Lines::default(),
            expanded: IndexSet::default(),
            moves_made: Vec::new(),
            waiting: BinaryHeap::new(),
        })
    },
    ..Algorithm::BASE
};

/// A move from an expanded board. The order of the fields is that in which the search takes them.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Waiting {
    /// The bits of a number that is not negative sort as it does.
    score: u64,
    conflicts: u32,
    parent: u32,
    row: u16,
    column: u16,
}

struct BestFirst {
    weight: f64,
    start: Start,
    lines: Lines,
    expanded: IndexSet<Vec<u32>, foldhash::fast::RandomState>,
    /// For each expanded board, how many moves led to it.
    moves_made: Vec<u32>,
    waiting: BinaryHeap<Reverse<Waiting>>,
}

impl Search for BestFirst {
    fn search(&mut self, run: &mut Run) -> Ending {
        self.expanded.clear();
        self.moves_made.clear();
        self.waiting.clear();
        self.start.draw_onto(&mut self.lines, run);
        run.offer(self.lines.conflicts(), self.lines.board());
        run.note_held(1);
        self.arrive(run, 0, RANDOM_BOARD, true);
        while run.best() > 0 {
            self.expand(run)?;
            if run.best() > 0 && !self.take_next(run) {
                // A proof has no best board.
                run.outcome = Outcome::default();
                return Ok(Goal::First.conclude(0, run));
            }
        }
        Ok(Conclusion::SOLVED)
    }
}

impl BestFirst {
    fn expand(&mut self, run: &mut Run) -> Result<(), Halt> {
        run.steps += 1;
        let parent = self.expanded.len() - 1;
        let toll = self.weight * f64::from(self.moves_made[parent] + 1);
        for row in 0..run.n {
            for column in (0..run.n as u32).filter(|&column| column != self.lines.board()[row]) {
                run.count(1)?;
                let conflicts = self.lines.conflicts_after(row, column);
                self.waiting.push(Reverse(Waiting {
                    score: (conflicts as f64 + toll).to_bits(),
                    conflicts: conflicts as u32,
                    parent: parent as u32,
                    row: row as u16,
                    column: column as u16,
                }));
                run.note_held(self.expanded.len() + self.waiting.len());
                if conflicts < run.best() {
                    let mut board = self.lines.board().to_vec();
                    board[row] = column;
                    run.offer(conflicts, &board);
                }
                if conflicts == 0 {
                    run.record_conflicts(|| 0);
                    return Ok(());
                }
            }
        }
        // A waiting board takes the room of two moves.
        run.hold(self.expanded.len(), 2 * self.waiting.len())
    }

    /// False if every board has been expanded.
    fn take_next(&mut self, run: &mut Run) -> bool {
        while let Some(Reverse(Waiting { parent, row, column, .. })) = self.waiting.pop() {
            let mut board = self.expanded[parent as usize].clone();
            board[usize::from(row)] = column.into();
            if !self.expanded.contains(&board) {
                let follows_last = parent as usize + 1 == self.expanded.len();
                let event = if follows_last {
                    "Took the best waiting board"
                } else {
                    "Jumped to the best waiting board"
                };
                self.lines.load(&board);
                self.arrive(run, self.moves_made[parent as usize] + 1, event, follows_last);
                return true;
            }
        }
        false
    }

    fn arrive(&mut self, run: &mut Run, moves_made: u32, event: &'static str, follows_last: bool) {
        self.expanded.insert(self.lines.board().to_vec());
        self.moves_made.push(moves_made);
        run.record_conflicts(|| self.lines.conflicts());
        run.show(|| {
            let score = rounded(self.lines.conflicts() as f64 + self.weight * f64::from(moves_made));
            // The caption must fit two lines on a phone, or the board below it would move from frame to frame.
            let remark = format!("It scores {score}, at {} from the start.", counted(moves_made, "move"));
            let frame =
                Frame::new(self.lines.board(), event).remarking((moves_made > 0).then(|| kept(&remark)));
            if follows_last { frame } else { frame.fresh() }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::BEST_FIRST;
    use crate::search::Setting;

    #[test]
    fn no_caption_is_longer_than_two_lines_on_a_phone() {
        let setting = Setting::parse(&BEST_FIRST, &[("n", "12"), ("weight", "0.5")]).unwrap();
        let film = crate::algorithms::film_of(&setting);
        for frame in film.frames() {
            let frame: serde_json::Value = serde_json::from_str(frame).unwrap();
            let length = |key: &str| frame[key].as_str().map_or(0, str::len);
            assert!(length("event") + length("remark") <= 80, "{frame}");
        }
    }
}
