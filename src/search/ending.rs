//! How a run ends, and why.

use super::Status;

/// A search ends by its own rule, or is stopped from outside.
pub type Ending = Result<Conclusion, Halt>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conclusion {
    pub status: Status,
    /// A whole sentence, which `nqbench solve` prints.
    pub reason: &'static str,
}

impl Conclusion {
    pub const SOLVED: Self = Self { status: Status::Solved, reason: "It found a solution." };

    pub const fn failed(reason: &'static str) -> Self {
        Self { status: Status::Failed, reason }
    }
}

/// Why a search was stopped from outside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Halt {
    NodeLimit,
    MemoryLimit,
    Timeout,
    Cancelled,
}

impl Halt {
    /// `None` if the run was cancelled, which is no result. A search that goes on after a solution
    /// may be stopped when it `has_solved` its problem already.
    pub fn conclusion(self, has_solved: bool) -> Option<Conclusion> {
        let (status, reason) = match (self, has_solved) {
            (Self::Cancelled, _) => return None,
            (Self::NodeLimit, false) => (Status::NodeLimit, "It reached the limit that max_nodes sets."),
            (Self::NodeLimit, true) => {
                (Status::Solved, "It found a solution, and went on until it reached max_nodes.")
            }
            (Self::Timeout, false) => (Status::Timeout, "It reached the timeout."),
            (Self::Timeout, true) => {
                (Status::Solved, "It found a solution, and went on until it reached the timeout.")
            }
            (Self::MemoryLimit, _) => {
                (Status::NodeLimit, "It reached the limit on the boards that a search may hold.")
            }
        };
        Some(Conclusion { status, reason })
    }
}
