//! Backtracking, backjumping and three kinds of look-ahead. They share one search, and differ in what
//! they do after placing a queen, and at a dead end.

mod bits;
mod breadth_first;
mod checks;
mod exact_cover;
mod lookahead;
mod start;
mod tree;

use self::bits::{Bits, for_size};
pub use self::breadth_first::BREADTH_FIRST;
pub use self::exact_cover::EXACT_COVER;
use self::lookahead::Lookahead;
use self::tree::Tree;
use crate::search::instances::and_instances;
use crate::search::{
    Algorithm, Counter, Ending, FIXED, GOAL, Goal, Halt, Parameter, RESTART_AFTER, RESTART_SCHEDULE, Run,
    Search, Setting, choices,
};

choices! {
    enum Order { Rows = "rows", Fewest = "fewest" }
}
choices! {
    enum Values { Ascending = "ascending", Random = "random", LeastConstraining = "least_constraining" }
}

choices! {
    enum Pass { TopDown = "top_down", BottomUp = "bottom_up" }
}

choices! {
    enum Jump { Gaschnig = "gaschnig", Conflict = "conflict" }
}

const PASS: Parameter = Parameter::choice::<Pass>(
    "pass",
    "Prune the rows from the top, or from the last one up as the textbook does",
)
.optional();
const JUMP: Parameter = Parameter::choice::<Jump>(
    "jump",
    "Jump only from a row with no safe square, or from any row by its conflict set",
)
.optional();
/// A search without random draws would only repeat itself.
const RESTART: Parameter = RESTART_AFTER.only_with("values", &["random"]);
const ORDER: Parameter = Parameter::choice::<Order>(
    "order",
    "Fill the rows from the top, or the one with fewest squares left first",
);
const VALUES: Parameter = Parameter::choice::<Values>(
    "values",
    "Try a row's squares from the left, in random order, or first those that attack the fewest open squares",
);

const COMPLETE: Algorithm = Algorithm {
    max_n: bits::MAX_N,
    parameters: and_instances![GOAL, FIXED, ORDER, VALUES, RESTART, RESTART_SCHEDULE],
    counters: &[Counter::CHECKS, Counter::HELD],
    node: Some("a queen placed, other than a fixed one"),
    backtrack: Some("a queen taken back: after a dead end, after its subtree, or after a solution"),
    is_deterministic: |setting| setting.choice::<Values>(&VALUES) != Values::Random,

    has_heavy_tail: |setting| {
        let is_cut = setting.get(RESTART.name).is_some();
        !is_cut
            && setting.choice::<Values>(&VALUES) == Values::Random
            && setting.choice::<Goal>(&GOAL) == Goal::First
    },
    build: &|setting| Box::new(Complete { goal: setting.choice(&GOAL), tree: tree(setting) }),
    ..Algorithm::BASE
};

pub static BACKTRACKING: Algorithm = Algorithm {
    name: "backtracking",
    about: "Place queens row by row, and take them back at dead ends",
    method: "The search puts a queen on a square that no earlier queen attacks, and goes on to the next \
             row. When a row has no such square left, it takes the previous queen back and tries her next \
             square. It looks at the later rows only if `order` or `values` needs them to make its choice. It holds \
             one board for each queen on its path, and the empty one.",
    ..COMPLETE
};

pub static ITERATIVE_DEEPENING: Algorithm = Algorithm {
    name: "iterative_deepening",
    about: "Backtracking with a depth limit that grows by one",
    method: "The search backtracks with at most one queen on the board, then with at most two, and so on. All \
             solutions lie at the same depth, so only the last round can find one. It searches the same tree \
             as `backtracking`, and holds as few boards.",
    parameters: and_instances![GOAL, FIXED],
    counters: &[Counter::HELD],
    step: Some("a round with one depth limit"),
    build: &|setting| for_size!(Deepening, setting),
    ..COMPLETE
};

pub static BACKJUMPING: Algorithm = Algorithm {
    name: "backjumping",
    about: "Backtracking that skips the queens which have no part in a dead end",
    method: "When a row has no square left to try, each of its attacked squares *blames* the earliest queen \
             that attacks it. Moving a queen that is not blamed cannot help, so the search can jump back \
             over her. The queens that a row blames are its *conflict set*.\n\n\
             With `jump = \"gaschnig\"`, a row in which every square is attacked jumps back to the latest \
             queen that it blames. Any other row goes back by one, as in backtracking. With `jump = \
             \"conflict\"`, every row jumps back to the latest queen that it blames, and passes the rest of \
             its blame on to that queen's row. A solution blames all the queens, so that none is skipped.",
    parameters: and_instances![GOAL, FIXED, ORDER, VALUES, JUMP, RESTART, RESTART_SCHEDULE],
    ..COMPLETE
};

