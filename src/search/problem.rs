//! What a run is asked to do. The checker checks against it, and a comparison holds it constant.

use std::fmt;

use super::instances::Instances;
use super::{Conclusion, Counter, Kind, Mistake, Parameter, Role, Run, Setting, Status, choices};
use crate::queens::instances::Instance;
use crate::queens::{Square, check};
use crate::support::names::listed;
use crate::support::numbers::grouped;

choices! {
    pub enum Goal { First = "first", All = "all" }
}

pub const GOAL: Parameter =
    Parameter::choice::<Goal>("goal", "Stop at the first solution, or count them all")
        .with_role(Role::Problem);
pub const FIXED: Parameter =
    Parameter::new("fixed", Kind::Squares, "Queens placed beforehand").with_role(Role::Problem);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    pub n: usize,
    pub fixed: Vec<Square>,
    pub goal: Goal,
    pub instances: Option<Instances>,
}

impl Problem {
    pub fn of(setting: &Setting) -> Self {
        let algorithm = setting.algorithm;
        let goal =
            if algorithm.has_built_in(&GOAL) { setting.choice(&GOAL) } else { (algorithm.goal)(setting) };
        Self { n: setting.n, fixed: setting.squares(&FIXED), goal, instances: setting.instances() }
    }

    /// Checks that the fixed queens stand on the board, and do not attack each other.
    pub fn check(&self) -> Result<(), Mistake> {
        Square::check_placement(&self.fixed, self.n).map_err(|message| Mistake::new(FIXED.name, message))
    }

    /// The independent checker's count of a board's conflicts, or why it is no board of this problem.
    #[inline]
    pub fn conflicts_of(&self, board: &[u32], instance: Option<&Instance>) -> Result<u64, String> {
        let conflicts = if board.len() == self.n { check::conflicts(board) } else { None };
        let conflicts = conflicts.ok_or_else(|| format!("is not a board of {} queens", self.n))?;
        match self.fixed.iter().find(|square| board[square.row as usize] != square.column) {
            Some(square) => Err(format!("lacks the fixed queen {square}")),
            None => Ok(conflicts + instance.map_or(0, |instance| instance.trespassers(board))),
        }
    }

    /// The parts of its description that follow the board size.
    pub fn conditions(&self) -> Vec<String> {
        let mut parts = Vec::new();
        match &self.fixed[..] {
            [] => {}
            [only] => parts.push(format!("with a queen on {only}")),
            several => parts.push(format!("with queens on {}", listed(several))),
        }
        parts.extend(self.instances.as_ref().map(Instances::describe).filter(|words| !words.is_empty()));
        if self.goal == Goal::All {
            parts.push("counting all solutions".to_owned());
        }
        parts
    }

    /// Its description, with these words in the place of the board size.
    pub fn described_after(&self, sizes: String) -> String {
        [vec![sizes], self.conditions()].concat().join(", ")
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.described_after(format!("n = {}", grouped(self.n))))
    }
}

impl Goal {
    /// How a complete search has ended, with this many solutions.
    pub fn conclude(self, solutions: u64, run: &mut Run) -> Conclusion {
        run.outcome.counts[Counter::SOLUTIONS] = (self == Self::All).then_some(solutions);
        match self {
            _ if solutions == 0 => Conclusion {
                status: Status::NoSolution,
                reason: "Every possibility was ruled out, so there is no solution.",
            },
            Self::First => Conclusion::SOLVED,
            Self::All => Conclusion { status: Status::Solved, reason: "It counted all the solutions." },
        }
    }
}
