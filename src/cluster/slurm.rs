//! The two Slurm commands that nqbench uses.

use std::fmt;
use std::io::{ErrorKind, Write};
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};

use crate::support::error::{Error, Result};

/// The states that a job never leaves.
const ENDED: [&str; 9] = [
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "TIMEOUT",
];

#[derive(Clone, Serialize, Deserialize)]
pub struct JobId {
    id: u64,
    cluster: Option<String>,
}

impl fmt::Display for JobId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id.fmt(f)
    }
}

pub fn require() -> Result<()> {
    which::which("sbatch").map(drop).map_err(|_| not_found("sbatch"))
}

fn not_found(program: &str) -> Error {
    Error::Failed(format!(
        "cannot find `{program}`; submit from a Slurm login node, or use `nqbench run --shard I/K` with \
         another scheduler"
    ))
}

fn call(program: &str, arguments: &[String], input: &str) -> Result<String> {
    let failed = |error: std::io::Error| {
        if error.kind() == ErrorKind::NotFound {
            not_found(program)
        } else {
            Error::Failed(format!("cannot run `{program}`: {error}"))
        }
    };
    let mut command = Command::new(program);
    // Variables such as SQUEUE_ACCOUNT would hide a job from `squeue`, even when it is asked for by its id.
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("SQUEUE_")) {
        command.env_remove(name);
    }
    let mut child = command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(failed)?;
    // A program that refuses its options ends before it reads. Its own message says more than this error.
    let _ = child.stdin.take().map(|mut stdin| stdin.write_all(input.as_bytes()));
    let output = child.wait_with_output().map_err(failed)?;
    if !output.status.success() {
        let cause = String::from_utf8_lossy(&output.stderr);
        return Err(Error::Failed(format!("`{program}` failed: {}", cause.trim())));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// `options` must hold `--parsable`.
pub fn sbatch(options: &[String], script: &str) -> Result<JobId> {
    let printed = call("sbatch", options, script)?;
    let parse = |line: &str| {
        let (id, cluster) =
            line.split_once(';').map_or((line, None), |(id, cluster)| (id, Some(cluster.to_owned())));
        Some(JobId { id: id.parse().ok()?, cluster })
    };
    printed
        .lines()
        .rev()
        .find_map(|line| parse(line.trim()))
        .ok_or_else(|| Error::Failed(format!("`sbatch` printed no job id, but: {}", printed.trim())))
}

impl JobId {
    fn cluster_option(&self) -> Option<String> {
        self.cluster.as_ref().map(|cluster| format!("--clusters={cluster}"))
    }

    pub fn cancel_command(&self) -> String {
        let cluster = self.cluster_option().map(|option| format!("{option} ")).unwrap_or_default();
        format!("scancel {cluster}{self}")
    }

    /// The options for a job that waits for this one. Slurm knows a job's id only on its own cluster.
    pub fn options_to_follow(&self) -> Vec<String> {
        // `afterany` also runs after cancelled tasks, where `afterok` would wait for ever.
        self.cluster_option().into_iter().chain([format!("--dependency=afterany:{self}")]).collect()
    }

    /// How many of the job's tasks are waiting or running. This needs no accounting database.
    pub fn unfinished(&self) -> Result<usize> {
        let mut options =
            ["--array", "--noheader", "--states=all", "--format=%T"].map(str::to_owned).to_vec();
        options.push(format!("--jobs={}", self.id));
        options.extend(self.cluster_option());
        match call("squeue", &options, "") {
            // Slurm forgets a job some minutes after its end.
            Err(error) if error.to_string().contains("Invalid job id") => Ok(0),
            listing => Ok(listing?
                .lines()
                .map(str::trim)
                .filter(|state| !state.is_empty() && !state.starts_with("CLUSTER") && !ENDED.contains(state))
                .count()),
        }
    }
}
