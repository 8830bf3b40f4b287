//! How the results were made, and how to make them again.

use std::path::Path;

use indexmap::{IndexMap, IndexSet};

use super::document::{Block, Cell, Document, Table};
use super::summary;
use crate::analysis::compare::{AcrossRanking, Basis, Comparison, Criterion, Pair};
use crate::analysis::groups::SamplingUnit;
use crate::analysis::{Sample, Study, all_solved, factors};
use crate::experiment::{Entry, Experiment, Seeds, keys_of};
use crate::external::{COMMAND, usage, uses_repetition};
use crate::plugins::python::Plugins;
use crate::search::instances::INSTANCE;
use crate::search::{Key, Value, key};
use crate::store::Folders;
use crate::support::names::{joined, listed, pasted_word};
use crate::support::numbers::{counted, counted_range, grouped};

/// A longer list of values is given by its ends. The experiment file below it has them all.
const MOST_VALUES: usize = 16;

const COMMON_NODE: &str = "The experiment's author declared that all its algorithms count the same kind of node, so their costs were compared in nodes. nqbench cannot check that.";
const METERED: &str = " A solver's recorded CPU time is that of all its processes together, and its peak memory is the largest resident size of any one of them.";
const OVER_SIZES: &str = "Each pair was then tested on those repetitions' averages, with Holm's adjustment.";

pub fn add(
    document: &mut Document,
    study: &Study,
    folders: &Folders,
    comparisons: &[Comparison],
    ranks: &[AcrossRanking],
) {
    let experiment = study.experiment;
    let has_own = !study.own().is_empty();
    document.push(Block::Heading(2, "Methods".to_owned()));
    document.push(Block::Paragraph(joined(
        [
            has_own.then(|| settings(study)),
            super::tuning::method(study),
            has_own.then(|| seeds(study)),
            experiment.plugins.map(python),
            imports(study),
            Some(statistics(comparisons)),
            experiment.has_common_node.then(|| COMMON_NODE.to_owned()),
            ranks.first().map(|AcrossRanking { over, .. }| {
                format!("For the ranks over all {}, the runs of each repetition were ranked at each {} and their ranks averaged. {OVER_SIZES}", over.plural(), over.short())
            }),
            has_own.then(|| machines(study)),
        ]
        .into_iter()
        .flatten(),
        " ",
    )));
    document.push(Block::Paragraph(
        "This command reproduces the results, durations aside, from the experiment file below it.".to_owned(),
    ));
    document.push(Block::Code(experiment_command("run", experiment, folders)));
    document.push(Block::Code(experiment.text.clone()));
}

pub fn replays(study: &Study) -> Option<Table> {
    let failing: Vec<&Sample> = study.own().iter().filter(|sample| sample.summary.failures > 0).collect();
    let replay = |sample: &&Sample| Cell::text(replay_command(sample, study.experiment));
    let caption = "Each command replays its setting's first failure. For a built-in algorithm, add \
                   --html FILE to watch it step by step.";
    (!failing.is_empty())
        .then(|| summary::by_setting("replays", caption, &failing).column("Command", replay).done())
}

/// It replays the setting's first failure, or else its first run.
fn replay_command(sample: &Sample, experiment: &Experiment) -> String {
    let failure =
        sample.rows().take_while(|_| sample.summary.failures > 0).find(|row| row.status.is_failure());
    let (repetition, seed) =
        failure.map_or((1, Seeds::new(experiment.seed).of(1)), |row| (row.repetition, row.seed));
    let entry = sample.entry_of(repetition);
    let command = solve_command(entry, seed.into(), experiment.folder(), &experiment.registry.program);
    let repetition = sample.stored_as(repetition);
    if uses_repetition(&entry.setting) { format!("{command} --repetition {repetition}") } else { command }
}

pub fn replay_commands(study: &Study) -> Vec<String> {
    study.own().iter().map(|sample| replay_command(sample, study.experiment)).collect()
}

/// `nqbench COMMAND FILE`, with `--out` if it is needed.
pub fn experiment_command(command: &str, experiment: &Experiment, folders: &Folders) -> String {
    let out = if folders.out == Path::new(".") {
        String::new()
    } else {
        format!(" --out {}", path_word(&folders.out))
    };
    format!("{} {command} {}{out}", pasted_word(&experiment.registry.program), path_word(&experiment.path))
}

fn path_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    pasted_word(&if text.starts_with('-') { format!("./{text}") } else { text.into_owned() })
}

