//! `[[import]]`: runs that were made elsewhere. They join the analysis, and are never stored or run.
//!
//! A table is read twice. The `survey` finds how its numbers are spelled, and which of its unknown columns
//! describe settings. Then the `cells` of each line become a row of one of its `groups`.

mod cells;
mod columns;
mod groups;
mod spec;
mod survey;
mod uses;

use std::io::ErrorKind;

use csv::ByteRecord;
use foldhash::HashSet;

use self::cells::RowReader;
use self::columns::Columns;
use self::groups::Groups;
use self::spec::{Host, Spec};
use super::fields::Fields;
use super::source::Diagnostic;
use super::table::Text;
use super::{Entry, ExperimentFile, Seeds, limits};
use crate::search::{Registry, key};
use crate::support::error::{Error, Result};
use crate::support::numbers::grouped;
use crate::support::{files, names};

pub const IMPORT: &str = "import";

/// Adds the imported settings after the experiment's own. Returns notes on how their files were understood.
pub fn read_all(
    top: &Fields,
    file: &ExperimentFile,
    seed: u64,
    registry: &Registry,
    entries: &mut Vec<Entry>,
) -> Result<Vec<String>, Diagnostic> {
    let mut notes = Vec::new();
    if top.get(IMPORT).is_none() {
        return Ok(notes);
    }
    let own = entries.clone();
    let host = Host { entries: &own, seeds: Seeds::new(seed), registry };
    let own_names: HashSet<String> =
        own.iter().filter_map(|entry| entry.level(&key::LABEL)).map(|name| name.to_string()).collect();
    let mut known = HashSet::default();
    for table in top.tables(IMPORT)? {
        let spec = Spec::read(&table, file, &own)?;
        let (imported, about_columns) =
            read(&spec, &host).map_err(|error| spec.field.blame(error.to_string()))?;
        notes.extend(about_columns);
        for entry in imported {
            let label = entry.label.clone().unwrap_or_default();
            if own_names.contains(&label) || !known.insert((label.clone(), entry.setting.clone())) {
                let problem = format!("the experiment has other runs that are called “{label}”");
                return Err(spec.field.blame(format!("{problem}\ngive this import a `label` of its own")));
            }
            entries.push(entry);
        }
        if entries.len() as u64 > limits::SETTINGS {
            let problem = format!("the experiment has more than {} settings", grouped(limits::SETTINGS));
            return Err(spec.field.blame(format!("{problem}\nimport fewer")));
        }
    }
    Ok(notes)
}

fn read(spec: &Spec, host: &Host) -> Result<(Vec<Entry>, Vec<String>)> {
    let contents = files::read_text(&spec.path, limits::IMPORTED_BYTES).map_err(|error| match error.kind() {
        ErrorKind::FileTooLarge => spec.error(format!(
            "an imported file may have at most {} bytes\nsplit it, or remove the columns that you do not need",
            grouped(limits::IMPORTED_BYTES)
        )),
        _ => spec.error(error),
    })?;
    let is_header = |cells: &[String]| Columns::is_header(cells, spec, host);
    let text = Text::find(&spec.path, &contents, is_header)?.ok_or_else(|| spec.error(columns::NO_HEADER))?;
    drop(contents);

    let sheet = text.rows()?;
    sheet.check_names(names::same)?;
    let mut columns = Columns::read(&sheet.header, spec, host).map_err(|problem| spec.error(problem))?;
    let numbers = survey::settle(sheet, &mut columns, spec)?;

    let mut sheet = text.rows()?;
    let mut groups = Groups::new(&columns, numbers, spec, host);
    let reader = RowReader { columns: &columns, numbers, is_all_solved: spec.is_all_solved };
    let mut record = ByteRecord::new();
    while sheet.next(&mut record)? {
        let added = groups.of(&record).and_then(|group| reader.add(&record, group));
        added.map_err(|problem| sheet.error(&record, problem))?;
    }
    let entries = groups.into_entries()?;
    if entries.is_empty() {
        return Err(Error::BadInput(format!(
            "{} has no runs\nit needs one row per run",
            spec.path.display()
        )));
    }
    Ok((entries, columns.notes(&spec.name)))
}
