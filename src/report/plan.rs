//! What `nqbench run` would do.

use serde_json::json;

use super::document::{Block, Cell, Document};
use super::records::{Records, header, setting_cells};
use super::summary::by_setting;
use crate::analysis::{Sample, Study};
use crate::external;
use crate::runner::{Missing, Request};
use crate::support::numbers::{counted, grouped, rounded};

pub fn records(study: &Study, missing: &Missing) -> Records {
    let keys = study.experiment.keys();
    let row = |request: &Request| {
        let counts = [json!(request.entry.repetitions), json!(request.repetitions.len())];
        setting_cells(request.entry, &keys).chain(counts).collect()
    };
    let rows = missing.requests.iter().map(row).collect();
    Records { rows, columns: header(&keys, ["runs", "missing"]) }
}

pub fn document(study: &Study, missing: &Missing) -> Document {
    let (experiment, samples) = (study.experiment, study.samples.iter().collect::<Vec<&Sample>>());
    let (settings, runs) = (counted(samples.len(), "setting"), counted(experiment.total_runs(), "run"));
    let caption = format!("{}: {settings}, {runs}, {} to do.", experiment.name, grouped(missing.total()));
    let mut to_do = missing.requests.iter().map(|request| request.repetitions.len());
    let command = |sample: &&Sample| {
        let setting = &sample.entry.setting;
        if setting.algorithm.runs_program {
            Cell::text(external::join(&external::arguments(setting, None)))
        } else {
            Cell::default()
        }
    };
    let table = by_setting("plan", &caption, &samples)
        .column("Runs", |sample| Cell::number(Some(sample.entry.repetitions.into()), rounded))
        .column("To do", |_| Cell::number(to_do.next().map(|count| count as f64), rounded))
        .column("Command", command);
    Document(vec![Block::Table(table.done())])
}
