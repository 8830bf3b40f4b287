//! The min-conflicts heuristic.

use super::greedy::Greedy;
use super::start::{RANDOM_BOARD, Start};
use crate::queens::{Lines, Plain, Restricted, Restriction};
use crate::search::instances::and_instances;
use crate::search::{
    Algorithm, Conclusion, DefaultLimit, Ending, Frame, Halt, PATIENCE, Parameter, RESTART_AFTER,
    RESTART_SCHEDULE, Run, Search, Series, Setting, choices,
};

choices! {
    enum FirstBoard { Random = "random", Permutation = "permutation", Greedy = "greedy" }
}

const START: Parameter = Parameter::choice::<FirstBoard>(
    "start",
    "Draw each row's column independently, give each column one queen, or give each row in turn a least attacked column",
);
const NOISE: Parameter =
    Parameter::probability("noise", 0.0, "The chance that the queen goes to a random column instead")
        .optional();

pub static MIN_CONFLICTS: Algorithm = Algorithm {
    name: "min_conflicts",
    about: "Move a random attacked queen to its least attacked column",
    method: "Ties between columns are broken at random, and the queen's own column takes part, so she may \
             stay where she is. On a small board the search can be stuck until it reaches `max_nodes`, \
             unless it has `noise` or restarts. From a `greedy` start it needs about 50 steps, however \
             large the board is. The method is that of Minton, Johnston, Philips and Laird.",
    max_n: 10_000_000,
    parameters: and_instances![START, NOISE, RESTART_AFTER, RESTART_SCHEDULE, PATIENCE],
    series: &[Series::CURRENT_CONFLICTS],
    node: Some(
        "a column scored, of which a step has n, a random move has one, and a greedy start has about 3 n",
    ),
    step: Some("a queen chosen"),
    default_max_nodes: Some(DefaultLimit { formula: "n (10,000 + 10 n)", nodes: |n| n * (10_000 + 10 * n) }),
    build: &|setting| match setting.instances() {
        None => Box::new(MinConflicts::<Plain>::new(setting)),
        Some(_) => Box::new(MinConflicts::<Restricted>::new(setting)),
    },
    ..Algorithm::BASE
};

struct MinConflicts<R> {
    start: FirstBoard,
    noise: f64,
    greedy: Greedy,
    /// After a greedy start, whether each row's queen may be attacked. Few are, and asking the line counters
    /// of a huge board about a random row misses the cache three times.
    suspects: Vec<bool>,
    lines: Lines<R>,
    tied: Vec<u32>,
}

impl<R: Restriction> Search for MinConflicts<R> {
    fn search(&mut self, run: &mut Run) -> Ending {
        self.make_first_board(run)?;
        while self.lines.conflicts() > 0 {
            run.check_patience()?;
            // Without noise nothing is drawn here.
            let is_noisy = self.noise > 0.0 && run.rng.chance(self.noise);
            run.count(if is_noisy { 1 } else { run.n as u64 })?;
            run.steps += 1;
            let row = self.attacked_row(run);
            let column = if is_noisy {
                run.rng.below(run.n) as u32
            } else {
                self.lines.least_attacked(row, &mut self.tied);
                self.tied[run.rng.below(self.tied.len())]
            };
            let event = match is_noisy {
                _ if column == self.lines.board()[row] => {
                    "Chose an attacked queen, which stayed where it was"
                }
                true => "Put an attacked queen in a random column",
                false => "Put an attacked queen in its least attacked column",
            };
            self.lines.make_move(row, column);
            self.suspect_attackers_of(row, column);
            run.offer_move(self.lines.conflicts(), self.lines.board(), row);
            self.show(run, event);
        }
        Ok(Conclusion::SOLVED)
    }
}

impl<R: Restriction> MinConflicts<R> {
    fn new(setting: &Setting) -> Self {
        Self {
            start: setting.choice(&START),
            noise: setting.real(&NOISE),
            greedy: Greedy::default(),
            suspects: Vec::new(),
            lines: Lines::default(),
            tied: Vec::new(),
        }
    }

    fn make_first_board(&mut self, run: &mut Run) -> Result<(), Halt> {
        self.lines.restriction = R::of(&run.instance);
        match self.start {
            FirstBoard::Random => Start::Random.draw_onto(&mut self.lines, run),
            FirstBoard::Permutation => Start::Permutation.draw_onto(&mut self.lines, run),
            FirstBoard::Greedy => {
                self.greedy.fill(run)?;
                let board = &self.greedy.board;
                self.lines.load(board);
                self.suspects.clear();
                self.suspects.extend((0..run.n).map(|row| self.lines.threats(row, board[row]) > 0));
            }
        }
        run.offer_start(self.lines.conflicts(), self.lines.board());
        self.show(run, if self.start == FirstBoard::Greedy { "The greedy board" } else { RANDOM_BOARD });
        Ok(())
    }

    fn attacked_row(&self, run: &mut Run) -> usize {
        loop {
            let row = run.rng.below(run.n);
            if self.suspects.get(row) != Some(&false) && self.lines.threats(row, self.lines.board()[row]) > 0
            {
                return row;
            }
        }
    }

    fn suspect_attackers_of(&mut self, row: usize, column: u32) {
        for (other, (is_suspect, &own)) in self.suspects.iter_mut().zip(self.lines.board()).enumerate() {
            let across = own.abs_diff(column);
            *is_suspect |= (across == 0) | (across == (other as u32).abs_diff(row as u32));
        }
    }

    fn show(&self, run: &mut Run, event: &'static str) {
        run.record_conflicts(|| self.lines.conflicts());
        run.show(|| Frame::new(self.lines.board(), event));
    }
}
