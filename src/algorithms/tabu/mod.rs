//! Tabu search.

mod frontier;
mod swapping;
mod tenure;

use std::collections::VecDeque;

use self::frontier::Frontier;
use self::swapping::TabuSwaps;
use self::tenure::TabuMoves;
use super::moves::{self, HEURISTIC, Heuristic, Move, MoveScores, Packed, Scoring, for_size};
use super::start::{RANDOM_BOARD, Start};
use super::swaps::{self, NEIGHBOURHOOD};
use crate::search::{
    Algorithm, Conclusion, Counter, DefaultLimit, Detail, Ending, Frame, Halt, PATIENCE, Parameter,
    RESTART_AFTER, RESTART_SCHEDULE, Run, Search, Series, Setting, Thumbnail, choices,
};

choices! {
    enum Strategy { Frontier = "frontier", Classic = "classic", Moves = "moves" }
}

const TABU_SIZE: Parameter =
    Parameter::integer("tabu_size", 16, 0..=100_000, "Boards that the tabu list holds")
        .only_with("strategy", &["frontier", "classic"]);
const TENURE: Parameter = Parameter::integer(
    "tenure",
    10,
    0..=100_000,
    "Steps for which a queen may not go back to the square that it left",
)
.only_with("strategy", &["moves"])
.optional();
const STRATEGY: Parameter = Parameter::choice::<Strategy>(
    "strategy",
    "List boards and choose among all candidates so far, or among the neighbours; or forbid moves, which is the usual form",
);

pub static TABU: Algorithm = Algorithm {
    name: "tabu",
    about: "Tabu search: move on from dead ends, and remember them",
    method: "The search starts from a random board. It keeps a *tabu list* of things that it must not \
             return to, and `strategy` says what those are. Ties are broken at random, and the search fails \
             if no candidate is left. By default, a candidate's score is its number of conflicts.\n\n\
             With `moves`, which is the textbook's form, the search makes the best move that changes the \
             board. The queen may not go back to her old square for `tenure` steps, unless that would give \
             fewer conflicts than any board so far. With `neighbourhood = \"swap\"` it starts from a permutation, \
             and a move exchanges the columns of two rows. That is forbidden if either queen would go back, and \
             `moved` adds up the threats on both.\n\n\
             With `classic`, the list holds whole boards, beginning with the first, and drops its oldest \
             when it is full. The search moves to the best neighbour that is not on the list, even if that \
             is a worse board, and adds it to the list.\n\n\
             With `frontier`, the list is the same, but the search keeps every unlisted candidate that it \
             has generated, and takes the best of them all. If that one scores lower than the current \
             board, it becomes the current board. Otherwise it goes on the list as a dead end, and the \
             search jumps elsewhere. At the first dead end it goes on from the next best candidate. At the \
             second it throws that one away and goes on from the one after it, at the third it throws two \
             away, and so on. The search holds the current board, the list and the frontier.",
    max_n: moves::MAX_N,
    parameters: &[
        TABU_SIZE,
        HEURISTIC,
        STRATEGY,
        TENURE,
        RESTART_AFTER,
        RESTART_SCHEDULE,
        NEIGHBOURHOOD.only_with("strategy", &["moves"]),
        PATIENCE,
    ],
    counters: &[Counter::HELD],
    series: &[Series::CURRENT_CONFLICTS],
    node: Some("a candidate, of which each step has n², or n(n−1)/2 with swaps"),
    step: Some("the scoring of all the moves from one board"),
    default_max_nodes: Some(DefaultLimit { formula: "100,000 n²", nodes: |n| 100_000 * n * n }),
    build: &|setting| match setting.choice(&STRATEGY) {
        Strategy::Moves if swaps::are_chosen(setting) => Box::new(TabuSwaps::new(setting)),
        Strategy::Moves => for_size!(TabuMoves, setting),
        Strategy::Frontier | Strategy::Classic => for_size!(Tabu, setting),
    },
    ..Algorithm::BASE
};

const SAME_BOARD: &str =
    "That candidate is the same board again: a move that leaves a queen where she is makes a candidate too.";

struct Tabu<B: Packed> {
    size: usize,
    scoring: Scoring,
    keeps_frontier: bool,
    list: VecDeque<B>,
    /// The moves from the current board that lead to a listed one.
    banned: Vec<Move>,
    tied: Vec<Move>,
    scores: MoveScores<B>,
    frontier: Frontier<B>,
}

impl<B: Packed> Search for Tabu<B> {
    fn search(&mut self, run: &mut Run) -> Ending {
        let mut board = B::blank(run.n);
        Start::Random.draw(&mut run.rng, &mut board.as_mut()[..run.n]);
        let conflicts = self.scores.fill(&board, Scoring::Conflicts);
        run.offer(conflicts.into(), board.rows(run.n));
        self.list.clear();
        self.remember(&board);
        self.show(run, &board, RANDOM_BOARD, None);
        if conflicts == 0 {
            return Ok(Conclusion::SOLVED);
        }
        let conclusion = if self.keeps_frontier {
            self.search_frontier(run, board, conflicts)?
        } else {
            self.search_classic(run, board)?
        };
        // A solution is found among the candidates, and never becomes the current board.
        if conclusion == Conclusion::SOLVED {
            run.record_conflicts(|| 0);
        }
        Ok(conclusion)
    }
}

