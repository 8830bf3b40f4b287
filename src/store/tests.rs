use proptest::prelude::*;

use super::{Folders, Results, Row, Store};
use crate::experiment::{Experiment, Seeds};
use crate::search::{Counts, Status};

/// Text without space at its ends, and full of what CSV and spreadsheets treat specially.
const AWKWARD: &str = "[a=+@'\",;-]([a-c0-9 ,;\t\n\"'=é字]{0,12}[a\"',])?";

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..crate::seeded_cases() })]

    #[test]
    fn rows_come_back_from_csv_as_they_were(
        [label, value, note] in [AWKWARD, AWKWARD, AWKWARD],
        cells in prop::collection::vec((0..6usize, any::<[Option<u64>; 6]>()), 1..6),
    ) {
        let [label, value] = [label, value].map(toml::Value::from);
        let text = format!("[[grid]]\nalgorithm = 'external'\ncommand = ['solver', '{{x}}', {label}]\nn = 4\nrepetitions = 9\nlabel = {label}\nx = [{value}, -0.5, '007']");
        let experiment = Experiment::from_text(text);
        let folder = tempfile::tempdir().unwrap();
        let folders = Folders::new(folder.path(), "test");
        let row = |(repetition, &(status, [conflicts, nodes, steps, backtracks, solutions, nanoseconds])): (u32, &(usize, [Option<u64>; 6]))| {
            let (seed, status) = (Seeds::new(1).of(repetition), Status::ALL[status]);
            Row { repetition, seed, status, counts: Counts([conflicts, nodes, steps, backtracks, solutions, None]), nanoseconds, board: "1 3 0 2", note: &note, trace: "", own: "" }
        };
        let rows: Vec<Row> = (1..).zip(&cells).map(row).collect();
        let mut store = Store::open(&experiment, &folders, false).unwrap();
        store.prepare(None).unwrap();
        store.results.runs.iter_mut().for_each(|runs| rows.iter().for_each(|row| runs.put(row)));
        store.save().unwrap();
        for runs in &Results::load(&experiment, &folders).unwrap().runs {
            prop_assert_eq!(&runs.iter().collect::<Vec<_>>(), &rows);
        }
    }
}
