//! Backtracking, backjumping and three kinds of look-ahead. They share one search, and differ in what
//! they do after placing a queen, and at a dead end.

mod checks;
mod lookahead;
mod tree;

use self::lookahead::Lookahead;
pub use self::tree::Tree;
use crate::search::{
    Algorithm, Ending, FIXED, GOAL, Goal, Parameter, RESTART_AFTER, RESTART_SCHEDULE, Run, Search, Setting,
    choices,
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
.added_later();
const JUMP: Parameter = Parameter::choice::<Jump>(
    "jump",
    "Jump only from a row with no safe square, or from any row by its conflict set",
)
.added_later();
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
    max_n: 128,
    parameters: &[GOAL, FIXED, ORDER, VALUES, RESTART, RESTART_SCHEDULE],
    counts_checks: true,
    node: Some("a queen placed, other than a fixed one"),
    backtrack: Some("a queen taken back: after a dead end, after its subtree, or after a solution"),
    is_deterministic: |setting| setting.choice::<Values>(&VALUES) != Values::Random,

    has_heavy_tail: |setting| {
        let is_cut = setting.get(RESTART.name).is_some();
        !is_cut
            && setting.choice::<Values>(&VALUES) == Values::Random
            && setting.choice::<Goal>(&GOAL) == Goal::First
    },
    build: &|setting| Box::new(Complete { goal: setting.choice(&GOAL), tree: Tree::new(setting) }),
    ..Algorithm::BASE
};

pub static BACKTRACKING: Algorithm = Algorithm {
    name: "backtracking",
    about: "Place queens row by row, and take them back at dead ends",
    method: "Tries only unattacked squares, and does not look ahead.",
    ..COMPLETE
};

pub static BACKJUMPING: Algorithm = Algorithm {
    name: "backjumping",
    about: "Backtracking that skips the queens which have no part in a dead end",
    method: "Each attacked square blames the earliest queen that attacks it. With `gaschnig`, a row in which every \
             square is attacked goes back to the latest queen that it blames, and any other row to the one \
             before. With `conflict`, every exhausted row goes back to the latest queen that it blames, and \
             hands the rest of its blame to that queen's row. A solution blames all the queens.",
    parameters: &[GOAL, FIXED, ORDER, VALUES, JUMP, RESTART, RESTART_SCHEDULE],
    ..COMPLETE
};

pub static FORWARD_CHECKING: Algorithm = Algorithm {
    name: "forward_checking",
    about: "Backtracking that strikes attacked squares from the later rows",
    method: "After each queen, fixed ones too, removes the squares that it attacks. An empty row is a dead \
             end.",
    ..COMPLETE
};

pub static DAC: Algorithm = Algorithm {
    name: "dac",
    about: "Forward checking with one pass of directional arc consistency",
    method: "After forward checking, for each unfilled row i from the top and each unfilled row j below it, \
             removes the squares of i that no square of j is compatible with. Haralick and Elliott call \
             this partial look-ahead. The textbook's directional arc consistency is `pass = \"bottom_up\"`, which \
             takes i from the last row up, and prunes more.",
    parameters: &[GOAL, FIXED, ORDER, VALUES, PASS, RESTART, RESTART_SCHEDULE],
    ..COMPLETE
};

pub static MAC: Algorithm = Algorithm {
    name: "mac",
    about: "Forward checking that maintains full arc consistency",
    method: "After forward checking, removes squares until each has a compatible one in every other \
             unfilled row.",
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

struct Complete {
    goal: Goal,
    tree: Tree,
}

impl Search for Complete {
    fn search(&mut self, run: &mut Run) -> Ending {
        self.tree.restart();
        let mut solutions = 0;
        while let Some(solution) = self.tree.next_solution(run)? {
            solutions += 1;
            run.offer(0, solution);
            if self.goal == Goal::First {
                break;
            }
        }
        Ok(self.goal.conclude(solutions, run))
    }
}
