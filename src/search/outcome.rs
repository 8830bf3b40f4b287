//! What a run gives back.

use std::fmt;
use std::time::Duration;

/// How a run ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// It found a solution, and an independent checker confirmed it.
    Solved,
    /// A complete search proved that there is none.
    NoSolution,
    /// The algorithm's own rule ended it.
    #[default]
    Failed,
    /// It reached `max_nodes`, or the limit on the boards that a search may hold.
    NodeLimit,
    /// It reached `timeout`.
    Timeout,
    /// It panicked, crashed or made a false claim.
    Error,
}

impl Status {
    /// In the order of declaration.
    pub(crate) const ALL: [Self; 6] =
        [Self::Solved, Self::NoSolution, Self::Failed, Self::NodeLimit, Self::Timeout, Self::Error];

    /// Whether the run ended without an answer.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Solved | Self::NoSolution)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::NoSolution => "no_solution",
            Self::Failed => "failed",
            Self::NodeLimit => "node_limit",
            Self::Timeout => "timeout",
            Self::Error => "error",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The result of one run. A count that does not apply to the algorithm is `None`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// How the run ended.
    pub status: Status,
    /// The best board seen: the column of each row's queen, from 0. Empty if there was none.
    pub board: Vec<u32>,
    /// The pairs of queens on `board` that share a line.
    pub conflicts: Option<u64>,
    /// The work done, as the algorithm's reference entry counts it.
    pub nodes: Option<u64>,
    /// Levels, moves or generations, as the algorithm's reference entry counts them.
    pub steps: Option<u64>,
    /// The queens that a complete search took back.
    pub backtracks: Option<u64>,
    /// The number of solutions, if all were sought and found.
    pub solutions: Option<u64>,
    /// The time that the search alone took.
    pub duration: Duration,
    /// The cause of an error, or empty.
    pub note: String,
    /// Each new best board, as nodes and conflicts.
    pub(crate) trace: Vec<(u64, u64)>,
}
