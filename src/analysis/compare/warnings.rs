//! What a reader should know before trusting a comparison.

use indexmap::IndexSet;

use super::Criterion;
use super::costs::CostTable;
use crate::analysis::{Sample, Study};
use crate::experiment::metric;
use crate::search::Value;
use crate::support::names::listed;
use crate::support::numbers::{counted, grouped, percent};

/// A share of solved runs this near to none or to all hides differences.
const MARGIN: f64 = 0.05;
const FEW_SEEDS: u64 = 30;

pub fn about_settings(table: &CostTable) -> Vec<String> {
    let (samples, mut notes) = (&table.samples, about_budget(&table.samples));
    if samples.iter().any(|sample| sample.summary.proofs > 0) {
        notes.push("a run that proves there is no solution counts as solved".to_owned());
    }
    if samples.len() < 2 {
        return notes;
    }
    let count = |counts: &dyn Fn(&Sample) -> bool| samples.iter().filter(|sample| counts(sample)).count();
    let rate = |sample: &Sample| sample.summary.value(&metric::SUCCESS_RATE).unwrap_or(0.0);
    let floor = count(&|sample| rate(sample) < MARGIN);
    if floor > 1 {
        notes.push(format!("{} settings solve under 5%; a larger budget may separate them", grouped(floor)));
    }
    let ceiling = count(&|sample| rate(sample) > 1.0 - MARGIN);
    if ceiling > 1 && table.criterion == Criterion::Success {
        notes.push(format!(
            "{} settings solve over 95%; compare them with --metric nodes, or at a smaller --budget",
            grouped(ceiling)
        ));
    }
    if table.criterion == Criterion::Duration {
        notes.push(
            "neighbouring runs share the machine's state, so even identical programs can differ clearly by \
             a few percent of their time; repeat a close result with --fresh"
                .to_owned(),
        );
    }
    let sampled = table.everyone().into_iter().filter(|&index| !table.are_deterministic(&[index]));
    if let Some(seeds @ ..FEW_SEEDS) = sampled.map(|index| samples[index].summary.runs).min() {
        let reach =
            if seeds < 6 { "no test can find a difference" } else { "only large differences can show" };
        notes.push(format!(
            "where a setting has only {}, {reach}; raise `repetitions`",
            counted(seeds, "seed")
        ));
    }
    let early = samples
        .iter()
        .map(|sample| sample.summary.solved_at_start as f64 / sample.summary.runs as f64)
        .fold(0.0, f64::max);
    if early > MARGIN {
        notes.push(format!(
            "up to {}% of a setting's runs were solved at the start, before any operator acted; a larger n \
             tests more",
            percent(early)
        ));
    }
    notes
}

/// What holds for the stored runs as a whole.
pub fn about_study(study: &Study) -> Vec<String> {
    let mut notes = study.results.notes.clone();
    if study.results.unknown_rows > 0 {
        notes.push(format!(
            "this leaves out {} of algorithms that this nqbench does not know",
            counted(study.results.unknown_rows, "stored row")
        ));
    }
    if study.experiment.lacks_published {
        notes.push("the published figures are left out, because this manifest does not hold them and their file is not there".to_owned());
    }
    let (stored, wanted) = (study.results.stored(), study.experiment.total_runs());
    if stored < wanted {
        notes.push(format!(
            "the experiment is unfinished: {} of its {} are stored; `nqbench run` does the rest",
            grouped(stored),
            counted(wanted, "run")
        ));
    }
    if study.errors() > 0 {
        notes.push(format!(
            "{} ended in an error, counted as failed; the `note` column of runs.csv says why",
            counted(study.errors(), "run")
        ));
    }
    let timeouts: u64 = study.samples.iter().map(|sample| sample.summary.timeouts).sum();
    if timeouts > 0 {
        notes.push(format!(
            "{} reached the timeout, so the failures depend on the machine",
            counted(timeouts, "run")
        ));
    }
    let cut_short: u64 = study.samples.iter().map(|sample| sample.summary.solved_and_timed_out).sum();
    if cut_short > 0 {
        notes.push(format!(
            "{} went on after a solution until the timeout, so the nodes depend on the machine",
            counted(cut_short, "run")
        ));
    }
    let slowed = study.measured().iter().filter(|sample| study.results.was_busy(sample.entry)).count();
    if slowed > 0 {
        notes.push(format!("the machine was busy with other work while {} ran, which makes those durations too long; measure them again with `nqbench run --fresh` on a quiet machine, or with fewer --threads", counted(slowed, "setting")));
    }
    let processors: IndexSet<String> = study
        .results
        .machines()
        .map(|machine| format!("{} ({}, {})", machine.cpu, machine.system, machine.vectors))
        .collect();
    if processors.len() > 1 {
        notes.push(format!(
            "the durations come from different machines, and may not be comparable: {}",
            listed(processors)
        ));
    }
    if study.experiment.published.is_some()
        && study.samples.iter().all(|sample| sample.entry.published.is_none())
    {
        notes.push("no row of the published file matches a setting of this experiment".to_owned());
    }
    notes
}

fn about_budget(samples: &[&Sample]) -> Vec<String> {
    let Some(budget) = samples.first().and_then(|sample| sample.budget) else { return Vec::new() };
    let mut notes = Vec::new();
    let is_reached = samples.iter().any(|sample| sample.summary.most_nodes == Some(budget));
    let has_less = |sample: &&Sample| sample.entry.setting.max_nodes().is_some_and(|most| most < budget);
    if !is_reached || samples.iter().any(has_less) {
        notes.push(format!(
            "some settings stop before {}; a budget cannot give a run more than it had",
            counted(budget, "node")
        ));
    }
    if samples.iter().any(|sample| sample.entry.setting.get("stop_at_solution") == Some(&Value::Flag(false)))
    {
        notes.push(
            "with stop_at_solution = false, a run is solved only if all its generations fit the budget"
                .to_owned(),
        );
    }
    notes
}
