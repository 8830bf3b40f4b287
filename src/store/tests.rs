use std::fs;
use std::path::Path;

use proptest::prelude::*;

use super::{Folders, Results, Store};
use crate::experiment::{Experiment, Seeds};
use crate::rows::Row;
use crate::search::{Counter, Counts, Status};

/// Text without space at its ends, and full of what CSV and spreadsheets treat specially.
const AWKWARD: &str = "[a=+@'\",;-]([a-c0-9 ,;\t\n\"'=é字]{0,12}[a\"',])?";

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..crate::seeded_cases() })]

    #[test]
    fn rows_come_back_from_csv_as_they_were(
        [label, value, note] in [AWKWARD, AWKWARD, AWKWARD],
        cells in prop::collection::vec((0..6usize, any::<[Option<u64>; Counter::COUNT]>(), any::<Option<u64>>()), 1..6),
    ) {
        let [label, value] = [label, value].map(toml::Value::from);
        let text = format!(
            "[[grid]]\nalgorithm = 'external'\ncommand = ['solver', '{{x}}', {label}]\nn = 4\nrepetitions = 9\n\
             label = {label}\nx = [{value}, -0.5, '007', 7, 'NA', 'TRUE', true]"
        );
        let experiment = Experiment::from_text(text);
        let folder = tempfile::tempdir().unwrap();
        let folders = Folders::new(folder.path(), "test");
        let mut rows = Vec::new();
        for (repetition, &(status, counts, nanoseconds)) in (1..).zip(&cells) {
            let seed = Seeds::new(1).of(repetition);
            let row = Row { repetition, seed, nanoseconds, board: "1 3 0 2", note: &note, ..Row::default() };
            rows.push(Row { status: Status::ALL[status], counts: Counts(counts), ..row });
        }
        let mut store = Store::open(&experiment, &folders, super::Claim::take(&folders, false).unwrap()).unwrap();
        for entry in &experiment.entries {
            rows.iter().for_each(|row| store.results.runs_mut(&entry.setting).put(row));
        }
        store.save().unwrap();
        let loaded = Results::load(&experiment, &folders).unwrap();
        for entry in &experiment.entries {
            prop_assert_eq!(&loaded.runs(&entry.setting).iter().collect::<Vec<_>>(), &rows);
        }
    }
}

#[test]
fn checksums_never_change() {
    let mut row = Row {
        repetition: 1,
        seed: 1_240_089_431,
        status: Status::Solved,
        board: "7 2 0 5 1 4 6 3",
        ..Row::default()
    };
    row.counts[Counter::NODES] = Some(1424);
    assert_eq!(super::Digest::of([row].into_iter()).checksum, 4_096_022_688_693_509_020);
}

#[test]
fn a_save_that_is_killed_before_its_rename_leaves_the_old_contents_in_force() {
    let grid = |label: &str| Experiment::from_text(format!("[[grid]]\nalgorithm = 'beam'\nn = 8\n{label}"));
    let folder = tempfile::tempdir().unwrap();
    let folders = Folders::new(folder.path(), "test");
    Store::open(&grid("label = 'old'"), &folders, super::Claim::take(&folders, false).unwrap())
        .unwrap()
        .save()
        .unwrap();
    let mut manifest = super::Manifest::read(&folders.manifest()).unwrap().unwrap();
    let old = manifest.runs.replace(super::contents::Contents::default());
    manifest.replaced = Some(super::manifest::Replaced { draft: "draft".to_owned(), contents: old });
    manifest.write(&folders.manifest()).unwrap();
    let has_label = |path: &Path| {
        super::Manifest::read(path).unwrap().unwrap().runs.unwrap().columns.contains(&"label".to_owned())
    };
    assert!(!has_label(&folders.manifest()));
    fs::write(folders.results.join("draft"), "").unwrap();
    assert!(has_label(&folders.manifest()));
}

#[test]
fn a_report_needs_no_earlier_results_folder() {
    let folder = tempfile::tempdir().unwrap();
    assert!(super::Ticket::take(&Folders::new(folder.path(), "test")).is_ok());
}

#[test]
fn an_older_reading_never_replaces_a_newer_one() {
    use super::{Output, Ticket};
    let folder = tempfile::tempdir().unwrap();
    let folders = Folders::new(folder.path(), "test");
    let [older, newer] = [(); 2].map(|()| Ticket::take(&folders).unwrap());
    let writes = |ticket: &Ticket, output| {
        let mut has_written = false;
        ticket
            .publish(output, || {
                has_written = true;
                Ok(())
            })
            .unwrap();
        has_written
    };
    assert!(writes(&newer, Output::Summary) && !writes(&older, Output::Summary));
    assert!(
        writes(&older, Output::Report) && writes(&newer, Output::Report) && !writes(&older, Output::Report)
    );
}
