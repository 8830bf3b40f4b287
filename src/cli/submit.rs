use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::value_parser;

use super::Exit;
use super::merge::merge;
use super::options::{Out, TableFormat};
use super::output::{even_if_unread, print, progress_bar, say};
use super::report::Publisher;
use super::signals::Interrupt;
use crate::cluster::{SlurmOptions, Submission, Submitted};
use crate::report::Format;
use crate::search::Registry;
use crate::store::Shard;
use crate::support::error::Result;
use crate::support::numbers::counted;

/// Slurm is asked often at first, and then more and more rarely, to spare its controller.
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// Run an experiment's missing shards as a Slurm job array, followed by a merge
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nqbench submit experiments/beam.toml --shards 8 --cpus 2 --time 10:00 \
                        --dry-run -- --account=lab")]
pub struct Args {
    /// The experiment file
    file: PathBuf,
    /// How many shares to split it into
    #[arg(long, value_name = "K", value_parser = value_parser!(u32).range(1..=i64::from(Shard::MAX_COUNT)))]
    shards: u32,
    /// Cores for each shard
    #[arg(long, alias = "cpus-per-task", value_name = "N", default_value = "1", value_parser = value_parser!(u32).range(1..=4096))]
    cpus: u32,
    /// The time limit of each job, as sbatch reads it
    #[arg(long)]
    time: Option<String>,
    /// The Slurm partition
    #[arg(long)]
    partition: Option<String>,
    /// The most shards that may run at once
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    throttle: Option<u32>,
    /// Show the sbatch calls and their scripts, and submit nothing
    #[arg(long)]
    dry_run: bool,
    /// Show progress until the merge is done, and exit as `nqbench merge` does
    #[arg(long)]
    wait: bool,
    #[command(flatten)]
    out: Out,
    /// Further sbatch options, for both jobs
    #[arg(last = true, value_name = "SBATCH_OPTION")]
    sbatch: Vec<String>,
}

impl Args {
    pub fn execute(self, registry: &Registry) -> Exit {
        let interrupt = Interrupt::watch();
        let mut project = self.out.read(&self.file, registry)?;
        project.adopt_winners()?;
        let Self { shards, cpus, time, partition, throttle, sbatch, .. } = self;
        let options = SlurmOptions { shards, cpus, time, partition, throttle, sbatch };
        let Some(submission) = Submission::plan(&project.experiment, &project.folders, &options)? else {
            say(format_args!(
                "Nothing to submit: every run is stored. `{}` writes the results and the report.",
                project.command("merge")
            ));
            return Ok(());
        };
        if self.dry_run {
            return print(submission.show());
        }
        let submitted = submission.send()?;
        let (runs, tasks) = (counted(submission.runs, "run"), counted(submission.tasks, "shard"));
        say(format_args!(
            "submitted {runs} in {tasks}, and their merge; the logs go to {}",
            submission.folder.display()
        ));
        even_if_unread(print(format!("{}\n", submitted.array)))?;
        if !self.wait {
            return Ok(());
        }
        interrupt.advise(format!(
            "Stopped waiting. The jobs go on; `{}` ends them.",
            submitted.array.cancel_command()
        ));
        wait(&submitted, submission.tasks, &interrupt)?;
        // The shards have tuned their cells in the meantime.
        project.adopt_winners()?;
        let publisher =
            Publisher { table: TableFormat { format: Format::Text }, no_report: false, quiet: false };
        // Only a merge can say that the experiment is complete: Slurm reports success for cancelled tasks.
        merge(&project, &publisher, &interrupt)
    }
}

/// How many of the array's tasks have ended, and whether the merge has too.
fn progress(Submitted { array, merge }: &Submitted, tasks: usize) -> Result<(usize, bool)> {
    let ended = tasks.saturating_sub(array.unfinished()?);
    let is_over = ended == tasks && merge.as_ref().map_or(Ok(0), |merge| merge.unfinished())? == 0;
    Ok((ended, is_over))
}

fn wait(submitted: &Submitted, tasks: usize, interrupt: &Interrupt) -> Exit {
    /// A busy or restarting Slurm fails to answer for a while.
    const PATIENCE: Duration = Duration::from_secs(600);
    let bar = progress_bar(&format!("job {}", submitted.array), "shards", true);
    let mut pause = FIRST_PAUSE;
    let mut reported = 0;
    let mut failing_since: Option<Instant> = None;
    bar.set_length(tasks as u64);
    loop {
        match progress(submitted, tasks) {
            Ok((ended, is_over)) => {
                failing_since = None;
                bar.set_position(ended as u64);
                if bar.is_hidden() && ended != std::mem::replace(&mut reported, ended) {
                    say(format_args!("{ended} of {tasks} shards have ended"));
                }
                if is_over {
                    return Ok(());
                }
            }
            Err(error) => match failing_since {
                Some(since) if since.elapsed() > PATIENCE => return Err(error.into()),
                Some(_) => {}
                None => {
                    say(format_args!("note: {error}; nqbench will keep asking for ten minutes"));
                    failing_since = Some(Instant::now());
                }
            },
        }
        std::thread::sleep(pause);
        interrupt.check()?;
        pause = pause.mul_f64(1.05).min(LONGEST_PAUSE);
    }
}
