//! The claims of a comparison as sentences, tables and records. Nothing here decides what is true.

pub mod across;
mod caveats;
mod factor;
mod power;
mod ranking;
mod records;
mod tables;
pub(super) mod words;

use std::mem::discriminant;

use indexmap::IndexMap;

pub use self::caveats::clause;
pub use self::records::{json, pair as pair_json, records};
use self::tables::Tables;
pub use self::tables::ratio;
use super::document::{Block, Document};
use crate::analysis::all_solved;
use crate::analysis::compare::{Basis, Comparison, Criterion, Factor};
use crate::support::numbers::{counted, counted_range, grouped};

/// A report leaves the rest of a longer table, and further interactions, to `nqbench compare`.
const MOST_ROWS_IN_REPORT: usize = 200;
const MOST_INTERACTIONS_IN_REPORT: usize = 5;
/// A report has the details and the tests of at most this many problems.
const MOST_PROBLEMS_IN_REPORT: usize = 20;

const APART: &str = "Settings that solve different problems are compared apart.";

/// All that `nqbench compare` prints.
pub fn document(comparisons: &[Comparison], notes: Vec<String>, detect: Option<f64>) -> Document {
    let mut document = Document::default();
    document.0.extend(share_a_size(comparisons).then(|| Block::Paragraph(APART.to_owned())));
    for tables in tables_of(comparisons, usize::MAX) {
        add_verdict(&mut document, tables.comparison, Extent::Whole, detect);
        document.0.extend(tables.all().into_iter().map(Block::Table));
    }
    document.notes(notes);
    document
}

/// What `--detect` adds, for a format that has no place for it.
pub fn detection(comparisons: &[Comparison], points: f64) -> Vec<String> {
    let sentences = |comparison: &Comparison| {
        Some(format!(
            "{}: {}",
            words::problem(comparison),
            power::paragraph(&power::subjects(comparison), Some(points))?
        ))
    };
    comparisons.iter().filter_map(sentences).collect()
}

/// Each comparison's caveats, with the problems that they are about.
pub fn notes(comparisons: &[Comparison]) -> Vec<String> {
    let clauses = |found: &Comparison| found.caveats.iter().map(caveats::clause).collect();
    placed(comparisons.iter().map(|found| (found, clauses(found))).collect())
}

/// The same for a report. Where the figures in a caveat differ from problem to problem, the last stands for all.
pub fn brief_notes(comparisons: &[Comparison]) -> Vec<String> {
    let mut by_kind: IndexMap<_, Vec<(&Comparison, String)>> = IndexMap::new();
    for comparison in comparisons {
        for (place, caveat) in comparison.caveats.iter().enumerate() {
            let kind = discriminant(caveat);
            let earlier =
                comparison.caveats[..place].iter().filter(|other| discriminant(*other) == kind).count();
            by_kind.entry((kind, earlier)).or_default().push((comparison, caveats::clause(caveat)));
        }
    }
    let note = |found: Vec<(&Comparison, String)>| {
        let (last, clause) = &found[found.len() - 1];
        let problems: Vec<&Comparison> = found.iter().map(|(comparison, _)| *comparison).collect();
        if found.iter().any(|(_, other)| other != clause) {
            format!("at {}, for example, {clause}", words::problem(last))
        } else if found.len() < comparisons.len() {
            format!("at {}, {clause}", words::problems(&problems))
        } else {
            clause.clone()
        }
    };
    by_kind.into_values().map(note).collect()
}

/// Says each clause once, with the problems that it is about unless it is about all.
pub(super) fn placed(per_problem: Vec<(&Comparison, Vec<String>)>) -> Vec<String> {
    let all = per_problem.len();
    let mut problems_of: IndexMap<String, Vec<&Comparison>> = IndexMap::new();
    for (comparison, clauses) in per_problem {
        for clause in clauses {
            problems_of.entry(clause).or_default().push(comparison);
        }
    }
    let with_place = |(clause, problems): (String, Vec<&Comparison>)| {
        if problems.len() == all { clause } else { format!("at {}, {clause}", words::problems(&problems)) }
    };
    problems_of.into_iter().map(with_place).collect()
}

/// What a report says of each problem, without the caveats.
pub(super) fn details(comparisons: &[Comparison]) -> Vec<Block> {
    let mut document = Document::default();
    document.0.extend(share_a_size(comparisons).then(|| Block::Paragraph(APART.to_owned())));
    document.0.extend(only_the_first(comparisons));
    for comparison in comparisons.iter().take(MOST_PROBLEMS_IN_REPORT) {
        add_verdict(&mut document, comparison, Extent::Report, None);
    }
    document.0
}

