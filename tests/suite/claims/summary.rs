//! The figures of `summary.csv`, worked out again from the rows.

use std::collections::BTreeSet;

use super::assert_close;
use super::plain::{Setting, solved};
use crate::support::{Row, number};

/// `None` if none of the rows has a value.
fn mean<'a>(rows: impl IntoIterator<Item = &'a Row>, column: &str) -> Option<f64> {
    let values: Vec<f64> = rows.into_iter().filter_map(|row| row.get(column)?.parse().ok()).collect();
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

/// The share of the setting's decided instances that have a solution. Any setting's run can decide one.
fn solvable_rate(setting: &Setting, all: &[Setting]) -> Option<f64> {
    if !setting.has_files() && !setting.has_generated_instances() {
        return None;
    }
    let column = if setting.has_files() { "instance" } else { "seed" };
    let own: BTreeSet<&String> = setting.rows.iter().map(|row| &row[column]).collect();
    let instances_with = |status: &str| {
        let rivals = all.iter().filter(|other| other.problem() == setting.problem());
        let rows = rivals.flat_map(|other| &other.rows).filter(|row| row["status"] == status);
        BTreeSet::from_iter(rows.map(|row| &row[column])).intersection(&own).count()
    };
    let solvable = instances_with("solved");
    let decided = solvable + instances_with("no_solution");
    (decided > 0).then(|| solvable as f64 / decided as f64)
}

pub fn check(summaries: &[Row], settings: &[Setting]) {
    assert_eq!(summaries.len(), settings.len());
    for (summary, setting) in summaries.iter().zip(settings) {
        let solved_rows = || setting.rows.iter().filter(|row| solved(row) == 1.0);
        let figures = [
            ("runs", Some(setting.rows.len() as f64)),
            ("failure_rate", Some(1.0 - setting.success())),
            ("mean_nodes", mean(solved_rows(), "nodes")),
            ("ert_us", Some(setting.ert("duration"))),
            ("mean_score", mean(&setting.rows, "score")),
            ("mean_waste", mean(solved_rows(), "waste")),
            ("solvable_rate", solvable_rate(setting, settings)),
        ];
        for (column, expected) in figures {
            let is_given = summary.get(column).is_some_and(|cell| !cell.is_empty());
            assert_eq!(is_given, expected.is_some(), "{column} of {summary:?}");
            if let Some(expected) = expected {
                assert_close(number(summary, column), expected);
            }
        }
    }
}
