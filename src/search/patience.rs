//! Giving up after some steps without a better board, for any search that goes in steps.

use super::{Kind, Parameter, Setting};

pub const PATIENCE: Parameter = Parameter::new(
    "patience",
    Kind::Integer { default: None, min: 1, max: 10i64.pow(18) },
    "Give up after this many steps in a row without a better board",
)
.optional();

pub struct Patience {
    steps: u64,
    /// The step that found the best board of the current attempt.
    pub last_gain: u64,
}

impl Patience {
    pub fn of(setting: &Setting) -> Self {
        Self { steps: setting.optional_integer(&PATIENCE).unwrap_or(u64::MAX), last_gain: 0 }
    }

    pub fn has_limit(&self) -> bool {
        self.steps < u64::MAX
    }

    #[inline(always)]
    pub fn is_lost(&self, steps_done: u64) -> bool {
        steps_done - self.last_gain >= self.steps
    }
}
