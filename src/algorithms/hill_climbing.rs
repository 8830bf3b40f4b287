//! Hill climbing, with sideways moves and restarts.

use super::moves::{self, Move, MoveScores, Packed, Scoring, for_size};
use super::start::{RANDOM_BOARD, START, Start};
use super::swaps::{self, NEIGHBOURHOOD, Swap};
use crate::queens::{Lines, pairs};
use crate::search::{
    Algorithm, Conclusion, Ending, Frame, Halt, PATIENCE, Parameter, RESTART_AFTER, RESTART_SCHEDULE, Run,
    Search, Series, Setting, choices,
};

choices! {
    enum Variant { Steepest = "steepest", FirstChoice = "first_choice", Stochastic = "stochastic" }
}

const VARIANT: Parameter = Parameter::choice::<Variant>(
    "variant",
    "Make a best move, the first that improves, or a random one of all that improve",
);
const SIDEWAYS: Parameter =
    Parameter::integer("sideways", 0, 0..=1_000_000, "Moves in a row that may leave the conflicts equal")
        .only_with("variant", &["steepest"]);
const RESTARTS: Parameter =
    Parameter::integer("restarts", 0, 0..=1_000_000, "Fresh boards to try after the first");

pub static HILL_CLIMBING: Algorithm = Algorithm {
    name: "hill_climbing",
    about: "Hill climbing: make improving moves until none is left",
    method: "The `variant` says how the search picks its next move. When it has no move to make, it starts \
             again from a fresh board if it has `restarts` left, and otherwise it fails. See Russell and \
             Norvig, *Artificial Intelligence: A Modern Approach*.\n\n\
             `steepest` scores all n(n−1) moves, and picks one of the best at random. It makes that move if \
             it lowers the conflicts. It also makes up to `sideways` moves in succession that leave the \
             conflicts equal. `first_choice` tries the moves in random order, and makes the first one that \
             lowers the conflicts. `stochastic` scores all the moves, and picks at random among those that \
             lower the conflicts.\n\n\
             With `neighbourhood = \"swap\"`, the moves are the n(n−1)/2 exchanges of two rows' columns. When its \
             `patience` runs out, which only sideways moves can cause, a climb ends as if it had no move left.",
    max_n: moves::MAX_N,
    parameters: &[
        START,
        VARIANT,
        SIDEWAYS,
        RESTARTS,
        RESTART_AFTER,
        RESTART_SCHEDULE,
        NEIGHBOURHOOD,
        PATIENCE,
    ],
    series: &[Series::CURRENT_CONFLICTS],
    node: Some("a move scored"),
    step: Some("a move made"),
    caution: |setting| {
        let is_idle = setting.built_in(&PATIENCE).is_some() && setting.integer(&SIDEWAYS) == 0;
        swaps::caution(setting).or(is_idle.then_some(
            "in hill climbing with sideways = 0, every step finds a better board, so `patience` has no effect on those settings",
        ))
    },
    build: &|setting| for_size!(HillClimbing, setting),
    ..Algorithm::BASE
};

struct HillClimbing<B: Packed> {
    start: Start,
    variant: Variant,
    sideways: u64,
    restarts: u64,
    lines: Lines,
    scores: MoveScores<B>,
    tied: Vec<Move>,
    /// Every move, as its row and how far round the board it takes the queen.
    shifts: Vec<(u16, u16)>,
    /// Only for that neighbourhood: the swaps to choose among.
    swaps: Option<Vec<Swap>>,
}

impl<B: Packed> Search for HillClimbing<B> {
    fn search(&mut self, run: &mut Run) -> Ending {
        if self.variant == Variant::FirstChoice {
            self.list_all_moves(run.n);
        }
        for climb in 0..=self.restarts {
            if climb > 0 {
                run.begin_anew();
            }
            self.start.draw_onto(&mut self.lines, run);
            self.arrive(run, RANDOM_BOARD);
            self.climb(run)?;
            if self.lines.conflicts() == 0 {
                return Ok(Conclusion::SOLVED);
            }
        }
        run.check_patience()?;
        Ok(Conclusion::failed(match (self.sideways, self.restarts) {
            (0, 0) => "No move lowered the conflicts.",
            (_, 0) => "No move lowered the conflicts, and no sideways move was left to make.",
            _ => "No move lowered the conflicts, and the restarts were used up.",
        }))
    }
}

impl<B: Packed> HillClimbing<B> {
    fn new(setting: &Setting) -> Self {
        Self {
            start: setting.choice(&START),
            variant: setting.choice(&VARIANT),
            sideways: setting.integer(&SIDEWAYS),
            restarts: setting.integer(&RESTARTS),
            lines: Lines::default(),
            scores: MoveScores::new(setting.n),
            tied: Vec::new(),
            shifts: Vec::new(),
            swaps: swaps::are_chosen(setting).then(Vec::new),
        }
    }