/// The command that gives one run again. An external solver is started in `folder`.
pub fn solve_command(entry: &Entry, seed: u64, folder: &Path, program: &str) -> String {
    let algorithm = entry.setting.algorithm;
    let mut command = format!("{} solve {}", pasted_word(program), algorithm.name);
    match &entry.file {
        Some(file) => command += &format!(" --instance {}", path_word(&folder.join(&file.path))),
        None => command += &format!(" -n {}", entry.setting.n),
    }
    for (key, value) in entry.chosen().filter(|(key, _)| entry.file.is_none() || **key != INSTANCE.key()) {
        let (flag, value) = match algorithm.parameter(key) {
            Some(_) => (key.replace('_', "-"), value.to_string()),
            None => ("set".to_owned(), format!("{key}={value}")),
        };
        command +=
            &format!(" --{flag}{}{}", if value.starts_with('-') { "=" } else { " " }, pasted_word(&value));
    }
    for (option, path) in algorithm.executor.plug_in_options(&entry.setting) {
        command += &format!(" --{option} {}", path_word(Path::new(&path)));
    }
    if entry.setting.get(COMMAND.name).is_some() {
        command += &format!(" --dir {}", path_word(folder));
    }
    format!("{command} --seed {seed}")
}

fn settings(study: &Study) -> String {
    let samples: Vec<&Sample> = study.own().iter().collect();
    let mut families = Vec::new();
    for (algorithm, members) in factors::by(&samples, &key::ALGORITHM) {
        let keys = keys_of(members.iter().map(|sample| sample.entry)).into_iter().filter(Key::is_chosen);
        let values = keys.filter_map(|key| values_of(&key, &members));
        let count = counted(members.len(), "setting");
        let is_plug_in = members[0].entry.setting.algorithm.executor.is_plug_in();
        let origin = if is_plug_in { " of a plug-in program" } else { "" };
        families.push(format!("{algorithm}{origin} ({count}: {})", joined(values, "; ")));
    }
    let mut versions = study.results.versions();
    if versions.is_empty() {
        versions.insert(env!("CARGO_PKG_VERSION"));
    }
    let version = joined(versions, " or ");
    format!("nqbench {version} ran {}.", listed(families))
}

/// `width = 8, 16`, for some settings of one algorithm. `None` if none of them has a level of the key.
fn values_of(key: &Key, members: &[&Sample]) -> Option<String> {
    let text = |(level, holders): (Value, Vec<&Sample>)| {
        let entry = holders[0].entry;
        match entry.setting.algorithm.default_max_nodes {
            Some(limit) if entry.is_incidental(key) => limit.formula.to_owned(),
            _ => level.to_string(),
        }
    };
    let levels: Vec<String> = factors::by(members, key).into_iter().map(text).collect();
    let given = match &levels[..] {
        [] => return None,
        [first, .., last] if levels.len() > MOST_VALUES => {
            format!("{} values from {first} to {last}", grouped(levels.len()))
        }
        _ => levels.join(", "),
    };
    let may_be_tuned = members.iter().any(|sample| sample.entry.is_no_factor(key));
    Some(format!("{key} = {given}{}", if may_be_tuned { ", or tuned" } else { "" }))
}

fn seeds(study: &Study) -> String {
    let each = counted_range(study.own().iter().map(|sample| sample.summary.runs), "run");
    format!(
        "Each setting had {each}, {} in all. A run's seed follows from the experiment's seed, {}, and its \
         repetition alone, so all settings share their seeds. An independent checker confirmed every solved \
         board.",
        grouped(study.results.stored()),
        study.experiment.seed
    )
}

fn python(plugins: &Plugins) -> String {
    let files = listed(plugins.description.files.iter().map(|file| &file.path));
    format!(
        "The parts in {files} ran in Python {}, and their durations include the messages to it.",
        plugins.description.python
    )
}

fn imports(study: &Study) -> Option<String> {
    let mut by_source: IndexMap<(&str, bool), Vec<&Sample>> = IndexMap::new();
    for sample in study.imported() {
        let imported = sample.entry.imported.as_ref()?;
        by_source.entry((&imported.name, imported.is_paired)).or_default().push(sample);
    }
    let mut sentences = Vec::new();
    for ((file, is_paired), samples) in by_source {
        let runs = counted(samples.iter().map(|sample| sample.summary.runs).sum::<u64>(), "run");
        let seeds = if is_paired { "with the seeds of this experiment" } else { "as independent samples" };
        sentences.push(format!(
            "The study imported {runs} of {} from {file}, {seeds}.",
            counted(samples.len(), "setting")
        ));
    }
    let checks = "Imported boards were checked where they were given. Every other imported number was taken as it stands.";
    (!sentences.is_empty()).then(|| format!("{} {checks}", sentences.join(" ")))
}

