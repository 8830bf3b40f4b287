//! Says how a published table was understood, and what became of the rest of it.

use indexmap::IndexSet;

use super::proposal::propose;
use super::rows::Matches;
use super::table::Table;
use crate::experiment::Entry;
use crate::experiment::table::Meaning;
use crate::experiment::table::words::words;
use crate::support::names::{self, listed, shortened};
use crate::support::numbers::counted;

const MOST_QUOTED: usize = 3;
const MOST_NAMED: usize = 8;

/// Such a table has several rows for a setting, and a column that numbers them or says whether each was solved.
pub fn about_single_runs(table: &Table) -> Option<String> {
    let is_of_one_run = |place: usize| {
        let column = &table.columns[place];
        let cells: IndexSet<String> = table.cells(place).map(|cell| cell.to_lowercase()).collect();
        let is_number =
            matches!(words(&column.name).concat().as_str(), "run" | "trial" | "repetition" | "seed");
        let is_flag =
            place + 1 == table.columns.len() && cells.iter().all(|cell| cell == "true" || cell == "false");
        !matches!(column.meaning, Meaning::Key(_) | Meaning::Ignored)
            && cells.len() > 1
            && (is_number || is_flag)
    };
    let is_key = |place: &usize| matches!(table.columns[*place].meaning, Meaning::Key(_));
    let keys: Vec<usize> = (0..table.columns.len()).filter(is_key).collect();
    let settings: IndexSet<Vec<&String>> =
        table.rows.iter().map(|row| keys.iter().map(|&place| &row.cells[place]).collect()).collect();
    let has_percent = table.columns.iter().any(|column| column.unit.as_deref() == Some("%"));
    let has_totals = has_percent || table.has(&Meaning::Runs);
    let has_repeats = settings.len() < table.rows.len();
    (has_repeats && !has_totals && (0..table.columns.len()).any(is_of_one_run)).then(|| {
        let file = &table.reference.file;
        format!("{file} has one row per run, so it is not used; in the place of `published`, write `[[import]]` with file = {file:?}")
    })
}

pub fn all(table: &Table, matches: &Matches, entries: &[Entry]) -> Vec<String> {
    let (mut renamed, mut unknown, mut skipped) = (Vec::new(), Vec::new(), IndexSet::new());
    for (place, column) in
        table.columns.iter().enumerate().filter(|(place, _)| table.cells(*place).next().is_some())
    {
        let name = shortened(&column.name, 60);
        match (&column.meaning, column.meaning.name()) {
            (Meaning::Unknown, _) => unknown.push(format!("“{name}”")),
            (Meaning::Rejected(reason), _) => unknown.push(format!("“{name}” ({reason})")),
            (_, Some(ours)) if !names::same(&ours, &name) || column.scale.is_some() => {
                let scale = column.scale.map(|scale| format!(" times {scale}")).unwrap_or_default();
                renamed.push(format!("“{name}”{scale} as {}", ours.trim_end_matches("_us")));
            }
            _ => {}
        }
        if column.meaning.is_figure() {
            let others = table.cells(place).filter(|cell| !table.numbers.is_figure(cell));
            skipped.extend(others.map(|cell| format!("“{}”", shortened(cell, 40))));
        }
    }
    let mut notes = Vec::new();
    if !renamed.is_empty() {
        notes.push(format!("in the published table, nqbench reads {}", listed(renamed)));
    }
    if !unknown.is_empty() {
        notes.push(format!("in the published table, nqbench does not use {}", listed(&unknown)));
    }
    if !skipped.is_empty() {
        notes.push(format!(
            "published cells that are no numbers are left out, such as {}",
            listed(skipped.iter().take(MOST_QUOTED))
        ));
    }
    if table.has_merged_cells {
        notes.push("empty cells at the start of a published row are taken to repeat those above".to_owned());
    }
    if !table.loose_lines.is_empty() {
        let quoted =
            table.loose_lines.iter().take(MOST_QUOTED).map(|line| format!("“{}”", shortened(line, 100)));
        notes.push(format!(
            "check that the text around the published rows changes no figure's meaning: {}",
            listed(quoted)
        ));
    }
    for (reason, lines) in matches.left_out.iter().take(MOST_NAMED) {
        let named = match lines.len() {
            1 => format!(" (line {})", lines[0]),
            ..=MOST_NAMED => format!(" (lines {})", listed(lines)),
            _ => String::new(),
        };
        notes.push(format!(
            "the figures of {}{named} are left out, because {reason}",
            counted(lines.len(), "published row")
        ));
    }
    if matches.left_out.len() > MOST_NAMED {
        notes.push("more published rows are left out for such reasons".to_owned());
    }
    let is_unused = matches.figures().next().is_none();
    if is_unused {
        notes.push("no row of the published file matches a setting of this experiment with a figure that can be used".to_owned());
    }
    let proposal = propose(table, matches, entries);
    let has_new_values = proposal.values != table.reference.values || !matches.open_keys.is_empty();
    if (is_unused || !unknown.is_empty() || has_new_values) && proposal != *table.reference {
        notes.push(format!("this line holds guesses at all that is unclear in the table; check them, and paste it into the experiment file: `{proposal}`"));
    }
    notes
}
