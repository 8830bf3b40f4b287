use std::path::PathBuf;

use super::Exit;
use super::options::{Out, Project, TableFormat};
use super::output::{even_if_unread, print_table, say};
use super::signals::Interrupt;
use crate::analysis::reproduction::checks;
use crate::analysis::{Study, about_study};
use crate::report::{
    Block, Document, Format, reproduction, statuses, summary, tuning, write_report, write_summary,
};
use crate::runner::update_series;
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
        let mut errors = Vec::new();
        for project in self.out.read_all(&self.files, None, registry)? {
            if !project.folders.results.is_dir() {
                project.require_runs(Results::default())?;
            }
            // All that the report shows must be read after its ticket is taken, the experiment file too.
            let ticket = Ticket::take(&project.folders)?;
            let project = self.out.open_as_stored(&project.experiment.path, None, registry)?;
            errors.push(publisher.publish(&project, &mut project.stored()?, &ticket, Vec::new())?);
            interrupt.check()?;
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

    /// Writes the files and prints the table. Returns a message about the `error` rows, if there are any.
    pub fn publish(
        &self,
        Project { experiment, folders }: &Project,
        results: &mut Results,
        ticket: &Ticket,
        mut written: Vec<PathBuf>,
    ) -> Exit<Option<String>> {
        let has_series = update_series(experiment, folders, results, ticket)?;
        written.extend(has_series.then(|| folders.series()));
        let study = Study::new(experiment, results, None);
        written.extend(write_summary(&study, folders, ticket)?);
        let mut notes = [about_study(&study), tuning::warnings(&study)].concat();
        if !self.no_report {
            let report = write_report(&study, folders, ticket)?;
            written.extend(report.paths);
            notes.extend(report.warnings);
        }
        even_if_unread(print_table(
            self.table.format,
            || summary::records(&study),
            || Document(vec![Block::Table(summary::table(&study, true))]),
        ))?;
        if !self.quiet {
            for table in tuning::tables(&study).into_iter().chain(statuses::table(&study)) {
                say(format_args!("\n{}", Document(vec![Block::Table(table)]).render(Format::Text)));
            }
            reproduction::verdict(&checks(&study)).iter().for_each(say);
            notes.iter().for_each(|note| say(format_args!("note: {}", one_line(note))));
            written.iter().for_each(|path| say(format_args!("wrote {}", path.display())));
        }
        let with_errors = study.samples.iter().find(|sample| sample.summary.errors > 0);
        Ok(with_errors.and_then(|sample| {
            let row = sample.rows().find(|row| row.status == Status::Error)?;
            let (runs, setting) = (counted(study.errors(), "run"), sample.entry.describe());
            Some(format!(
                "{runs} ended in an error, and the next `nqbench run` tries again. The first is {setting}, \
                 seed {}: {}",
                row.seed,
                one_line(row.note)
            ))
        }))
    }
}

pub fn fail_on_errors(messages: impl IntoIterator<Item = Option<String>>) -> Exit {
    let messages: Vec<String> = messages.into_iter().flatten().collect();
    if messages.is_empty() { Ok(()) } else { Err(Error::Failed(messages.join("\n")).into()) }
}
