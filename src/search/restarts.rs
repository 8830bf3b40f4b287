//! Restarting any random search after a number of nodes.

use super::{Conclusion, Ending, Goal, Kind, Mistake, Parameter, Run, Search, Setting, Status, choices};
use crate::queens::has_solution;

choices! {
    enum Schedule { Fixed = "fixed", Luby = "luby" }
}

pub const RESTART_AFTER: Parameter = Parameter::new(
    "restart_after",
    Kind::Integer { default: None, min: 1, max: 10i64.pow(18) },
    "Start again after this many nodes, or sooner if the search gives up",
)
.optional();
pub const RESTART_SCHEDULE: Parameter = Parameter::choice::<Schedule>(
    "restart_schedule",
    "Keep that cutoff, or multiply it by 1, 1, 2, 1, 1, 2, 4, and so on",
)
.only_with("restart_after", &[])
.optional();

/// A cutoff that is too short for any solution must not make a run endless.
const MOST_ATTEMPTS: u64 = 100_000;

pub fn cutoff(setting: &Setting) -> Option<u64> {
    setting.optional_integer(&RESTART_AFTER)
}

pub fn check(setting: &Setting) -> Result<(), Mistake> {
    if cutoff(setting).is_some() && setting.problem().goal == Goal::All {
        let message = "a search that counts all solutions cannot restart\nremove `restart_after`, or exclude it with goal = \"all\"";
        return Err(Mistake::new(RESTART_AFTER.name, message.to_owned()));
    }
    Ok(())
}

/// The search as it is, unless the setting asks for restarts.
pub fn around(search: Box<dyn Search>, setting: &Setting) -> Box<dyn Search> {
    match cutoff(setting) {
        Some(cutoff) => {
            Box::new(Restarting { search, cutoff, schedule: setting.choice(&RESTART_SCHEDULE), attempts: 0 })
        }
        None => search,
    }
}

struct Restarting {
    search: Box<dyn Search>,
    cutoff: u64,
    schedule: Schedule,
    attempts: u64,
}

impl Search for Restarting {
    fn search(&mut self, run: &mut Run) -> Ending {
        let ending = self.attempt_until_solved(run);
        run.steps += std::mem::take(&mut run.earlier_steps);
        ending
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        [self.search.facts(), vec![("attempts", self.attempts.to_string())]].concat()
    }
}

impl Restarting {
    fn attempt_until_solved(&mut self, run: &mut Run) -> Ending {
        for attempt in 1..=MOST_ATTEMPTS {
            self.attempts = attempt;
            if attempt > 1 {
                run.restart();
            }
            let factor = if self.schedule == Schedule::Luby { luby(attempt) } else { 1 };
            match run.within(self.cutoff.saturating_mul(factor), |run| self.search.search(run))? {
                Some(conclusion) if conclusion.status != Status::Failed => return Ok(conclusion),
                // A search that goes on after a solution may have been cut with one in hand.
                _ if run.best() == 0 => return Ok(Conclusion::SOLVED),
                _ => run.poll()?,
            }
        }
        Ok(Conclusion::failed(if has_solution(run.n) {
            "It made 100,000 attempts, which is the most that a run may have. A larger restart_after may help."
        } else {
            "It made 100,000 attempts, which is the most that a run may have. This board has no solution."
        }))
    }
}

/// The sequence of Luby, Sinclair and Zuckerman, from 1. Each power of two follows two copies of all before it.
fn luby(mut attempt: u64) -> u64 {
    while !(attempt + 1).is_power_of_two() {
        attempt -= (1 << attempt.ilog2()) - 1;
    }
    attempt.div_ceil(2)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_luby_sequence_starts_as_it_should() {
        assert_eq!(
            Vec::from_iter((1..=16).map(super::luby)),
            [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8, 1]
        );
    }
}
