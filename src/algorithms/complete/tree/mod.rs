//! The depth-first search that all complete searches share. It stops at each solution, and can go on.

mod counting;
mod frames;
mod jumping;
mod plain;

use super::bits::Bits;
use super::checks::{self, Attackers, Queen};
use super::lookahead::Lookahead;
use super::start::Start;
use super::{BACKJUMPING, JUMP, Jump, ORDER, Order, Solutions, VALUES, Values, lookahead_of};
use crate::queens::Square;
use crate::search::{Halt, Run, Setting};

/// The state before one queen is placed.
#[derive(Clone, Copy, Default)]
struct Decision<B> {
    row: usize,
    untried: B,
    unfilled: B,
    /// The squares of `row` that the queens above attack along columns and diagonals. Plain
    /// backtracking in row order needs only these, and so is spared the cost of looking ahead.
    columns: B,
    rising: B,
    falling: B,
}

/// What only backjumping and the count of checks need to know of a decision.
#[derive(Clone, Copy, Default)]
struct Notes<B> {
    /// The depths that deeper dead ends have blamed.
    blamed: B,
    /// The squares to the left of this one have had their checks counted.
    tested: usize,
    has_placed: bool,
}

enum State {
    Fresh,
    AtSolution,
    Exhausted,
}

pub struct Tree<B> {
    n: usize,
    lookahead: Lookahead,
    order: Order,
    values: Values,
    jump: Option<Jump>,
    notes: Vec<Notes<B>>,
    /// The fixed queens and then the placed ones, as the last jump back found them.
    queens: Vec<Queen>,
    /// It is kept up to date only while checks are counted.
    attackers: Attackers,
    start: Start<B>,
    board: Vec<u32>,
    decisions: Vec<Decision<B>>,
    /// For each depth, the open squares of each row.
    open: Vec<B>,
    depth: usize,
    /// No more queens than these are placed.
    pub depth_limit: usize,
    /// Whether that limit has ended a branch.
    pub was_cut: bool,
    state: State,
}

impl<B: Bits> Tree<B> {
    /// The search for a setting of one of the complete algorithms.
    pub fn new(setting: &Setting) -> Self {
        let n = setting.n;
        Self {
            n,
            lookahead: lookahead_of(setting),
            jump: (*setting.algorithm == BACKJUMPING).then(|| setting.choice(&JUMP)),
            notes: vec![Notes::default(); n + 1],
            queens: Vec::new(),
            attackers: Attackers::new(n),
            order: setting.choice(&ORDER),
            values: setting.choice(&VALUES),
            start: Start::new(setting),
            board: vec![0; n],
            decisions: vec![Decision::default(); n + 1],
            open: vec![B::NONE; n * (n + 1)],
            depth: 0,
            depth_limit: usize::MAX,
            was_cut: false,
            state: State::Fresh,
        }
    }
}

impl<B: Bits> Solutions for Tree<B> {
    fn restart(&mut self) {
        self.state = State::Fresh;
        self.was_cut = false;
    }

    fn next_solution(&mut self, run: &mut Run) -> Result<Option<&[u32]>, Halt> {
        let searching = match self.state {
            State::Fresh => self.place_fixed(run),
            State::AtSolution => self.leave_solution(run),
            State::Exhausted => false,
        };
        let is_plain = self.keeps_no_domains()
            && self.values == Values::Ascending
            && self.start.fixed.is_empty()
            && self.jump.is_none()
            && run.film.is_none()
            && self.depth_limit == usize::MAX
            && run.checks.is_none()
            && run.held.is_none();
        let found = searching
            && match (is_plain, &run.instance) {
                (true, None) => self.descend_plainly::<false>(run)?,
                (true, Some(_)) => self.descend_plainly::<true>(run)?,
                (false, _) => self.descend(run)?,
            };
        if found {
            let backtracks = run.backtracks;
            run.show_solution(|| {
                self.frame(self.depth, "Every row has a queen, so this is a solution", backtracks)
            });
        }
        self.state = if found { State::AtSolution } else { State::Exhausted };
        Ok(found.then_some(&self.board[..]))
    }
}

impl<B: Bits> Tree<B> {
    fn place_fixed(&mut self, run: &mut Run) -> bool {
        run.note_held(1);
        let mut unfilled = B::first(self.n);
        if run.instance.is_some() {
            self.start.take_instance(run);
            self.attackers.truncate(0);
        }
        let open = &mut self.open[..self.n];
        open.copy_from_slice(&self.start.allowed);
        for &Square { row, column } in &self.start.fixed {
            unfilled ^= B::only(row as usize);
            self.board[row as usize] = column;
            if self.lookahead != Lookahead::None
                && let Some(count) = &mut run.checks
            {
                *count +=
                    checks::of_lookahead(self.lookahead, open, unfilled, (row as usize, column as usize));
            }
            if !open[row as usize].has(column as usize)
                || !self.lookahead.prune(open, unfilled, row as usize, column as usize)
            {
                self.decisions[0] = self.next_decision(0, unfilled);
                self.show(run, 0, "The fixed queens leave a row without a square");
                return false;
            }
        }
        self.depth = 0;
        self.notes[0] = Notes::default();
        self.decisions[0] = self.next_decision(0, unfilled);
        // Only iterative deepening has steps, which are its rounds.
        let event = if run.steps > 1 {
            "A new round, with a depth limit that is higher by one"
        } else {
            self.start.caption()
        };
        self.show(run, 0, event);
        true
    }