impl<B: Packed> Tabu<B> {
    fn new(setting: &Setting) -> Self {
        let scoring = setting.choice::<Heuristic>(&HEURISTIC).scoring();
        Self {
            size: setting.integer(&TABU_SIZE) as usize,
            scoring,
            keeps_frontier: setting.choice::<Strategy>(&STRATEGY) == Strategy::Frontier,
            list: VecDeque::new(),
            banned: Vec::new(),
            tied: Vec::new(),
            scores: MoveScores::new(setting.n),
            frontier: Frontier::new(setting.n, scoring),
        }
    }

    fn search_classic(&mut self, run: &mut Run, mut board: B) -> Ending {
        loop {
            self.expand(run, &board)?;
            if run.best() == 0 {
                return Ok(Conclusion::SOLVED);
            }
            if self.scores.all_best(&mut self.tied).is_none() {
                return Ok(Conclusion::failed("Every candidate was on the tabu list."));
            }
            board = board.after(self.tied[run.rng.below(self.tied.len())]);
            self.remember(&board);
            self.show(run, &board, "Moved to the best board that is not on the list", None);
        }
    }

    fn search_frontier(&mut self, run: &mut Run, mut board: B, mut score: u32) -> Ending {
        self.frontier.start(&board, score);
        let mut depth = 1;
        while self.frontier.len() > 0 {
            self.expand(run, &board)?;
            if run.best() == 0 {
                return Ok(Conclusion::SOLVED);
            }
            self.frontier.add(&board, &self.banned, &self.scores);
            run.note_held(1 + self.list.len() + self.frontier.len() as usize);
            let (best, best_score) = self.frontier.take(1, &mut self.scores, run)?;
            if best_score < score {
                (board, score) = (best, best_score);
                self.show(run, &board, "Took a better board from the frontier", None);
                continue;
            }
            let was_listed = self.list.contains(&best);
            if !was_listed {
                self.remember(&best);
            }
            let event = match (was_listed, self.size) {
                _ if self.frontier.len() == 0 => {
                    "The last candidate was no better, and the frontier is empty"
                }
                (_, 0) => "The best candidate was no better, so it went on from further down the frontier",
                (true, _) => {
                    "The best candidate was no better, and is on the list already. It went on from further down the frontier"
                }
                (false, _) => {
                    "The best candidate was no better, and now heads the list. It went on from further down the frontier"
                }
            };
            let mut remark = None;
            if self.frontier.len() > 0 {
                let (next, next_score) = self.frontier.take(depth, &mut self.scores, run)?;
                remark = (run.film.is_some() && next == board).then_some(SAME_BOARD);
                (board, score) = (next, next_score);
            }
            depth += 1;
            self.show(run, &board, event, remark);
        }
        Ok(Conclusion::failed("The frontier had no candidate left."))
    }

    /// Counts a step, and scores its unlisted candidates.
    #[inline]
    fn expand(&mut self, run: &mut Run, board: &B) -> Result<(), Halt> {
        run.check_patience()?;
        run.count((run.n * run.n) as u64)?;
        run.steps += 1;
        self.scores.fill(board, Scoring::Conflicts);
        if let Some((step, conflicts)) = self.scores.best_under(run.best()) {
            run.offer(conflicts.into(), board.after(step).rows(run.n));
        }
        if self.scoring != Scoring::Conflicts {
            self.scores.fill(board, self.scoring);
        }
        // The list is shorter than the neighbourhood, so each entry is held against the board.
        self.banned.clear();
        for listed in self.list.iter().filter(|listed| board.is_near(listed)) {
            match board.first_difference(listed) {
                Some(row) => self.banned.push(listed.queen(row)),
                None => self.banned.extend((0..run.n).map(|row| board.queen(row))),
            }
        }
        self.banned.iter().for_each(|&step| self.scores.forbid(step));
        Ok(())
    }

    fn remember(&mut self, board: &B) {
        self.list.push_back(board.clone());
        if self.list.len() > self.size {
            self.list.pop_front();
        }
    }

    #[inline]
    fn show(&self, run: &mut Run, board: &B, event: &'static str, remark: Option<&'static str>) {
        let n = run.n;
        run.note_held(1 + self.list.len());
        run.record_conflicts(|| board.conflicts(n));
        run.show(|| {
            let listed = self.list.iter().rev().map(|listed| Thumbnail::new(listed.rows(n)));
            let list = Detail::boards("Tabu list, newest first".into(), listed);
            Frame::new(board.rows(n), event).remarking(remark).with(list)
        });
    }
}
