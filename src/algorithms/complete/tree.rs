//! The depth-first search that all complete searches share. It stops at each solution, and can go on.

use super::checks::{self, Queen};
use super::lookahead::{Bits, Lookahead, attacked, members};
use super::{BACKJUMPING, JUMP, Jump, ORDER, Order, VALUES, Values, lookahead_of};
use crate::queens::Square;
use crate::search::{Detail, FIXED, Frame, Halt, Run, Setting};

/// The state before one queen is placed.
#[derive(Clone, Copy, Default)]
struct Decision {
    row: usize,
    untried: Bits,
    unfilled: Bits,
    /// The squares of `row` that the queens above attack along columns and diagonals. Plain
    /// backtracking in row order needs only these, and so is spared the cost of looking ahead.
    columns: Bits,
    rising: Bits,
    falling: Bits,
}

/// What only backjumping and the count of checks need to know of a decision.
#[derive(Clone, Copy, Default)]
struct Notes {
    /// The depths that deeper dead ends have blamed.
    blamed: Bits,
    /// The squares to the left of this one have had their checks counted.
    tested: usize,
    has_placed: bool,
}

enum State {
    Fresh,
    AtSolution,
    Exhausted,
}

pub struct Tree {
    n: usize,
    lookahead: Lookahead,
    order: Order,
    values: Values,
    jump: Option<Jump>,
    notes: Vec<Notes>,
    /// The fixed queens and then the placed ones, as [`Self::list_queens`] last found them.
    queens: Vec<Queen>,
    fixed: Vec<Square>,
    board: Vec<u32>,
    decisions: Vec<Decision>,
    /// For each depth, the open squares of each row.
    open: Vec<Bits>,
    depth: usize,
    state: State,
}

impl Tree {
    /// The search for a setting of one of the complete algorithms.
    pub fn new(setting: &Setting) -> Self {
        let n = setting.n;
        Self {
            n,
            lookahead: lookahead_of(setting),
            jump: (*setting.algorithm == BACKJUMPING).then(|| setting.choice(&JUMP)),
            notes: vec![Notes::default(); n + 1],
            queens: Vec::new(),
            order: setting.choice(&ORDER),
            values: setting.choice(&VALUES),
            fixed: setting.squares(&FIXED),
            board: vec![0; n],
            decisions: vec![Decision::default(); n + 1],
            open: vec![0; n * (n + 1)],
            depth: 0,
            state: State::Fresh,
        }
    }

    pub fn restart(&mut self) {
        self.state = State::Fresh;
    }

    pub fn next_solution(&mut self, run: &mut Run) -> Result<Option<&[u32]>, Halt> {
        let searching = match self.state {
            State::Fresh => self.place_fixed(run),
            State::AtSolution => self.leave_solution(run),
            State::Exhausted => false,
        };
        let is_plain = self.keeps_no_domains()
            && self.values == Values::Ascending
            && self.fixed.is_empty()
            && self.jump.is_none()
            && run.film.is_none()
            && run.checks.is_none();
        let found = searching && if is_plain { self.descend_plainly(run)? } else { self.descend(run)? };
        if found {
            let backtracks = run.backtracks;
            run.show_solution(|| {
                self.frame(self.depth, "Every row has a queen, so this is a solution", backtracks)
            });
        }
        self.state = if found { State::AtSolution } else { State::Exhausted };
        Ok(found.then_some(&self.board[..]))
    }

