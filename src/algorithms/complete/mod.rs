//! Backtracking and its three look-ahead variants. They share one search, and differ in what they
//! do after placing a queen.

mod lookahead;
mod tree;

use self::lookahead::Lookahead;
pub use self::tree::Tree;
use crate::search::{Algorithm, Ending, FIXED, GOAL, Goal, Parameter, Run, Search, choices};

choices! {
    enum Order { Rows = "rows", Fewest = "fewest" }
}
choices! {
    enum Values { Ascending = "ascending", Random = "random" }
}

const ORDER: Parameter = Parameter::choice::<Order>(
    "order",
    "Fill the rows from the top, or the one with fewest squares left first",
);
const VALUES: Parameter =
    Parameter::choice::<Values>("values", "Try a row's squares from the left, or in random order");

const COMPLETE: Algorithm = Algorithm {
    max_n: 128,
    parameters: &[GOAL, FIXED, ORDER, VALUES],
    node: Some("a queen placed, other than a fixed one"),
    backtrack: Some("a queen taken back: after a dead end, after its subtree, or after a solution"),
    is_deterministic: |setting| setting.choice::<Values>(&VALUES) == Values::Ascending,

    has_heavy_tail: |setting| {
        setting.choice::<Values>(&VALUES) == Values::Random && setting.choice::<Goal>(&GOAL) == Goal::First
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
             this partial look-ahead. A pass from the bottom would give other figures.",
    ..COMPLETE
};

pub static MAC: Algorithm = Algorithm {
    name: "mac",
    about: "Forward checking that maintains full arc consistency",
    method: "After forward checking, removes squares until each has a compatible one in every other \
             unfilled row.",
    ..COMPLETE
};

fn lookahead_of(algorithm: &Algorithm) -> Option<Lookahead> {
    let variants = [
        (&BACKTRACKING, Lookahead::None),
        (&FORWARD_CHECKING, Lookahead::Forward),
        (&DAC, Lookahead::Directional),
        (&MAC, Lookahead::Full),
    ];
    variants.into_iter().find(|(variant, _)| *variant == algorithm).map(|(_, lookahead)| lookahead)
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