/// A report's tables of tests.
pub(super) fn evidence(comparisons: &[Comparison]) -> Vec<Block> {
    let shown = tables_of(comparisons, MOST_ROWS_IN_REPORT).into_iter().take(MOST_PROBLEMS_IN_REPORT);
    let tables = shown.flat_map(|tables| tables.all()).map(Block::Table);
    only_the_first(comparisons).into_iter().chain(tables).collect()
}

fn only_the_first(comparisons: &[Comparison]) -> Option<Block> {
    let sentence = format!(
        "These are the first {MOST_PROBLEMS_IN_REPORT} problems, and nqbench compare prints them all."
    );
    (comparisons.len() > MOST_PROBLEMS_IN_REPORT).then_some(Block::Paragraph(sentence))
}

fn tables_of<'c, 's, 'a>(comparisons: &'c [Comparison<'s, 'a>], most_rows: usize) -> Vec<Tables<'c, 's, 'a>> {
    let mut all = Vec::new();
    for of_size in comparisons.chunk_by(|a, b| a.n() == b.n()) {
        for (comparison, number) in of_size.iter().zip(1..) {
            let size = comparison.n().map(|n| format!("-n{n}")).unwrap_or_default();
            let suffix = if number == 1 { size } else { format!("{size}-{number}") };
            all.push(Tables { comparison, suffix, most_rows });
        }
    }
    all
}

fn share_a_size(comparisons: &[Comparison]) -> bool {
    comparisons.windows(2).any(|two| two[0].n() == two[1].n())
}

#[derive(Clone, Copy, PartialEq)]
enum Extent {
    /// Everything, as `nqbench compare` prints it.
    Whole,
    /// Only what adds to the rankings.
    Report,
}

fn add_verdict(document: &mut Document, comparison: &Comparison, extent: Extent, detect: Option<f64>) {
    let is_report = extent == Extent::Report;
    let most_interactions = if is_report { MOST_INTERACTIONS_IN_REPORT } else { usize::MAX };
    // A lone factor's values are the settings themselves, which the rankings have covered.
    let with_factors = !is_report || comparison.leading_factors().count() > 1;
    document.push(Block::Heading(3, heading(comparison)));
    document.0.extend(ranking::meaning_of_solved(comparison).map(Block::Paragraph));
    document.0.extend(ranking::paragraphs(comparison).into_iter().map(Block::Paragraph));
    // Where every run was solved, a report has nothing to say of success, parameter by parameter.
    let skips_success = is_report && all_solved(&comparison.samples);
    let is_worth_saying = |found: &&Factor| with_factors && !(skips_success && found.basis == Basis::Solved);
    let leading = comparison.leading_factors().filter(is_worth_saying);
    let mut items: Vec<String> = leading.map(|found| factor::paragraph(found, comparison)).collect();
    items.extend(comparison.interactions.iter().take(most_interactions).map(factor::interaction));
    if comparison.interactions.len() > most_interactions {
        items.push(format!(
            "There are {} findings of that kind in all, and nqbench compare lists them.",
            grouped(comparison.interactions.len())
        ));
    }
    // The leading question has said so already, if values gave identical runs or none solved.
    let is_news = |found: &&Factor| {
        let differ =
            !found.basis.is_repeatable() || found.family.pairs().any(|(.., pair)| !pair.is_identical);
        let has_leader = found.levels.iter().any(|level| level.can_lead);
        found.basis.criterion() != comparison.criterion && differ && has_leader
    };
    let by_other_question = comparison.factors.iter().filter(is_worth_saying).filter(is_news);
    items.extend(by_other_question.map(|found| factor::paragraph(found, comparison)));
    if !items.is_empty() {
        document.push(Block::List(items));
    }
    let is_all_ties = skips_success && comparison.criterion == Criterion::Success;
    if !is_all_ties {
        document.0.extend(power::paragraph(&power::subjects(comparison), detect).map(Block::Paragraph));
    }
    if !is_report {
        document.notes(comparison.caveats.iter().map(caveats::clause).collect());
    }
}

fn heading(comparison: &Comparison) -> String {
    let runs = counted_range(comparison.samples.iter().map(|sample| sample.summary.runs), "run");
    let each = if comparison.samples.len() > 1 { " each" } else { "" };
    let budget =
        comparison.samples[0].budget.map(|nodes| format!(", read as if cut at {}", counted(nodes, "node")));
    format!(
        "{}: {} with {runs}{each}{}",
        words::problem(comparison),
        counted(comparison.samples.len(), "setting"),
        budget.unwrap_or_default()
    )
}

/// What one comparison found of its settings, factors and interactions, paragraph by paragraph.
fn sentences(comparison: &Comparison) -> Vec<String> {
    let mut sentences = Vec::from_iter(ranking::meaning_of_solved(comparison));
    sentences.extend(ranking::paragraphs(comparison));
    sentences.extend(comparison.leading_factors().map(|found| factor::paragraph(found, comparison)));
    sentences.extend(comparison.interactions.iter().map(factor::interaction));
    sentences
}
