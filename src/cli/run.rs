use std::path::PathBuf;
use std::time::Instant;

use super::Exit;
use super::options::{Frozen, Out, Project, Threads};
use super::output::{Bar, print_table};
use super::report::{Publisher, fail_on_errors};
use super::signals::Interrupt;
use crate::analysis::Study;
use crate::experiment::Entry;
use crate::report::{plan, write_summary};
use crate::runner::{Job, Missing, ShardDone, thread_pool};
use crate::search::Registry;
use crate::store::{Claim, Results, Saved, Shard};
use crate::support::files;
use crate::support::names::one_line;
use crate::support::numbers::{counted, duration, grouped};
use crate::tuning;

/// Run what is missing of an experiment, and write its results, figures and report
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  nqbench run experiments/beam.toml\n  nqbench run \
                        experiments/beam.toml --dry-run")]
pub struct Args {
    /// Experiment files, or the manifest.toml of earlier results
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    out: Out,
    #[command(flatten)]
    threads: Threads,
    /// Set the stored runs aside, under results/NAME/retired, and start again
    #[arg(long, conflicts_with = "shard")]
    fresh: bool,
    /// List the settings and the number of runs, and touch nothing
    #[arg(long)]
    dry_run: bool,
    /// Go on with a setting even if its first ten runs all end in an error
    #[arg(long)]
    keep_going: bool,
    /// Do only share I of K, with I from 0; `nqbench merge` joins the shares
    #[arg(long, value_name = "I/K")]
    shard: Option<Shard>,
    #[command(flatten)]
    output: Publisher,
    #[command(flatten)]
    frozen: Frozen,
}

impl Args {
    pub fn execute(self, registry: &Registry) -> Exit {
        let interrupt = Interrupt::watch();
        let mut projects = self.out.read_all(&self.files, self.frozen.frozen.as_deref(), registry)?;
        if self.dry_run {
            return projects.iter_mut().try_for_each(|project| self.show_plan(project));
        }
        projects.iter().try_for_each(|project| self.job(project, &interrupt).check_programs())?;
        let mut errors = Vec::new();
        for project in &mut projects {
            let shard = self
                .shard
                .map(|Shard { index, count }| format!(" --shard {index}/{count}"))
                .unwrap_or_default();
            interrupt.advise(format!(
                "Interrupted. Every finished run is kept; to go on: {}{shard}",
                project.command("run")
            ));
            errors.extend(match self.shard {
                Some(shard) => self.run_shard(project, shard, &interrupt)?,
                None => self.run_whole(project, &interrupt)?,
            });
            interrupt.check()?;
        }
        fail_on_errors(errors.into_iter().map(Some))
    }

    fn job<'a>(&self, Project { experiment, folders }: &'a Project, interrupt: &'a Interrupt) -> Job<'a> {
        Job {
            experiment,
            folders,
            threads: self.threads.threads,
            cancel: &interrupt.cancel,
            keep_going: self.keep_going,
        }
    }

    /// Gives every cell that is to be run here its winner.
    fn tune(&self, project: &mut Project, interrupt: &Interrupt) -> Exit {
        project.adopt_winners()?;
        let name = &project.experiment.name;
        let started = Instant::now();
        let mut bar = Bar::new(&format!("tuning {name}"), "runs", !self.output.quiet);
        let new_runs = tuning::tune(&self.job(project, interrupt), self.shard, &mut bar)?;
        drop(bar);
        if new_runs > 0 {
            let took = duration(started.elapsed().as_secs_f64() * 1e6);
            self.output.tell(format!("{name}: {} in {took}", counted(new_runs, "tuning run")));
        }
        project.adopt_winners()?;
        if project.experiment.entries.iter().any(Entry::awaits_tuning) { interrupt.check() } else { Ok(()) }
    }

    fn show_plan(&self, project: &mut Project) -> Exit {
        if !self.fresh {
            project.adopt_winners()?;
        }
        let Project { experiment, folders } = &*project;
        let results = if self.fresh { Results::default() } else { Results::load(experiment, folders)? };
        let missing = Missing::find(experiment, &results, self.shard);
        experiment.notes.iter().for_each(|note| self.output.tell(format_args!("note: {}", one_line(note))));
        let study = Study::new(experiment, &results, None);
        print_table(
            self.output.table.format,
            || plan::records(&study, &missing),
            || plan::document(&study, &missing),
        )
    }

    /// Returns messages about the `error` rows and the settings that were stopped.
    fn run_whole(&self, project: &mut Project, interrupt: &Interrupt) -> Exit<Vec<String>> {
        if !self.output.no_report {
            files::prepare_folder(&project.folders.plots)?;
        }
        let claim = Claim::take(&project.folders, self.fresh)?;
        self.tune(project, interrupt)?;
        let Project { experiment, folders } = &*project;
        let started = Instant::now();
        let mut bar = Bar::new(&experiment.name, "runs", !self.output.quiet);
        let (Saved { mut results, ticket, notices }, new_runs) =
            self.job(project, interrupt).run(claim, &mut bar)?;
        let stops = bar.into_stops();
        let took = duration(started.elapsed().as_secs_f64() * 1e6);
        let stored = grouped(results.stored());
        let wanted = grouped(experiment.total_runs());
        self.output.tell(format!(
            "{}: {} in {took}; {stored} of {wanted} are stored",
            experiment.name,
            counted(new_runs, "new run")
        ));
        notices.iter().for_each(|notice| self.output.tell(notice));
        if interrupt.cancel.requested() {
            write_summary(&Study::new(experiment, &results, None), folders, &ticket)?;
            return Err(interrupt.stop());
        }
        let errors = thread_pool(self.threads.threads)?
            .install(|| self.output.publish(project, &mut results, &ticket, vec![folders.runs()]))?;
        Ok(errors.into_iter().chain(stops).collect())
    }

    fn run_shard(&self, project: &mut Project, shard: Shard, interrupt: &Interrupt) -> Exit<Vec<String>> {
        self.tune(project, interrupt)?;
        let experiment = &project.experiment;
        let mut bar = Bar::new(&experiment.name, "runs", !self.output.quiet);
        let ShardDone { new_runs, unfinished, path } =
            self.job(project, interrupt).run_shard(shard, &mut bar)?;
        let stops = bar.into_stops();
        let place = path.map(|path| format!(" in {}", path.display())).unwrap_or_default();
        self.output.tell(format!(
            "{}, shard {} of {}: {}{place}",
            experiment.name,
            shard.index,
            shard.count,
            counted(new_runs, "new run")
        ));
        interrupt.check()?;
        self.output.tell(format!("when all shards are done: {}", project.command("merge")));

        let errors = (unfinished > 0).then(|| {
            let left_out = if stops.is_empty() { "" } else { " or were left out" };
            format!(
                "{}: {} of this shard ended in an error{left_out}; its `note` column says why",
                experiment.name,
                counted(unfinished, "run")
            )
        });
        Ok(errors.into_iter().chain(stops).collect())
    }
}