    fn place_fixed(&mut self, run: &mut Run) -> bool {
        let mut unfilled = Bits::MAX.unbounded_shr(Bits::BITS - self.n as u32);
        let open = &mut self.open[..self.n];
        open.fill(unfilled);
        for &Square { row, column } in &self.fixed {
            unfilled ^= 1 << row;
            self.board[row as usize] = column;
            if let Some(count) = run.checks.as_mut().filter(|_| self.lookahead != Lookahead::None) {
                *count +=
                    checks::of_lookahead(self.lookahead, open, unfilled, (row as usize, column as usize));
            }
            if open[row as usize] >> column & 1 == 0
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
        self.show(run, 0, if self.fixed.is_empty() { "The empty board" } else { "The fixed queens" });
        true
    }

    /// Searches on until the board is full, or the tree is exhausted.
    fn descend(&mut self, run: &mut Run) -> Result<bool, Halt> {
        loop {
            let Decision { unfilled, untried, .. } = self.decisions[self.depth];
            if unfilled == 0 {
                return Ok(true);
            }
            if untried == 0 {
                if self.leave_exhausted_row(run) {
                    continue;
                }
                return Ok(false);
            }
            run.count(1)?;
            let column = match self.values {
                Values::Ascending => untried.trailing_zeros() as usize,
                Values::Random => {
                    members(untried).nth(run.rng.below(untried.count_ones() as usize)).unwrap_or_default()
                }
                Values::LeastConstraining => self.least_constraining(),
            };
            self.decisions[self.depth].untried ^= 1 << column;
            if let Some(count) = &mut run.checks {
                *count += self.checks_for(Some(column));
            }
            let alive = self.place(column);
            self.notes[self.depth].has_placed = true;
            self.depth += 1;
            self.notes[self.depth] = Notes::default();
            self.show(
                run,
                self.depth,
                if alive { "Placed a queen" } else { "A dead end: some row has no square left" },
            );
            if !alive {
                self.retreat(run);
            }
        }
    }

    /// The leftmost of the untried squares that attack the fewest open squares of the other unfilled rows.
    fn least_constraining(&self) -> usize {
        let Decision { row, untried, unfilled, .. } = self.decisions[self.depth];
        let open = &self.open[self.depth * self.n..];
        let lost =
            |column: usize, other: usize| (open[other] & attacked(column, other.abs_diff(row))).count_ones();
        let all_lost =
            |&column: &usize| members(unfilled ^ 1 << row).map(|other| lost(column, other)).sum::<u32>();
        members(untried).min_by_key(all_lost).unwrap_or_default()
    }

    fn list_queens(&mut self) {
        self.queens.clear();
        self.queens.extend(self.fixed.iter().map(|square| (square.row as usize, square.column as usize)));
        self.queens.extend(
            self.decisions[..self.depth]
                .iter()
                .map(|decision| (decision.row, self.board[decision.row] as usize)),
        );
    }

    /// The checks that go with placing a queen in this column of the current row, or with finding that no column is left.
    fn checks_for(&mut self, column: Option<usize>) -> u64 {
        let Decision { row, unfilled, .. } = self.decisions[self.depth];
        if self.lookahead != Lookahead::None {
            let open = &self.open[self.depth * self.n..][..self.n];
            return column.map_or(0, |column| {
                checks::of_lookahead(self.lookahead, open, unfilled ^ 1 << row, (row, column))
            });
        }
        // From the left, squares are tested only as far as needed. Any other order needs them all at once.
        let end = column.filter(|_| self.values == Values::Ascending).map_or(self.n, |column| column + 1);
        let start = std::mem::replace(&mut self.notes[self.depth].tested, end);
        self.list_queens();
        checks::of_squares(&self.queens, row, start..end)
    }

    fn leave_solution(&mut self, run: &mut Run) -> bool {
        if let Some(last) = self.depth.checked_sub(1) {
            self.notes[last].blamed = (1 << last) - 1;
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

    /// `blamed` are the depths that deeper dead ends have blamed.
    fn jump_back(&mut self, mut blamed: Bits, run: &mut Run) -> bool {
        self.list_queens();
        let row = self.decisions[self.depth].row;
        // A fixed queen cannot move, and so takes no blame.
        let depth_of =
            |column: usize| checks::first_attacker(&self.queens, row, column)?.checked_sub(self.fixed.len());
        (0..self.n).filter_map(depth_of).for_each(|depth| blamed |= 1 << depth);
        let Some(target) = blamed.checked_ilog2().map(|depth| depth as usize) else {
            run.backtracks += std::mem::take(&mut self.depth) as u64;
            return false;
        };
        self.notes[target].blamed |= blamed ^ 1 << target;
        let skipped = self.depth - 1 - target;
        run.backtracks += skipped as u64 + 1;
        self.depth = target;
        self.show(
            run,
            target,
            if skipped > 0 {
                "Took back the latest queen that has a part in the dead end, and all those after her"
            } else {
                "Took a queen back"
            },
        );
        true
    }

    /// The same for the textbook case, which lists solutions: row and depth are one, the current decision
    /// stays in registers, and a queen that leaves the next row no square is never stacked.
    fn descend_plainly(&mut self, run: &mut Run) -> Result<bool, Halt> {
        let all = self.decisions[0].unfilled;
        let (mut depth, mut decision) = (self.depth, self.decisions[self.depth]);
        while depth < self.n {
            if decision.untried == 0 {
                if depth == 0 {
                    return Ok(false);
                }
                (depth, decision) = (depth - 1, self.decisions[depth - 1]);
                run.backtracks += 1;
                continue;
            }
            run.count(1)?;
            let queen = decision.untried & decision.untried.wrapping_neg();
            decision.untried ^= queen;
            let (columns, rising, falling) =
                (decision.columns | queen, (decision.rising | queen) >> 1, (decision.falling | queen) << 1);
            let untried = all & !(columns | rising | falling);
            if untried == 0 && columns != all {
                run.backtracks += 1;
                continue;
            }
            self.board[depth] = queen.trailing_zeros();
            self.decisions[depth] = decision;
            (depth, decision) =
                (depth + 1, Decision { row: 0, unfilled: all, untried, columns, rising, falling });
        }
        self.depth = depth;
        Ok(true)
    }

    /// Puts a queen in the current row and prepares the next decision. False means a dead end.
    #[inline(always)]
    fn place(&mut self, column: usize) -> bool {
        let (n, depth) = (self.n, self.depth);
        let Decision { row, unfilled, columns, rising, falling, .. } = self.decisions[depth];
        let (queen, unfilled): (Bits, Bits) = (1 << column, unfilled ^ 1 << row);
        self.board[row] = column as u32;
        if self.keeps_no_domains() {
            let next_row = unfilled.trailing_zeros() as usize;
            let gap = (next_row - row) as u32;
            let (columns, rising, falling) =
                (columns | queen, (rising | queen).unbounded_shr(gap), (falling | queen).unbounded_shl(gap));
            let untried = self.open.get(next_row).map_or(0, |open| open & !(columns | rising | falling));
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
    fn next_decision(&self, depth: usize, unfilled: Bits) -> Decision {
        let open = &self.open[depth * self.n..];
        let row = match self.order {
            Order::Rows => members(unfilled).next(),
            Order::Fewest => members(unfilled).min_by_key(|&row| open[row].count_ones()),
        };
        Decision {
            row: row.unwrap_or(0),
            untried: row.map_or(0, |row| open[row]),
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

    #[inline(always)]
    fn show(&self, run: &mut Run, depth: usize, event: &'static str) {
        let backtracks = run.backtracks;
        run.show(|| self.frame(depth, event, backtracks));
    }

    fn frame(&self, depth: usize, event: &'static str, backtracks: u64) -> Frame {
        let open_at = |depth: usize, row: usize| {
            let Decision { row: current, columns, rising, falling, .. } = self.decisions[depth];
            match self.keeps_no_domains() {
                false => self.open[depth * self.n + row],
                true if row == current => self.open[row] & !(columns | rising | falling),
                true => Bits::MAX >> (Bits::BITS as usize - self.n),
            }
        };
        let mut tried = vec![0; self.n];
        for (depth, decision) in
            self.decisions[..=depth].iter().enumerate().filter(|(_, decision)| decision.unfilled != 0)
        {
            tried[decision.row] = open_at(depth, decision.row) & !decision.untried;
        }
        let is_filled = |row: usize| self.decisions[depth].unfilled >> row & 1 == 0;
        let board = (0..self.n).map(|row| is_filled(row).then(|| self.board[row])).collect();
        let open = (0..self.n).map(|row| format!("{:x}", open_at(depth, row))).collect();
        let tried = tried.iter().map(|squares| format!("{squares:x}")).collect();
        Frame::partial(board, event).with(Detail::Domains { open, tried, backtracks })
    }
}
