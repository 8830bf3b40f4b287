use std::path::PathBuf;

use super::Exit;
use super::options::{Frozen, Out};
use super::report::{Publisher, fail_on_errors};
use super::signals::Interrupt;
use crate::cluster;
use crate::pipeline::Project;
use crate::search::Registry;
use crate::store::{Saved, collect_winners};

/// Join an experiment's shards into its results and report
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nqbench run experiments/beam.toml --shard 0/2\n  nqbench run \
                        experiments/beam.toml --shard 1/2\n  nqbench merge experiments/beam.toml")]
pub struct Args {
    /// The experiment file
    file: PathBuf,
    #[command(flatten)]
    out: Out,
    #[command(flatten)]
    output: Publisher,
    #[command(flatten)]
    frozen: Frozen,
}

impl Args {
    pub fn execute(self, registry: &Registry) -> Exit {
        let interrupt = Interrupt::watch();
        let Project { experiment, folders } =
            self.out.read_only(&self.file, self.frozen.frozen.as_deref(), registry)?;
        collect_winners(&folders)?;
        let project = Project::as_stored(experiment, &folders.out)?;
        merge(&project, &self.output, &interrupt)
    }
}

pub fn merge(project: &Project, publisher: &Publisher, interrupt: &Interrupt) -> Exit {
    let Saved { mut results, ticket, notices } = cluster::merge(&project.experiment, &project.folders)?;
    notices.iter().for_each(|notice| publisher.tell(notice));
    let published = publisher.pipeline(None, interrupt)?.publish(project, &mut results, &ticket)?;
    interrupt.check()?;
    let errors = publisher.show(&published, Some(project.folders.runs()))?;
    let gap = cluster::gap(&project.experiment, &results);
    fail_on_errors(gap.into_iter().chain(errors).collect())
}
