//! The usual form of tabu search, which forbids taking a move back for a while.

use std::collections::VecDeque;

use super::TENURE;
use crate::algorithms::moves::{HEURISTIC, Heuristic, Move, MoveScores, Packed, Scoring};
use crate::algorithms::start::{RANDOM_BOARD, Start};
use crate::queens::Lines;
use crate::search::{Conclusion, Detail, Ending, Frame, Run, Search, Setting};

pub struct TabuMoves<B: Packed> {
    tenure: usize,
    scoring: Scoring,
    lines: Lines,
    scores: MoveScores<B>,
    /// The squares that the latest moves have left, the oldest first.
    forbidden: VecDeque<Move>,
    tied: Vec<Move>,
}

impl<B: Packed> Search for TabuMoves<B> {
    fn search(&mut self, run: &mut Run) -> Ending {
        let n = run.n;
        Start::Random.draw_onto(&mut self.lines, run);
        self.forbidden.clear();
        run.note_held(1);
        self.arrive(run, RANDOM_BOARD);
        let mut best = self.lines.conflicts();
        while self.lines.conflicts() > 0 {
            run.check_patience()?;
            run.count((n * n) as u64)?;
            run.steps += 1;
            let board = B::pack(self.lines.board());
            self.scores.fill(&board, self.scoring);
            (0..n).for_each(|row| self.scores.forbid(board.queen(row)));
            // Aspiration: a move to a better board than any so far cannot be a way back.
            let aspires =
                |step: &&Move| self.lines.conflicts_after(step.row.into(), step.column.into()) < best;
            self.forbidden.iter().filter(|step| !aspires(step)).for_each(|&step| self.scores.forbid(step));
            if self.scores.all_best(&mut self.tied).is_none() {
                return Ok(Conclusion::failed("Every move was forbidden."));
            }
            let step = self.tied[run.rng.below(self.tied.len())];
            let was_forbidden = run.film.is_some() && self.forbidden.contains(&step);
            self.forbidden.push_back(board.queen(step.row.into()));
            if self.forbidden.len() > self.tenure {
                self.forbidden.pop_front();
            }
            self.lines.make_move(step.row.into(), step.column.into());
            best = best.min(self.lines.conflicts());
            self.arrive(
                run,
                if was_forbidden {
                    "Made a forbidden move, because it gives the best board so far"
                } else {
                    "Made the best move that is not forbidden"
                },
            );
        }
        Ok(Conclusion::SOLVED)
    }
}

impl<B: Packed> TabuMoves<B> {
    pub fn new(setting: &Setting) -> Self {
        Self {
            tenure: setting.integer(&TENURE) as usize,
            scoring: setting.choice::<Heuristic>(&HEURISTIC).scoring(),
            lines: Lines::default(),
            scores: MoveScores::new(setting.n),
            forbidden: VecDeque::new(),
            tied: Vec::new(),
        }
    }

    fn arrive(&self, run: &mut Run, event: &'static str) {
        run.offer(self.lines.conflicts(), self.lines.board());
        run.record_conflicts(|| self.lines.conflicts());
        run.show(|| {
            let squares = self.forbidden.iter().map(|step| [step.row.into(), step.column.into()]).collect();
            Frame::new(self.lines.board(), event).with(Detail::Forbidden { squares })
        });
    }
}
