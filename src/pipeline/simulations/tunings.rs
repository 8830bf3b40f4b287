//! Studies of tuned cells. Each draws its tunings from a hundred real ones, and its runs from those of their winners.

use std::sync::LazyLock;

use super::{Population, STUDIES, Tallies, by_label, power};
use crate::analysis::compare::{Criterion, Verdict};
use crate::analysis::{Study, tuned};
use crate::experiment::Experiment;
use crate::experiment::metric::Metric;
use crate::rows::Row;
use crate::search::{Measure, Rng};
use crate::store::Results;

const TUNINGS: usize = 100;
const CRITERIA: [Criterion; 4] =
    [Criterion::Success, Criterion::Ert, Criterion::By(Measure::NODES), Criterion::By(Measure::CONFLICTS)];

/// A short tuning leaves much to luck.
fn grid(label: &str, mutation: &str, tunings: usize, repetitions: usize) -> String {
    format!(
        "[[grid]]\nalgorithm = 'genetic'\nn = 10\nmax_nodes = 2000\ngenerations = 1_000_000\nlabel = '{label}'\nmutation = '{mutation}'\n\
         tune_runs = 100\ntunings = {tunings}\nrepetitions = {repetitions}\n\
         tune = {{ population = {{ from = 4, to = 200, log = true }}, mutation_probability = {{ from = 0, to = 1 }}, repair = [false, true] }}\n"
    )
}

fn two_cells(tunings: usize, repetitions: usize) -> String {
    grid("a", "swap", tunings, repetitions) + &grid("b", "scramble", tunings, repetitions)
}

static POPULATION: LazyLock<Population> = LazyLock::new(|| Population::of(&two_cells(TUNINGS, 30_000)));

/// An experiment of that shape, whose cells have winners.
fn study_of(tunings: usize, repetitions: usize) -> Experiment {
    let mut experiment = Experiment::from_text(two_cells(tunings, repetitions));
    let winner = POPULATION.experiment.entries[0].tuning.as_ref().unwrap().winner.clone();
    for tuning in experiment.entries.iter_mut().filter_map(|entry| entry.tuning.as_mut()) {
        tuning.winner.clone_from(&winner);
    }
    experiment
}

/// `sources` says for each of the two cells which cell of the population it draws from.
fn draw(experiment: &Experiment, sources: [usize; 2], rng: &mut Rng) -> Results {
    let mut results = Results::default();
    for (entries, source) in experiment.entries.chunks(experiment.entries.len() / 2).zip(sources) {
        for entry in entries {
            let tuning = source * TUNINGS + rng.below(TUNINGS);
            let runs = results.runs_mut(&entry.setting);
            entry
                .own_repetitions()
                .for_each(|repetition| runs.put(&Row { repetition, ..POPULATION.any_row(tuning, rng) }));
        }
    }
    results
}

fn false_alarms(shapes: &[(usize, usize)], criteria: &[Criterion]) -> Tallies {
    let mut rng = Rng::new(1);
    let mut tallies = Tallies::default();
    for &(tunings, repetitions) in shapes {
        let experiment = study_of(tunings, repetitions);
        for _ in 0..STUDIES {
            let results = draw(&experiment, [0, 0], &mut rng);
            let study = Study::new(&experiment, &results, None);
            for &criterion in criteria {
                let verdict = by_label(&study, criterion).family.verdict(0, 1);
                tallies.add(
                    format!("{tunings} tunings, {repetitions} seeds, by {}", criterion.name()),
                    verdict.is_clear(),
                );
            }
        }
    }
    tallies
}

#[test]
#[ignore = "a long simulation, which .ci/run runs"]
fn twins_are_seldom_called_different_at_any_number_of_repetitions() {
    let shapes = [(2, 1000), (3, 30), (3, 2000), (5, 300), (10, 30), (10, 300), (10, 2000)];
    false_alarms(&shapes, &CRITERIA).check(0.0..=0.07, 28);
    // The chosen values of a single tuning do differ, so this population is a real test.
    false_alarms(&[(1, 1000)], &[Criterion::Ert]).check(0.3..=1.0, 1);
}

#[test]
#[ignore = "a long simulation, which .ci/run runs"]
fn intervals_cover_the_mean_over_all_tunings() {
    let figures = |study: &Study| {
        let mut figures = Vec::new();
        for metric in [Metric::FailureRate, Metric::MEAN_NODES, Metric::ERT, Metric::MEAN_CONFLICTS] {
            figures.extend(
                study
                    .samples
                    .iter()
                    .map(|sample| (format!("{} of {}", metric.name(), sample.name), sample.get(metric))),
            );
        }
        figures.extend(
            tuned::cells(study).iter().map(|cell| (format!("score of {}", cell.sample.name), cell.fresh)),
        );
        let effect = |criterion: Criterion| {
            (
                format!("effect by {}", criterion.name()),
                by_label(study, criterion).family.pair(0, 1).map(|pair| pair.effect),
            )
        };
        figures.extend(CRITERIA.map(effect));
        figures
    };
    let truths = figures(&POPULATION.truth());
    let mut rng = Rng::new(1);
    let mut tallies = Tallies::default();
    for (tunings, repetitions) in [(8, 300), (10, 50), (10, 300), (10, 2000), (30, 600)] {
        let experiment = study_of(tunings, repetitions);
        for _ in 0..STUDIES {
            let results = draw(&experiment, [0, 1], &mut rng);
            for ((name, found), (_, truth)) in
                figures(&Study::new(&experiment, &results, None)).into_iter().zip(&truths)
            {
                tallies.cover(
                    format!("{tunings} tunings, {repetitions} seeds, {name}"),
                    found,
                    truth.unwrap().value,
                );
            }
        }
    }
    tallies.check(0.9..=1.0, 65);
}

#[test]
#[ignore = "a long simulation, which .ci/run runs"]
fn a_real_difference_is_found_and_so_is_the_stated_gap() {
    let experiment = study_of(10, 300);
    let mut rng = Rng::new(1);
    let mut tallies = Tallies::default();
    for _ in 0..STUDIES {
        let results = draw(&experiment, [0, 1], &mut rng);
        let verdict = by_label(&Study::new(&experiment, &results, None), Criterion::Ert).family.verdict(0, 1);
        tallies.add("swap against scramble".to_owned(), verdict == Verdict::Ahead);
    }
    let share = POPULATION.truth().samples[0].summary.success_rate();
    power::tally(&experiment, share, "10 tunings", &mut tallies, |rng| draw(&experiment, [0, 0], rng));
    tallies.check(0.8..=1.0, 4);
}
