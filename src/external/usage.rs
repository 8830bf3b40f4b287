//! The peak memory and the CPU time of a solver.
//!
//! Linux starts a child's peak memory at the size of its parent, and nqbench may hold millions of rows. So a
//! fresh copy of nqbench, the meter, starts the solver. It reports on the last line of standard error.

use std::path::PathBuf;
use std::process::ExitStatus;
use std::sync::OnceLock;
use std::time::Duration;

use super::options::{self, RECORD};
use crate::search::{Measure, Setting, Unit};

pub const MEMORY: Measure =
    Measure { words: "peak memory", unit: Unit::Named("KB"), ..Measure::extra("memory_kb") };
pub const CPU_TIME: Measure =
    Measure { words: "CPU time", unit: Unit::Microseconds, ..Measure::extra("cpu_us") };

/// What a solver's grid may record, by its name in `record`.
pub const OFFERED: [(&str, Measure); 2] = [("memory", MEMORY), ("cpu_time", CPU_TIME)];

/// The first argument of a meter. The solver's command follows it.
pub const METER_FLAG: &str = "--meter";
/// ASCII's record separator starts the meter's report.
#[cfg(unix)]
pub(super) const REPORT_MARK: char = '\u{1e}';

/// This program's path, if it has nqbench's command line.
pub(super) static OWN_PATH: OnceLock<PathBuf> = OnceLock::new();

/// The measures that a setting records, each with its name in `record`.
pub fn recorded_by(setting: &Setting) -> Vec<(&'static str, Measure)> {
    if setting.command().is_none() {
        return Vec::new();
    }
    let words = options::words(setting, RECORD).unwrap_or_default();
    OFFERED.into_iter().filter(|(name, _)| words.iter().any(|word| word == name)).collect()
}

/// A program that only uses the library needs an installed nqbench.
pub(super) fn find_meter() -> Result<PathBuf, String> {
    if !cfg!(unix) {
        return Err(
            "a solver's memory and CPU time can be recorded only on Linux and macOS; remove `record`"
                .to_owned(),
        );
    }
    let path = OWN_PATH.get().cloned().or_else(|| which::which("nqbench").ok());
    path.ok_or_else(|| {
        "recording memory or CPU time needs the program nqbench on the PATH; install it".to_owned()
    })
}

/// What the meter has seen.
pub struct Usage {
    pub status: ExitStatus,
    /// It leaves out the meter's own start.
    pub duration: Duration,
    pub(super) peak_kilobytes: u64,
    pub(super) cpu_microseconds: u64,
}

impl Usage {
    pub fn get(&self, measure: Measure) -> f64 {
        if measure == MEMORY { self.peak_kilobytes as f64 } else { self.cpu_microseconds as f64 }
    }
}
