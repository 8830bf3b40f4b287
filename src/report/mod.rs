//! Tables in every format, and the report. Nothing here runs a search.

mod document;
pub mod findings;
mod marked;
mod markup;
mod methods;
pub mod plan;
mod records;
pub mod reference;
pub mod reproduction;
pub mod statuses;
pub mod summary;
pub mod tuning;

use std::path::PathBuf;

use rayon::prelude::*;

pub use self::document::{Block, Document};
use self::marked::MarkedFile;
pub use self::markup::Format;
pub use self::methods::{experiment_command, solve_command};
pub use self::records::{Records, row_as_json};
use crate::analysis::compare::{self, Request};
use crate::analysis::reproduction::checks;
use crate::analysis::{Study, about_study};
use crate::plot;
use crate::store::{Folders, Output, Ticket};
use crate::support::error::Result;
use crate::support::files;

/// Writes `summary.csv`, and `tuning.csv` if cells were tuned. Returns their paths.
pub fn write_summary(study: &Study, folders: &Folders, ticket: &Ticket) -> Result<Vec<PathBuf>> {
    let mut tables = vec![(folders.summary(), summary::records(study))];
    let tuned = tuning::records(study);
    // A table of cells that the file no longer has would mislead. The folder shows that it is ours.
    let has_stale_table = tuned.is_none() && folders.tuning().is_dir();
    tables.extend(tuned.map(|records| (folders.tuning_table(), records)));
    ticket.publish(Output::Summary, || {
        for (path, records) in &tables {
            files::remove_drafts(&folders.results, &files::name_of(path))?;
            files::replace_with(path, records.csv())?;
        }
        if has_stale_table { files::remove(&folders.tuning_table()) } else { Ok(()) }
    })?;
    Ok(tables.into_iter().map(|(path, _)| path).collect())
}

/// Writes the figures, the report and its LaTeX tables, and removes those of an earlier report that
/// this one does not have. Returns the paths that a reader would open.
pub fn write_report(study: &Study, folders: &Folders, ticket: &Ticket) -> Result<Vec<PathBuf>> {
    let experiment = study.experiment;
    let request = Request { criterion: experiment.question.into(), studies_both: true, by: None };
    let (figures, comparisons) =
        rayon::join(|| plot::figures(study), || compare::compare(&study.measured(), request));
    let measured = study.measured();
    let over_sizes =
        compare::across_sizes(&measured, compare::telling_criterion(&measured, request.criterion), None);
    let checks = checks(study);
    let mut document = Document::default();
    document.push(Block::Heading(1, experiment.title.clone()));
    document.0.extend(reproduction::verdict(&checks).map(Block::Paragraph));
    document.0.extend(
        experiment
            .description
            .split("\n\n")
            .filter(|text| !text.trim().is_empty())
            .map(|text| Block::Paragraph(text.to_owned())),
    );
    document.notes(about_study(study));
    document.push(Block::Heading(2, "Findings".to_owned()));
    findings::across::add_overview(&mut document, &over_sizes);
    findings::add_overview(&mut document, &comparisons);
    document.push(Block::Heading(2, "Figures".to_owned()));
    for figure in &figures {
        let link = ["..", "..", "plots", &experiment.name, &format!("{}.svg", figure.name)]
            .map(str::to_owned)
            .to_vec();
        document.push(Block::Figure { title: figure.title.clone(), svg: figure.svg.clone(), link });
    }
    document.push(Block::Heading(2, "Results".to_owned()));
    document.push(Block::Table(summary::table(study, false)));
    document.0.extend(statuses::table(study).map(Block::Table));
    document.0.extend(statuses::further_numbers(study).map(Block::Table));
    document.0.extend(reproduction::table(&checks).map(Block::Table));
    document.0.extend(findings::across::tables(&over_sizes).map(Block::Table));
    tuning::add_section(&mut document, study);
    findings::add_evidence(&mut document, &comparisons);
    methods::add(&mut document, study, folders, &comparisons);

    let mut plots = Vec::from_iter(
        figures.iter().map(|figure| MarkedFile::markup(&format!("{}.svg", figure.name), &figure.svg)),
    );
    let pngs = figures.par_iter().map(|figure| MarkedFile::png(&format!("{}.png", figure.name), &figure.svg));
    plots.extend(pngs.collect::<Result<Vec<_>>>()?);
    let pages = [
        MarkedFile::markup("report.html", &markup::html::page(&experiment.title, &document)),
        MarkedFile::markup("report.md", &document.render(Format::Markdown)),
    ];
    let tables: Vec<MarkedFile> = document
        .tables()
        .map(|table| MarkedFile::latex(&format!("{}.tex", table.name), &markup::latex::table(table)))
        .collect();
    let tables_folder = folders.results.join("tables");
    ticket.publish(Output::Report, || {
        files::remove_drafts(&folders.plots, "")?;
        files::remove_drafts(&tables_folder, "")?;
        files::remove_drafts(&folders.results, "report.")?;
        marked::replace_all(&[
            (&folders.plots, &plots),
            (&folders.results, &pages),
            (&tables_folder, &tables),
        ])
    })?;
    let mut paths = vec![
        folders.results.join("report.html"),
        folders.results.join("report.md"),
        tables_folder.join("*.tex"),
    ];
    paths.extend(figures.iter().map(|figure| folders.plots.join(format!("{}.{{svg,png}}", figure.name))));
    Ok(paths)
}
