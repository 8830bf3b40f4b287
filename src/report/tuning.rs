//! What the tuner chose for each cell, and what that was worth.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value as Json, json};

use super::document::{Block, Cell, Document, Table};
use super::records::{self, Records, number};
use super::summary::by_named_setting;
use super::tuned_values;
use crate::analysis::tuned::{self, Gain, Tuned};
use crate::analysis::{Sample, Study};
use crate::experiment::Levels;
use crate::search::user_names;
use crate::search::{Key, Over};
use crate::support::names::{joined, listed};
use crate::support::numbers::{counted, counted_range, grouped};

/// A warning names this many cells, and counts them if there are more.
const MOST_NAMED: usize = 3;

type Column = (&'static str, fn(&Tuned) -> Json);

/// The columns of `tuning.csv` that follow the setting.
const COLUMNS: [Column; 15] = [
    ("tuned", |cell| json!(joined(cell.winners[0].values.keys(), " "))),
    ("tuning_runs", |cell| json!(cell.winners[0].runs)),
    ("unit", |cell| json!(if cell.winners[0].is_by_time { "us" } else { cell.measure().name })),
    ("tuning_score", |cell| number(Some(cell.score()))),
    ("tuning_seeds", |cell| json!(cell.winners[0].seeds)),
    ("fresh_score", |cell| number(cell.fresh.map(|fresh| fresh.value))),
    ("fresh_score_low", |cell| number(cell.fresh.and_then(|fresh| Some(fresh.interval?.0)))),
    ("fresh_score_high", |cell| number(cell.fresh.and_then(|fresh| Some(fresh.interval?.1)))),
    ("fresh_seeds", |cell| json!(cell.fresh_runs)),
    ("default_score", |cell| number(cell.default_score)),
    ("default_seeds", |cell| json!(cell.default_runs)),
    ("paired_score", |cell| number(cell.paired_score)),
    ("gain", |cell| json!(cell.gain.map(gain_word))),
    ("at_edge", |cell| json!(joined(cell.at_edge().iter().map(|(dimension, _)| &dimension.key), " "))),
    ("tuning_number", |cell| json!(cell.tuning.place + 1)),
];

fn gain_word(gain: Gain) -> &'static str {
    match gain {
        Gain::Clear => "clear",
        Gain::Unclear => "unclear",
        Gain::Nothing => "none",
        Gain::Worse => "worse",
    }
}

/// `None` if no cell has been tuned.
pub fn records(study: &Study) -> Option<Records> {
    let keys = study.experiment.keys();
    let mut header = records::header(&keys, []);
    for (name, _) in COLUMNS {
        header.push(user_names::our_column(name, &header));
    }
    let row = |cell: &Tuned| {
        records::setting_cells(cell.entries[0], &keys)
            .chain(COLUMNS.map(|(_, figure)| figure(cell)))
            .collect()
    };
    let rows: Vec<Vec<Json>> = tuned::each_tuning(study).iter().map(row).collect();
    (!rows.is_empty()).then_some(Records { columns: header, rows })
}

/// The chosen values, and the scores. It is empty if no cell has been tuned.
pub fn tables(study: &Study) -> Vec<Table> {
    let cells = tuned::cells(study);
    if cells.is_empty() {
        return Vec::new();
    }
    let samples: Vec<&Sample> = cells.iter().map(|cell| cell.sample).collect();
    let levels = &study.experiment.levels;
    vec![tuned_values::table(&cells, &samples, levels), scores_table(&cells, &samples, levels)]
}

/// All the cells of an experiment have the same objective.
fn score_words(cell: &Tuned) -> String {
    match cell.tuning.cell.objective {
        None => "mean cost of a run, with a failure at ten times its limit".to_owned(),
        Some(measure) if measure.over == Over::All => format!("mean {} of all runs", measure.words),
        Some(measure) => format!("mean {} of the solved runs", measure.words),
    }
}

fn scores_table(cells: &[Tuned], samples: &[&Sample], levels: &Levels) -> Table {
    let mut caption = format!(
        "The {}. The score while tuning flatters the winner, which was chosen for it; the one on fresh seeds does not.",
        score_words(&cells[0])
    );
    let default_runs: IndexSet<usize> =
        cells.iter().map(|cell| cell.default_runs).filter(|&runs| runs > 0).collect();
    if let Some(most) = default_runs.iter().max() {
        let at_most = if default_runs.len() > 1 { "at most " } else { "" };
        caption += &format!(
            " The defaults ran on {at_most}the first {} of the fresh seeds, and the gain is judged on those.",
            grouped(*most)
        );
    }
    if cells.iter().any(|cell| cell.winners.len() > 1) {
        caption += " The score while tuning is a mean over the tunings, and the others are means over seeds. tuning.csv has each tuning.";
    }
    let show = |cell: &Tuned| {
        let unit = cell.measure().unit;
        move |score: f64| unit.amount(score)
    };
    by_named_setting("tuning", &caption, samples, levels)
        .with_items(cells)
        .column("While tuning", |cell| {
            Cell::number(Some(cell.score()).filter(|score| !score.is_nan()), show(cell))
        })
        .column("Fresh seeds [95%]", |cell| Cell::estimate(cell.fresh, show(cell)))
        .column("Defaults", |cell| Cell::number(cell.default_score, show(cell)))
        .column("Tuned, on the same seeds", |cell| {
            let is_news = (cell.default_runs as u64) < cell.sample.summary.runs;
            if is_news { Cell::number(cell.paired_score, show(cell)) } else { Cell::default() }
        })
        .column("Gain", |cell| cell.gain.map(gain_word).map(Cell::text).unwrap_or_default())
        .done()
}

