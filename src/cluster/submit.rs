//! A job array of shards, and a merge that waits for it.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::slurm::{self, JobId};
use crate::experiment::Experiment;
use crate::runner::Missing;
use crate::store::{Folders, Results, stamp};
use crate::support::error::{Error, Result, cannot};
use crate::support::files;
use crate::support::names::shell_word;
use crate::support::numbers::counted;

pub struct SlurmOptions {
    pub shards: u32,
    pub cpus: u32,
    pub time: Option<String>,
    pub partition: Option<String>,
    /// The most tasks that may run at once.
    pub throttle: Option<u32>,
    /// Further options, for both jobs.
    pub sbatch: Vec<String>,
}

/// The options and the script of one `sbatch` call.
struct Batch {
    options: Vec<String>,
    script: String,
}

impl Batch {
    fn new(name: &str, log: &str, own_options: Vec<String>, command: &str, slurm: &SlurmOptions) -> Self {
        let mut options = vec![
            "--parsable".to_owned(),
            format!("--job-name=nqbench-{name}"),
            format!("--output={log}.log"),
            // A requeued task would otherwise truncate its log.
            "--open-mode=append".to_owned(),
        ];
        options.extend(own_options);
        options.extend(slurm.time.as_ref().map(|time| format!("--time={time}")));
        options.extend(slurm.partition.as_ref().map(|partition| format!("--partition={partition}")));
        options.extend(slurm.sbatch.iter().cloned());
        // With `exec`, Slurm's SIGTERM reaches nqbench, which then saves its rows.
        Self { options, script: format!("#!/bin/sh\nexec {command}\n") }
    }
}

pub struct Submission<'a> {
    experiment: &'a Experiment,
    /// Holds the frozen experiment and the logs.
    pub folder: PathBuf,
    pub runs: u64,
    pub tasks: usize,
    array: Batch,
    merge: Batch,
}

#[derive(Serialize, Deserialize)]
pub struct Submitted {
    pub array: JobId,
    pub merge: Option<JobId>,
}

impl<'a> Submission<'a> {
    /// Plans the shards that have work left. `None` if there is none.
    pub fn plan(experiment: &'a Experiment, folders: &Folders, slurm: &SlurmOptions) -> Result<Option<Self>> {
        experiment.check_ready()?;
        let results = Results::load_to_extend(experiment, folders, None)?;
        let missing = Missing::find(experiment, &results, None);
        let tasks = missing.shards(slurm.shards);
        let folder = absolute(&folders.results.join("slurm").join(stamp()))?;
        // Slurm takes a backslash as a sign to expand nothing, drops it, and then fails the job.
        if text(&folder)?.contains('\\') {
            return Err(Error::BadInput(format!(
                "Slurm cannot write logs to {}, because of the backslash; use another --out",
                folder.display()
            )));
        }
        let program = quoted(&std::env::current_exe().map_err(cannot("find", Path::new("nqbench")))?)?;
        let file = quoted(&absolute(&experiment.path)?)?;
        let frozen = quoted(&folder.join(FROZEN))?;
        let out = quoted(&absolute(&folders.out)?)?;
        let arguments = format!("{file} --frozen {frozen} --out {out}");
        let logs = text(&folder)?.replace('%', "%%");
        let throttle = slurm.throttle.map(|most| format!("%{most}")).unwrap_or_default();
        let array_options = vec![
            format!("--array={}{throttle}", super::ranges(&tasks)),
            format!("--cpus-per-task={}", slurm.cpus),
        ];
        let run = format!(
            r#"{program} run {arguments} --shard "$SLURM_ARRAY_TASK_ID/{}" --threads "${{SLURM_CPUS_PER_TASK:-1}}""#,
            slurm.shards
        );
        let array = Batch::new("shard", &format!("{logs}/shard-%a"), array_options, &run, slurm);
        let merge_command = format!("{program} merge {arguments}");
        let merge = Batch::new("merge", &format!("{logs}/merge"), Vec::new(), &merge_command, slurm);
        if tasks.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self { experiment, folder, runs: missing.total(), tasks: tasks.len(), array, merge }))
    }

    /// Both calls, as a shell would take them.
    pub fn show(&self) -> String {
        let call = |Batch { options, script }: &Batch, more: &str| {
            let options: String =
                options.iter().map(|option| format!(" \\\n  {}", shell_word(option))).collect();
            format!("sbatch{options}{more} <<'END_OF_SCRIPT'\n{script}END_OF_SCRIPT\n")
        };
        let array = call(&self.array, "");
        let merge = call(&self.merge, " \\\n  --dependency=afterany:ARRAY_JOB_ID");
        format!("{array}\n{merge}")
    }

    pub fn send(&self) -> Result<Submitted> {
        slurm::require()?;
        let record = self.folder.with_file_name("submitted.toml");
        let earlier =
            std::fs::read_to_string(&record).ok().and_then(|text| toml::from_str::<Submitted>(&text).ok());
        if let Some(Submitted { array, .. }) = earlier
            && let left @ 1.. = array.unfinished()?
        {
            return Err(Error::Failed(format!(
                "job {array} still has {} queued or running; wait for it, or end it with `{}`",
                counted(left, "task"),
                array.cancel_command()
            )));
        }
        files::create_folder(&self.folder)?;
        files::replace_with(&self.folder.join(FROZEN), &self.experiment.text)?;
        let array = slurm::sbatch(&self.array.options, &self.array.script)?;

        let merge_options = [&self.merge.options[..], &array.options_to_follow()].concat();
        let merge = slurm::sbatch(&merge_options, &self.merge.script);
        let submitted = Submitted { array, merge: merge.as_ref().ok().cloned() };
        files::replace_with(&record, toml::to_string(&submitted).expect("job ids are plain data"))?;
        merge.map_err(|error| {
            Error::Failed(format!(
                "job {} is queued, but its merge is not; run `nqbench merge` after it. {error}",
                submitted.array
            ))
        })?;
        Ok(submitted)
    }
}

/// The copy that the jobs read, so that an edit while they wait cannot change them.
const FROZEN: &str = "experiment.toml";

fn absolute(path: &Path) -> Result<PathBuf> {
    std::path::absolute(path).map_err(cannot("find", path))
}

fn text(path: &Path) -> Result<&str> {
    path.to_str().ok_or_else(|| {
        Error::BadInput(format!("{} is not UTF-8, so a job script cannot name it; rename it", path.display()))
    })
}

fn quoted(path: &Path) -> Result<String> {
    text(path).map(shell_word)
}
