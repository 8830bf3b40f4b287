//! What the report holds, and in which order. Its first screen gives the answer and the main figure.

use super::document::{Block, Document, Table};
use super::opening::Opening;
use super::{findings, lessons, methods, readings, reproduction, statuses, summary, tuning};
use crate::analysis::answer::{self, Answer};
use crate::analysis::compare::{self, Across};
use crate::analysis::reproduction::checks;
use crate::analysis::{Study, about_runs};
use crate::plot::Figure;
use crate::store::Folders;

/// The report, and its opening alone. `own_tables` are those that the user asked for, and `warnings` are about
/// those and the figures.
pub fn document(
    study: &Study,
    folders: &Folders,
    figures: &[Figure],
    own_tables: Vec<Table>,
    warnings: Vec<String>,
) -> (Document, Opening) {
    let experiment = study.experiment;
    let measured = study.measured();
    let criterion = experiment.criterion;
    let over = Across::usual(measured.iter().map(|sample| sample.entry));
    let (comparisons, ranks) = rayon::join(
        || answer::comparisons(&measured, criterion),
        || compare::rank_across(&measured, &over, criterion.unless_usual(), None),
    );
    let checks = checks(study);
    let answer = Answer::new(&measured, &comparisons, criterion);
    let opening = Opening::new(&answer, &experiment.levels, reproduction::headline(&checks));
    let growth = lessons::growth_tables(figures);
    let mut figures = figures.iter().map(|figure| Block::Figure {
        title: figure.title.clone(),
        svgs: figure.on_page.clone(),
        link: ["..", "..", "plots", &experiment.name, &format!("{}.svg", figure.name)]
            .map(str::to_owned)
            .to_vec(),
        caption: figure.caption.clone(),
    });
    let section = |title: &str| Block::Heading(2, title.to_owned());

    let mut document = Document(vec![Block::Heading(1, experiment.title.clone())]);
    document.0.extend(opening.document().0);
    document.notes([opening.notes.clone(), about_runs(study)].concat());
    document.0.extend(figures.next());
    let paragraphs = experiment.description.split("\n\n").filter(|text| !text.trim().is_empty());
    document.0.extend(paragraphs.map(|text| Block::Paragraph(text.to_owned())));
    document.0.extend(reproduction::remarks(&checks).map(Block::Paragraph));
    let mut cautions = [findings::brief_notes(&comparisons), experiment.notes.clone(), warnings].concat();
    cautions.retain(|note| !opening.notes.contains(note));
    document.notes(cautions);

    if figures.len() > 0 {
        document.push(section("Figures"));
        document.0.extend(figures);
    }

    if !own_tables.is_empty() {
        document.push(section("Tables"));
        document.0.extend(own_tables.into_iter().map(Block::Table));
    }
    document.push(section("Results"));
    document.0.extend(opening.later_tables.iter().cloned().chain(growth).map(Block::Table));
    document.push(Block::Table(Table {
        commands: methods::replay_commands(study),
        ..summary::table(study, false)
    }));
    document.0.extend(statuses::table(study).map(Block::Table));
    document.0.extend(statuses::extra_measures(study).map(Block::Table));
    document.0.extend(reproduction::table(&checks).map(Block::Table));
    tuning::add_section(&mut document, study);

    document.push(section("Details"));
    document.fold("The findings in full", findings::details(&comparisons));
    document.fold("What was read from each solver", readings::blocks(study));
    document.fold(&format!("Ranks over all {}", over.plural()), findings::across::blocks(&ranks));
    document.fold("Where restarting would pay", lessons::restart_advice(study));
    document.fold("Tables of tests", findings::evidence(&comparisons));
    document
        .fold("Commands that replay failed runs", Vec::from_iter(methods::replays(study).map(Block::Table)));
    methods::add(&mut document, study, folders, &comparisons, &ranks);
    (document, opening)
}
