use std::path::PathBuf;

use super::Exit;
use super::options::{Out, Threads};
use super::output::{even_if_unread, print, say};
use super::signals::Interrupt;
use crate::pipeline::Pipeline;
use crate::runner::verify::{Depth, Verdict, verify};
use crate::search::Registry;
use crate::store::Results;
use crate::support::error::Error;
use crate::support::names::one_line;
use crate::support::numbers::{counted, grouped};

const MOST_FAULTS_SHOWN: usize = 50;

/// Recheck every stored board, and replay a sample of the runs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nqbench verify experiments/beam.toml --all")]
pub struct Args {
    /// The experiment file
    file: PathBuf,
    /// Replay every run
    #[arg(long)]
    all: bool,
    /// Replay external solvers and Python plug-ins too, which executes their code
    #[arg(long)]
    external: bool,
    #[command(flatten)]
    out: Out,
    #[command(flatten)]
    threads: Threads,
}

impl Args {
    pub fn execute(self, registry: &Registry) -> Exit {
        let interrupt = Interrupt::watch();
        let mut project = if self.external {
            self.out.read(&self.file, registry)?
        } else {
            self.out.read_only(&self.file, None, registry)?
        };
        project.adopt_winners()?;
        let (experiment, folders) = (&project.experiment, &project.folders);
        let results = project.require_runs(Results::load_as_is(experiment, folders)?)?;
        let pipeline = Pipeline::new(self.threads.threads, &interrupt.cancel)?;
        let depth = Depth { replay_all: self.all, replay_external: self.external };
        let Verdict { checked, replayed, faults } = verify(&pipeline.job(&project), &results, depth)?;
        interrupt.check()?;
        if !self.external && experiment.has_commands() {
            say("note: external solvers were not replayed; --external executes their commands");
        }
        if !self.external && experiment.entries.iter().any(|entry| entry.setting.uses_python()) {
            say("note: runs with Python parts were not replayed; --external executes their files");
        }
        if !experiment.imported.is_empty() {
            say("note: imported runs were not verified here; the report says what their boards show");
        }
        let work = format!("checked {} and replayed {}", counted(checked, "row"), grouped(replayed));
        if faults.is_empty() {
            return print(format!("{}: {work}; all hold\n", experiment.name));
        }
        let shown: String =
            faults.iter().take(MOST_FAULTS_SHOWN).map(|fault| one_line(fault) + "\n").collect();
        even_if_unread(print(shown))?;
        let remedy = format!("remove any wrong rows, and `{}` makes them again", project.command("run"));
        Err(Error::Failed(format!(
            "{}: {work}, and found {}; {remedy}",
            folders.runs().display(),
            counted(faults.len(), "fault")
        ))
        .into())
    }
}
