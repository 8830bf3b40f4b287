//! What a reader should know about the stored runs as a whole.

use indexmap::{IndexMap, IndexSet};

use super::{Sample, Study, factors, independence, tuned};
use crate::external::options::Options;
use crate::external::solver_name;
use crate::rows::Row;
use crate::search::{Choice, Counter, Measure, Status, key, user_names};
use crate::stats;
use crate::support::names::{capitalised, listed};
use crate::support::numbers::{counted, grouped};

const IMPORTED_TUNINGS: &str = "each winner of an imported tuning is a setting of its own, so comparisons are about the values that were chosen, and not about the operators; to allow for the tuner's luck, put the tuned grids into one file";

/// How the experiment's files were understood, and then the notes about its runs.
pub fn about_study(study: &Study) -> Vec<String> {
    [study.experiment.notes.clone(), about_runs(study)].concat()
}

pub fn about_runs(study: &Study) -> Vec<String> {
    let mut notes = study.results.notes.clone();
    for measure in study.experiment.measures_in_use() {
        notes.extend(about_measure(study, measure).filter(|note| !notes.contains(note)));
    }
    notes.extend(independence::notes(&study.samples));
    notes.extend(super::solvable::about_claims(&study.measured()));
    notes.extend(about_copied_instances(study));
    notes.extend(about_imports(study));
    let former = study
        .measured()
        .iter()
        .filter(|sample| sample.parts.iter().any(|part| part.has_former_solver))
        .count();
    if former > 0 {
        notes.push(format!("the solver of {} has changed since these runs were made, or is not on this machine; the stored runs are shown, and `nqbench run` measures the solver as it is now", counted(former, "setting")));
    }
    if let Some(file) =
        study.experiment.plugins.and_then(|plugins| plugins.description.edited(study.experiment.folder()))
    {
        notes.push(format!("{file} has changed since these runs were made, or is not on this machine; the stored runs are shown, and `nqbench run` measures it as it is now"));
    }
    notes.extend(about_patterns(study));
    notes.extend(about_start_up(study));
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
        let option = if study.errors() > 0 { " --keep-going" } else { "" };
        notes.push(format!(
            "the experiment is unfinished, with {} of its {} stored; `nqbench run{option}` does the rest",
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
    let slowed = study
        .own()
        .iter()
        .filter(|sample| {
            sample.summary.runs > 0 && sample.parts.iter().any(|part| study.results.was_busy(part))
        })
        .count();
    if slowed > 0 {
        notes.push(format!("the machine was busy with other work while {} ran, which makes those durations too long; measure them again with `nqbench run --fresh` on a quiet machine, or with fewer --threads", counted(slowed, "setting")));
    }
    let has_plug_ins = study.own().iter().any(|sample| sample.entry.setting.algorithm.executor.is_plug_in());
    if has_plug_ins && study.results.versions().contains("0.1.0") {
        notes.push("some runs are from nqbench 0.1.0, whose durations leave out a plug-in's work on other threads; if yours has such work, measure again with `nqbench run --fresh`".to_owned());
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

    notes
}

/// The patterns under `read` that have given no value in any of a solver's finished runs.
fn about_patterns(study: &Study) -> IndexSet<String> {
    let mut notes = IndexSet::new();
    for samples in independence::by_solver(study.own()).values() {
        let entry = samples[0].entry;
        let Ok(options) = Options::of(&entry.setting) else { continue };
        let rows = || samples.iter().flat_map(|sample| sample.rows());
        if rows().all(|row| matches!(row.status, Status::Error | Status::Timeout)) {
            continue;
        }
        // A run that reports no duration still has one, and says so in its note.
        for name in options.measure_names().filter(|name| *name != "duration_us") {
            let has_value = |row: Row| {
                let is_extra =
                    row.own_cells().any(|(column, _)| [name, &user_names::reported(name)].contains(&column));
                is_extra
                    || Counter::all().any(|counter| counter.name() == name && row.counts[counter].is_some())
            };
            if !rows().any(has_value) {
                let solver = solver_name(entry.label.as_deref(), &entry.setting);
                notes.insert(format!("the pattern for `{name}` has matched no number in any run of “{solver}”; try it with `nqbench solve external`"));
            }
        }
    }
    notes
}

fn about_copied_instances(study: &Study) -> Option<String> {
    let mut first_paths = IndexMap::new();
    let mut copies = IndexMap::new();
    for file in study.experiment.entries.iter().filter_map(|entry| entry.file.as_ref()) {
        let first = *first_paths.entry((&file.set, &file.hash)).or_insert(&file.path);
        if *first != file.path {
            copies.insert(&file.path, first);
        }
    }
    let (copy, first) = copies.first()?;
    Some(format!(
        "the instance files include {}, such as {copy}, which is the same as {first}; each counts as one more file, which makes the tests too confident, so remove them",
        counted(copies.len(), "duplicate")
    ))
}

/// A solver whose fastest run takes over half as long as its runs do on average, whatever their work, mostly starts up.
fn about_start_up(study: &Study) -> Option<String> {
    const NOTICEABLE_MICROSECONDS: f64 = 5000.0;
    let mut external = study.measured();
    external.retain(|sample| sample.runs_a_solver() && sample.starts_a_solver_for_each_run());
    let mut slow_starters = Vec::new();
    for (label, samples) in factors::by(&external, &key::LABEL) {
        let rows = || samples.iter().flat_map(|sample| sample.rows()).filter(|row| !row.status.is_failure());
        let times: Vec<f64> = rows().filter_map(|row| row.microseconds()).collect();
        let Some(mean) = stats::mean(&times) else { continue };
        let fastest = times.iter().copied().fold(f64::INFINITY, f64::min);
        let nodes = || rows().filter_map(|row| row.counts.nodes());
        let nodes_vary = nodes().min().zip(nodes().max()).is_some_and(|(least, most)| most / 4 > least);
        let work_varies = nodes_vary || factors::by(&samples, &key::N).len() > 1;
        if work_varies && fastest > NOTICEABLE_MICROSECONDS.max(mean.value / 2.0) {
            slow_starters.push(format!("“{label}”"));
        }
    }
    (!slow_starters.is_empty()).then(|| {
        format!("the runs of {} take about the same time whatever their work, so starting the program probably takes most of it; `persistent = true` starts it only once", listed(slow_starters))
    })
}

/// What the caption of a figure or a table must say of where these runs come from.
pub fn about_origins(samples: &[&Sample]) -> Vec<String> {
    let is_unverified =
        |sample: &&&Sample| sample.entry.imported.as_ref().is_some_and(|imported| imported.unverified > 0);
    let labels: IndexSet<&str> =
        samples.iter().filter(is_unverified).filter_map(|sample| sample.entry.label.as_deref()).collect();
    let mut sentences = Vec::from_iter(tuned::note(samples));
    if samples.iter().any(|sample| has_tunings(sample)) {
        sentences.push(format!("{}.", capitalised(IMPORTED_TUNINGS)));
    }
    let names = match labels.len() {
        0 => return sentences,
        1..=3 => listed(labels.iter().map(|label| format!("“{label}”"))),
        many => counted(many, "group"),
    };
    sentences.push(format!("The imported runs of {names} are unverified."));
    sentences
}

fn has_tunings(sample: &Sample) -> bool {
    sample.entry.imported.as_ref().is_some_and(|imported| imported.has_tunings)
}

/// How far the imported runs can be trusted, file by file.
fn about_imports(study: &Study) -> Vec<String> {
    #[derive(Default)]
    struct Counts {
        claims: u64,
        unverified: u64,
        errors: u64,
    }
    let mut by_file: IndexMap<&str, Counts> = IndexMap::new();
    for sample in study.imported() {
        let Some(imported) = &sample.entry.imported else { continue };
        let counts = by_file.entry(&imported.name).or_default();
        counts.claims += imported.runs.iter().filter(Row::speaks_of_a_board).count() as u64;
        counts.unverified += imported.unverified;
        counts.errors += sample.summary.errors;
    }
    let mut notes =
        Vec::from_iter(study.imported().iter().any(has_tunings).then(|| IMPORTED_TUNINGS.to_owned()));
    for (file, Counts { claims, unverified, errors }) in by_file {
        match unverified {
            0 => {}
            all if all == claims => notes.push(format!(
                "the runs from {file} are unverified, because none of its columns is read as `board`"
            )),
            some => notes.push(format!(
                "{file} has no board for {} of its runs, so those are unverified",
                grouped(some)
            )),
        }
        if errors > 0 {
            notes.push(format!(
                "{file} has {} with an error or a false claim of a solution, counted as failed",
                counted(errors, "run")
            ));
        }
    }
    notes
}

/// Says so if a measure's name may not mean what the user thinks. The runs alone can show that.
pub fn about_measure(study: &Study, measure: Measure) -> Option<String> {
    let name = measure.name;
    let extra: Vec<&str> = study.extra_measures().iter().map(|extra| extra.name).collect();
    if !measure.is_extra() {
        let remedy = format!(
            "to use that column, add `{name} = {{ better = \"{}\" }}` under [measures]",
            measure.better.name()
        );
        let note = format!(
            "`{name}` is nqbench's own measure here, and not the extra column of that name; {remedy}"
        );
        return extra.contains(&name).then_some(note);
    }
    if study.samples.iter().any(|sample| sample.has(measure)) {
        return None;
    }
    Some(match extra[..] {
        _ if Measure::built_in().any(|ours| ours.name == name) => {
            format!("no run has your own measure `{name}`; remove it from [measures] to use nqbench's")
        }
        [] => format!("no run has the measure `{name}`"),
        _ => format!("no run has the measure `{name}`; the runs have {}", listed(extra)),
    })
}
