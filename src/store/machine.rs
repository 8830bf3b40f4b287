//! The machine that made some rows.

use std::fs;

use serde::{Deserialize, Serialize};

use crate::support::simd;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub cpu: String,
    pub system: String,
    pub vectors: String,
    pub threads: usize,
}

impl Machine {
    pub fn this(threads: usize) -> Self {
        let described = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model = described.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
        let cpu = model
            .map(|(_, name)| name.trim().to_owned())
            .or_else(|| std::env::var("PROCESSOR_IDENTIFIER").ok());
        Self {
            cpu: cpu.unwrap_or_else(|| format!("{} processor", std::env::consts::ARCH)),
            system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            vectors: simd::name().unwrap_or("baseline").to_owned(),
            threads,
        }
    }
}
