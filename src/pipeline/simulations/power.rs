//! The gap that one study says it would find must be found in at least 80% of further such studies.

use super::{Population, STUDIES, Tallies, by_label};
use crate::analysis::Study;
use crate::analysis::compare::{Criterion, Verdict};
use crate::experiment::Experiment;
use crate::rows::Row;
use crate::search::{Counter, Measure, Rng, Status};
use crate::store::Results;

/// Makes a run worse, so that its setting as a whole is behind by `gap`. It solves this share of its runs.
fn worsened<'r>(mut row: Row<'r>, criterion: Criterion, gap: f64, share: f64, rng: &mut Rng) -> Row<'r> {
    let chance_of_failing = match criterion {
        Criterion::Success => gap / share,
        Criterion::Ert => 0.0,
        // A run that is made to fail loses to a solved one and ties with a failed one.
        Criterion::By(_) => 2.0 * gap / share,
    };
    if rng.chance(chance_of_failing) {
        row.status = Status::Failed;
    }
    if criterion == Criterion::Ert {
        row.counts[Counter::NODES] =
            row.counts.nodes().map(|nodes| (nodes as f64 * libm::exp(gap)).round() as u64);
    }
    row
}

/// `twins` has the settings `a` and `b`. `draw` gives runs for both from one population, which solves this share.
pub fn tally(
    twins: &Experiment,
    share: f64,
    name: &str,
    tallies: &mut Tallies,
    draw: impl Fn(&mut Rng) -> Results,
) {
    let mut rng = Rng::new(1);
    for criterion in [Criterion::Success, Criterion::Ert, Criterion::By(Measure::NODES)] {
        for _ in 0..STUDIES {
            let power = by_label(&Study::new(twins, &draw(&mut rng), None), criterion).power;
            let Some(gap) = power.filter(|power| !power.is_rough).and_then(|power| power.detectable()) else {
                continue;
            };
            let even = draw(&mut rng);
            let mut uneven = Results::default();
            for entry in &twins.entries {
                let gap = if entry.label.as_deref() == Some("b") { gap } else { 0.0 };
                for row in even.runs(&entry.setting).iter() {
                    uneven.runs_mut(&entry.setting).put(&worsened(row, criterion, gap, share, &mut rng));
                }
            }
            let verdict = by_label(&Study::new(twins, &uneven, None), criterion).family.verdict(0, 1);
            tallies.add(format!("{name}, by {}", criterion.name()), verdict == Verdict::Ahead);
        }
    }
}

#[test]
#[ignore = "a long simulation, which .ci/run runs"]
fn the_stated_gap_is_found_among_real_runs() {
    let mut tallies = Tallies::default();
    for grid in [
        "algorithm = 'forward_checking'\nvalues = 'random'\nn = 10",
        "algorithm = 'min_conflicts'\nn = 10\nnoise = 0.05",
        "algorithm = 'beam'\nn = 8\nwidth = 8",
        "algorithm = 'genetic'\nn = 10\ngenerations = 30",
    ] {
        let population = Population::of(&format!("[[grid]]\n{grid}\nrepetitions = 10_000"));
        let share = population.truth().samples[0].summary.success_rate();
        let cases = "cases = [{ label = 'a', timeout = '1h' }, { label = 'b', timeout = '2h' }]";
        let twins = Experiment::from_text(format!("[[grid]]\n{grid}\n{cases}"));
        for seeds in [30, 100, 500] {
            let draw = |rng: &mut Rng| {
                let mut results = Results::default();
                for entry in &twins.entries {
                    let runs = results.runs_mut(&entry.setting);
                    (1..=seeds)
                        .for_each(|repetition| runs.put(&Row { repetition, ..population.any_row(0, rng) }));
                }
                results
            };
            let name = format!("{}, {seeds} seeds", twins.entries[0].setting.algorithm.name);
            tally(&twins, share, &name, &mut tallies, draw);
        }
    }
    tallies.check(0.8..=1.0, 28);
}
