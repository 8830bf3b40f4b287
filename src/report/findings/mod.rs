//! Comparisons as sentences, tables and records.

mod sentences;
mod tables;

use serde_json::{Value as Json, json};

use super::document::{Block, Document};
use super::records::{Records, number, setting_cells};
use crate::analysis::compare::Comparison;
use crate::experiment::keys_of;
use crate::search::{Choice, Key};

/// With more board sizes than this, a report gives each one row.
const MOST_SIZES_IN_FULL: usize = 4;
/// A report leaves longer tables of pairs to `nqbench compare`.
const MOST_PAIRS_IN_REPORT: usize = 200;

/// All that `nqbench compare` prints.
pub fn document(comparisons: &[Comparison], notes: Vec<String>) -> Document {
    let mut document = Document::default();
    for comparison in comparisons {
        add_verdict(&mut document, comparison);
        document.0.extend(tables::evidence(comparison, usize::MAX).into_iter().map(Block::Table));
        document.notes(comparison.notes.clone());
    }
    document.notes(notes);
    document
}

fn add_verdict(document: &mut Document, comparison: &Comparison) {
    document.push(Block::Heading(3, sentences::heading(comparison)));
    document.push(Block::Paragraph(sentences::all(comparison).join(" ")));
    document.0.extend(
        [tables::factors(comparison), tables::best(comparison)].into_iter().flatten().map(Block::Table),
    );
}

pub(super) fn add_overview(document: &mut Document, comparisons: &[Comparison]) {
    if comparisons.len() > MOST_SIZES_IN_FULL {
        document.push(Block::Table(tables::best_by_size(comparisons)));
        return document
            .push(Block::Paragraph("nqbench compare gives the tests for each board size.".to_owned()));
    }
    for comparison in comparisons {
        add_verdict(document, comparison);
        document.notes(comparison.notes.clone());
    }
}

pub(super) fn add_evidence(document: &mut Document, comparisons: &[Comparison]) {
    let tables: Vec<_> = comparisons
        .iter()
        .flat_map(|comparison| tables::evidence(comparison, MOST_PAIRS_IN_REPORT))
        .collect();
    if !tables.is_empty() && comparisons.len() <= MOST_SIZES_IN_FULL {
        document.push(Block::Heading(2, "Tests".to_owned()));
        document.0.extend(tables.into_iter().map(Block::Table));
    }
}

pub fn records(comparisons: &[Comparison]) -> Records {
    let columns =
        ["n", "factor", "a", "b", "metric", "seeds", "effect", "low", "high", "test", "p", "p_holm"];
    let mut rows = Vec::new();
    for (comparison, factor) in comparisons
        .iter()
        .flat_map(|comparison| comparison.factors.iter().map(move |factor| (comparison, factor)))
    {
        for (a, b, pair) in &factor.pairs {
            let (low, high) = pair.effect.interval.unzip();
            let names = [factor.name.name(), &factor.levels[*a].name, &factor.levels[*b].name]
                .map(|name| json!(name));
            let mut row = [
                &[json!(comparison.n)],
                &names[..],
                &[json!(comparison.criterion.name()), json!(pair.seeds)],
            ]
            .concat();
            row.extend([Some(pair.effect.value), low, high].map(number));
            row.extend([json!(pair.test), number(pair.p), number(pair.p_holm)]);
            rows.push(row);
        }
    }
    Records { columns: columns.map(str::to_owned).to_vec(), rows }
}

pub fn json(comparisons: &[Comparison], notes: &[String]) -> Json {
    let group = |comparison: &Comparison| {
        let factors = comparison.factors.iter().map(|factor| {
            let levels: Vec<Json> = factor
                .levels
                .iter()
                .map(|level| json!({ "level": level.name, "score": level.score }))
                .collect();
            json!({ "factor": factor.name.name(), "friedman_p": factor.p, "levels": levels })
        });
        let tied = comparison.best.iter().flat_map(|best| &best.tied).map(|(sample, score)| {
            let keys = keys_of([sample.entry]);
            let setting: serde_json::Map<String, Json> =
                keys.iter().map(Key::to_string).zip(setting_cells(sample.entry, &keys)).collect();
            json!({ "name": sample.name, "score": score, "setting": setting })
        });
        let variance =
            comparison.variance.iter().map(|part| json!({ "factors": part.factors.iter().map(Key::name).collect::<Json>(), "share": part.share }));
        json!({
            "n": comparison.n,
            "metric": comparison.criterion.name(),
            "sentences": sentences::all(comparison),
            "factors": factors.collect::<Json>(),
            "tied_for_best": tied.collect::<Json>(),
            "variance": variance.collect::<Json>(),
            "notes": comparison.notes,
        })
    };
    json!({ "comparisons": comparisons.iter().map(group).collect::<Json>(), "pairs": records(comparisons).json(), "notes": notes })
}