    /// Searches on until the board is full, or the tree is exhausted.
    fn descend(&mut self, run: &mut Run) -> Result<bool, Halt> {
        loop {
            let Decision { unfilled, untried, .. } = self.decisions[self.depth];
            if unfilled == B::NONE {
                return Ok(true);
            }
            let is_at_limit = self.depth == self.depth_limit;
            if untried == B::NONE || is_at_limit {
                self.was_cut |= is_at_limit;
                if self.leave_exhausted_row(run) {
                    continue;
                }
                return Ok(false);
            }
            run.count(1)?;
            let column = match self.values {
                Values::Ascending => untried.lowest(),
                Values::Random => {
                    untried.members().nth(run.rng.below(untried.count() as usize)).unwrap_or_default()
                }
                Values::LeastConstraining => self.least_constraining(),
            };
            self.decisions[self.depth].untried ^= B::only(column);
            if let Some(count) = &mut run.checks {
                *count += self.checks_for(Some(column));
            }
            let alive = self.place(column);
            self.notes[self.depth].has_placed = true;
            self.depth += 1;
            self.notes[self.depth] = Notes::default();
            run.note_held(self.depth + 1);
            let backtracks = run.backtracks;
            run.show(|| self.frame(self.depth, self.after_placing(alive), backtracks));
            if !alive {
                self.retreat(run);
            }
        }
    }

    /// The caption for a queen that has just been placed.
    fn after_placing(&self, alive: bool) -> &'static str {
        let next = &self.decisions[self.depth];
        match (alive, next.unfilled != B::NONE) {
            (false, _) => "A dead end: some row has no square left",
            (true, true) if self.depth == self.depth_limit => "Placed a queen, and reached the depth limit",
            (true, true) if next.untried == B::NONE => "A dead end: this queen leaves the next row no square",
            (true, _) => "Placed a queen",
        }
    }

    /// The leftmost of the untried squares that attack the fewest open squares of the other unfilled rows.
    fn least_constraining(&self) -> usize {
        let Decision { row, untried, unfilled, .. } = self.decisions[self.depth];
        let open = &self.open[self.depth * self.n..];
        let lost =
            |column: usize, other: usize| (open[other] & B::attacked(column, other.abs_diff(row))).count();
        let all_lost = |&column: &usize| {
            (unfilled ^ B::only(row)).members().map(|other| lost(column, other)).sum::<u32>()
        };
        untried.members().min_by_key(all_lost).unwrap_or_default()
    }

    fn leave_solution(&mut self, run: &mut Run) -> bool {
        if let Some(last) = self.depth.checked_sub(1) {
            self.notes[last].blamed = B::first(last);
        }
        self.retreat(run)
    }

    /// Goes back to the row whose queen is to move next, if there is one.
    #[inline(always)]
    fn leave_exhausted_row(&mut self, run: &mut Run) -> bool {
        if let Some(count) = &mut run.checks {
            *count += self.checks_for(None);
        }
        let Notes { blamed, has_placed, .. } = self.notes[self.depth];
        match self.jump {
            None => self.retreat(run),
            Some(Jump::Gaschnig) if has_placed => self.retreat(run),
            Some(_) => self.jump_back(blamed, run),
        }
    }

    /// Puts a queen in the current row and prepares the next decision. False means a dead end.
    #[inline(always)]
    fn place(&mut self, column: usize) -> bool {
        let (n, depth) = (self.n, self.depth);
        let Decision { row, unfilled, columns, rising, falling, .. } = self.decisions[depth];
        let (queen, unfilled): (B, B) = (B::only(column), unfilled ^ B::only(row));
        self.board[row] = column as u32;
        if self.keeps_no_domains() {
            let next_row = unfilled.members().next();
            let gap = next_row.map_or(0, |next_row| next_row - row);
            let (columns, rising, falling) =
                (columns | queen, (rising | queen).lowered(gap), (falling | queen).raised(gap));
            let untried =
                next_row.map_or(B::NONE, |next_row| self.open[next_row] & !(columns | rising | falling));
            let next_row = next_row.unwrap_or(0);
            self.decisions[depth + 1] =
                Decision { row: next_row, untried, unfilled, columns, rising, falling };
            return true;
        }
        self.open.copy_within(depth * n..(depth + 1) * n, (depth + 1) * n);
        let alive = self.lookahead.prune(&mut self.open[(depth + 1) * n..][..n], unfilled, row, column);
        self.decisions[depth + 1] = self.next_decision(depth + 1, unfilled);
        alive
    }

    #[inline(always)]
    fn keeps_no_domains(&self) -> bool {
        self.lookahead == Lookahead::None
            && self.order == Order::Rows
            && self.values != Values::LeastConstraining
    }

    #[inline(always)]
    fn next_decision(&self, depth: usize, unfilled: B) -> Decision<B> {
        let open = &self.open[depth * self.n..];
        let row = match self.order {
            Order::Rows => unfilled.members().next(),
            Order::Fewest => unfilled.members().min_by_key(|&row| open[row].count()),
        };
        Decision {
            row: row.unwrap_or(0),
            untried: row.map_or(B::NONE, |row| open[row]),
            unfilled,
            ..Decision::default()
        }
    }

    /// Takes the last queen back, if there is one.
    #[inline(always)]
    fn retreat(&mut self, run: &mut Run) -> bool {
        if self.depth == 0 {
            return false;
        }
        self.depth -= 1;
        run.backtracks += 1;
        self.show(run, self.depth, "Took a queen back");
        true
    }
}
