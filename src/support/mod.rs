//! Small tools that know nothing of queens or experiments.

pub mod cancel;
pub mod error;
pub mod files;
pub mod names;
pub mod numbers;
pub mod order;
pub mod page;
pub mod parallel;
pub mod sheet;
pub mod simd;
pub mod spelling;
pub mod stopwatch;