pub static FORWARD_CHECKING: Algorithm = Algorithm {
    name: "forward_checking",
    about: "Backtracking that strikes attacked squares from the later rows",
    method: "After it places a queen, the search removes the squares that she attacks from all the unfilled \
             rows. It does so for the fixed queens too. If a row has no square left, that is a dead end, \
             and the queen is taken back at once.",
    ..COMPLETE
};

pub static DAC: Algorithm = Algorithm {
    name: "dac",
    about: "Forward checking with one pass of directional arc consistency",
    method: "Two squares are *compatible* if queens on them would not attack each other. After forward \
             checking, the search goes once through the unfilled rows. It removes a square if some unfilled \
             row below has no square that is compatible with it.\n\n\
             By default it goes through the rows from the top, which Haralick and Elliott call partial \
             look-ahead. With `pass = \"bottom_up\"` it starts at the last row. That is the textbook's \
             directional arc consistency, and it removes more squares.",
    parameters: and_instances![GOAL, FIXED, ORDER, VALUES, PASS, RESTART, RESTART_SCHEDULE],
    ..COMPLETE
};

pub static MAC: Algorithm = Algorithm {
    name: "mac",
    about: "Forward checking that maintains full arc consistency",
    method: "After forward checking, the search removes each square whose queen would attack all the \
             remaining squares of some other unfilled row. One removal can lead to more, so it repeats this \
             until nothing changes. That state is called *arc consistency*.",
    ..COMPLETE
};

fn lookahead_of(setting: &Setting) -> Lookahead {
    match setting.algorithm {
        algorithm if *algorithm == FORWARD_CHECKING => Lookahead::Forward,
        algorithm if *algorithm == DAC && setting.choice::<Pass>(&PASS) == Pass::BottomUp => {
            Lookahead::Upward
        }
        algorithm if *algorithm == DAC => Lookahead::Downward,
        algorithm if *algorithm == MAC => Lookahead::Full,
        _ => Lookahead::None,
    }
}

/// A complete search that stops at each solution, and can go on.
pub trait Solutions: Send {
    fn restart(&mut self);
    fn next_solution(&mut self, run: &mut Run) -> Result<Option<&[u32]>, Halt>;

    /// Searches from the start, and returns how many solutions it has found.
    fn seek(&mut self, goal: Goal, run: &mut Run) -> Result<u64, Halt> {
        self.restart();
        let mut solutions = 0;
        while let Some(solution) = self.next_solution(run)? {
            solutions += 1;
            run.offer(0, solution);
            if goal == Goal::First {
                break;
            }
        }
        Ok(solutions)
    }
}

/// The search for a setting of backtracking, backjumping or a look-ahead.
pub fn tree(setting: &Setting) -> Box<dyn Solutions> {
    for_size!(Tree, setting)
}

struct Complete {
    goal: Goal,
    tree: Box<dyn Solutions>,
}

impl Search for Complete {
    fn search(&mut self, run: &mut Run) -> Ending {
        let solutions = self.tree.seek(self.goal, run)?;
        Ok(self.goal.conclude(solutions, run))
    }
}

struct Deepening<B> {
    goal: Goal,
    tree: Tree<B>,
}

impl<B: Bits> Deepening<B> {
    fn new(setting: &Setting) -> Self {
        Self { goal: setting.choice(&GOAL), tree: Tree::new(setting) }
    }
}

impl<B: Bits> Search for Deepening<B> {
    fn search(&mut self, run: &mut Run) -> Ending {
        loop {
            run.steps += 1;
            self.tree.depth_limit = run.steps as usize;
            let solutions = self.tree.seek(self.goal, run)?;
            if solutions > 0 || !self.tree.was_cut {
                return Ok(self.goal.conclude(solutions, run));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_replay_of_iterative_deepening_has_rounds_and_no_restarts() {
        let setting = Setting::parse(&ITERATIVE_DEEPENING, &[("n", "4")]).unwrap();
        let film = crate::algorithms::film_of(&setting);
        let frames = film.frames();
        assert!(frames.iter().all(|frame| frame.contains(r#""restarts":0"#)));
        assert_eq!(frames.iter().filter(|frame| frame.contains("A new round")).count(), 3);
    }
}