pub(super) fn add_section(document: &mut Document, study: &Study) {
    let tables = tables(study);
    if !tables.is_empty() {
        document.push(Block::Heading(2, "Tuning".to_owned()));
        document.notes(warnings(study));
        document.0.extend(tables.into_iter().map(Block::Table));
    }
}

/// Clauses that follow "note:".
pub fn warnings(study: &Study) -> Vec<String> {
    let cells = tuned::cells(study);
    let mut warnings = Vec::new();
    let mut warn = |applies: fn(&Tuned) -> bool, clause: fn(String) -> String| {
        let affected: Vec<&Tuned> = cells.iter().filter(|cell| applies(cell)).collect();
        warnings.extend((!affected.is_empty()).then(|| clause(named(&affected, cells.len()))));
    };
    warn(
        |cell| cell.gain == Some(Gain::Worse),
        |cells| {
            format!(
                "the tuned values are significantly worse than the defaults for {cells}; raise `tune_runs`, and check that the ranges include the defaults"
            )
        },
    );
    warn(
        |cell| cell.gain == Some(Gain::Nothing),
        |cells| {
            format!(
                "on the first seeds, which the defaults ran on too, tuning showed no gain for {cells}; raise `tune_runs` or the limit, or change the ranges"
            )
        },
    );
    warn(
        |cell| cell.gain == Some(Gain::Unclear),
        |cells| {
            format!(
                "on the first seeds, which the defaults ran on too, the gain from tuning is not significant for {cells}"
            )
        },
    );
    warn(
        |cell| !cell.measure().is_repeatable,
        |cells| {
            format!(
                "tuning went by time or by a solver's own measure for {cells}, so tuning again may not give the same values"
            )
        },
    );
    warn(
        |cell| cell.measure().is_repeatable && cell.winners.iter().any(|winner| winner.timeouts > 0),
        |cells| {
            format!("some tuning runs reached the timeout for {cells}, so tuning again may give other values")
        },
    );
    warn(
        |cell| cell.winners.iter().any(|winner| winner.errors > 0),
        |cells| format!("some tuning runs ended in an error for {cells}, and counted as failed"),
    );
    let mut at_edge: IndexMap<(&Key, String), Vec<&Tuned>> = IndexMap::new();
    for cell in &cells {
        for (dimension, end) in cell.at_edge() {
            at_edge.entry((&dimension.key, end.to_string())).or_default().push(cell);
        }
    }
    for ((key, end), affected) in at_edge {
        let affected = named(&affected, cells.len());
        warnings.push(format!("{key} ended at the edge of its range, at or near {end}, for {affected}; a wider range may do better"));
    }
    warnings
}

fn named(cells: &[&Tuned], all: usize) -> String {
    match cells.len() {
        1 if all == 1 => "the tuned cell".to_owned(),
        count if count == all => "every tuned cell".to_owned(),
        count if count > MOST_NAMED => format!("{} of the {}", grouped(count), counted(all, "cell")),
        _ => listed(
            cells
                .iter()
                .map(|cell| format!("“{}” at {}", cell.sample.name, cell.sample.size_and_instances())),
        ),
    }
}

/// Sentences for the report's methods.
pub(super) fn method(study: &Study) -> Option<String> {
    let cells = tuned::cells(study);
    let budgets: IndexSet<u64> = cells.iter().map(|cell| cell.tuning.cell.runs).collect();
    let dimensions = cells.iter().flat_map(|cell| &cell.tuning.cell.dimensions);
    let ranges: IndexSet<String> =
        dimensions.map(|dimension| format!("{} ({dimension})", dimension.key)).collect();
    (!cells.is_empty()).then(|| {
        format!(
            "For {}, repeated successive halving chose {}, with up to {} runs each, on seeds that no repetition has. It sought {}the {} {}. {}",
            counted(cells.len(), "cell"),
            listed(ranges),
            joined(budgets.into_iter().map(grouped), " or "),
            if cells[0].tuning.cell.objective.is_some_and(|measure| measure.over == Over::Solved) { "the most solved runs, and then " } else { "" },
            if cells[0].measure().sign() > 0.0 { "lowest" } else { "highest" },
            score_words(&cells[0]),
            repeats(&cells)
        )
    })
}

fn repeats(cells: &[Tuned]) -> String {
    let counts = || cells.iter().map(|cell| u64::from(cell.tuning.count));
    let several = format!(
        "had {} on separate seeds, and its repetitions were dealt out in turn among their winners. Its intervals were widened to those with the tuning as the unit.",
        counted_range(counts().filter(|&count| count > 1), "tuning")
    );
    let once =
        "tuned once, so the tests compare the chosen values, and do not allow for the luck of the tuning.";
    match counts().filter(|&count| count == 1).count() {
        0 => format!("Each cell {several}"),
        all if all == cells.len() => format!("Each cell was {once}"),
        _ => format!("Some cells were {once} Each other cell {several}"),
    }
}
