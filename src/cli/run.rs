use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::Exit;
use super::options::{Frozen, Out, Threads};
use super::output::{print_table, show_progress};
use super::report::{Publisher, fail_on_errors};
use super::signals::Interrupt;
use crate::analysis::Study;
use crate::pipeline::{Pipeline, Project, Tuned};
use crate::report::{Document, Format, plan, readings};
use crate::runner::{Done, Missing, ShardDone};
use crate::search::Registry;
use crate::store::{Reading, Results, Saved, Shard, load_experiment, load_for_planning};
use crate::support::names::{listed, one_line};
use crate::support::numbers::{counted, duration, grouped};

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
        let load = if self.dry_run { load_for_planning } else { load_experiment };
        let read = |file: &Path| {
            Ok(Project::new(load(file, self.frozen.frozen.as_deref(), registry)?, &self.out.out))
        };
        let mut projects = Out::read_all(&self.files, read)?;
        if self.dry_run {
            return projects.iter_mut().try_for_each(|project| self.show_plan(project));
        }
        projects.iter().try_for_each(|project| project.experiment.check_ready())?;
        let mut pipeline = self.output.pipeline(self.threads.threads, &interrupt)?;
        pipeline.fresh = self.fresh;
        pipeline.keep_going = self.keep_going;
        let mut errors = Vec::new();
        for (place, project) in projects.iter_mut().enumerate() {
            // An earlier experiment may just have changed what this one imports.
            if place > 0 && !project.experiment.imported.is_empty() {
                *project = self.out.read(&project.experiment.path, registry)?;
            }
            let mut command = project.command("run");
            if let Some(Shard { index, count }) = self.shard {
                command += &format!(" --shard {index}/{count}");
            }
            interrupt.advise(format!("Interrupted. Every finished run is kept; to go on: {command}"));
            errors.extend(match self.shard {
                Some(shard) => self.run_shard(&pipeline, project, shard, &interrupt)?,
                None => self.run_whole(&pipeline, project, &interrupt)?,
            });
            interrupt.check()?;
        }
        fail_on_errors(errors)
    }

    /// Says how long the tuning took, and returns what came after it.
    fn after_tuning<T>(&self, name: &str, tuned: Tuned<T>, interrupt: &Interrupt) -> Exit<T> {
        if tuned.tuning_runs > 0 {
            let runs = counted(tuned.tuning_runs, "tuning run");
            self.output.tell(format!("{name}: {runs} in {}", shown(tuned.tuning_time)));
        }
        tuned.then.ok_or_else(|| interrupt.stop())
    }

    fn show_readings(&self, first_readings: &[Reading]) {
        const MOST_SHOWN: usize = 12;
        for reading in first_readings.iter().take(MOST_SHOWN) {
            let [heading, lines] =
                readings::example(reading).map(|block| Document(vec![block]).render(Format::Text));
            self.output.tell(heading + &lines);
        }
        if first_readings.len() > MOST_SHOWN {
            self.output.tell("The report shows what was read from the other solvers.\n");
        }
    }

    fn show_plan(&self, project: &mut Project) -> Exit {
        if !self.fresh {
            project.adopt_winners()?;
        }
        let Project { experiment, folders } = &*project;
        let results = if self.fresh { Results::default() } else { Results::load(experiment, folders)? };
        let missing = Missing::find(experiment, &results, self.shard);
        experiment.notes.iter().for_each(|note| self.output.tell(format_args!("note: {}", one_line(note))));
        if let Some(plugins) = experiment.plugins {
            self.output.tell(format_args!("note: a run executes {}", one_line(&listed(plugins.sources()))));
        }
        let study = Study::new(experiment, &results, None);
        print_table(
            self.output.table.format,
            || plan::records(&study, &missing),
            || plan::document(&study, &missing),
        )
    }

    /// Returns messages about the `error` rows and the settings that were stopped.
    fn run_whole(
        &self,
        pipeline: &Pipeline,
        project: &mut Project,
        interrupt: &Interrupt,
    ) -> Exit<Vec<String>> {
        let name = project.experiment.name.clone();
        let started = Instant::now();
        let tuned = pipeline.run(project, &mut show_progress(&name, !self.output.quiet))?;
        let took = shown(started.elapsed() - tuned.tuning_time);
        let (Saved { mut results, ticket, notices }, Done { new_runs, stops, first_readings }) =
            self.after_tuning(&name, tuned, interrupt)?;
        self.show_readings(&first_readings);
        let new_runs = counted(new_runs, "new run");
        let stored = grouped(results.stored());
        let wanted = grouped(project.experiment.total_runs());
        self.output.tell(format!("{name}: {new_runs} in {took}; {stored} of {wanted} are stored"));
        notices.iter().for_each(|notice| self.output.tell(notice));
        let published = pipeline.publish(project, &mut results, &ticket)?;
        interrupt.check()?;
        let errors = self.output.show(&published, Some(project.folders.runs()))?;
        Ok(errors.into_iter().chain(stops).collect())
    }

    fn run_shard(
        &self,
        pipeline: &Pipeline,
        project: &mut Project,
        shard: Shard,
        interrupt: &Interrupt,
    ) -> Exit<Vec<String>> {
        let name = project.experiment.name.clone();
        let tuned = pipeline.run_shard(project, shard, &mut show_progress(&name, !self.output.quiet))?;
        let ShardDone { done: Done { new_runs, stops, first_readings }, unfinished, path } =
            self.after_tuning(&name, tuned, interrupt)?;
        self.show_readings(&first_readings);
        let place = path.map(|path| format!(" in {}", path.display())).unwrap_or_default();
        self.output.tell(format!(
            "{name}, shard {} of {}: {}{place}",
            shard.index,
            shard.count,
            counted(new_runs, "new run")
        ));
        interrupt.check()?;
        self.output.tell(format!("when all shards are done: {}", project.command("merge")));

        let errors = (unfinished > 0).then(|| {
            let left_out = if stops.is_empty() { "" } else { " or were left out" };
            format!(
                "{name}: {} of this shard ended in an error{left_out}; its `note` column says why",
                counted(unfinished, "run")
            )
        });
        Ok(errors.into_iter().chain(stops).collect())
    }
}

fn shown(time: Duration) -> String {
    duration(time.as_secs_f64() * 1e6)
}