    /// The first-choice variant shuffles this list, so each run must begin with it in order.
    fn list_all_moves(&mut self, n: usize) {
        if let Some(swaps) = &mut self.swaps {
            swaps.clear();
            swaps.extend(swaps::all(n));
        } else {
            let n = n as u16;
            self.shifts.clear();
            self.shifts.extend((0..n).flat_map(|row| (1..n).map(move |shift| (row, shift))));
        }
    }

    fn climb(&mut self, run: &mut Run) -> Result<(), Halt> {
        let mut sideways = 0;
        while self.lines.conflicts() > 0 && run.check_patience().is_ok() {
            let before = self.lines.conflicts();
            let limit = before + u64::from(sideways < self.sideways);
            let has_moved =
                if self.swaps.is_some() { self.swap(run, limit)? } else { self.shift(run, limit)? };
            if !has_moved {
                break;
            }
            run.steps += 1;
            sideways = if self.lines.conflicts() == before { sideways + 1 } else { 0 };
            self.arrive(run, if sideways > 0 { "A sideways move" } else { "An improving move" });
        }
        Ok(())
    }

    /// Moves one queen, if the variant finds a move that leaves fewer conflicts than `limit`.
    fn shift(&mut self, run: &mut Run, limit: u64) -> Result<bool, Halt> {
        let step = match self.variant {
            Variant::Steepest => self.best_move(run, limit)?,
            Variant::FirstChoice => self.first_better_move(run)?,
            Variant::Stochastic => self.any_better_move(run)?,
        };
        let Some(Move { row, column }) = step else { return Ok(false) };
        self.lines.make_move(row.into(), column.into());
        Ok(true)
    }

    /// The same for a swap.
    fn swap(&mut self, run: &mut Run, limit: u64) -> Result<bool, Halt> {
        let Self { lines, swaps: Some(swaps), variant, .. } = self else { return Ok(false) };
        let conflicts_after = |(first, second): Swap| lines.conflicts_after_swap(first, second);
        let mut chosen = None;
        if *variant == Variant::FirstChoice {
            for tried in 0..swaps.len() {
                run.count(1)?;
                run.rng.draw_into(swaps, tried);
                if conflicts_after(swaps[tried]) < limit {
                    chosen = Some(swaps[tried]);
                    break;
                }
            }
        } else {
            run.count(pairs(run.n))?;
            // To the stochastic variant, all the improving swaps are equally good.
            let score = |conflicts: u64| if *variant == Variant::Steepest { conflicts } else { 0 };
            swaps::best(run.n, swaps, |swap| {
                Some(conflicts_after(swap)).filter(|&after| after < limit).map(score)
            });
            chosen = (!swaps.is_empty()).then(|| swaps[run.rng.below(swaps.len())]);
        }
        let Some((first, second)) = chosen else { return Ok(false) };
        lines.swap(first, second);
        Ok(true)
    }

    /// One of the best moves, if they leave fewer conflicts than `limit`.
    fn best_move(&mut self, run: &mut Run, limit: u64) -> Result<Option<Move>, Halt> {
        run.count((run.n * (run.n - 1)) as u64)?;
        let board = B::pack(self.lines.board());
        self.scores.fill(&board, Scoring::Conflicts);
        (0..run.n).for_each(|row| self.scores.forbid(board.queen(row)));
        let best = self.scores.all_best(&mut self.tied).filter(|&conflicts| u64::from(conflicts) < limit);
        Ok(best.map(|_| self.tied[run.rng.below(self.tied.len())]))
    }

    fn any_better_move(&mut self, run: &mut Run) -> Result<Option<Move>, Halt> {
        run.count((run.n * (run.n - 1)) as u64)?;
        let conflicts = self.scores.fill(&B::pack(self.lines.board()), Scoring::Conflicts);
        self.tied.clear();
        self.scores.scan(conflicts, |step, _| {
            self.tied.push(step);
            conflicts
        });
        Ok((!self.tied.is_empty()).then(|| self.tied[run.rng.below(self.tied.len())]))
    }

    fn first_better_move(&mut self, run: &mut Run) -> Result<Option<Move>, Halt> {
        for tried in 0..self.shifts.len() {
            run.count(1)?;
            run.rng.draw_into(&mut self.shifts, tried);
            let (row, shift) = self.shifts[tried];
            let column = (self.lines.board()[usize::from(row)] + u32::from(shift)) % run.n as u32;
            if self.lines.conflicts_after(row.into(), column) < self.lines.conflicts() {
                return Ok(Some(Move { row, column: column as u16 }));
            }
        }
        Ok(None)
    }

    fn arrive(&self, run: &mut Run, event: &'static str) {
        run.offer(self.lines.conflicts(), self.lines.board());
        run.record_conflicts(|| self.lines.conflicts());
        run.show(|| Frame::new(self.lines.board(), event));
    }
}