fn statistics(comparisons: &[Comparison]) -> String {
    let mut sentences = vec!["Rates have Wilson 95% intervals. The cost per solution is the nodes or the time of all runs, divided by the solved runs. Mean nodes and times are over the runs that did not fail, unless a caption says otherwise. Costs and means have t intervals on a logarithmic scale, lengthened for skew.".to_owned()];
    let factors = || comparisons.iter().flat_map(|comparison| &comparison.factors);
    let places =
        comparisons.iter().flat_map(|comparison| &comparison.rankings).flat_map(|ranking| &ranking.places);
    let of_settings = places.filter_map(|place| place.against_leader.as_ref());
    let pairs = of_settings.chain(factors().flat_map(|factor| factor.family.pairs().map(|(.., pair)| pair)));
    let tested: Vec<&Pair> = pairs.filter(|pair| pair.p.is_some()).collect();
    if !tested.is_empty() {
        let has_files = tested.iter().any(|pair| pair.scope.unit == SamplingUnit::File);
        let files = if has_files { ", or the file where there is a set of instance files" } else { "" };
        sentences.push(format!("Each problem was analysed apart, with the seed as the unit{files}."));
    }
    if tested.iter().any(|pair| pair.groups.is_some() && pair.scope.unit == SamplingUnit::File) {
        sentences.push("Where files were run several times, each test was made run by run and as a paired t test over the files, and the larger p-value was taken.".to_owned());
    }
    if tested.iter().any(|pair| pair.groups.is_some() && pair.scope.unit == SamplingUnit::Tuning) {
        sentences.push("Where cells have several tunings, each test was also made as a paired t test with the tuning as the unit, and the larger p-value was taken.".to_owned());
    }
    let (independent, paired): (Vec<&Pair>, Vec<&Pair>) =
        tested.iter().partition(|pair| pair.scope.is_independent);
    if !independent.is_empty() {
        sentences.push(
            "Settings that share no seeds were compared as independent samples, with all their runs."
                .to_owned(),
        );
    }
    let mut tests_by_subject: IndexMap<String, IndexSet<&str>> = IndexMap::new();
    for pair in tested.iter().filter(|pair| pair.test != pair.scope.unit.test_name()) {
        let subject = match pair.basis {
            Basis::Solved => "Shares of solved runs".to_owned(),
            Basis::Mean(measure) => format!("Means of the {}, failed runs included,", measure.words),
            Basis::Wins(measure) => format!("Wins by {}", measure.best_words()),
            Basis::Cost(_) => continue,
        };
        tests_by_subject.entry(subject).or_default().insert(pair.test);
    }
    for (subject, tests) in tests_by_subject {
        let plural = if tests.len() > 1 { "s" } else { "" };
        sentences.push(format!("{subject} were compared with the two-sided {} test{plural}.", listed(tests)));
    }
    if independent.iter().any(|pair| pair.basis.is_by_cost()) {
        sentences.push("The costs of independent samples were compared with Welch's and Student's t tests, and the larger p-value was taken.".to_owned());
    }
    if paired.iter().any(|pair| pair.basis.is_by_cost()) {
        sentences.push("Costs were compared with a paired permutation test and a t test of their logarithms, and the larger p-value was taken.".to_owned());
    }
    if !tested.is_empty() {
        sentences.push("The p-values were adjusted by Holm's method over all pairs of settings, or of one parameter's values. A difference is called significant if the adjusted p-value is under 0.05 and the 95% interval of the difference excludes zero on the same side.".to_owned());
    }
    let has_failures = comparisons.iter().any(|found| !all_solved(&found.samples));
    if !tested.is_empty()
        && has_failures
        && comparisons.iter().any(|found| found.criterion == Criterion::Success)
    {
        sentences.push(
            "Where cost decided between settings that success did not separate, it had to pass at 0.02."
                .to_owned(),
        );
    }
    if factors().any(|factor| factor.p.is_some()) {
        sentences.push("Whole parameters were tested with Friedman's test.".to_owned());
    }
    sentences.join(" ")
}

fn machines(study: &Study) -> String {
    let described = study.results.machines().map(|machine| {
        format!(
            "{} ({}, {}, {})",
            machine.cpu,
            machine.system,
            machine.vectors,
            counted(machine.threads, "thread")
        )
    });
    let described: IndexSet<String> = described.collect();
    let machines = if described.is_empty() { "an unrecorded machine".to_owned() } else { listed(described) };
    let has_external = study.experiment.has_commands();
    let external = " An external solver's duration is what it reports or, if it reports none, crashes or times out, that of its whole process.";
    let (which, external) =
        if has_external { ("The built-in algorithms' durations", external) } else { ("Durations", "") };
    let is_metered =
        study.experiment.entries.iter().any(|entry| !usage::recorded_by(&entry.setting).is_empty());
    let metered = if is_metered { METERED } else { "" };
    format!("{which} cover the search alone, on {machines}.{external}{metered}")
}
