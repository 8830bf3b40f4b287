//! How each setting's runs ended, and what else its solver reported.

use super::document::{Cell, Table};
use super::summary::{by_setting, measured};
use crate::analysis::{Sample, Study, those};
use crate::experiment::metric::{Metric, Statistic};
use crate::search::{Over, Status};
use crate::support::names::{capitalised, one_line, shortened};
use crate::support::numbers::grouped;

const LONGEST_NOTE: usize = 240;
const MOST_MEASURES: usize = 12;

/// The settings with errors, or with a remark on a failed run. `None` if there are none.
pub fn table(study: &Study) -> Option<Table> {
    let samples = those(&study.measured(), |sample| {
        sample.summary.errors > 0 || (sample.summary.failures > 0 && sample.runs_a_solver())
    });
    let statuses = |sample: &&Sample| {
        let counts =
            Status::ALL.map(|status| (status, sample.rows().filter(|row| row.status == status).count()));
        let present = counts.iter().filter(|(_, count)| *count > 0);
        let parts: Vec<String> =
            present.map(|(status, count)| format!("{} {status}", grouped(*count))).collect();
        Cell::text(parts.join(", "))
    };
    let first_cause = |sample: &&Sample| {
        let error = sample.rows().find(|row| row.status == Status::Error);
        let row = error.or_else(|| sample.rows().find(|row| row.status.is_failure() && !row.note.is_empty()));
        row.map(|row| Cell::text(shortened(&one_line(row.note), LONGEST_NOTE))).unwrap_or_default()
    };
    let caption = "How the runs ended, for each setting that had an error or whose external solver failed.";
    let table = by_setting("statuses", caption, &samples)
        .column("Statuses", statuses)
        .column("First error or remark", first_cause);
    (!samples.is_empty()).then(|| table.done())
}

/// The means of the extra measures.
pub fn extra_measures(study: &Study) -> Option<Table> {
    let measures = study.extra_measures();
    let shown = &measures[..measures.len().min(MOST_MEASURES)];
    let mut samples = study.measured();
    samples.retain(|sample| shown.iter().any(|&measure| sample.has(measure)));
    let mut caption =
        "Means of the extra measures, over the runs that have them, failed runs included.".to_owned();
    if shown.len() < measures.len() {
        caption += &format!(" The table shows the first {MOST_MEASURES} of {}.", measures.len());
    }
    let mut table = by_setting("numbers", &caption, &samples);
    for &measure in shown {
        let mean = Metric::Of(Statistic::Mean, measure, Over::All);
        table = table.column(capitalised(&mean.words_with_unit()), |sample| measured(sample, mean));
    }
    (!samples.is_empty()).then(|| table.done())
}
