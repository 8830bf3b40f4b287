use std::path::PathBuf;

use super::Exit;
use super::options::{Out, TableFormat};
use super::output::{even_if_unread, print_table, say};
use super::signals::Interrupt;
use crate::analysis::reproduction::checks;
use crate::pipeline::{Pipeline, Published};
use crate::report::{Block, Document, Format, reproduction, statuses, summary, tuning};
use crate::search::{Registry, Status};
use crate::store::{Results, Ticket};
use crate::support::error::Error;
use crate::support::names::one_line;
use crate::support::numbers::counted;

/// Rebuild an experiment's tables, figures and report from its stored runs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nqbench report experiments/beam.toml --format latex")]
pub struct Args {
    /// Experiment files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    out: Out,
    /// Print only the table, and errors
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    table: TableFormat,
}

impl Args {
    pub fn execute(self, registry: &Registry) -> Exit {
        let interrupt = Interrupt::watch();
        let publisher = Publisher { table: self.table, no_report: false, quiet: self.quiet };
        let pipeline = publisher.pipeline(None, &interrupt)?;
        let mut errors = Vec::new();
        for project in Out::read_all(&self.files, |file| self.out.read_only(file, None, registry))? {
            if !project.folders.results.is_dir() {
                project.require_runs(Results::default())?;
            }
            // All that the report shows must be read after its ticket is taken, the experiment file too.
            let ticket = Ticket::take(&project.folders)?;
            let project = self.out.open_as_stored(&project.experiment.path, None, registry)?;
            let mut results = project.require_runs(project.results()?)?;
            let published = pipeline.publish(&project, &mut results, &ticket)?;
            interrupt.check()?;
            errors.extend(publisher.show(&published, None)?);
        }
        fail_on_errors(errors)
    }
}

// The last part of `run`, `merge` and `report`.
#[derive(clap::Args)]
pub struct Publisher {
    /// Write only the CSV files and the manifest
    #[arg(long)]
    pub no_report: bool,
    /// Print only the table, and errors
    #[arg(long, short)]
    pub quiet: bool,
    #[command(flatten)]
    pub table: TableFormat,
}

impl Publisher {
    pub fn tell(&self, message: impl std::fmt::Display) {
        if !self.quiet {
            say(message);
        }
    }

    pub fn pipeline(&self, threads: Option<usize>, interrupt: &Interrupt) -> Exit<Pipeline> {
        let mut pipeline = Pipeline::new(threads, &interrupt.cancel)?;
        pipeline.writes_report = !self.no_report;
        Ok(pipeline)
    }

    /// Prints the table, and names the files, among them `runs.csv` if it was written. Returns a message about the
    /// `error` rows, if there are any.
    pub fn show(
        &self,
        Published { study, opening, paths, warnings }: &Published,
        runs: Option<PathBuf>,
    ) -> Exit<Option<String>> {
        even_if_unread(print_table(
            self.table.format,
            || summary::records(study),
            || Document(vec![Block::Table(summary::table(study, true))]),
        ))?;
        if !self.quiet {
            for table in tuning::tables(study).into_iter().chain(statuses::table(study)) {
                say(format_args!("\n{}", Document(vec![Block::Table(table)]).render(Format::Text)));
            }
            let checks = checks(study);
            match opening {
                Some(opening) => say(format_args!("\n{}", opening.document().render(Format::Text))),
                None => reproduction::headline(&checks).iter().for_each(say),
            }
            reproduction::remarks(&checks).iter().for_each(say);
            warnings.iter().for_each(|note| say(format_args!("note: {}", one_line(note))));
            runs.iter().chain(paths).for_each(|path| say(format_args!("wrote {}", path.display())));
        }
        let with_errors = study.own().iter().find(|sample| sample.summary.errors > 0);
        Ok(with_errors.and_then(|sample| {
            let row = sample.rows().find(|row| row.status == Status::Error)?;
            let (runs, setting) =
                (counted(study.errors(), "run"), sample.entry_of(row.repetition).describe());
            Some(format!(
                "{runs} ended in an error, and the next `nqbench run` tries again. The first is {setting}, \
                 seed {}: {}",
                row.seed,
                one_line(row.note)
            ))
        }))
    }
}

pub fn fail_on_errors(messages: Vec<String>) -> Exit {
    if messages.is_empty() { Ok(()) } else { Err(Error::Failed(messages.join("\n")).into()) }
}
